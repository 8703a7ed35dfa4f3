#include "impostor/card.h"

#include "math/least.h"
#include "math/noise.h"

/* A card is not made for fewer frames, since it is dearer than drawing a thing as it is. */
#define SHORTEST 1.6

/* The most that a card may be, in sizes of the frame. */
#define LARGEST 3

/* Pixels that neighbours overlap by, beside the tolerance, and the least slope at which they do. */
#define OVERLAP 0.5
#define GRAZING 0.01

/* Beyond this many pixels of overlap, what is seen twice is worse than a crack. */
#define MOST_OVERLAP 2

/* The tangent of the angle between two directions, or infinity beyond a right angle. */
static double
between(struct vec3 a, struct vec3 b)
{
	const double along = vec3_dot(a, b);

	return along > 0 ? vec3_length(vec3_cross(a, b)) / along : INFINITY;
}

/* The widest angle between a corner and its image on the card (Shade and others 1996). */
static double
shade_angle(const struct card *card, struct vec3 eye)
{
	const struct vec3 moved = vec3_sub(card->eye, eye);
	const double apart = vec3_dot(card->normal, vec3_sub(bounds_centre(card->box), card->eye));
	double widest = 0;

	for (int i = 0; i < 8; i++) {
		const struct vec3 way = vec3_sub(bounds_corner(card->box, i), card->eye);
		const double share = apart / vec3_dot(card->normal, way);

		widest = greater(widest, share > 0 && share < 1e6
		                                 ? between(vec3_add(moved, way),
		                                           vec3_step(moved, way, share))
		                                 : INFINITY);
	}
	return widest;
}

/* The wider of two worst cases, of going across and of coming nearer (Schaufler and Stürzlinger
 * 1996). */
static double
schaufler_angle(const struct card *card, struct vec3 eye)
{
	const struct vec3 way = vec3_sub(bounds_centre(card->box), card->eye),
			  moved = vec3_sub(eye, card->eye);
	const double distance = vec3_length(way), radius = vec3_length(bounds_size(card->box)) / 2,
		     half = radius / sqrt(2);
	const double nearer = vec3_dot(moved, way) / distance,
		     across = vec3_length(vec3_cross(moved, way)) / distance;

	if (distance - fmax(nearer, 0) <= radius)
		return INFINITY;
	return fmax(between(vec3(across, 0, distance - radius), vec3(across, 0, distance + radius)),
	            between(vec3(half, 0, distance - half - nearer),
	                    vec3(half * distance / (distance - half), 0, distance - nearer)));
}

/* In pixels: the worst of its parallax, its change of scale and the turn of its highlights. */
static double
error_from(const struct card *card, enum impostor_measure measure, const struct projector *view,
           struct vec3 eye)
{
	const struct vec3 middle = bounds_centre(card->box), then = vec3_sub(middle, card->eye),
			  now = vec3_sub(middle, eye);
	const double scale = vec3_dot(then, card->back) * card->pixel /
	                     (vec3_dot(now, view->back) * view->pixel),
		     slant = vec3_dot(then, card->normal) / vec3_dot(now, card->normal);

	if (!(scale > 0 && slant > 0))
		return INFINITY;
	return greater(greater((measure == MEASURE_SHADE ? shade_angle(card, eye)
	                                                 : schaufler_angle(card, eye)) /
	                               view->pixel,
	                       greater(fabs(log(scale)), fabs(log(slant))) / CACHE_STRETCH),
	               between(then, now) / greater(card->shine, view->pixel));
}

/* It faces the eye, unless lying along the box's thinnest side is truer, as it is for the ground.
 */
static struct card
card_for(const struct cache *cache, const struct likeness *likeness, struct vec3 eye,
         struct vec3 next, double *error)
{
	const struct vec3 size = bounds_size(likeness->box);
	struct card card = {eye,
	                    cache->view.back,
	                    cache->view.pixel,
	                    likeness->box,
	                    vec3_unit(vec3_sub(bounds_centre(likeness->box), eye),
	                              cache->view.back),
	                    likeness->shine},
		    flat = card;

	*error = error_from(&card, likeness->measure, &cache->view, next);
	if (likeness->measure != MEASURE_SHADE)
		return card;
	flat.normal = vec3_axis(size.y <= lesser(size.x, size.z) ? 1 : size.x < size.z ? 0 : 2);
	const double flat_error = error_from(&flat, MEASURE_SHADE, &cache->view, next);

	card = flat_error < *error ? flat : card;
	*error = lesser(flat_error, *error);
	return card;
}

static bool
fits(struct outline outline, const struct projector *view)
{
	const double most = fmin(LARGEST * fmax(view->width, view->height),
	                         PLATE_MOST_SIDE / CACHE_FINENESS - 16);

	return outline.is_whole && outline.right - outline.left < most &&
	       outline.bottom - outline.top < most;
}

/* The ground is seen at a slant, so there a pixel is longer along the way to it. */
static struct bounds
inflate(const struct cache *cache, const struct likeness *likeness)
{
	const struct vec3 way = vec3_sub(bounds_centre(likeness->box), cache->eye),
			  up = cache->inventory.up;
	const double pixels = likeness->is_cut
	                              ? fmin(OVERLAP + cache->params->tolerance, MOST_OVERLAP)
	                              : 0.01,
		     distance =
			     vec3_distance(bounds_nearest(likeness->box, cache->eye), cache->eye) +
			     1e-3 * vec3_length(way),
		     margin = pixels * cache->view.pixel * distance;
	const struct vec3 level = vec3_scale(
		vec3_reject(way, up), likeness->is_cut / fmax(fabs(vec3_dot(way, up)),
	                                                      GRAZING * vec3_length(way) + 1e-30));

	return bounds_around(
		bounds_centre(likeness->box),
		vec3_step(vec3_scale(bounds_size(likeness->box), 0.5),
	                  vec3(1 + fabs(level.x), 1 + fabs(level.y), 1 + fabs(level.z)), margin));
}

double
card_life(const struct cache *cache, const struct likeness *likeness)
{
	double error;

	if (!fits(outline_of(&cache->view, inflate(cache, likeness)), &cache->view))
		return 1;
	card_for(cache, likeness, cache->eye, vec3_add(cache->eye, cache->velocity), &error);
	const double life =
		fmin(1 + 2 * floor(cache->params->tolerance / (error + 1e-9)), cache->horizon);

	return life >= SHORTEST ? life : 1;
}

static bool
paste(struct cache *cache, struct plate *plate, double error, struct error *err)
{
	return cache_paste(
		cache, plate,
		cache_map(cache, plate, bounds_centre(plate->card.box), plate->card.normal),
		outline_widen(outline_of(&cache->view, plate->outer), 1.5 + error), error, err);
}

bool
card_reuse(struct cache *cache, const struct likeness *likeness, struct error *err)
{
	struct plate *plate = rack_find(&cache->rack, likeness->key);

	if (!plate || !bounds_hold(plate->card.box, likeness->box))
		return false;
	const double error =
		vec3_length(plate->card.normal) > 0
			? error_from(&plate->card, likeness->measure, &cache->view, cache->eye)
		: plate->born >= cache->still_since ? 0
						    : INFINITY;

	return error <= cache->params->tolerance && paste(cache, plate, error, err);
}

static bool
make_from(struct cache *cache, const struct likeness *likeness, const struct card *card,
          const struct projector *view, struct bounds outer, double error, struct error *err)
{
	const bool is_live = vec3_length(card->normal) == 0;
	const struct outline outline = outline_widen(outline_of(view, outer), 1.5);
	const struct projector window =
		is_live ? outline_window(outline_crop(outline, view, 0), view, 1)
			: outline_window(outline, view,
	                                 vec3_length(cache->velocity) > 0 ? CACHE_FINENESS : 1);
	struct plate *plate =
		cache_make(cache, likeness->key, &window, outer, likeness->stock, err);

	if (!plate)
		return false;
	plate->card = *card;

	return paste(cache, plate, error, err);
}

bool
card_make(struct cache *cache, const struct likeness *likeness, double life, struct error *err)
{
	const struct bounds outer = inflate(cache, likeness);
	struct projector view = cache->view;

	for (int lead = (int)(life - 1) / 2; life > 1; lead = lead * 4 / 5) {
		double error;

		view.camera.position = vec3_step(cache->eye, cache->velocity, lead);
		const struct card card =
			card_for(cache, likeness, view.camera.position, cache->eye, &error);

		if (error <= cache->params->tolerance && fits(outline_of(&view, outer), &view))
			return make_from(cache, likeness, &card, &view, outer, error, err);
		if (lead == 0)
			break;
	}
	return make_from(
		cache, likeness,
		&(struct card){cache->eye, view.back, view.pixel, likeness->box, {0, 0, 0}, 0},
		&cache->view, outer, 0, err);
}

/* Each face has a card for every few steps of distance, as a texture has levels. */
bool
card_elect(struct cache *cache, const struct likeness *likeness, struct error *err)
{
	const struct vec3 middle = bounds_centre(likeness->box), way = vec3_sub(cache->eye, middle),
			  size = bounds_size(likeness->box);
	const double level = round(2 * log2(vec3_length(way) + 1e-30));
	int axis = 0;

	for (int i = 1; i < 3; i++)
		if (fabs(vec3_part(way, i)) * vec3_part(size, axis) >
		    fabs(vec3_part(way, axis)) * vec3_part(size, i))
			axis = i;
	const bool is_below = vec3_part(way, axis) < 0;
	const struct vec3 back = vec3_scale(vec3_axis(axis), is_below ? -1 : 1),
			  up = vec3_axis((axis + 1) % 3);
	const struct card card = {vec3_step(middle, back, exp2(level / 2)),
	                          back,
	                          cache->view.pixel,
	                          likeness->box,
	                          back,
	                          likeness->shine};
	const struct projector view = projector_make(
		&(struct camera){.position = card.eye,
	                         .rotation = quat_from_axes(vec3_cross(up, back), up, back),
	                         .fov = cache->view.camera.fov},
		cache->view.width, cache->view.height);
	const double error = shade_angle(&card, cache->eye) / view.pixel;
	struct likeness side = *likeness;

	side.key = noise_seed(likeness->key, (uint64_t)((level + 1000) * 6 + axis * 2 + is_below));
	struct plate *plate = rack_find(&cache->rack, side.key);

	if (!(error <= cache->params->tolerance) || !fits(outline_of(&view, card.box), &view))
		return false;
	return plate && plate->card.pixel == card.pixel && bounds_hold(plate->card.box, card.box)
	               ? paste(cache, plate, error, err)
	               : make_from(cache, &side, &card, &view, inflate(cache, &side), error, err);
}

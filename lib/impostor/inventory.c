#include "impostor/inventory.h"

#include "impostor/shadow.h"
#include "math/noise.h"
#include "math/order.h"

/* With more changes than this, little would be saved. */
enum { MOST_SPOILT = 8192 };

/* The most pairs of a piece and one that moves for which shadows are looked at closely. */
#define MOST_PAIRS 2e5

/* For each pixel of tolerance: the share by which a light may change, or radians it may turn. */
#define DRIFT 0.004

/* A shine below this shows the shapes of other things. */
#define MIRROR 0.01

/* A slab is ground if it is thinner than this share of its width, and that near the bottom. */
#define THIN 0.02

/* What is seen through a sheer thing has a parallax of its own. */
static double
shine_of(const struct finish *finish)
{
	const struct finish_numbers *numbers = &finish->numbers;
	const double spread = finish->is_sheer         ? 0
	                      : numbers->shininess > 0 ? sqrt(2 / (numbers->shininess + 2.0))
	                                               : numbers->roughness * numbers->roughness;

	return numbers->metallic + numbers->transmission > 0.1 ? 0.25 * spread
	       : numbers->specular > 0 || finish->is_sheer     ? spread
	                                                       : INFINITY;
}

static bool
shows_others(const struct finish *finish)
{
	return finish->numbers.transmission > 0 || shine_of(finish) < MIRROR;
}

static struct piece
piece_of(const struct inventory *inventory, const struct renderer *renderer, size_t index)
{
	const struct shot *shot = &renderer->shot;
	const struct placement *source = renderer->scenery.sources.items[index];
	const struct finish_numbers *numbers = &shot->paintwork.finishes.items[index].numbers;
	struct piece piece = {
		.identity = source->identity,
		.stamp = stamp_later(source->stamp, source->material ? source->material->stamp : 0),
		.box = ray_world_bounds(shot->world, (int)index),
		.shine = shine_of(&shot->paintwork.finishes.items[index]),
		.shows_others = shows_others(&shot->paintwork.finishes.items[index]),
		.is_ground = shot->items[index].shape.type == SHAPE_PLANE,
		.is_source = numbers->emit[0] + numbers->emit[1] + numbers->emit[2] > 0};

	/* Texels come first. They change without a word from their records, as they cycle. */
	if (index < shot->pile.coats.count) {
		piece.identity = noise_seed(piece.identity, index);
		piece.stamp = noise_seed(shot->pile.state + piece.stamp,
		                         (uint64_t)(1e6 * shot->pile.coats.items[index]->cycle));
		if (pile_is_deep(&shot->pile))
			piece.box = ray_world_bounds(shot->pile.hulls, (int)index);
	} else {
		piece.is_mover = inventory->parts_movers && shot->items[index].moves &&
		                 !bounds_empty(piece.box);
	}
	return piece;
}

static bool
add_flat(struct inventory *inventory, const struct affine *map, double shine, struct error *err)
{
	const struct vec3 normal = vec3_unit(vec3_cross(map->z, map->x), vec3(0, 1, 0));

	return list_push(&inventory->flats,
	                 ((struct flat){normal, vec3_dot(normal, map->origin), shine}), err);
}

static bool
find_ground(struct inventory *inventory, struct error *err)
{
	const struct vec3 up = inventory->up;
	double bottom = vec3_dot(inventory->box.low, up);

	for (size_t i = 0; i < inventory->flats.count; i++) {
		const struct flat *flat = &inventory->flats.items[i];

		if (fabs(vec3_dot(flat->normal, up)) > 0.999)
			bottom = fmax(bottom, flat->level * vec3_dot(flat->normal, up));
	}
	for (struct piece *piece = inventory->pieces.items;
	     piece < inventory->pieces.items + inventory->pieces.count; piece++) {
		const struct vec3 size = bounds_size(piece->box);
		const double most = THIN * fmin(size.x, up.y != 0 ? size.z : size.y);

		if (bounds_empty(piece->box) || vec3_dot(size, up) >= most ||
		    vec3_dot(piece->box.high, up) >= bottom + most)
			continue;
		piece->is_ground = true;
		if (!list_push(&inventory->slabs, piece->box, err))
			return false;
	}
	return true;
}

static bool
list_pieces(struct inventory *inventory, const struct renderer *renderer, struct error *err)
{
	const size_t count = renderer->scenery.items.count;
	const pieces spare = inventory->before;
	double moving = 0;

	inventory->before = inventory->pieces;
	inventory->pieces = spare;
	inventory->pieces.count = inventory->flats.count = inventory->slabs.count = 0;
	inventory->box = BOUNDS_EMPTY;
	if (!list_reserve(&inventory->pieces, count + 1, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct piece piece = piece_of(inventory, renderer, i);

		inventory->pieces.items[inventory->pieces.count++] = piece;
		inventory->box = bounds_join(inventory->box, piece.box);
		moving += renderer->shot.items[i].moves;
		if (piece.is_ground &&
		    !add_flat(inventory, &renderer->shot.items[i].world, piece.shine, err))
			return false;
	}
	inventory->is_busy = moving * (double)count > MOST_PAIRS;
	return find_ground(inventory, err);
}

struct bounds
flat_within(const struct flat *flat, struct bounds box)
{
	struct bounds within = BOUNDS_EMPTY;

	for (int i = 0; i < 8; i++)
		for (int edge = 1; edge < 8; edge *= 2) {
			const struct vec3 a = bounds_corner(box, i),
					  b = bounds_corner(box, i ^ edge);
			const double low = vec3_dot(flat->normal, a) - flat->level,
				     high = vec3_dot(flat->normal, b) - flat->level;

			if (low <= 0 && high >= 0 && high > low)
				within = bounds_add(within, vec3_mix(a, b, low / (low - high)));
		}
	return within;
}

static bool
note(struct inventory *inventory, struct bounds box, struct error *err)
{
	return bounds_empty(box) || list_push(&inventory->spoilt, box, err);
}

static bool
spoil(struct inventory *inventory, const struct renderer *renderer, const struct piece *piece,
      struct error *err)
{
	const struct lighting *lighting = &renderer->shot.lighting;

	inventory->is_all_spoilt |= piece->is_source ||
	                            (piece->is_ground && bounds_empty(piece->box)) ||
	                            inventory->spoilt.count > MOST_SPOILT;
	if (inventory->is_all_spoilt || piece->is_mover || bounds_empty(piece->box))
		return true;
	for (size_t i = 0; i < lighting->lamps.count; i++) {
		struct bounds parts[SHADOW_PARTS];

		shadow_parts(parts, inventory, renderer, &lighting->lamps.items[i], piece->box);
		for (int part = 0; part < SHADOW_PARTS; part++)
			if (!note(inventory, parts[part], err))
				return false;
	}
	return note(inventory, piece->box, err) &&
	       note(inventory, shadow_near(inventory, renderer, piece->box), err);
}

static int
by_identity(const void *first, const void *second)
{
	const struct piece *a = first, *b = second;

	return ORDER(a->identity, b->identity);
}

/* Spoils where each piece that has changed, come or gone is and was. */
static bool
compare_pieces(struct inventory *inventory, const struct renderer *renderer, struct error *err)
{
	pieces *before = &inventory->before;
	bool is_in_step = before->count == inventory->pieces.count;

	for (size_t i = 0; is_in_step && i < before->count; i++)
		is_in_step = before->items[i].identity == inventory->pieces.items[i].identity;
	if (!is_in_step && before->count > 0)
		qsort(before->items, before->count, sizeof *before->items, by_identity);
	for (size_t i = 0; i < inventory->pieces.count && !error_failed(err); i++) {
		struct piece *piece = &inventory->pieces.items[i];
		struct piece *old = is_in_step ? &before->items[i]
		                    : before->count > 0
		                            ? bsearch(piece, before->items, before->count,
		                                      sizeof *piece, by_identity)
		                            : NULL;

		piece->has_changed = !old || old->stamp != piece->stamp;
		if (piece->has_changed)
			spoil(inventory, renderer, piece, err);
		else
			*old = (struct piece){old->identity, .box = BOUNDS_EMPTY};
	}
	for (size_t i = 0; i < before->count && !error_failed(err); i++)
		spoil(inventory, renderer, &before->items[i], err);
	const bool has_changed =
		!is_in_step || inventory->spoilt.count > 0 || inventory->is_all_spoilt;

	inventory->version += has_changed || inventory->had_changed;
	inventory->had_changed = has_changed;
	for (size_t i = 0, changes = inventory->spoilt.count;
	     i < inventory->pieces.count && changes > 0 && !error_failed(err); i++)
		if (inventory->pieces.items[i].shows_others) {
			inventory->is_all_spoilt |= bounds_empty(inventory->pieces.items[i].box);
			list_push(&inventory->spoilt, inventory->pieces.items[i].box, err);
		}
	return !error_failed(err);
}

static bool
is_near(const float a[3], const float b[3], double share)
{
	return vec3_distance(vec3_load_floats(a), vec3_load_floats(b)) <=
	       share * vec3_length(vec3_load_floats(a));
}

static bool
lights_have_held(const struct inventory *inventory, const struct renderer *renderer, double drift)
{
	const struct lighting *lighting = &renderer->shot.lighting;
	const struct sky *sky = &lighting->sky, *old_sky = &inventory->sky;
	bool held = lighting->lamps.count == inventory->lamps.count &&
	            sky->reach == old_sky->reach && is_near(sky->zenith, old_sky->zenith, drift) &&
	            is_near(sky->horizon, old_sky->horizon, drift) &&
	            is_near(sky->ground, old_sky->ground, drift);

	for (int i = 0; i < 3; i++)
		held &= is_near(sky->to_panorama[i], old_sky->to_panorama[i], 0) &&
		        is_near(sky->panorama_color[i], old_sky->panorama_color[i], drift);
	for (size_t i = 0; held && i < lighting->lamps.count; i++) {
		const struct lamp *lamp = &lighting->lamps.items[i],
				  *old = &inventory->lamps.items[i];
		const struct vec3 place =
			vec3_add(vec3_load_floats(lamp->position), renderer->now.eye.anchor);

		held = lamp->type == old->type && lamp->radius == old->radius &&
		       lamp->rim == old->rim && lamp->core == old->core &&
		       is_near(lamp->color, old->color, drift) &&
		       is_near(lamp->back, old->back, drift) &&
		       is_near(lamp->sides[0], old->sides[0], drift) &&
		       is_near(lamp->sides[1], old->sides[1], drift) &&
		       (lamp->type == LIGHT_SUN ||
		        vec3_distance(place, vec3_add(vec3_load_floats(old->position),
		                                      inventory->anchor)) <=
		                drift * scene_metre(renderer->scene));
	}
	return held;
}

/* Anything may use those. */
static bool
textures_have_held(const struct inventory *inventory, const struct scene *scene)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing->stamp > inventory->tick &&
		    (thing->kind == KIND_TEXTURE || thing->kind == KIND_SPECTRUM))
			return false;
	}
	return true;
}

/* The scenery is drawn without the movers that have layers, so they would be missing from these. */
static bool
has_mirrors(const struct renderer *renderer)
{
	for (size_t i = 0; i < renderer->scenery.items.count; i++)
		if (!renderer->shot.items[i].moves &&
		    shows_others(&renderer->shot.paintwork.finishes.items[i]))
			return true;
	return false;
}

bool
inventory_take(struct inventory *inventory, const struct renderer *renderer, double tolerance,
               bool wants_layers, struct error *err)
{
	const struct lighting *lighting = &renderer->shot.lighting;
	const struct scene *scene = renderer->scene;
	const bool parts_movers = wants_layers && !has_mirrors(renderer);

	inventory->up = scene_up(scene);
	inventory->spoilt.count = 0;
	inventory->is_all_spoilt = inventory->tick == 0 ||
	                           parts_movers != inventory->parts_movers ||
	                           !textures_have_held(inventory, scene) ||
	                           !lights_have_held(inventory, renderer, DRIFT * tolerance);
	inventory->tick = scene->tick;
	inventory->parts_movers = parts_movers;
	if (!list_pieces(inventory, renderer, err) || !compare_pieces(inventory, renderer, err))
		return false;
	if (!inventory->is_all_spoilt)
		return true;
	inventory->sky = lighting->sky;
	inventory->anchor = renderer->now.eye.anchor;
	inventory->lamps.count = 0;
	for (size_t i = 0; i < lighting->lamps.count; i++)
		if (!list_push(&inventory->lamps, lighting->lamps.items[i], err))
			return false;
	return true;
}

void
inventory_free(struct inventory *inventory)
{
	list_free(&inventory->pieces);
	list_free(&inventory->before);
	list_free(&inventory->flats);
	list_free(&inventory->slabs);
	list_free(&inventory->spoilt);
	list_free(&inventory->lamps);
}

#include "npr/tufts.h"

#include <string.h>

#include "math/order.h"
#include "npr/chance.h"

/* In pixels at a scale of 1, and as a share of that. */
#define LENGTH 36.0f
#define SPACING 0.56f

/* The cosines of the view's slant at which tufts begin, and are full grown. */
#define FACING 0.62f
#define GRAZING 0.42f

/* The most that one grows or shrinks in a frame. */
#define PACE 0.25f

/* A floor is also seen edge on, but it does not turn away; nor does a face that ends in a crease.
 */
static bool
is_rounded(const struct subject *subject, const struct tuft *tuft, float reach)
{
	const struct gbuffer_pixel *own = subject_surface(subject, tuft->x, tuft->y),
				   *inner = subject_surface(subject, tuft->x - tuft->way.x * reach,
	                                                    tuft->y - tuft->way.y * reach);

	return inner->id == own->id && surface_agreement(own, inner) < 0.99995f &&
	       surface_agreement(own, inner) > 0.5f;
}

/* Sets its way and nearness, and returns how large it should be. */
static float
desire_of(struct tuft *tuft, const struct subject *subject, enum tuft_shape shape)
{
	const struct gbuffer_pixel *pixel = subject_surface(subject, tuft->x, tuft->y);
	const struct projector *projector = &subject->projector;

	if (pixel->id == 0 || !(pixel->depth > 0 && pixel->depth < INFINITY))
		return 0;
	const struct vec3 normal = vec3_load_floats(pixel->normal);
	const double facing = fabs(
		vec3_dot(normal, vec3_unit(projector_sightline(projector, tuft->x, tuft->y).step,
	                                   projector->back)));

	tuft->nearness = 1 / pixel->depth;
	tuft->way = way_unit((float)vec3_dot(normal, projector->right),
	                     (float)-vec3_dot(normal, projector->up));
	if (!is_rounded(subject, tuft, 3 * subject->scale))
		return 0;
	const float begins =
		FACING + (shape == TUFT_LEAF ? 0.15f : 0) + 0.15f * chance_swing(tuft->seed, 0);

	return clampf((begins - (float)facing) / (FACING - GRAZING), 0, 1);
}

static bool
carry_tufts(struct tufts *tufts, const struct easel *easel, struct error *err)
{
	const struct subject *subject = &easel->subject;
	size_t kept = 0;

	for (size_t i = 0; i < tufts->all.count; i++) {
		struct tuft tuft = tufts->all.items[i];

		if (!movement_follow(&subject->movement, &tuft.x, &tuft.y) ||
		    !subject_holds(subject, tuft.x, tuft.y, 0) ||
		    subject_object(subject, tuft.x, tuft.y) != tuft.object)
			continue;
		const struct way before = tuft.way;
		const bool has_room = spread_has_room(&tufts->spread, tuft.x, tuft.y,
		                                      0.5f * SPACING * tufts->length);

		tuft.growth +=
			clampf((has_room ? desire_of(&tuft, subject, easel->params.tuft) : 0) -
		                       tuft.growth,
		               -PACE, PACE);
		tuft.way = way_unit(tuft.way.x + before.x, tuft.way.y + before.y);
		if (tuft.growth <= 0)
			continue;
		tufts->all.items[kept++] = tuft;
		if (has_room && !spread_add(&tufts->spread, tuft.x, tuft.y, err))
			return false;
	}
	tufts->all.count = kept;
	return true;
}

/* The first sweep takes only the very edges, so that thin limbs get their share. */
static bool
add_tufts(struct tufts *tufts, const struct easel *easel, float least, struct error *err)
{
	const struct subject *subject = &easel->subject;
	const float spacing = SPACING * tufts->length, step = greater(spacing / 4, 1);
	const int columns = (int)((float)subject->width / step),
		  rows = (int)((float)subject->height / step);

	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++) {
			const uint32_t seed = chance_seed((uint32_t)subject->seed,
			                                  (uint32_t)(row * columns + column));
			struct tuft tuft = {.x = step * ((float)column + chance_share(seed, 1)),
			                    .y = step * ((float)row + chance_share(seed, 2)),
			                    .seed = seed};

			tuft.object = subject_object(subject, tuft.x, tuft.y);
			if (tuft.object == 0 ||
			    (tuft.growth = desire_of(&tuft, subject, easel->params.tuft)) < least ||
			    !spread_has_room(&tufts->spread, tuft.x, tuft.y,
			                     spacing * (subject->age > 0 ? 1.15f : 1)))
				continue;
			tuft.growth =
				subject->age > 0 ? lesser(tuft.growth, 2 * PACE) : tuft.growth;
			if (!list_push(&tufts->all, tuft, err) ||
			    !spread_add(&tufts->spread, tuft.x, tuft.y, err))
				return false;
		}
	return true;
}

static int
by_nearness(const void *first, const void *second)
{
	const struct tuft *a = first, *b = second;

	return order_then(ORDER(a->nearness, b->nearness), ORDER(a->seed, b->seed));
}

/* Each has the colour of the cartoon at its root, but not that of a line there. */
static bool
put_in_order(struct tufts *tufts, const struct subject *subject, struct error *err)
{
	if (!list_reserve(&tufts->in_order, tufts->all.count + 1, err))
		return false;
	tufts->in_order.count = tufts->all.count;
	for (size_t i = 0; i < tufts->all.count; i++) {
		struct tuft *tuft = &tufts->all.items[i];
		float lightest = -1;

		tufts->in_order.items[i] = *tuft;
		for (int step = 0; step < 4; step++) {
			const float x = tuft->x - tuft->way.x * 1.5f * (float)step * subject->scale,
				    y = tuft->y - tuft->way.y * 1.5f * (float)step * subject->scale;
			const float color[] = {plane_pick(&subject->canvas[0], x, y),
			                       plane_pick(&subject->canvas[1], x, y),
			                       plane_pick(&subject->canvas[2], x, y)};

			if (subject_object(subject, x, y) == tuft->object &&
			    color[0] + color[1] + color[2] > lightest) {
				lightest = color[0] + color[1] + color[2];
				memcpy(tufts->in_order.items[i].color, color, sizeof color);
			}
		}
	}
	qsort(tufts->in_order.items, tufts->in_order.count, sizeof(struct tuft), by_nearness);
	return true;
}

static bool
draw(void *state, struct easel *easel, struct error *err)
{
	struct tufts *tufts = state;
	const struct subject *subject = &easel->subject;

	if (!subject->geometry)
		return error_set(
			err,
			"tufts grow on geometry; give it the output of trace --format gbuffer");
	if (subject->age == 0)
		tufts->all.count = 0;
	tufts->length = LENGTH * subject->scale;
	if (!SIMD_PICK(cartoon_draw)(&tufts->cartoon, easel, err) ||
	    !spread_start(&tufts->spread, subject, tufts->length, err) ||
	    !carry_tufts(tufts, easel, err) || !add_tufts(tufts, easel, 0.9f, err) ||
	    !add_tufts(tufts, easel, 0.55f, err) || !put_in_order(tufts, subject, err))
		return false;
	SIMD_PICK(tufts_draw)(tufts, easel);
	return true;
}

static void
release(void *state)
{
	struct tufts *tufts = state;

	cartoon_release(&tufts->cartoon);
	list_free(&tufts->all);
	list_free(&tufts->in_order);
	spread_free(&tufts->spread);
}

const struct style tufts_style = {sizeof(struct tufts), draw, release};

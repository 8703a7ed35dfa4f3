#include "npr/chance.h"
#include "npr/tufts.h"
#include "plane/sample.h"

enum { BLADES = 3 };

/* What is nearer than a tuft's root by this share hides it. */
#define HIDDEN 1.04f

/* The share of a blade that starts inward of that root, and so covers the line there. */
#define SUNK 0.16f

struct tufting {
	const struct tufts *tufts;
	const struct easel *easel;
};

struct blade {
	struct way way;
	float length, width, bend, shade;
};

/* Its outline is open at the root, so that it seems to grow out of the surface. */
static void
draw_blade(const struct tufting *job, const struct tuft *tuft, const struct blade *blade, int top,
           int bottom)
{
	const struct subject *subject = &job->easel->subject;
	const bool is_leaf = job->easel->params.tuft == TUFT_LEAF;
	const float line = 0.55f * cartoon_line_width(job->easel),
		    reach = 0.9f * blade->length + line + 1;
	const float root[] = {tuft->x - SUNK * blade->length * tuft->way.x,
	                      tuft->y - SUNK * blade->length * tuft->way.y};
	const float middle[] = {root[0] + blade->way.x * blade->length / 2,
	                        root[1] + blade->way.y * blade->length / 2};
	const int right = (int)clampf(middle[0] + reach + 1, 0, (float)subject->width);

	bottom = (int)clampf(middle[1] + reach + 1, (float)top, (float)bottom);
	for (int y = (int)clampf(middle[1] - reach, (float)top, (float)bottom); y < bottom; y++)
		for (int x = (int)clampf(middle[0] - reach, 0, (float)subject->width); x < right;
		     x += LANES) {
			const floats from[] = {lanes_centres(x) - root[0],
			                       lanes_of((float)y + 0.5f - root[1])};
			const floats along =
				(from[0] * blade->way.x + from[1] * blade->way.y) / blade->length;
			const floats aside =
				lanes_abs(from[1] * blade->way.x - from[0] * blade->way.y -
			                  blade->bend * blade->length * along * along);
			const floats inside =
				blade->width * (is_leaf ? 3.4f * along * (1 - along) *
			                                          (1.35f - 0.5f * along)
			                                : (1 - along) * (1 + 0.5f * along)) -
				aside;
			const ints shows = (along > 0) & (along < 1.3f) &
			                   (plane_load(&job->tufts->cartoon.field.nearness, x, y) <
			                    HIDDEN * tuft->nearness);
			const floats cover = lanes_keep(
				shows, lanes_clamp(inside + line / 2 + 0.5f, 0, 1) *
					       lanes_ramp(along, 0, is_leaf ? 0.05f : 0.2f));
			const floats rib =
				is_leaf ? 0.4f * lanes_clamp(0.4f * line + 0.3f - aside, 0, 1) *
						  lanes_ramp(along, 0.85f, 0.5f)
					: lanes_of(0);
			const floats inked = lanes_min(
				lanes_max(lanes_clamp(line / 2 + 0.5f - inside, 0, 1) *
			                          lanes_ramp(along, is_leaf ? 0.1f : 0.28f,
			                                     is_leaf ? 0.3f : 0.5f),
			                  rib),
				lanes_of(line));

			if (subject->is_transparent)
				plane_store(&subject->canvas[3], x, y,
				            lanes_mix(plane_load(&subject->canvas[3], x, y),
				                      lanes_of(1), cover));
			for (int c = 0; c < 3; c++) {
				const floats color = tuft->color[c] * (1 + blade->shade * along);

				plane_store(
					&subject->canvas[c], x, y,
					lanes_mix(plane_load(&subject->canvas[c], x, y),
				                  lanes_mix(color, 0.04f + 0.14f * color, inked),
				                  cover));
			}
		}
}

/* Blades fan out and droop, and the middle one is on top. */
static void
draw_tuft(const struct tufting *job, const struct tuft *tuft, int top, int bottom)
{
	static const float fan[BLADES] = {-1, 1, 0};
	const bool is_leaf = job->easel->params.tuft == TUFT_LEAF;
	const uint32_t drawn = chance_seed(tuft->seed, (uint32_t)job->easel->subject.drawing);

	for (uint32_t i = 0; i < BLADES; i++) {
		const float turn = fan[i] * (is_leaf ? 0.85f : 0.5f) +
		                   0.25f * chance_swing(tuft->seed, 3) +
		                   0.03f * job->easel->subject.boil * chance_swing(drawn, i);
		const float length =
			job->tufts->length * tuft->growth *
			(0.95f - 0.2f * fabsf(fan[i]) + 0.22f * chance_swing(tuft->seed, 4 + i));
		const struct way way = way_turned(way_unit(tuft->way.x, tuft->way.y + 0.25f),
		                                  (struct way){cosf(turn), sinf(turn)});
		const struct blade blade = {way, length, length * (is_leaf ? 0.25f : 0.2f),
		                            0.34f * way.x + 0.1f * fan[i] +
		                                    0.2f * chance_swing(tuft->seed, 12),
		                            0.08f + 0.14f * chance_swing(tuft->seed, 8 + i)};

		if (length > 1)
			draw_blade(job, tuft, &blade, top, bottom);
	}
}

static void
draw_band(const void *context, int top, int bottom)
{
	const struct tufting *job = context;
	const float reach = 1.7f * job->tufts->length + cartoon_line_width(job->easel) + 1;

	for (size_t i = 0; i < job->tufts->in_order.count; i++) {
		const struct tuft *tuft = &job->tufts->in_order.items[i];

		if (tuft->y + reach > (float)top && tuft->y - reach < (float)bottom)
			draw_tuft(job, tuft, top, bottom);
	}
}

void
SIMD(tufts_draw)(const struct tufts *tufts, const struct easel *easel)
{
	each_band(easel->subject.threads, easel->subject.height, draw_band,
	          &(struct tufting){tufts, easel});
}

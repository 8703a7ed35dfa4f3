#include "npr/chance.h"
#include "npr/pen.h"
#include "plane/sample.h"

/* The share of its pressure that a stroke has as it lands, and as it lifts. */
#define LANDING 0.6f
#define LIFTING 0.3f

#define MOST_PRESSURE 1.5f

struct drawing {
	const struct plane *sheet, *darkness;
	struct nib nib;
	float start;
	int top, bottom;
};

static inline floats
cover_of(const struct drawing *job, floats distance, floats pressure, floats darkness, float width)
{
	const floats onset = lanes_clamp((darkness - job->start) * (1 / NIB_ONSET), 0, 1);
	const floats broad = width * pressure * onset * (1 + job->nib.swell * darkness * darkness);
	const floats cover = lanes_min(lanes_max(broad / 2 + 0.5f - distance, lanes_of(0)),
	                               lanes_min(broad, lanes_of(1)));

	return cover * (1 + job->nib.fade * (pressure * (0.4f + 0.6f * darkness) - 1));
}

static inline bool
may_show(const struct drawing *job, struct pen_point point)
{
	return !job->darkness ||
	       plane_pick(job->darkness, point.x, point.y) > job->start - NIB_ONSET;
}

static inline void
draw_segment(const struct drawing *job, struct pen_point a, struct pen_point b)
{
	if (!may_show(job, a) && !may_show(job, b))
		return;
	const float across = b.x - a.x, down = b.y - a.y,
		    inverse = 1 / (across * across + down * down + 1e-6f);
	const float width = job->nib.width * (1 + job->nib.chisel * 2 * across * down * inverse);
	const float reach = width * greater(a.pressure, b.pressure) * (1 + job->nib.swell) / 2;
	const int left = (int)clampf((across < 0 ? b.x : a.x) - reach, 0, (float)job->sheet->width),
		  right = (int)clampf((across < 0 ? a.x : b.x) + reach + 1, 0,
	                              (float)job->sheet->width),
		  top = (int)clampf((down < 0 ? b.y : a.y) - reach, (float)job->top,
	                            (float)job->bottom),
		  bottom = (int)clampf((down < 0 ? a.y : b.y) + reach + 1, (float)job->top,
	                               (float)job->bottom);

	for (int x = left; x < right; x += LANES)
		for (int y = top; y < bottom; y++) {
			const floats from[] = {lanes_centres(x) - a.x,
			                       lanes_of((float)y + 0.5f - a.y)};
			const floats share =
				lanes_clamp((from[0] * across + from[1] * down) * inverse, 0, 1);
			const floats off[] = {from[0] - share * across, from[1] - share * down};
			const floats cover = cover_of(
				job, lanes_sqrt(off[0] * off[0] + off[1] * off[1]),
				a.pressure + (b.pressure - a.pressure) * share,
				job->darkness ? plane_load(job->darkness, x, y) : lanes_of(1),
				width);

			plane_store(job->sheet, x, y,
			            lanes_max(plane_load(job->sheet, x, y), cover));
		}
}

static void
draw_stroke(struct drawing *job, const struct pen_stroke *stroke, const struct pen_point *points,
            const struct subject *subject)
{
	const uint32_t drawn = chance_seed(stroke->seed, (uint32_t)subject->drawing);
	const float stray[] = {0.5f * subject->boil * chance_swing(drawn, 0),
	                       0.5f * subject->boil * chance_swing(drawn, 1)};
	const float margin = job->nib.width * (1 + job->nib.swell) * MOST_PRESSURE + 1;
	struct pen_point last = {0};

	job->start = job->nib.starts[stroke->rank] + 0.025f * chance_share(stroke->seed, 0);
	for (uint32_t i = 0; i < stroke->count; i++) {
		const float taper = i == 0 ? LANDING : i + 1 == stroke->count ? LIFTING : 1;
		const struct pen_point next = {points[i].x + stray[0], points[i].y + stray[1],
		                               points[i].pressure * taper};

		if (i > 0 &&
		    fabsf(last.y + next.y - (float)(job->top + job->bottom)) <
		            fabsf(last.y - next.y) + (float)(job->bottom - job->top) + 2 * margin)
			draw_segment(job, last, next);
		last = next;
	}
}

void
SIMD(pen_draw)(const struct plane *sheet, const struct pen_strokes *all, const struct nib *nib,
               const struct plane *darkness, const struct subject *subject, int top, int bottom)
{
	struct drawing job = {sheet, darkness, *nib, 0, top, bottom};
	const float margin = nib->width * (1 + nib->swell) * MOST_PRESSURE + 1 + subject->boil;

	for (size_t i = 0; i < all->strokes.count; i++) {
		const struct pen_stroke *stroke = &all->strokes.items[i];

		if (stroke->bottom + margin > (float)top && stroke->top - margin < (float)bottom)
			draw_stroke(&job, stroke, all->points.items + stroke->first, subject);
	}
}

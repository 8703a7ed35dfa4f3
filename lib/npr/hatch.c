#include "npr/hatch.h"

#include <string.h>

#include "npr/chance.h"

enum { FEWEST_POINTS = 3, MOST_POINTS = 64 };

/* In spacings: a step, a trail's cell, and how far outside the frame strokes go on. */
#define STEP 1.1f
#define CELL 0.2f
#define MARGIN 2.5f

/* In cells. */
#define CROWDED 2.1f
#define TAKEN 3.1f

/* The cosines of the sharpest turn in a step, and of the furthest that an old stroke may be off. */
#define SHARPEST 0.9f
#define ASKEW 0.85f

/* How far a point may be from between its neighbours, in steps. */
#define KINK 0.07f

/* The share of a stroke that must be left for it to be kept. */
#define MOST 0.75f

struct hatching {
	struct hatch *hatch;
	const struct subject *subject;
	float step, margin;

	/* After the first frame, a gap must be plain to be filled, or the least drift would fill
	 * it. */
	bool is_wary;
};

static struct way
way_at(const struct hatch *hatch, float x, float y, struct way like)
{
	return way_turned(field_way(hatch->field, BROAD_HALVINGS, x, y,
	                            way_turned(like, (struct way){hatch->turn.x, -hatch->turn.y})),
	                  hatch->turn);
}

static bool
is_wanted(const struct hatching *job, float x, float y, float leniency)
{
	return subject_holds(job->subject, x, y, job->margin) &&
	       plane_pick(job->hatch->darkness, x, y) > job->hatch->lightest - leniency;
}

static bool
still_joins(const struct hatching *job, struct pen_point a, struct pen_point b)
{
	const struct way along = {b.x - a.x, b.y - a.y};
	const float square = way_dot(along, along) / (job->step * job->step);

	return square > 0.1f && square < 3.2f && subject_joins(job->subject, a.x, a.y, b.x, b.y) &&
	       way_dot(way_at(job->hatch, b.x, b.y, along), along) >
	               ASKEW * job->step * sqrtf(square);
}

/* A point that has been knocked out of line is drawn back, or strokes would crumple in time. */
static void
stiffen(const struct hatching *job, struct pen_point *points, size_t count)
{
	const float allowed = KINK * job->step;

	for (size_t i = 1; i + 1 < count; i++) {
		const struct way off = {(points[i - 1].x + points[i + 1].x) / 2 - points[i].x,
		                        (points[i - 1].y + points[i + 1].y) / 2 - points[i].y};

		if (way_dot(off, off) > allowed * allowed) {
			const float share = 1 - allowed / sqrtf(way_dot(off, off));

			points[i].x += share * off.x;
			points[i].y += share * off.y;
		}
	}
}

/*
 * Only its longest part is kept, and that only if it is most of the stroke, or what was lost has
 * been hidden. Scraps would stop new strokes, and in time leave nothing but scraps.
 */
static bool
carry_stroke(const struct hatching *job, const struct pen_stroke *stroke, struct error *err)
{
	struct hatch *hatch = job->hatch;
	struct pen_point *points = hatch->strokes.points.items + stroke->first;
	size_t run = 0, longest = 0, first = 0, seen = 0;

	for (size_t i = 0; i < stroke->count; i++) {
		struct pen_point *point = &points[i];
		const bool is_seen =
			movement_follow(&job->subject->movement, &point->x, &point->y) &&
			subject_holds(job->subject, point->x, point->y, job->margin);

		seen += is_seen;
		if (!is_seen || !trail_is_clear(&hatch->crowded, point->x, point->y))
			run = 0;
		else
			run = run > 0 && still_joins(job, point[-1], *point) ? run + 1 : 1;
		if (run > longest) {
			longest = run;
			first = i + 1 - run;
		}
	}
	if (longest < FEWEST_POINTS || (float)longest < MOST * (float)seen)
		return true;
	stiffen(job, points + first, longest);
	trail_mark(&hatch->crowded, points + first, longest);
	trail_mark(&hatch->taken, points + first, longest);
	return pen_add(&hatch->kept, points + first, longest, stroke->seed, stroke->rank, err);
}

/* A stroke that is being drawn, with room to grow at both ends. */
struct draft {
	struct pen_point points[2 * MOST_POINTS + 1];
	int ends[2]; /* the first and the last */
	uint32_t seed;
};

static int
length_of(const struct draft *draft)
{
	return draft->ends[1] - draft->ends[0] + 1;
}

static int
longest_for(const struct hatch *hatch, uint32_t seed)
{
	return (int)clampf(hatch->style.length / STEP * (0.5f + 0.5f * chance_share(seed, 1)),
	                   FEWEST_POINTS, MOST_POINTS);
}

static float
pressure_at(const struct hatch *hatch, uint32_t seed, int place)
{
	return 1 + hatch->style.unevenness *
	                   (chance_swing(seed, 2) + chance_wander(seed + 1, (float)place / 4)) / 2;
}

/* It goes one step into the light, so that the tone ends it and not the step. */
static void
grow(const struct hatching *job, struct draft *draft, int end, struct way heading, int longest,
     bool is_wary)
{
	const struct hatch *hatch = job->hatch;
	const struct hatch_style *style = &hatch->style;
	const int onward = end ? 1 : -1;

	while (length_of(draft) < longest) {
		const struct pen_point last = draft->points[draft->ends[end]];
		const int place = draft->ends[end] + onward;
		const float off = style->stray * chance_swing(draft->seed, 3) +
		                  style->tremor * chance_wander(draft->seed, (float)place / 2.5f);
		const struct way aim =
			way_turned(way_at(hatch, last.x + heading.x * job->step / 2,
		                          last.y + heading.y * job->step / 2, heading),
		                   (struct way){1, off});

		if (way_dot(aim, heading) < SHARPEST ||
		    !is_wanted(job, last.x, last.y, is_wary ? -0.02f : 0))
			return;
		heading = way_unit(heading.x + (aim.x - heading.x) * style->pliancy,
		                   heading.y + (aim.y - heading.y) * style->pliancy);
		const float x = last.x + heading.x * job->step, y = last.y + heading.y * job->step;

		if (!trail_is_clear(&hatch->taken, x, y) ||
		    !subject_holds(job->subject, x, y, job->margin) ||
		    !subject_joins(job->subject, last.x, last.y, x, y) ||
		    (is_wary && !(trail_is_clear(&hatch->taken, x + heading.y * job->step / 6,
		                                 y - heading.x * job->step / 6) &&
		                  trail_is_clear(&hatch->taken, x - heading.y * job->step / 6,
		                                 y + heading.x * job->step / 6))))
			return;
		draft->ends[end] = place;
		draft->points[place] =
			(struct pen_point){x, y, pressure_at(hatch, draft->seed, place)};
	}
}

static bool
lengthen(const struct hatching *job, const struct pen_stroke *stroke, struct error *err)
{
	struct hatch *hatch = job->hatch;
	const int first = MOST_POINTS - (int)stroke->count / 2,
		  last = first + (int)stroke->count - 1;
	struct draft draft;
	struct pen_point *points = draft.points;

	draft.ends[0] = first;
	draft.ends[1] = last;
	draft.seed = stroke->seed;
	memcpy(points + first, hatch->kept.points.items + stroke->first,
	       stroke->count * sizeof *points);
	grow(job, &draft, 0,
	     way_unit(points[first].x - points[first + 1].x, points[first].y - points[first + 1].y),
	     longest_for(hatch, draft.seed), true);
	grow(job, &draft, 1,
	     way_unit(points[last].x - points[last - 1].x, points[last].y - points[last - 1].y),
	     longest_for(hatch, draft.seed), true);
	if (draft.ends[0] < first || draft.ends[1] > last)
		trail_mark(&hatch->taken, points + draft.ends[0], (size_t)length_of(&draft));
	return pen_add(&hatch->strokes, points + draft.ends[0], (size_t)length_of(&draft),
	               draft.seed, stroke->rank, err);
}

static bool
try_stroke(const struct hatching *job, float x, float y, struct way like, int rank,
           struct error *err)
{
	struct hatch *hatch = job->hatch;

	if (!trail_is_clear(&hatch->taken, x, y) ||
	    !is_wanted(job, x, y, job->is_wary ? -0.03f : 0))
		return true;
	const bool is_wary = job->is_wary && !subject_is_new_at(job->subject, x, y);
	const struct way way = way_at(hatch, x, y, like);
	struct draft draft;

	draft.ends[0] = draft.ends[1] = MOST_POINTS;
	draft.seed = chance_seed(hatch->seed, hatch->births);
	draft.points[MOST_POINTS] =
		(struct pen_point){x, y, pressure_at(hatch, draft.seed, MOST_POINTS)};
	const int longest = longest_for(hatch, draft.seed);

	grow(job, &draft, 0, (struct way){-way.x, -way.y}, longest / 2 + 1, is_wary);
	grow(job, &draft, 1, way, longest, is_wary);
	grow(job, &draft, 0,
	     draft.ends[0] < MOST_POINTS
	             ? way_unit(draft.points[draft.ends[0]].x - draft.points[draft.ends[0] + 1].x,
	                        draft.points[draft.ends[0]].y - draft.points[draft.ends[0] + 1].y)
	             : (struct way){-way.x, -way.y},
	     longest, is_wary);
	if (length_of(&draft) < FEWEST_POINTS + is_wary)
		return true;
	hatch->births++;
	trail_mark(&hatch->taken, draft.points + draft.ends[0], (size_t)length_of(&draft));
	return pen_add(&hatch->strokes, draft.points + draft.ends[0], (size_t)length_of(&draft),
	               draft.seed, rank, err);
}

/* Neighbours take ranks in turn, so that light tones have every second or fourth stroke. */
static bool
try_beside(const struct hatching *job, size_t index, struct error *err)
{
	const struct pen_stroke stroke = job->hatch->strokes.strokes.items[index];

	for (uint32_t n = 0; n + 1 < stroke.count; n += 2) {
		const struct pen_point *points = job->hatch->strokes.points.items + stroke.first +
		                                 (n + stroke.count / 2) % (stroke.count - 1);
		const struct pen_point at = points[0];
		const struct way way = way_unit(points[1].x - at.x, points[1].y - at.y);

		for (int side = -1; side <= 1; side += 2) {
			const float apart = (float)side * job->hatch->style.spacing;

			if (!try_stroke(job, at.x - way.y * apart, at.y + way.x * apart, way,
			                (stroke.rank + side + PEN_RANKS) % PEN_RANKS, err))
				return false;
		}
	}
	return true;
}

static bool
fill_gaps(const struct hatching *job, struct error *err)
{
	const float apart = 2.5f * job->hatch->style.spacing;
	const int columns = (int)((float)job->subject->width / apart) + 1,
		  cells = columns * ((int)((float)job->subject->height / apart) + 1);
	size_t done = 0;

	for (int cell = 0; cell <= cells; cell++) {
		const int row = cell / columns;

		while (done < job->hatch->strokes.strokes.count)
			if (!try_beside(job, done++, err))
				return false;
		if (cell < cells &&
		    !try_stroke(job, apart * ((float)(cell % columns) + 0.5f),
		                apart * ((float)row + 0.5f), (struct way){-1, 1}, 0, err))
			return false;
	}
	return true;
}

bool
hatch_update(struct hatch *hatch, const struct subject *subject, struct error *err)
{
	const float spacing = hatch->style.spacing;
	const struct hatching job = {hatch, subject, STEP * spacing, MARGIN * spacing,
	                             subject->age > 0};

	if (subject->age == 0) {
		pen_clear(&hatch->strokes);
		hatch->births = 0;
	}
	pen_clear(&hatch->kept);
	if (!trail_start(&hatch->crowded, subject, CELL * spacing, CROWDED, err) ||
	    !trail_start(&hatch->taken, subject, CELL * spacing, TAKEN, err))
		return false;
	for (size_t i = 0; i < hatch->strokes.strokes.count; i++)
		if (!carry_stroke(&job, &hatch->strokes.strokes.items[i], err))
			return false;
	pen_clear(&hatch->strokes);
	for (size_t i = 0; i < hatch->kept.strokes.count; i++)
		if (!lengthen(&job, &hatch->kept.strokes.items[i], err))
			return false;
	return fill_gaps(&job, err);
}

void
hatch_free(struct hatch *hatch)
{
	pen_free(&hatch->strokes);
	pen_free(&hatch->kept);
	trail_free(&hatch->crowded);
	trail_free(&hatch->taken);
}

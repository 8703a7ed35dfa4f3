#include "npr/sketch.h"

#include "npr/chance.h"

enum { MOST_STEPS = 100, POINTS = 9, PASSES = 2 };

/* In pixels at a scale of 1. */
#define STEP 3.0f
#define SHORTEST 22.0f
#define OVERSHOOT 26.0f

/* The strength that a line needs to begin, to go on, and on average to be kept. */
#define STRONG 0.42f
#define WEAK 0.24f
#define ENOUGH 0.25f

struct sketching {
	struct sketch *sketch;
	const struct subject *subject;
	const struct field *field;
	const struct plane *strength;
	float scale;
};

static float
length_of(const struct sketch_line *line)
{
	return hypotf(line->ends[1].x - line->ends[0].x, line->ends[1].y - line->ends[0].y);
}

static struct way
way_of(const struct sketch_line *line)
{
	return way_unit(line->ends[1].x - line->ends[0].x, line->ends[1].y - line->ends[0].y);
}

static struct pen_point
point_on(const struct sketch_line *line, float share)
{
	const struct pen_point *ends = line->ends;

	return (struct pen_point){ends[0].x + (ends[1].x - ends[0].x) * share,
	                          ends[0].y + (ends[1].y - ends[0].y) * share, 1};
}

/* Moves a point sideways to the middle of the ridge near it, and returns how strong that is. */
static float
centre(const struct sketching *job, struct pen_point *point, struct way way)
{
	float sum = 1e-9f, moment = 0, most = 0;

	for (int i = -2; i <= 2; i++) {
		const float aside = (float)i * job->scale,
			    strength = plane_sample(job->strength, point->x - way.y * aside,
		                                    point->y + way.x * aside);

		sum += strength * strength;
		moment += strength * strength * aside;
		most = greater(strength, most);
	}
	point->x -= way.y * moment / sum;
	point->y += way.x * moment / sum;
	return most;
}

/* Follows the ridge for as long as it is strong, and bends but little from where it set out. */
static struct pen_point
walk(const struct sketching *job, struct pen_point start, struct way way)
{
	const float step = STEP * job->scale;
	struct pen_point last = start;
	struct way heading = way;

	for (int i = 1; i <= MOST_STEPS; i++) {
		struct pen_point next = {last.x + heading.x * step, last.y + heading.y * step, 1};

		if (!subject_holds(job->subject, next.x, next.y, 0) ||
		    centre(job, &next, heading) < WEAK ||
		    way_dot(field_way(job->field->fine, FINE_HALVINGS, next.x, next.y, way), way) <
		            0.965f ||
		    (i > 3 && fabsf((next.x - start.x) * way.y - (next.y - start.y) * way.x) >
		                      2 * job->scale + 0.06f * step * (float)i))
			break;
		last = next;
		heading = i < 3 ? way : way_unit(last.x - start.x, last.y - start.y);
	}
	return last;
}

static bool
find_line(const struct sketching *job, struct sketch_line *line, struct pen_point start,
          struct way like)
{
	const struct way way = field_way(job->field->fine, FINE_HALVINGS, start.x, start.y, like);

	if (centre(job, &start, way) < WEAK)
		return false;
	line->ends[0] = walk(job, start, (struct way){-way.x, -way.y});
	line->ends[1] = walk(job, start, way);
	return length_of(line) > SHORTEST * job->scale;
}

/* The mean strength near it, where it is in the frame. */
static float
support_of(const struct sketching *job, const struct sketch_line *line)
{
	float sum = 0, count = 1e-6f;

	for (int i = 0; i < POINTS; i++) {
		struct pen_point point = point_on(line, ((float)i + 0.5f) / POINTS);

		if (subject_holds(job->subject, point.x, point.y, 0)) {
			sum += centre(job, &point, way_of(line));
			count++;
		}
	}
	return sum / count;
}

/* An edge belongs to the thing on one side of it, so the motion of each side is tried. */
static bool
carry_line(const struct sketching *job, struct sketch_line *line)
{
	const struct way way = way_of(line);
	struct sketch_line best = *line;
	float most = -1;

	for (int side = -1; side <= 1; side += 2) {
		const float aside = 2.5f * (float)side * job->scale;
		struct sketch_line moved = *line;
		bool is_seen = true;

		for (int end = 0; end < 2; end++) {
			const struct pen_point from = point_on(line, end ? 0.85f : 0.15f);
			float x = from.x - way.y * aside, y = from.y + way.x * aside;

			is_seen &= movement_follow(&job->subject->movement, &x, &y);
			moved.ends[end].x += x - (from.x - way.y * aside);
			moved.ends[end].y += y - (from.y + way.x * aside);
		}
		const float support =
			is_seen && fabsf(length_of(&moved) / length_of(line) - 1) < 0.15f
				? support_of(job, &moved)
				: 0;

		if (support > most) {
			most = support;
			best = moved;
		}
	}
	*line = best;
	return (most > ENOUGH && length_of(line) > 0.7f * SHORTEST * job->scale) ||
	       find_line(job, line, point_on(&best, 0.5f), way);
}

static float
clear_share(const struct sketching *job, const struct sketch_line *line)
{
	int clear = 0;

	for (int i = 0; i < POINTS; i++) {
		const struct pen_point point = point_on(line, ((float)i + 0.5f) / POINTS);

		clear += trail_is_clear(&job->sketch->taken, point.x, point.y);
	}
	return (float)clear / POINTS;
}

static void
take_place(const struct sketching *job, const struct sketch_line *line)
{
	const int steps = (int)clampf(length_of(line) / (STEP * job->scale), 1, 4 * MOST_STEPS);

	for (int i = 0; i <= steps; i++) {
		const struct pen_point point = point_on(line, (float)i / (float)steps);

		trail_mark(&job->sketch->taken, &point, 1);
	}
}

/* The hand goes over each twice, a little off each time, and the second time more lightly. */
static bool
add_strokes(const struct sketching *job, const struct sketch_line *line, struct error *err)
{
	const struct way way = way_of(line);
	const float length = length_of(line),
		    beyond = lesser(OVERSHOOT * job->scale / length, 0.35f),
		    off = 0.7f * job->scale + 0.008f * length;

	for (uint32_t pass = 0; pass < PASSES; pass++) {
		const uint32_t seed = chance_seed(line->seed, pass);
		const float from = -beyond * (0.4f + chance_share(seed, 1)),
			    to = 1 + beyond * (0.4f + chance_share(seed, 2));
		struct pen_point points[POINTS];

		for (int i = 0; i < POINTS; i++) {
			const float share = (float)i / (POINTS - 1), swing = 2 * share - 1;
			const float aside = off * (float)(1 + pass) *
			                    (swing * chance_swing(seed, 3) +
			                     (0.5f - swing * swing) * chance_swing(seed, 4));

			points[i] = point_on(line, from + (to - from) * share);
			points[i].x -= way.y * aside;
			points[i].y += way.x * aside;
			points[i].pressure =
				(pass ? 0.8f : 1.05f) + 0.15f * chance_swing(seed, 5 + (uint32_t)i);
		}
		if (!pen_add(&job->sketch->strokes, points, POINTS, seed, 0, err))
			return false;
	}
	return true;
}

/* After the first frame only what has changed is looked at, and a few other rows in turn. */
static bool
add_lines(const struct sketching *job, struct error *err)
{
	const struct subject *subject = job->subject;
	struct sketch *sketch = job->sketch;
	const int step = (int)greater(STEP * job->scale, 2);

	for (int y = step / 2; y < subject->height; y += step)
		for (int x = step / 2; x < subject->width; x += step) {
			const struct pen_point start = {(float)x + 0.5f, (float)y + 0.5f, 1};
			struct sketch_line line;

			if (plane_row(job->strength, y)[x] < STRONG ||
			    !trail_is_clear(&sketch->taken, start.x, start.y))
				continue;
			const bool is_new = subject_is_new_at(subject, start.x, start.y);

			if ((!is_new && (y / step + subject->age) % 8 != 0) ||
			    !find_line(job, &line, start, (struct way){1, 0}) ||
			    clear_share(job, &line) < (is_new ? 0.5f : 0.99f) ||
			    (!is_new && length_of(&line) < 1.6f * SHORTEST * job->scale))
				continue;
			line.seed = chance_seed((uint32_t)subject->seed, sketch->births++);
			take_place(job, &line);
			if (!list_push(&sketch->lines, line, err))
				return false;
		}
	return true;
}

bool
sketch_update(struct sketch *sketch, const struct subject *subject, const struct field *field,
              const struct lines *lines, struct error *err)
{
	const struct sketching job = {sketch, subject, field, &lines->strength,
	                              greater(subject->scale, 0.5f)};
	size_t kept = 0;

	if (subject->age == 0)
		sketch->lines.count = sketch->births = 0;
	if (!trail_start(&sketch->taken, subject, job.scale, 3.5f, err))
		return false;
	for (size_t i = 0; i < sketch->lines.count; i++) {
		struct sketch_line line = sketch->lines.items[i];

		if (carry_line(&job, &line) && clear_share(&job, &line) > 0.1f) {
			take_place(&job, &line);
			sketch->lines.items[kept++] = line;
		}
	}
	sketch->lines.count = kept;
	pen_clear(&sketch->strokes);
	if (!add_lines(&job, err))
		return false;
	for (size_t i = 0; i < sketch->lines.count; i++)
		if (!add_strokes(&job, &sketch->lines.items[i], err))
			return false;
	return true;
}

void
sketch_free(struct sketch *sketch)
{
	pen_free(&sketch->strokes);
	list_free(&sketch->lines);
	trail_free(&sketch->taken);
}

#include "cloth/weave.h"

/* In metres: nothing finer can be told apart in the solver's floats. */
#define FINEST 1e-7
#define WIDEST 1e6

static struct vec3
rest_of(const struct weave *weave, size_t knot)
{
	return weave->knots.items[knot].rest;
}

bool
weave_add_thread(struct weave *weave, uint32_t a, uint32_t b, double area, bool is_bias,
                 struct error *err)
{
	const double length = fmax(vec3_distance(rest_of(weave, a), rest_of(weave, b)), FINEST / 2);
	const struct thread thread = {{a, b}, length, area / (length * length), is_bias};

	return list_push(&weave->threads, thread, err);
}

/* A knot and its two neighbours along a straight thread. */
static bool
add_crease(struct weave *weave, uint32_t middle, uint32_t step, struct error *err)
{
	const double length =
		fmax(vec3_distance(rest_of(weave, middle), rest_of(weave, middle + step)), FINEST);
	const double weight = sqrt(weave->knots.items[middle].area) / (length * length);
	const struct crease crease = {{middle - step, middle, middle + step, middle},
	                              {weight, -2 * weight, weight, 0},
	                              0};

	return list_push(&weave->creases, crease, err);
}

static bool
make_knots(struct weave *weave, size_t count, struct error *err)
{
	if (!list_reserve(&weave->knots, count, err) || !list_reserve(&weave->welds, count, err))
		return false;
	weave->knots.count = weave->welds.count = count;
	for (size_t i = 0; i < count; i++)
		weave->welds.items[i] = (uint32_t)i;
	return true;
}

bool
weave_rope(struct weave *weave, size_t links, double length, struct error *err)
{
	const double link = length / (double)links;

	weave->type = WEAVE_ROPE;
	if (!make_knots(weave, links + 1, err))
		return false;
	for (uint32_t i = 0; i <= links; i++)
		weave->knots.items[i] =
			(struct knot){vec3(i * link, 0, 0), i % links == 0 ? link / 2 : link,
		                      .around = {i + (i < links), i - (i > 0), i, i}};
	for (uint32_t i = 0; i < links; i++)
		if (!weave_add_thread(weave, i, i + 1, link, false, err) ||
		    (i > 0 && !add_crease(weave, i, 1, err)))
			return false;
	return weave_finish(weave, err);
}

static bool
join_grid(struct weave *weave, uint32_t i, double cell, struct error *err)
{
	const uint32_t columns = (uint32_t)weave->columns, column = i % columns, row = i / columns;
	const bool has_right = column + 1 < columns, has_below = row + 1 < weave->rows;
	const bool is_inner_column = column > 0 && has_right, is_inner_row = row > 0 && has_below;
	const uint32_t rises = (column + row) % 2;

	return (!has_right ||
	        weave_add_thread(weave, i, i + 1, is_inner_row ? cell : cell / 2, false, err)) &&
	       (!has_below || weave_add_thread(weave, i, i + columns,
	                                       is_inner_column ? cell : cell / 2, false, err)) &&
	       (!has_right || !has_below ||
	        weave_add_thread(weave, i + rises, i + columns + 1 - rises, 4 * cell, true, err)) &&
	       (!is_inner_column || add_crease(weave, i, 1, err)) &&
	       (!is_inner_row || add_crease(weave, i, columns, err));
}

bool
weave_grid(struct weave *weave, const struct mesh *mesh, size_t columns, struct error *err)
{
	const struct vec3 corner = vec3_load_floats(mesh->vertices);
	const double cell =
		vec3_length(vec3_normal(corner, vec3_load_floats(mesh->vertices + 3),
	                                vec3_load_floats(mesh->vertices + 3 * columns)));
	const uint32_t step = (uint32_t)columns;

	*weave = (struct weave){WEAVE_GRID, columns, .rows = mesh->vertex_count / columns};
	if (!make_knots(weave, mesh->vertex_count, err))
		return false;
	for (uint32_t i = 0; i < mesh->vertex_count; i++) {
		const uint32_t left = i % step > 0, right = i % step + 1 < step;
		const uint32_t above = i >= step, below = i + step < mesh->vertex_count;

		weave->knots.items[i] = (struct knot){
			vec3_load_floats(mesh->vertices + 3 * (size_t)i),
			cell * (left + right) * (above + below) / 4,
			.around = {i + right, i - left, i - above * step, i + below * step}};
	}
	for (uint32_t i = 0; i < mesh->vertex_count; i++)
		if (!join_grid(weave, i, cell, err))
			return false;
	for (size_t i = 0; i < 3 * mesh->face_count; i++)
		if (!list_push(&weave->faces, mesh->faces[i], err))
			return false;
	return weave_finish(weave, err);
}

bool
weave_finish(struct weave *weave, struct error *err)
{
	int *counts = memory_new(weave->knots.count, sizeof *counts, err);
	struct bounds box = BOUNDS_EMPTY;
	double sum = 0, count = 0, area = 0;

	if (!counts)
		return false;
	for (size_t i = 0; i < 2 * weave->threads.count; i++) {
		const struct thread *thread = &weave->threads.items[i / 2];

		if (thread->is_bias)
			continue;
		weave->knots.items[thread->ends[i % 2]].width += thread->length;
		counts[thread->ends[i % 2]]++;
		sum += thread->length;
		count++;
	}
	for (size_t i = 0; i < weave->knots.count; i++) {
		weave->knots.items[i].width /= fmax(counts[i], 1);
		area += weave->knots.items[i].area;
		box = bounds_add(box, rest_of(weave, i));
	}
	free(counts);
	weave->spacing = sum / fmax(count, 1);
	weave->span = fmax(bounds_size(box).x, fmax(bounds_size(box).y, bounds_size(box).z));
	if (!(weave->spacing >= FINEST && area >= FINEST * FINEST))
		return error_set(
			err, "it is too small or too flat to simulate; look at its size and scale");
	for (size_t i = 0; i < weave->knots.count; i++)
		weave->knots.items[i].area =
			fmax(weave->knots.items[i].area, 0.1 * area / (double)weave->knots.count);
	return weave->span <= WIDEST ||
	       error_set(err, "it is over %g km across, which is too large to simulate",
	                 WIDEST / 1000);
}

void
weave_free(struct weave *weave)
{
	list_free(&weave->knots);
	list_free(&weave->threads);
	list_free(&weave->creases);
	list_free(&weave->faces);
	list_free(&weave->welds);
	*weave = (struct weave){0};
}

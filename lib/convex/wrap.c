#include "convex/wrap.h"

#include <string.h>

#include "base/memory.h"

#define NO_POINT SIZE_MAX

/* In cells. Rounding alone can put a point this far outside. */
static const double NEGLIGIBLE_HEIGHT = 2;

struct facet {
	size_t corners[3];
	int64_t normal[3];
	double normal_length;
	size_t outside, furthest; /* the first of the points that wait on it, and the best */
	double height;            /* of the furthest */
};

struct wrapper {
	const struct cell *cells;
	size_t *next; /* of each point, in the list of its facet */
	struct facet facets[WRAP_MOST_TRIANGLES], lit[WRAP_MOST_TRIANGLES];
	int count, lit_count;
};

static struct facet
facet_through(const struct cell *cells, size_t a, size_t b, size_t c)
{
	const struct cell p = cells[a], q = cells[b], r = cells[c];
	const int64_t u[3] = {q.x - p.x, q.y - p.y, q.z - p.z};
	const int64_t v[3] = {r.x - p.x, r.y - p.y, r.z - p.z};
	const int64_t x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2];
	const int64_t z = u[0] * v[1] - u[1] * v[0];

	return (struct facet){
		.corners = {a, b, c},
		.normal = {x, y, z},
		.normal_length = vec3_length(vec3((double)x, (double)y, (double)z)),
		.outside = NO_POINT,
	};
}

/* Above 0 if the point is outside the facet. */
static int64_t
side_of(const struct cell *cells, const struct facet *facet, size_t point)
{
	const struct cell p = cells[point], base = cells[facet->corners[0]];

	return facet->normal[0] * (p.x - base.x) + facet->normal[1] * (p.y - base.y) +
	       facet->normal[2] * (p.z - base.z);
}

/* Gives the point to the facet, from `first` on, that it is furthest outside, if any. */
static void
assign(struct wrapper *wrapper, size_t point, int first)
{
	struct facet *owner = NULL;
	double height = 0;

	for (int i = first; i < wrapper->count; i++) {
		struct facet *facet = &wrapper->facets[i];
		const double side = (double)side_of(wrapper->cells, facet, point);

		if (side > height * facet->normal_length) {
			height = side / facet->normal_length;
			owner = facet;
		}
	}
	if (!owner)
		return;
	wrapper->next[point] = owner->outside;
	owner->outside = point;
	if (height > owner->height) {
		owner->height = height;
		owner->furthest = point;
	}
}

static void
add_facet(struct wrapper *wrapper, size_t a, size_t b, size_t c)
{
	wrapper->facets[wrapper->count++] = facet_through(wrapper->cells, a, b, c);
}

static void
plant(struct wrapper *wrapper, const size_t seed[4])
{
	const struct facet base = facet_through(wrapper->cells, seed[0], seed[1], seed[2]);
	const bool is_inverted = side_of(wrapper->cells, &base, seed[3]) > 0;
	const size_t a = seed[is_inverted], b = seed[!is_inverted], c = seed[2], d = seed[3];

	add_facet(wrapper, a, b, c);
	add_facet(wrapper, b, a, d);
	add_facet(wrapper, c, b, d);
	add_facet(wrapper, a, c, d);
}

static bool
is_lit_edge(const struct wrapper *wrapper, size_t from, size_t to)
{
	for (int i = 0; i < wrapper->lit_count; i++) {
		const size_t *corners = wrapper->lit[i].corners;

		for (int k = 0; k < 3; k++)
			if (corners[k] == from && corners[(k + 1) % 3] == to)
				return true;
	}
	return false;
}

/* Moves to `lit` the facets that a lamp at the point would shine on. */
static void
take_lit(struct wrapper *wrapper, size_t point)
{
	wrapper->lit_count = 0;
	for (int i = wrapper->count - 1; i >= 0; i--)
		if (side_of(wrapper->cells, &wrapper->facets[i], point) > 0) {
			wrapper->lit[wrapper->lit_count++] = wrapper->facets[i];
			wrapper->facets[i] = wrapper->facets[--wrapper->count];
		}
}

static void
add_vertex(struct wrapper *wrapper, size_t apex)
{
	take_lit(wrapper, apex);

	const int first = wrapper->count;

	for (int i = 0; i < wrapper->lit_count; i++)
		for (int k = 0; k < 3; k++) {
			const size_t *corners = wrapper->lit[i].corners;

			if (!is_lit_edge(wrapper, corners[(k + 1) % 3], corners[k]))
				add_facet(wrapper, corners[k], corners[(k + 1) % 3], apex);
		}
	for (int i = 0; i < wrapper->lit_count; i++)
		for (size_t point = wrapper->lit[i].outside, next; point != NO_POINT;
		     point = next) {
			next = wrapper->next[point];
			assign(wrapper, point, first);
		}
}

static void
grow(struct wrapper *wrapper)
{
	/* By Euler's formula, V vertices have 2 V - 4 triangles. */
	while (wrapper->count < 2 * WRAP_MOST_VERTICES - 4) {
		const struct facet *best = wrapper->facets;

		for (int i = 1; i < wrapper->count; i++)
			if (wrapper->facets[i].height > best->height)
				best = &wrapper->facets[i];
		if (best->height <= NEGLIGIBLE_HEIGHT)
			return;
		add_vertex(wrapper, best->furthest);
	}
}

bool
wrap_cells(struct wrap *wrap, const struct cell *cells, size_t count, const size_t seed[4],
           struct error *err)
{
	struct wrapper *wrapper = memory_new(1, sizeof *wrapper, err);
	size_t *next = memory_new(count, sizeof *next, err);
	const bool ok = wrapper && next;

	if (ok) {
		wrapper->cells = cells;
		wrapper->next = next;
		plant(wrapper, seed);
		for (size_t point = 0; point < count; point++)
			assign(wrapper, point, 0);
		grow(wrapper);
		wrap->count = wrapper->count;
		for (int i = 0; i < wrap->count; i++)
			memcpy(wrap->triangles[i], wrapper->facets[i].corners,
			       sizeof wrap->triangles[i]);
	}
	free(wrapper);
	free(next);
	return ok;
}

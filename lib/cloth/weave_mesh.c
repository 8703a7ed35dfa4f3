/* A cloth cut from any triangles. Vertices in one place become one knot, so seams hold. */
#include "cloth/weave.h"
#include "geom/graph.h"
#include "math/order.h"

/* The cotangent of the sharpest angle of a face that bends: about half a degree. */
#define SHARPEST 100

/* One face's side of an edge. */
struct side {
	uint32_t low, high, opposite;
};

static bool
weld(struct weave *weave, const struct mesh *mesh, struct error *err)
{
	struct graph graph = {0};
	uint32_t *welds = NULL;

	if (graph_make(&graph, mesh, err) && list_reserve(&weave->welds, mesh->vertex_count, err) &&
	    list_reserve(&weave->knots, mesh->vertex_count, err))
		welds = weave->welds.items;
	for (size_t i = 0; welds && i < mesh->vertex_count; i++) {
		const uint32_t knot = (uint32_t)weave->knots.count;

		if (graph.welds[i] != i)
			continue;
		welds[i] = knot;
		weave->knots.items[weave->knots.count++] =
			(struct knot){vec3_load_floats(mesh->vertices + 3 * i),
		                      .around = {knot, knot, knot, knot}};
	}
	for (size_t i = 0; welds && i < mesh->vertex_count; i++)
		welds[weave->welds.count++] = welds[graph.welds[i]];
	graph_free(&graph);
	return welds != NULL;
}

static double
area_of(const struct weave *weave, uint32_t a, uint32_t b, uint32_t c)
{
	const struct knot *knots = weave->knots.items;

	return vec3_length(vec3_normal(knots[a].rest, knots[b].rest, knots[c].rest)) / 2;
}

/* Each knot takes its lie from its largest face. */
static bool
add_face(struct weave *weave, const uint32_t corners[3], struct side sides[3], struct error *err)
{
	const double area = area_of(weave, corners[0], corners[1], corners[2]);

	for (int i = 0; i < 3; i++) {
		const uint32_t a = corners[i], b = corners[(i + 1) % 3], c = corners[(i + 2) % 3];
		struct knot *knot = &weave->knots.items[a];

		knot->area += area / 3;
		if (area > area_of(weave, a, knot->around[0], knot->around[2])) {
			knot->around[0] = b;
			knot->around[2] = c;
		}
		sides[i] = (struct side){a < b ? a : b, a < b ? b : a, c};
		if (!list_push(&weave->faces, a, err))
			return false;
	}
	return true;
}

static int
by_ends(const void *first, const void *second)
{
	const struct side *a = first, *b = second;

	return order_then(ORDER(a->low, b->low),
	                  order_then(ORDER(a->high, b->high), ORDER(a->opposite, b->opposite)));
}

static double
cotangent(const struct weave *weave, uint32_t at, uint32_t a, uint32_t b)
{
	const struct knot *knots = weave->knots.items;
	const struct vec3 u = vec3_sub(knots[a].rest, knots[at].rest),
			  v = vec3_sub(knots[b].rest, knots[at].rest);

	return vec3_dot(u, v) / fmax(vec3_length(vec3_cross(u, v)), 1e-300);
}

static bool
add_hinge(struct weave *weave, const struct side *one, const struct side *other, struct error *err)
{
	const uint32_t a = one->low, b = one->high, c = one->opposite, d = other->opposite;
	const double ac = cotangent(weave, a, b, c), ad = cotangent(weave, a, b, d);
	const double bc = cotangent(weave, b, a, c), bd = cotangent(weave, b, a, d);
	const double area = area_of(weave, a, b, c) + area_of(weave, a, b, d);

	if (c == d || area == 0 ||
	    fmax(fmax(fabs(ac), fabs(ad)), fmax(fabs(bc), fabs(bd))) > SHARPEST)
		return true;
	const double scale = sqrt(1 / area);
	struct crease crease = {
		{a, b, c, d},
		{scale * (bc + bd), scale * (ac + ad), -scale * (ac + bc), -scale * (ad + bd)},
		0};
	struct vec3 sum = {0};

	for (int i = 0; i < 4; i++)
		sum = vec3_step(sum, weave->knots.items[crease.knots[i]].rest, crease.weights[i]);
	crease.rest = vec3_length(sum);
	return list_push(&weave->creases, crease, err);
}

static bool
join_sides(struct weave *weave, struct side *sides, size_t count, struct error *err)
{
	qsort(sides, count, sizeof *sides, by_ends);
	for (size_t first = 0, end = 0; first < count; first = end) {
		const struct side *side = &sides[first];
		double area = 0;

		for (; end < count && sides[end].low == side->low && sides[end].high == side->high;
		     end++) {
			area += area_of(weave, side->low, side->high, sides[end].opposite);
			if (end > first && !add_hinge(weave, &sides[end - 1], &sides[end], err))
				return false;
		}
		if (!weave_add_thread(weave, side->low, side->high, area, false, err))
			return false;
	}
	return true;
}

bool
weave_mesh(struct weave *weave, const struct mesh *mesh, struct error *err)
{
	struct side *sides = memory_new(mesh->face_count, 3 * sizeof *sides, err);
	bool is_sound = sides && weld(weave, mesh, err);

	weave->type = WEAVE_MESH;
	for (size_t i = 0; is_sound && i < mesh->face_count; i++) {
		const uint32_t *given = mesh->faces + 3 * i, *welds = weave->welds.items;
		const uint32_t corners[3] = {welds[given[0]], welds[given[1]], welds[given[2]]};

		if (corners[0] != corners[1] && corners[1] != corners[2] &&
		    corners[2] != corners[0])
			is_sound = add_face(weave, corners, sides + weave->faces.count, err);
	}
	is_sound = is_sound && join_sides(weave, sides, weave->faces.count, err) &&
	           weave_finish(weave, err);
	free(sides);
	return is_sound;
}

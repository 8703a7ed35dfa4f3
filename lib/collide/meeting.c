#include "collide/meeting.h"

struct visit {
	struct meeting *meeting;
	const struct part *a, *b;
	double tolerance, weld, rounding;
	struct vec3 way; /* from a to b across the least gap so far, or zero */
};

struct nearest
meeting_gap(const struct part *a, const struct triangle *face_a, const struct part *b,
            const struct triangle *face_b)
{
	if (a->shell && b->shell) {
		const struct triangle_gap gap = triangles_gap(face_a, face_b);

		return (struct nearest){gap.distance, gap.on_a, gap.on_b};
	}
	if (b->shell)
		return convex_triangle_distance(&a->convex, &a->pose, face_b->corners);
	if (!a->shell)
		return convex_distance(&a->convex, &a->pose, &b->convex, &b->pose);

	const struct nearest gap = convex_triangle_distance(&b->convex, &b->pose, face_a->corners);

	return (struct nearest){gap.distance, gap.on_b, gap.on_a};
}

static long
number_of(const struct part *part, uint32_t face)
{
	return part->shell ? (long)(part->first_face + face) : -1;
}

/* Returns whether the search goes on. */
static bool
add_touch(const struct visit *visit, const uint32_t faces[2], struct vec3 at)
{
	struct meeting *meeting = visit->meeting;

	meeting->value = meeting->query == QUERY_DISTANCE ? 0 : meeting->value + 1;
	meeting->witness[0] = faces[0];
	meeting->witness[1] = faces[1];
	if (meeting->lists) {
		const struct touch touch = {
			{number_of(visit->a, faces[0]), number_of(visit->b, faces[1])}, at};
		struct error err = {0};

		meeting->has_failed |= !list_push(&meeting->touches, touch, &err);
	}
	return meeting->query == QUERY_ALL && !meeting->has_failed;
}

static bool
add_gap(struct search *search, const uint32_t faces[2], struct nearest gap)
{
	struct visit *visit = search->context;
	struct meeting *meeting = visit->meeting;

	if (gap.distance <= visit->tolerance)
		return add_touch(visit, faces, gap.on_a);
	if (meeting->query == QUERY_DISTANCE && gap.distance < meeting->value) {
		meeting->value = gap.distance;
		meeting->witness[0] = faces[0];
		meeting->witness[1] = faces[1];
		visit->way = vec3_unit(vec3_sub(gap.on_b, gap.on_a), vec3(0, 0, 0));
		search->limit = gap.distance + visit->tolerance + visit->rounding;
	}
	return true;
}

/* A quick test, which rules out most pairs of triangles. */
static bool
may_count(const struct search *search, const struct triangle *a, const struct triangle *b)
{
	const struct visit *visit = search->context;

	if (visit->meeting->query != QUERY_DISTANCE)
		return triangles_touch(a, b, visit->tolerance);
	return -triangle_reach(b, vec3_scale(visit->way, -1)) - triangle_reach(a, visit->way) <=
	       search->limit;
}

static bool
visit_faces(struct search *search, uint32_t face_a, uint32_t face_b)
{
	const struct visit *visit = search->context;
	const struct part *a = visit->a, *b = visit->b;
	const bool swaps = a == b && face_b < face_a;
	const uint32_t faces[2] = {swaps ? face_b : face_a, swaps ? face_a : face_b};
	struct triangle of_a, of_b;
	struct vec3 at = {0};

	visit->meeting->triangle_tests++;
	if (a->shell)
		of_a = part_face(a, faces[0], &a->world, 1);
	if (b->shell)
		of_b = part_face(b, faces[1], &b->world, 1);
	if (a->shell && b->shell) {
		const enum kinship kinship =
			a == b ? triangles_kinship(&of_a, &of_b, visit->weld, visit->tolerance, &at)
			       : KIN_STRANGERS;

		if (kinship != KIN_STRANGERS)
			return kinship == KIN_NEIGHBOURS || add_touch(visit, faces, at);
		if (!may_count(search, &of_a, &of_b))
			return true;
		if (visit->meeting->query != QUERY_DISTANCE)
			return add_touch(visit, faces,
			                 visit->meeting->lists ? triangles_gap(&of_a, &of_b).on_a
			                                       : at);
	}
	return add_gap(search, faces, meeting_gap(a, &of_a, b, &of_b));
}

static bool
has_face(const struct part *part, uint32_t face)
{
	return !part->shell || face < part->shell->mesh.face_count;
}

void
meeting_add(struct meeting *meeting, const struct part *a, const struct part *b,
            const uint32_t hint[2])
{
	struct visit visit = {meeting, a, b, part_tolerance(a, b),
	                      .weld = a == b ? part_weld(a) : 0};
	struct search search = {.is_eager = meeting->query != QUERY_ALL,
	                        .level = meeting->level,
	                        .visit = visit_faces,
	                        .context = &visit};

	if (!a->shell && !b->shell) {
		add_gap(&search, (const uint32_t[2]){0}, meeting_gap(a, NULL, b, NULL));
		return;
	}

	const struct search_side side_a = part_side(a, b, &visit.rounding),
				 side_b = part_side(b, a, &visit.rounding);

	search.limit = (meeting->query == QUERY_DISTANCE ? meeting->value : 0) + visit.tolerance +
	               visit.rounding;
	if (hint && search.is_eager && has_face(a, hint[0]) && has_face(b, hint[1]) &&
	    (a != b || hint[0] != hint[1]) && !visit_faces(&search, hint[0], hint[1]))
		return;
	search_faces(&search, &side_a, a == b ? &side_a : &side_b);
	meeting->volume_tests += search.tests;
}

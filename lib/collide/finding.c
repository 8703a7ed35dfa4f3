#include "collide/finding.h"

#include "math/order.h"

static int
by_faces(const void *first, const void *second)
{
	const struct touch *a = first, *b = second;

	return order_then(ORDER(a->faces[0], b->faces[0]), ORDER(a->faces[1], b->faces[1]));
}

static bool
is_settled(const struct meeting *meeting)
{
	return meeting->query == QUERY_FIRST ? meeting->value > 0
	                                     : meeting->query != QUERY_ALL && meeting->value == 0;
}

double
finding_slack(const struct bounds *box)
{
	const struct vec3 size = bounds_size(*box);
	const double slack = 1e-5 * (size.x + size.y + size.z) +
	                     1e-12 * (fabs(box->low.x) + fabs(box->low.y) + fabs(box->low.z));

	return isfinite(slack) ? slack : 0;
}

static bool
may_improve(const struct meeting *meeting, const struct bounds *a, const struct bounds *b)
{
	const double limit = (meeting->query == QUERY_DISTANCE ? meeting->value : 0) +
	                     finding_slack(a) + finding_slack(b);

	return a->low.x <= b->high.x + limit && b->low.x <= a->high.x + limit &&
	       a->low.y <= b->high.y + limit && b->low.y <= a->high.y + limit &&
	       a->low.z <= b->high.z + limit && b->low.z <= a->high.z + limit;
}

/* A part that was not there in the frame before can only touch in this one. */
static void
meet_at_end(struct meeting *meeting, const struct part *a, const struct part *b)
{
	struct meeting still = {QUERY_FIRST, meeting->level, .value = 0};

	meeting_add(&still, a, b, NULL);
	meeting->value = fmin(meeting->value, still.value > 0 ? 1 : INFINITY);
	meeting->volume_tests += still.volume_tests;
	meeting->triangle_tests += still.triangle_tests;
}

static void
meet_parts(struct finding *finding, const struct part *parts, uint32_t i, uint32_t j,
           const uint32_t hint[2])
{
	const struct part *a = &parts[finding->a->first + i], *b = &parts[finding->b->first + j];
	struct meeting *meeting = &finding->meeting;
	const double before = meeting->value;

	if (is_settled(meeting) || (a == b && !a->shell) ||
	    (part_is_plane(a) && part_is_plane(b)) || !may_improve(meeting, &a->box, &b->box))
		return;
	if (meeting->query == QUERY_TIME && (a->is_new || b->is_new))
		meet_at_end(meeting, a, b);
	else if (meeting->query == QUERY_TIME)
		meeting_add_sweep(meeting, a, b);
	else
		meeting_add(meeting, a, b, hint);
	if (meeting->value != before) {
		finding->parts[0] = i;
		finding->parts[1] = j;
	}
}

void
finding_answer(struct finding *finding, const struct part *parts, const struct memo *memo)
{
	const struct object *a = finding->a, *b = finding->b;
	struct meeting *meeting = &finding->meeting;

	if (memo && !a->has_changed && !b->has_changed) {
		meeting->value = memo->value;
		for (int i = 0; i < 2; i++) {
			meeting->witness[i] = memo->witness[i];
			finding->parts[i] = memo->parts[i];
		}
		return;
	}
	if (memo && (memo->parts[0] >= a->count || memo->parts[1] >= b->count))
		memo = NULL;
	if (memo)
		meet_parts(finding, parts, memo->parts[0], memo->parts[1], memo->witness);
	for (uint32_t i = 0; i < a->count && !is_settled(meeting); i++) {
		if (b->count > 1 && !may_improve(meeting, &parts[a->first + i].box, &b->box))
			continue;
		for (uint32_t j = a == b ? i : 0; j < b->count; j++)
			if (!memo || i != memo->parts[0] || j != memo->parts[1])
				meet_parts(finding, parts, i, j, NULL);
	}
	if (meeting->touches.count > 1)
		qsort(meeting->touches.items, meeting->touches.count, sizeof(struct touch),
		      by_faces);
}

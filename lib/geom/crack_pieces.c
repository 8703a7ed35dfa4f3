/* The pieces between cracks, found by walking the edges and always turning furthest left. */
#include "geom/crack.h"
#include "geom/segment.h"
#include "math/order.h"

/* An edge, taken in one of its two directions. */
struct walk {
	uint32_t from, to;
	double angle;
	struct crack_edge *edge;
};

static int
compare_walks(const void *first, const void *second)
{
	const struct walk *a = first, *b = second;

	return order_then(ORDER(a->from, b->from), ORDER(a->angle, b->angle));
}

static struct vec3
way_of(const struct cracks *cracks, uint32_t from, uint32_t to)
{
	return vec3_sub(cracks->points.items[to], cracks->points.items[from]);
}

static struct walk
walk_along(const struct cracks *cracks, struct crack_edge *edge, bool is_back)
{
	const uint32_t from = is_back ? edge->to : edge->from, to = is_back ? edge->from : edge->to;
	const struct vec3 way = way_of(cracks, from, to);

	return (struct walk){from, to, atan2(way.y, way.x), edge};
}

static uint32_t *
piece_beside(const struct walk *walk)
{
	return walk->from == walk->edge->from ? &walk->edge->left : &walk->edge->right;
}

/* The walks from point i are those from firsts[i] up to firsts[i + 1], anticlockwise. */
static const struct walk *
walk_after(const struct walk *walks, const size_t *firsts, const struct walk *walk)
{
	size_t back = firsts[walk->to];

	while (walks[back].edge != walk->edge)
		back++;
	return &walks[(back > firsts[walk->to] ? back : firsts[walk->to + 1]) - 1];
}

static void
weigh(const struct cracks *cracks, struct crack_piece *piece)
{
	const struct vec3 *corners = cracks->corners.items + piece->first;
	struct vec3 moment = {0};

	for (size_t i = 2; i < piece->count; i++) {
		const struct vec3 a = vec3_sub(corners[i - 1], corners[0]),
				  b = vec3_sub(corners[i], corners[0]);
		const double area = vec3_cross(a, b).z / 2;

		piece->area += area;
		moment = vec3_step(moment, vec3_add(a, b), area / 3);
	}
	piece->centre = vec3_step(corners[0], moment, piece->area > 0 ? 1 / piece->area : 0);
}

static bool
add_piece(struct cracks *cracks, const struct walk *walks, const size_t *firsts,
          const struct walk *walk, struct error *err)
{
	struct crack_piece piece = {.first = cracks->corners.count};

	while (*piece_beside(walk) == CRACK_NO_PIECE) {
		const struct walk *next = walk_after(walks, firsts, walk);
		const double length = vec3_length(way_of(cracks, walk->from, walk->to));

		*piece_beside(walk) = (uint32_t)cracks->pieces.count;
		piece.is_on_rim |= walk->edge->is_rim;
		piece.freed =
			fmax(piece.freed, walk->edge->is_rim ? 0 : walk->edge->start + length);
		if (cos(next->angle - walk->angle) < 1 - 1e-14 &&
		    !list_push(&cracks->corners, cracks->points.items[walk->to], err))
			return false;
		walk = next;
	}
	piece.count = cracks->corners.count - piece.first;
	weigh(cracks, &piece);
	return list_push(&cracks->pieces, piece, err);
}

bool
crack_cut(struct cracks *cracks, struct error *err)
{
	const size_t count = 2 * cracks->edges.count;
	struct walk *walks = memory_new(count, sizeof *walks, err);
	size_t *firsts = memory_new(cracks->points.count + 1, sizeof *firsts, err);
	bool ok = walks && firsts;

	for (size_t i = 0; ok && i < count; i++) {
		walks[i] = walk_along(cracks, &cracks->edges.items[i / 2], i % 2);
		*piece_beside(&walks[i]) = CRACK_NO_PIECE;
	}
	if (ok)
		qsort(walks, count, sizeof *walks, compare_walks);
	for (size_t i = 0; ok && i < count; i++)
		firsts[walks[i].from + 1] = i + 1;
	for (size_t i = 0; ok && i < count; i++) {
		const bool is_outside = walks[i].edge->is_rim && walks[i].from == walks[i].edge->to;

		if (!is_outside && *piece_beside(&walks[i]) == CRACK_NO_PIECE)
			ok = add_piece(cracks, walks, firsts, &walks[i], err);
	}
	free(walks);
	free(firsts);
	return ok;
}

static double
distance_to_stretch(struct vec3 point, struct vec3 from, struct vec3 to)
{
	const struct vec3 way = vec3_sub(to, from);

	return vec3_distance(point,
	                     vec3_step(from, way, segment_share(way, vec3_sub(point, from))));
}

static bool
is_left_of(struct vec3 point, struct vec3 from, struct vec3 to)
{
	return vec3_normal(from, to, point).z >= 0;
}

double
crack_piece_distance(const struct cracks *cracks, const struct crack_piece *piece, struct vec3 from,
                     struct vec3 to)
{
	const struct vec3 *corners = cracks->corners.items + piece->first;
	double least = INFINITY;
	bool is_inside = true;

	for (size_t i = 0; i < piece->count; i++) {
		const struct vec3 a = corners[i], b = corners[(i + 1) % piece->count];

		if (is_left_of(from, a, b) != is_left_of(to, a, b) &&
		    is_left_of(a, from, to) != is_left_of(b, from, to))
			return 0;
		is_inside &= is_left_of(from, a, b);
		least = fmin(least, distance_to_stretch(a, from, to));
		least = fmin(least,
		             fmin(distance_to_stretch(from, a, b), distance_to_stretch(to, a, b)));
	}
	return is_inside ? 0 : least;
}

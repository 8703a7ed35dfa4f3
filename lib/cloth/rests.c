#include "cloth/rests.h"

#include "convex/clearance.h"

enum { KNOTS_IN_A_BLOCK = 32, MOST_BRUSHES = 3 };

/*
 * As shares of the spacing: how far off obstacles it keeps, so that its flat faces clear round
 * ones; and how far it looks.
 */
#define CLEAR 0.06
#define LOOK 0.75
#define ABOVE 2

/*
 * The cosines between the normals under two knots, below which an edge may be between, or a corner.
 */
#define FLAT 0.985
#define SHARP 0.85

/* A point within this share of the way from a knot is left to that knot. */
#define END 0.04

/* In metres a second: how fast it is put out of an overlap, and how much it may gain in a round. */
#define EASING 0.5
#define HASTE 1.0

/*
 * The seconds that it takes where that pushes a body too, which would keep any speed it was given.
 */
#define PATIENCE 0.05

struct finding {
	struct piece *piece;
	const struct surroundings *surroundings;
	double seconds;
	double margin; /* that it keeps */
	double speed;  /* of the fastest obstacle that is near */
};

/*
 * Cloth that is squeezed between a body and something firmer would rattle, and make the body walk.
 * It keeps to its bed, and the two are left to meet each other.
 */
static bool
is_bedded(const struct piece *piece, const struct rest_point *rest)
{
	for (int i = 0; i < rest->count; i++) {
		const struct nearness *near = &piece->nearness[rest->knots[i]];

		if (near->is_near && near->bed != rest->body && near->bed_give < rest->give)
			return true;
	}
	return false;
}

/*
 * The plane is kept as it would move had nothing pushed the body, and pushes are added as they
 * come.
 */
static bool
add_rest(const struct finding *finding, struct rest_point rest, const struct brush *brush,
         struct error *err)
{
	struct piece *piece = finding->piece;
	const struct surroundings *surroundings = finding->surroundings;
	const double margin = finding->margin;
	const double closing =
		vec3_length(vec3_sub(rest_blend(piece->velocities, &rest), brush->velocity));

	if (brush->gap - margin > (closing + HASTE) * finding->seconds)
		return true;
	const double overlap = fmax(margin - brush->gap, 0), share = surroundings->share;
	const struct vec3 gone =
		surroundings_departure(surroundings, brush->body, brush->point, share);
	const struct vec3 going = vec3_sub(
		surroundings_departure(surroundings, brush->body, brush->point, share + 1), gone);

	rest.give = surroundings_give(surroundings, brush->body, brush->point, brush->normal);
	const double easing = overlap / (rest.give > 0 ? PATIENCE : finding->seconds);

	rest.normal = brush->normal;
	rest.point = vec3_sub(vec3_step(brush->point, brush->normal, margin - overlap),
	                      vec3_add(piece->origin, gone));
	rest.velocity = vec3_step(vec3_step(brush->velocity, going, -1 / surroundings->seconds),
	                          brush->normal, fmin(easing, EASING));
	rest.friction = sqrt(piece->stuff.friction * brush->surface.friction);
	rest.body = brush->body;
	return is_bedded(piece, &rest) || list_push(&piece->rests, rest, err);
}

static double
reach_for(const struct finding *finding, double speed)
{
	return finding->margin + fmax((speed + finding->speed + HASTE) * finding->seconds,
	                              LOOK * finding->piece->weave.spacing);
}

static void
note_nearness(const struct finding *finding, struct nearness *near, const struct brush *brushes,
              int count)
{
	*near = (struct nearness){true,         near->is_held, brushes->normal,
	                          brushes->gap, NO_BODY,       INFINITY};
	for (const struct brush *brush = brushes;
	     brush < brushes + count && brush->gap < 2 * finding->margin; brush++) {
		const double give = surroundings_give(finding->surroundings, brush->body,
		                                      brush->point, brush->normal);

		if (give < near->bed_give) {
			near->bed = brush->body;
			near->bed_give = give;
		}
	}
}

static bool
find_at_knot(const struct finding *finding, uint32_t knot, struct error *err)
{
	struct piece *piece = finding->piece;
	struct brush brushes[MOST_BRUSHES];
	const double reach = reach_for(finding, vec3_length(bead_vector(piece->velocities[knot])));
	const int count = surroundings_near(finding->surroundings, piece_place(piece, knot), reach,
	                                    brushes, MOST_BRUSHES);

	if (count > 0)
		note_nearness(finding, &piece->nearness[knot], brushes, count);
	for (int i = 0; i < count && !piece->nearness[knot].is_held; i++)
		if (!add_rest(finding, (struct rest_point){{knot}, {1}, .count = 1}, &brushes[i],
		              err))
			return false;
	return true;
}

static bool
find_in_block(const struct finding *finding, uint32_t first, bool *any, struct error *err)
{
	const struct piece *piece = finding->piece;
	const size_t end = first + KNOTS_IN_A_BLOCK < piece->weave.knots.count
	                           ? first + KNOTS_IN_A_BLOCK
	                           : piece->weave.knots.count;
	struct bounds box = BOUNDS_EMPTY;
	double square = 0;

	for (size_t i = first; i < end; i++) {
		const struct vec3 velocity = bead_vector(piece->velocities[i]);

		box = bounds_add(box, piece_place(piece, i));
		square = vec3_dot(velocity, velocity) > square ? vec3_dot(velocity, velocity)
		                                               : square;
		piece->nearness[i].is_near = false;
	}
	if (!surroundings_reach_into(finding->surroundings,
	                             bounds_widen(box, reach_for(finding, sqrt(square)))))
		return true;
	*any = true;
	for (uint32_t i = first; i < end; i++)
		if (!find_at_knot(finding, i, err))
			return false;
	return true;
}

static bool
are_alike(const struct nearness *a, const struct nearness *b)
{
	return a->is_near == b->is_near && (!a->is_near || vec3_dot(a->normal, b->normal) > FLAT);
}

static bool
brush_under(const struct finding *finding, const struct rest_point *rest, struct brush *brush)
{
	const struct piece *piece = finding->piece;

	return surroundings_near(finding->surroundings,
	                         vec3_add(piece->origin, rest_blend(piece->places, rest)),
	                         reach_for(finding, 0), brush, 1) > 0;
}

/* A thread crosses an edge where the planes under its two ends meet. */
static bool
find_in_thread(const struct finding *finding, const uint32_t ends[2], struct error *err)
{
	const struct piece *piece = finding->piece;
	const struct nearness *a = &piece->nearness[ends[0]], *b = &piece->nearness[ends[1]];
	struct brush brush;

	if (are_alike(a, b) || a->is_held || b->is_held)
		return true;
	const struct vec3 along =
		vec3_sub(bead_vector(piece->places[ends[1]]), bead_vector(piece->places[ends[0]]));
	const double fall = a->is_near ? -vec3_dot(a->normal, along) : 0,
		     rise = b->is_near ? vec3_dot(b->normal, along) : 0;

	if (fall < 0 || rise < 0 || fall + rise == 0)
		return true;
	const double share = !b->is_near   ? a->gap * fall / vec3_dot(along, along)
	                     : !a->is_near ? 1 - b->gap * rise / vec3_dot(along, along)
	                                   : (a->gap - b->gap + rise) / (fall + rise);
	const struct rest_point rest = {
		{ends[0], ends[1]}, {(float)(1 - share), (float)share}, .count = 2};

	return !(share > END && share < 1 - END) || !brush_under(finding, &rest, &brush) ||
	       add_rest(finding, rest, &brush, err);
}

/*
 * Sums the normals at a face's knots, and tells whether they differ enough for a corner to be
 * between.
 */
static bool
may_be_poked(const struct piece *piece, const uint32_t knots[3], struct vec3 *outward)
{
	bool differ = false;

	for (int i = 0; i < 3; i++) {
		const struct nearness *a = &piece->nearness[knots[i]],
				      *b = &piece->nearness[knots[(i + 1) % 3]];

		if (a->is_held)
			return false;
		if (a->is_near)
			*outward = vec3_add(*outward, a->normal);
		differ |= a->is_near && (b->is_near ? vec3_dot(a->normal, b->normal) < SHARP
		                                    : a->gap < piece->weave.spacing / 2);
	}
	return differ;
}

/* A corner that gets between the threads is the nearest thing to a point well above the face. */
static bool
find_in_face(const struct finding *finding, const uint32_t knots[3], struct error *err)
{
	const struct piece *piece = finding->piece;
	struct vec3 outward = {0};

	if (!may_be_poked(piece, knots, &outward))
		return true;
	const struct vec3 corners[3] = {piece_place(piece, knots[0]), piece_place(piece, knots[1]),
	                                piece_place(piece, knots[2])};
	const struct vec3 span = vec3_normal(corners[0], corners[1], corners[2]);
	const struct vec3 normal = vec3_unit(vec3_scale(span, vec3_dot(span, outward)),
	                                     vec3_unit(outward, vec3(0, 1, 0)));
	const struct vec3 middle =
		vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3);
	const double height = ABOVE * piece->weave.spacing;
	double weights[3];
	struct brush brush;

	if (surroundings_near(finding->surroundings, vec3_step(middle, normal, height),
	                      height + reach_for(finding, 0), &brush, 1) == 0 ||
	    vec3_dot(brush.normal, normal) < SHARP)
		return true;
	(void)triangle_clearance(corners, brush.point, weights);
	brush.normal = normal;
	brush.gap = vec3_dot(vec3_sub(middle, brush.point), normal);
	if (fmin(weights[0], fmin(weights[1], weights[2])) <= 0 ||
	    brush.gap < -piece->weave.spacing / 2)
		return true;
	return add_rest(
		finding,
		(struct rest_point){{knots[0], knots[1], knots[2]},
	                            {(float)weights[0], (float)weights[1], (float)weights[2]},
	                            .count = 3},
		&brush, err);
}

static double
fastest_near(const struct surroundings *surroundings, struct bounds box, double seconds)
{
	double speed = 0;

	for (size_t i = 0; i < surroundings->obstacles.count; i++) {
		const struct obstacle *obstacle = &surroundings->obstacles.items[i];

		if (obstacle->speed > speed &&
		    bounds_touch(bounds_widen(box, obstacle->speed * seconds), obstacle->box))
			speed = obstacle->speed;
	}
	return speed;
}

bool
rests_find(struct piece *piece, const struct setting *setting, struct bounds box, double seconds,
           struct error *err)
{
	const struct weave *weave = &piece->weave;
	const struct finding finding = {
		piece, &setting->surroundings, seconds,
		piece->stuff.thickness / 2 +
			(weave->type == WEAVE_ROPE ? 0 : CLEAR * weave->spacing),
		fastest_near(&setting->surroundings, box, seconds)};
	bool any = false;

	piece->rests.count = 0;
	if (!surroundings_reach_into(&setting->surroundings,
	                             bounds_widen(box, reach_for(&finding, 0))))
		return true;
	for (size_t i = 0; i < weave->knots.count; i++)
		piece->nearness[i].is_held = false;
	for (size_t i = 0; i < piece->holds.count; i++)
		piece->nearness[piece->holds.items[i].knot].is_held = true;
	for (uint32_t i = 0; i < weave->knots.count; i += KNOTS_IN_A_BLOCK)
		if (!find_in_block(&finding, i, &any, err))
			return false;
	for (size_t i = 0; any && i < weave->threads.count; i++)
		if (!find_in_thread(&finding, weave->threads.items[i].ends, err))
			return false;
	for (size_t i = 0; any && i < weave->faces.count; i += 3)
		if (!find_in_face(&finding, weave->faces.items + i, err))
			return false;
	return true;
}

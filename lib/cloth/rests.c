#include "cloth/rests.h"

#include "convex/clearance.h"
#include "soft/boxes.h"

enum { KNOTS_IN_A_BLOCK = 32, MOST_BRUSHES = 3, APPROACHES = 3 };

/* As shares of the spacing: how far off obstacles it keeps, so that its flat faces clear round
 * ones; and how far it looks. */
#define CLEAR 0.06
#define LOOK 0.75

/* The cosine between normals at the corners of a face, above which nothing can poke through it. */
#define FLAT 0.985

/* In metres a second: how fast it is put out of an overlap, and how much it may gain in a round. */
#define EASING 0.5
#define HASTE 1.0

struct finding {
	struct piece *piece;
	const struct surroundings *surroundings;
	double seconds;
	double margin; /* that it keeps */
	double speed;  /* of the fastest obstacle that is near */
};

static struct vec3
blend(const struct bead *beads, const struct rest_point *rest)
{
	struct vec3 sum = {0};

	for (int i = 0; i < rest->count; i++)
		sum = vec3_step(sum, bead_vector(beads[rest->knots[i]]), rest->weights[i]);
	return sum;
}

/* The plane is kept as it would move had nothing pushed the body, and pushes are added as they
 * come. */
static bool
add_rest(const struct finding *finding, struct rest_point rest, const struct brush *brush,
         double margin, struct error *err)
{
	struct piece *piece = finding->piece;
	const struct surroundings *surroundings = finding->surroundings;
	const double closing =
		vec3_length(vec3_sub(blend(piece->velocities, &rest), brush->velocity));

	if (brush->gap - margin > (closing + HASTE) * finding->seconds)
		return true;
	const double overlap = fmax(margin - brush->gap, 0), share = surroundings->share;
	const struct vec3 gone =
		surroundings_departure(surroundings, brush->body, brush->point, share);
	const struct vec3 going = vec3_sub(
		surroundings_departure(surroundings, brush->body, brush->point, share + 1), gone);

	rest.normal = brush->normal;
	rest.point = vec3_sub(vec3_step(brush->point, brush->normal, margin - overlap),
	                      vec3_add(piece->origin, gone));
	rest.velocity = vec3_step(vec3_step(brush->velocity, going, -1 / surroundings->seconds),
	                          brush->normal, fmin(overlap / finding->seconds, EASING));
	rest.friction = sqrt(piece->stuff.friction * brush->surface.friction);
	rest.body = brush->body;
	rest.give = surroundings_give(surroundings, brush->body, brush->point, brush->normal);
	return list_push(&piece->rests, rest, err);
}

static double
reach_for(const struct finding *finding, double speed)
{
	return finding->margin + fmax((speed + finding->speed + HASTE) * finding->seconds,
	                              LOOK * finding->piece->weave.spacing);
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
		piece->nearness[knot] =
			(struct nearness){true, piece->nearness[knot].is_held, brushes->normal};
	for (int i = 0; i < count && !piece->nearness[knot].is_held; i++)
		if (!add_rest(finding, (struct rest_point){{knot}, {1}, .count = 1}, &brushes[i],
		              finding->margin, err))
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
may_be_poked(const struct piece *piece, const uint32_t knots[3])
{
	const struct nearness *a = &piece->nearness[knots[0]], *b = &piece->nearness[knots[1]],
			      *c = &piece->nearness[knots[2]];

	if (!(a->is_near || b->is_near || c->is_near) || a->is_held || b->is_held || c->is_held)
		return false;
	return !(a->is_near && b->is_near && c->is_near && vec3_dot(a->normal, b->normal) > FLAT &&
	         vec3_dot(b->normal, c->normal) > FLAT && vec3_dot(c->normal, a->normal) > FLAT);
}

/* Corners and poles get between the knots. Going to and fro between the face and the obstacle finds
 * where. */
static bool
find_in_face(const struct finding *finding, const uint32_t knots[3], struct error *err)
{
	const struct piece *piece = finding->piece;
	const struct vec3 corners[3] = {piece_place(piece, knots[0]), piece_place(piece, knots[1]),
	                                piece_place(piece, knots[2])};
	struct rest_point rest = {{knots[0], knots[1], knots[2]}, .count = 3};
	double weights[3] = {1.0 / 3, 1.0 / 3, 1.0 / 3};
	struct brush brush;

	for (int i = 0; i < APPROACHES; i++) {
		if (i > 0)
			(void)triangle_clearance(corners, brush.point, weights);
		for (int k = 0; k < 3; k++)
			rest.weights[k] = (float)weights[k];
		if (fmax(weights[0], fmax(weights[1], weights[2])) > 0.9 ||
		    surroundings_near(finding->surroundings,
		                      vec3_add(piece->origin, blend(piece->places, &rest)),
		                      reach_for(finding, 0), &brush, 1) == 0)
			return true;
		if (brush.gap <= 0)
			break;
	}
	return add_rest(finding, rest, &brush, finding->margin, err);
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
	for (size_t i = 0; any && i < weave->faces.count; i += 3)
		if (may_be_poked(piece, weave->faces.items + i) &&
		    !find_in_face(&finding, weave->faces.items + i, err))
			return false;
	return true;
}

static void
solve_rest(struct piece *piece, const struct rest_point *rest, struct setting *setting,
           struct instant instant)
{
	struct surroundings *surroundings = &setting->surroundings;
	const double began = instant.of_slice - piece->step / setting->seconds;
	const struct vec3 place = blend(piece->places, rest);
	struct vec3 plane = vec3_step(rest->point, rest->velocity, instant.in_round),
		    slip = vec3_scale(rest->velocity, -piece->step);
	const struct vec3 grip = vec3_add(piece->origin, plane);
	double lightness = 0;

	if (rest->body != NO_BODY)
		plane = vec3_add(plane, surroundings_departure(surroundings, rest->body, grip,
		                                               instant.of_slice));
	const double depth = vec3_dot(vec3_sub(plane, place), rest->normal);

	if (depth <= 0)
		return;
	for (int i = 0; i < rest->count; i++) {
		lightness += rest->weights[i] * rest->weights[i] *
		             piece->places[rest->knots[i]].lightness;
		slip = vec3_step(slip, piece_way(piece, rest->knots[i]), rest->weights[i]);
	}
	if (rest->body != NO_BODY)
		slip = vec3_add(slip, vec3_sub(surroundings_departure(surroundings, rest->body,
		                                                      grip, began),
		                               surroundings_departure(surroundings, rest->body,
		                                                      grip, instant.of_slice)));
	slip = vec3_reject(slip, rest->normal);
	const double push = depth / (lightness + rest->give), length = vec3_length(slip) + 1e-300;
	const double give = rest->body != NO_BODY
	                            ? surroundings_give(surroundings, rest->body, grip,
	                                                vec3_scale(slip, 1 / length))
	                            : 0;
	const double rub = rest->friction * push < length / (lightness + give)
	                           ? rest->friction * push / length
	                           : 1 / (lightness + give);
	const struct vec3 tug = vec3_step(vec3_scale(rest->normal, push), slip, -rub);

	for (int i = 0; i < rest->count; i++)
		bead_move(&piece->places[rest->knots[i]], tug,
		          rest->weights[i] * piece->places[rest->knots[i]].lightness);
	if (rest->body != NO_BODY)
		surroundings_push_at(surroundings, rest->body, grip,
		                     vec3_scale(tug, -1 / piece->step), began);
}

void
rests_solve(struct piece *piece, struct setting *setting, struct instant instant)
{
	for (size_t i = 0; i < piece->rests.count; i++)
		solve_rest(piece, &piece->rests.items[i], setting, instant);
}

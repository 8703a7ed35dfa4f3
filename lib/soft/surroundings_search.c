/* What is near a point, and what is in its way. */
#include "convex/clearance.h"
#include "soft/surroundings.h"

enum { MOST_APPROACHES = 24 };

/* As a share of the way, a gap that counts as closed. */
#define CLOSED 1e-6

struct search {
	const struct surroundings *surroundings;
	struct bounds box;
	struct vec3 from, way;
	double radius, seconds;

	struct brush *brushes;
	int count, most;
	double share; /* at which the first was met */
};

/* One obstacle of a search, in its own space. */
struct encounter {
	const struct search *search;
	const struct obstacle *obstacle;
	const struct part *part;
	struct vec3 from, way; /* as it sees them while it moves */

	struct clearance best;
	struct vec3 flow; /* of a flexing terrain, there */
	double share;
};

static bool
visit_all(const struct surroundings *surroundings, struct bounds box, box_visitor *visit,
          void *context)
{
	for (size_t i = surroundings->boxes.count; i < surroundings->obstacles.count; i++)
		if (!visit(context, (uint32_t)i))
			return false;
	return surroundings->boxes.count == 0 ||
	       box_tree_near(&surroundings->tree, box, visit, context);
}

/* Only a plane can be clear of a box and yet be visited. */
static bool
is_clear(void *context, uint32_t index)
{
	const struct search *search = context;
	const struct surroundings *surroundings = search->surroundings;
	const struct obstacle *obstacle = &surroundings->obstacles.items[index];
	const struct vec3 up = obstacle->pose.y, size = bounds_size(search->box);
	const struct vec3 offset = vec3_sub(bounds_centre(search->box), obstacle->pose.origin);
	const double depth = (fabs(up.x) * size.x + fabs(up.y) * size.y + fabs(up.z) * size.z) / 2;

	return index >= surroundings->boxes.count &&
	       vec3_dot(offset, up) - depth > obstacle->speed * surroundings->seconds *
	                                              (1 + vec3_length(offset) + vec3_length(size));
}

bool
surroundings_reach_into(const struct surroundings *surroundings, struct bounds box)
{
	return !visit_all(surroundings, box, is_clear, &(struct search){surroundings, .box = box});
}

static struct vec3
velocity_at(const struct encounter *encounter, struct vec3 point)
{
	const struct motion_state *now =
		&encounter->search->surroundings->passages.items[encounter->part->body].now;

	return state_velocity_at(now, vec3_sub(point, now->centre));
}

static bool
begin(struct encounter *encounter, const struct search *search, uint32_t index)
{
	const struct obstacle *obstacle = &search->surroundings->obstacles.items[index];

	if (!bounds_touch(bounds_widen(search->box, obstacle->speed * search->seconds),
	                  obstacle->box))
		return false;
	*encounter = (struct encounter){search,
	                                obstacle,
	                                &search->surroundings->world->parts.items[obstacle->part],
	                                affine_point(&obstacle->inward, search->from),
	                                .best.gap = INFINITY,
	                                .share = INFINITY};
	return true;
}

static struct brush
brush_at(const struct encounter *encounter, struct vec3 centre)
{
	const struct world *world = encounter->search->surroundings->world;
	const struct affine *pose = &encounter->obstacle->pose;
	const struct vec3 normal = affine_vector(pose, encounter->best.normal);
	const struct vec3 point = vec3_step(centre, normal, -encounter->best.gap);
	const size_t body = encounter->part->body;

	return (struct brush){
		point,
		normal,
		encounter->best.gap,
		vec3_add(velocity_at(encounter, point), affine_vector(pose, encounter->flow)),
		encounter->part->surface,
		encounter->obstacle->part,
		world->bodies.items[body].is_dynamic ? body : NO_BODY};
}

static struct vec3
flow_at(const struct encounter *encounter, const uint32_t vertices[3], const double weights[3])
{
	const struct flex *flex = &encounter->part->flex;
	struct vec3 flow = {0};

	for (int i = 0; i < 3 && flex->speed > 0; i++)
		flow = vec3_step(flow,
		                 vec3_sub(vec3_load_floats(flex->to + 3 * (size_t)vertices[i]),
		                          vec3_load_floats(flex->from + 3 * (size_t)vertices[i])),
		                 weights[i] /
		                         encounter->search->surroundings->world->frame_seconds);
	return flow;
}

static bool
near_face(void *context, uint32_t face)
{
	struct encounter *encounter = context;
	struct vec3 corners[3];
	double weights[3];
	const uint32_t *vertices = terrain_corners(encounter->part->terrain, face, corners);
	const struct clearance found = triangle_clearance(corners, encounter->from, weights);

	if (found.gap < encounter->best.gap) {
		encounter->best = found;
		encounter->flow = flow_at(encounter, vertices, weights);
	}
	return true;
}

static bool
near_obstacle(void *context, uint32_t index)
{
	struct search *search = context;
	struct encounter encounter;

	if (!begin(&encounter, search, index))
		return true;
	if (encounter.part->terrain)
		terrain_near(encounter.part->terrain,
		             bounds_widen((struct bounds){encounter.from, encounter.from},
		                          search->radius),
		             near_face, &encounter);
	else
		encounter.best = convex_clearance(&encounter.part->convex, encounter.from);
	if (!(encounter.best.gap < search->radius))
		return true;
	int place = search->count;

	search->count += search->count < search->most;
	for (; place > 0 && search->brushes[place - 1].gap > encounter.best.gap; place--)
		if (place < search->most)
			search->brushes[place] = search->brushes[place - 1];
	if (place < search->most)
		search->brushes[place] = brush_at(&encounter, search->from);
	return true;
}

int
surroundings_near(const struct surroundings *surroundings, struct vec3 point, double reach,
                  struct brush *brushes, int most)
{
	struct search search = {surroundings,
	                        bounds_widen((struct bounds){point, point}, reach),
	                        point,
	                        .radius = reach,
	                        .brushes = brushes,
	                        .most = most};

	(void)visit_all(surroundings, search.box, near_obstacle, &search);
	return search.count;
}

/*
 * The gap to a convex thing is a convex function of the way, so Newton's steps toward it never go
 * too far. The thing is the triangle, if there are corners.
 */
static void
approach(struct encounter *encounter, const struct vec3 *corners, const uint32_t *vertices)
{
	const struct search *search = encounter->search;
	const double closed = CLOSED * vec3_length(encounter->way);
	struct vec3 flow = {0}, before = {0};
	double share = 0, weights[3];

	for (int i = 0; i < MOST_APPROACHES && share <= 1 && share <= encounter->share; i++) {
		const struct vec3 at = vec3_step(
			encounter->from, vec3_step(encounter->way, flow, -search->seconds), share);
		struct clearance found = corners ? triangle_clearance(corners, at, weights)
		                                 : convex_clearance(&encounter->part->convex, at);

		if (corners && i == 0)
			flow = flow_at(encounter, vertices, weights);
		if (corners && i > 0 && found.gap <= closed)
			found.normal = before;
		const double spare = found.gap - search->radius;
		const double closing =
			-vec3_dot(found.normal, vec3_step(encounter->way, flow, -search->seconds));

		if (i == 0 && spare >= closing)
			return;
		if (spare <= closed) {
			if (share < encounter->share || found.gap < encounter->best.gap) {
				encounter->share = share;
				encounter->best = found;
				encounter->flow = flow;
			}
			return;
		}
		if (closing <= 0)
			return;
		share += spare / closing;
		before = found.normal;
	}
}

static bool
sweep_face(void *context, uint32_t face)
{
	struct encounter *encounter = context;
	struct vec3 corners[3];

	approach(encounter, corners, terrain_corners(encounter->part->terrain, face, corners));
	return true;
}

static bool
sweep_obstacle(void *context, uint32_t index)
{
	struct search *search = context;
	struct encounter encounter;

	if (!begin(&encounter, search, index))
		return true;
	encounter.way = affine_vector(
		&encounter.obstacle->inward,
		vec3_step(search->way, velocity_at(&encounter, search->from), -search->seconds));
	if (encounter.part->terrain)
		terrain_near(
			encounter.part->terrain,
			bounds_widen(bounds_add((struct bounds){encounter.from, encounter.from},
		                                vec3_add(encounter.from, encounter.way)),
		                     search->radius + encounter.part->flex.speed * search->seconds),
			sweep_face, &encounter);
	else
		approach(&encounter, NULL, NULL);
	if (encounter.share < search->share ||
	    (encounter.share == 0 && encounter.best.gap < search->brushes->gap)) {
		search->share = encounter.share;
		*search->brushes =
			brush_at(&encounter, vec3_step(search->from, search->way, encounter.share));
	}
	return true;
}

double
surroundings_sweep(const struct surroundings *surroundings, struct vec3 from, struct vec3 way,
                   double radius, double seconds, struct brush *brush)
{
	struct search search = {
		surroundings,
		bounds_widen(bounds_add((struct bounds){from, from}, vec3_add(from, way)), radius),
		from,
		way,
		radius,
		seconds,
		brush,
		.share = INFINITY};

	(void)visit_all(surroundings, search.box, sweep_obstacle, &search);
	return search.share;
}

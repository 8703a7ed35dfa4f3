#include "simulation/exchange.h"

#include <string.h>

#include "scene/form.h"
#include "scene/pose.h"

static void
head_for(struct motion_state *state, struct site site, double seconds)
{
	const struct vec3 way = vec3_sub(site.origin, state->centre);
	const struct vec3 spin = quat_spin(quat_mul(site.turn, quat_inverse(state->turn)));

	state->velocity = vec3_scale(way, 1 / seconds);
	state->spin = vec3_length(spin) > 1e-12 ? vec3_scale(spin, 1 / seconds) : vec3(0, 0, 0);
}

static bool
has_same_faces(const struct flex *flex, const struct mesh *mesh, const struct placement *placed,
               uint64_t tick)
{
	const struct value *faces = thing_find(placed->node, KEY_FACES);

	return mesh->vertex_count == flex->mesh.vertex_count &&
	       mesh->face_count == flex->mesh.face_count && !(faces && faces->stamp == tick);
}

/* Sets a terrain on its way to new vertices. One with other faces is left to be made anew. */
static bool
start_flex(struct build *build, size_t place, const struct placement *placed,
           const struct affine *stretch, double seconds, struct error *err)
{
	struct flex *flex = &build->world->parts.items[place].flex;
	const struct form *form = form_evaluate(placed->node, err);
	const size_t count = 3 * flex->mesh.vertex_count;

	if (!form || !has_same_faces(flex, &form->mesh, placed, build->scene->tick))
		return form != NULL;
	if (!flex->now && !((flex->from = memory_new(count, sizeof(float), err)) &&
	                    (flex->now = memory_new(count, sizeof(float), err))))
		return false;
	memcpy(flex->from, flex->to, count * sizeof(float));
	stretch_vertices(stretch, &form->mesh, flex->to);
	flex->share = NAN;
	flex->mesh = (struct mesh){flex->now, form->mesh.faces, .vertex_count = count / 3,
	                           .face_count = form->mesh.face_count};
	for (size_t i = 0; i < count; i += 3) {
		const struct vec3 way =
			vec3_sub(vec3_load_floats(flex->to + i), vec3_load_floats(flex->from + i));

		flex->speed = fmax(flex->speed, vec3_length(way) / seconds);
	}
	build->cast->parts.items[place].shape_stamp = placed->shape_stamp;
	build->cast->parts.items[place].stretch = *stretch;
	return true;
}

/* The same for a solid, and its new size. */
static bool
start_swell(struct build *build, size_t place, const struct placement *placed,
            const struct affine *stretch, double seconds, struct error *err)
{
	struct part *part = &build->world->parts.items[place];
	const struct part_role *role = &build->cast->parts.items[place];
	struct swell swell = {{role->shape}, {role->stretch, *stretch}};

	if (role->shape.type == SHAPE_PLANE || form_is_needed(placed->node) ||
	    !form_plain_shape(placed->node, &swell.shapes[1]))
		return true;
	const struct bounds from = shape_bounds(&swell.shapes[0], &role->stretch),
			    to = shape_bounds(&swell.shapes[1], stretch);

	if (!part->flex.swell && !(part->flex.swell = memory_new(1, sizeof swell, err)))
		return false;
	*part->flex.swell = swell;
	part->flex.speed =
		fmax(vec3_distance(from.low, to.low), vec3_distance(from.high, to.high)) / seconds;
	convex_free(&part->convex);
	return convex_make(&part->convex, &swell.shapes[1], stretch, err);
}

static bool
follow_shape(struct build *build, size_t place, const struct placement *placed, double seconds,
             struct error *err)
{
	const struct part *part = &build->world->parts.items[place];
	const struct part_role *role = &build->cast->parts.items[place];

	if (build->world->bodies.items[part->body].is_dynamic)
		return true;
	const struct affine stretch = site_stretch(
		&placed->world, site_of_placement(placed, build->unit).turn, build->unit);

	return (placed->shape_stamp == role->shape_stamp &&
	        stretch_is_same(&stretch, &role->stretch)) ||
	       (part->terrain ? start_flex : start_swell)(build, place, placed, &stretch, seconds,
	                                                  err);
}

bool
exchange_follow(struct build *build, double seconds, struct error *err)
{
	struct world *world = build->world;
	const struct cast *cast = build->cast;

	if (!build_survey(build, err))
		return false;
	for (size_t i = 0; i < world->bodies.count; i++) {
		const struct thing *node = cast->bodies.items[i].node;

		if (!world->bodies.items[i].is_dynamic && node && !node->dropped)
			head_for(&world->bodies.items[i].state, site_of_node(node, build->unit),
			         seconds);
	}
	for (const struct placement *placed = build->list.items;
	     placed && placed < build->list.items + build->list.count; placed++) {
		const size_t body =
			placed->is_copy ? roll_find(&cast->body_roll, placed->identity) : SIZE_MAX;
		const size_t part = roll_find(&cast->part_roll, placed->identity);

		if (body != SIZE_MAX)
			head_for(&world->bodies.items[body].state,
			         site_of_placement(placed, build->unit), seconds);
		if (part != SIZE_MAX && !follow_shape(build, part, placed, seconds, err))
			return false;
	}
	return true;
}

/* Takes a body along with one that has been put somewhere else. */
static void
carry_across(struct motion_state *state, struct site leap)
{
	const struct site now = site_outside(leap, (struct site){state->centre, state->turn});

	state->centre = now.origin;
	state->turn = now.turn;
	state->velocity = quat_rotate(leap.turn, state->velocity);
	state->spin = quat_rotate(leap.turn, state->spin);
}

bool
exchange_cut(struct build *build, struct error *err)
{
	struct world *world = build->world;
	/* One that is not yet known has a turn of all zeros. */
	struct site *leaps = memory_new(world->bodies.count, sizeof *leaps, err);

	scene_pose(build->scene);
	for (size_t i = 0; leaps && i < world->bodies.count; i++) {
		struct motion_state *state = &world->bodies.items[i].state;
		const struct thing *node = build->cast->bodies.items[i].node;

		if (world->bodies.items[i].is_dynamic || !node || node->dropped)
			continue;
		leaps[i] = site_outside(site_of_node(node, build->unit),
		                        site_within((struct site){state->centre, state->turn},
		                                    (struct site){.turn = QUAT_IDENTITY}));
		carry_across(state, leaps[i]);
	}
	for (bool any = leaps != NULL; any;) {
		any = false;
		for (size_t i = 0; i < 2 * world->bonds.count; i++) {
			const struct bond *bond = &world->bonds.items[i / 2];
			const size_t from = bond->ends[i % 2].body, to = bond->ends[1 - i % 2].body;

			if (world->bodies.items[to].is_dynamic &&
			    quat_dot(leaps[from].turn, leaps[from].turn) >
			            quat_dot(leaps[to].turn, leaps[to].turn) + 0.5) {
				carry_across(&world->bodies.items[to].state,
				             leaps[to] = leaps[from]);
				any = true;
			}
		}
	}
	free(leaps);
	for (size_t i = 0; i < world->pairs.count; i++)
		world->pairs.items[i].is_settled = false;
	world->has_room = false;
	return !error_failed(err);
}

bool
exchange_stop(struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->world->parts.count; i++) {
		struct part *part = &build->world->parts.items[i];

		if (part->terrain && part->flex.speed > 0 && !part_bend(part, 1, err))
			return false;
		part->flex.speed = 0;
	}
	return true;
}

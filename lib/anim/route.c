#include "anim/route.h"

#include <string.h>

#include "base/number.h"
#include "math/ease.h"
#include "scene/pose.h"

static bool
fit_points(struct spline *spline, const struct array *given, struct error *err)
{
	double *points = memory_new(given->count, sizeof *points, err);

	for (size_t i = 0; points && i < given->count; i++)
		points[i] = number_widen(given->reals[i]);
	const bool fitted = points && spline_fit(spline, points, given->count / 3, 3, err);
	free(points);
	return fitted;
}

bool
route_from_path(struct route *route, const struct motion *path, struct error *err)
{
	const struct thing *record = &path->timing;

	*route = (struct route){
		.spline = {.closed = thing_int(record, KEY_CLOSED),
	                   .straight = !thing_int(record, KEY_SMOOTH)},
		.pace.start = thing_real(record, KEY_START),
		.loops = thing_real(record, KEY_LOOPS),
	};
	if (!fit_points(&route->spline, thing_array(record, KEY_POINTS), err))
		return false;
	if (route->spline.length == 0)
		return error_set(err, "the path has no length; give it two different points");
	route->pace.duration = thing_real_or(record, KEY_DURATION,
	                                     route->loops * route->spline.length /
	                                             thing_real_or(record, KEY_SPEED, 1));
	return pace_shape(&route->pace, record, err);
}

/*
 * The top is as near up as can be. But that would spin round where the way is vertical, so there it
 * stays as it was, and a node that loops the loop comes over the top upside down.
 */
static struct vec3
top_after(struct vec3 before, struct vec3 ahead, struct vec3 up)
{
	const double steepness = ease((fabs(vec3_dot(ahead, up)) - 0.8) / 0.18);
	const struct vec3 kept = vec3_across(ahead, before), level = vec3_across(ahead, up);

	return vec3_unit(
		vec3_mix(vec3_scale(level, vec3_dot(level, kept) < 0 ? -1 : 1), kept, steepness),
		kept);
}

/* Nothing is carried round a sharp corner, such as the peak of a bounce. */
static void
find_tops(struct route *route)
{
	struct vec3 behind = {0};

	for (size_t i = 0; i < route->spline.mark_count; i++) {
		const struct vec3 ahead =
			vec3_load(spline_at(&route->spline, route->spline.marks[i]).tangent);

		route->tops[i] = vec3_dot(ahead, behind) > 0.7
		                         ? top_after(route->tops[i - 1], ahead, route->up)
		                         : vec3_across(ahead, route->up);
		behind = ahead;
	}
}

bool
route_face(struct route *route, const struct motion *path, const struct scene *scene,
           struct error *err)
{
	const struct thing *node = path->target;
	struct affine inward;

	if (!node->parent || !affine_invert(&node->parent->pose.world, &inward))
		inward = AFFINE_IDENTITY;
	const struct vec3 metre_up =
		affine_vector(&inward, vec3_scale(scene_up(scene), scene_metre(scene)));
	route->world_up = scene_up(scene);
	route->up = vec3_unit(metre_up, route->world_up);
	const double gravity = fmax(thing_real(&scene->world, KEY_GRAVITY), 1e-3);
	route->lean = thing_real(&path->timing, KEY_BANK) / (gravity * vec3_length(metre_up));
	route->kind = node->kind;
	route->own = thing_rotation(node);
	route->tops = memory_new(route->spline.mark_count, sizeof *route->tops, err);
	if (route->tops)
		find_tops(route);
	return route->tops != NULL;
}

/* In a balanced turn the top points along the sum of gravity's reaction and the turning force. */
static struct quat
attitude(const struct route *route, const struct spline_place *place, double speed)
{
	const size_t mark = (size_t)fmin(place->mark, (double)route->spline.mark_count - 2);
	const struct vec3 ahead = vec3_load(place->tangent), *tops = &route->tops[mark];
	const struct vec3 near = vec3_mix(tops[0], tops[1], place->mark - (double)mark);
	const struct vec3 top = route->spline.straight ? vec3_across(ahead, route->up)
	                                               : top_after(near, ahead, route->up);
	const struct vec3 side = vec3_cross(top, ahead);
	const double sideways = speed * speed * vec3_dot(vec3_load(place->curvature), side);

	return quat_mul(pose_facing(route->kind, route->world_up, ahead,
	                            vec3_step(top, side, route->lean * sideways)),
	                route->own);
}

void
route_evaluate(const struct route *route, double time, double values[SPLINE_WIDTH])
{
	const double length = route->spline.length;
	const double laps = route->loops * pace_progress(&route->pace, time);
	const struct spline_place place =
		spline_at(&route->spline, length * (laps - fmax(ceil(laps) - 1, 0)));

	memcpy(values, place.point, sizeof place.point);
	if (route->spline.is_rotation)
		quat_store(values, quat_unit(quat_load(values)));
	if (route->tops)
		quat_store(values,
		           attitude(route, &place,
		                    length * route->loops * pace_speed(&route->pace, time)));
}

void
route_free(struct route *route)
{
	spline_free(&route->spline);
	pace_free(&route->pace);
	free(route->tops);
	route->tops = NULL;
}

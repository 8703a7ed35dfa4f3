#include "shot/sight.h"

#include "math/lanes_angle.h"

/* A way through a place in the picture, of any length, and how it differs for the next pixels. */
struct bearing {
	struct lanes3 through, across, down;
};

static struct bearing
round_the_axis(const struct view *view, const struct aim *aim)
{
	const floats yaw = (aim->x - view->size[0] / 2) * (view->pixel / (2 * PI_FLOAT));
	const floats sine = lanes_sin(yaw), cosine = lanes_cos(yaw);
	const floats above = view->size[1] / 2 - aim->y;
	const struct lanes3 across = {.x = cosine * view->pixel, .z = sine * view->pixel};

	if (view->projection == PROJECTION_CYLINDRICAL)
		return (struct bearing){{sine, above * view->pixel, -cosine},
		                        across,
		                        {.y = lanes_of(-view->pixel)}};
	const floats pitch = above * (0.5f / view->size[1]);
	const floats rise = lanes_sin(pitch), level = lanes_cos(pitch);

	return (struct bearing){{sine * level, rise, -cosine * level},
	                        lanes3_scale(across, level),
	                        lanes3_scale((struct lanes3){sine * rise, -level, -cosine * rise},
	                                     lanes_of(PI_FLOAT / view->size[1]))};
}

static struct bearing
on_the_cube(const struct view *view, const struct aim *aim)
{
	const float width = view->size[0] / CUBE_COLUMNS, height = view->size[1] / CUBE_ROWS;
	const floats u = aim->x / width, v = aim->y / height;
	const ints column = lanes_to_int(lanes_clamp(u, 0, CUBE_COLUMNS - 1)),
		   row = lanes_to_int(lanes_clamp(v, 0, CUBE_ROWS - 1));
	const ints faces = row * CUBE_COLUMNS + column;
	struct lanes3 ahead = {0}, across = {0}, down = {0};

	for (ints waiting = faces >= 0; lanes_any(waiting);) {
		const int face = faces[lanes_first(waiting)];

		ahead = lanes3_select(faces == face, lanes3_of_vector(cube_faces[face].ahead),
		                      ahead);
		across = lanes3_select(faces == face, lanes3_of_vector(cube_faces[face].across),
		                       across);
		down = lanes3_select(faces == face, lanes3_of_vector(cube_faces[face].down), down);
		waiting &= faces != face;
	}
	return (struct bearing){
		lanes3_step(lanes3_step(ahead, across, 2 * (u - lanes_to_float(column)) - 1), down,
	                    2 * (v - lanes_to_float(row)) - 1),
		lanes3_scale(across, lanes_of(2 / width)),
		lanes3_scale(down, lanes_of(2 / height))};
}

/* Makes the direction of unit length, and scales its turns to match. */
static inline void
normalize(struct sight *sight)
{
	const struct lanes3 through = sight->rays.direction;
	const floats shrink = lanes_inverse_sqrt(lanes3_dot(through, through));

	sight->rays.direction = lanes3_scale(through, shrink);
	sight->turn[0] = lanes3_scale(sight->turn[0], shrink);
	sight->turn[1] = lanes3_scale(sight->turn[1], shrink);
}

/* Moves rays over a thin lens, keeping their points in focus. Directions go one unit deep. */
static inline void
cross_lens(struct sight *sight, const struct view *view, const struct aim *aim, struct lanes3 right,
           struct lanes3 up)
{
	const struct lanes3 place = lanes3_step(lanes3_scale(right, aim->lens_u), up, aim->lens_v);

	sight->rays.origin = lanes3_step(sight->rays.origin, place, lanes_of(view->lens_radius));
	sight->rays.direction =
		lanes3_step(sight->rays.direction, place, lanes_of(-view->lens_slope));
}

/* Each ray has a lens of its own that faces along it, so what is in focus is a sphere. */
static __attribute__((noinline)) void
take_panorama(struct sight *sight, const struct view *view, const struct aim *aim)
{
	const struct basis axes = {lanes3_of(view->axes[0]), lanes3_of(view->axes[1]),
	                           lanes3_of(view->axes[2])};
	const struct bearing bearing = view->projection == PROJECTION_CUBE
	                                       ? on_the_cube(view, aim)
	                                       : round_the_axis(view, aim);

	*sight = (struct sight){
		.rays = {lanes3_of(view->origin), basis_out(&axes, bearing.through), lanes_of(FAR),
	                 aim->active},
		.turn = {basis_out(&axes, bearing.across), basis_out(&axes, bearing.down)}};
	normalize(sight);
	if (!view->has_lens)
		return;
	const struct lanes3 right =
		lanes3_unit(lanes3_cross(sight->turn[1], sight->rays.direction));
	cross_lens(sight, view, aim, right, lanes3_cross(right, sight->rays.direction));
	normalize(sight);
}

static inline void
take_flat(struct sight *sight, const struct view *view, const struct aim *aim)
{
	const struct lanes3 across = lanes3_of(view->across), down = lanes3_of(view->down);
	const struct lanes3 place =
		lanes3_step(lanes3_step(lanes3_of(view->corner), across, aim->x), down, aim->y);
	const struct lanes3 origin = lanes3_of(view->origin), none = {0};

	sight->rays.reach = lanes_of(FAR);
	sight->rays.active = aim->active;
	if (view->projection == PROJECTION_PERSPECTIVE) {
		sight->rays.origin = origin;
		sight->rays.direction = place;
		sight->shift[0] = sight->shift[1] = none;
		sight->turn[0] = across;
		sight->turn[1] = down;
	} else {
		sight->rays.origin = lanes3_add(origin, place);
		sight->rays.direction = lanes3_of(view->ahead);
		sight->shift[0] = across;
		sight->shift[1] = down;
		sight->turn[0] = sight->turn[1] = none;
	}
	if (view->has_lens)
		cross_lens(sight, view, aim, lanes3_of(view->axes[0]), lanes3_of(view->axes[1]));
	normalize(sight);
}

/* For what has been skipped. */
static inline void
widen(struct sight *sight)
{
	for (int i = 0; i < 2; i++)
		sight->shift[i] = lanes3_step(sight->shift[i], sight->turn[i], sight->skipped);
}

/* No view from this side would show the inside of a shape, or what is beyond a plane. */
static __attribute__((noinline)) void
peel(struct sight *sight, const struct view *view)
{
	enum { MOST_CROSSINGS = 256 };
	struct rays rays = sight->rays;
	ints passed = {0};

	for (int i = 0; i < MOST_CROSSINGS; i++) {
		struct hits hits;
		struct landing landing;

		ray_nearest(view->world, &rays, &hits);
		rays.active &= (hits.item != RAY_NOTHING) & ~hits.on_plane;
		if (!lanes_any(rays.active))
			break;
		ray_land(view->world, &rays, &hits, &landing);
		const ints counts = landing.from_outside | (passed == 0);

		rays.active &= ~counts | (passed < view->layer);
		passed -= rays.active & counts;
		rays.origin =
			lanes3_select(rays.active, ray_beyond(&rays, &hits, &landing), rays.origin);
		sight->skipped += lanes_keep(rays.active, hits.distance);
	}
	sight->rays.origin = rays.origin;
	widen(sight);
}

/* Leaves the rays only this stretch of themselves, if it is one. */
static inline void
cut_down(struct sight *sight, floats from, floats to)
{
	sight->skipped = lanes_keep(from < to, from);
	sight->rays.origin = lanes3_step(sight->rays.origin, sight->rays.direction, sight->skipped);
	sight->rays.reach = lanes_keep(from < to, to - from);
	widen(sight);
}

static __attribute__((noinline)) void
clip(struct sight *sight, const struct view *view)
{
	const struct stretch outer = stretch_within(view->outer, sight->rays.direction),
			     inner = stretch_within(view->inner, sight->rays.direction);

	cut_down(sight, lanes_max(outer.from, inner.to), lanes_min(outer.to, lanes_of(FAR)));
}

static __attribute__((noinline)) void
close_in(struct sight *sight, const struct view *view)
{
	struct hits hits;

	ray_nearest(view->world, &sight->rays, &hits);
	cut_down(sight, 0.999f * hits.distance,
	         lanes_keep(hits.item != RAY_NOTHING, lanes_of(FAR)));
}

void
sight_take(struct sight *sight, const struct view *view, const struct aim *aim)
{
	if (projection_is_panoramic(view->projection))
		take_panorama(sight, view, aim);
	else
		take_flat(sight, view, aim);
	sight->skipped = lanes_of(0);
	if (view->layer > 0)
		peel(sight, view);
	else if (view->starts_close)
		close_in(sight, view);
	else if (view->is_clipped)
		clip(sight, view);
}

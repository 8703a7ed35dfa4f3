/* How far things streak across the picture, judged by a few points of each. */
#include "shot/shutter.h"

/* In pixels: the gap between instants, and the shortest streak that is worth drawing. */
#define GAP 1.5
#define SHORTEST 0.25

enum { GRID = 5, MOST_VERTICES = 1024 };

enum side { LEFT = 1, RIGHT = 2, ABOVE = 4, BELOW = 8, BEHIND = 16, EVERY_SIDE = 31 };

struct gauge {
	struct projector now, before;
	double longest; /* of the moves in a whole frame, in pixels */
};

/* The sides of the picture that a place is beyond. */
static int
sides_of(const struct projector *projector, struct projected place)
{
	if (place.depth <= 0)
		return BEHIND;
	return (place.x < 0) * LEFT | (place.x > projector->width) * RIGHT | (place.y < 0) * ABOVE |
	       (place.y > projector->height) * BELOW;
}

static double
pixels_between(const struct projector *projector, struct projected a, struct projected b)
{
	return hypot(projector_wrap(projector, a.x - b.x), a.y - b.y);
}

/* As if the camera had turned to face the point. */
static double
pixels_if_faced(const struct gauge *gauge, struct vec3 now, struct vec3 before)
{
	const struct vec3 a = projector_localize(&gauge->now, now),
			  b = projector_localize(&gauge->before, before);

	if (gauge->now.camera.projection == PROJECTION_ORTHOGRAPHIC)
		return vec3_distance(a, b) / gauge->now.pixel;
	return vec3_distance(vec3_unit(a, a), vec3_unit(b, b)) / gauge->now.pixel;
}

/*
 * A point out of view counts too, since it may be part of something large, or cast a shadow into
 * view. Returns the sides that it has stayed beyond.
 */
static int
take_point(struct gauge *gauge, struct vec3 now, struct vec3 before)
{
	const struct projected a = projector_place(&gauge->now, now),
			       b = projector_place(&gauge->before, before);
	const int sides = sides_of(&gauge->now, a), sides_before = sides_of(&gauge->before, b);
	const bool is_plain = sides == 0 && sides_before != BEHIND &&
	                      gauge->now.camera.projection != PROJECTION_CUBE;

	gauge->longest = fmax(gauge->longest, is_plain ? pixels_between(&gauge->now, a, b)
	                                               : pixels_if_faced(gauge, now, before));
	return sides & sides_before;
}

static struct sightline
grid_line(const struct projector *projector, int index)
{
	const int column = index % GRID, row = index / GRID;

	return projector_sightline(projector,
	                           (0.5 + column * (projector->width - 1.0) / (GRID - 1)),
	                           (0.5 + row * (projector->height - 1.0) / (GRID - 1)));
}

/* So far off that only the camera's turning and zooming count, unless it is orthographic. */
static void
take_background(struct gauge *gauge)
{
	const double depth =
		gauge->now.camera.projection == PROJECTION_ORTHOGRAPHIC ? 0 : 1e6 * SCHEMA_LARGEST;

	for (int i = 0; i < GRID * GRID; i++) {
		const struct sightline line = grid_line(&gauge->now, i);
		const struct vec3 point = vec3_step(line.origin, line.step, depth);

		take_point(gauge, point, point);
	}
}

static void
take_plane(struct gauge *gauge, const struct affine *now, const struct affine *before)
{
	struct affine inward;

	if (!affine_invert(now, &inward))
		return;
	for (int i = 0; i < GRID * GRID; i++) {
		const struct sightline line = grid_line(&gauge->now, i);
		const struct vec3 origin = affine_point(&inward, line.origin),
				  step = affine_vector(&inward, line.step);

		if (origin.y * step.y < 0) {
			const struct vec3 local = vec3_step(origin, step, -origin.y / step.y);

			take_point(gauge, affine_point(now, local), affine_point(before, local));
		}
	}
}

/* By its corners, and the middles between them. A still box that is out of view counts for nothing.
 */
static void
take_box(struct gauge *gauge, struct bounds box, const struct affine *now,
         const struct change *change)
{
	const struct vec3 half = vec3_scale(bounds_size(box), 0.5), centre = bounds_centre(box);
	const double longest = gauge->longest;
	int sides = EVERY_SIDE;

	for (int i = 0; i < 27 && !bounds_empty(box); i++) {
		const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
		const struct vec3 local =
			vec3_add(centre, vec3(half.x * x, half.y * y, half.z * z));

		sides &= take_point(gauge, affine_point(now, local),
		                    affine_point(&change->world_before, local));
	}
	if (sides != 0 && !change->has_moved)
		gauge->longest = longest;
}

/* Of each run of vertices, the one that has moved furthest. */
static void
take_vertices(struct gauge *gauge, const struct affine *now, const struct change *change)
{
	const struct mesh *mesh = &change->flex->now.mesh;
	const float *before = change->flex->before->vertices.items;
	const size_t run = mesh->vertex_count / MOST_VERTICES + 1;

	for (size_t first = 0; first < mesh->vertex_count; first += run) {
		size_t best = 3 * first;
		double furthest = 0;

		for (size_t i = first; i < first + run && i < mesh->vertex_count; i++) {
			const struct vec3 way = vec3_sub(vec3_load_floats(mesh->vertices + 3 * i),
			                                 vec3_load_floats(before + 3 * i));

			if (vec3_dot(way, way) > furthest) {
				furthest = vec3_dot(way, way);
				best = 3 * i;
			}
		}
		take_point(gauge, affine_point(now, vec3_load_floats(mesh->vertices + best)),
		           affine_point(&change->world_before, vec3_load_floats(before + best)));
	}
}

static void
take_spheres(struct gauge *gauge, const struct throng *throng, const struct affine *now,
             const struct change *change)
{
	for (size_t i = 0; i < throng->motes.count; i += throng->motes.count / MOST_VERTICES + 1)
		take_point(gauge, affine_point(now, motes_point(&throng->motes, i)),
		           affine_point(&change->world_before, throng_point(throng, i, 1)));
}

/* Its shadows are taken to move as far as it does, and to swing as it turns. */
static void
take_light(struct gauge *gauge, const struct affine *now, const struct affine *before)
{
	const double swing =
		vec3_distance(vec3_unit(now->z, now->z), vec3_unit(before->z, before->z));

	gauge->longest = fmax(gauge->longest, swing * gauge->now.height);
	take_point(gauge, now->origin, before->origin);
}

static void
take_placement(struct gauge *gauge, const struct shutter *shutter, const struct throng *throng,
               const struct placement *placement)
{
	const struct change *change = &shutter->changes.items[placement->serial];
	const struct past_mesh *mesh = past_find_mesh(&shutter->past, placement->node);
	struct shape shape;

	if (placement->node->kind == KIND_LIGHT && change->has_moved)
		take_light(gauge, &placement->world, &change->world_before);
	if (throng && throng->motes.drawing == DRAW_SPHERES)
		take_spheres(gauge, throng, &placement->world, change);
	if (!(change->has_moved || change->flex || shutter->eye_has_moved) ||
	    !placement_shape(placement, &shape))
		return;
	if (change->flex)
		take_vertices(gauge, &placement->world, change);
	else if (shape.type == SHAPE_PLANE)
		take_plane(gauge, &placement->world, &change->world_before);
	else if (mesh && mesh->stamp == placement->shape_stamp)
		take_box(gauge, mesh->box, &placement->world, change);
	else
		take_box(gauge, shape_bounds(&shape, &AFFINE_IDENTITY), &placement->world, change);
}

int
shutter_count_moments(const struct shutter *shutter, const struct moment *now, int width,
                      int height, int most)
{
	const double share = now->eye.shutter;

	/* The frame before a shutter opens is remembered only for a G-buffer, which must not
	 * differ. */
	if (!shutter->follows || share == 0 || shutter->eye.shutter == 0)
		return 1;
	struct gauge gauge = {eye_projector(&now->eye, width, height),
	                      eye_projector(&shutter->eye, width, height), 0};
	if (shutter->eye_has_moved)
		take_background(&gauge);
	for (size_t i = 0; i < now->placed->count && gauge.longest * share < most * GAP; i++)
		take_placement(&gauge, shutter,
		               throngs_find(now->clouds, now->placed->items[i].node),
		               &now->placed->items[i]);
	const double streak = gauge.longest * share;
	return streak < SHORTEST ? 1 : (int)fmin(fmax(ceil(streak / GAP), 2), most);
}

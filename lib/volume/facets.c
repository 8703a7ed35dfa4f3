#include "volume/facets.h"

#include "geom/polygon.h"

enum { MERIDIANS = 20, PARALLELS = 10 };

_Static_assert(4 + 2 * VOLUME_MOST_SLABS <= POLYGON_MOST_CORNERS,
               "each cut adds a corner to a square");

static bool
add_vertex(struct mesh_buffer *buffer, struct vec3 at, struct error *err)
{
	if (!list_reserve(&buffer->vertices, buffer->vertices.count + 4, err))
		return false;
	vec3_store_floats(buffer->vertices.items + buffer->vertices.count, at);
	buffer->vertices.count += 3;
	return true;
}

static bool
add_face(struct mesh_buffer *buffer, uint32_t a, uint32_t b, uint32_t c, struct error *err)
{
	return list_push(&buffer->faces, a, err) && list_push(&buffer->faces, b, err) &&
	       list_push(&buffer->faces, c, err);
}

/* A square in the plane of one side, cut down by all the other slabs. */
static struct polygon
side_of(struct volume_axes axes, const struct slab *slabs, int slab, bool is_high)
{
	struct vec3 centre = {0};
	double size = 0;

	for (int i = 0; i < axes.count; i++) {
		centre = vec3_step(centre, axes.items[i],
		                   1.5 * (slabs[i].low + slabs[i].high) / axes.count);
		size += 2 * (slabs[i].high - slabs[i].low);
	}

	const struct vec3 out = vec3_scale(axes.items[slab], is_high ? 1 : -1);
	const struct vec3 middle = vec3_step(vec3_reject(centre, out), out,
	                                     is_high ? slabs[slab].high : -slabs[slab].low);
	const struct vec3 u = vec3_scale(vec3_across(out, vec3_axis(0)), size),
			  v = vec3_cross(out, u);
	struct polygon side = {{vec3_add(middle, u), vec3_add(middle, v), vec3_sub(middle, u),
	                        vec3_sub(middle, v)},
	                       4};

	for (int i = 0; i < axes.count; i++)
		if (i != slab) {
			polygon_clip(&side, axes.items[i], slabs[i].high + 1e-9 * size);
			polygon_clip(&side, vec3_scale(axes.items[i], -1),
			             1e-9 * size - slabs[i].low);
		}
	return side;
}

static bool
add_polytope(struct mesh_buffer *buffer, struct volume_axes axes, const struct slab *slabs,
             const struct affine *map, struct error *err)
{
	for (int i = 0; i < 2 * axes.count; i++) {
		const struct polygon side = side_of(axes, slabs, i / 2, i % 2);
		const uint32_t first = (uint32_t)(buffer->vertices.count / 3);

		for (uint32_t k = 0; side.count >= 3 && k < (uint32_t)side.count; k++)
			if (!add_vertex(buffer, affine_point(map, side.corners[k]), err) ||
			    (k >= 2 && !add_face(buffer, first, first + k - 1, first + k, err)))
				return false;
	}
	return true;
}

static bool
add_sphere(struct mesh_buffer *buffer, struct vec3 centre, double radius, const struct affine *map,
           struct error *err)
{
	const uint32_t first = (uint32_t)(buffer->vertices.count / 3);

	for (uint32_t row = 0; row <= PARALLELS; row++)
		for (uint32_t column = 0; column < MERIDIANS; column++) {
			const double down = M_PI * row / PARALLELS,
				     round = 2 * M_PI * column / MERIDIANS;
			const struct vec3 out = {sin(down) * cos(round), cos(down),
			                         sin(down) * sin(round)};
			const uint32_t here = first + row * MERIDIANS + column,
				       next = first + row * MERIDIANS + (column + 1) % MERIDIANS;

			if (!add_vertex(buffer, affine_point(map, vec3_step(centre, out, radius)),
			                err) ||
			    (row > 1 &&
			     !add_face(buffer, here - MERIDIANS, next - MERIDIANS, here, err)) ||
			    (row > 0 && row < PARALLELS &&
			     !add_face(buffer, next - MERIDIANS, next, here, err)))
				return false;
		}
	return true;
}

bool
volume_add_facets(struct mesh_buffer *buffer, const union volume *volume, enum volume_kind kind,
                  const struct affine *map, struct error *err)
{
	static const struct slab cube[3] = {{-1, 1}, {-1, 1}, {-1, 1}};

	if (kind == VOLUME_SPHERE)
		return add_sphere(buffer, volume->sphere.centre, volume->sphere.radius, map, err);
	if (volume_axes(kind).count > 0)
		return add_polytope(buffer, volume_axes(kind), volume->slabs, map, err);

	const struct affine box = affine_mul(map, &volume->box);

	return add_polytope(buffer, volume_axes(VOLUME_AABB), cube, &box, err);
}

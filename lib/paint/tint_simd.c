/* What textures and vertex colours do to a material's colour, a lane at a time. */
#include "paint/look.h"

static struct vec3
lane_of(const struct lanes3 *vectors, int lane)
{
	return vec3(vectors->x[lane], vectors->y[lane], vectors->z[lane]);
}

/* Writes each step as a sum of the triangle's edges, and takes the same sum of theirs in uv. */
static struct footprint
footprint_on_face(const struct mesh *mesh, const uint32_t face[3], const float weights[3],
                  const struct vec3 steps[2])
{
	const struct vec3 corner = vec3_load_floats(mesh->vertices + 3 * (size_t)face[0]);
	const struct vec3 first =
		vec3_sub(vec3_load_floats(mesh->vertices + 3 * (size_t)face[1]), corner);
	const struct vec3 second =
		vec3_sub(vec3_load_floats(mesh->vertices + 3 * (size_t)face[2]), corner);
	const struct vec3 area = vec3_cross(first, second),
			  normal = vec3_scale(area, 1 / vec3_dot(area, area));
	const struct vec3 to_first = vec3_cross(second, normal),
			  to_second = vec3_cross(normal, first);
	struct footprint footprint;

	for (size_t axis = 0; axis < 2; axis++) {
		const float a = mesh->uvs[2 * (size_t)face[0] + axis],
			    b = mesh->uvs[2 * (size_t)face[1] + axis],
			    c = mesh->uvs[2 * (size_t)face[2] + axis];
		const struct vec3 slope = vec3_step(vec3_scale(to_first, b - a), to_second, c - a);

		footprint.at[axis] = weights[0] * a + weights[1] * b + weights[2] * c;
		footprint.steps[0][axis] = (float)vec3_dot(slope, steps[0]);
		footprint.steps[1][axis] = (float)vec3_dot(slope, steps[1]);
	}
	return footprint;
}

static struct footprint
footprint_on_plane(struct vec3 point, const struct vec3 steps[2])
{
	return (struct footprint){
		{(float)point.x, (float)-point.z},
		{{(float)steps[0].x, (float)-steps[0].z}, {(float)steps[1].x, (float)-steps[1].z}}};
}

static void
tint_on_face(float color[3], const struct finish *finish, const struct hits *hits, int lane,
             const struct vec3 steps[2])
{
	const struct mesh *mesh = &finish->mesh;
	const uint32_t *face = mesh->faces + 3 * (size_t)hits->face[lane];
	const float weights[] = {1 - hits->u[lane] - hits->v[lane], hits->u[lane], hits->v[lane]};

	if (finish->texture) {
		const struct footprint whole = {.steps = {{1, 0}, {0, 1}}};
		const struct footprint footprint =
			mesh->uvs ? footprint_on_face(mesh, face, weights, steps) : whole;

		texture_sample(finish->texture, &footprint, color);
	}
	for (size_t channel = 0; mesh->colors && channel < 3; channel++) {
		float sum = 0;

		for (int corner = 0; corner < 3; corner++)
			sum += weights[corner] * mesh->colors[3 * (size_t)face[corner] + channel];
		color[channel] *= sum > 0 ? sum : 0;
	}
}

struct lanes3
look_tint(const struct paintwork *paintwork, int item, const struct hits *hits,
          const struct landing *landing, const struct patch *patch)
{
	const struct finish *finish = &paintwork->finishes.items[item];
	const struct lanes3 across = ray_localize(paintwork->world, item, &patch->across);
	const struct lanes3 down = ray_localize(paintwork->world, item, &patch->down);
	struct lanes3 tint = {0};

	for (unsigned bits = lanes_bits(hits->item == item); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct vec3 steps[] = {lane_of(&across, lane), lane_of(&down, lane)};
		float color[] = {1, 1, 1};

		if (finish->mesh.faces) {
			tint_on_face(color, finish, hits, lane, steps);
		} else {
			const struct footprint footprint =
				footprint_on_plane(lane_of(&landing->local, lane), steps);

			texture_sample(finish->texture, &footprint, color);
		}
		lanes3_set(&tint, lane, color[0], color[1], color[2]);
	}
	return tint;
}

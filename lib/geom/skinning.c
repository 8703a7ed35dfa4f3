#include "geom/skinning.h"

static void
add_scaled(struct affine *sum, const struct affine *map, double weight)
{
	sum->x = vec3_step(sum->x, map->x, weight);
	sum->y = vec3_step(sum->y, map->y, weight);
	sum->z = vec3_step(sum->z, map->z, weight);
	sum->origin = vec3_step(sum->origin, map->origin, weight);
}

static double
total_weight(const struct influences *influences, size_t vertex)
{
	double total = 0;

	for (size_t i = 0; i < influences->width; i++)
		total += influences->weights[vertex * influences->width + i];
	return total;
}

static void
move_vertex(struct mesh_buffer *buffer, size_t vertex, const struct affine *map)
{
	float *place = buffer->vertices.items + 3 * vertex;

	vec3_store_floats(place, affine_point(map, vec3_load_floats(place)));
	if (buffer->normals.count == 0)
		return;
	float *normal = buffer->normals.items + 3 * vertex;
	const struct affine cofactors = affine_cofactors(map);
	vec3_store_floats(normal, vec3_unit(affine_vector(&cofactors, vec3_load_floats(normal)),
	                                    vec3(0, 0, 0)));
}

void
skinning_linear(struct mesh_buffer *buffer, const struct influences *influences,
                const struct affine *palette)
{
	for (size_t vertex = 0; vertex < buffer->vertices.count / 3; vertex++) {
		const double total = total_weight(influences, vertex);
		struct affine blend = {0};

		if (!(total > 0))
			continue;
		for (size_t i = vertex * influences->width; i < (vertex + 1) * influences->width;
		     i++)
			if (influences->weights[i] != 0)
				add_scaled(&blend, &palette[influences->bones[i]],
				           influences->weights[i] / total);
		move_vertex(buffer, vertex, &blend);
	}
}

/* A stretch, and then a rigid motion. */
struct screw {
	struct affine stretch;
	struct quat real, dual;
};

static struct screw
screw_of(const struct affine *map)
{
	const struct quat turn = affine_rotation(map), back = quat_inverse(turn);
	const struct vec3 half = vec3_scale(map->origin, 0.5);

	return (struct screw){{quat_rotate(back, map->x),
	                       quat_rotate(back, map->y),
	                       quat_rotate(back, map->z),
	                       {0, 0, 0}},
	                      turn,
	                      quat_mul((struct quat){0, half.x, half.y, half.z}, turn)};
}

static struct quat
quat_step(struct quat a, struct quat b, double factor)
{
	return (struct quat){a.w + b.w * factor, a.x + b.x * factor, a.y + b.y * factor,
	                     a.z + b.z * factor};
}

static struct affine
blend_screws(const struct screw *screws, const struct influences *influences, size_t vertex,
             double total)
{
	struct screw sum = {0};

	for (size_t i = vertex * influences->width; i < (vertex + 1) * influences->width; i++) {
		const double weight = influences->weights[i] / total;

		if (weight == 0)
			continue;
		const struct screw *screw = &screws[influences->bones[i]];
		const double short_way = quat_dot(sum.real, screw->real) < 0 ? -weight : weight;
		add_scaled(&sum.stretch, &screw->stretch, weight);
		sum.real = quat_step(sum.real, screw->real, short_way);
		sum.dual = quat_step(sum.dual, screw->dual, short_way);
	}
	const struct quat half = quat_mul(sum.dual, quat_inverse(sum.real));
	const struct vec3 shift = vec3_scale(vec3(half.x, half.y, half.z),
	                                     2 / fmax(quat_dot(sum.real, sum.real), 1e-30));
	const struct affine rigid = affine_compose(shift, quat_unit(sum.real), vec3(1, 1, 1));
	return affine_mul(&rigid, &sum.stretch);
}

bool
skinning_dual(struct mesh_buffer *buffer, const struct influences *influences,
              const struct affine *palette, size_t bone_count, struct error *err)
{
	struct screw *screws = memory_new(bone_count, sizeof *screws, err);

	if (!screws)
		return false;
	for (size_t i = 0; i < bone_count; i++)
		screws[i] = screw_of(&palette[i]);
	for (size_t vertex = 0; vertex < buffer->vertices.count / 3; vertex++) {
		const double total = total_weight(influences, vertex);

		if (!(total > 0))
			continue;
		const struct affine blend = blend_screws(screws, influences, vertex, total);
		move_vertex(buffer, vertex, &blend);
	}
	free(screws);
	return true;
}

static void
add_offsets(float *values, const float *offsets, const struct morph *morph, float weight)
{
	for (size_t i = 0; i < morph->count; i++)
		for (size_t axis = 0; axis < 3; axis++)
			values[3 * (morph->indices ? morph->indices[i] : i) + axis] +=
				weight * offsets[3 * i + axis];
}

void
skinning_morph(struct mesh_buffer *buffer, const struct morph *morph, float weight)
{
	if (morph->offsets && weight != 0)
		add_offsets(buffer->vertices.items, morph->offsets, morph, weight);
	if (morph->normals && weight != 0 && buffer->normals.count > 0)
		add_offsets(buffer->normals.items, morph->normals, morph, weight);
}

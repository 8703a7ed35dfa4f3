#include "soft/setting.h"

#include <string.h>

#include "math/noise.h"

/* In the lengths of a node's own space. */
#define BLOWN_UP 1e11f

struct affine
setting_pose(const struct setting *setting, const struct thing *node)
{
	const struct affine *pose = &node->pose.world;
	const double unit = setting->unit;

	return (struct affine){vec3_scale(pose->x, unit), vec3_scale(pose->y, unit),
	                       vec3_scale(pose->z, unit), vec3_scale(pose->origin, unit)};
}

double
setting_scale(const struct setting *setting, const struct thing *node)
{
	return setting->unit * affine_mean_scale(&node->pose.world);
}

uint64_t
setting_seed_by_name(uint64_t seed, const struct thing *thing)
{
	return noise_seed_bytes(seed, thing->name, strlen(thing->name));
}

size_t
setting_anchor(struct setting *setting, struct thing *node, struct error *err)
{
	const struct affine pose = setting_pose(setting, node);
	const struct anchor anchor = {node, pose, pose, .body = NO_BODY};

	return list_push(&setting->anchors, anchor, err) ? setting->anchors.count - 1 : NO_ANCHOR;
}

/* What is left to change once it has turned, such as its scale, does so evenly. */
static struct affine
between(const struct affine *from, const struct affine *to, double share)
{
	struct affine pose = *from;

	pose.origin = vec3_mix(from->origin, to->origin, share);
	if (vec3_equal(from->x, to->x) && vec3_equal(from->y, to->y) && vec3_equal(from->z, to->z))
		return pose;
	const struct vec3 spin =
		quat_spin(quat_mul(affine_rotation(to), quat_inverse(affine_rotation(from))));
	const struct affine on =
		affine_rigid(vec3(0, 0, 0), quat_from_spin(vec3_scale(spin, share)));
	const struct affine back =
		affine_rigid(vec3(0, 0, 0), quat_from_spin(vec3_scale(spin, share - 1)));

	pose.x = vec3_mix(affine_vector(&on, from->x), affine_vector(&back, to->x), share);
	pose.y = vec3_mix(affine_vector(&on, from->y), affine_vector(&back, to->y), share);
	pose.z = vec3_mix(affine_vector(&on, from->z), affine_vector(&back, to->z), share);
	return pose;
}

struct affine
setting_anchor_pose(const struct setting *setting, size_t anchor, double share)
{
	const struct anchor *held = &setting->anchors.items[anchor];

	if (held->body == NO_BODY)
		return between(&held->from, &held->to,
		               held->is_live
		                       ? share
		                       : setting->from + (setting->to - setting->from) * share);
	const struct affine pose = surroundings_pose(&setting->surroundings, held->body, share);

	return affine_mul(&pose, &held->local);
}

size_t
setting_anchor_body(const struct setting *setting, size_t anchor)
{
	return setting->anchors.items[anchor].body;
}

/* A node with no extent in some direction has nothing to show, so its points go to its origin. */
static bool
take_inward(float *items, const struct affine *pose, const struct scatter *scatter)
{
	struct affine inward = {0};
	bool is_sound = true;

	if (!affine_invert(pose, &inward))
		inward = (struct affine){0};
	if (scatter->are_directions)
		inward.origin = vec3(0, 0, 0);
	for (size_t i = 0, at = 0; i < scatter->count; i++, at += scatter->stride) {
		float *item = items + 3 * i;

		vec3_store_floats(item, affine_point(&inward, vec3(scatter->x[at], scatter->y[at],
		                                                   scatter->z[at])));
		is_sound &= fabsf(item[0]) + fabsf(item[1]) + fabsf(item[2]) < BLOWN_UP;
	}
	return is_sound;
}

bool
setting_publish(const struct setting *setting, struct thing *node, enum key key,
                const struct scatter *scatter, struct error *err)
{
	return setting_publish_from(setting, node, key, scatter, vec3(0, 0, 0), err);
}

bool
setting_publish_from(const struct setting *setting, struct thing *node, enum key key,
                     const struct scatter *scatter, struct vec3 origin, struct error *err)
{
	struct affine pose = setting_pose(setting, node);
	struct array array;

	pose.origin = vec3_sub(pose.origin, origin);
	if (!array_create(&array, ARRAY_REALS, 3 * scatter->count, err))
		return false;
	if (take_inward(array.reals, &pose, scatter))
		return scene_set_array(setting->scene, node, key, &array, err);
	array_free(&array);
	return setting_refuse_runaway(setting, node, err);
}

void
setting_free(struct setting *setting)
{
	surroundings_free(&setting->surroundings);
	list_free(&setting->anchors);
}

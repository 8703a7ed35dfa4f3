#include "fit/rest.h"

#include <string.h>

#include "anim/aim.h"
#include "fit/posture.h"
#include "scene/settle.h"

enum { SAMPLED_ROWS = 128, SHAPING_ROUNDS = 3 };

struct builder {
	struct armature *armature;
	struct scene *scene;
	const struct cloud *cloud;
	const struct spacing *spacing;
	struct sighting *rows;
	long row_count;
};

static const struct sighting *
row_at(const struct builder *builder, long index)
{
	return builder->rows + (size_t)index * builder->cloud->points.count;
}

/* The point at which a strut is, or NO_POINT for the origin. */
static int
site_of(const struct armature *armature, int strut)
{
	while (strut != NO_STRUT && armature->struts.items[strut].point == NO_POINT)
		strut = armature->struts.items[strut].parent;
	return strut == NO_STRUT ? NO_POINT : armature->struts.items[strut].point;
}

static double
bone_length(const struct builder *builder, int strut)
{
	const struct strut *own = &builder->armature->struts.items[strut];
	const int above = site_of(builder->armature, own->parent);

	return own->point == NO_POINT || above == NO_POINT
	               ? 0
	               : spacing_span(builder->spacing, own->point, above)->length;
}

/* From a strut's parent to it, in the world. False if either end is not seen. */
static bool
find_bone(const struct builder *builder, int strut, const struct sighting *row, struct vec3 *bone)
{
	const struct strut *own = &builder->armature->struts.items[strut];
	const int above = site_of(builder->armature, own->parent);

	*bone = vec3(0, 0, 0);
	if (own->point == NO_POINT || (!own->roams && bone_length(builder, strut) == 0))
		return true;
	*bone = above == NO_POINT ? row[own->point].place
	                          : vec3_sub(row[own->point].place, row[above].place);
	return row[own->point].sight == SIGHT_SEEN &&
	       (above == NO_POINT || row[above].sight == SIGHT_SEEN);
}

/* A tip named as BVH's End Sites are becomes one again. */
static bool
is_end_site(const struct builder *builder, int strut, const char *name)
{
	const struct strut *struts = builder->armature->struts.items, *own = &struts[strut];
	const size_t length = strlen(name);

	return own->end == strut + 1 && !own->roams && length > 4 &&
	       strcmp(name + length - 4, "_end") == 0;
}

/* A joint that was not among the points is named after the first that it carries. */
static void
write_name(const struct builder *builder, const struct strut *strut, struct buffer *name)
{
	const int point = strut->named_after;

	if (point != NO_POINT && builder->cloud->points.items[point].name) {
		buffer_add_text(name, builder->cloud->points.items[point].name);
		return;
	}
	write_name(builder, strut + 1, name);
	buffer_add_text(name, "_base");
}

static void
declare_strut(const struct builder *builder, int index, struct error *err)
{
	struct strut *struts = builder->armature->struts.items, *strut = &struts[index];
	struct buffer name = {0};

	write_name(builder, strut, &name);
	if (buffer_check(&name, err))
		strut->node = scene_declare_unique(
			builder->scene,
			is_end_site(builder, index, name.bytes) ? KIND_NODE : KIND_JOINT,
			name.bytes, err);
	if (strut->parent != NO_STRUT)
		scene_set_target(builder->scene, strut->node, KEY_PARENT,
		                 struts[strut->parent].node, err);
	buffer_free(&name);
}

/* A bone that is not seen stays as it was, or as it is first seen. */
static bool
study_poses(const struct builder *builder, struct skeleton *skeleton, struct error *err)
{
	const int count = (int)builder->armature->struts.count;
	struct strut *struts = builder->armature->struts.items;
	struct vec3 bone;

	for (long at = builder->row_count; at-- > 0;)
		for (int i = 0; i < count; i++)
			if (find_bone(builder, i, row_at(builder, at), &bone) ||
			    at == builder->row_count - 1)
				struts[i].offset = bone;
	if (!scene_settle(builder->scene, err) || !skeleton_find(skeleton, builder->scene, err))
		return false;
	for (long at = 0; at < builder->row_count && !error_failed(err); at++) {
		for (int i = 0; i < count; i++)
			if (find_bone(builder, i, row_at(builder, at), &bone) || at == 0)
				scene_set_vector(builder->scene, struts[i].node, KEY_POS,
				                 at == 0 ? struts[i].offset : bone, err);
		skeleton_watch(skeleton, builder->scene, err);
	}
	skeleton_measure(skeleton);
	return !error_failed(err);
}

static struct strut *
strut_of(const struct builder *builder, const struct bone *bone)
{
	struct strut *strut = builder->armature->struts.items;

	while (strcmp(strut->node->name, bone->name) != 0)
		strut++;
	return strut;
}

/* Puts a figure over the origin, with its lowest joint on the ground. */
static void
stand(const struct builder *builder, struct strut *root)
{
	const struct strut *struts = builder->armature->struts.items;
	const struct vec3 up = scene_up(builder->scene);
	double lowest = 0;

	for (const struct strut *tip = root; tip < struts + root->end; tip++) {
		double height = 0;

		for (const struct strut *at = tip; at != root; at = &struts[at->parent])
			height += vec3_dot(at->offset, up);
		lowest = fmin(lowest, height);
	}
	root->offset = vec3_scale(up, -lowest);
}

static void
adopt_rest(const struct builder *builder, const struct aim *aim)
{
	const struct bone *bones = aim->skeleton->bones.items;
	const int count = (int)aim->skeleton->bones.count;

	for (int i = 0; i < count; i++)
		if (bones[i].is_linked)
			strut_of(builder, &bones[i])->offset = aim->bones[i].rest;
	for (int i = 0; i < count; i++) {
		const int end = aim->bones[i].end;

		if (end == NO_BONE)
			continue;
		const struct vec3 hinge = vec3_cross(aim->bones[end].rest, aim->bones[i].bend);
		strut_of(builder, &bones[bones[end].parent])->hinge = vec3_unit(hinge, hinge);
		stand(builder, strut_of(builder, &bones[bones[i].top]));
	}
}

static void
set_lengths(const struct builder *builder)
{
	const struct vec3 up = scene_up(builder->scene);

	for (int i = 0; i < (int)builder->armature->struts.count; i++) {
		struct strut *strut = &builder->armature->struts.items[i];

		if (!strut->roams)
			strut->offset =
				vec3_scale(vec3_unit(strut->offset, up), bone_length(builder, i));
	}
}

/* Bones that share a joint take the mean of their shapes, each turned back to the rest. */
static void
shape_parts(const struct builder *builder, struct posture *posture, struct vec3 *sums)
{
	const int count = (int)builder->armature->struts.count;
	struct strut *struts = builder->armature->struts.items;
	struct vec3 bone;

	memset(sums, 0, (size_t)count * sizeof *sums);
	for (long at = 0; at < builder->row_count; at++) {
		posture_guess(posture, row_at(builder, at));
		for (int i = 0; i < count; i++)
			if (!struts[i].roams && find_bone(builder, i, row_at(builder, at), &bone))
				sums[i] = vec3_add(
					sums[i],
					quat_rotate(quat_inverse(posture_base(posture, i)), bone));
	}
	for (int i = 0; i < count; i++)
		if (vec3_length(sums[i]) > 0 && vec3_length(struts[struts[i].parent].lead) == 0)
			struts[i].offset = sums[i];
	set_lengths(builder);
}

static bool
shape(const struct builder *builder, struct error *err)
{
	struct vec3 *sums = memory_new(builder->armature->struts.count, sizeof *sums, err);
	struct posture posture;

	set_lengths(builder);
	armature_prepare(builder->armature);
	if (posture_open(&posture, builder->armature, 0, err) && sums)
		for (int round = 0; round < SHAPING_ROUNDS; round++)
			shape_parts(builder, &posture, sums);
	armature_prepare(builder->armature);
	posture_free(&posture);
	free(sums);
	return !error_failed(err);
}

bool
rest_build(struct armature *armature, struct scene *scene, const struct cloud *cloud,
           const struct spacing *spacing, struct error *err)
{
	struct builder builder = {armature, scene, cloud, spacing, NULL, 0};
	struct skeleton skeleton = {0};
	struct aim aim = {0};

	builder.rows = cloud_sample(cloud, SAMPLED_ROWS, &builder.row_count, err);
	for (int i = 0; i < (int)armature->struts.count && !error_failed(err); i++)
		declare_strut(&builder, i, err);
	if (!error_failed(err) && study_poses(&builder, &skeleton, err) &&
	    aim_open(&aim, &skeleton, scene_up(scene), err)) {
		adopt_rest(&builder, &aim);
		shape(&builder, err);
	}
	for (size_t i = 0; i < armature->struts.count; i++)
		scene_set_vector(scene, armature->struts.items[i].node, KEY_POS,
		                 armature->struts.items[i].offset, err);
	aim_free(&aim);
	skeleton_free(&skeleton);
	free(builder.rows);
	return !error_failed(err);
}

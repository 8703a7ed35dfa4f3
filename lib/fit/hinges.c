#include "fit/hinges.h"

#include "fit/posture.h"

enum { SAMPLED_ROWS = 128 };

#define SHORTEST_LIMB 0.08 /* as a share of the size */
#define LEAST_BEND 0.1     /* the mean sine */
#define LEAST_ACCORD 0.7   /* how nearly the bends must agree, up to 1 */

/* The normals of the plane of a joint's two bones, in its own axes at rest. */
struct bends {
	struct vec3 sum;
	double total;
	double limb; /* the shorter of the two bones, or 0 if it cannot be a hinge */
};

static double
shorter_bone(const struct armature *armature, const struct strut *strut)
{
	if (strut->roams || strut->parent == NO_STRUT || strut->type != JOINT_BALL)
		return 0;
	const struct strut *above = &armature->struts.items[strut->parent];
	if (above->type != JOINT_BALL || vec3_length(above->lead) == 0)
		return 0;
	return fmin(vec3_length(strut->offset), vec3_length(strut->lead));
}

static void
watch(const struct posture *posture, struct bends *bends)
{
	for (size_t i = 0; i < posture->armature->struts.count; i++) {
		const struct strut *strut = &posture->armature->struts.items[i];

		if (bends[i].limb == 0)
			continue;
		const struct vec3 upper = quat_rotate(quat_inverse(strut->rest), strut->offset);
		const struct vec3 lower = quat_rotate(posture->joints[i].bend, strut->lead);
		const struct vec3 normal =
			vec3_cross(vec3_unit(upper, upper), vec3_unit(lower, lower));

		bends[i].sum = vec3_add(bends[i].sum, normal);
		bends[i].total += vec3_length(normal);
	}
}

/* A collar bone may outdo a forearm by a little, so of two neighbours the lower is favoured. */
static bool
is_mid_limb(const struct armature *armature, const struct bends *bends, int index)
{
	const double limb = bends[index].limb;

	return limb > SHORTEST_LIMB * armature->size &&
	       limb >= 0.8 * bends[armature->struts.items[index].parent].limb &&
	       bends[index + 1].limb < 0.8 * limb;
}

/* Without a point to show it, a knee juts out as the foot under it does, and an elbow backward. */
static struct vec3
assume_hinge(const struct strut *strut, struct vec3 up)
{
	const struct vec3 lower = vec3_unit(strut->lead, strut->lead);
	const struct vec3 foot = quat_rotate(strut[1].rest, vec3_unit(strut[1].lead, lower));
	const struct vec3 back =
		quat_rotate(quat_inverse(strut->node->pose.turn), vec3_cross(up, vec3_axis(0)));

	return vec3_cross(fabs(vec3_dot(foot, lower)) < 0.8 ? foot : back, lower);
}

/* Zero if it is none. */
static struct vec3
hinge_of(const struct strut *strut, const struct bends *bends, long rows, struct vec3 up)
{
	const bool is_steady = bends->total > LEAST_BEND * (double)rows &&
	                       vec3_length(bends->sum) > LEAST_ACCORD * bends->total;
	const struct vec3 none = {0};

	if (strut->point == NO_POINT)
		return vec3_unit(assume_hinge(strut, up), none);
	return is_steady ? vec3_unit(bends->sum, none) : none;
}

static void
choose(struct armature *armature, const struct bends *bends, long rows, struct vec3 up)
{
	struct strut *struts = armature->struts.items;

	for (int top = 0; top < (int)armature->struts.count; top = struts[top].end) {
		bool has_hinges = false;

		for (int i = top; i < struts[top].end; i++)
			has_hinges |= vec3_length(struts[i].hinge) > 0;
		for (int i = top; !has_hinges && i < struts[top].end; i++)
			if (is_mid_limb(armature, bends, i))
				struts[i].hinge = hinge_of(&struts[i], &bends[i], rows, up);
	}
	armature_prepare(armature);
}

bool
hinges_find(struct armature *armature, const struct cloud *cloud, struct vec3 up, struct error *err)
{
	long count;
	struct sighting *rows = cloud_sample(cloud, SAMPLED_ROWS, &count, err);
	struct bends *bends = memory_new(armature->struts.count, sizeof *bends, err);
	struct posture posture;

	if (posture_open(&posture, armature, 0, err) && rows && bends) {
		for (size_t i = 0; i < armature->struts.count; i++)
			bends[i].limb = shorter_bone(armature, &armature->struts.items[i]);
		for (size_t at = 0; at < (size_t)count; at++) {
			posture_guess(&posture, rows + at * cloud->points.count);
			watch(&posture, bends);
		}
		choose(armature, bends, count, up);
	}
	posture_free(&posture);
	free(bends);
	free(rows);
	return !error_failed(err);
}

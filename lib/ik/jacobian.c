#include "ik/jacobian.h"

#include <string.h>

/* Weighs a goal's reach against a radian. It gave the fewest steps on robot arms. */
#define POSITION_WEIGHT 4.0

int
jacobian_rows(const struct rig *rig)
{
	int rows = 0;

	for (size_t i = 0; i < rig->goals.count; i++)
		rows += rig->goals.items[i].turns ? 6 : 3;
	return rows;
}

static void
add_to(double rows[3], struct vec3 v, double factor)
{
	rows[0] += v.x * factor;
	rows[1] += v.y * factor;
	rows[2] += v.z * factor;
}

double
jacobian_errors(const struct rig *rig, double *errors, struct residual *worst)
{
	const int rows = jacobian_rows(rig);
	double *row = memset(errors, 0, (size_t)rows * sizeof *errors), sum = 0;

	*worst = (struct residual){0};
	for (const struct goal *goal = rig->goals.items; goal < rig->goals.items + rig->goals.count;
	     row += goal++->turns ? 6 : 3) {
		const struct bone *end = &rig->bones.items[goal->end];
		const struct vec3 way = vec3_sub(goal->position, end->world.origin);

		add_to(row, way, POSITION_WEIGHT / goal->reach);
		worst->metres = fmax(worst->metres, vec3_length(way) / rig->metre);
		if (!goal->turns)
			continue;
		const struct quat left =
			quat_near(quat_mul(goal->turn, quat_inverse(end->turn)), QUAT_IDENTITY);
		const struct vec3 axis = vec3(left.x, left.y, left.z);
		const double sine = vec3_length(axis), angle = 2 * atan2(sine, left.w);

		add_to(row + 3, axis, sine > 0 ? angle / sine : 0);
		worst->radians = fmax(worst->radians, angle);
	}
	for (int i = 0; i < rows; i++)
		sum += errors[i] * errors[i];
	return sum;
}

/* In the bone's own space. A saddle's two lie across its `axis`. */
static struct vec3
axis_of(const struct bone *bone, int freedom)
{
	if (bone->type == JOINT_BALL)
		return vec3_axis(freedom);
	if (bone->type != JOINT_SADDLE)
		return bone->axis;
	const struct vec3 first = vec3_across(bone->axis, vec3_axis(1));
	return freedom == 0 ? first : vec3_cross(bone->axis, first);
}

/* What a unit of motion about or along a bone's own axis is in the world. */
struct motion_axes {
	struct vec3 moving, turning; /* for positions, and for orientations */
};

static struct motion_axes
axes_in_world(const struct bone *bone, struct vec3 own)
{
	const struct affine *world = &bone->world;

	if (bone->is_rigid)
		return (struct motion_axes){affine_vector(world, own), affine_vector(world, own)};

	/* The bone's own scale comes after its motion, and a mirror above it reverses its turns. */
	const struct vec3 along = affine_vector(
		world, vec3(own.x / bone->scale.x, own.y / bone->scale.y, own.z / bone->scale.z));
	const double handedness = vec3_dot(world->x, vec3_cross(world->y, world->z)) *
	                          bone->scale.x * bone->scale.y * bone->scale.z;
	const double factor =
		bone->type == JOINT_SLIDER ? 1 : copysign(1, handedness) / vec3_length(along);

	return (struct motion_axes){handedness == 0 ? vec3(0, 0, 0) : vec3_scale(along, factor),
	                            quat_rotate(bone->turn, own)};
}

static void
add_column(double *column, const struct rig *rig, const struct goal *goal, const struct bone *bone,
           int freedom)
{
	const struct motion_axes axes = axes_in_world(bone, axis_of(bone, freedom));
	const struct vec3 arm =
		vec3_sub(rig->bones.items[goal->end].world.origin, bone->world.origin);
	const double share = bone->leader == RIG_NONE ? 1 : bone->ratio;
	const bool slides = bone->type == JOINT_SLIDER;

	add_to(column, slides ? vec3_scale(axes.moving, rig->metre) : vec3_cross(axes.moving, arm),
	       share * POSITION_WEIGHT / goal->reach);
	if (goal->turns && !slides)
		add_to(column + 3, axes.turning, share);
}

void
jacobian_fill(const struct rig *rig, double *columns, int rows)
{
	memset(columns, 0, (size_t)rows * (size_t)rig->freedom_count * sizeof *columns);
	for (const struct goal *goal = rig->goals.items; goal < rig->goals.items + rig->goals.count;
	     columns += goal++->turns ? 6 : 3)
		for (int i = goal->end; i != RIG_NONE; i = rig->bones.items[i].parent) {
			const struct bone *bone = &rig->bones.items[i];

			for (int freedom = 0; freedom < bone_freedoms(bone); freedom++)
				add_column(columns + (bone->freedom + freedom) * rows, rig, goal,
				           bone, freedom);
		}
}

static void
swing(struct bone *bone, const double *steps)
{
	struct vec3 spin = {0};

	for (int i = 0; i < bone_freedoms(bone); i++)
		spin = vec3_step(spin, axis_of(bone, i), steps[i]);
	struct quat turn = quat_mul(bone->setting.turn, quat_about(vec3_unit(spin, bone->axis),
	                                                           vec3_length(spin) / radians(1)));

	/* Swings one after another add up to a twist, which a saddle cannot have. */
	if (bone->type == JOINT_SADDLE)
		turn = quat_mul(turn,
		                quat_about(bone->axis,
		                           -quat_twist(quat_mul(quat_inverse(bone->given), turn),
		                                       bone->axis)));
	bone->setting.turn = quat_unit(turn);
}

void
jacobian_move(struct rig *rig, const double *steps)
{
	for (struct bone *bone = rig->bones.items; bone < rig->bones.items + rig->bones.count;
	     bone++)
		if (bone_freedoms(bone) > 1)
			swing(bone, steps + bone->freedom);
		else if (bone_freedoms(bone) == 1 && bone->leader == RIG_NONE)
			bone->setting.value =
				clamp(bone->setting.value +
			                      steps[bone->freedom] * (bone->type == JOINT_SLIDER
			                                                      ? rig->metre
			                                                      : 1 / radians(1)),
			              bone->min, bone->max);
}

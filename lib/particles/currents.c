#include "particles/currents.h"

#include "math/noise.h"

#define OCTAVES 2.5
#define GOLDEN_TURN 0.3819660113

/* Directions that are spread evenly in any short run, so that no octave favours one. */
static struct vec3
wave_direction(uint64_t seed, int which)
{
	const double height = 2 * fmod(noise_random(seed, -1) + which * EVEN_STEP_X, 1) - 1;
	const double angle = 2 * M_PI * (noise_random(seed, -2) + which * EVEN_STEP_Y);
	const double radius = sqrt(1 - height * height);

	return vec3(radius * cos(angle), height, radius * sin(angle));
}

static double
wave_fineness(int which)
{
	return exp2(OCTAVES * which / (CURRENT_WAVES - 1));
}

/*
 * Shear waves, whose sum is the curl of a potential and so neither gathers nor thins what it
 * carries. Their speeds fall with the cube root of their lengths, as Kolmogorov's do.
 */
static void
shape_eddies(struct currents *currents, uint64_t seed, double speed, double size)
{
	double power = 0;

	for (int i = 0; i < CURRENT_WAVES; i++)
		power += pow(wave_fineness(i), -2.0 / 3) / 2;
	for (int i = 0; i < CURRENT_WAVES; i++) {
		struct wave *wave = &currents->waves[i];
		const double fineness = wave_fineness(i),
			     swing = speed / cbrt(fineness) / sqrt(power);
		const double angle = 2 * M_PI * (noise_random(seed, -3) + GOLDEN_TURN * i);
		const struct vec3 along = wave_direction(seed, i);
		const struct vec3 side = vec3_across(along, vec3(0, 1, 0));

		vec3_store_floats(wave->along, vec3_scale(along, fineness / (2 * size)));
		vec3_store_floats(wave->swing,
		                  vec3_step(vec3_scale(side, swing * cos(angle)),
		                            vec3_cross(along, side), swing * sin(angle)));
		wave->pace = swing * fineness / (2 * size);
		if (!currents->has_eddies)
			wave->turns = noise_random(seed, i);
	}
}

static bool
acts_on(const struct thing *node, const struct thing *particles)
{
	size_t count = 0;

	if ((node->kind != KIND_VORTEX && node->kind != KIND_ATTRACTOR) || !node->pose.visible)
		return false;
	struct thing *const *chosen = thing_targets(node, KEY_TO, &count);

	for (size_t i = 0; i < count; i++)
		if (chosen[i] == particles)
			return true;
	return count == 0;
}

static void
pose_field(struct force_field *field, const struct affine *pose)
{
	vec3_store_floats(field->centre, pose->origin);
	vec3_store_floats(field->axis,
	                  vec3_unit(affine_vector(pose, field->own_axis), vec3(0, 1, 0)));
}

static struct force_field
read_field(const struct thing *node, const struct setting *setting)
{
	const double unit = setting->unit;
	const struct affine pose = setting_pose(setting, node);
	struct force_field field = {
		.is_vortex = node->kind == KIND_VORTEX,
		.radius = (float)(thing_real_or(node, KEY_RADIUS, 0.5 / unit) * unit),
		.strength = (float)thing_real(node, KEY_STRENGTH),
		.nearness = (float)(1 / (thing_real_or(node, KEY_REACH, INFINITY) * unit)),
	};

	if (field.is_vortex) {
		field.own_axis = thing_vector_or(node, KEY_AXIS, scene_up(setting->scene));
		field.speed = (float)(thing_real_or(node, KEY_SPEED, 2 / unit) * unit);
		field.pull = (float)(thing_real(node, KEY_PULL) * unit);
		field.lift = (float)(thing_real(node, KEY_LIFT) * unit);
	}
	pose_field(&field, &pose);
	return field;
}

bool
currents_heed(struct currents *currents, const struct thing *particles, uint64_t seed,
              struct setting *setting, struct error *err)
{
	const double unit = setting->unit, speed = thing_real(particles, KEY_TURBULENCE) * unit;

	if (speed > 0)
		shape_eddies(currents, seed, speed,
		             thing_real_or(particles, KEY_SIZE, 0.5 / unit) * unit);
	currents->has_eddies = speed > 0;
	currents->fields.count = 0;
	for (size_t i = 0; i < setting->scene->nodes.count; i++) {
		struct thing *node = setting->scene->nodes.items[i];

		if (!acts_on(node, particles))
			continue;
		struct force_field field = read_field(node, setting);

		field.anchor = setting_anchor(setting, node, err);
		if (field.anchor == NO_ANCHOR || !list_push(&currents->fields, field, err))
			return false;
	}
	return true;
}

void
currents_place(struct currents *currents, const struct setting *setting, double share)
{
	for (size_t i = 0; i < currents->fields.count; i++) {
		struct force_field *field = &currents->fields.items[i];
		const struct affine pose = setting_anchor_pose(setting, field->anchor, share);

		pose_field(field, &pose);
	}
}

void
currents_flow(struct currents *currents, struct vec3 velocity, double seconds)
{
	for (int i = 0; currents->has_eddies && i < CURRENT_WAVES; i++) {
		struct wave *wave = &currents->waves[i];
		const double pace = wave->pace - vec3_dot(vec3_load_floats(wave->along), velocity);

		wave->turns = fmod(wave->turns + pace * seconds, 1);
		wave->phase = (float)wave->turns;
	}
}

void
currents_free(struct currents *currents)
{
	list_free(&currents->fields);
}

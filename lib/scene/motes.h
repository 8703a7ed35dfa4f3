/* The points of a cloud as they are drawn: each with the size and colour of its age and its id. */
#pragma once

#include "scene/cloud.h"
#include "scene/dye.h"
#include "scene/form.h"

/* Values at even steps from birth to death. */
struct ramp {
	const float *values;
	size_t count; /* of steps, which may be 0 */
};

/* It borrows the cloud's arrays, which must not have been left packed. All is in its own space. */
struct motes {
	enum cloud_drawing drawing;
	size_t count;
	const float *points;
	const uint32_t *ids; /* it and the next three may be NULL */
	const float *ages, *velocities, *turns;

	struct ramp sizes, colors, opacities, glows;
	float radius, vary, vary_color;
	float opacity; /* without a ramp */
};

struct motes motes_of(const struct thing *cloud);

static inline uint32_t
motes_id(const struct motes *motes, size_t index)
{
	return motes->ids ? motes->ids[index] : (uint32_t)index;
}

static inline struct vec3
motes_point(const struct motes *motes, size_t index)
{
	return vec3_load_floats(motes->points + 3 * index);
}

/* What a point's id is drawn on for. */
enum mote_trait {
	TRAIT_SIZE,
	TRAIT_SHADE,
	TRAIT_HUE,
	TRAIT_ROLL = TRAIT_HUE + 3,
	TRAIT_OUTLINE,
	TRAIT_DRIFT
};

/* From 0 up to 1, and the same all its life. */
static inline float
mote_chance(uint32_t id, enum mote_trait trait)
{
	uint64_t bits = ((uint64_t)id << 8 | trait) * UINT64_C(0x9e3779b97f4a7c15) + 0x632be5ab;

	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
	return (float)(int32_t)(bits >> 40) * 0x1p-24f;
}

/* The factor on a point's radius, or on the size of its instance. */
float motes_size(const struct motes *motes, size_t index);

struct dye motes_dye(const struct motes *motes, size_t index);

/* Whether any point's dye does anything. */
bool motes_are_dyed(const struct motes *motes);

/* Where a point's instance stands. `up` is in the cloud's space, and `world_up` the scene's. */
struct affine motes_map(const struct motes *motes, size_t index, struct vec3 up,
                        struct vec3 world_up);

/* Whether a point of some age would glow by the cloud's own keys. */
bool motes_glow(const struct thing *cloud);

/*
 * A form with no faces, whose vertices are the corners of the box around the cloud; NULL on error.
 * It lasts until the scene changes.
 */
const struct form *motes_outline(struct thing *cloud, struct error *err);

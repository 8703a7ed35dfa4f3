/* Poses of the thing that clips are played on, to be mixed before the real scene sees them. */
#pragma once

#include "anim/puppet.h"

enum { MIXER_POSES = 3 };

/* Empty when zeroed. Things are known by their index, which is the same in every pose. */
struct mixer {
	struct scene poses[MIXER_POSES]; /* copies, as made by puppet_copy */
	LIST(struct mixer_slot) slots;   /* the keys that some clip moves */
};

bool mixer_open(struct mixer *mixer, const struct scene *scene, const struct thing *node,
                struct error *err);

/* Notes that a clip moves the key like this one. The scene gives the value that it has at rest. */
bool mixer_claim(struct mixer *mixer, size_t index, const struct value *like,
                 const struct scene *scene, struct error *err);

/* Returns a pose to rest. */
bool mixer_reset(const struct mixer *mixer, struct scene *pose, struct error *err);

/* Moves a pose this share of the way to another. What cannot blend changes half way. */
bool mixer_blend(const struct mixer *mixer, struct scene *pose, const struct scene *other,
                 double share, struct error *err);

/* Sets the keys of the real things. */
bool mixer_publish(const struct mixer *mixer, const struct scene *pose, struct scene *scene,
                   struct error *err);

void mixer_free(struct mixer *mixer);

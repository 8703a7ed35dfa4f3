/* What is kept of each joint from one frame to the next, and the pose that a frame starts from. */
#pragma once

#include "ik/rig.h"

/* A setting that was found, with the one that the input gave at the time. */
struct solution {
	struct setting given, found;
};

/* A rig with goals of partial weight is solved without them and with them, and the two are mixed.
 */
enum pass { PASS_FIRM, PASS_ALL, PASS_MIXED, PASS_COUNT };

struct past {
	uint64_t id;
	struct setting declared;
	bool is_animated; /* the input has moved it */

	uint64_t tick; /* when it was last solved; the rest is as of then */
	struct solution solutions[PASS_COUNT];
	struct vec3 blended;
	bool has_missed;

	/* How it was set when its limb was last well bent, and the limb's slack then and since. */
	struct solution bent;
	double bent_slack, slack;

	/* Of the top of a re-rooted rig. */
	uint64_t planted;
	struct footing footing; /* or of a goal, in the world */

	double weight; /* of a goal */
};

/* Empty when zeroed. */
struct recall {
	LIST(struct past) pasts; /* by id */
	uint64_t last_id;
	uint64_t tick;        /* this frame's */
	uint64_t usable_tick; /* that of the solutions that it may start from */
};

/* Call it after the declarations, and in every frame. A cold frame starts from the given pose. */
bool recall_begin(struct recall *recall, const struct scene *scene, bool is_cold,
                  struct error *err);

/* Makes one if there is none, which moves the others. NULL only on error. */
struct past *recall_find(struct recall *recall, const struct thing *node, struct error *err);

/* Tells a rig how its goals have changed since the frame before, and takes note of them. */
bool recall_goals(struct recall *recall, struct rig *rig, struct error *err);

/* What is known of the frame before. */
enum lead { LEAD_NONE, LEAD_MET, LEAD_MISSED };

/* Sets the links' starting pose and how much they prefer their own, and the anchor's footing. */
enum lead recall_start(const struct recall *recall, struct rig *rig, enum pass pass);

/* Takes note of the rig's settings. */
void recall_keep(const struct recall *recall, const struct rig *rig, enum pass pass);

/* Lets the next frame use what is kept. The rig must be posed as all its goals would have it. */
void recall_close(const struct recall *recall, const struct rig *rig, bool has_missed);

void recall_free(struct recall *recall);

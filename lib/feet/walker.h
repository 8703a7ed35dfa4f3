/* A figure with feet, and what is learnt of it. Lengths are in the scene's unit. */
#pragma once

#include "anim/leg.h"
#include "feet/tape.h"

/* The joints of a leg. Those from the ankle on are in the order of the foot's points. */
enum leg_joint { LEG_HIP, LEG_KNEE, LEG_ANKLE, LEG_TOE, LEG_TIP, LEG_JOINT_COUNT };

enum reading { READING_BEFORE, READING_AFTER, READING_COUNT };

/* What gauge.h has measured of a foot. */
struct gauge {
	double slide, depth;
	struct vec3 places[POINT_COUNT]; /* in the last frame */
	bool was_held[POINT_COUNT];
};

struct foot {
	const char *names[LEG_JOINT_COUNT]; /* borrowed; NULL for points that it lacks */
	enum point last;       /* of those it has; the rest are taken to be there too */
	struct vec3 bend_axis; /* see struct leg */
	struct tape tape;
	long contacts;
	struct gauge gauges[READING_COUNT];
};

struct walker {
	char *root; /* the node that carries the whole figure */
	LIST(struct foot) feet;
	double leg; /* the length of its longest, which all tolerances follow */
	struct vec3 up;
	double fps;
	long frames;

	double floor; /* the height of its lowest joints, as they come */
	double lift;  /* how far it is raised to stand on the real floor */
	bool treads;  /* it walks on the spot, in some shot */
	long glides;  /* contacts that slide too far to be held */
};

typedef LIST(struct walker) walker_list;

/* A foot's nodes in the present frame, with NULL for points that it lacks. False if any is gone. */
bool foot_nodes(const struct foot *foot, const struct scene *scene,
                struct thing *nodes[LEG_JOINT_COUNT]);

struct leg foot_leg(const struct foot *foot, struct thing *const nodes[LEG_JOINT_COUNT]);

/* Adds the posed scene's present frame to the tapes. */
void walker_watch(struct walker *walker, const struct scene *scene, bool is_idle);

/* Moves `shot`, which starts zeroed, to the next run of frames that are neither idle nor cut. */
bool walker_next_shot(struct walker *walker, struct span *shot);

/* The nearest whole number of frames, but at least 1. */
long walker_frames(const struct walker *walker, double seconds);

/* The height of a foot's lowest point, as it comes. */
double walker_sole(const struct walker *walker, const struct footprint *print);

void walker_free(struct walker *walker);

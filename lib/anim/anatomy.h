/* What a joint's name tells of it, in the spellings of the common rigs. */
#pragma once

enum side { SIDE_MIDDLE, SIDE_LEFT, SIDE_RIGHT };

enum part {
	PART_UNKNOWN,
	PART_ROOT,   /* may be the pelvis, or only a mark on the ground */
	PART_HELPER, /* a target or a prop, and no part of the body */
	PART_TWIST,  /* shares a limb's roll, part way along it */
	PART_PELVIS,
	PART_NECK,
	PART_HEAD,
	PART_TAIL,
	PART_HAND,
	PART_THUMB,
	PART_FINGER,
	PART_FOOT,
	PART_TOE,
};

struct anatomy {
	enum side side;
	enum part part;
};

/* Reads "LeftFoot", "foot_L", "lfoot", "Bip01 L Foot", "mixamorig:LeftFoot" and their like. */
struct anatomy anatomy_of(const char *name);

/* The mannequin of a person. */
#pragma once

#include "anim/biped.h"
#include "anim/sketch.h"

/* The most pieces, apart from one for each bone of the fingers. */
enum { HUMAN_PIECES = 40 };

/* Directions in a bone's own frame, which turn with it. */
struct bearing {
	struct vec3 along, across;
};

struct foot {
	struct bearing sole; /* forward and up when it stands flat, in the ankle's frame */
	struct bearing toes; /* the same, in the frame of the ball */
	int ball;            /* or the ankle, if there is no such joint */
	double height;       /* of the ankle above the sole */
	double length;       /* from the ankle forward to the ball */
};

struct human {
	struct biped form;
	double metre;                     /* in a figure 1.75 of them tall */
	bool is_turned;                   /* its joints have rotations, and not only places */
	double hip_width, shoulder_width; /* between the joints, in those metres */

	struct bearing head;     /* up, and forward */
	double head_rise;        /* from the joint to the middle of the head */
	struct bearing hands[2]; /* towards the fingers, and towards the thumb */
	bool has_fingers[2];
	struct foot feet[2];
};

/* Learns from the poses how head, hands and feet sit on their joints. */
void human_fit(struct human *human, const struct skeleton *skeleton, const struct biped *form,
               struct vec3 up);

/* The rotation of a joint or, if joints have none, one that goes with its link. */
struct quat human_frame(const struct human *human, const struct skeleton *skeleton,
                        const struct affine *pose, int bone);

void human_sketch(const struct human *human, const struct skeleton *skeleton,
                  const struct affine *pose, sketch *pieces);

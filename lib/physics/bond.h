/* Joints and springs between two bodies. */
#pragma once

#include "math/socket.h"
#include "physics/body.h"
#include "physics/softness.h"

enum bond_type {
	BOND_BALL,
	BOND_SADDLE,
	BOND_HINGE,
	BOND_SLIDER,
	BOND_FIXED,
	BOND_DISTANCE,
	BOND_SPRING
};

/* Each has a slot for its impulse: three for the place, three for the turn, and these. */
enum { ROW_SWING = 6, ROW_LIMIT, ROW_MOTOR, ROW_COUNT = ROW_MOTOR + 3 };

/* A frame that is fixed to a body. */
struct bond_end {
	size_t body;
	struct vec3 arm;
	struct quat turn;

	struct motion_state *state;
	struct motion_state stand_in; /* for one that is not dynamic */
};

/* The second end turns or slides in the frame of the first. */
struct bond {
	enum bond_type type;
	bool is_idle; /* it joins nothing that is dynamic, or a body to itself */
	struct bond_end ends[2];
	struct vec3 axis;
	double min, max; /* of the angle, slide, distance or twist; a spring's length is `min` */
	bool has_socket;
	struct socket socket;
	double motor, torque; /* with no torque there is no motor */
	double stiffness, damping;

	double angle;  /* a hinge's, with its whole turns */
	double behind; /* how far a motor of endless torque has slipped */
	double impulses[ROW_COUNT];
	double seconds; /* that those are for */
};

/* Call it before a step. */
void bond_prepare(struct bond *bond, struct body *bodies);

/* Gives a spring's impulse for so long, or else the last impulses again, scaled to that. */
void bond_repeat(struct bond *bond, double seconds);

/* Before bodies move it also mends errors, and afterward it takes back the speed of that. */
void bond_solve(struct bond *bond, const struct softness *softness, bool mends);

/* Call it once its bodies have moved. */
void bond_note_slip(struct bond *bond, double substep);

/* The longest substep that it can do with. */
double bond_pace(const struct bond *bond);

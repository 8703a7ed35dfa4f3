/* The ways to solve goals. */
#pragma once

enum method { METHOD_DAMPED, METHOD_TWO_LINK, METHOD_JACOBIAN, METHOD_GRADIENT };

/* Which way the closed form bends a hinge from straight. */
enum elbow { ELBOW_NEAREST, ELBOW_POSITIVE, ELBOW_NEGATIVE };

/* These end with NULL. */
extern const char *const method_names[], *const elbow_names[];

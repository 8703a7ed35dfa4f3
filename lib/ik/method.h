/* The ways to solve goals. */
#pragma once

enum method { METHOD_DAMPED, METHOD_TWO_LINK, METHOD_JACOBIAN, METHOD_GRADIENT };

/* Ends with NULL. */
extern const char *const method_names[];

#include "soft/solver.h"

const struct solver particle_solver = {.kinds = {KIND_PARTICLES, KIND_PARTICLES}};

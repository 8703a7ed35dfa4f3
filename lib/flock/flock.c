#include "soft/solver.h"

const struct solver flock_solver = {.kinds = {KIND_FLOCK, KIND_FLOCK}};

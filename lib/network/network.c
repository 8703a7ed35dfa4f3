#include "soft/solver.h"

const struct solver network_solver = {.kinds = {KIND_MASS, KIND_MATTER}};

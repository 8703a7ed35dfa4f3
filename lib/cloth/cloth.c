#include "soft/solver.h"

const struct solver cloth_solver = {.kinds = {KIND_CLOTH, KIND_ROPE}};

#include "soft/solver.h"

const struct solver pane_solver = {.kinds = {KIND_PANE, KIND_PANE}};

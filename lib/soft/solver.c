#include "soft/solver.h"

bool
solver_idle(struct troupe *troupe, struct setting *setting, struct error *err)
{
	(void)troupe;
	(void)setting;
	(void)err;
	return true;
}

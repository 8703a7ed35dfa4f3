#include "ragdoll/ragdoll.h"

bool
ragdolls_apply(struct ragdolls *ragdolls, struct scene *scene, struct error *err)
{
	(void)ragdolls, (void)scene;
	return !error_failed(err);
}

void
ragdolls_free(struct ragdolls *ragdolls)
{
	list_free(&ragdolls->made);
}

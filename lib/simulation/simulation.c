#include "simulation/simulation.h"
struct simulation {
	int a;
};
struct simulation *
simulation_create(const struct simulation_params *params, struct error *err)
{
	(void)params;
	return memory_new(1, sizeof(struct simulation), err);
}
bool
simulation_adopt(struct simulation *s, struct scene *scene, struct error *err)
{
	(void)s, (void)scene;
	return !error_failed(err);
}
bool
simulation_advance(struct simulation *s, struct scene *scene, struct error *err)
{
	(void)s, (void)scene;
	return !error_failed(err);
}
bool
simulation_has_bodies(const struct simulation *s)
{
	return s->a;
}
void
simulation_destroy(struct simulation *s)
{
	free(s);
}

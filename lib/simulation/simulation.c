#include "simulation/simulation.h"

#include "scene/joint.h"
#include "simulation/exchange.h"
#include "simulation/troupes.h"

struct simulation {
	uint64_t seed;
	roll own; /* the nodes that came with bodies not yet simulated */
	bool any_dynamic;
	struct world world;
	struct cast cast;
	struct build build;
	struct troupes troupes;
};

/* What a frame has changed, from the least to the most. */
enum news { NEWS_NONE, NEWS_OF_POSES, NEWS_OF_ALL };

struct simulation *
simulation_create(const struct simulation_params *params, struct error *err)
{
	struct simulation *simulation = memory_new(1, sizeof *simulation, err);

	if (!simulation)
		return NULL;
	simulation->seed = params->seed;
	simulation->world.params =
		(struct world_params){params->threads, params->quality, params->never_sleeps};
	simulation->build = (struct build){
		.own = &simulation->own, .world = &simulation->world, .cast = &simulation->cast};
	simulation->troupes.setting = (struct setting){
		.threads = params->threads, .quality = params->quality, .seed = params->seed};
	return simulation;
}

static bool
enrol(roll *own, uint64_t id, struct error *err)
{
	if (roll_find(own, id) != SIZE_MAX)
		return true;
	if (!list_reserve(own, own->count + 1, err))
		return false;
	size_t place = own->count++;

	for (; place > 0 && own->items[place - 1].identity > id; place--)
		own->items[place] = own->items[place - 1];
	own->items[place] = (struct entry){.identity = id};
	return true;
}

static void
forget_dropped(roll *own, const struct scene *scene)
{
	size_t kept = 0;

	for (size_t i = 0, next = 0; i < own->count; i++) {
		while (next < scene->things.count &&
		       scene->things.items[next]->id < own->items[i].identity)
			next++;
		if (next < scene->things.count &&
		    scene->things.items[next]->id == own->items[i].identity)
			own->items[kept++] = own->items[i];
	}
	own->count = kept;
}

/* Its rotation is about to be written over, and its limits are measured from that. */
static bool
note_neutral(struct scene *scene, struct thing *node, struct error *err)
{
	struct socket socket;
	double numbers[4];

	if (node->kind != KIND_JOINT || thing_int(node, KEY_TYPE) > JOINT_SADDLE ||
	    thing_find(node, KEY_NEUTRAL) || !joint_socket(node, QUAT_IDENTITY, &socket))
		return true;
	quat_store(numbers, thing_rotation(node));
	return scene_set_numbers(scene, node, KEY_NEUTRAL, numbers, err);
}

static bool
adopt_bodies(struct simulation *simulation, struct scene *scene, struct error *err)
{
	if (scene->dropped.count > 0)
		forget_dropped(&simulation->own, scene);
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing->stamp != scene->tick || thing->kind == KIND_PLANE ||
		    !thing_is_body(thing) || thing_int(thing, KEY_SIMULATED))
			continue;
		simulation->any_dynamic |= thing_int(thing, KEY_DYNAMIC);
		if (!enrol(&simulation->own, thing->id, err) || !note_neutral(scene, thing, err) ||
		    !scene_set_real(scene, thing, KEY_SIMULATED, 1, err))
			return false;
	}
	return true;
}

bool
simulation_adopt(struct simulation *simulation, struct scene *scene, struct error *err)
{
	return adopt_bodies(simulation, scene, err) &&
	       troupes_adopt(&simulation->troupes, scene, err);
}

static enum news
news_of(const struct thing *thing, uint64_t tick)
{
	const bool is_unfelt = thing->kind == KIND_CAMERA || thing->kind == KIND_LIGHT ||
	                       thing->kind == KIND_MATERIAL || thing->kind == KIND_TEXTURE ||
	                       schema_is_soft(thing->kind) ||
	                       (thing->kind >= KIND_PIN && thing->kind <= KIND_TEXELS) ||
	                       thing->kind == KIND_LINK;

	if (thing->stamp != tick || (is_unfelt && !thing->first_child && !thing_is_body(thing)))
		return NEWS_NONE;
	for (size_t i = 0; i < thing->values.count; i++) {
		const enum key key = thing->values.items[i].spec->key;
		const bool is_pose = key == KEY_POS || key == KEY_QUAT || key == KEY_ROT ||
		                     key == KEY_ANGLE || key == KEY_SLIDE;

		if (thing->values.items[i].stamp == tick && !is_pose)
			return NEWS_OF_ALL;
	}
	return NEWS_OF_POSES;
}

static enum news
find_news(const struct scene *scene)
{
	enum news most = scene->dropped.count > 0 || scene->cut ? NEWS_OF_ALL : NEWS_NONE;

	for (size_t i = 0; i < scene->things.count && most != NEWS_OF_ALL; i++) {
		const enum news news = news_of(scene->things.items[i], scene->tick);

		most = news > most ? news : most;
	}
	return most;
}

static bool
move_through(struct simulation *simulation, double frame_seconds, long slice, struct error *err)
{
	struct world *world = &simulation->world;
	size_t blown;

	if (!troupes_open(&simulation->troupes, world, err) ||
	    !world_advance(world, frame_seconds, slice, &blown, err))
		return false;
	if (blown != SIZE_MAX)
		return build_refuse(&simulation->build, simulation->cast.bodies.items[blown].node,
		                    err, "%s",
		                    "the simulation has blown up; look for a huge force, a spring "
		                    "too stiff for its mass, or joints that cannot all hold");
	return troupes_step(&simulation->troupes, slice, world_slices(world, frame_seconds), err);
}

static bool
move_on(struct simulation *simulation, enum news *news, struct error *err)
{
	struct build *build = &simulation->build;
	const double seconds = rate_time(scene_rate(build->scene), 1);
	bool is_news = false;

	if (*news != NEWS_NONE &&
	    !(build->scene->cut ? exchange_cut(build, err) : exchange_follow(build, seconds, err)))
		return false;
	troupes_aim(&simulation->troupes, build->scene);
	for (long slice = 0; slice < world_slices(&simulation->world, seconds); slice++)
		if (!move_through(simulation, seconds, slice, err))
			return false;
	if (!exchange_stop(build, err) || !exchange_publish(build, err) ||
	    !troupes_publish(&simulation->troupes, &is_news, err))
		return false;
	*news = is_news ? NEWS_OF_ALL : *news;
	return !is_news || adopt_bodies(simulation, build->scene, err);
}

static bool
rebuild(struct simulation *simulation, enum news news, struct error *err)
{
	struct world *world = &simulation->world;

	world->time = scene_time(simulation->build.scene);
	if (!build_world(&simulation->build, simulation->seed, err))
		return false;
	for (size_t i = 0; i < world->bodies.count && news == NEWS_OF_ALL; i++)
		world->bodies.items[i].is_asleep = false;
	return true;
}

bool
simulation_advance(struct simulation *simulation, struct scene *scene, struct error *err)
{
	const bool is_first = simulation->world.bodies.count == 0;
	enum news news = is_first ? NEWS_OF_ALL : find_news(scene);

	simulation->build.scene = scene;
	if (!adopt_bodies(simulation, scene, err) ||
	    (!is_first && !move_on(simulation, &news, err)) ||
	    !troupes_adopt(&simulation->troupes, scene, err))
		return false;
	if (is_first && simulation->own.count == 0 && !simulation->troupes.any)
		return true;
	return (news == NEWS_NONE || rebuild(simulation, news, err)) &&
	       troupes_heed(&simulation->troupes, &simulation->build, err);
}

bool
simulation_has_motion(const struct simulation *simulation)
{
	return simulation->any_dynamic || simulation->troupes.any_moving;
}

void
simulation_destroy(struct simulation *simulation)
{
	if (!simulation)
		return;
	list_free(&simulation->own);
	world_free(&simulation->world);
	cast_free(&simulation->cast);
	troupes_free(&simulation->troupes);
	build_free(&simulation->build);
	free(simulation);
}

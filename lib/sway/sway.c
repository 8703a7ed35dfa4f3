/*
 * The solver of texels. The tip of each upright edge is a mass on a damped spring, which the wind
 * and the motion of its root push aside. Tips meet nothing, so a frame is taken whole.
 */
#include "math/spring.h"
#include "soft/solver.h"
#include "sway/gusts.h"
#include "texel/ground.h"

/* The most that a tip leans, as a share of its height. */
#define FURTHEST 3.0

/* In the world's axes. The lean is a share of the height; the rest is in SI units. */
struct tip {
	struct vec3 lean, swing;
	struct vec3 root, velocity;
};

struct sward {
	LIST(struct ground) grounds;
	struct vec3 anchor; /* of those */
	LIST(struct tip) tips;
	LIST(float) offsets;
	long frame; /* that they were last moved to */
	int known;  /* for how many frames their roots have been, up to 2 */
};

/* Returns how many vertices they have in all. */
static size_t
find_grounds(struct sward *sward, const placements *placed, const struct thing *node, size_t *count,
             struct error *err)
{
	const struct placement *texels = placed->items, *end = texels + placed->count;
	size_t total = 0;

	while (texels < end && texels->node != node)
		texels++;
	*count = 0;
	sward->anchor = texels < end ? texels->world.origin : vec3(0, 0, 0);
	for (const struct placement *shape = placed->items; texels < end && shape < end; shape++) {
		if (!ground_is_under(placed, shape, texels))
			continue;
		if ((*count == sward->grounds.count &&
		     !list_push(&sward->grounds, (struct ground){0}, err)) ||
		    !ground_update(&sward->grounds.items[*count], shape, sward->anchor, err))
			return 0;
		total += ground_vertex_count(&sward->grounds.items[(*count)++]);
	}
	return total;
}

struct swaying {
	const struct setting *setting;
	int known;
	double seconds, drag, inertia, stiffness;
	struct spring_step step;
};

/* A new tip starts where the wind would hold it. */
static void
move_tip(const struct swaying *job, struct tip *tip, struct vec3 root, struct vec3 normal)
{
	const struct air *air = job->setting->air;
	const struct vec3 velocity =
		job->known > 0 ? vec3_scale(vec3_sub(root, tip->root), 1 / job->seconds)
			       : vec3(0, 0, 0);
	const struct vec3 felt =
		job->known > 1 ? vec3_step(air->gravity, vec3_sub(velocity, tip->velocity),
	                                   -1 / job->seconds)
			       : air->gravity;
	const struct vec3 wind =
		air->density > 0 ? vec3_sub(gusts_velocity(air, root, job->setting->time), velocity)
				 : vec3(0, 0, 0);
	struct vec3 aim = vec3_reject(
		vec3_step(vec3_scale(wind, job->drag), felt, job->inertia / USUAL_GRAVITY), normal);
	const double(*terms)[3] = job->step.terms;
	const struct vec3 lean = tip->lean, swing = tip->swing;

	aim = vec3_scale(aim, FURTHEST / sqrt(FURTHEST * FURTHEST + vec3_dot(aim, aim)));
	*tip = (struct tip){aim, {0, 0, 0}, root, velocity};
	if (job->known == 0)
		return;
	tip->lean = vec3_step(vec3_step(vec3_scale(lean, terms[0][0]), swing, terms[0][1]), aim,
	                      terms[0][2] * job->stiffness);
	tip->swing = vec3_step(vec3_step(vec3_scale(lean, terms[1][0]), swing, terms[1][1]), aim,
	                       terms[1][2] * job->stiffness);
	tip->lean = vec3_scale(tip->lean, FURTHEST / fmax(vec3_length(tip->lean), FURTHEST));
}

static struct swaying
swaying_for(const struct thing *texels, const struct setting *setting, int known)
{
	const double frequency = 2 * M_PI * thing_real(texels, KEY_FREQUENCY),
		     seconds = rate_time(scene_rate(setting->scene), 1);

	return (struct swaying){setting,
	                        known,
	                        seconds,
	                        thing_real(texels, KEY_DRAG),
	                        thing_real(texels, KEY_INERTIA),
	                        frequency * frequency,
	                        spring_step_for(frequency * frequency,
	                                        2 * thing_real(texels, KEY_DAMPING) * frequency,
	                                        seconds)};
}

static bool
move_sward(struct sward *sward, struct thing *texels, const placements *placed,
           struct setting *setting, struct error *err)
{
	size_t count, next = 0;
	const size_t total = find_grounds(sward, placed, texels, &count, err);

	if (error_failed(err) || !list_reserve(&sward->tips, total, err) ||
	    !list_reserve(&sward->offsets, 3 * total, err))
		return false;
	const bool goes_on = total == sward->tips.count && !setting->scene->cut &&
	                     sward->frame + 1 == setting->scene->frame;
	const struct swaying job = swaying_for(texels, setting, goes_on ? sward->known : 0);

	for (const struct ground *ground = sward->grounds.items;
	     count > 0 && ground < sward->grounds.items + count; ground++)
		for (size_t i = 0; i < ground->roots.count; i += 3, next++) {
			if (job.known == 0)
				sward->tips.items[next] = (struct tip){0};
			move_tip(&job, &sward->tips.items[next],
			         vec3_scale(vec3_add(sward->anchor,
			                             vec3_load_floats(ground->roots.items + i)),
			                    setting->unit),
			         vec3_load_floats(ground->normals.items + i));
			vec3_store_floats(sward->offsets.items + 3 * next,
			                  sward->tips.items[next].lean);
		}
	sward->tips.count = total;
	sward->frame = setting->scene->frame;
	sward->known = job.known < 2 ? job.known + 1 : 2;
	return scene_set_reals(setting->scene, texels, KEY_OFFSETS, sward->offsets.items, 3 * total,
	                       err);
}

static bool
move_all(struct troupe *troupe, struct setting *setting, struct error *err)
{
	placements placed = {0};

	placements_list(&placed, setting->scene, err);
	for (size_t i = 0; i < troupe->members.count && !error_failed(err); i++) {
		struct member *member = &troupe->members.items[i];

		if (thing_int(member->thing, KEY_DYNAMIC) &&
		    (member->state || (member->state = memory_new(1, sizeof(struct sward), err))))
			move_sward(member->state, member->thing, &placed, setting, err);
	}
	list_free(&placed);
	return !error_failed(err);
}

static void
free_state(void *state)
{
	struct sward *sward = state;

	if (!sward)
		return;
	for (size_t i = 0; i < sward->grounds.count; i++)
		ground_free(&sward->grounds.items[i]);
	list_free(&sward->grounds);
	list_free(&sward->tips);
	list_free(&sward->offsets);
	free(sward);
}

const struct solver sway_solver = {
	{KIND_TEXELS, KIND_TEXELS}, move_all, solver_idle, solver_idle, free_state, NULL};

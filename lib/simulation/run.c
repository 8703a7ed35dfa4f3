#include "simulation/run.h"

#include "ragdoll/ragdoll.h"
#include "spacetime/jumps.h"

/* The seconds that bodies are given when nothing says how long the clip is. */
#define USUAL_LENGTH 5

struct solvers {
	struct jumps jumps;
	struct ragdolls ragdolls;
	struct simulation *bodies;
};

static bool
adopt(struct solvers *solvers, struct timeline *timeline, struct error *err)
{
	struct scene *scene = timeline->scene;

	notes_warn_of_motion(&scene->notes, err);
	if (!jumps_adopt(&solvers->jumps, scene, err) ||
	    !ragdolls_apply(&solvers->ragdolls, scene, err) ||
	    !simulation_adopt(solvers->bodies, scene, err))
		return false;
	const double length =
		fmax(solvers->jumps.end, simulation_has_motion(solvers->bodies) ? USUAL_LENGTH : 0);

	return length == 0 || timeline_offer_length(timeline, length, err);
}

static bool
advance(struct solvers *solvers, struct scene *scene, struct error *err)
{
	return jumps_adopt(&solvers->jumps, scene, err) &&
	       jumps_apply(&solvers->jumps, scene, err) &&
	       ragdolls_apply(&solvers->ragdolls, scene, err) &&
	       simulation_advance(solvers->bodies, scene, err);
}

/* A still is written as its declarations, so its drapes must be hung by then. */
static bool
play(struct solvers *solvers, struct timeline *timeline, struct scene_writer *writer,
     struct error *err)
{
	struct scene *scene = timeline->scene;
	const bool is_still = timeline_is_still(timeline);

	if ((!is_still || advance(solvers, scene, err)) && scene_write(writer, scene, err))
		while (timeline_next(timeline, err) && (is_still || advance(solvers, scene, err)) &&
		       scene_write(writer, scene, err))
			continue;
	return !error_failed(err);
}

bool
simulate_stream(const struct simulation_params *params, const struct timeline_params *input,
                struct scene_writer *writer, struct error *err)
{
	struct solvers solvers = {.bodies = simulation_create(params, err)};
	struct timeline timeline = {0};

	if (solvers.bodies && timeline_open(&timeline, input, err) &&
	    adopt(&solvers, &timeline, err) && play(&solvers, &timeline, writer, err) &&
	    timeline_finish(&timeline, err))
		scene_write_trailer(writer, timeline.scene, err);
	simulation_destroy(solvers.bodies);
	ragdolls_free(&solvers.ragdolls);
	jumps_free(&solvers.jumps);
	timeline_close(&timeline);
	return !error_failed(err);
}

/* Reads the clip three times: to find the feet, to follow them, and to write it amended. */
#include "feet/plant.h"

#include "anim/opening.h"
#include "anim/symmetry.h"
#include "feet/amend.h"
#include "feet/census.h"
#include "feet/clearance.h"
#include "feet/contact.h"
#include "feet/floor.h"
#include "feet/gauge.h"
#include "feet/lock.h"
#include "scene/pose.h"
#include "scene/replay.h"

struct planting {
	const struct plant_params *params;
	struct replay replay;
	struct skeleton skeleton;
	struct opening opening;
	walker_list walkers;
	struct amendments amendments;
	double metre, likely_floor;
	bool has_lost_bone, measures;
};

static bool
was_animated(const struct scene *scene, struct error *err)
{
	return scene->notes.motion_count == 0 ||
	       error_set(err, "the scene has keys or tracks that were never run; put animate "
	                      "before ik --plant");
}

/* A bone that is dropped would seem to stay behind, so the study ends there. */
static bool
study_frame(struct planting *job, struct scene *scene, struct error *err)
{
	for (size_t i = 0; scene->dropped.count > 0 && i < job->skeleton.bones.count; i++)
		job->has_lost_bone |= !scene_find(scene, job->skeleton.bones.items[i].name);
	return (job->has_lost_bone && job->skeleton.pose_count > 0) ||
	       (skeleton_watch(&job->skeleton, scene, err) &&
	        opening_watch(&job->opening, &job->skeleton, scene, err));
}

static bool
record(struct planting *job, const struct timeline_params *input, struct error *err)
{
	struct timeline timeline;

	if (timeline_open(&timeline, input, err) && was_animated(timeline.scene, err) &&
	    skeleton_find(&job->skeleton, timeline.scene, err) &&
	    replay_record(&job->replay, timeline.scene, err))
		while (timeline_next(&timeline, err) && study_frame(job, timeline.scene, err) &&
		       replay_record(&job->replay, timeline.scene, err))
			continue;
	if (!error_failed(err) && timeline_finish(&timeline, err))
		replay_finish(&job->replay, timeline.scene, err);
	timeline_close(&timeline);
	return !error_failed(err);
}

static bool
find_feet(struct planting *job, struct scene *scene, struct error *err)
{
	skeleton_forget_opening(&job->skeleton, opening_length(&job->opening));
	skeleton_measure(&job->skeleton);
	symmetry_find_sides(&job->skeleton, scene_up(scene));
	scene_pose(scene);
	job->metre = scene_metre(scene);
	job->likely_floor = floor_of_scene(scene);
	return census_take(&job->walkers, job->params, &job->skeleton, scene, err);
}

static bool
follow_feet(struct planting *job, struct error *err)
{
	const long opening = opening_length(&job->opening);
	struct scene_reader reader;

	if (replay_open(&job->replay, &reader, false, err) && find_feet(job, &reader.scene, err))
		for (long frame = 0; !error_failed(err) && scene_reader_next(&reader, err);
		     frame++) {
			scene_pose(&reader.scene);
			for (size_t i = 0; i < job->walkers.count; i++)
				walker_watch(&job->walkers.items[i], &reader.scene,
				             frame < opening);
		}
	scene_reader_close(&reader);
	return !error_failed(err);
}

static void
plan(const struct planting *job, struct walker *walker, const struct error *err)
{
	for (struct span shot = {0}; walker_next_shot(walker, &shot);)
		contact_find(walker, shot);
	floor_find(walker, job->params->floor, job->likely_floor);
	for (struct span shot = {0}; walker_next_shot(walker, &shot);) {
		for (size_t i = 0; i < walker->feet.count; i++) {
			lock_foot(walker, &walker->feet.items[i], shot, !isnan(job->params->floor));
			clearance_lift_foot(walker, &walker->feet.items[i], shot);
		}
		clearance_lower_body(walker, shot);
	}
	if (walker->treads)
		error_warn(err, NOWHERE,
		           "\"%.60s\" walks on the spot, so its feet keep pace with a treadmill",
		           walker->root);
	if (walker->glides > 0)
		error_warn(err, NOWHERE,
		           "\"%.60s\" glides too far for its feet to be held throughout",
		           walker->root);
}

static bool
amend_frame(struct planting *job, struct scene *scene, long frame, struct error *err)
{
	amend_resume(&job->amendments, scene);
	scene_pose(scene);
	for (size_t i = 0; i < job->walkers.count; i++) {
		struct walker *walker = &job->walkers.items[i];

		if (job->measures)
			gauge_watch(walker, READING_BEFORE, scene, frame);
		if (!amend_walker(&job->amendments, walker, scene, frame, err))
			return false;
		if (job->measures)
			gauge_watch(walker, READING_AFTER, scene, frame);
	}
	return !error_failed(err);
}

/* A still's declarations are its frame, so they are written only once they are amended. */
static bool
perform(struct planting *job, struct scene_writer *writer, struct error *err)
{
	struct scene_reader reader;
	struct scene *scene = &reader.scene;

	if (replay_open(&job->replay, &reader, writer->plain, err) &&
	    (!reader.has_frames || scene_write(writer, scene, err)))
		for (long frame = 0; scene_reader_next(&reader, err); frame++)
			if (!amend_frame(job, scene, frame, err) ||
			    (!reader.has_frames && !scene_write(writer, scene, err)) ||
			    !scene_write(writer, scene, err) ||
			    !amend_undo(&job->amendments, scene, err))
				break;
	if (!error_failed(err))
		scene_write_trailer(writer, scene, err);
	scene_reader_close(&reader);
	return !error_failed(err);
}

static void
planting_free(struct planting *job)
{
	for (size_t i = 0; i < job->walkers.count; i++)
		walker_free(&job->walkers.items[i]);
	list_free(&job->walkers);
	amend_free(&job->amendments);
	opening_free(&job->opening);
	skeleton_free(&job->skeleton);
	replay_free(&job->replay);
}

bool
plant_stream(const struct plant_params *params, const struct timeline_params *input,
             struct scene_writer *writer, struct spool *report, struct error *err)
{
	struct planting job = {.params = params, .measures = report != NULL};
	struct buffer table = {0};

	if (record(&job, input, err) && follow_feet(&job, err))
		for (size_t i = 0; i < job.walkers.count; i++)
			plan(&job, &job.walkers.items[i], err);
	if (!error_failed(err) && perform(&job, writer, err) && report) {
		gauge_report(&job.walkers, job.metre, &table);
		spool_send(report, &table, err);
	}
	buffer_free(&table);
	planting_free(&job);
	return !error_failed(err);
}

#include "collide/collide.h"

#include "base/spool.h"
#include "collide/exhibit.h"
#include "collide/tint.h"
#include "scene/reader.h"
#include "scene/writer.h"
#include "stream/cell.h"

const char *const broad_names[] = {"tree", "grid", "octree", NULL};

enum { SEND_BYTES = 1 << 16 };

struct job {
	const struct collide_params *params;
	struct scene_reader reader;
	struct roster roster;
	struct finder finder;

	struct scene_writer writer; /* a table goes to its series too */
	struct buffer text;
	struct tint tint;
	struct exhibit exhibit;
	struct spool stats;
	bool has_had_work;    /* a pair to try, or a mesh to draw */
	struct error verdict; /* the first collision */
};

static bool
check_params(const struct collide_params *params, struct error *err)
{
	const bool shows_level = params->level >= 0;

	if (params->lists && (params->query != QUERY_ALL || params->tints || shows_level))
		return error_misuse(err, "--list is for the table of --query all");
	if (isfinite(params->within) && params->query != QUERY_DISTANCE)
		return error_misuse(err, "--within is for --query distance");
	if (shows_level && (params->tints || params->checks || params->stats))
		return error_misuse(
			err, "--level makes no query, so it has nothing to tint, check or count");
	if (params->tints &&
	    (params->range.first > 0 || params->range.last < LONG_MAX || params->range.step > 1))
		return error_misuse(err, "--tint passes on every frame; give -r to the renderer");
	return true;
}

/* With --within, a near miss counts. */
static bool
is_collision(const struct job *job, const struct finding *finding)
{
	return job->params->query != QUERY_DISTANCE || finding->meeting.value == 0 ||
	       isfinite(job->params->within);
}

static void
judge(struct job *job, const struct finding *finding)
{
	if (job->params->checks && is_collision(job, finding) && !error_failed(&job->verdict))
		error_set(&job->verdict, "\"%.60s\" %s \"%.60s\" in frame %ld",
		          finding->a->owner->name,
		          job->params->query == QUERY_DISTANCE && finding->meeting.value > 0
		                  ? "is too near"
		                  : "touches",
		          finding->b->owner->name, job->reader.scene.frame);
}

static void
add_row(struct job *job, const struct finding *finding, const double *numbers, size_t count)
{
	buffer_add_number(&job->text, (double)job->reader.scene.frame);
	cell_add_name(&job->text, finding->a->owner->name);
	cell_add_name(&job->text, finding->b->owner->name);
	for (size_t i = 0; i < count; i++)
		cell_add_number(&job->text, numbers[i]);
	buffer_add_char(&job->text, '\n');
}

static double
value_of(const struct job *job, const struct finding *finding)
{
	const struct scene *scene = &job->reader.scene;
	const double value = finding->meeting.value;

	if (job->params->query != QUERY_TIME)
		return value;
	if (value == 1)
		return scene_time(scene);

	const double before = rate_time(scene_rate(scene), scene->frame - 1);

	return before + value * (scene_time(scene) - before);
}

static bool
write_finding(void *context, const struct finding *finding, struct error *err)
{
	struct job *job = context;

	judge(job, finding);
	if (!job->params->lists)
		add_row(job, finding, (const double[]){value_of(job, finding)}, 1);
	for (size_t i = 0; i < finding->meeting.touches.count; i++) {
		const struct touch *touch = &finding->meeting.touches.items[i];

		add_row(job, finding,
		        (const double[]){(double)touch->faces[0], (double)touch->faces[1],
		                         touch->at.x, touch->at.y, touch->at.z},
		        5);
	}
	return job->text.length < SEND_BYTES ||
	       output_send(&job->writer.series.output, &job->text, err);
}

static bool
write_table(struct job *job, struct error *err)
{
	struct series *series = &job->writer.series;

	if (!series_begin(series, job->reader.scene.frame, err))
		return false;
	if (series->fresh)
		buffer_add_text(&job->text, job->params->lists
		                                    ? "frame\ta\tb\tface_a\tface_b\tx\ty\tz\n"
		                                    : "frame\ta\tb\tvalue\n");
	return finder_run(&job->finder, &job->roster, write_finding, job, err) &&
	       output_send(&series->output, &job->text, err) && series_end(series, err);
}

static bool
mark_finding(void *context, const struct finding *finding, struct error *err)
{
	struct job *job = context;

	(void)err;
	judge(job, finding);
	if (is_collision(job, finding)) {
		tint_mark(&job->tint, finding->a->owner);
		tint_mark(&job->tint, finding->b->owner);
	}
	return true;
}

/* The declarations of a still wait for its one frame. */
static bool
write_scene(struct job *job, const struct scene *scene, struct error *err)
{
	return (job->reader.has_frames || scene_write(&job->writer, scene, err)) &&
	       scene_write(&job->writer, scene, err);
}

static bool
write_tinted(struct job *job, struct error *err)
{
	struct scene *scene = &job->reader.scene;

	return tint_begin(&job->tint, scene, err) &&
	       finder_run(&job->finder, &job->roster, mark_finding, job, err) &&
	       tint_apply(&job->tint, scene, err) && write_scene(job, scene, err) &&
	       tint_lift(&job->tint, scene, err);
}

static bool
add_stats(struct job *job, struct error *err)
{
	const struct finder_counts *counts = &job->finder.counts;
	const uint64_t numbers[] = {
		job->roster.now.objects.count, counts->pairs,  counts->volume_tests,
		counts->triangle_tests,        counts->builds, counts->refits};

	if (spool_size(&job->stats) == 0)
		buffer_add_text(
			&job->text,
			"frame\tobjects\tpairs\tvolume_tests\ttriangle_tests\tbuilds\trefits\n");
	buffer_print(&job->text, "%ld", job->reader.scene.frame);
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		buffer_print(&job->text, "\t%llu", (unsigned long long)numbers[i]);
	buffer_add_char(&job->text, '\n');
	return spool_send(&job->stats, &job->text, err);
}

/* The time of contact needs the frame before a chosen one too. */
static bool
take_frame(struct job *job, struct error *err)
{
	const struct collide_params *params = job->params;
	struct scene *scene = &job->reader.scene;

	if (!range_has(params->range, scene->frame))
		return !job->roster.params.sweeps || !range_has(params->range, scene->frame + 1) ||
		       roster_update(&job->roster, scene, err);
	if (!roster_update(&job->roster, scene, err))
		return false;
	job->has_had_work = job->has_had_work ||
	                    (params->level >= 0 ? job->roster.shells.count > 0
	                                        : roster_has_pair(&job->roster, params->self));
	if (params->level >= 0)
		return exhibit_update(&job->exhibit, scene, &job->roster, err) &&
		       write_scene(job, &job->exhibit.scene, err);
	return (params->tints ? write_tinted : write_table)(job, err) &&
	       (!params->stats || add_stats(job, err));
}

static bool
begin_output(struct job *job, struct error *err)
{
	struct scene *scene = &job->reader.scene;

	if (job->params->tints)
		return tint_open(&job->tint, scene, err) &&
		       (!job->reader.has_frames || scene_write(&job->writer, scene, err));
	if (job->params->level < 0)
		return true;
	if (!exhibit_open(&job->exhibit, scene, err))
		return false;
	if (job->params->range.last < LONG_MAX || job->params->range.step > 1)
		scene_unset(&job->exhibit.scene.clip, KEY_FRAMES);
	return !job->reader.has_frames || scene_write(&job->writer, &job->exhibit.scene, err);
}

static void
warn_if_idle(const struct job *job, const struct error *err)
{
	if (*job->roster.cloud)
		error_warn(err, NOWHERE,
		           "particles, flocks and matter are not tested, as with \"%s\"",
		           job->roster.cloud);
	if (roster_warn_of_names(&job->roster, err) || job->has_had_work)
		return;
	if (job->params->level >= 0)
		error_warn(err, NOWHERE,
		           "--level found no mesh, and solids have no volumes to draw");
	else
		error_warn(err, NOWHERE, "there was never a pair of objects to test");
}

/* After a collision, a failure here can only be a warning. */
static void
save_stats(const struct job *job, struct error *err)
{
	struct error own = {0};

	if (!spool_save(&job->stats, job->params->stats, error_failed(err) ? &own : err) &&
	    error_failed(&own))
		error_warn(err, NOWHERE, "%s", own.message);
}

static void
finish(struct job *job, struct error *err)
{
	const struct collide_params *params = job->params;

	if (params->tints && !error_failed(err))
		scene_write_trailer(&job->writer, &job->reader.scene, err);
	roster_check_names(&job->roster, &job->reader.scene, err);

	const bool is_whole = !error_failed(err);

	if (is_whole)
		warn_if_idle(job, err);

	/* A collision leaves no output file for make to think fresh, but the counts are kept. */
	if (is_whole && error_failed(&job->verdict))
		error_set(err, "%s", job->verdict.message);
	if (params->tints || params->level >= 0)
		scene_writer_close(&job->writer, err);
	else
		series_close(&job->writer.series, err);
	if (is_whole && params->stats)
		save_stats(job, err);
}

bool
collide_stream(const struct collide_params *params, struct error *err)
{
	const struct scene_reader_params input = {
		.paths = params->paths, .plain = params->plain, .shows_poses = true};
	struct job job = {
		params,
		.roster.params = params->roster,
		.finder = {params->query, params->lists, params->self, params->within,
	                   params->threads, simd_level(), .broad.method = params->broad},
		.writer = {.series.path = params->output, .plain = params->plain},
		.exhibit.level = params->level,
	};

	job.roster.params.sweeps = params->query == QUERY_TIME && params->level < 0;
	if (check_params(params, err) && scene_reader_open(&job.reader, &input, err) &&
	    begin_output(&job, err))
		while (scene_reader_next_within(&job.reader, params->range, err) &&
		       take_frame(&job, err))
			continue;
	finish(&job, err);
	spool_free(&job.stats);
	exhibit_free(&job.exhibit);
	tint_free(&job.tint);
	buffer_free(&job.text);
	finder_free(&job.finder);
	roster_free(&job.roster);
	scene_reader_close(&job.reader);
	return !error_failed(err);
}

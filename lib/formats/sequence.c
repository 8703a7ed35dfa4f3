#include "formats/sequence.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/path.h"
#include "scene/settle.h"

struct sequence {
	const char *pattern;
	long first, last, count;

	enum model_format format;
	struct import_params params;
	struct scene scene;

	/* Files share their materials, so each would repeat the warnings of the one before. */
	const struct error *err;
	struct buffer warnings, earlier_warnings;
};

/* The file of this frame, if there is one. The caller frees it. */
static char *
find_file(const char *pattern, long frame, struct error *err)
{
	char *path = series_name(pattern, frame, err);

	if (path && access(path, F_OK) == 0)
		return path;
	free(path);
	return NULL;
}

/* Takes note of an entry of the folder, whose number may start at this digit. */
static void
try_entry(struct sequence *sequence, const char *entry, size_t folder_length, const char *digits,
          struct error *err)
{
	const long frame = strtol(digits, NULL, 10);
	char *path = find_file(sequence->pattern, frame, err);
	const size_t length = strlen(entry);

	if (path && strncmp(path + folder_length, entry, length) == 0 &&
	    strchr("/", path[folder_length + length])) {
		if (frame >= LIMIT_FRAMES)
			error_set(err, "%s: frames can be numbered only up to %d", path,
			          LIMIT_FRAMES - 1);
		sequence->first =
			sequence->count++ == 0 || frame < sequence->first ? frame : sequence->first;
		sequence->last = frame > sequence->last ? frame : sequence->last;
	}
	free(path);
}

/* Two of the names differ only from the number on, which shows the folder that it is in. */
static bool
survey(struct sequence *sequence, struct error *err)
{
	char *one = series_name(sequence->pattern, 1111111111, err),
	     *other = series_name(sequence->pattern, 2222222222, err);
	size_t start = 0;

	while (one && other && one[start] == other[start])
		start++;
	if (one)
		one[start] = '\0';
	const size_t folder_length = one ? (size_t)(path_base(one) - one) : 0;
	char *folder = one ? path_beside(one, ".", err) : NULL;
	DIR *entries = folder ? opendir(folder) : NULL;

	for (const struct dirent *entry;
	     entries && !error_failed(err) && (entry = readdir(entries));)
		if (strlen(entry->d_name) > start - folder_length)
			try_entry(sequence, entry->d_name, folder_length,
			          entry->d_name + start - folder_length, err);
	if (entries)
		closedir(entries);
	free(one);
	free(other);
	free(folder);
	return sequence->count > 0
	               ? !error_failed(err)
	               : error_set(err, "%s: no file is numbered so", sequence->pattern);
}

static void
warn_once(const void *context, const char *message)
{
	struct sequence *sequence = *(struct sequence *const *)context;
	const char *fault = strstr(message, ": ") ? strstr(message, ": ") : message;

	if (!strstr(buffer_text(&sequence->earlier_warnings), fault))
		error_warn(sequence->err, NOWHERE, "%s", message);
	buffer_print(&sequence->warnings, "%s\n", fault);
}

static bool
read_file(struct sequence *sequence, const char *path, struct scene *model, struct error *err)
{
	struct error own = {.warn = warn_once, .context = &sequence};
	struct input input = {0};

	buffer_free(&sequence->earlier_warnings);
	sequence->earlier_warnings = sequence->warnings;
	sequence->warnings = (struct buffer){0};
	if (input_open(&input, path, &own))
		import_read(model, &input, sequence->format, &sequence->params, &own);
	input_close(&input);
	return !error_failed(&own) || error_set(err, "%s", own.message);
}

/* No record takes a key away, so a thing that has lost one must be declared anew. */
static bool
lives_on(const struct thing *thing, const struct scene *model)
{
	const struct thing *next = scene_find(model, thing->name);

	if (!next || next->kind != thing->kind)
		return false;
	for (size_t i = 0; i < thing->values.count; i++)
		if (!thing_find(next, thing->values.items[i].spec->key))
			return false;
	return true;
}

/* Takes the values over. Those that are as they were count as no change. */
static bool
take_values(struct scene *scene, struct thing *thing, struct thing *from, struct error *err)
{
	for (size_t i = 0; i < from->values.count && !error_failed(err); i++) {
		struct value *value = &from->values.items[i];

		value->where = NOWHERE;
		value->target = NULL;
		free(value->targets);
		value->targets = NULL;
		scene_set(scene, thing, value, err);
	}
	return !error_failed(err);
}

static bool
become(struct scene *scene, struct scene *model, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++)
		if (!lives_on(scene->things.items[i], model) &&
		    !scene_drop(scene, scene->things.items[i], err))
			return false;
	for (size_t i = 0; i < model->things.count; i++) {
		struct thing *from = model->things.items[i], *thing = scene_find(scene, from->name);

		if (!thing)
			thing = scene_declare(scene, from->kind, from->name, NOWHERE, err);
		if (!thing || !take_values(scene, thing, from, err))
			return false;
	}
	return scene_settle(scene, err);
}

static bool
write_declarations(struct sequence *sequence, struct scene *model, struct scene_writer *writer,
                   struct error *err)
{
	struct scene *scene = &sequence->scene;

	take_values(scene, &scene->world, &model->world, err);
	scene_set_rate(scene, rate_or_default(sequence->params.fps), err);
	scene_set_real(scene, &scene->clip, KEY_FRAMES, (double)sequence->last + 1, err);
	return !error_failed(err) && become(scene, model, err) && scene_write(writer, scene, err);
}

static bool
write_frame(struct sequence *sequence, long frame, const char *path, struct scene_writer *writer,
            struct error *err)
{
	const bool is_first = frame == sequence->first;
	struct scene model;

	scene_init(&model);
	if (read_file(sequence, path, &model, err) &&
	    (!is_first || write_declarations(sequence, &model, writer, err))) {
		scene_begin_frame(&sequence->scene, frame, false);
		if (is_first || become(&sequence->scene, &model, err))
			scene_write(writer, &sequence->scene, err);
	}
	scene_free(&model);
	return !error_failed(err);
}

bool
sequence_import(const char *pattern, enum model_format format, const struct import_params *params,
                struct scene_writer *writer, struct error *err)
{
	struct sequence sequence = {
		.pattern = pattern, .format = format, .params = *params, .err = err};

	if (!sniff_holds_meshes(format))
		return error_misuse(err, "%s: a numbered sequence must be of meshes", pattern);
	scene_init(&sequence.scene);
	sequence.params.name = "model";
	sequence.params.before = &sequence.scene;
	sequence.params.listing = NULL;
	if (survey(&sequence, err) && sequence.count <= sequence.last - sequence.first)
		error_warn(err, (struct location){.file = pattern},
		           "only %ld of the files from %ld to %ld are there; each holds until the "
		           "next",
		           sequence.count, sequence.first, sequence.last);
	for (long frame = sequence.first; frame <= sequence.last && !error_failed(err); frame++) {
		char *path = find_file(pattern, frame, err);

		if (path)
			write_frame(&sequence, frame, path, writer, err);
		free(path);
	}
	scene_free(&sequence.scene);
	buffer_free(&sequence.warnings);
	buffer_free(&sequence.earlier_warnings);
	return !error_failed(err);
}

#include "scene/loader.h"

#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/path.h"
#include "base/series.h"
#include "base/words.h"
#include "scene/settle.h"
#include "scene/spectrum.h"
#include "scene/texture.h"

/* Where a record comes from. */
struct scope {
	const struct source *source;
	struct model *model; /* or NULL */
	int depth;
};

static bool apply(struct loader *loader, const struct scope *scope, struct error *err);

static const char *
prefix_of(const struct scope *scope)
{
	return scope->model ? scope->model->prefix : NULL;
}

/* The path of file=, from the folder of the file that holds it. It lives as long as the loader. */
static const char *
resolve_path(struct loader *loader, const struct scope *scope, struct error *err)
{
	const struct value *file = thing_find(&loader->parsed, KEY_FILE);

	if (!file || !*file->text) {
		error_set(err, "%s needs file=PATH", schema_kinds[scope->source->kind].name);
		return NULL;
	}
	char *path = path_named_in(scope->source->input.name, file->text, err);
	if (!path || !list_push(&loader->paths, path, err)) {
		free(path);
		return NULL;
	}
	if (access(path, F_OK) != 0) /* Perhaps it was typed on Windows. */
		for (char *slash = path; (slash = strchr(slash, '\\'));)
			*slash = '/';
	return path;
}

/* Swaps a parsed texture's file= for the file's bytes. */
static bool
embed_texture(struct loader *loader, const struct scope *scope, struct error *err)
{
	const struct location where = scope->source->record.where;
	struct value data = {.spec = schema_key(KIND_TEXTURE, KEY_DATA), .where = where};

	if (!thing_find(&loader->parsed, KEY_FILE))
		return true;
	const char *path = resolve_path(loader, scope, err);
	if (!path || !texture_read_file(&data.array, path, where, err))
		return error_locate(err, where);
	scene_unset(&loader->parsed, KEY_FILE);
	scene_unset(&loader->parsed, KEY_DATA);
	if (list_push(&loader->parsed.values, data, err))
		return true;
	value_free(&data);
	return false;
}

static bool
embed_spectrum(struct loader *loader, const struct scope *scope, struct error *err)
{
	const struct location where = scope->source->record.where;

	if (!thing_find(&loader->parsed, KEY_FILE))
		return true;
	const char *path = resolve_path(loader, scope, err);
	return (path && spectrum_embed(&loader->parsed, path, where, err)) ||
	       error_locate(err, where);
}

/* Reads the record's fields into loader->parsed, as keys of this kind. */
static bool
parse_fields(struct loader *loader, const struct scope *scope, enum kind kind, struct error *err)
{
	const struct value_options options = {loader->leave_packed, prefix_of(scope)};

	thing_clear(&loader->parsed);
	loader->parsed.kind = kind;
	return thing_parse(&loader->parsed, &scope->source->record, &options, err) &&
	       (kind != KIND_TEXTURE || embed_texture(loader, scope, err)) &&
	       (kind != KIND_SPECTRUM || embed_spectrum(loader, scope, err));
}

static bool
set_parsed(struct loader *loader, struct thing *thing, struct error *err)
{
	for (size_t i = 0; i < loader->parsed.values.count; i++)
		if (!scene_set(loader->scene, thing, &loader->parsed.values.items[i], err))
			return false;
	return true;
}

/* Declares a name within the scope, with the keys that were parsed. */
static struct thing *
declare(struct loader *loader, const struct scope *scope, enum kind kind, const char *own_name,
        struct error *err)
{
	const struct record *record = &scope->source->record;
	char *name = value_scoped_name(prefix_of(scope), own_name, err);
	struct thing *thing =
		name ? scene_declare(loader->scene, kind, name, record->where, err) : NULL;

	free(name);
	if (thing && scope->model && thing_is_node(thing))
		scene_set_target(loader->scene, thing, KEY_PARENT,
		                 scene_find(loader->scene, scope->model->prefix), err);
	return thing && !error_failed(err) && set_parsed(loader, thing, err) ? thing : NULL;
}

/* A body record with no keys still makes a body. */
static bool
embody(struct loader *loader, const struct scope *scope, struct thing *node, struct error *err)
{
	const struct value dynamic = {.spec = schema_key(KIND_BODY, KEY_DYNAMIC),
	                              .numbers = {1},
	                              .where = scope->source->record.where};

	if (!thing_is_node(node))
		return error_at(err, dynamic.where,
		                "\"%.60s\" is a %s, and only a node can be a body", node->name,
		                schema_kinds[node->kind].name);
	return parse_fields(loader, scope, KIND_BODY, err) &&
	       (loader->parsed.values.count > 0 || thing_is_body(node) ||
	        list_push(&loader->parsed.values, dynamic, err)) &&
	       set_parsed(loader, node, err);
}

static bool
change(struct loader *loader, const struct scope *scope, struct error *err)
{
	const struct record *record = &scope->source->record;
	char *scoped =
		scope->model ? value_scoped_name(scope->model->prefix, record->name, err) : NULL;
	struct thing *thing = scene_require(loader->scene, scoped ? scoped : record->name, err);

	free(scoped);
	if (!thing)
		return error_locate(err, record->where);
	if (scope->source->kind == KIND_DROP)
		return parse_fields(loader, scope, KIND_DROP, err) &&
		       scene_drop(loader->scene, thing, err);
	if (scope->source->kind == KIND_BODY)
		return embody(loader, scope, thing, err);
	return parse_fields(loader, scope, thing->kind, err) && set_parsed(loader, thing, err);
}

static bool
skip(struct loader *loader)
{
	loader->scene->last_id += (uint64_t)thing_real(&loader->parsed, KEY_COUNT);
	loader->scene->has_skipped = true;
	return true;
}

static bool
set_world(struct loader *loader, const struct scope *scope, struct error *err)
{
	struct thing *world = scope->model ? &scope->model->world : &loader->scene->world;

	for (size_t i = 0; i < loader->parsed.values.count; i++) {
		const struct value *value = &loader->parsed.values.items[i];
		const struct value *earlier = thing_find(world, value->spec->key);

		if (earlier && value->spec->key != KEY_USER && !value_equal(earlier, value))
			error_warn(err, value->where,
			           "this world's %s replaces an earlier one; a model record would "
			           "convert between them",
			           value->spec->name);
	}
	return set_parsed(loader, world, err);
}

static bool
set_clip(struct loader *loader, const struct scope *scope, struct error *err)
{
	struct scene *scene = loader->scene;
	const struct value *fps = thing_find(&loader->parsed, KEY_FPS);
	const bool had_rate = thing_find(&scene->clip, KEY_FPS) != NULL;
	const long frames = (long)thing_real_or(&scene->clip, KEY_FRAMES, 0);

	/* A model only lends its rate to a scene that has none; its tracks tell its length. */
	if (scope->model && fps)
		scope->model->rate = value_rate(fps->numbers);
	if (scope->model)
		return !fps || had_rate || scene->framed ||
		       scene_set_rate(scene, scope->model->rate, err);

	/* A new rate keeps the length in seconds. */
	if (fps && had_rate && frames > 0) {
		const long rescaled =
			rate_rescale_count(frames, scene_rate(scene), value_rate(fps->numbers));
		scene_set_real(scene, &scene->clip, KEY_FRAMES,
		               fmin((double)rescaled, LIMIT_FRAMES), err);
	}
	return set_parsed(loader, &scene->clip, err);
}

/* A play's file has become a model, which `from` names, or else that is NULL. */
static bool
keep_as_note(struct loader *loader, const struct scope *scope, const char *from, struct error *err)
{
	const struct record *record = &scope->source->record;

	buffer_truncate(&loader->line, 0);
	record_add_word(&loader->line, record->kind);
	record_begin(&loader->line, "", record->name);
	if (from)
		record_add_field(&loader->line, "from", from);
	for (size_t i = 0; i < record->fields.count; i++) {
		const struct field *field = &record->fields.items[i];

		if (!from || !(words_equal(field->key, "file") || words_equal(field->key, "clip")))
			record_add_field(&loader->line, field->key, field->value);
	}
	return notes_add(&loader->unchecked, scope->source->kind, record->where, prefix_of(scope),
	                 &loader->line, err);
}

static bool
load_file(struct loader *loader, const struct scope *outer, const char *path, struct model *model,
          struct error *err)
{
	struct source source = {0};
	const struct scope scope = {&source, model, outer->depth + 1};
	const struct record *record = &outer->source->record;
	struct input input;

	if (scope.depth > LIMIT_INCLUDE_DEPTH)
		return error_at(
			err, record->where,
			"includes go over %d deep, which is the limit; does a file include itself?",
			LIMIT_INCLUDE_DEPTH);
	if (series_is_numbered(path) && access(path, F_OK) != 0)
		return error_at(
			err, record->where,
			"%s: a numbered sequence is frames, which %s cannot hold; name it as "
			"an operand instead",
			path, schema_kinds[outer->source->kind].name);
	if (!input_open(&input, path, err))
		return error_locate(err, record->where);
	if (source_open_for(&source, &input, record, err))
		while (source_next(&source, err) && apply(loader, &scope, err))
			continue;
	source_close(&source);
	return !error_failed(err);
}

/* Declares a node with the keys that were parsed, and reads a file under it. */
static bool
place_model(struct loader *loader, const struct scope *scope, const char *name, const char *path,
            struct error *err)
{
	scene_unset(&loader->parsed, KEY_FILE);
	scene_unset(&loader->parsed, KEY_CLIP);
	scene_unset(&loader->parsed, KEY_PARENTS);
	scene_unset(&loader->parsed, KEY_FPS);
	const struct thing *node = declare(loader, scope, KIND_NODE, name, err);
	struct model *model = node ? model_create(loader->scene, node, scope->model, err) : NULL;

	if (!model || !list_push(&loader->models, model, err)) {
		model_destroy(model);
		return false;
	}
	model->path = path;
	return load_file(loader, scope, path, model, err);
}

static bool
include(struct loader *loader, const struct scope *scope, struct error *err)
{
	const char *path = resolve_path(loader, scope, err);

	if (!path)
		return error_locate(err, scope->source->record.where);
	if (scope->source->kind == KIND_MODEL)
		return place_model(loader, scope, scope->source->record.name, path, err);
	return load_file(loader, scope, path, scope->model, err);
}

/* The file of the model that the record names, or NULL. */
static const char *
model_path(const struct loader *loader, const struct scope *scope, struct error *err)
{
	const char *name = scope->source->record.name;
	struct buffer prefix = {0};
	const char *path = NULL;

	buffer_print(&prefix, "%s%s/", scope->model ? scope->model->prefix : "", name);
	for (size_t i = 0; i < loader->models.count; i++)
		if (strcmp(loader->models.items[i]->prefix, buffer_text(&prefix)) == 0)
			path = loader->models.items[i]->path;
	buffer_free(&prefix);
	if (!path)
		error_set(err, "clip needs file=PATH, unless \"%.60s\" is a model declared above",
		          name);
	return path;
}

/* A file to play becomes a hidden model, so that a saved stream needs nothing else. */
static bool
keep_play(struct loader *loader, const struct scope *scope, struct error *err)
{
	const struct location where = scope->source->record.where;
	const bool has_file = thing_find(&loader->parsed, KEY_FILE) != NULL;
	const struct value hidden = {.spec = schema_key(KIND_NODE, KEY_VISIBLE), .where = where};
	struct buffer name = {0};

	if (!has_file && !thing_find(&loader->parsed, KEY_CLIP))
		return keep_as_note(loader, scope, NULL, err);
	if (thing_find(&loader->parsed, KEY_FROM))
		return error_at(err, where, "give either from or a file's clip, not both");
	const char *path =
		has_file ? resolve_path(loader, scope, err) : model_path(loader, scope, err);
	if (!path)
		return error_locate(err, where);
	thing_clear(&loader->parsed);
	buffer_print(&name, "%s:clip%zu", scope->source->record.name, loader->scene->things.count);
	if (buffer_check(&name, err) && list_push(&loader->parsed.values, hidden, err) &&
	    place_model(loader, scope, name.bytes, path, err))
		keep_as_note(loader, scope, name.bytes, err);
	buffer_free(&name);
	return !error_failed(err);
}

static bool
apply(struct loader *loader, const struct scope *scope, struct error *err)
{
	const enum kind kind = scope->source->kind;
	const struct location where = scope->source->record.where;

	switch (kind) {
	case KIND_SET:
	case KIND_BODY:
	case KIND_DROP:
		return change(loader, scope, err);
	case KIND_KEY:
	case KIND_TRACK:
	case KIND_PATH:
	case KIND_DRIVE:
	case KIND_USER:
		return keep_as_note(loader, scope, NULL, err);
	case KIND_SKIP:
		return parse_fields(loader, scope, kind, err) && skip(loader);
	case KIND_PLAY:
		return parse_fields(loader, scope, kind, err) && keep_play(loader, scope, err);
	case KIND_INCLUDE:
	case KIND_MODEL:
		return parse_fields(loader, scope, kind, err) && include(loader, scope, err);
	case KIND_WORLD:
	case KIND_CLIP:
		if (loader->scene->framed && !scope->model)
			return error_at(err, where, "%s belongs before the first frame",
			                schema_kinds[kind].name);
		return parse_fields(loader, scope, kind, err) &&
		       (kind == KIND_WORLD ? set_world(loader, scope, err)
		                           : set_clip(loader, scope, err));
	case KIND_FRAME:
	case KIND_END:
		return error_at(
			err, where,
			"an included file cannot hold frames; name it as an operand instead");
	default:
		return parse_fields(loader, scope, kind, err) &&
		       declare(loader, scope, kind, scope->source->record.name, err);
	}
}

bool
loader_apply(struct loader *loader, const struct source *source, struct error *err)
{
	return apply(loader, &(struct scope){.source = source}, err);
}

/* The rate of the model that a note came from; unknown if there is neither. */
static struct rate
model_rate(const struct loader *loader, const struct note *note)
{
	for (size_t i = 0; note->kind == KIND_TRACK && i < loader->models.count; i++)
		if (loader->models.items[i]->prefix == note->prefix)
			return loader->models.items[i]->rate;
	return (struct rate){0};
}

static bool
check_notes(struct loader *loader, struct error *err)
{
	struct note note = {0};
	struct motion motion = {0};

	while (notes_read(&loader->unchecked, &note, err)) {
		if (note.kind != KIND_USER) {
			motion.rate = model_rate(loader, &note);
			if (!motion_parse(&motion, loader->scene, &note, !loader->plain, err))
				break;
			buffer_truncate(&note.line, 0);
			motion_format(&motion, loader->plain, &note.line);
		}
		note.prefix = NULL;
		if (!notes_add_note(&loader->scene->notes, &note, err))
			break;
	}
	note_free(&note);
	motion_free(&motion);
	notes_clear(&loader->unchecked);
	return !error_failed(err);
}

static void
forget_models(struct loader *loader)
{
	while (loader->models.count > 0)
		model_destroy(loader->models.items[--loader->models.count]);
}

bool
loader_finish(struct loader *loader, struct error *err)
{
	for (size_t i = 0; i < loader->models.count; i++)
		model_convert(loader->models.items[i], loader->scene, err);
	const bool finished = scene_settle(loader->scene, err) && check_notes(loader, err);
	forget_models(loader);
	return finished;
}

void
loader_end(struct loader *loader)
{
	if (spool_size(&loader->unchecked.spool) == 0)
		return;
	notes_free(&loader->scene->trailer);
	loader->scene->trailer = loader->unchecked;
	loader->unchecked = (struct notes){0};
}

void
loader_free(struct loader *loader)
{
	for (size_t i = 0; i < loader->paths.count; i++)
		free(loader->paths.items[i]);
	forget_models(loader);
	list_free(&loader->paths);
	list_free(&loader->models);
	thing_free(&loader->parsed);
	notes_free(&loader->unchecked);
	buffer_free(&loader->line);
}

#include "formats/import.h"

#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/assimp.h"
#include "formats/bvh.h"
#include "formats/gltf.h"
#include "formats/markers.h"
#include "formats/npy.h"
#include "formats/sequence.h"
#include "formats/urdf.h"
#include "scene/settle.h"

void
import_list_clip(const struct import_params *params, size_t index, const char *name, double seconds)
{
	if (params->listing)
		buffer_print(params->listing, "clip\t%zu\t%s\t%g s\n", index, name, seconds);
}

/* A name outranks a number. */
bool
import_choose_clip(const struct import_params *params, const char *const *names, size_t count,
                   size_t *clip, struct error *err)
{
	const char *wish = params->clip;
	struct suggestion near = {.word = wish};
	long number = 0;

	for (*clip = 0; wish && *clip < count; ++*clip) {
		if (strcmp(names[*clip], wish) == 0)
			return true;
		suggestion_offer(&near, names[*clip]);
	}
	if (wish && !(number_parse_integer(wish, &number) && number >= 0 && (size_t)number < count))
		return error_set(err,
		                 "there is no clip \"%.60s\" among the %zu that --list shows%s",
		                 wish, count, suggestion_text(&near));
	*clip = (size_t)number;
	return true;
}

static bool
read_model(struct scene *scene, struct input *input, enum model_format format,
           const struct import_params *params, struct error *err)
{
	switch (format) {
	case MODEL_GLTF:
		return gltf_read(scene, input, params, err);
	case MODEL_URDF:
		return urdf_read(scene, input, err);
	case MODEL_NPY:
		return npy_read(scene, input, params, err);
	case MODEL_CSV:
		return markers_read(scene, input, params, err);
	case MODEL_BVH:
		return bvh_read(scene, input, params->plain, err);
	default:
		return assimp_read(scene, input, format, params, err);
	}
}

bool
import_read(struct scene *scene, struct input *input, enum model_format format,
            const struct import_params *params, struct error *err)
{
	const bool has_clips =
		format == MODEL_GLTF || format == MODEL_FBX || format == MODEL_COLLADA;

	if (params->clip && !has_clips && strcmp(params->clip, "0") != 0)
		return error_set(err, "%s: this format has no clips to choose from", input->name);
	if (params->parents && format != MODEL_NPY && format != MODEL_CSV)
		error_warn(
			err, (struct location){.file = input->name},
			"parents are only for an array or a table of points, and do nothing here");
	if (rate_known(params->fps) && format == MODEL_BVH)
		error_warn(err, (struct location){.file = input->name},
		           "the file keeps its own rate; animate --fps changes that");
	return read_model(scene, input, format, params, err) && scene_settle(scene, err);
}

bool
import_model(struct input *input, enum model_format format, const struct import_params *params,
             struct scene_writer *writer, struct error *err)
{
	struct scene scene;

	if (sniff_is_sequence(input))
		return sequence_import(input->name, format, params, writer, err);
	scene_init(&scene);
	if (import_read(&scene, input, format, params, err) && scene_write(writer, &scene, err))
		scene_write(writer, &scene, err); /* as its only frame */
	scene_free(&scene);
	return !error_failed(err);
}

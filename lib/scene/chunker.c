#include "scene/chunker.h"

#include "scene/writer.h"

struct chunker {
	const struct chunker_params *params;
	struct scene *scene;
	struct notes declared;
	struct scene_writer writer;
	long first; /* of the chunk that is open */
};

/* Its clip ends with it, so that a reader neither waits for more frames nor holds the last. */
static bool
open_chunk(struct chunker *chunker, long first, struct error *err)
{
	struct scene *scene = chunker->scene;
	const double length = (double)scene_last_frame(scene) + 1;
	char *name = series_name(chunker->params->path, first, err);

	chunker->first = first;
	chunker->writer = (struct scene_writer){.plain = chunker->params->plain};
	if (name)
		output_open(&chunker->writer.series.output, name, err);
	free(name);
	if (error_failed(err) || !scene->framed)
		return !error_failed(err) && scene_write(&chunker->writer, scene, err);
	return (length == 0 ||
	        scene_set_real(scene, &scene->clip, KEY_FRAMES,
	                       fmin(length, (double)(first + chunker->params->frames)), err)) &&
	       scene_write_midway(&chunker->writer, scene, &chunker->declared, err) &&
	       (length == 0 || scene_set_real(scene, &scene->clip, KEY_FRAMES, length, err));
}

static bool
take_frame(struct chunker *chunker, struct error *err)
{
	const long frame = chunker->scene->frame;

	if (!(chunker->writer.series.output.file
	              ? scene_write(&chunker->writer, chunker->scene, err)
	              : open_chunk(chunker, frame, err)))
		return false;
	if (frame + 1 - chunker->first < chunker->params->frames)
		return true;
	return scene_writer_close(&chunker->writer, err) &&
	       (!chunker->params->leads || open_chunk(chunker, frame + 1, err));
}

static bool
has_camera(const struct scene *scene)
{
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->kind == KIND_CAMERA)
			return true;
	return false;
}

bool
chunker_cut(struct scene_reader *reader, const struct chunker_params *params, struct error *err)
{
	struct chunker chunker = {.params = params, .scene = &reader->scene};

	if (reader->has_frames && !has_camera(&reader->scene))
		error_warn(err, NOWHERE,
		           "the scene starts with no camera, so each chunk may be framed "
		           "differently; declare one, or pipe it through stage");
	if (notes_copy_users(&chunker.declared, &reader->scene.notes, err))
		while (scene_reader_next(reader, err) && take_frame(&chunker, err))
			continue;

	/* One that was opened for a frame that never came is not kept. */
	scene_writer_close(&chunker.writer, chunker.first > reader->scene.frame
	                                            ? &(struct error){.kind = ERROR_FAILURE}
	                                            : err);
	notes_free(&chunker.declared);
	return !error_failed(err);
}

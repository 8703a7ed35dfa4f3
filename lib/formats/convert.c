#include "formats/convert.h"

#include "scene/reader.h"

static void
copy(const char *const *paths, struct input *opened, enum model_format format,
     struct scene_writer *writer, struct error *err)
{
	const struct scene_reader_params params = {
		.paths = paths,
		.opened = opened,
		.opened_is_scene = format == MODEL_SCENE,
		.leave_packed = true,
		.plain = writer->plain,
	};
	struct scene_reader reader;

	if (scene_reader_open(&reader, &params, err) && scene_write(writer, &reader.scene, err))
		while (scene_reader_next(&reader, err) && scene_write(writer, &reader.scene, err))
			continue;
	scene_write_trailer(writer, &reader.scene, err);
	scene_reader_close(&reader);
}

bool
convert_to_scene(const char *const *paths, enum model_format from,
                 const struct import_params *params, struct scene_writer *writer, struct error *err)
{
	const bool several = paths[1] != NULL;
	struct input input = {0};

	if (several && from != MODEL_UNKNOWN)
		return error_misuse(err, "--from takes one file at a time");
	if (input_open(&input, paths[0], err) &&
	    (from != MODEL_UNKNOWN || sniff_model(&input, &from, err))) {
		/* The reader runs us once for each foreign file among several. */
		if (several || from == MODEL_SCENE)
			copy(paths, &input, from, writer, err);
		else
			import_model(&input, from, params, writer, err);
	}
	input_close(&input);
	return !error_failed(err);
}

#include "formats/convert.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/spool.h"
#include "formats/inventory.h"
#include "scene/chunker.h"

struct convert_params
convert_defaults(void)
{
	return (struct convert_params){
		.from = MODEL_UNKNOWN,
		.export = {.format = EXPORT_BY_SUFFIX,
	                   .range = RANGE_ALL,
	                   .conversion = CONVERSION_NONE},
	};
}

static bool
check_options(const struct convert_params *params, struct error *err)
{
	const struct export_params *export = &params->export;
	const struct range all = RANGE_ALL, range = export->range;
	const bool has_range =
		range.first != all.first || range.last != all.last || range.step != 1;

	if (params->paths[1] && (params->from != MODEL_UNKNOWN || params->import.clip))
		return error_misuse(err, "%s takes one file at a time",
		                    params->import.clip ? "--clip" : "--from");
	if (params->list && (export->format != EXPORT_SCENE || has_range ||
	                     conversion_is_asked(export->conversion)))
		return error_misuse(err, "--list writes a table, and converts nothing");
	if (params->leads && params->chunk == 0)
		return error_misuse(err, "--lead is for --chunk");
	if (params->chunk > 0 && (params->list || export->format != EXPORT_SCENE ||
	                          conversion_is_asked(export->conversion)))
		return error_misuse(err, "--chunk cuts a scene into scenes, and converts nothing");
	if (params->chunk > 0 && !series_is_numbered(export->path))
		return error_misuse(err, "--chunk needs a numbered name, such as -o %%06d.scene");
	if (has_range && export->format == EXPORT_SCENE)
		return error_misuse(
			err, "-r chooses the frames of a model; name one with -o or --format");
	return export_check(export, err);
}

static bool
import_into(struct scene_writer *writer, struct input *input, enum model_format format,
            const struct import_params *params, struct error *err)
{
	if (!error_failed(err))
		import_model(input, format, params, writer, err);
	return scene_writer_close(writer, err);
}

/* Puts the model's scene stream, in a temporary file, in the model's place. */
static bool
import_aside(struct input *input, enum model_format format, const struct import_params *params,
             struct error *err)
{
	static const char aside[] = "the temporary file";
	struct scene_writer writer = {.plain = params->plain};
	const char *name = input->name;
	const int fd = spool_create_file(err);

	if (fd < 0)
		return false;
	output_adopt(&writer.series.output, fcntl(fd, F_DUPFD_CLOEXEC, 0), aside, err);
	if (import_into(&writer, input, format, params, err) && lseek(fd, 0, SEEK_SET) != 0)
		error_system(err, aside);
	input_close(input);
	return input_adopt(input, fd, name, err) && !error_failed(err);
}

static bool
copy(const struct scene_reader_params *source, const struct export_params *params,
     struct error *err)
{
	struct scene_writer writer = {
		.series.path = params->path, .ignores_suffix = true, .plain = params->plain};
	struct scene_reader reader;
	struct scene *scene = &reader.scene;
	char *hanger = NULL;

	if (scene_reader_open(&reader, source, err) &&
	    conversion_apply(params->conversion, scene, &hanger, err) &&
	    conversion_write(params->conversion, &writer, scene, err))
		while (scene_reader_next(&reader, err) &&
		       (!scene->framed ||
		        conversion_apply(params->conversion, scene, &hanger, err)) &&
		       conversion_write(params->conversion, &writer, scene, err))
			continue;
	scene_write_trailer(&writer, scene, err);
	scene_reader_close(&reader);
	free(hanger);
	return scene_writer_close(&writer, err);
}

static bool
cut(struct scene_reader_params source, const struct convert_params *params, struct error *err)
{
	struct scene_reader reader;

	source.shows_poses = true;
	if (scene_reader_open(&reader, &source, err))
		chunker_cut(&reader,
		            &(struct chunker_params){params->export.path, params->chunk,
		                                     params->leads, params->export.plain},
		            err);
	scene_reader_close(&reader);
	return !error_failed(err);
}

static bool
convert_opened(struct convert_params params, struct input *input, struct error *err)
{
	const struct export_params *export = &params.export;
	const bool to_scene = export->format == EXPORT_SCENE && !params.list && params.chunk == 0;

	/* The reader runs us once for each foreign file among several. */
	const bool imports = params.from != MODEL_SCENE && !params.paths[1];
	const struct scene_reader_params source = {
		.paths = params.paths,
		.opened = input,
		.opened_is_scene = imports || params.from == MODEL_SCENE,
		.leave_packed = export->format == EXPORT_SCENE,
		.plain = export->plain,
	};
	struct buffer clips = {0};

	params.import.plain = export->plain;
	params.import.listing = params.list ? &clips : NULL;
	if (params.import.clip && !imports)
		return error_set(err,
		                 "%s: is a scene, which has no clips for --clip to choose from",
		                 input->name);
	if (imports && to_scene && !conversion_is_asked(export->conversion))
		return import_into(&(struct scene_writer){.series.path = export->path,
		                                          .ignores_suffix = true,
		                                          .plain = export->plain},
		                   input, params.from, &params.import, err);
	if (!imports || import_aside(input, params.from, &params.import, err)) {
		if (params.list)
			inventory_write(&source, &clips, export->path, err);
		else if (params.chunk > 0)
			cut(source, &params, err);
		else if (to_scene)
			copy(&source, export, err);
		else
			export_model(&source, export, err);
	}
	buffer_free(&clips);
	return !error_failed(err);
}

bool
convert(const struct convert_params *params, struct error *err)
{
	struct convert_params settled = *params;
	struct input input = {0};

	if (settled.export.format == EXPORT_BY_SUFFIX)
		settled.export.format = export_format_of(settled.export.path);
	if (check_options(&settled, err) && sniff_open(&input, settled.paths[0], err) &&
	    (settled.from != MODEL_UNKNOWN || sniff_model(&input, &settled.from, err)))
		convert_opened(settled, &input, err);
	input_close(&input);
	return !error_failed(err);
}

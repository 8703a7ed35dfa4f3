#include "image/reader.h"

struct image_reader
image_reader_start(const struct image_reader_params *params)
{
	return (struct image_reader){
		.paths = params->paths,
		.opened = params->opened,
		.drops_profile = params->drops_profile,
		.importer = params->importer,
		.selection = {.range = params->range.step ? params->range : RANGE_ALL,
	                      .partial = params->partial},
	};
}

static bool
locate(const struct image_reader *reader, struct error *err)
{
	return error_locate(err, ((struct location){.file = reader->name}));
}

static bool
open_operand(struct image_reader *reader, struct error *err)
{
	const struct image_importer *importer = &reader->importer;

	if (reader->opened) {
		reader->input = *reader->opened;
		*reader->opened = (struct input){0};
		reader->opened = NULL;
	} else if (!input_open(&reader->input, *reader->paths, err)) {
		return false;
	}
	reader->paths++;
	const enum image_content content = image_sniff(&reader->input, err);
	if (error_failed(err))
		return false;
	reader->name = reader->input.name;
	reader->count = 0;
	reader->may_trail = content == IMAGE_CONTENT_PNG || content == IMAGE_CONTENT_JPEG;
	reader->imported = content == IMAGE_CONTENT_OTHER && importer->start;
	return !reader->imported ||
	       importer->start(importer->context, &reader->input, &reader->imported_tag, err);
}

/* A null `err` means that the operand was not read to its end. */
static bool
close_operand(struct image_reader *reader, struct error *err)
{
	const bool importing = reader->imported && reader->input.buffer;

	input_close(&reader->input);
	return !importing || reader->importer.finish(reader->importer.context, err);
}

/* Passes over what may lie between images, and says whether anything else is there. */
static bool
has_more(struct image_reader *reader, struct error *err)
{
	struct input *input = &reader->input;

	while (input_peek(input, 1, err) && decode_is_space(*input->at))
		input->at++;
	if (reader->may_trail && reader->count == 1) {
		const enum image_content content = image_sniff(input, err);

		if (content == IMAGE_CONTENT_TEXT || content == IMAGE_CONTENT_OTHER)
			decode_drain(input, err);
	}
	return input_peek(input, 1, err) > 0;
}

/* Leaves the input at the start of an image. False after the last operand, or on error. */
static bool
find_image(struct image_reader *reader, struct error *err)
{
	if (reader->input.buffer) {
		const bool past_range = selection_may_stop(&reader->selection);

		if (past_range && !reader->input.is_file && !reader->imported)
			decode_drain(&reader->input, err);
		if (!past_range && has_more(reader, err))
			return true;
		if (error_failed(err) || !close_operand(reader, past_range ? NULL : err))
			return false;
	}
	if (*reader->paths)
		return open_operand(reader, err);
	if (!selection_finish(&reader->selection, err))
		locate(reader, err);
	return false;
}

/* An importer that has stopped knows better than we do why its images have. */
static bool
explain_failure(struct image_reader *reader, const struct error *fault, struct error *err)
{
	if (!close_operand(reader, reader->input.ended ? err : NULL))
		return false;
	if (reader->count == 0)
		return error_set(err, "%s: %s", reader->name, fault->message);
	return error_set(err, "%s: after frame %ld: %s", reader->name, reader->selection.number,
	                 fault->message);
}

bool
image_read_any(struct image_reader *reader, struct error *err)
{
	struct image *image = &reader->image;
	struct error fault = {0};

	if (error_failed(err) || !find_image(reader, err))
		return false;
	if (!image_decode(&reader->input, image, &fault))
		return explain_failure(reader, &fault, err);
	reader->count++;
	if (reader->drops_profile && image_has_foreign_profile(image)) {
		error_warn(err, (struct location){.file = reader->name},
		           "the colour profile is ignored; gamut converts from it");
		reader->drops_profile = false;
	}
	if (reader->imported) {
		image->tag = reader->imported_tag;
		image->tag.frame = reader->selection.seen;
	}
	return selection_add(&reader->selection, &image->tag, err) || locate(reader, err);
}

bool
image_read(struct image_reader *reader, struct error *err)
{
	while (image_read_any(reader, err))
		if (reader->selection.wanted)
			return true;
	return false;
}

void
image_reader_close(struct image_reader *reader)
{
	close_operand(reader, NULL);
	image_free(&reader->image);
	*reader = (struct image_reader){0};
}

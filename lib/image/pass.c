#include "image/pass.h"

static bool
pass_frame(const struct image_filter *filter, const struct image_reader *reader,
           struct image_writer *writer, struct error *err)
{
	const struct image *frame = &reader->image,
			   *picture = filter->apply(filter->context, frame, err);

	if (!picture)
		return error_locate(err, ((struct location){.file = reader->name}));
	const bool is_same_size =
		picture->width == frame->width && picture->height == frame->height;
	struct image whole = is_same_size ? image_with_geometry(picture, frame) : *picture;

	if (image_has_color(picture) == image_has_color(frame))
		whole.profile = frame->profile;
	return !reader->selection.wanted || image_write(writer, &whole, err);
}

bool
image_pass(const struct image_filter *filter, const struct image_reader_params *input,
           const struct image_writer_params *output, struct error *err)
{
	struct image_reader reader = image_reader_start(input);
	struct image_writer writer;

	if (image_writer_open(&writer, output, err))
		while ((filter->remembers ? image_read_through : image_read)(&reader, err) &&
		       pass_frame(filter, &reader, &writer, err))
			continue;
	image_reader_close(&reader);
	return image_writer_close(&writer, err);
}

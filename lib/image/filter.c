#include "image/filter.h"

bool
image_filter_run(const struct image_reader_params *input, const struct image_writer_params *output,
                 image_filter *filter, void *context, struct error *err)
{
	struct image_reader reader = image_reader_start(input);
	struct image_writer writer;

	if (image_writer_open(&writer, output, err))
		while (image_read(&reader, err)) {
			const struct image *result = filter(context, &reader.image, err);

			if (!result || !image_write(&writer, result, err))
				break;
		}
	image_reader_close(&reader);
	return image_writer_close(&writer, err);
}

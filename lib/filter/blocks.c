#include "filter/blocks.h"

#include <string.h>

#include "base/limits.h"
#include "base/number.h"

struct blocking {
	const struct layers *fine, *coarse;
	struct block_size size;
};

static bool
is_side(double length)
{
	return length >= 1 && length <= LIMIT_IMAGE_SIDE && length == (int)length;
}

bool
blocks_parse(struct block_size *size, const char *text, struct error *err)
{
	double width = 0;
	const char *rest = number_scan(text, &width);
	double height = width;

	if (!rest || (*rest && !(strchr("xX", *rest) && number_parse(rest + 1, &height))) ||
	    !is_side(width) || !is_side(height))
		return error_misuse(
			err, "--block wants N or WxH, in whole pixels from 1 to %d, not \"%.80s\"",
			(int)LIMIT_IMAGE_SIDE, text);
	*size = (struct block_size){(int)width, (int)height};
	return true;
}

static void
gather_row(const void *context, int row)
{
	const struct blocking *job = context;
	const int top = row * job->size.height,
		  bottom = lesser_int(top + job->size.height, job->fine->planes[0].height);

	for (int c = 0; c < layers_visible(job->fine); c++) {
		const struct plane *fine = &job->fine->planes[c];
		float *means = plane_row(&job->coarse->planes[c], row);

		for (int left = 0; left < fine->width; left += job->size.width) {
			const int right = lesser_int(left + job->size.width, fine->width);
			double sum = 0;

			for (int y = top; y < bottom; y++)
				for (int x = left; x < right; x++)
					sum += plane_row(fine, y)[x];
			*means++ = (float)(sum / ((right - left) * (bottom - top)));
		}
	}
}

bool
blocks_gather(struct layers *coarse, const struct layers *fine, struct block_size size,
              struct error *err)
{
	const int width = (fine->planes[0].width + size.width - 1) / size.width,
		  height = (fine->planes[0].height + size.height - 1) / size.height;

	coarse->colors = fine->colors;
	coarse->has_alpha = coarse->is_transparent = fine->is_transparent;
	coarse->threads = fine->threads;
	if (!planes_resize(coarse->planes, layers_visible(fine), width, height, err))
		return false;
	layers_premultiply(fine);
	each_row(fine->threads, height, gather_row, &(struct blocking){fine, coarse, size});
	layers_unpremultiply(coarse);
	return true;
}

static void
spread_row(const void *context, int row)
{
	const struct blocking *job = context;
	const int top = row * job->size.height,
		  bottom = lesser_int(top + job->size.height, job->fine->planes[0].height);

	for (int c = 0; c < layers_visible(job->fine); c++) {
		const struct plane *fine = &job->fine->planes[c];
		const float *mean = plane_row(&job->coarse->planes[c], row);
		float *first = plane_row(fine, top);

		for (int left = 0; left < fine->width; left += job->size.width, mean++)
			for (int x = left; x < lesser_int(left + job->size.width, fine->width); x++)
				first[x] = *mean;
		for (int y = top + 1; y < bottom; y++)
			memcpy(plane_row(fine, y), first, (size_t)fine->width * sizeof *first);
	}
}

void
blocks_spread(const struct layers *fine, const struct layers *coarse, struct block_size size)
{
	each_row(fine->threads, coarse->planes[0].height, spread_row,
	         &(struct blocking){fine, coarse, size});
}

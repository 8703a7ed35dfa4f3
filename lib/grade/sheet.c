#include "grade/sheet.h"

bool
sheet_open(struct sheet *sheet, const struct grade_job *job, struct sheet_size size,
           struct vec3 paper, struct error *err)
{
	const struct image_writer_params params = {job->output, job->format, IMAGE_FORMAT_PPM,
	                                           job->threads};

	if (size.width < SHEET_LEAST_SIDE || size.height < SHEET_LEAST_SIDE)
		return error_misuse(err, "%dx%d leaves no room for labels; give at least %dx%d",
		                    size.width, size.height, SHEET_LEAST_SIDE, SHEET_LEAST_SIDE);
	return image_writer_open(&sheet->writer, &params, err) &&
	       canvas_start(&sheet->canvas, &sheet->image, size.width, size.height, paper, err);
}

bool
sheet_close(struct sheet *sheet, struct error *err)
{
	if (!error_failed(err))
		image_write(&sheet->writer, &sheet->image, err);
	image_free(&sheet->image);
	return image_writer_close(&sheet->writer, err);
}

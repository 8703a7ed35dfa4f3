/* From photographs to a cylinder. */
#include "base/number.h"
#include "base/words.h"
#include "panorama/mosaic.h"
#include "panorama/panorama.h"

static bool
read_focal(struct turn *turn, const char *text, struct error *err)
{
	double length = 0;

	if (!text)
		return true;
	const char *unit = number_scan(text, &length);

	if (!unit || length < 1 || length > 1e6 || (*unit && !words_equal(unit, "mm")))
		return error_misuse(err,
		                    "--focal wants pixels, such as 700, or millimetres on 35 mm "
		                    "film, such as 28mm, not \"%.40s\"",
		                    text);
	*(*unit ? &turn->given_film_focal : &turn->given_focal) = length;
	return true;
}

static bool
study(struct turn *turn, const struct panorama_params *params, struct error *err)
{
	struct image_reader_params input = params->input;

	input.range = params->cruise.range;
	if (!turn_gather(turn, &input, err) || !turn_align(turn, err))
		return false;
	turn_level(turn);
	return params->keeps_exposure || turn_expose(turn, err);
}

bool
panorama_stitch(const struct panorama_params *params, struct error *err)
{
	struct turn turn = {.threads = params->output.threads, .seed = params->seed};
	struct image_writer writer = {0};
	struct mosaic mosaic = {0};
	struct image picture = {0};

	if (read_focal(&turn, params->focal, err) &&
	    image_writer_open(&writer, &params->output, err)) {
		const bool keeps_alpha =
			writer.format == IMAGE_FORMAT_PNG || writer.format == IMAGE_FORMAT_PAM;

		if (study(&turn, params, err) && mosaic_lay(&mosaic, &turn, params->scale, err) &&
		    mosaic_blend(&mosaic, err) && mosaic_cut(&mosaic, err) &&
		    mosaic_paint(&mosaic, &picture, keeps_alpha && !params->crop, params->crop,
		                 err))
			image_write(&writer, &picture, err);
	}
	image_free(&picture);
	mosaic_free(&mosaic);
	turn_free(&turn);
	return image_writer_close(&writer, err);
}

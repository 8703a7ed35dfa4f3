#include "grade/mapping.h"

static struct grade_handlers
handlers_for(struct recolor *recolor)
{
	return (struct grade_handlers){.context = recolor,
	                               .row = recolor_row,
	                               .image = recolor_image,
	                               .survey_row = recolor->params.method == FIT_SCALE_IMAGE
	                                                     ? recolor_survey_row
	                                                     : NULL};
}

/* Misuse should be told before any input is waited for. */
static bool
check_wishes(const struct recolor *recolor, struct error *err)
{
	struct recolor trial = {.params = recolor->params};
	const bool sound = recolor_prepare(&trial, err);

	recolor_free(&trial);
	return sound;
}

bool
mapping_convert(const struct grade_job *job, struct recolor *recolor, struct error *err)
{
	const struct grade_handlers handlers = handlers_for(recolor);

	if (!check_wishes(recolor, err) || !grade_run(job, &handlers, err))
		return false;
	if (recolor->params.method == FIT_NONE && recolor->all.outside > 0)
		error_warn(err, NOWHERE,
		           "%.3g%% of the pixels lay outside %s and were clipped; gamut fits them "
		           "and keeps their hue",
		           100.0 * (double)recolor->all.outside / (double)recolor->all.total,
		           recolor->to.profile ? "the profile's gamut" : recolor->to.name);
	return true;
}

static void
add_tally(void *context, long frame, struct buffer *text)
{
	const struct recolor *recolor = context;
	const struct recolor_tally *last = &recolor->last;

	if (recolor->all.total == last->total)
		buffer_add_text(text, "frame\toutside\ttotal\tshare\n");
	buffer_print(text, "%ld\t%zu\t%zu\t", frame, last->outside, last->total);
	buffer_add_number(text, (double)last->outside / (double)last->total);
	buffer_add_char(text, '\n');
}

bool
mapping_report(const struct grade_job *job, struct recolor *recolor, struct error *err)
{
	struct grade_handlers handlers = handlers_for(recolor);

	handlers.report = add_tally;
	return check_wishes(recolor, err) && grade_run(job, &handlers, err);
}

bool
mapping_print_matrix(const struct grade_job *job, struct recolor *recolor, struct error *err)
{
	struct buffer text = {0};

	if (!recolor_prepare(recolor, err))
		return false;
	for (int i = 0; i < 2; i++) {
		const struct color_space *space = i == 0 ? &recolor->from : &recolor->to;

		if (space->model != COLOR_RGB && space->model != COLOR_XYZ)
			return error_misuse(err,
			                    "--matrix wants RGB spaces or xyz, which %s is not",
			                    space->name);
	}
	for (int i = 0; i < 3; i++) {
		const struct vec3 row = recolor->matrix.rows[i];

		grade_add_row(&text, (const double[]){row.x, row.y, row.z}, 3);
	}
	return grade_write_text(job, &text, err);
}

bool
mapping_write_cube(const struct grade_job *job, struct recolor *recolor, int size,
                   struct error *err)
{
	const double step = 1.0 / (size - 1);
	struct buffer text = {0};

	if (!recolor_prepare(recolor, err))
		return false;
	if (recolor->from.model != COLOR_RGB || recolor->to.model != COLOR_RGB ||
	    recolor->params.method == FIT_SCALE_IMAGE)
		return error_misuse(
			err, "a cube holds a mapping between RGB spaces, of each pixel on its own");
	buffer_print(&text, "TITLE \"%s to %s\"\nLUT_3D_SIZE %d\n", recolor->from.name,
	             recolor->to.name, size);
	for (int blue = 0; blue < size; blue++)
		for (int green = 0; green < size; green++)
			for (int red = 0; red < size; red++) {
				const struct vec3 color = recolor_color(
					recolor, vec3_scale(vec3(red, green, blue), step));

				buffer_print(&text, "%.6f %.6f %.6f\n", color.x, color.y, color.z);
			}
	return grade_write_text(job, &text, err);
}

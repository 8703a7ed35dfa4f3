#include "lightfield/describe.h"

#include "base/memory.h"
#include "base/output.h"
#include "lightfield/chart.h"
#include "lightfield/file.h"

static bool
check_views(const struct lf_file *file, struct error *err)
{
	for (int i = 0; i < lf_view_count(&file->layout) && !error_failed(err); i++)
		free(lf_file_read(file, i, err));
	return !error_failed(err);
}

/* Adding 0 turns minus zero into 0. */
static void
describe_slab(struct buffer *text, const struct lf_layout *layout, int slab)
{
	const struct lf_chart chart = lf_chart_make(layout, slab);
	const struct vec3 at = chart.middle.camera.position, back = chart.middle.back;
	const double steps[2] = {hypot(chart.steps[0][0], chart.steps[0][1]),
	                         hypot(chart.steps[1][0], chart.steps[1][1])};

	buffer_print(text, "slab\t%d\n", slab);
	buffer_print(text, "position\t%.6g,%.6g,%.6g\n", at.x + 0, at.y + 0, at.z + 0);
	buffer_print(text, "facing\t%.4g,%.4g,%.4g\n", 0 - round(back.x * 1e4) / 1e4,
	             0 - round(back.y * 1e4) / 1e4, 0 - round(back.z * 1e4) / 1e4);
	buffer_print(text, "fov\t%.6g\n", chart.middle.camera.fov);
	buffer_print(text, "spacing\t%.4g,%.4g\n", steps[0], steps[1]);
	buffer_print(text, "aperture\t%.4g\n",
	             fmax(steps[0] * (layout->columns - 1), steps[1] * (layout->rows - 1)));
	buffer_print(text, "depths\t%.4g:%.4g\n", 1 / (chart.far + chart.range),
	             chart.far > 0 ? 1 / chart.far : INFINITY);
	for (int axis = 0; axis < 2; axis++) {
		const double *base = chart.base[axis], *span = chart.span[axis];

		buffer_print(text, "%s\t%.2f,%.2f:%.2f,%.2f\n", axis ? "down" : "across",
		             base[0] + span[0], base[1] + span[1], base[0], base[1]);
	}
}

static void
describe(struct buffer *text, const struct lf_file *file)
{
	const struct lf_layout *layout = &file->layout;

	buffer_print(text, "version\t%d\ngrid\t%dx%d\nsize\t%dx%d\nslabs\t%d\n", LF_VERSION,
	             layout->columns, layout->rows, layout->width, layout->height,
	             layout->slab_count);
	buffer_print(text, "coding\t%s\nbytes\t%llu\nratio\t%.2f\n",
	             layout->is_lossless ? "lossless" : "lossy", (unsigned long long)file->size,
	             lf_raw_size(layout) / (double)file->size);
	buffer_print(text, "lineage\t%d\ncameras\t%s\n", lf_longest_lineage(layout),
	             layout->is_placed ? "known" : "assumed");
	for (int i = 0; i < layout->slab_count; i++)
		describe_slab(text, layout, i);
}

bool
lf_describe(const char *pack, const char *output, struct error *err)
{
	struct lf_file file = {0};
	struct output out = {0};
	struct buffer text = {0};

	if (lf_file_open(&file, pack, err) && check_views(&file, err) &&
	    output_open(&out, output, err)) {
		describe(&text, &file);
		output_send(&out, &text, err);
	}
	output_close(&out, err);
	buffer_free(&text);
	lf_file_close(&file);
	return !error_failed(err);
}

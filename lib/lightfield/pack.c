#include "lightfield/pack.h"

#include "base/output.h"
#include "lightfield/budget.h"
#include "lightfield/survey.h"

/* Of the quantizer when no size is asked for, in codes. */
#define USUAL_STEP 10.0

static bool
check_params(const struct lf_pack_params *params, struct error *err)
{
	if (params->columns == 0)
		return error_misuse(err, "pack needs --grid COLSxROWS");
	if (!lf_check_grid(params->columns, params->rows, err))
		return false;
	return !params->is_lossless || params->ratio == 0 ||
	       error_misuse(err, "give only one of --lossless and --ratio");
}

static bool
write_pack(const struct lf_press *press, struct output *output, struct error *err)
{
	const struct lf_layout *layout = press->layout;
	struct buffer bytes = {0};

	lf_head_write(layout, &bytes);
	for (int i = 0; output_send(output, &bytes, err) && i < lf_view_count(layout); i++) {
		const struct lf_entry *entry = &layout->entries[i];
		char *room = buffer_extend(&bytes, entry->size);

		if (!buffer_check(&bytes, err) ||
		    !spool_read(&press->bytes, entry->offset, room, entry->size, err))
			break;
	}
	buffer_free(&bytes);
	return !error_failed(err);
}

static bool
encode(struct lf_layout *layout, const struct lf_stock *stock, const struct lf_pack_params *params,
       struct output *output, struct error *err)
{
	struct lf_press press = {.layout = layout, .stock = stock, .threads = params->threads};
	const int count = lf_view_count(layout);

	layout->entries = memory_new((size_t)count, sizeof *layout->entries, err);
	if (layout->entries && lf_press_open(&press, err) &&
	    (params->ratio > 0 ? lf_budget_encode(&press, params->ratio, err)
	                       : lf_press_encode(&press, press.order, count, USUAL_STEP, err)))
		write_pack(&press, output, err);
	lf_press_close(&press);
	free(layout->entries);
	return !error_failed(err);
}

bool
lf_pack(const struct lf_pack_params *params, const char *const *paths, const char *output,
        struct error *err)
{
	struct lf_layout layout = {.columns = params->columns,
	                           .rows = params->rows,
	                           .is_lossless = params->is_lossless};
	struct lf_stock stock = {0};
	struct output file = {0};

	if (check_params(params, err) && output_open(&file, output, err) &&
	    output_allow_binary(&file, err) &&
	    lf_stock_read(&stock, &layout, paths, params->threads, err) &&
	    lf_survey(&layout, &stock, params->threads, err))
		encode(&layout, &stock, params, &file, err);
	lf_stock_free(&stock);
	return output_close(&file, err);
}

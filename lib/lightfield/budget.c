#include "lightfield/budget.h"

/* Steps of the quantizer, in codes. */
#define FINEST 1.0
#define FIRST_GUESS 24.0
#define COARSEST 8192.0

/* Sizes fall about as this power of the step. */
#define USUAL_SLOPE 1.5

enum { MOST_TRIALS = 6, STEERED_BATCH = 8 };

/* The mean size of a view of each tier at one step. */
struct forecast {
	double step;
	double sizes[LF_TIERS];
};

static double
size_of(const struct lf_press *press, const int *views, int count)
{
	double sum = 0;

	for (int i = 0; i < count; i++)
		sum += press->layout->entries[views[i]].size;
	return sum;
}

static double
forecast_size(const struct lf_press *press, const struct forecast *forecast, const int *views,
              int count)
{
	double sum = 0;

	for (int i = 0; i < count; i++)
		sum += forecast->sizes[press->layout->entries[views[i]].tier];
	return sum;
}

/* The first view of each tier in each slab, with their lineages, in order. */
static int
choose_sample(int *sample, const struct lf_press *press, bool *is_chosen)
{
	const struct lf_layout *layout = press->layout;
	bool has_tier[LF_MOST_SLABS][LF_TIERS] = {0};
	int count = 0, lineage[LF_MOST_LINEAGE];

	for (int view = 0; view < lf_view_count(layout); view++) {
		bool *has = &has_tier[lf_spot_of(layout, view).slab][layout->entries[view].tier];

		for (int i = *has ? 0 : lf_lineage(layout, view, lineage); i-- > 0;)
			is_chosen[lineage[i]] = true;
		*has = true;
	}
	for (int i = 0; i < lf_view_count(layout); i++)
		if (is_chosen[press->order[i]])
			sample[count++] = press->order[i];
	return count;
}

static bool
try_step(struct forecast *forecast, struct lf_press *press, const int *sample, int count,
         struct error *err)
{
	if (!lf_press_encode(press, sample, count, forecast->step, err))
		return false;
	for (int done = 0, size; done < count; done += size) {
		size = lf_press_batch(press, sample + done, count - done, count);
		forecast->sizes[press->layout->entries[sample[done]].tier] =
			size_of(press, sample + done, size) / size;
	}
	return true;
}

/* By secants in the logarithms, on a sample of the views. The last step is taken on trust. */
static bool
search(struct forecast *forecast, struct lf_press *press, const int *sample, int count,
       double budget, struct error *err)
{
	double slope = USUAL_SLOPE, last_step = 0, last_size = 0;

	forecast->step = FIRST_GUESS;
	for (int trial = 0; trial < MOST_TRIALS; trial++) {
		if (!try_step(forecast, press, sample, count, err))
			return false;
		const double size =
			forecast_size(press, forecast, press->order, lf_view_count(press->layout));

		if (trial > 0)
			slope = clamp(log(last_size / size) / log(forecast->step / last_step), 0.3,
			              3);
		last_step = forecast->step;
		last_size = size;
		forecast->step = clamp(last_step * pow(size / budget, 1 / slope), FINEST, COARSEST);
		for (int i = 0; i < LF_TIERS; i++)
			forecast->sizes[i] *= pow(last_step / forecast->step, slope);
		if (fabs(log(forecast->step / last_step)) < 0.12)
			break;
	}
	return true;
}

static bool
make_forecast(struct forecast *forecast, struct lf_press *press, double budget, struct error *err)
{
	const size_t count = (size_t)lf_view_count(press->layout);
	int *sample = memory_new(count, sizeof *sample, err);
	bool *is_chosen = memory_new(count, sizeof *is_chosen, err);

	if (sample && is_chosen)
		search(forecast, press, sample, choose_sample(sample, press, is_chosen), budget,
		       err);
	free(sample);
	free(is_chosen);
	return !error_failed(err);
}

/* Encodes them all, bending the step between batches toward what the rest can afford. */
static bool
steer(struct lf_press *press, struct forecast forecast, double budget, struct error *err)
{
	const int count = lf_view_count(press->layout);

	for (int done = 0, size; done < count; done += size) {
		const int *views = press->order + done;
		const double excess =
			forecast_size(press, &forecast, views, count - done) / fmax(budget, 1);
		const double step =
			clamp(forecast.step * clamp(pow(excess, 1 / USUAL_SLOPE), 0.7, 1.5), FINEST,
		              COARSEST);
		double *expected = &forecast.sizes[press->layout->entries[*views].tier];

		size = lf_press_batch(press, views, count - done, STEERED_BATCH);
		if (!lf_press_encode(press, views, size, step, err))
			return false;
		budget -= size_of(press, views, size);
		*expected = (*expected + size_of(press, views, size) / size *
		                                 pow(step / forecast.step, USUAL_SLOPE)) /
		            2;
	}
	return true;
}

/* Encodes ever more of the last views again, ever more coarsely, until all fit or none can. */
static bool
squeeze(struct lf_press *press, double budget, struct error *err)
{
	const int count = lf_view_count(press->layout);
	double step = press->step;

	for (int tail = lesser_int(STEERED_BATCH, count);
	     size_of(press, press->order, count) > budget && step < COARSEST;
	     tail = lesser_int(2 * tail, count)) {
		const int *views = press->order + count - tail;
		const double excess = (size_of(press, press->order, count) - budget) /
		                      size_of(press, views, tail);

		step *= 1.02 + fmin(excess, 1);
		if (!lf_press_encode(press, views, tail, step, err))
			return false;
	}
	return true;
}

bool
lf_budget_encode(struct lf_press *press, double ratio, struct error *err)
{
	const struct lf_layout *layout = press->layout;
	const double raw = lf_raw_size(layout), head = (double)lf_head_size(layout);
	const double budget = fmax(floor(raw / ratio) - head, 1);
	struct forecast forecast = {0};

	if (!make_forecast(&forecast, press, budget, err) ||
	    !steer(press, forecast, 0.997 * budget, err) || !squeeze(press, budget, err))
		return false;
	const double size = size_of(press, press->order, lf_view_count(layout));

	return size <= budget ||
	       error_at(err, ((struct location){.file = press->stock->name}),
	                "these views cannot be made %g times smaller; the most is about %.*f",
	                ratio, raw < 100 * (head + size) ? 2 : 0, raw / (head + size));
}

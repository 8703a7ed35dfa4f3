/*
 * What the filter has lost or gained is summed on a coarse grid, blurred, and shared out among the
 * pixels. Each claims its colour times its light, so that what came from a highlight or a caustic
 * goes back there. Summing and sharing use the same weights, so the total is kept, within limits.
 */
#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "math/least.h"
#include "render/denoise_job.h"

/* The pixels between nodes, and how many times nodes are averaged with their neighbours. */
enum { CELL = 16, BLURS = 24 };

/* The most that a pixel may lose, and gain: a clean surface must not pay for specks nearby. */
#define MOST_LOSS 0.5
#define MOST_GAIN 0.08

struct ledger {
	const struct denoise_job *job;
	int channel, columns, rows;
	double *debts, *claims, *spare; /* for each node */
};

static inline double
nearness(int offset)
{
	return 1 - fabs((double)offset) / CELL;
}

static void
sum_line(const struct ledger *ledger, int y, size_t first, double weight)
{
	const struct denoise_job *job = ledger->job;
	const float *light = layer_row(&job->light, LIGHT_COLOR + ledger->channel, y),
		    *albedo = layer_row(&job->guide, GUIDE_ALBEDO + ledger->channel, y),
		    *owed = layer_row(&job->guide, GUIDE_OWED + ledger->channel, y);

	for (int left = 0; left < job->width; left += CELL, first++) {
		double debts[2] = {0}, claims[2] = {0};

		for (int x = left; x < left + CELL && x < job->width; x++) {
			const double color = light[x] * (albedo[x] + ALBEDO_FLOOR),
				     near = nearness(x - left);

			debts[0] += near * (owed[x] - color);
			debts[1] += (1 - near) * (owed[x] - color);
			claims[0] += near * color * light[x];
			claims[1] += (1 - near) * color * light[x];
		}
		for (size_t i = 0; i < 2; i++) {
			ledger->debts[first + i] += weight * debts[i];
			ledger->claims[first + i] += weight * claims[i];
		}
	}
}

static void
sum_nodes(void *context, size_t row, int worker)
{
	const struct ledger *ledger = context;
	const size_t first = row * (size_t)ledger->columns;
	const int middle = (int)row * CELL;

	(void)worker;
	for (size_t i = first; i < first + (size_t)ledger->columns; i++)
		ledger->debts[i] = ledger->claims[i] = 0;
	for (int y = middle - CELL + 1; y < middle + CELL && y < ledger->job->height; y++)
		if (y >= 0)
			sum_line(ledger, y, first, nearness(y - middle));
}

static void
blur(const struct ledger *ledger, double *nodes)
{
	const int columns = ledger->columns, count = columns * ledger->rows;
	double *across = ledger->spare;

	for (int round = 0; round < BLURS; round++) {
		for (int i = 0; i < count; i++)
			across[i] = (nodes[i] + nodes[i % columns > 0 ? i - 1 : i] +
			             nodes[(i + 1) % columns > 0 ? i + 1 : i]) /
			            3;
		for (int i = 0; i < count; i++)
			nodes[i] = (across[i] + across[i >= columns ? i - columns : i] +
			            across[i + columns < count ? i + columns : i]) /
			           3;
	}
}

/* By now the debts are what each unit of claim gets. */
static void
repay_row(void *context, size_t row, int worker)
{
	const struct ledger *ledger = context;
	const double *above = ledger->debts + row / CELL * (size_t)ledger->columns,
		     *below = above + ledger->columns;
	const double high = nearness((int)(row % CELL));
	float *light = layer_row(&ledger->job->light, LIGHT_COLOR + ledger->channel, (int)row);

	(void)worker;
	for (int left = 0; left < ledger->job->width; left += CELL, above++, below++) {
		const double start = below[0] + high * (above[0] - below[0]),
			     end = below[1] + high * (above[1] - below[1]);

		for (int x = left; x < left + CELL && x < ledger->job->width; x++) {
			const double gain = light[x] * (end + nearness(x - left) * (start - end));

			light[x] *= (float)(1 + lesser(greater(gain, -MOST_LOSS), MOST_GAIN));
		}
	}
}

bool
denoise_balance(const struct denoise_job *job, struct error *err)
{
	struct ledger ledger = {.job = job,
	                        .columns = (job->width - 1) / CELL + 2,
	                        .rows = (job->height - 1) / CELL + 2};
	const size_t count = (size_t)ledger.columns * (size_t)ledger.rows;

	ledger.debts = memory_new(3 * count, sizeof *ledger.debts, err);
	if (!ledger.debts)
		return false;
	ledger.claims = ledger.debts + count;
	ledger.spare = ledger.claims + count;
	for (; ledger.channel < 3; ledger.channel++) {
		parallel_for(job->threads, (size_t)ledger.rows, sum_nodes, &ledger);
		blur(&ledger, ledger.claims);
		for (size_t i = 0; i < count; i++)
			ledger.debts[i] /= ledger.claims[i] + 1e-30;
		blur(&ledger, ledger.debts);
		parallel_for(job->threads, (size_t)job->height, repay_row, &ledger);
	}
	free(ledger.debts);
	return true;
}

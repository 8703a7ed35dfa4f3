#include "pinscreen/springs.h"
#include "plane/sample.h"

/* A step on fewer pins is over before a thread has started. */
enum { FEWEST_TO_SHARE = 400000 };

/* Smaller motion is stopped, before it reaches the numbers that processors are slow with. */
#define STILL 1e-12f

struct stepping {
	const struct springs *springs;
	const struct plane *markers;
};

static void
follow_row(const void *context, int y)
{
	const struct stepping *job = context;

	for (int x = 0; x < job->markers->width; x += LANES)
		plane_store(&job->springs->depth, x, y,
		            lanes_clamp(plane_load(job->markers, x, y),
		                        (float)job->springs->law.rest, 1));
}

static void
strain_row(const void *context, int y)
{
	const struct springs springs = *((const struct stepping *)context)->springs;

	for (int x = 0; x < springs.depth.width; x += LANES)
		plane_store(&springs.strain, x, y,
		            springs.pulls[0] * (plane_load(&springs.depth, x, y) -
		                                (float)springs.law.rest) +
		                    springs.pulls[1] * plane_load(&springs.speed, x, y));
}

static inline floats
unless_tiny(floats x)
{
	return lanes_keep(lanes_abs(x) > STILL, x);
}

/* A link that would leave the top or the bottom goes to the pin itself, and so does nothing. */
static void
list_links(const struct springs *springs, int y, ptrdiff_t links[SPRINGS_MOST_LINKS])
{
	for (int i = 0; i < SPRINGS_MOST_LINKS; i++) {
		const ptrdiff_t link = springs->neighbours[y % springs->period][i];

		links[i] = (y == 0 && link < -1) || (y + 1 == springs->depth.height && link > 1)
		                   ? 0
		                   : link;
	}
}

static void
move_row(const void *context, int y)
{
	const struct stepping *job = context;
	const struct springs springs = *job->springs;
	ptrdiff_t neighbours[SPRINGS_MOST_LINKS];
	const float rest = (float)springs.law.rest, *markers = plane_row(job->markers, y);
	float terms[2][3];

	list_links(&springs, y, neighbours);
	for (int i = 0; i < 6; i++)
		terms[i / 3][i % 3] = (float)springs.step.terms[i / 3][i % 3];
	for (int x = 0; x < springs.depth.width; x += LANES) {
		const float *strain = plane_row(&springs.strain, y) + x;
		const floats off = plane_load(&springs.depth, x, y) - rest,
			     speed = plane_load(&springs.speed, x, y),
			     marker = lanes_min(lanes_load(markers + x), lanes_of(1));
		floats force = {0};

		for (int i = 0; i < springs.law.links; i++)
			force += lanes_load(strain + neighbours[i]) - lanes_load(strain);
		const floats depth = rest + unless_tiny(terms[0][0] * off + terms[0][1] * speed +
		                                        terms[0][2] * force);
		const floats faster =
			unless_tiny(terms[1][0] * off + terms[1][1] * speed + terms[1][2] * force);
		const ints touches = marker > depth,
			   is_stopped = ((touches | (depth < 0)) & (faster < 0)) |
		                        ((depth > 1) & (faster > 0));

		plane_store(
			&springs.depth, x, y,
			lanes_clamp(depth + lanes_keep(touches, springs.give * (marker - depth)), 0,
		                    1));
		plane_store(&springs.speed, x, y, lanes_keep(~is_stopped, faster));
	}
}

void
SIMD(springs_take_step)(const struct springs *springs, const struct plane *markers)
{
	const struct stepping job = {springs, markers};
	const int rows = markers->height,
		  threads = (long)rows * markers->width < FEWEST_TO_SHARE ? 1 : springs->threads;

	if (springs->law.is_physical && springs->law.links > 0) {
		each_row(threads, rows, strain_row, &job);
		plane_pad(&springs->strain);
	}
	each_row(threads, rows, springs->law.is_physical ? move_row : follow_row, &job);
}

#include "facade/sweep.h"

#include "base/parallel.h"
#include "facade/sight.h"
#include "plane/channels.h"
#include "plane/filter.h"
#include "stereo/match.h"

/* The window that is compared, from its middle outward. */
static const float window[] = {0.32f, 0.24f, 0.1f};

/* The variance of brightness that is no more than noise. */
#define NOISE 3e-5f

/* A mismatch of pattern, or of colour, that costs half as much as can be. */
#define HALF_PATTERN 0.4f
#define HALF_COLOR 0.14f

/* The cost of leaving the shapes, out of 1, which settles what has no pattern. */
#define LEAVING 0.02f

/* So many of the other photographs, those that see most of the key's surfaces, take part. */
enum { MOST_OTHERS = 4 };

/* A picture's brightness, its square, and its product with the key's; or their means in windows. */
enum { PLAIN, SQUARE, PRODUCT, MOMENTS };

struct other {
	const struct photo *photo;
	struct plane weights; /* for each of the key's pixels */
	double total;
};

/* What one thread works in. */
struct bench {
	struct plane moments[MOMENTS], means[MOMENTS], unlike, costs;
	struct error err;
};

struct sweeping {
	struct lens lens;
	const struct sweep *sweep;
	struct other others[MOST_OTHERS + 1]; /* the last is the one being tried */
	int other_count;
	struct plane means[SQUARE + 1]; /* of the key */
	struct bench *benches;
};

/* The key's surfaces, pushed in so far. */
static inline struct spots
spots_at(const struct sweeping *job, int x, int y, float offset)
{
	const struct lanes3 step = lens_step(&job->lens, lanes_centres(x), (float)y + 0.5f);
	const floats nearness = plane_load(&job->sweep->key->nearness, x, y);
	struct spots spots = {.facet = nearness <= 0,
	                      .normal = planes_load3(job->sweep->normals, x, y),
	                      .way = step,
	                      .nearness = nearness};
	const floats facing =
		lanes_max(-lanes3_dot(step, spots.normal), lanes_of(SWEEP_LEAST_FACING));

	spots.point =
		lanes3_step(job->lens.origin, step,
	                    1 / lanes_select(spots.facet, lanes_of(1), nearness) + offset / facing);
	return spots;
}

/* A photograph tells most where it faces the surface, and is neither beside the key nor far round.
 */
static void
weigh(struct other *other, const struct sweeping *job)
{
	const struct lens lens = lens_of(&other->photo->projector);

	other->total = 0;
	for (int y = 0; y < other->weights.height; y++)
		for (int x = 0; x < other->weights.width; x += LANES) {
			const struct spots spots = spots_at(job, x, y, 0);
			const struct glimpse seen = photo_glimpse(other->photo, &lens, &spots);
			const struct lanes3 way = lanes3_unit(spots.way);
			const floats cosine = lanes3_dot(seen.way, way);
			const floats weight = lanes_keep(
				(spots.nearness > 0) & (lanes_centres(x) < job->lens.width),
				lanes_ramp(seen.margin, 1, 3) *
					lanes_ramp(-lanes3_dot(way, spots.normal), 0.25f, 0.4f) *
					lanes_ramp(seen.facing, 0.15f, 0.7f) *
					lanes_ramp(1 - cosine, 0, 0.002f) *
					(0.1f + 0.9f * lanes_ramp(cosine, 0.2f, 0.95f)));

			plane_store(&other->weights, x, y, weight);
			other->total += lanes_sum(weight);
		}
}

static bool
choose_others(struct sweeping *job, struct error *err)
{
	const struct sweep *sweep = job->sweep;

	for (size_t i = 0; i < sweep->site->photos.count; i++) {
		struct other *other = &job->others[job->other_count];

		other->photo = &sweep->site->photos.items[i];
		if (!planes_resize(&other->weights, 1, sweep->brightness.width,
		                   sweep->brightness.height, err))
			return false;
		weigh(other, job);
		job->other_count += other->total > 1 && job->other_count < MOST_OTHERS;
		for (; other > job->others && other[-1].total < other->total; other--) {
			const struct other kept = *other;

			*other = other[-1];
			other[-1] = kept;
		}
	}
	plane_fill(&sweep->support, 0);
	for (int i = 0; i < job->other_count; i++)
		for (int y = 0; y < sweep->support.height; y++)
			for (int x = 0; x < sweep->support.width; x += LANES)
				plane_store(&sweep->support, x, y,
				            plane_load(&sweep->support, x, y) +
				                    plane_load(&job->others[i].weights, x, y));
	return true;
}

static bool
average(struct plane *means, const struct plane *moments, int count, struct error *err)
{
	for (int i = 0; i < count; i++) {
		plane_pad(&moments[i]);
		if (!plane_convolve(&means[i], &moments[i], window, COUNT_OF(window) - 1, 1, err))
			return false;
	}
	return true;
}

static void
warp_other(const struct bench *bench, const struct sweeping *job, const struct photo *photo,
           float offset)
{
	const struct lens lens = lens_of(&photo->projector);
	const struct plane *colors = photo->colors[0], *key = &job->sweep->brightness;

	for (int y = 0; y < key->height; y++)
		for (int x = 0; x < key->width; x += LANES) {
			const struct spots spots = spots_at(job, x, y, offset);
			const struct lanes3 own = planes_load3(job->sweep->key->colors[0], x, y);
			struct lanes3 color = own;

			/* The background matches at any offset, and so drags no outline with it. */
			if (lanes_any(spots.nearness > 0)) {
				const struct falling at =
					lens_place(&lens, lanes3_sub(spots.point, lens.origin));
				const struct taps taps = plane_taps(colors, at.x, at.y);

				color = lanes3_select(spots.nearness > 0,
				                      planes_gather3(colors, &taps), own);
			}
			const struct lanes3 apart = lanes3_abs(lanes3_sub(color, own));
			const floats bright = LUMA_OF(color.x, color.y, color.z) - 0.5f;

			plane_store(&bench->moments[PLAIN], x, y, bright);
			plane_store(&bench->moments[SQUARE], x, y, bright * bright);
			plane_store(&bench->moments[PRODUCT], x, y, bright * plane_load(key, x, y));
			plane_store(&bench->unlike, x, y, apart.x + apart.y + apart.z);
		}
}

/* Both costs level off, so that a photograph from which the detail is hidden does little harm. */
static void
add_costs(const struct bench *bench, const struct sweeping *job, const struct other *other)
{
	for (int y = 0; y < bench->costs.height; y++)
		for (int x = 0; x < bench->costs.width; x += LANES) {
			const floats own = plane_load(&job->means[PLAIN], x, y),
				     its = plane_load(&bench->means[PLAIN], x, y);
			const floats variances =
				(lanes_abs(plane_load(&job->means[SQUARE], x, y) - own * own) +
			         NOISE) *
				(lanes_abs(plane_load(&bench->means[SQUARE], x, y) - its * its) +
			         NOISE);
			const floats pattern = lanes_clamp(
					     1 - (plane_load(&bench->means[PRODUCT], x, y) -
			                          own * its + NOISE) /
							     lanes_sqrt(variances),
					     0, 2),
				     color = plane_load(&bench->unlike, x, y);
			const floats cost = 0.5f * pattern / (pattern + HALF_PATTERN) +
			                    0.5f * color / (color + HALF_COLOR);

			plane_store(&bench->costs, x, y,
			            plane_load(&bench->costs, x, y) +
			                    cost * plane_load(&other->weights, x, y));
		}
}

static void
try_offset(void *context, size_t index, int worker)
{
	const struct sweeping *job = context;
	const struct sweep *sweep = job->sweep;
	struct bench *bench = &job->benches[worker];
	const int width = sweep->support.width, height = sweep->support.height,
		  steps = (int)index - sweep->count / 2;

	if (!planes_resize(bench->moments, MOMENTS, width, height, &bench->err) ||
	    !planes_resize(&bench->unlike, 1, width, height, &bench->err) ||
	    !planes_resize(&bench->costs, 1, width, height, &bench->err))
		return;
	plane_fill(&bench->costs, 0);
	for (int i = 0; i < job->other_count; i++) {
		warp_other(bench, job, job->others[i].photo, (float)(steps * sweep->stride));
		if (!average(bench->means, bench->moments, MOMENTS, &bench->err))
			return;
		add_costs(bench, job, &job->others[i]);
	}
	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x += LANES) {
			const floats cost = plane_load(&bench->costs, x, y) /
			                    (plane_load(&sweep->support, x, y) + 0.05f);
			const ints code =
				lanes_to_int((cost + (steps != 0) * LEAVING) * STEREO_WORST + 0.5f);
			uint8_t *to =
				sweep->costs +
				((size_t)y * (size_t)width + (size_t)x) * (size_t)sweep->count +
				index;

			for (int i = 0; i < LANES && x + i < width; i++)
				to[i * sweep->count] = (uint8_t)code[i];
		}
}

static bool
study_key(struct sweeping *job, struct sweep *sweep, struct error *err)
{
	const struct plane *colors = sweep->key->colors[0];
	struct plane square = {0};

	if (planes_resize(&sweep->brightness, 1, colors->width, colors->height, err) &&
	    planes_resize(&sweep->support, 1, colors->width, colors->height, err) &&
	    planes_resize(&square, 1, colors->width, colors->height, err)) {
		for (int y = 0; y < colors->height; y++)
			for (int x = 0; x < colors->width; x += LANES) {
				const struct lanes3 color = planes_load3(colors, x, y);
				const floats bright = LUMA_OF(color.x, color.y, color.z) - 0.5f;

				plane_store(&sweep->brightness, x, y, bright);
				plane_store(&square, x, y, bright * bright);
			}
		average(job->means, (const struct plane[]){sweep->brightness, square}, SQUARE + 1,
		        err);
	}
	planes_free(&square, 1);
	return !error_failed(err);
}

bool
SIMD(sweep_run)(struct sweep *sweep, struct error *err)
{
	const int threads = lesser_int(sweep->site->threads, STEREO_RUN);
	struct sweeping job = {lens_of(&sweep->key->projector), sweep,
	                       .benches = memory_new((size_t)threads, sizeof *job.benches, err)};

	if (job.benches && study_key(&job, sweep, err) && choose_others(&job, err))
		parallel_for(threads, (size_t)sweep->count, try_offset, &job);
	for (int i = 0; job.benches && i < threads; i++) {
		struct bench *bench = &job.benches[i];

		if (error_failed(&bench->err))
			error_set(err, "%s", bench->err.message);
		planes_free(bench->moments, MOMENTS);
		planes_free(bench->means, MOMENTS);
		planes_free(&bench->unlike, 1);
		planes_free(&bench->costs, 1);
	}
	for (int i = 0; i <= MOST_OTHERS; i++)
		planes_free(&job.others[i].weights, 1);
	planes_free(job.means, SQUARE + 1);
	free(job.benches);
	return !error_failed(err);
}

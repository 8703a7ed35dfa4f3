#include "warp/splat.h"

#include "base/parallel.h"
#include "image/tag_layers.h"
#include "plane/sample.h"

/* From a splat's middle, in pixels: the most, and what is added against rounding. */
#define WIDEST 24
#define SPARE 0.02f

/* The least new depth, as a share of the old. */
#define CLOSEST 1e-3f

struct splats {
	ints left, right, top, bottom; /* up to, but not including */
	floats nearness;
	floats x, y;      /* the old place of the first pixel, */
	floats slopes[4]; /* and how x and y change across, and down */
};

/* One thread's rows of the view. */
struct band {
	const struct volley *job;
	int top, bottom;
	float turn[3][3], slide[3];
	float share, kept[2];
};

struct flight {
	floats x, y, nearness;
	floats slopes[4]; /* of x and y across, and down */
	floats drift[2];  /* and with the nearness */
	ints is_ahead;
};

static inline struct flight
fly(const struct band *band, floats x, floats y, floats nearness)
{
	const float(*turn)[3] = band->turn, *slide = band->slide;
	const floats depth = turn[2][0] * x + turn[2][1] * y + turn[2][2] + slide[2] * nearness,
		     shrink = 1 / depth, part = band->share * shrink;
	const floats to_x = (turn[0][0] * x + turn[0][1] * y + turn[0][2] + slide[0] * nearness) *
	                    shrink,
		     to_y = (turn[1][0] * x + turn[1][1] * y + turn[1][2] + slide[1] * nearness) *
	                    shrink;

	return (struct flight){
		band->kept[0] * x + band->share * to_x,
		band->kept[1] * y + band->share * to_y,
		nearness * (1 - band->share + part),
		{band->kept[0] + (turn[0][0] - to_x * turn[2][0]) * part,
	         (turn[1][0] - to_y * turn[2][0]) * part, (turn[0][1] - to_x * turn[2][1]) * part,
	         band->kept[1] + (turn[1][1] - to_y * turn[2][1]) * part},
		{(slide[0] - to_x * slide[2]) * part, (slide[1] - to_y * slide[2]) * part},
		(depth > CLOSEST) & (nearness > NEARNESS_NONE)};
}

/* The first pixel whose centre is beyond a place. */
static inline ints
first_beyond(floats place, int low, int high)
{
	return lanes_to_int(lanes_clamp(place + 0.5f, (float)low, (float)high));
}

/* Beside a cut in a hidden layer, a pixel's neighbours are another thing's: it gives only its own.
 */
static inline void
shape_splats(struct splats *splats, const struct band *band, int x, int y, int layer)
{
	const struct reference *reference = band->job->reference;
	const int row = layer * reference->projector.height + y;
	const floats from_x = lanes_centres(x),
		     roughness = plane_load(&reference->roughness, x, row);
	const struct flight flight = fly(band, from_x, lanes_of((float)y + 0.5f),
	                                 plane_load(&reference->nearness, x, row));
	const floats *slopes = flight.slopes;
	floats halves[2];

#pragma GCC unroll 2
	for (int axis = 0; axis < 2; axis++)
		halves[axis] = lanes_min((lanes_abs(slopes[axis]) + lanes_abs(slopes[2 + axis]) +
		                          lanes_abs(flight.drift[axis] * roughness)) /
		                                         2 +
		                                 SPARE,
		                         lanes_of(WIDEST));
	splats->left = first_beyond(flight.x - halves[0], 0, band->job->landed->width);
	splats->right = first_beyond(flight.x + halves[0], 0, band->job->landed->width);
	splats->top = first_beyond(flight.y - halves[1], band->top, band->bottom);
	splats->bottom =
		first_beyond(flight.y + halves[1], band->top, band->bottom) & flight.is_ahead;
	const floats inverse = lanes_keep((ints)roughness >= 0,
	                                  1 / (slopes[0] * slopes[3] - slopes[1] * slopes[2]));
	const floats right = lanes_to_float(splats->left) + 0.5f - flight.x,
		     down = lanes_to_float(splats->top) + 0.5f - flight.y;

	splats->nearness = flight.nearness;
	splats->slopes[0] = slopes[3] * inverse;
	splats->slopes[1] = -slopes[1] * inverse;
	splats->slopes[2] = -slopes[2] * inverse;
	splats->slopes[3] = slopes[0] * inverse;
	splats->x = from_x + splats->slopes[0] * right + splats->slopes[2] * down;
	splats->y = (float)(layer * reference_layer_rows(reference) + y) + 0.5f +
	            splats->slopes[1] * right + splats->slopes[3] * down;
}

static inline void
land_one(const struct volley *job, const struct splats *splats, int lane)
{
	const float nearness = splats->nearness[lane];

	for (int y = splats->top[lane]; y < splats->bottom[lane]; y++)
		for (int x = splats->left[lane]; x < splats->right[lane]; x++) {
			const ptrdiff_t at = y * job->landed->stride + x;
			const float right = (float)(x - splats->left[lane]),
				    down = (float)(y - splats->top[lane]);

			if ((!job->trusts_order &&
			     nearness <= job->landed[LANDED_NEARNESS].pixels[at]) ||
			    (job->ceiling && !(nearness < job->ceiling->pixels[at])))
				continue;
			job->landed[LANDED_NEARNESS].pixels[at] = nearness;
			job->landed[LANDED_X].pixels[at] = splats->x[lane] +
			                                   splats->slopes[0][lane] * right +
			                                   splats->slopes[2][lane] * down;
			job->landed[LANDED_Y].pixels[at] = splats->y[lane] +
			                                   splats->slopes[1][lane] * right +
			                                   splats->slopes[3][lane] * down;
		}
}

static inline void
store_where(float *to, ints where, floats values)
{
	lanes_store(to, lanes_select(where, values, lanes_load(to)));
}

/* The same for all of these lanes at once, whose splats lie side by side and a pixel wide. */
static inline void
land_abreast(const struct volley *job, const struct splats *splats, ints lanes, int left, int top,
             int bottom)
{
	floats x = splats->x, y = splats->y;

	for (ptrdiff_t at = top * job->landed->stride + left; top < bottom;
	     top++, at += job->landed->stride) {
		const ints lands = lanes & (splats->nearness >
		                            lanes_load(job->landed[LANDED_NEARNESS].pixels + at));

		store_where(job->landed[LANDED_NEARNESS].pixels + at, lands, splats->nearness);
		store_where(job->landed[LANDED_X].pixels + at, lands, x);
		store_where(job->landed[LANDED_Y].pixels + at, lands, y);
		x += splats->slopes[2];
		y += splats->slopes[3];
	}
}

/* With a test of depth, lanes need not wait their turn. */
static inline void
land_together(const struct volley *job, const struct splats *splats, ints is_there)
{
	const ints starts = splats->left - lanes_index(), seen = is_there &
	                                                         (splats->bottom > splats->top) &
	                                                         (splats->right > splats->left);
	const ints is_wide = splats->right - splats->left > 1;

	for (ints left = seen & ~is_wide; lanes_any(left);) {
		const int lane = lanes_first(left);
		const ints abreast = left & (starts == starts[lane]) &
		                     (splats->top == splats->top[lane]) &
		                     (splats->bottom == splats->bottom[lane]);

		land_abreast(job, splats, abreast, starts[lane], splats->top[lane],
		             splats->bottom[lane]);
		left &= ~abreast;
	}
	for (unsigned bits = lanes_bits(seen & is_wide); bits; bits &= bits - 1)
		land_one(job, splats, __builtin_ctz(bits));
}

/* A pixel's layers go from the back to the front. */
static void
throw_row(const struct band *band, struct scan scan, int y)
{
	const struct volley *job = band->job;
	const int layers = job->reference->layers;
	const bool keeps_turns = job->trusts_order || job->ceiling;
	struct splats splats[IMAGE_MOST_LAYERS];

	for (int turn = 0; turn < scan.count;) {
		const int first = scan_pixel(scan, turn),
			  way = (first < scan.split) == scan.is_inward ? 1 : -1,
			  room = first < scan.split ? (way > 0 ? scan.split - first : first + 1)
		                 : way > 0          ? scan.count - first
		                                    : first + 1 - scan.split;
		const int count = lesser_int(room, LANES), x = way > 0 ? first : first - count + 1;

		for (int layer = layers - 1; layer >= 0; layer--) {
			shape_splats(&splats[layer], band, x, y, layer);
			if (!keeps_turns)
				land_together(job, &splats[layer], lanes_index() < count);
		}
		for (int i = 0; keeps_turns && i < count; i++)
			for (int layer = layers - 1; layer >= 0; layer--)
				land_one(job, &splats[layer], first - x + way * i);
		turn += count;
	}
}

/* All of a row lands between where its two ends would, at its least and its most nearness. */
static bool
may_land(const struct band *band, int y)
{
	const struct reference *reference = band->job->reference;
	const struct relief_range range = reference->rows.items[y];
	const struct flight flight =
		fly(band,
	            lanes_keep(lanes_index() % 2 == 0, lanes_of((float)reference->projector.width)),
	            lanes_of((float)y + 0.5f),
	            lanes_select(lanes_index() < 2, lanes_of(range.far), lanes_of(range.near)));

	return lanes_any(~flight.is_ahead) ||
	       (lanes_any(flight.y > (float)band->top - WIDEST - 1) &&
	        lanes_any(flight.y < (float)band->bottom + WIDEST + 1));
}

struct throwing {
	const struct volley *job;
	int bands;
};

static void
throw_band(void *context, size_t index, int worker)
{
	const struct throwing *all = context;
	const struct volley *job = all->job;
	const struct projector *from = &job->reference->projector;
	const struct scan across = transfer_scan(&job->transfer, 0, from->width),
			  down = transfer_scan(&job->transfer, 1, from->height);
	struct band band = {.job = job,
	                    .top = job->landed->height * (int)index / all->bands,
	                    .bottom = job->landed->height * ((int)index + 1) / all->bands,
	                    .share = (float)job->share,
	                    .kept = {(float)((1 - job->share) * job->start[0]),
	                             (float)((1 - job->share) * job->start[1])}};

	(void)worker;
	mat3_store_floats(band.turn, job->transfer.turn);
	vec3_store_floats(band.slide, job->transfer.slide);
	for (int y = band.top; y < band.bottom; y++)
		for (int x = 0; x < job->landed->width; x += LANES)
			plane_store(&job->landed[LANDED_NEARNESS], x, y, lanes_of(NEARNESS_NONE));
	for (int turn = 0; turn < down.count; turn++)
		if (may_land(&band, scan_pixel(down, turn)))
			throw_row(&band, across, scan_pixel(down, turn));
}

/* The bands are the same at any number of threads, since their edges change the last bits. */
void
SIMD(volley_throw)(const struct volley *job, int threads)
{
	const int bands = job->landed->height > 1200 ? 16 : job->landed->height > 200 ? 4 : 1;

	parallel_for(threads, (size_t)bands, throw_band, &(struct throwing){job, bands});
}

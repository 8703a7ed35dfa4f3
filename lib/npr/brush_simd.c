/* Laying strokes on the canvas. Each pixel finds its own place along and across the stroke. */
#include "npr/chance.h"
#include "npr/painting.h"
#include "plane/sample.h"

struct brushing {
	const struct painting *painting;
	const struct coat *coat;
	const struct subject *subject;
};

/* A stroke as it is drawn, with all that chance gives it. */
struct stroke {
	float x, y, radius, opacity;
	struct dab_shape shape;
	float along[2], across[2]; /* its bounds, in its own axes */
	float fineness;            /* bristles in a pixel */
	float bristles, taper, height, inverse_length;
	bool is_wet;
	uint32_t seed;
};

/* From 0 to 1, changing about once in each unit of x, which is positive. */
static inline floats
streaks_at(floats x, uint32_t seed)
{
	const ints whole = lanes_to_int(x);
	const uints first = ((uints)whole + seed) * 0x9e3779b1U, second = first + 0x9e3779b1U;

	return lanes_mix(lanes_to_float((ints)((first ^ first >> 15) * 0x85ebca6bU >> 8)),
	                 lanes_to_float((ints)((second ^ second >> 15) * 0x85ebca6bU >> 8)),
	                 x - lanes_to_float(whole)) *
	       0x1p-24f;
}

/* Jitter in hue keeps the brightness, and is greater in a strong colour. */
static void
mix_color(float color[3], uint32_t seed, float jitter)
{
	const float low = lesser(color[0], lesser(color[1], color[2])),
		    high = greater(color[0], greater(color[1], color[2]));
	const float lighter = 0.07f * jitter * chance_swing(seed, 0) * (0.5f + 0.7f * high),
		    spread = jitter * (0.04f + 0.04f * high * (1 - low) + 0.07f * (high - low));
	const float redder = spread * chance_swing(seed, 1),
		    bluer = 1.2f * spread * chance_swing(seed, 2);

	color[0] += lighter + redder;
	color[1] += lighter - 0.3f * redder - 0.1f * bluer;
	color[2] += lighter + bluer;
}

static struct stroke
make_stroke(const struct brushing *job, const struct dab *dab)
{
	const struct brushwork *work = job->coat->work;
	const float boil = job->subject->boil;
	const uint32_t drawn = chance_seed(dab->seed, (uint32_t)job->subject->drawing);
	struct stroke stroke = {
		.x = dab->x + boil * chance_swing(drawn, 20),
		.y = dab->y + boil * chance_swing(drawn, 21),
		.radius = job->coat->radius *
	                  (1 + 0.3f * work->wetness + 0.22f * chance_swing(dab->seed, 3)),
		.opacity = work->opacity * dab->weight,
		.shape = dab->shape,
		.bristles = work->bristles,
		.is_wet = work->wetness > 0,
		.taper = 0.4f * clampf((dab->shape.reach[0] + dab->shape.reach[1]) /
	                                       (3 * job->coat->radius),
	                               0, 1),
		.height = 0.5f + 0.4f * chance_share(dab->seed, 4),
		.seed = drawn,
	};
	const struct dab_shape *shape = &stroke.shape;
	const float margin = stroke.radius + 1;

	mix_color(stroke.shape.color, dab->seed, work->jitter);
	stroke.fineness = 1 / (1.1f * greater(job->subject->scale, 1) + 0.07f * stroke.radius);
	stroke.along[0] = -shape->reach[1] - margin;
	stroke.along[1] = shape->reach[0] + margin;
	stroke.inverse_length = 1 / (stroke.along[1] - stroke.along[0]);
	stroke.across[0] = -margin;
	stroke.across[1] = margin;
	for (int arm = 0; arm < 2; arm++) {
		const float far = shape->reach[arm] + margin,
			    sag = shape->bend[arm] * far * far / 2;

		stroke.across[0] = lesser(stroke.across[0], sag - margin);
		stroke.across[1] = greater(stroke.across[1], sag + margin);
	}
	return stroke;
}

/* Where pixels are in a stroke. */
struct spot {
	floats along, aside; /* from its middle, and from its spine */
	floats beyond;       /* past either end of that */
	floats late;         /* from 0 at its head to 1 at its tail */
	floats inside;       /* from its edge */
};

static inline struct spot
spot_in(const struct stroke *stroke, floats along, floats across)
{
	const struct dab_shape *shape = &stroke->shape;
	const floats slope =
		along * lanes_select(along > 0, lanes_of(shape->bend[0]), lanes_of(shape->bend[1]));
	const floats aside =
		(across - slope * along / 2) * (1 - 0.29f * lanes_min(slope * slope, lanes_of(1)));
	const floats beyond = lanes_max(
		lanes_max(along - shape->reach[0], -along - shape->reach[1]), lanes_of(0));
	const floats gone = lanes_clamp((along - stroke->along[0]) * stroke->inverse_length, 0, 1),
		     late = gone * gone;

	return (struct spot){along, aside, beyond, late,
	                     stroke->radius * (1 - stroke->taper * late) -
	                             lanes_sqrt(aside * aside + beyond * beyond)};
}

static inline void
lay(const struct stroke *stroke, float *const rows[4], int x, floats sheen, floats body,
    floats cover)
{
#pragma GCC unroll 3
	for (int c = 0; c < 3; c++)
		lanes_store(rows[c] + x, lanes_mix(lanes_load(rows[c] + x),
		                                   stroke->shape.color[c] * sheen, cover));
	lanes_store(rows[3] + x, lanes_mix(lanes_load(rows[3] + x), body, cover));
}

/* A loaded brush lands full and round, and runs thin and dry towards its tail. */
static inline void
brush_oil(const struct stroke *stroke, float *const rows[4], int x, struct spot spot)
{
	const floats streak =
		stroke->bristles *
		(streaks_at(spot.aside * stroke->fineness + 4096, stroke->seed) - 0.5f);
	const floats inside = spot.inside + spot.beyond * (streak - 0.5f * stroke->bristles) * 0.6f;
	const floats load =
		lanes_clamp(1.25f - spot.late * (0.9f * stroke->bristles - 2.2f * streak), 0, 1);
	const floats depth = lanes_clamp(inside * stroke->fineness * 0.5f, 0, 1);

	lay(stroke, rows, x, 1 + 0.13f * streak,
	    stroke->height * (0.4f + 0.6f * depth) + 0.55f * streak,
	    lanes_clamp(inside + 0.5f, 0, 1) * load * stroke->opacity);
}

/*
 * Water spreads unevenly. On one side it meets dry paper, and leaves a rim if it is darker than
 * that; on the other it melts into wet.
 */
static inline void
brush_water(const struct stroke *stroke, float *const rows[4], int x, struct spot spot)
{
	const floats along = spot.along / stroke->radius, aside = spot.aside / stroke->radius;
	const floats blot = streaks_at(1.3f * along + 0.8f * aside + 500, stroke->seed) +
	                    streaks_at(2.1f * aside - 1.4f * along + 900, stroke->seed) +
	                    0.3f * streaks_at(5.3f * along + 4.1f * aside + 1500, stroke->seed);
	const floats inside = spot.inside + 0.25f * stroke->radius * (blot - 2.3f);
	const floats melting =
		lanes_ease(aside + 0.8f * spot.late + 2.5f * (stroke->height - 0.7f), -0.6f, 0.9f);
	const floats cover =
		lanes_ease((inside + 0.5f) / (1.3f + 0.8f * stroke->radius * melting), 0, 1);
	const floats rim =
		lanes_ramp(inside * stroke->fineness, 2, 0) * (1 - melting) *
		lanes_ramp(lanes_load(rows[1] + x) - stroke->shape.color[1], -0.01f, 0.06f);

	lay(stroke, rows, x, lanes_of(1),
	    0.8f * rim + 0.9f * (stroke->height - 0.7f) - 0.35f * (spot.late - 0.3f),
	    cover * stroke->opacity);
}

/* Narrows a range of x to where start + x / inverse lies within the bounds. */
static inline void
narrow(float range[2], float start, float inverse, const float bounds[2])
{
	const float a = (bounds[0] - start) * inverse, b = (bounds[1] - start) * inverse;

	range[0] = greater(lesser(a, b), range[0]);
	range[1] = lesser(greater(a, b), range[1]);
}

static float
inverse_of(float x)
{
	return 1 / copysignf(fabsf(x) + 1e-6f, x);
}

static void
draw_stroke(const struct brushing *job, const struct stroke stroke, int top, int bottom)
{
	const struct way way = stroke.shape.way;
	const struct plane *canvas = job->subject->canvas;
	const float inverses[] = {inverse_of(way.x), inverse_of(-way.y)};
	const float middle = stroke.y + (way.y * (stroke.along[0] + stroke.along[1]) +
	                                 way.x * (stroke.across[0] + stroke.across[1])) /
	                                        2;
	const float half = (fabsf(way.y) * (stroke.along[1] - stroke.along[0]) +
	                    fabsf(way.x) * (stroke.across[1] - stroke.across[0])) /
	                   2;

	bottom = (int)clampf(middle + half + 0.5f, (float)top, (float)bottom);
	for (int y = (int)clampf(middle - half + 0.5f, (float)top, (float)bottom); y < bottom;
	     y++) {
		float *const rows[] = {plane_row(&canvas[0], y), plane_row(&canvas[1], y),
		                       plane_row(&canvas[2], y),
		                       plane_row(&job->painting->body, y)};
		const float down = (float)y + 0.5f - stroke.y;
		float range[] = {-stroke.x, (float)canvas->width - stroke.x};

		narrow(range, down * way.y, inverses[0], stroke.along);
		narrow(range, down * way.x, inverses[1], stroke.across);
		if (!(range[0] < range[1]))
			continue;
		for (int x = (int)(stroke.x + range[0] + 0.5f),
		         end = (int)(stroke.x + range[1] + 0.5f);
		     x < end; x += LANES) {
			const floats right = lanes_centres(x) - stroke.x;
			const struct spot spot = spot_in(&stroke, right * way.x + down * way.y,
			                                 down * way.x - right * way.y);

			if (stroke.radius > LANES && !lanes_any(spot.inside > -0.5f))
				continue;
			if (stroke.is_wet)
				brush_water(&stroke, rows, x, spot);
			else
				brush_oil(&stroke, rows, x, spot);
		}
	}
}

static void
brush_band(const void *context, int top, int bottom)
{
	const struct brushing *job = context;
	const float margin = 2.3f * job->coat->radius + 2 + job->subject->boil +
	                     (float)(bottom - top) / 2,
		    middle = (float)(top + bottom) / 2;

	for (size_t i = 0; i < job->coat->dabs.count; i++) {
		const struct dab *dab = &job->coat->dabs.items[i];
		const float reach =
			greater(dab->shape.reach[0], dab->shape.reach[1]) + job->coat->radius;
		const float bend = greater(fabsf(dab->shape.bend[0]), fabsf(dab->shape.bend[1]));

		if (fabsf(dab->y - middle) <
		    margin + reach * (fabsf(dab->shape.way.y) + bend * reach))
			draw_stroke(job, make_stroke(job, dab), top, bottom);
	}
}

void
SIMD(painting_brush)(const struct painting *painting, const struct coat *coat,
                     const struct subject *subject)
{
	each_band(subject->threads, subject->height, brush_band,
	          &(struct brushing){painting, coat, subject});
}

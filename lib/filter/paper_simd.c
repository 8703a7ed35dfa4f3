/* Each surface is a field of heights, lit by its slope. Places are in pixels at a scale of 1. */
#include "filter/paper.h"

#include "plane/sample.h"

/* Lengths along a thread are in pitches. */
struct cloth {
	float pitch;
	float wander;        /* of a thread from its line */
	float slub;          /* how much its thickness varies, */
	float streak;        /* and its tone */
	float slope, hollow; /* the shade from each */
	float level;         /* the mean height */
};

static const struct cloth cloths[] = {
	[PAPER_CANVAS] = {4.7f, 0.3f, 0.25f, 0.1f, 0.42f, 0.3f, 0.95f},
	[PAPER_LINEN] = {3.1f, 0.5f, 0.5f, 0.3f, 0.2f, 0.24f, 0.98f},
};

struct sheet {
	const struct plane *relief;
	enum paper_kind kind;
	float scale;
	uint32_t seed;
};

/* The height at an offset from a corner of the lattice, on that corner's random slope. */
static inline floats
corner(uints hash, floats x, floats y)
{
	hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
	hash = (hash ^ hash >> 13) * 0x297a2d39u;
	return (lanes_to_float((ints)hash) * x + lanes_to_float((ints)(hash << 16)) * y) * 0x1p-30f;
}

/* Gradient noise (Perlin 1985), mostly between -1 and 1. */
static floats
noise(floats x, floats y, uint32_t seed)
{
	const uint32_t right = 0x9e3779b1u, down = 0x85ebca77u;
	const floats left = lanes_floor(x), top = lanes_floor(y), u = x - left, v = y - top,
		     across = lanes_ease(u, 0, 1);
	const uints hash =
		(uints)lanes_to_int(left) * right + (uints)lanes_to_int(top) * down + seed;

	return lanes_mix(lanes_mix(corner(hash, u, v), corner(hash + right, u - 1, v), across),
	                 lanes_mix(corner(hash + down, u, v - 1),
	                           corner(hash + down + right, u - 1, v - 1), across),
	                 lanes_ease(v, 0, 1));
}

/* The felt leaves rounded hills between creases. The layers are turned to hide their lattices. */
static floats
paper_height(floats x, floats y, uint32_t seed)
{
	const floats hills = noise(0.085f * x + 0.045f * y, 0.1f * y - 0.05f * x, seed);

	return 1.3f * lanes_sqrt(hills * hills + 0.04f) +
	       0.62f * noise(0.12f * x - 0.17f * y, 0.13f * y + 0.16f * x, seed + 1) +
	       0.15f * noise(0.43f * x + 0.13f * y, 0.43f * y - 0.13f * x, seed + 2);
}

static floats
paper_tone(floats x, floats y, uint32_t seed)
{
	return 0.3f * (paper_height(x + 0.5f, y + 0.5f, seed) -
	               paper_height(x - 0.5f, y - 0.5f, seed)) +
	       0.02f * noise(0.02f * x, 0.02f * y, seed + 3);
}

/* The nearest of the threads that run one way. */
struct thread {
	floats offset; /* from its middle */
	floats sign;   /* alternates from thread to thread */
	floats width, tone;
};

static struct thread
thread_at(const struct cloth *cloth, floats across, floats along, uint32_t seed)
{
	across += cloth->wander * noise(0.31f * across, 0.07f * along, seed);
	const floats number = lanes_floor(across),
		     swelling = noise(7.37f * number, 0.11f * along + 0.61f * number, seed + 1);

	return (struct thread){across - number - 0.5f,
	                       lanes_to_float(1 - 2 * (lanes_to_int(number) & 1)),
	                       0.5f * (1 + cloth->slub * swelling), swelling};
}

/* A round thread rises over one crossing thread and dips under the next. */
static floats
thread_height(const struct thread *thread, const struct thread *crossing, float shift, float side)
{
	const floats out = (thread->offset + shift) / lanes_max(thread->width, lanes_of(0.2f)),
		     along = crossing->offset + shift;

	return lanes_max(1 - out * out, lanes_of(0)) * 0.7f + 0.2f +
	       0.4f * side * thread->sign * crossing->sign * (1 - 4 * along * along);
}

static floats
weave_height(const struct thread *warp, const struct thread *weft, float shift)
{
	return lanes_max(thread_height(warp, weft, shift, 1), thread_height(weft, warp, shift, -1));
}

static floats
cloth_tone(const struct cloth *cloth, floats x, floats y, uint32_t seed)
{
	const floats u = x / cloth->pitch, v = y / cloth->pitch;
	const struct thread warp = thread_at(cloth, u, v, seed),
			    weft = thread_at(cloth, v, u, seed + 2);
	const floats warp_shown =
		lanes_ramp(thread_height(&warp, &weft, 0, 1) - thread_height(&weft, &warp, 0, -1),
	                   -0.3f, 0.3f);

	return cloth->slope *
	               (weave_height(&warp, &weft, 0.12f) - weave_height(&warp, &weft, -0.12f)) +
	       cloth->hollow * (weave_height(&warp, &weft, 0) - cloth->level) +
	       cloth->streak * lanes_mix(weft.tone, warp.tone, warp_shown) +
	       0.05f * noise(0.71f * x + 0.2f * y, 0.71f * y - 0.2f * x, seed + 4);
}

static void
draw_row(const void *context, int y)
{
	const struct sheet *sheet = context;

	/* Threads have sharp sides, which would beat against the pixels. */
	const int side = (int)ceilf((sheet->kind == PAPER_COLD_PRESS ? 1 : 2) / sheet->scale);

	for (int x = 0; x < sheet->relief->width; x += LANES) {
		floats sum = {0};

		for (int row = 0; row < side; row++)
			for (int column = 0; column < side; column++) {
				const floats u = (lanes_to_float(lanes_index() + x) +
				                  ((float)column + 0.5f) / (float)side) /
				                 sheet->scale,
					     v = lanes_of(((float)y +
				                           ((float)row + 0.5f) / (float)side) /
				                          sheet->scale);

				sum += sheet->kind == PAPER_COLD_PRESS
				               ? paper_tone(u, v, sheet->seed)
				               : cloth_tone(&cloths[sheet->kind], u, v,
				                            sheet->seed);
			}
		plane_store(sheet->relief, x, y, sum / (float)(side * side));
	}
}

void
SIMD(paper_draw)(const struct plane *relief, enum paper_kind kind, float scale, uint32_t seed,
                 int threads)
{
	each_row(threads, relief->height, draw_row, &(struct sheet){relief, kind, scale, seed});
}

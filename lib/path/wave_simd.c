#include "path/wave.h"

#include "math/lanes_angle.h"
#include "math/least.h"
#include "math/noise.h"
#include "shot/deposit.h"

size_t
SIMD(wave_size)(void)
{
	return sizeof(struct wave);
}

static void
begin_step(struct wave *wave, int depth)
{
	wave->depth = depth;
	wave->count = 0;
	for (int draw = 0; draw < DRAW_COUNT; draw++)
		wave->seeds[draw] =
			noise_seed(wave->seed, (uint64_t)depth * DRAW_COUNT + (uint64_t)draw);
}

/* Adds the living paths to those that wait. It may spoil a packet's worth after them. */
static void
keep(struct wave *wave, const union packet *packet, ints alive)
{
	const unsigned bits = lanes_bits(alive);
	const ints order = lanes_packing(bits);
	const int count = wave->count;

	for (int i = 0; i < PATHS_VECTORS; i++)
		lanes_store(wave->waiting[i] + count, lanes_permute(packet->vectors[i], order));
	wave->count += __builtin_popcount(bits);
}

static void
follow(struct wave *wave)
{
	for (int depth = 1, count = wave->count; count > 0; depth++, count = wave->count) {
		/* Idle lanes must not hold what this thread happened to draw before. */
		for (int i = 0; i < PATHS_VECTORS; i++)
			lanes_store(wave->waiting[i] + count, lanes_of(0));
		begin_step(wave, depth);
		for (int first = 0; first < count; first += LANES) {
			const ints active = lanes_index() < count - first;
			union packet packet;

			for (int i = 0; i < PATHS_VECTORS; i++)
				packet.vectors[i] = lanes_load(wave->waiting[i] + first);
			keep(wave, &packet, wave_step(wave, &packet.paths, &active, NULL));
		}
	}
}

/* Sends a camera ray for each of these samples of these pixels. */
static void
start(struct wave *wave, ints pixel, ints sample, ints active)
{
	const struct shot *shot = wave->shot;
	const ints x = wave->left + pixel % WAVE_SIDE, y = wave->top + pixel / WAVE_SIDE;
	const int bits =
		shot->pass.total > 1 ? 32 - __builtin_clz((unsigned)shot->pass.total - 1) : 0;
	union packet packet = {.paths = {.beam = lanes3_grey(lanes_of(1)),
	                                 .pixel = pixel,

	                                 .key = sampler_key(x, y, sample, bits)}};
	struct paths *paths = &packet.paths;
	const struct pair within = wave_random(wave, paths, DRAW_PIXEL);
	struct aim aim = {lanes_to_float(x) + within.u, lanes_to_float(y) + within.v,
	                  .active = active};
	struct sight sight;

	if (shot->view.has_lens) {
		const struct pair lens = wave_random(wave, paths, DRAW_LENS);

		aim.lens_u = lanes_sqrt(lens.v) * lanes_cos(lens.u);
		aim.lens_v = lanes_sqrt(lens.v) * lanes_sin(lens.u);
	}
	sight_take(&sight, &shot->view, &aim);
	paths->origin = sight.rays.origin;
	paths->direction = sight.rays.direction;
	paths->travelled = sight.skipped;
	if (shot->paintwork.any_varied) {
		paths->spread = lanes3_length(sight.turn[1]);
		paths->width = lanes3_length(sight.shift[1]) - paths->spread * sight.skipped;
	}
	keep(wave, &packet, wave_step(wave, paths, &sight.rays.active, &sight));
}

/* Lists the square's pixels that are to be drawn, and returns their count. */
static int
list_pixels(const struct wave *wave, int32_t pixels[WAVE_PIXELS])
{
	const struct shot *shot = wave->shot;
	int count = 0;

	for (int y = 0; y < tiling_extent(&wave->tracer->tiling, wave->top, shot->height); y++)
		for (int x = 0; x < tiling_extent(&wave->tracer->tiling, wave->left, shot->width);
		     x++)
			if (!shot->pass.wanted ||
			    shot->pass.wanted[(size_t)(wave->top + y) * (size_t)shot->width +
			                      (size_t)(wave->left + x)])
				pixels[count++] = y * WAVE_SIDE + x;
	return count;
}

static void
add_to_guide(struct guide *guide, const struct takings *takings, const struct shot *shot)
{
	const float weight = shot->pass.weight;

	for (int i = 0; i < 3; i++) {
		for (int channel = 0; channel < 3; channel++) {
			guide->albedo[i] +=
				weight * shot->to_rgb[i][channel] * takings->albedo[channel];
			guide->glow[i] +=
				weight * shot->to_rgb[i][channel] * takings->glow[channel];
		}
		guide->normal[i] += weight * shot->palette_share * takings->normal[i];
	}
	guide->relayed += weight * shot->palette_share * takings->relayed;
	guide->depth += weight * shot->palette_share * takings->depth;
}

static void
deliver(const struct wave *wave)
{
	const struct shot *shot = wave->shot;
	const int width = tiling_extent(&wave->tracer->tiling, wave->left, shot->width);

	for (int y = 0; y < tiling_extent(&wave->tracer->tiling, wave->top, shot->height); y++)
		for (int x = 0; x < width; x += LANES) {
			const int count = lesser_int(width - x, LANES);
			struct haul sums = {0};

			for (int lane = 0; lane < count; lane++) {
				const struct takings *takings =
					&wave->takings[y * WAVE_SIDE + x + lane];

				lanes3_set(&sums.color, lane, (float)takings->color[0],
				           (float)takings->color[1], (float)takings->color[2]);
				sums.coverage[lane] = (float)takings->coverage;
				if (shot->pass.guides)
					add_to_guide(
						&shot->pass.guides[(size_t)(wave->top + y) *
					                                   (size_t)shot->width +
					                           (size_t)(wave->left + x + lane)],
						takings, shot);
			}
			deposit(shot, &sums, wave->left + x, wave->top + y, 0, count);
		}
}

bool
SIMD(wave_draw)(const void *context, void *room, int left, int top)
{
	const struct tracer *tracer = context;
	struct wave *wave = room;
	const struct pass *pass = &tracer->shot->pass;
	int32_t pixels[WAVE_PIXELS];

	wave->tracer = tracer;
	wave->shot = tracer->shot;
	wave->seed =
		noise_seed((uint64_t)tracer->params.seed,
	                   (uint64_t)(top / SAMPLER_SIDE) << 32 | (uint64_t)(left / SAMPLER_SIDE));
	wave->left = left;
	wave->top = top;
	wave->saw_shape = false;
	memset(wave->takings, 0, sizeof wave->takings);
	const int total = list_pixels(wave, pixels) * pass->count;
	for (int first = 0; first < total; first += WAVE_PATHS) {
		begin_step(wave, 0);
		for (int i = first; i < lesser_int(first + WAVE_PATHS, total); i += LANES) {
			const ints active = lanes_index() < total - i;
			const ints within = (lanes_index() & active) + i % pass->count;
			const ints later =
				lanes_to_int((lanes_to_float(within) + 0.5f) / (float)pass->count);

			start(wave, lanes_gather_int(pixels, later + i / pass->count),
			      pass->first + (within - later * pass->count) * pass->stride, active);
		}
		follow(wave);
	}
	deliver(wave);
	return wave->saw_shape;
}

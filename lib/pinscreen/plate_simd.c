#include "pinscreen/plate.h"
#include "plane/sample.h"

/* Cells at a time, so that the sums do not wait for each other. */
enum { RUN = PLANE_BORDER, VECTORS = RUN / LANES };

struct shading {
	const struct plate *plate;
	const struct plane *depths;
};

static void
raise_row(const void *context, int y)
{
	const struct shading *job = context;
	const struct plate *plate = job->plate;

	for (int x = 0; x < plate->out.width; x += LANES) {
		const floats out = lanes_clamp(PLATE_UNEVEN(1 - plane_load(job->depths, x, y),
		                                            plane_load(&plate->unevenness, x, y)),
		                               0, 1);

		plane_store(&plate->out, x, y,
		            out + plate->stencil.sunk * lanes_ramp(out, 0, STENCIL_EMERGING));
	}
}

/* Each shadow adds what it covers beyond those that start nearer the light. */
static inline void
shade_run(float light[RUN], const struct stencil *stencil, size_t part, const float *pins,
          ptrdiff_t stride)
{
	const struct stencil_start *start = &stencil->starts.items[part];
	floats sums[VECTORS] = {{0}};

	for (size_t i = start[0].strip, next = start->caster; i < start[1].strip; i++) {
		const struct strip strip = stencil->strips.items[i];
		floats fronts[VECTORS] = {{0}};

		for (const size_t end = next + strip.count; next < end; next++) {
			const struct caster caster = stencil->casters.items[next];
			const float *out = pins + caster.down * stride + caster.right;

#pragma GCC unroll 4
			for (int v = 0; v < VECTORS; v++) {
				const floats from = lanes_max(fronts[v], lanes_of(caster.base));

				fronts[v] = lanes_max(
					lanes_min(caster.least +
				                          caster.gain * lanes_load(out + v * LANES),
				                  lanes_of(1)),
					from);
				sums[v] += strip.light * (fronts[v] - from);
			}
		}
	}
#pragma GCC unroll 4
	for (int v = 0; v < VECTORS; v++)
		lanes_store(light + v * LANES, lanes_max(1 - sums[v], lanes_of(0)));
}

static void
shade_line(const void *context, int line)
{
	const struct plate *plate = context;
	const struct stencil *stencil = &plate->stencil;
	const int row = plate->first[1] + line / stencil->down, across = stencil->across,
		  cells = plate->count[0];
	const size_t first =
		(size_t)across * (row % stencil->period * stencil->down + line % stencil->down);
	const float *pins = plane_row(&plate->out, row) + plate->first[0];
	float *parts = plane_row(&plate->parts, line), light[RUN];

	for (int part = 0; part < across; part++)
		for (int x = 0; x < cells; x += RUN) {
			shade_run(light, stencil, first + (size_t)part, pins + x,
			          plate->out.stride);
			for (int i = 0, count = lesser_int(cells - x, RUN); i < count; i++)
				parts[(x + i) * across + part] = light[i];
		}
}

bool
SIMD(plate_shade)(struct plate *plate, const struct plane *depths, struct error *err)
{
	if (!planes_resize(&plate->parts, 1, plate->count[0] * plate->stencil.across,
	                   plate->count[1] * plate->stencil.down, err))
		return false;
	each_row(plate->threads, depths->height, raise_row, &(struct shading){plate, depths});
	plane_pad(&plate->out);
	each_row(plate->threads, plate->parts.height, shade_line, plate);
	return SIMD(plane_resample)(&plate->light, &plate->parts, &plate->resizer, plate->threads,
	                            err);
}

#include "path/tracer.h"

bool
tracer_open(struct tracer *tracer, const struct tracer_params *params, int threads,
            struct error *err)
{
	*tracer = (struct tracer){.params = *params,
	                          .albedos = memory_new(1, sizeof *tracer->albedos, err)};
	tracer->tiling = (struct tiling){WAVE_SIDE, threads, SIMD_PICK(wave_size)(), NULL};
	if (tracer->albedos)
		SIMD_PICK(albedos_measure_mirror)(tracer->albedos);
	return tracer->albedos != NULL;
}

bool
tracer_draw(struct tracer *tracer, const struct shot *shot, bool *saw_shape, struct error *err)
{
	if (shot->paintwork.any_glass && !tracer->knows_glass) {
		SIMD_PICK(albedos_measure_glasses)(tracer->albedos);
		tracer->knows_glass = true;
	}
	tracer->shot = shot;
	return (shot->repeats || emitters_collect(&tracer->emitters, shot, err)) &&
	       tiling_draw(&tracer->tiling, shot, SIMD_PICK(wave_draw), tracer, saw_shape, err);
}

void
tracer_close(struct tracer *tracer)
{
	tiling_free(&tracer->tiling);
	emitters_free(&tracer->emitters);
	free(tracer->albedos);
}

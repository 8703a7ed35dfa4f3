#include "render/easel.h"

bool
easel_open(struct easel *easel, const struct renderer_params *params, int threads,
           struct error *err)
{
	static const enum sketch_style styles[] = {[RENDER_CEL] = SKETCH_CEL,
	                                           [RENDER_FLAT] = SKETCH_FLAT,
	                                           [RENDER_WIREFRAME] = SKETCH_WIREFRAME};

	easel->mode = params->mode;
	if (params->mode == RENDER_PATH)
		return tracer_open(
			&easel->tracer,
			&(struct tracer_params){params->bounces, params->seed, params->clamp},
			threads, err);
	if (params->noise > 0 || params->denoise || params->clamp > 0)
		return error_misuse(err, "--noise, --denoise and --clamp are for --mode path");
	if (params->mode != RENDER_DIRECT)
		return sketch_open(&easel->sketch, styles[params->mode], &params->sketch, threads,
		                   err);
	direct_open(&easel->direct, params->bounces, threads);
	return true;
}

bool
easel_draw(struct easel *easel, const struct shot *shot, bool *saw_shape, struct error *err)
{
	if (easel->mode == RENDER_PATH)
		return tracer_draw(&easel->tracer, shot, saw_shape, err);
	if (easel->mode == RENDER_DIRECT)
		return direct_draw(&easel->direct, shot, saw_shape, err);
	return sketch_draw(&easel->sketch, shot, saw_shape, err);
}

void
easel_close(struct easel *easel)
{
	direct_close(&easel->direct);
	tracer_close(&easel->tracer);
	sketch_close(&easel->sketch);
}

/* What draws a shot, in whichever mode. Each can draw one shot at a time. */
#pragma once

#include "direct/direct.h"
#include "path/tracer.h"
#include "render/params.h"

struct easel {
	enum render_mode mode;
	struct direct direct;
	struct tracer tracer;
	struct sketch sketch;
};

/* It must start zeroed, and be closed even after failure. */
bool easel_open(struct easel *easel, const struct renderer_params *params, int threads,
                struct error *err);

/* Makes the shot's pass. Sets *saw_shape if any camera ray hits something. */
bool easel_draw(struct easel *easel, const struct shot *shot, bool *saw_shape, struct error *err);

/* Safe on a zeroed struct. */
void easel_close(struct easel *easel);

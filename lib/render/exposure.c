#include "render/exposure.h"

/* What a lens or an open shutter gets if no count is asked for. */
enum { BLURRED_SAMPLES = 32 };

static bool
use_palette(struct renderer *renderer, const struct moment *moment, size_t index, struct error *err)
{
	const struct palette *palette = &renderer->palettes.items[index];
	struct shot *shot = &renderer->shot;

	paintwork_use(&shot->paintwork, palette);
	mat3_store_floats(shot->to_rgb, palette->to_rgb);
	shot->palette_share = 1 / (float)renderer->palettes.count;
	return lighting_collect(&shot->lighting, renderer->scene, moment->placed, &moment->eye,
	                        palette, err);
}

bool
exposure_arrange(struct renderer *renderer, const struct moment *moment, enum showing showing,
                 struct error *err)
{
	return scenery_arrange(&renderer->scenery, &renderer->shot, moment, showing, err) &&
	       use_palette(renderer, moment, 0, err);
}

static bool
draw_moment(struct renderer *renderer, const struct moment *moment, enum showing showing,
            struct error *err)
{
	struct shot *shot = &renderer->shot;

	if (!exposure_arrange(renderer, moment, showing, err))
		return false;
	for (size_t i = 0; i < renderer->palettes.count; i++) {
		if ((i > 0 && !use_palette(renderer, moment, i, err)) ||
		    !direct_draw(&renderer->direct, shot, &renderer->saw_shape, err))
			return false;
		shot->pass.adds = true;
	}
	return true;
}

/* The most instants, up to as many as are wanted and then some, that share the samples evenly. */
static int
count_moments(int wanted, int samples)
{
	while (wanted < samples && samples % wanted != 0)
		wanted++;
	return wanted < samples ? wanted : samples;
}

bool
exposure_make(struct renderer *renderer, const struct pass *pass, enum showing showing,
              struct error *err)
{
	struct pass *part = &renderer->shot.pass;
	const int count = count_moments(renderer->moment_count, pass->count);

	*part = *pass;
	part->stride = count;
	part->count = pass->count / count;
	if (renderer->moment_count == 1)
		return draw_moment(renderer, &renderer->now, showing, err);
	for (int i = 0; i < count; i++, part->first++) {
		const double ago = renderer->now.eye.shutter * (i + 0.5) / count;
		struct moment then;

		if (!shutter_rewind(&renderer->shutter, &renderer->now, ago, &then, err) ||
		    !draw_moment(renderer, &then, showing, err))
			return false;
	}
	return true;
}

bool
exposure_develop(struct renderer *renderer, enum showing showing, float *pixels, struct error *err)
{
	const struct shot *shot = &renderer->shot;
	const bool blurs = renderer->moment_count > 1 ||
	                   view_from(&renderer->now.eye, shot->width, shot->height).has_lens;
	const int total = renderer->params.samples > 0 ? renderer->params.samples
	                  : blurs                      ? BLURRED_SAMPLES
	                                               : 0;
	const int count = total > 0 ? total : 1;
	struct pass pass = {.stride = 1,
	                    .count = count,
	                    .total = total,
	                    .weight = 1 / (float)count,
	                    .channels = renderer->picture.channels};

	pass.pixels = pixels;
	return exposure_make(renderer, &pass, showing, err);
}

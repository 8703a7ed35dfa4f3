#include "render/exposure.h"

#include "render/denoise.h"

/* The counts of samples when none is asked for. */
enum { BLURRED_SAMPLES = 32, PATH_SAMPLES = 64, MOST_ADAPTIVE_SAMPLES = 1024 };

enum { FEWEST_ADAPTIVE_SAMPLES = 16 };

/* As a share of a pixel, among texels. */
#define NARROWEST_RAY 0.25

static bool
use_palette(struct renderer *renderer, const struct moment *moment, size_t index, struct error *err)
{
	const struct palette *palette = &renderer->palettes.items[index];
	struct shot *shot = &renderer->shot;

	paintwork_use(&shot->paintwork, palette);
	mat3_store_floats(shot->to_rgb, palette->to_rgb);
	shot->palette_share = 1 / (float)renderer->palettes.count;
	if (!lighting_collect(&shot->lighting, renderer->scene, moment->placed, &moment->eye,
	                      palette, err))
		return false;
	pile_measure_sky(&shot->pile, shot->lighting.sky.reach);
	return true;
}

void
exposure_focus_texels(struct shot *shot)
{
	const struct view *view = &shot->view;
	const double width = view->pixel * fmax(1 / sqrt(fmax(shot->pass.total, 1)), NARROWEST_RAY);
	const bool is_parallel = view->projection == PROJECTION_ORTHOGRAPHIC;

	shot->pile.eye = vec3_load_floats(view->origin);
	shot->pile.pixel = is_parallel ? width : 0;
	shot->pile.spread = is_parallel ? 0 : width;
}

bool
exposure_arrange(struct renderer *renderer, const struct moment *moment, enum showing showing,
                 struct error *err)
{
	if (!scenery_arrange(&renderer->scenery, &renderer->shot, moment, showing, err))
		return false;
	exposure_focus_texels(&renderer->shot);
	return use_palette(renderer, moment, 0, err);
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
		    !easel_draw(&renderer->easel, shot, &renderer->saw_shape, err))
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

/* Makes a pass, whose stride is 1, in as many parts as the frame needs. */
static bool
expose(struct renderer *renderer, const struct pass *pass, enum showing showing, struct error *err)
{
	struct pass *part = &renderer->shot.pass;
	const int count = count_moments(renderer->moment_count, pass->count);

	/* The two halves of a round take instants between each other's. */
	const double phase = pass->count == pass->total             ? 0.5
	                     : pass->first % (2 * pass->count) == 0 ? 0.25
	                                                            : 0.75;

	*part = *pass;
	part->stride = count;
	part->count = pass->count / count;
	if (renderer->moment_count == 1)
		return draw_moment(renderer, &renderer->now, showing, err);
	for (int i = 0; i < count; i++, part->first++) {
		const double ago = renderer->now.eye.shutter * (i + phase) / count;
		struct moment then;

		if (!shutter_rewind(&renderer->shutter, &renderer->now, ago, &then, err) ||
		    !draw_moment(renderer, &then, showing, err))
			return false;
	}
	return true;
}

/* Takes the samples from `done` to `goal` in the wanted pixels, half for each half. */
static bool
add_round(struct renderer *renderer, struct estimate *estimate, int done, int goal, int total,
          enum showing showing, struct error *err)
{
	const int ends[] = {done, done + (goal - done + 1) / 2, goal};

	for (int half = 0; half < 2; half++) {
		const struct pass pass = {.first = ends[half],
		                          .count = ends[half + 1] - ends[half],
		                          .total = total,
		                          .weight = 1,
		                          .pixels = estimate->halves[half][0],
		                          .channels = 4,
		                          .adds = true,
		                          .wanted = estimate->wanted,
		                          .guides = estimate->guides[half]};

		if (pass.count > 0 && !expose(renderer, &pass, showing, err))
			return false;
	}
	estimate_count(estimate, goal - done);
	return true;
}

/* Each round doubles the samples, since a power of two of them is spread best. */
static bool
develop_by_halves(struct renderer *renderer, int total, enum showing showing, float *pixels,
                  struct error *err)
{
	const struct renderer_params *params = &renderer->params;
	const struct image *picture = &renderer->picture;
	const struct eye *eye = &renderer->now.eye;
	struct estimate estimate;
	bool goes_on =
		estimate_open(&estimate, picture->width, picture->height, params->denoise, err);

	for (int done = 0, goal = params->noise > 0 ? FEWEST_ADAPTIVE_SAMPLES : total; goes_on;
	     done = goal, goal *= 2)
		goes_on = add_round(renderer, &estimate, done, goal < total ? goal : total, total,
		                    showing, err) &&
		          goal < total && estimate_narrow(&estimate, params->noise, err);
	if (!error_failed(err))
		estimate_finish(&estimate, pixels, picture->channels);
	if (!error_failed(err) && params->denoise)
		denoise(&estimate,
		        eye->shutter > 0 ||
		                view_from(eye, picture->width, picture->height).has_lens,
		        pixels, picture->channels, params->threads, err);
	estimate_free(&estimate);
	return !error_failed(err);
}

/* Camera rays a pixel. 0 leaves it to the mode to spend them where they are needed. */
static int
count_samples(const struct renderer *renderer)
{
	const struct renderer_params *params = &renderer->params;
	const struct view view =
		view_from(&renderer->now.eye, renderer->shot.width, renderer->shot.height);

	if (params->samples > 0)
		return params->samples;
	if (params->mode == RENDER_PATH)
		return params->noise > 0 ? MOST_ADAPTIVE_SAMPLES : PATH_SAMPLES;
	if (renderer->moment_count > 1 || view.has_lens)
		return BLURRED_SAMPLES;

	/* A hidden layer's neighbours need not be beside it in any view, so it is not smoothed. */
	return renderer->shot.layer > 0 ? 1 : 0;
}

struct pass
exposure_whole_pass(const struct renderer *renderer, float *pixels, int channels)
{
	const int total = count_samples(renderer), count = total > 0 ? total : 1;

	return (struct pass){.stride = 1,
	                     .count = count,
	                     .total = total,
	                     .weight = 1 / (float)count,
	                     .pixels = pixels,
	                     .channels = channels};
}

bool
exposure_develop(struct renderer *renderer, enum showing showing, float *pixels, struct error *err)
{
	const struct pass pass = exposure_whole_pass(renderer, pixels, renderer->picture.channels);

	renderer->shot.hides_overlay = showing >= SHOW_CATCHERS;
	renderer->shot.fog_count =
		showing == SHOW_BARE_CATCHERS ? 0 : renderer->splatter.puffs.plumes.count;
	if (renderer->params.noise > 0 || renderer->params.denoise)
		return develop_by_halves(renderer, pass.total, showing, pixels, err);
	if (!expose(renderer, &pass, showing, err))
		return false;

	/* The other modes take it ray by ray, but smoke must cover a sketch's lines too. */
	if (renderer->shot.overlay && renderer->params.mode >= RENDER_CEL)
		splatter_lay_over(&renderer->shot, pixels, pass.channels);
	return true;
}

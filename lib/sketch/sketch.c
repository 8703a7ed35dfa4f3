#include "sketch/sketch.h"

#include "base/number.h"
#include "math/noise.h"

static bool
parse_levels(struct sketch *sketch, const char *text, struct error *err)
{
	double levels[SKETCH_MOST_BANDS];
	const int count = number_parse_list(text, levels, SKETCH_MOST_BANDS);
	bool is_legal = count > 0;

	for (int i = 0; i < count && is_legal; i++) {
		is_legal = levels[i] >= 0 && levels[i] <= 100;
		sketch->levels[i] = (float)levels[i];
	}
	sketch->params.bands = count;
	return is_legal || error_misuse(err,
	                                "--light-map wants up to %d numbers from 0 to 100, "
	                                "joined by commas, not \"%.80s\"",
	                                SKETCH_MOST_BANDS, text);
}

bool
sketch_open(struct sketch *sketch, enum sketch_style style, const struct sketch_params *params,
            int threads, struct error *err)
{
	*sketch = (struct sketch){.style = style,
	                          .params = *params,
	                          .crease_cosine = (float)cos(radians(params->crease)) - 1e-5f,
	                          .tiling = {SKETCH_SIDE, threads, SIMD_PICK(sketch_room)(), NULL}};
	for (int i = 0; i < params->bands; i++)
		sketch->levels[i] = params->bands > 1
		                            ? 0.1f + 0.7f * (float)i / (float)(params->bands - 1)
		                            : 0.5f;
	return !params->light_map || parse_levels(sketch, params->light_map, err);
}

/* Without shadows from the sky, all of it would wash the bands out. */
static void
find_ambient(float ambient[3], const struct sky *sky)
{
	for (int i = 0; i < 3; i++) {
		const double pictured = vec3_dot(vec3_load_floats(sky->panorama_color[i]),
		                                 vec3_load_floats(sky->panorama.overhead));

		ambient[i] = 0.7f * ((sky->zenith[i] + sky->horizon[i]) / 2 + (float)pictured);
	}
}

static float
line_width_for(const struct sketch *sketch, int height)
{
	const double usual =
		sketch->style == SKETCH_CEL ? fmax(height / 240.0, 1) : fmax(height / 540.0, 0.7);

	return sketch->style == SKETCH_FLAT
	               ? 0
	               : (float)(sketch->params.line_width < 0 ? fmin(usual, 32)
	                                                       : sketch->params.line_width);
}

/* Through a lens, the whole drawing is made again from each point of it. */
bool
sketch_draw(struct sketch *sketch, const struct shot *shot, bool *saw_shape, struct error *err)
{
	const struct pass *pass = &shot->pass;
	const int drawings = shot->view.has_lens ? pass->count : 1;

	if (!sketch->pixels &&
	    !(sketch->pixels = memory_new((size_t)shot->width * (size_t)shot->height,
	                                  sizeof *sketch->pixels, err)))
		return false;
	sketch->shot = *shot;
	sketch->shot.pass.weight *= (float)pass->count / (float)drawings;
	sketch->line_width = line_width_for(sketch, shot->height);
	sketch->looks_closely = pass->total > 1 && pass->stride == 1 && !shot->view.has_lens;
	find_ambient(sketch->ambient, &shot->lighting.sky);
	for (int i = 0; i < drawings; i++) {
		/* Two irrational steps keep the place on the lens apart from the sample's instant.
		 */
		const int sample = pass->first + i * pass->stride;
		const double radius = sqrt(fmod(0.5 + sample * EVEN_STEP_X, 1)) * (pass->total > 1),
			     angle = 2 * M_PI * sample * EVEN_STEP_Y;

		sketch->lens[0] = (float)(radius * cos(angle));
		sketch->lens[1] = (float)(radius * sin(angle));
		if (!tiling_draw(&sketch->tiling, shot, SIMD_PICK(sketch_paint), sketch, saw_shape,
		                 err) ||
		    !tiling_draw(&sketch->tiling, shot, SIMD_PICK(sketch_ink), sketch, saw_shape,
		                 err))
			return false;
		sketch->shot.pass.adds = true;
	}
	return true;
}

void
sketch_close(struct sketch *sketch)
{
	tiling_free(&sketch->tiling);
	free(sketch->pixels);
}

#include "render/splatter.h"

#include <string.h>

#include "base/parallel.h"
#include "base/simd.h"
#include "math/noise.h"
#include "render/survey.h"

/* Sprites own a pixel of the G-buffer once they cover this much of it. */
#define LEAST_COVER 0.2f

enum { FINEST_OCTAVE = 32 };

/* Value noise with so many cells across the square. */
static void
add_octave(float *noise, int cells, float strength)
{
	const int side = SPLATTER_NOISE / cells;
	float knots[FINEST_OCTAVE * FINEST_OCTAVE];

	for (int i = 0; i < cells * cells; i++)
		knots[i] = strength * (2 * (float)noise_random((uint64_t)cells, i) - 1);
	for (int i = 0; i < SPLATTER_NOISE * SPLATTER_NOISE; i++) {
		const int x = i % SPLATTER_NOISE, y = i / SPLATTER_NOISE;
		const float u = (float)(x % side) / (float)side,
			    v = (float)(y % side) / (float)side;
		const float across = u * u * (3 - 2 * u), down = v * v * (3 - 2 * v);

		for (int corner = 0; corner < 4; corner++)
			noise[i] += knots[(y / side + corner / 2) % cells * cells +
			                  (x / side + corner % 2) % cells] *
			            (corner % 2 ? across : 1 - across) *
			            (corner / 2 ? down : 1 - down);
	}
}

static bool
require_noise(struct splatter *splatter, struct error *err)
{
	const size_t count = (size_t)SPLATTER_NOISE * SPLATTER_NOISE;

	if (splatter->noise.count > 0)
		return true;
	if (!list_reserve(&splatter->noise, count, err))
		return false;
	splatter->noise.count = count;
	memset(splatter->noise.items, 0, count * sizeof(float));
	add_octave(splatter->noise.items, FINEST_OCTAVE / 4, 1);
	add_octave(splatter->noise.items, FINEST_OCTAVE / 2, 0.55f);
	add_octave(splatter->noise.items, FINEST_OCTAVE, 0.3f);
	return true;
}

static size_t
first_band(const struct sprite *sprite)
{
	return sprite->top / SPLATTER_BAND;
}

static size_t
last_band(const struct sprite *sprite)
{
	return (size_t)(sprite->bottom - 1) / SPLATTER_BAND;
}

/* Lists each band's sprites: the bits of their distances, which sort as those do. */
static bool
bin_sprites(struct splatter *splatter, size_t bands, struct error *err)
{
	const struct sprite *all = splatter->all.items;
	size_t total = 0;

	if (!list_reserve(&splatter->ends, bands, err))
		return false;
	size_t *ends = memset(splatter->ends.items, 0, bands * sizeof *ends);
	for (size_t i = 0; i < splatter->all.count; i++)
		for (size_t band = first_band(&all[i]); band <= last_band(&all[i]); band++)
			ends[band]++;
	for (size_t band = 0; band < bands; band++) {
		total += ends[band];
		ends[band] = total - ends[band];
	}
	if (!list_reserve(&splatter->binned, total + 1, err) ||
	    !list_reserve(&splatter->spare, total + 1, err))
		return false;
	for (size_t i = 0; i < splatter->all.count; i++) {
		uint32_t bits;

		memcpy(&bits, &all[i].distance, sizeof bits);
		for (size_t band = first_band(&all[i]); band <= last_band(&all[i]); band++)
			splatter->spare.items[ends[band]++] = (struct radix_key){bits, (uint32_t)i};
	}
	return true;
}

static void
sort_band(void *context, size_t band, int worker)
{
	const struct splatter *splatter = context;
	const size_t first = band > 0 ? splatter->ends.items[band - 1] : 0,
		     count = splatter->ends.items[band] - first;

	(void)worker;
	radix_sort(splatter->binned.items + first, splatter->spare.items + first, count, 32);
}

static bool
make_room(struct splatter *splatter, const struct shot *shot, struct error *err)
{
	splatter->overlay.stride =
		(shot->width + WIDEST_VECTOR - 1) / WIDEST_VECTOR * WIDEST_VECTOR;
	const size_t stride = (size_t)splatter->overlay.stride,
		     area = stride * (size_t)shot->height;

	return list_reserve(&splatter->overlay.planes, OVERLAY_PLANES * area, err) &&
	       list_reserve(&splatter->depths, SPLATTER_BAND * stride * (size_t)splatter->threads,
	                    err) &&
	       list_reserve(&splatter->owners.weights, splatter->finds_owners ? area : 0, err) &&
	       list_reserve(&splatter->owners.sprites, splatter->finds_owners ? area : 0, err);
}

bool
splatter_draw(struct splatter *splatter, struct shot *shot, const struct scene *scene,
              const struct moment *now, const struct shutter *shutter, struct error *err)
{
	const size_t bands = (size_t)(shot->height + SPLATTER_BAND - 1) / SPLATTER_BAND;

	if (!puffs_light(&splatter->puffs, shot, scene, now, splatter->threads, err) ||
	    !sprites_project(&splatter->all, &splatter->puffs, shot, now, shutter, err))
		return false;
	if (splatter->all.count == 0)
		return true;
	if (!require_noise(splatter, err) || !make_room(splatter, shot, err) ||
	    !bin_sprites(splatter, bands, err))
		return false;
	splatter->shot = shot;
	parallel_for(splatter->threads, bands, sort_band, splatter);
	parallel_for(splatter->threads, bands, SIMD_PICK(splatter_draw_band), splatter);
	shot->overlay = &splatter->overlay;
	return true;
}

/* The nearer slab of a pixel, with its cover as a struct mist has it. */
struct front {
	float light[3], clarity, cover;
};

static struct front
front_of(const struct overlay *overlay, int x, int y)
{
	const float *pixel = overlay_row(overlay, y) + x;
	const size_t stride = (size_t)overlay->stride;
	struct front front = {.clarity = pixel[SLAB_CLARITY * stride]};

	front.cover = 1 - front.clarity;
	for (size_t i = 0; i < 3; i++) {
		front.light[i] = pixel[(SLAB_LIGHT + i) * stride];
		front.cover = fmaxf(front.cover, fminf(front.light[i], 1));
	}
	return front;
}

void
splatter_lay_over(const struct shot *shot, float *pixels, int channels)
{
	const float shown = shot->hides_overlay ? 0 : 1;

	for (int y = 0; y < shot->height; y++)
		for (int x = 0; x < shot->width; x++, pixels += channels) {
			const struct front front = front_of(shot->overlay, x, y);

			for (int i = 0; i < 3; i++)
				pixels[i] = shown * front.light[i] + front.clarity * pixels[i];
			if (channels == 4)
				pixels[3] = shown * front.cover + (1 - front.cover) * pixels[3];
		}
}

static struct gbuffer_pixel
survey_sprite(const struct splatter *splatter, const struct sprite *sprite,
              const struct projector projectors[2], const struct shutter *shutter)
{
	const struct plume *plume = &splatter->puffs.plumes.items[sprite->plume];
	struct vec3 way[2];

	sprite_find_way(way, plume, sprite->point, shutter);
	const struct projected now = projector_place(&projectors[0], way[0]),
			       before = projector_place(&projectors[1], way[1]);
	const struct vec3 back = vec3_unit(projector_sightline(&projectors[0], now.x, now.y).step,
	                                   projectors[0].back);
	struct gbuffer_pixel pixel = {
		.depth = (float)now.depth,
		.id = placement_point_identity(plume->placement,
	                                       motes_id(&plume->throng->motes, sprite->point))};

	survey_store_motion(pixel.motion, &projectors[1], before, now.x, now.y);
	vec3_store_floats(pixel.normal, vec3_negate(back));
	return pixel;
}

void
splatter_survey(const struct splatter *splatter, struct image *picture, const struct moment *now,
                const struct shutter *shutter)
{
	const struct projector projectors[] = {
		eye_projector(&now->eye, picture->width, picture->height),
		eye_projector(shutter->follows ? &shutter->eye : &now->eye, picture->width,
	                      picture->height)};
	struct gbuffer_pixel *pixel = picture->geometry.items;

	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++, pixel++) {
			const size_t at = (size_t)y * (size_t)splatter->overlay.stride + (size_t)x;

			if (front_of(&splatter->overlay, x, y).cover >= LEAST_COVER)
				*pixel = survey_sprite(
					splatter,
					&splatter->all.items[splatter->owners.sprites.items[at]],
					projectors, shutter);
		}
}

void
splatter_free(struct splatter *splatter)
{
	puffs_free(&splatter->puffs);
	list_free(&splatter->all);
	list_free(&splatter->overlay.planes);
	list_free(&splatter->owners.weights);
	list_free(&splatter->owners.sprites);
	list_free(&splatter->binned);
	list_free(&splatter->spare);
	list_free(&splatter->ends);
	list_free(&splatter->depths);
	list_free(&splatter->noise);
}

/* One step along a packet of paths. */
#include "path/bsdf.h"
#include "path/takings.h"
#include "path/texels.h"
#include "shot/mist.h"
#include "shot/sky.h"
#include "texel/cast.h"

/* A path lives on for sure while its beam is brighter than this. */
#define HARDY 0.2f

/* A mirror or glass that is smoother shows other things clearly. */
#define CLEAR_ROUGHNESS 0.12f

/* Where a packet's paths have got to. */
struct vertex {
	struct rays rays;
	struct hits hits;
	ints active; /* they hit something, and can still carry light */
	struct specks specks;
	struct landing landing;
	struct look look;
	/* Just clear of the surface: on the side that was hit, and beyond. */
	struct lanes3 above, below;
	struct bsdf bsdf;
};

/* What reaches the camera of light that has bounced so many times before the surface in view. */
static struct lanes3
carry(const struct wave *wave, const struct paths *paths, struct lanes3 light, int bounces)
{
	const float limit = (float)wave->tracer->params.clamp;

	light = lanes3_mul(light, paths->beam);
	return limit > 0 && bounces > 0
	               ? lanes3_scale(light, lanes_min(limit / lanes3_largest(light), lanes_of(1)))
	               : light;
}

/* The lamps that the rays passed, and the sky where they hit nothing. */
static struct lanes3
light_on_the_way(const struct wave *wave, const struct paths *paths, const struct vertex *vertex)
{
	const struct lighting *lighting = &wave->shot->lighting;
	const ints missed = vertex->rays.active & ~vertex->active;
	struct lanes3 light = {0};

	if (lanes_any(missed) && !(wave->depth == 0 && wave->shot->hides_sky)) {
		light = sky_gradient(&lighting->sky, &paths->direction);
		if (lighting->sky.panorama.width > 0) {
			floats density;
			const struct lanes3 pictured =
				sky_panorama(&lighting->sky, &paths->direction, &density);

			light = lanes3_step(light, pictured,
			                    wave->depth > 0
			                            ? 1 - aimed_share(paths->density / density)
			                            : lanes_of(1));
		}
		light = lanes3_keep(missed, light);
	}
	if (wave->depth > 0 && lighting->lamps.count > 0)
		light = lanes3_add(light, lamps_met(lighting, &vertex->rays, &vertex->hits.distance,
		                                    &paths->density));
	return light;
}

/* The more samples there are, the less of a texture each needs to stand for. */
static struct patch
patch_of(const struct wave *wave, const struct paths *paths, const struct vertex *vertex,
         const struct sight *sight)
{
	const floats blur = lanes_of(1 / sqrtf((float)wave->shot->pass.total));
	const floats width = paths->width + paths->spread * paths->travelled;
	const struct basis round = basis_around(paths->direction);
	const struct sight beam = {vertex->rays, .shift = {lanes3_scale(round.x, width),
	                                                   lanes3_scale(round.y, width)}};
	const struct patch patch = sight_patch(sight ? sight : &beam, vertex->hits.distance,
	                                       vertex->landing.face_normal);

	return (struct patch){lanes3_scale(patch.across, blur), lanes3_scale(patch.down, blur)};
}

static void
land(const struct wave *wave, struct paths *paths, struct vertex *vertex, const struct sight *sight)
{
	const struct paintwork *paintwork = &wave->shot->paintwork;
	const struct landing *landing = &vertex->landing;
	struct patch patch;

	paths->travelled += lanes_keep(vertex->active, vertex->hits.distance);
	if (lanes_any(vertex->hits.item != RAY_NOTHING)) {
		ray_land(paintwork->world, &vertex->rays, &vertex->hits, &vertex->landing);
		if (paintwork->any_varied)
			patch = patch_of(wave, paths, vertex, sight);
		look_at(&vertex->look, paintwork, &vertex->hits, landing, &patch);
	} else {
		vertex->landing = (struct landing){0};
		vertex->look = (struct look){0};
	}
	if (lanes_any(vertex->specks.where))
		specks_show(&vertex->specks, wave->shot, &vertex->landing, &vertex->look);
	vertex->above = ray_before(&vertex->rays, &vertex->hits, landing);
	vertex->below = ray_beyond(&vertex->rays, &vertex->hits, landing);
}

/* Scattering's share of what the surface gives off. */
static struct lanes3
glow_of(const struct wave *wave, const struct paths *paths, const struct vertex *vertex)
{
	const struct emitters *emitters = &wave->tracer->emitters;

	if (wave->depth == 0 ||
	    !lanes_any(vertex->active & (lanes3_largest(vertex->look.emit) > 0)))
		return vertex->look.emit;
	const floats by_area = lanes_gather(emitters->densities.items,
	                                    vertex->hits.item & (vertex->hits.item != RAY_NOTHING));
	const floats spread = -lanes3_dot(paths->direction, vertex->landing.face_normal) /
	                      (vertex->hits.distance * vertex->hits.distance * by_area);

	return lanes3_scale(
		vertex->look.emit,
		lanes_select(by_area > 0, 1 - aimed_share(paths->density * spread), lanes_of(1)));
}

/* Adds what needs no scattering to `light`. Returns how much of the surface itself shows. */
static floats
add_glow(struct lanes3 *light, const struct wave *wave, const struct paths *paths,
         const struct vertex *vertex)
{
	const struct shot *shot = wave->shot;
	const floats presence =
		lanes_keep(vertex->active, wave->depth == 0 ? vertex->look.presence : lanes_of(1));
	struct lanes3 glow = glow_of(wave, paths, vertex);
	floats clarity = lanes_of(1);

	if (lanes_any(vertex->active & (vertex->look.fade > 0))) {
		const bool is_hidden = wave->depth == 0 && shot_hides_haze(shot);

		clarity = look_clarity(&vertex->look, paths->travelled);
		glow = lanes3_mix(is_hidden ? (struct lanes3){0}
		                            : lanes3_of(shot->lighting.sky.haze),
		                  glow, clarity);
	}
	*light = lanes3_add(*light, lanes3_keep(vertex->active, lanes3_scale(glow, presence)));
	return lanes_keep(vertex->active, presence * clarity);
}

/* Where glass would part the channels, a path goes on in just one, at a wavelength within it. */
static void
disperse(const struct wave *wave, struct paths *paths, ints where)
{
	const floats choice = wave_random_single(wave, paths, DRAW_COLOR);
	floats *const beams[] = {&paths->beam.x, &paths->beam.y, &paths->beam.z};

	for (int channel = 0; channel < 3; channel++) {
		const float *band = wave->shot->paintwork.palette.bands[channel];
		const floats within = 3 * choice - (float)channel;
		const ints chosen = (within >= 0) & (within < 1);

		paths->wavelength = lanes_select(
			where & chosen, band[0] + (band[1] - band[0]) * within, paths->wavelength);
		*beams[channel] = lanes_select(where, lanes_keep(chosen, 3 * *beams[channel]),
		                               *beams[channel]);
	}
}

static void
make_bsdf(const struct wave *wave, struct paths *paths, struct vertex *vertex)
{
	const struct look *look = &vertex->look;
	const struct lanes3 toward_eye = lanes3_negate(paths->direction);
	floats eta = look->ior;

	if (wave->shot->paintwork.any_glass) {
		const ints disperses = vertex->active & (look->dispersion * look->transmission > 0);

		if (lanes_any(disperses)) {
			disperse(wave, paths, disperses & (paths->wavelength == 0));
			eta = lanes_select(disperses, look_ior_at(look, paths->wavelength), eta);
		}
		eta = lanes_select(vertex->landing.from_outside, eta, 1 / eta);
	}
	bsdf_make(&vertex->bsdf, wave->tracer->albedos, look, &toward_eye, &eta, &vertex->active);
}

/* Aiming's share of what the surface sends back of an offer. */
static struct lanes3
accept(const struct wave *wave, const struct vertex *vertex, const struct offer *offer)
{
	const struct lanes3 way = basis_into(&vertex->bsdf.basis, offer->direction);
	const struct scattering scattering = bsdf_evaluate(&vertex->bsdf, &way);
	const struct lanes3 light = lanes3_scale(lanes3_mul(scattering.value, offer->light),
	                                         aimed_share(scattering.density * offer->spread));
	struct rays rays = {lanes3_select(way.z > 0, vertex->above, vertex->below),
	                    offer->direction, lanes_max(offer->distance, lanes_of(0)),
	                    vertex->active & (light.x + light.y + light.z > 0)};

	if (!lanes_any(rays.active))
		return (struct lanes3){0};
	floats share = look_passage(&wave->shot->paintwork, &rays, false);
	rays.active &= share > 0;
	if (wave->shot->fog_count > 0)
		share *= mist_clarity(mist_depth(wave->shot, &rays));
	if (pile_is_deep(&wave->shot->pile))
		share *= pile_clarity(&wave->shot->pile, &rays);
	return lanes3_keep(rays.active, lanes3_scale(light, share));
}

static struct lanes3
aim_at_sources(const struct wave *wave, const struct paths *paths, const struct vertex *vertex)
{
	const struct lighting *lighting = &wave->shot->lighting;
	struct lanes3 light = {0};
	struct offer offer;

	if (lighting->lamps.count > 0) {
		const struct pair at = wave_random(wave, paths, DRAW_LAMP);

		offer_lamp(&offer, lighting, &vertex->above, &vertex->bsdf.basis.z, &at);
		light = accept(wave, vertex, &offer);
	}
	if (wave->tracer->emitters.triangles.count > 0) {
		const struct pair at = wave_random(wave, paths, DRAW_EMITTER);

		offer_emitter(&offer, &wave->tracer->emitters, &wave->shot->paintwork,
		              &vertex->above, &at);
		light = lanes3_add(light, accept(wave, vertex, &offer));
	}
	for (size_t i = 0; i < wave->shot->ember_count; i++) {
		const struct pair at = wave_random(wave, paths, DRAW_EMITTER);

		offer_ember(&offer, &wave->shot->embers[i], &wave->shot->paintwork, &vertex->above,
		            &at);
		light = lanes3_add(light, accept(wave, vertex, &offer));
	}
	if (lighting->sky.panorama.width > 0) {
		const struct pair at = wave_random(wave, paths, DRAW_PANORAMA);

		offer_panorama(&offer, &lighting->sky, &at);
		light = lanes3_add(light, accept(wave, vertex, &offer));
	}
	return light;
}

/* Faint paths play Russian roulette: the survivors carry the share of those that end. */
static ints
scatter(const struct wave *wave, struct paths *paths, const struct vertex *vertex)
{
	const struct pair at = wave_random(wave, paths, DRAW_WAY);
	const floats choice = vertex->bsdf.has_glass || vertex->bsdf.is_cloth
	                              ? wave_random_single(wave, paths, DRAW_GLASS)
	                              : lanes_of(0);
	const floats fate =
		wave->depth > 0 ? wave_random_single(wave, paths, DRAW_FATE) : lanes_of(0);
	struct lanes3 way;
	const ints picked = bsdf_pick(&vertex->bsdf, &at, &choice, &way);
	const struct scattering scattering = bsdf_evaluate(&vertex->bsdf, &way);
	const struct lanes3 beam =
		lanes3_mul(paths->beam, lanes3_scale(scattering.value, 1 / scattering.density));
	const floats brightest = lanes3_largest(beam);
	const floats chance =
		wave->depth == 0 ? lanes_of(1) : lanes_min(brightest * (1 / HARDY), lanes_of(1));

	paths->origin = lanes3_select(way.z > 0, vertex->above, vertex->below);
	paths->direction = lanes3_unit(basis_out(&vertex->bsdf.basis, way));
	paths->beam = lanes3_scale(beam, 1 / chance);
	paths->density = scattering.density;
	return vertex->active & picked & (scattering.density > 0) & (brightest > 0) &
	       (fate < chance) & (lanes3_dot(paths->direction, paths->direction) > 0.5f);
}

static void
guide(struct wave *wave, struct paths *paths, const struct vertex *vertex)
{
	const struct look *look = &vertex->look;
	const ints is_clear = (look->roughness < CLEAR_ROUGHNESS) &
	                      (lanes_max(look->metallic, look->transmission) > 0.5f);

	takings_add_guides(wave, paths, look->color, look->normal, vertex->active & ~is_clear);
	paths->age -= ~is_clear | (paths->age > 0);
}

/* Puts billboards and points before the light that was found. Returns the pixels' coverage. */
static __attribute__((noinline)) floats
pass_mist(struct lanes3 *light, floats *showing, const struct wave *wave, const struct paths *paths,
          const struct vertex *vertex)
{
	const struct shot *shot = wave->shot;
	const ints x = wave->left + paths->pixel % WAVE_SIDE,
		   y = wave->top + paths->pixel / WAVE_SIDE;
	const struct mist mist =
		wave->depth == 0
			? mist_seen(shot, &x, &y, &vertex->hits.distance)
			: mist_along(shot, &vertex->rays, &vertex->hits.distance, &paths->density);
	const floats coverage = *showing * (1 - mist.cover);

	*light = lanes3_step(mist.light, *light, mist.clarity);
	*showing *= mist.clarity;
	return shot->hides_overlay ? coverage : coverage + mist.cover;
}

ints
wave_step(struct wave *wave, struct paths *paths, const ints *active, const struct sight *sight)
{
	const struct shot *shot = wave->shot;
	const floats veil = shot->paintwork.any_sheer ? wave_random_single(wave, paths, DRAW_VEIL)
	                                              : lanes_of(0);
	struct vertex vertex;
	floats showing = {0};

	vertex.rays = (struct rays){paths->origin, paths->direction,
	                            sight ? sight->rays.reach : lanes_of(FAR), *active};
	look_nearest(&shot->paintwork, &vertex.rays, &veil, &vertex.hits);
	vertex.specks.where = (ints){0};
	if (pile_is_deep(&shot->pile)) {
		const floats chance = wave_random_single(wave, paths, DRAW_TEXEL);

		specks_find(&vertex.specks, shot, &vertex.rays, &chance, &vertex.hits);
	}
	vertex.active = *active & ((vertex.hits.item != RAY_NOTHING) | vertex.specks.where);
	struct lanes3 light = light_on_the_way(wave, paths, &vertex);
	if (shot->pass.guides && !sight)
		takings_add_guides(wave, paths, lanes3_grey(lanes_of(1)),
		                   lanes3_negate(paths->direction), *active & ~vertex.active);
	if (lanes_any(vertex.active)) {
		wave->saw_shape = true;
		land(wave, paths, &vertex, sight);
		showing = add_glow(&light, wave, paths, &vertex);
	}
	const bool is_misty = sight ? shot->overlay != NULL : shot->fog_count > 0;
	const floats coverage = is_misty ? pass_mist(&light, &showing, wave, paths, &vertex)
	                        : shot->view.is_clipped && lanes_any(vertex.active)
	                                ? lanes_keep(vertex.active, vertex.look.presence)
	                                : showing;
	light = carry(wave, paths, light, wave->depth - 1);
	if (sight)
		takings_add_first(wave, paths, &light, coverage, *active);

	ints alive = {0};
	vertex.active &= showing > 0;
	if (wave->depth <= wave->tracer->params.bounces && lanes_any(vertex.active)) {
		paths->beam = lanes3_scale(paths->beam, showing);
		if (shot->pass.guides)
			guide(wave, paths, &vertex);
		make_bsdf(wave, paths, &vertex);
		light = lanes3_add(light, takings_sound(carry(wave, paths,
		                                              aim_at_sources(wave, paths, &vertex),
		                                              wave->depth),
		                                        vertex.active));
		alive = scatter(wave, paths, &vertex);
	}
	if (shot->pass.guides)
		takings_add_relayed(wave, paths, light, *active);
	takings_add(wave, paths, light, *active);
	return alive;
}

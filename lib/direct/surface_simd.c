#include "direct/lamp.h"
#include "shot/mist.h"

enum { MOST_VEILS = 64 };

void
beam_from_camera(struct beam *beam, const struct view *view, const struct aim *aim, float blur)
{
	sight_take(&beam->sight, view, aim);
	for (int i = 0; i < 2 && blur != 1; i++) {
		beam->sight.shift[i] = lanes3_scale(beam->sight.shift[i], lanes_of(blur));
		beam->sight.turn[i] = lanes3_scale(beam->sight.turn[i], lanes_of(blur));
	}
	beam->weight = lanes3_grey(lanes_of(1));
	beam->gleam = lanes_of(1);
	beam->travelled = beam->sight.skipped;
	beam->blur = beam->wavelength = lanes_of(0);
	beam->x = lanes_to_int(aim->x);
	beam->y = lanes_to_int(aim->y);
	beam->bounces = beam->veils = 0;
}

/* What the rays show but for shapes: the sky where they miss, and the areas that they pass. */
static struct lanes3
backdrop(const struct direct *direct, const struct beam *beam, const struct hits *hits)
{
	const struct rays *rays = &beam->sight.rays;
	const ints missed = rays->active & (hits->item == RAY_NOTHING);
	struct lanes3 color = {0};

	if (beam->bounces == 0)
		return lanes_any(missed) && !direct->shot->hides_sky
		               ? lanes3_keep(missed, sky_radiance(&direct->shot->lighting.sky,
		                                                  &rays->direction))
		               : color;
	if (lanes_any(missed)) {
		const floats sharpness = sharpness_of(2 * beam->blur);

		color = lanes3_keep(
			missed, dome_radiance(direct, &rays->direction, &beam->blur, &sharpness));
	}
	for (size_t i = 0; i < direct->beacons.count; i++) {
		const struct beacon *beacon = &direct->beacons.items[i];

		if (beacon->lamp.type == LIGHT_AREA && beacon->item == BEACON_NO_ITEM)
			color = lanes3_step(
				color, lanes3_of(beacon->lamp.color),
				lanes_keep(area_crossed(&beacon->lamp, rays, &hits->distance),
			                   beam->gleam));
	}
	return color;
}

static struct lanes3
emission(const struct direct *direct, const struct beam *beam, const struct meeting *meeting)
{
	ints is_beacon = {0};

	if (beam->bounces == 0)
		return meeting->look.emit;
	for (size_t i = 0; i < direct->beacons.count; i++)
		if (direct->beacons.items[i].shown == SHOWN_IF_SHARP)
			is_beacon |= meeting->hits.item == direct->beacons.items[i].item;
	return lanes3_scale(meeting->look.emit, lanes_select(is_beacon, beam->gleam, lanes_of(1)));
}

/*
 * The share of a reflection that rays are sent for. A wide lobe would need too many, and shows
 * only the sky; metals, whose reflection is all their colour, hold out longer than paints.
 */
static floats
traced_share(const struct look *look)
{
	const floats share =
		lanes_clamp((0.4f + 0.2f * look->metallic - look->roughness) / 0.15f, 0, 1);

	return share * share * (3 - 2 * share);
}

/* Divides what metal and coat reflect between the sky and further rays; the base gets the rest. */
static void
add_coat(const struct direct *direct, struct surfaces *surfaces, struct meeting *meeting,
         floats paint)
{
	const struct look *look = &meeting->look;
	const struct lanes3 normal = surfaces->spots.normal;
	const floats to_eye = lanes3_dot(normal, surfaces->toward_eye),
		     polish = 1 - look->roughness;
	const floats traced = surfaces->traced;
	const floats varnish =
		coat_reflectance(lanes3_grey(look_varnish(look)), to_eye, polish * polish).x;
	const struct lanes3 coat =
		lanes3_step(lanes3_grey(paint * varnish),
	                    coat_reflectance(look->color, to_eye, polish * polish), look->metallic);

	surfaces->ambient = lanes3_scale(surfaces->ambient, 1 - varnish);
	meeting->mirror = lanes3_scale(lanes3_mul(surfaces->weight, coat), traced);
	if (!lanes_any(traced < 1))
		return;

	/* A rough lobe leans toward the normal. */
	const struct lanes3 middle = lanes3_unit(
		lanes3_mix(mirror_direction(surfaces, to_eye), normal, surfaces->alpha));
	surfaces->ambient =
		lanes3_step(surfaces->ambient,
	                    lanes3_mul(coat, dome_radiance(direct, &middle, &surfaces->alpha,
	                                                   &surfaces->sharpness)),
	                    1 - traced);
	surfaces->wants_sky |= (traced < 1) & (look->metallic > 0);
}

/* From inside, glass has no highlights. */
static void
add_glass(struct surfaces *surfaces, struct meeting *meeting, floats glass)
{
	meeting->glass = lanes3_scale(surfaces->weight, glass);
	surfaces->traced += glass * (1 - surfaces->traced);
	surfaces->gloss = lanes3_add(surfaces->gloss,
	                             lanes3_grey(lanes_keep(meeting->landing.from_outside,
	                                                    glass * look_head_on(&meeting->look))));
	surfaces->spots.active &= meeting->landing.from_outside | (glass < 1);
}

/* Takes the sheen's share of the weight, and gives some of the matte colour to the far side. */
static void
add_cloth(const struct direct *direct, struct surfaces *surfaces, const struct meeting *meeting)
{
	const struct landing *landing = &meeting->landing;
	const struct lanes3 back = lanes3_negate(surfaces->spots.normal);
	const floats translucency = meeting->look.translucency;
	struct nap *nap = &surfaces->nap;

	*nap = nap_of(&meeting->look, -lanes3_dot(back, surfaces->toward_eye));
	nap->color = lanes3_scale(nap->color, 1 / nap->beneath);
	surfaces->weight = lanes3_scale(surfaces->weight, nap->beneath);
	surfaces->passed = lanes3_scale(surfaces->diffuse, translucency);
	surfaces->diffuse = lanes3_sub(surfaces->diffuse, surfaces->passed);
	surfaces->ambient =
		lanes3_add(lanes3_scale(surfaces->ambient, 1 - translucency),
	                   lanes3_mul(surfaces->passed, dome_irradiance(direct, &back)));
	surfaces->wants_sky |= nap->albedo > 0;

	/* It goes some way past, since the facets of a fold would shadow each other. */
	surfaces->spots.depth = lanes_keep(
		translucency > 0,
		(2 * landing->clearance + lanes3_dot(landing->bulge, landing->face_normal)) /
				lanes_max(-lanes3_dot(back, landing->face_normal),
	                                  lanes_of(0.05f)) +
			0.5f * lanes_min(lanes3_largest(surfaces->spots.across),
	                                 lanes3_largest(surfaces->spots.down)));
}

static void
answer_light(const struct direct *direct, const struct beam *beam, struct surfaces *surfaces,
             struct meeting *meeting)
{
	const struct look *look = &meeting->look;
	const bool may_bounce = beam->bounces < direct_depth(direct);
	const floats glass = (1 - look->metallic) * look->transmission,
		     paint = 1 - look->metallic - glass;

	surfaces->diffuse = lanes3_scale(look->color, paint);
	surfaces->gloss = lanes3_step(lanes3_scale(lanes3_grey(look_varnish(look)), paint),
	                              look->color, look->metallic);
	meeting->alpha = look->roughness * look->roughness;
	surfaces->alpha = lanes_max(meeting->alpha, lanes_min(8 * beam->blur, lanes_of(0.25f)));
	surfaces->traced = may_bounce ? traced_share(look) : lanes_of(0);
	surfaces->sharpness = may_bounce ? sharpness_of(surfaces->alpha) : lanes_of(0);

	/* GGX's long tail would put a glare round a lamp in a mirror. */
	surfaces->phong =
		lanes_select(look->shininess > 0, lanes_of(1), sharpness_of(surfaces->alpha));
	surfaces->ambient =
		lanes3_mul(surfaces->diffuse, dome_irradiance(direct, &surfaces->spots.normal));
	surfaces->wants_sky = paint > 0;
	surfaces->is_cloth = look->is_cloth;
	if (look->is_cloth)
		add_cloth(direct, surfaces, meeting);
	meeting->mirror = meeting->glass = (struct lanes3){0};
	if (lanes_any(surfaces->spots.active & (lanes3_largest(surfaces->gloss) > 0)))
		add_coat(direct, surfaces, meeting, paint);
	if (direct->shot->paintwork.any_glass)
		add_glass(surfaces, meeting, glass);
	if (look->is_cloth)
		surfaces->ambient =
			lanes3_step(surfaces->ambient,
		                    lanes3_mul(surfaces->nap.color,
		                               dome_irradiance(direct, &surfaces->spots.normal)),
		                    surfaces->nap.albedo);
	surfaces->wants_sky &= surfaces->spots.active;
	surfaces->ambient =
		lanes3_keep(surfaces->wants_sky, lanes3_mul(surfaces->ambient, surfaces->weight));
}

/* Rays pass cut-outs by the opacity at a point, so a blurred one here would thin them. */
static floats
opacity_of(const struct paintwork *paintwork, const struct beam *beam,
           const struct meeting *meeting)
{
	static const struct patch point;
	struct look look;

	if (!paintwork->any_sheer || beam->veils == MOST_VEILS)
		return lanes_of(1);
	if (!paintwork->any_varied ||
	    !lanes_any((meeting->hits.item != RAY_NOTHING) & (meeting->look.opacity < 1)))
		return meeting->look.opacity;
	look_at(&look, paintwork, &meeting->hits, &meeting->landing, &point);
	return look.opacity;
}

/* Divides the beam's weight among the surface, the haze, and what lies behind. Returns the opacity.
 */
static floats
weigh(const struct direct *direct, const struct beam *beam, struct surfaces *surfaces,
      struct meeting *meeting)
{
	const struct shot *shot = direct->shot;
	const ints hit = meeting->hits.item != RAY_NOTHING;
	const floats opacity = opacity_of(&shot->paintwork, beam, meeting);
	const floats clarity =
		look_clarity(&meeting->look, beam->travelled + meeting->hits.distance);
	const floats present = beam->bounces == 0 ? opacity * meeting->look.presence : opacity;
	const floats own = lanes_keep(hit, present * clarity);
	const struct lanes3 haze = shot_hides_haze(shot) && beam->bounces == 0
	                                   ? (struct lanes3){0}
	                                   : lanes3_of(shot->lighting.sky.haze);

	meeting->haul.color = lanes3_add(
		meeting->haul.color,
		lanes3_keep(hit,
	                    lanes3_scale(lanes3_mix(haze, emission(direct, beam, meeting), clarity),
	                                 present)));
	meeting->haul.coverage =
		beam->bounces == 0
			? lanes_keep(hit, (shot->view.is_clipped ? present : own) * beam->weight.x)
			: lanes_of(0);
	meeting->veil = lanes3_scale(beam->weight, lanes_keep(hit, 1 - opacity));
	surfaces->weight = lanes3_scale(beam->weight, own);
	surfaces->spots.active = own > 0;
	return lanes_select(hit, opacity, lanes_of(1));
}

/*
 * Puts billboards and points before what was met. An overlay holds all from the camera on, so the
 * part of a camera ray that goes through a veil is left to take it where that ends.
 */
static __attribute__((noinline)) void
pass_mist(const struct shot *shot, const struct beam *beam, struct surfaces *surfaces,
          struct meeting *meeting, const floats *opacity)
{
	const struct rays *rays = &beam->sight.rays;
	const floats distance = beam->travelled + meeting->hits.distance;
	const bool is_seen = beam->bounces == 0;
	const struct mist mist = is_seen ? mist_seen(shot, &beam->x, &beam->y, &distance)
	                                 : mist_along(shot, rays, &meeting->hits.distance, NULL);
	const struct lanes3 light = lanes3_scale(mist.light, is_seen ? *opacity : lanes_of(1));

	meeting->haul.color = lanes3_step(light, meeting->haul.color, mist.clarity);
	meeting->misted = lanes3_step(lanes3_keep(rays->active, lanes3_mul(light, beam->weight)),
	                              meeting->misted, mist.clarity);
	meeting->haul.coverage *= 1 - mist.cover;
	if (!shot->hides_overlay)
		meeting->haul.coverage +=
			lanes_keep(rays->active, mist.cover * *opacity * beam->weight.x);
	if (!meeting->any_hit)
		return;
	surfaces->weight = lanes3_scale(surfaces->weight, mist.clarity);
	if (!is_seen)
		meeting->veil = lanes3_scale(meeting->veil, mist.clarity);
}

/* Puts texels before what was met. Returns the share of the sky that they leave to it. */
static __attribute__((noinline)) floats
pass_texels(const struct direct *direct, const struct beam *beam, struct surfaces *surfaces,
            struct meeting *meeting)
{
	struct texels_seen seen;

	beam_cross_texels(&seen, direct, beam, &meeting->hits.distance);
	meeting->haul.color = lanes3_step(seen.light, meeting->haul.color, seen.clarity);
	meeting->haul.coverage =
		meeting->haul.coverage * seen.clarity + seen.cover * beam->weight.x;
	meeting->misted = lanes3_mul(seen.light, beam->weight);
	meeting->has_texels = lanes_any(seen.clarity < 1);
	if (meeting->any_hit) {
		surfaces->weight = lanes3_scale(surfaces->weight, seen.clarity);
		surfaces->spots.active &= seen.clarity > 0;
		meeting->veil = lanes3_scale(meeting->veil, seen.clarity);
	}
	return seen.openness;
}

static void
land(const struct shot *shot, const struct sight *sight, struct surfaces *surfaces,
     struct meeting *meeting)
{
	const struct hits *hits = &meeting->hits;
	const struct landing *landing = &meeting->landing;
	const ints hit = hits->item != RAY_NOTHING;

	ray_land(shot->world, &sight->rays, hits, &meeting->landing);
	const struct patch patch = sight_patch(sight, hits->distance, landing->face_normal);

	look_at(&meeting->look, &shot->paintwork, hits, landing, &patch);
	surfaces->spots.origin = lanes3_keep(hit, ray_before(&sight->rays, hits, landing));
	surfaces->spots.normal = lanes3_keep(hit, meeting->look.normal);
	surfaces->spots.depth = lanes_of(0);
	surfaces->spots.across = patch.across;
	surfaces->spots.down = patch.down;
	surfaces->toward_eye = lanes3_negate(sight->rays.direction);
}

void
beam_meet(const struct direct *direct, const struct beam *beam, struct surfaces *surfaces,
          struct meeting *meeting)
{
	look_nearest(&direct->shot->paintwork, &beam->sight.rays, &(floats){0}, &meeting->hits);
	const ints hit = meeting->hits.item != RAY_NOTHING;
	meeting->haul = (struct haul){.color = backdrop(direct, beam, &meeting->hits)};
	meeting->any_hit = lanes_any(hit);
	meeting->forks = false;
	surfaces->spots.item = meeting->hits.item;
	surfaces->spots.active = surfaces->wants_sky = (ints){0};

	floats opacity = lanes_of(1);
	if (meeting->any_hit) {
		land(direct->shot, &beam->sight, surfaces, meeting);
		opacity = weigh(direct, beam, surfaces, meeting);
	}
	meeting->misted = (struct lanes3){0};
	meeting->has_texels = false;
	const floats openness = pile_is_deep(&direct->shot->pile)
	                                ? pass_texels(direct, beam, surfaces, meeting)
	                                : lanes_of(1);

	if (beam->bounces == 0 ? direct->shot->overlay != NULL : direct->shot->fog_count > 0)
		pass_mist(direct->shot, beam, surfaces, meeting, &opacity);
	if (meeting->any_hit) {
		answer_light(direct, beam, surfaces, meeting);
		surfaces->ambient = lanes3_scale(surfaces->ambient, openness);
		meeting->forks = lanes_any(
			hit &
			(lanes3_largest(lanes3_add(lanes3_add(meeting->mirror, meeting->glass),
		                                   meeting->veil)) > 0));
	}
	if (meeting->forks)
		meeting->bend[0] = meeting->bend[1] = (struct lanes3){0};
	meeting->haul.color =
		lanes3_keep(beam->sight.rays.active, lanes3_mul(meeting->haul.color, beam->weight));
}

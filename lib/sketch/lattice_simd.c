#include "sketch/lattice.h"

#include "math/lanes_angle.h"
#include "shot/beam.h"
#include "shot/sky.h"

/* The lines on a round solid, in a whole turn. */
#define MERIDIANS 16.0f

struct shading {
	struct lanes3 origin, normal; /* the first is just clear of the surface */
	ints active;
	struct lanes3 light;
	uints tone;
};

/* Lambert's cosine, or for a cel the band of the light map that it falls in. */
static void
add_light(struct shading *shading, const struct sketch *sketch, struct lanes3 color, floats cosine)
{
	floats level = lanes_clamp(cosine, 0, 1);

	if (sketch->style == SKETCH_CEL) {
		const ints band = lanes_to_int(level * 0.9999f * (float)sketch->params.bands);

		shading->tone = shading->tone * 31 + (uints)band;
		level = lanes_gather(sketch->levels, band);
	}
	shading->light = lanes3_step(shading->light, color, level);
}

static void
add_lamp(struct shading *shading, const struct sketch *sketch, const struct lamp *lamp)
{
	struct rays rays = {shading->origin, lanes3_of(lamp->back), lanes_of(FAR), shading->active};
	floats strength = lanes_of(1);

	if (lamp->type != LIGHT_SUN) {
		const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), shading->origin);
		const floats square = lanes_clamp(lanes3_dot(way, way), 1e-18f, FAR * FAR);

		rays.reach = 0.9999f * lanes_sqrt(square);
		rays.direction = lanes3_unit(way);
		strength = lamp_strength(lamp, lanes3_dot(rays.direction, lanes3_of(lamp->back)),
		                         square);
	}
	floats cosine = lanes3_dot(rays.direction, shading->normal);
	rays.active &= (cosine > 0) & (strength > 0);
	if (sketch->style == SKETCH_CEL && lanes_any(rays.active))
		cosine = lanes_keep(look_passage(&sketch->shot.paintwork, &rays, true) > 0.5f,
		                    cosine);
	add_light(shading, sketch, lanes3_scale(lanes3_of(lamp->color), strength), cosine);
}

/* With no lamp to show their form, things are shaded as if one stood over the camera. */
static void
shade(struct shading *shading, const struct sketch *sketch, struct lanes3 direction)
{
	const struct lighting *lighting = &sketch->shot.lighting;
	const bool is_dark = sketch->ambient[0] + sketch->ambient[1] + sketch->ambient[2] == 0;

	shading->light = lanes3_of(sketch->ambient);
	for (size_t i = 0; i < lighting->lamps.count; i++)
		add_lamp(shading, sketch, &lighting->lamps.items[i]);
	if (lighting->lamps.count == 0)
		add_light(shading, sketch, is_dark ? lanes3_grey(lanes_of(1)) : shading->light,
		          lanes3_dot(
				  shading->normal,
				  lanes3_unit(lanes3_sub(lanes3_of(lighting->sky.up), direction))));
}

/* A round solid has no faces, so it is parted as a globe is, by where its normal points. */
static ints
sector_of(const struct paintwork *paintwork, const struct hits *hits, const struct landing *landing,
          ints where)
{
	ints sector = {0};

	while (lanes_any(where)) {
		const int item = hits->item[lanes_first(where)];
		const struct lanes3 own =
			lanes3_unit(ray_localize(paintwork->world, item, &landing->face_normal));
		const floats ring = lanes_sqrt(own.x * own.x + own.z * own.z);
		const ints around =
			lanes_to_int((lanes_atan2(own.x, own.z) + 1) * MERIDIANS + 0.5f) %
			(int)MERIDIANS;
		const ints up = lanes_to_int((lanes_atan2(own.y, ring) + 1) * MERIDIANS + 0.5f);

		sector = lanes_select_int(hits->item == item,
		                          (around & (ring > 0.2f)) + up * (int)MERIDIANS, sector);
		where &= hits->item != item;
	}
	return sector;
}

/* Shapes of one material join without a line in a cel, unless they meet in a crease. */
static ints
part_of(const struct sketch *sketch, const struct hits *hits, const struct landing *landing,
        ints active)
{
	const struct paintwork *paintwork = &sketch->shot.paintwork;
	ints material = {0}, on_mesh = {0};

	for (int lane = 0; lane < LANES; lane++) {
		const struct finish *finish =
			&paintwork->finishes.items[hits->item[lane] & active[lane]];

		material[lane] = (int32_t)finish->material->id;
		on_mesh[lane] = -(finish->mesh.face_count > 0);
	}
	if (sketch->style == SKETCH_CEL)
		return (material + 1) & active;
	const ints facet = lanes_select_int(on_mesh, hits->face,
	                                    sector_of(paintwork, hits, landing, active & ~on_mesh));
	return (ints)(((uints)hits->item * 0x9e3779b1U + (uints)facet) << 1 | 1) & active;
}

/* Returns the colour, and stores all else. */
static struct lanes3
see_surfaces(struct lattice *lattice, int first, const struct sketch *sketch,
             const struct sight *sight, const struct hits *hits, float blur)
{
	const struct shot *shot = &sketch->shot;
	const struct lanes3 point =
		lanes3_step(sight->rays.origin, sight->rays.direction, hits->distance);
	const struct lanes3 step = lanes3_step(sight->shift[1], sight->turn[1], hits->distance);
	const ints hit = hits->item != RAY_NOTHING;
	struct landing landing;
	struct look look;

	ray_land(shot->world, &sight->rays, hits, &landing);
	const struct patch patch = sight_patch(sight, hits->distance, landing.face_normal);
	look_at(&look, &shot->paintwork, hits, &landing,
	        &(struct patch){lanes3_scale(patch.across, lanes_of(blur)),
	                        lanes3_scale(patch.down, lanes_of(blur))});
	const floats clarity = look_clarity(&look, sight->skipped + hits->distance);
	const ints is_outlined = hit & (look.presence > 0) & (look.fade == 0);
	struct shading shading = {ray_before(&sight->rays, hits, &landing),
	                          sketch->style == SKETCH_CEL ? look.normal : landing.face_normal,
	                          .active = hit};

	shade(&shading, sketch, sight->rays.direction);
	lanes3_store(lattice->point, first, point);
	lanes3_store(lattice->normal, first,
	             sketch->style == SKETCH_CEL ? landing.normal : landing.face_normal);
	lanes3_store(lattice->face_normal, first, landing.face_normal);
	lanes_store(lattice->width + first, lanes3_length(step));
	lanes_store(lattice->color[3] + first, lanes_keep(hit, clarity * look.presence));

	/* A plane that fades has no edge, and so counts as nothing. */
	lanes_store_int(lattice->part + first, part_of(sketch, hits, &landing, is_outlined));
	lanes_store_int(lattice->tone + first,
	                (ints)(shading.tone * 31 + (uints)hits->item + 1) & hit);
	const struct lanes3 color = lanes3_add(look.emit, lanes3_mul(look.color, shading.light));
	return lanes3_scale(lanes3_mix(shot->hides_sky ? (struct lanes3){0}
	                                               : lanes3_of(shot->lighting.sky.haze),
	                               color, clarity),
	                    look.presence);
}

bool
lattice_look(struct lattice *lattice, int first, const struct sketch *sketch, const struct aim *aim,
             float blur)
{
	const struct shot *shot = &sketch->shot;
	const floats half = lanes_of(0.5f);
	struct lanes3 color = {0};
	struct sight sight;
	struct hits hits;

	sight_take(&sight, &shot->view, aim);
	look_nearest(&shot->paintwork, &sight.rays, &half, &hits);
	const ints hit = hits.item != RAY_NOTHING;
	if (lanes_any(~hit) && !shot->hides_sky)
		color = sky_radiance(&shot->lighting.sky, &sight.rays.direction);
	if (lanes_any(hit)) {
		color = lanes3_select(
			hit, see_surfaces(lattice, first, sketch, &sight, &hits, blur), color);
	} else {
		lanes_store(lattice->color[3] + first, lanes_of(0));
		lanes_store_int(lattice->part + first, hit);
		lanes_store_int(lattice->tone + first, hit);
	}
	lanes3_store(lattice->color, first, color);
	return lanes_any(hit);
}

#include "path/texels.h"

#include "math/noise.h"
#include "texel/cast.h"

void
specks_find(struct specks *specks, const struct shot *shot, const struct rays *rays,
            const floats *chance, struct hits *hits)
{
	struct glimpse glimpses[LANES];

	*specks = (struct specks){.where = pile_stop(&shot->pile,
	                                             &(struct rays){rays->origin, rays->direction,
	                                                            hits->distance, rays->active},
	                                             chance, glimpses)};
	for (unsigned bits = lanes_bits(specks->where); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct glimpse *glimpse = &glimpses[lane];
		const uint64_t luck = noise_seed((uint32_t)((ints)*chance)[lane],
		                                 (uint32_t)((ints)rays->direction.x)[lane]);

		lanes3_set_vector(
			&specks->normal, lane,
			glimpse_pick_normal(glimpse,
		                            vec3_negate(lanes3_vector(&rays->direction, lane)),
		                            noise_random(luck, 0), noise_random(luck, 1)));
		lanes3_set_vector(
			&specks->color, lane,
			vec3_scale(vec3_load_floats(glimpse->color), 1 / glimpse->weight));
		specks->clearance[lane] =
			(float)glimpse_clearance(glimpse, lanes3_vector(&specks->normal, lane));
		specks->translucency[lane] = glimpse->coat->translucency;
		specks->presence[lane] =
			shot->paintwork.finishes.items[glimpse->coat->item].numbers.presence;
		hits->distance[lane] = (float)glimpse->distance;
		hits->item[lane] = RAY_NOTHING;
	}
}

void
specks_show(const struct specks *specks, const struct shot *shot, struct landing *landing,
            struct look *look)
{
	const ints where = specks->where;
	floats *const none[] = {&look->fade,         &look->specular,   &look->metallic,
	                        &look->transmission, &look->dispersion, &look->shininess};

	landing->normal = lanes3_select(where, specks->normal, landing->normal);
	landing->face_normal = lanes3_select(where, specks->normal, landing->face_normal);
	landing->bulge = lanes3_keep(~where, landing->bulge);
	landing->from_outside |= where;
	landing->clearance = lanes_select(where, specks->clearance, landing->clearance);
	look->color = lanes3_select(
		where, lanes3_transform(shot->paintwork.from_rgb, specks->color), look->color);
	look->normal = lanes3_select(where, specks->normal, look->normal);
	look->emit = lanes3_keep(~where, look->emit);
	look->roughness = lanes_select(where, lanes_of(1), look->roughness);
	look->ior = lanes_select(where, lanes_of(1.5f), look->ior);
	look->presence = lanes_select(where, specks->presence, look->presence);
	for (size_t i = 0; i < COUNT_OF(none); i++)
		*none[i] = lanes_keep(~where, *none[i]);
	if (!look->is_cloth && !lanes_any(specks->translucency > 0))
		return;
	const ints has_own = look->is_cloth ? ~where : (ints){0};

	look->sheen = lanes3_keep(has_own, look->sheen);
	look->sheen_roughness = lanes_select(has_own, look->sheen_roughness, lanes_of(0.5f));
	look->translucency = lanes_select(has_own, look->translucency, specks->translucency);
	look->sheen_table = &shot->paintwork.sheens;
	look->is_cloth = true;
}

#include "render/puffs.h"

#include "base/parallel.h"
#include "math/least.h"
#include "paint/material.h"
#include "shot/fog_light.h"

/* The radius of a disc whose area is 1. */
#define UNIT_DISC 0.5641896f

/* Limits that keep sums and products within floats. */
#define BRIGHTEST 1e12f
#define LARGEST 1e13f

/* What all the puffs of a plume share. */
struct recipe {
	struct affine map; /* to the world, from the anchor */
	float radius;
	float color[3], emit[3], opacity;

	/* A point's radius is `radius`, plus this much of its distance from the eye. */
	float growth;
	struct vec3 eye;
};

static struct recipe
recipe_of(const struct plume *plume, const struct palette *rgb, const struct projector *projector,
          struct vec3 anchor)
{
	const struct placement *placement = plume->placement;
	const struct thing *material = placement->material;
	const struct motes *motes = &plume->throng->motes;
	const struct vec3 filter =
		palette_reflectance(rgb, material ? thing_target(material, KEY_SPECTRUM) : NULL);
	struct recipe recipe = {.map = placement->world,
	                        .opacity = material ? (float)thing_real(material, KEY_OPACITY) : 1,
	                        .eye = vec3_sub(projector->camera.position, anchor)};

	recipe.map.origin = vec3_sub(recipe.map.origin, anchor);
	vec3_store_floats(recipe.color, vec3_mul(filter, paintwork_base_color(placement)));
	if (material)
		vec3_store_floats(recipe.emit, palette_rgb_emit(material));
	if (placement->is_dyed)
		material_dye(recipe.color, recipe.emit, &recipe.opacity, &placement->dye);
	if (motes->drawing == DRAW_BILLBOARDS)
		recipe.radius = motes->radius * (float)affine_mean_scale(&recipe.map);
	else if (projector->camera.projection == PROJECTION_ORTHOGRAPHIC)
		recipe.radius = UNIT_DISC * (float)projector->pixel;
	else
		recipe.growth = UNIT_DISC * (float)projector->pixel;
	return recipe;
}

static void
make_puff(struct puff *puff, const struct recipe *recipe, const struct motes *motes, size_t index)
{
	const struct vec3 at = affine_point(&recipe->map, motes_point(motes, index));
	const float distance = (float)vec3_distance(at, recipe->eye);
	const struct dye dye = motes_dye(motes, index);

	vec3_store_floats(puff->at, at);
	puff->radius = lesser(
		(recipe->radius + recipe->growth * distance) * motes_size(motes, index), LARGEST);
	if (!(distance < LARGEST))
		puff->radius = 0;
	puff->opacity = recipe->opacity * dye.opacity;
	for (int i = 0; i < 3; i++) {
		puff->color[i] = lesser(recipe->color[i] * dye.color[i], 1e6f);
		puff->glow[i] = lesser(
			recipe->opacity * (recipe->emit[i] + puff->color[i] * dye.glow), BRIGHTEST);
	}
}

static const struct texture *
find_picture(struct puffs *puffs, const struct thing *material, struct error *err)
{
	const struct thing *record = material ? thing_target(material, KEY_TEXTURE) : NULL;
	const struct texture *texture =
		record && thing_int(record, KEY_TYPE) == TEXTURE_IMAGE
			? textures_require(&puffs->pictures, record, CONTENT_COVERING, err)
			: NULL;

	return texture && texture->picture.texels ? texture : NULL;
}

static bool
add_plume(struct puffs *puffs, struct plume plume, const struct moment *now,
          const struct projector *projector, struct error *err)
{
	const struct motes *motes = &plume.throng->motes;
	const size_t total = puffs->all.count + motes->count;

	if (total > PUFFS_MOST)
		return error_at(err, plume.placement->node->where,
		                "with \"%.60s\" there are over %d billboards and points, which is "
		                "the limit",
		                plume.placement->node->name, PUFFS_MOST);
	if (puffs->plumes.count == 0 &&
	    !palettes_choose(&puffs->rgb, &(struct palette_params){.strategy = STRATEGY_RGB},
	                     now->placed, err))
		return false;
	if (motes->drawing == DRAW_BILLBOARDS)
		plume.picture = find_picture(puffs, plume.placement->material, err);
	if (error_failed(err) || !list_reserve(&puffs->all, total, err))
		return false;

	const struct recipe recipe =
		recipe_of(&plume, puffs->rgb.items, projector, now->eye.anchor);
	for (size_t i = 0; i < motes->count; i++)
		make_puff(&puffs->all.items[plume.first + i], &recipe, motes, i);
	puffs->all.count = total;
	return list_push(&puffs->plumes, plume, err);
}

bool
puffs_gather(struct puffs *puffs, const struct moment *now, int width, int height,
             struct error *err)
{
	const struct projector projector = eye_projector(&now->eye, width, height);

	puffs->plumes.count = puffs->all.count = puffs->ember_count = 0;
	for (size_t i = 0; i < now->placed->count && now->clouds->count > 0; i++) {
		const struct placement *placement = &now->placed->items[i];
		const struct throng *throng = throngs_find(now->clouds, placement->node);

		if (throng && throng->motes.drawing <= DRAW_BILLBOARDS && throng->motes.count > 0 &&
		    !add_plume(puffs, (struct plume){placement, throng, puffs->all.count, NULL},
		               now, &projector, err))
			return false;
	}
	textures_sweep(&puffs->pictures);
	return true;
}

static bool
build_fogs(struct puffs *puffs, struct error *err)
{
	struct fog_sky sky;

	SIMD_PICK(fog_measure_sky)(&sky, &puffs->lighting.sky);
	for (size_t i = 0; i < puffs->plumes.count; i++) {
		const struct plume *plume = &puffs->plumes.items[i];
		struct lamp *ember = puffs->embers + puffs->ember_count;

		if ((i == puffs->fogs.count && !list_push(&puffs->fogs, (struct fog){0}, err)) ||
		    !fog_build(&puffs->fogs.items[i], puffs->all.items + plume->first,
		               plume->throng->motes.count, err))
			return false;
		struct fog *fog = &puffs->fogs.items[i];
		fog_add_sky(fog, &sky);
		fog->ember = puffs->ember_count < PUFFS_MOST_EMBERS && fog_find_ember(fog, ember)
		                     ? ember
		                     : NULL;
		puffs->ember_count += fog->ember != NULL;
	}
	return true;
}

bool
puffs_light(struct puffs *puffs, struct shot *shot, const struct scene *scene,
            const struct moment *now, int threads, struct error *err)
{
	if (!lighting_collect(&puffs->lighting, scene, now->placed, &now->eye, puffs->rgb.items,
	                      err) ||
	    !build_fogs(puffs, err))
		return false;
	shot->fogs = puffs->fogs.items;
	shot->fog_count = puffs->plumes.count;
	shot->embers = puffs->embers;
	shot->ember_count = puffs->ember_count;
	for (size_t i = 0; i < puffs->plumes.count; i++) {
		struct fog_lighting job = {&puffs->fogs.items[i], shot, &puffs->lighting};

		if (job.fog->is_dense)
			parallel_for(threads, (size_t)job.fog->size[2], SIMD_PICK(fog_light_layer),
			             &job);
		fog_settle(job.fog);
	}
	return true;
}

void
puffs_free(struct puffs *puffs)
{
	for (size_t i = 0; i < puffs->fogs.count; i++)
		fog_free(&puffs->fogs.items[i]);
	list_free(&puffs->plumes);
	list_free(&puffs->all);
	list_free(&puffs->fogs);
	textures_free(&puffs->pictures);
	palettes_free(&puffs->rgb);
	lighting_free(&puffs->lighting);
}

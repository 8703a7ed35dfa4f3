#include "texel/pile.h"

#include <stdio.h>

#include "math/noise.h"
#include "scene/form.h"

/* Each coat is reused by whatever comes to its place in the list. */
static struct texel_coat *
next_coat(struct pile *pile, size_t *used, struct error *err)
{
	if (*used == pile->coats.count) {
		struct texel_coat *coat = list_reserve(&pile->coats, *used + 1, err)
		                                  ? memory_new(1, sizeof *coat, err)
		                                  : NULL;

		if (!coat)
			return NULL;
		pile->coats.items[pile->coats.count++] = coat;
		snprintf(coat->name, sizeof coat->name, " %zu", *used);
	}
	return pile->coats.items[(*used)++];
}

/* Fur has the colours of what it grows on, unless its record has a material. */
static void
dress(struct texel_coat *coat, double time, struct error *err)
{
	const struct thing *texels = coat->texels->node,
			   *material = thing_target(texels, KEY_MATERIAL);
	const double period = thing_real(texels, KEY_PERIOD);
	const bool is_fur =
		!thing_find(texels, KEY_OF) && thing_int(texels, KEY_SAMPLE) == SAMPLE_FUR;
	const struct thing *dye = material ? material : is_fur ? coat->shape->material : NULL;

	vec3_store_floats(coat->color,
	                  dye ? thing_vector_or(dye, KEY_COLOR, vec3(1, 1, 1)) : vec3(1, 1, 1));
	const struct form *form =
		is_fur && !material ? form_evaluate(coat->shape->node, err) : NULL;

	coat->pelt = form ? (struct pelt){.colors = form->mesh.colors,
	                                  .uvs = form->mesh.uvs,
	                                  .texture = dye ? thing_target(dye, KEY_TEXTURE) : NULL}
	                  : (struct pelt){0};
	coat->translucency = material ? (float)thing_real(material, KEY_TRANSLUCENCY) : 0;
	coat->variety = (float)thing_real(texels, KEY_VARY_COLOR) / 1.7f;
	coat->luck_bits = thing_int(texels, KEY_TURN)
	                          ? ~0u
	                          : ~(uint32_t)(LUCK_SWAPS | LUCK_FLIPS_U | LUCK_FLIPS_V);
	coat->seed =
		(uint32_t)noise_seed((uint64_t)thing_int(texels, KEY_SEED), coat->shape->identity);
	coat->cycle = period > 0 && coat->reel->contents.count > 1
	                      ? (float)(time / period - floor(time / period))
	                      : 0;
}

static bool
list_coats(struct pile *pile, const placements *placed, const struct placement *texels, double time,
           size_t *used, uint64_t *state, struct error *err)
{
	const struct texel_reel *reel = pile_require_reel(pile, texels->node, err);
	const size_t first = *used;

	for (const struct placement *shape = placed->items;
	     reel && shape < placed->items + placed->count; shape++) {
		struct texel_coat *coat =
			ground_is_under(placed, shape, texels) ? next_coat(pile, used, err) : NULL;

		if (!coat)
			continue;
		coat->texels = texels;
		coat->shape = shape;
		coat->reel = reel;
		dress(coat, time, err);
		const uint64_t causes[] = {texels->identity, texels->stamp, texels->node->stamp,
		                           shape->identity,  shape->stamp,  shape->shape_stamp,
		                           reel->stamp};

		*state = noise_seed_bytes(*state, causes, sizeof causes);
		if (pile->is_geometry) {
			*state = noise_seed_bytes(*state, coat->color, sizeof coat->color);
			*state = noise_seed_bytes(
				*state,
				&(uint64_t){coat->pelt.texture ? coat->pelt.texture->stamp +
			                                                 coat->pelt.texture->id
			                                       : 0},
				sizeof(uint64_t));
			*state = noise_seed_bytes(*state, &coat->cycle, sizeof coat->cycle);
		}
	}
	if (*used == first && !error_failed(err) && !pile->has_warned_of_ground) {
		pile->has_warned_of_ground = true;
		error_warn(err, texels->node->where,
		           "texels \"%.60s\" have no visible shape to grow on", texels->node->name);
	}
	return !error_failed(err);
}

static void
warn_of_arrays(struct pile *pile, const struct thing *texels, size_t total, const struct error *err)
{
	const size_t heights = thing_array(texels, KEY_HEIGHTS)->count,
		     offsets = thing_array(texels, KEY_OFFSETS)->count / 3;

	if (pile->has_warned_of_arrays ||
	    ((heights == 0 || heights == total) && (offsets == 0 || offsets == total)))
		return;
	pile->has_warned_of_arrays = true;
	error_warn(err, texels->where,
	           "texels \"%.60s\" grow on %zu vertices, so heights or offsets for another "
	           "number are ignored",
	           texels->name, total);
}

static void
warn_of_fold(struct pile *pile, const struct texel_coat *coat, struct vec3 anchor,
             const struct error *err)
{
	const struct vec3 at = vec3_add(anchor, coat->tightest);

	if (pile->has_warned_of_fold || !coat->is_folded)
		return;
	pile->has_warned_of_fold = true;
	error_warn(err, coat->texels->node->where,
	           "texels \"%.60s\" fold through themselves near %.3g,%.3g,%.3g, where \"%.60s\" "
	           "curves more tightly than they are high",
	           coat->texels->node->name, at.x, at.y, at.z, coat->shape->node->name);
}

/* The coats of one record, which follow each other. Returns where they end. */
static size_t
stand_coats(struct pile *pile, size_t first, struct vec3 anchor, struct error *err)
{
	struct texel_coat **coats = pile->coats.items;
	const struct thing *texels = coats[first]->texels->node;
	size_t end = first, total = 0;

	for (; end < pile->coats.count && coats[end]->texels == coats[first]->texels; end++)
		if (!error_failed(err) &&
		    ground_update(&coats[end]->ground, coats[end]->shape, anchor, err))
			total += ground_vertex_count(&coats[end]->ground);
	if (error_failed(err))
		return end;
	warn_of_arrays(pile, texels, total, err);
	for (size_t i = first, vertex = 0; i < end && !error_failed(err);
	     vertex += ground_vertex_count(&coats[i++]->ground))
		if (texel_coat_stand(coats[i], vertex, total, err) &&
		    (pile->is_geometry ? texel_coat_spell_out : texel_coat_wrap)(coats[i], err))
			warn_of_fold(pile, coats[i], anchor, err);
		else
			error_prefix(err, texels->where, "texels \"%.60s\": ", texels->name);
	return end;
}

bool
pile_build(struct pile *pile, struct vec3 anchor, struct error *err)
{
	if (!pile->is_stale)
		return true;
	pile->is_stale = false;
	for (size_t first = 0; first < pile->coats.count && !error_failed(err);)
		first = stand_coats(pile, first, anchor, err);
	pile->builds++;
	pile->items.count = 0;
	for (size_t i = 0; i < pile->coats.count && !error_failed(err); i++) {
		struct ray_item item = {.shape = {SHAPE_MESH, .mesh = mesh_buffer_view(
								      &pile->coats.items[i]->hull)},
		                        .world = AFFINE_IDENTITY,
		                        .name = pile->coats.items[i]->name,
		                        .id = UINT64_MAX - i,
		                        .stamp = pile->builds,
		                        .shape_stamp = pile->builds,
		                        .moves = true,
		                        .deforms = !pile->is_geometry};

		item.world.origin = anchor;
		list_push(&pile->items, item, err);
	}
	if (error_failed(err) || !pile_is_deep(pile))
		return !error_failed(err);
	return (pile->hulls || (pile->hulls = ray_world_create(err))) &&
	       ray_world_update(pile->hulls, pile->items.items, pile->items.count, anchor, err);
}

static void
keep_coats(struct pile *pile, size_t count)
{
	while (pile->coats.count > count) {
		texel_coat_free(pile->coats.items[--pile->coats.count]);
		free(pile->coats.items[pile->coats.count]);
	}
}

bool
pile_list(struct pile *pile, const placements *placed, struct vec3 anchor, double time,
          struct error *err)
{
	uint64_t state = 0;
	size_t used = 0;

	state = noise_seed_bytes(state, &anchor, sizeof anchor);
	for (const struct placement *texels = placed->items; texels < placed->items + placed->count;
	     texels++)
		if (texels->node->kind == KIND_TEXELS &&
		    !list_coats(pile, placed, texels, time, &used, &state, err))
			return error_prefix(err, texels->node->where,
			                    "texels \"%.60s\": ", texels->node->name);
	keep_coats(pile, used);
	pile_sweep_reels(pile);
	pile->is_stale = state != pile->state;
	pile->state = state;
	return true;
}

void
pile_measure_sky(const struct pile *pile, double reach)
{
	for (size_t i = 0; i < pile->coats.count && pile_is_deep(pile); i++)
		texel_coat_measure_sky(pile->coats.items[i], reach);
}

void
pile_free(struct pile *pile)
{
	keep_coats(pile, 0);
	pile_sweep_reels(pile);
	list_free(&pile->coats);
	list_free(&pile->reels);
	list_free(&pile->items);
	ray_world_free(pile->hulls);
}

#include "render/scenery.h"

static bool
has_texture(const struct thing *material)
{
	for (size_t i = 0; material && i < material->values.count; i++)
		if (material->values.items[i].spec->type == VALUE_TEXTURE)
			return true;
	return false;
}

/* Slides a plane's origin toward the anchor by whole repeats of its checker, to keep that sharp. */
static void
bring_near(struct affine *plane, const struct placement *placement, struct vec3 anchor)
{
	const double repeat =
		placement->material ? 2 * thing_real(placement->material, KEY_CHECKER) : 0;
	struct affine inverse;

	if (repeat == 0 || has_texture(placement->material) || !affine_invert(plane, &inverse))
		return;
	const struct vec3 local = affine_point(&inverse, anchor);
	plane->origin = affine_point(plane, vec3(local.x - remainder(local.x, repeat), 0,
	                                         local.z - remainder(local.z, repeat)));
}

bool
scenery_catches(const struct scenery *scenery, const struct placement *placement)
{
	return (scenery->planes_catch && placement->node->kind == KIND_PLANE) ||
	       (placement->material && thing_int(placement->material, KEY_CATCHER));
}

/* False if there is nothing for rays to hit. */
static bool
find_geometry(struct ray_item *item, const struct placement *placement, struct throng *throng,
              double ago)
{
	if (!throng || throng->motes.drawing != DRAW_SPHERES)
		return placement_shape(placement, &item->shape);
	item->shape = (struct shape){SHAPE_MESH, .mesh = {0}};
	item->balls = throng_balls(throng, ago);
	return item->balls.count > 0;
}

static void
dye_item(struct paintwork *paintwork, const struct throng *throng)
{
	if (throng->dyes.count > 0)
		paintwork_dye_balls(paintwork, throng->dyes.items, throng->any_sheer);
	if (throng->motes.drawing == DRAW_METABALLS && throng->melt.glows.count > 0)
		paintwork->finishes.items[paintwork->finishes.count - 1].glows =
			throng->melt.glows.items;
}

static bool
add_item(struct scenery *scenery, struct shot *shot, const struct placement *placement,
         const struct moment *moment, enum showing showing, struct error *err)
{
	struct throng *throng = throngs_find(moment->clouds, placement->node);
	const bool catches = showing != SHOW_ALL && scenery_catches(scenery, placement);
	struct ray_item item = {
		.world = placement->world,
		.name = placement->node->name,
		.id = placement->node->id,
		.stamp = placement->stamp,
		.shape_stamp = placement->shape_stamp,

		/* This depends on the stream alone, not on which frames were drawn. */
		.moves = placement->stamp > TICK_FIRST_FRAME,
		.deforms = placement->shape_stamp > TICK_FIRST_FRAME,
	};

	if (!find_geometry(&item, placement, throng, moment->ago) ||
	    (showing == SHOW_BARE_CATCHERS && !catches && !lighting_is_source(placement)))
		return true;
	if (placement->node->kind == KIND_PLANE)
		bring_near(&item.world, placement, moment->eye.anchor);
	if (!list_push(&scenery->items, item, err) ||
	    !list_push(&scenery->sources, placement, err) ||
	    !paintwork_add(&shot->paintwork, placement, &item.shape, err))
		return false;
	if (throng)
		dye_item(&shot->paintwork, throng);
	struct finish *finish = &shot->paintwork.finishes.items[scenery->items.count - 1];
	if (showing != SHOW_ALL && catches == (showing == SHOW_SUBJECT))
		finish->numbers.presence = 0;
	else if (catches) /* Beside a silhouette, a pattern would be taken for a shadow. */
		finish->is_varied = false;
	return true;
}

static bool
is_covered_alone(const struct pile *pile, const struct placement *placement)
{
	for (size_t i = 0; i < pile->coats.count; i++)
		if (pile->coats.items[i]->shape == placement &&
		    thing_int(pile->coats.items[i]->texels->node, KEY_ALONE))
			return true;
	return false;
}

/* Only one that is mapped by the mesh's own coordinates. */
static bool
lend_picture(struct pelt *pelt, struct paintwork *paintwork, struct error *err)
{
	const struct texture *texture =
		pelt->texture
			? textures_require(&paintwork->pictures, pelt->texture, CONTENT_COLOR, err)
			: NULL;

	if (!texture || !texture->picture.texels || texture->mapping != MAPPING_UV)
		return !error_failed(err);
	pelt->width = texture->picture.width;
	pelt->height = texture->picture.height;
	pelt->stride = pelt->width + 2;
	pelt->pixels = (const uint16_t(*)[4])texture->picture.texels + texture->picture.starts[0] +
	               pelt->stride + 1;
	for (int axis = 0; axis < 2; axis++) {
		pelt->repeat[axis] = texture->repeat[axis];
		pelt->offset[axis] = texture->offset[axis];
	}
	return true;
}

/* A volume's item has nothing to hit, and stands for the shape beneath. */
static bool
add_coat(struct scenery *scenery, struct shot *shot, size_t index, enum showing showing,
         struct error *err)
{
	struct texel_coat *coat = shot->pile.coats.items[index];
	struct placement plain = *coat->texels;
	struct ray_item item = shot->pile.items.items[index];

	plain.material = NULL;
	plain.is_in_crowd = true;
	if (!shot->pile.is_geometry)
		item.shape.mesh = (struct mesh){0};
	coat->item = (int)scenery->items.count;
	if (!list_push(&scenery->items, item, err) ||
	    !list_push(&scenery->sources, shot->pile.is_geometry ? coat->texels : coat->shape,
	               err) ||
	    !paintwork_add(&shot->paintwork, &plain, &item.shape, err))
		return false;
	struct finish_numbers *numbers = &shot->paintwork.finishes.items[coat->item].numbers;

	numbers->color[0] = numbers->color[1] = numbers->color[2] = 1;
	numbers->specular = 0;
	numbers->translucency = coat->translucency;
	numbers->presence = showing != SHOW_CATCHERS;
	shot->paintwork.any_cloth |= coat->translucency > 0;
	return true;
}

bool
scenery_arrange(struct scenery *scenery, struct shot *shot, const struct moment *moment,
                enum showing showing, struct error *err)
{
	scenery->items.count = scenery->sources.count = 0;
	shot->view = view_from(&moment->eye, shot->width, shot->height);
	shot->view.layer = shot->layer;
	shot->view.world = shot->world;
	shot->paintwork.world = shot->world;
	paintwork_begin(&shot->paintwork);
	if (!pile_list(&shot->pile,
	               showing == SHOW_BARE_CATCHERS ? &(placements){0} : moment->placed,
	               moment->eye.anchor, moment->time, err))
		return false;
	for (size_t i = 0; i < shot->pile.coats.count; i++)
		if (!lend_picture(&shot->pile.coats.items[i]->pelt, &shot->paintwork, err))
			return false;
	if (!pile_build(&shot->pile, moment->eye.anchor, err))
		return false;
	for (size_t i = 0; i < shot->pile.coats.count; i++)
		if (!add_coat(scenery, shot, i, showing, err))
			return false;
	for (size_t i = 0; i < moment->placed->count; i++)
		if (!is_covered_alone(&shot->pile, &moment->placed->items[i]) &&
		    !add_item(scenery, shot, &moment->placed->items[i], moment, showing, err))
			return false;
	if (showing != SHOW_BARE_CATCHERS)
		paintwork_end(&shot->paintwork);
	shot->items = scenery->items.items;
	return ray_world_update(shot->world, scenery->items.items, scenery->items.count,
	                        moment->eye.anchor, err);
}

void
scenery_free(struct scenery *scenery)
{
	list_free(&scenery->items);
	list_free(&scenery->sources);
}

#include "stage/spotter.h"

#include "stage/survey.h"

struct memo {
	uint64_t node, owner;
	struct sighting sighting;
};

static struct sighting
sighting_of_shape(const struct shape *shape, const struct affine *map,
                  const struct framing *framing)
{
	struct sighting sighting = {.box = shape_bounds(shape, map)};

	for (int side = 0; side < 4; side++)
		sighting.reaches[side] = shape_reach(shape, map, framing->sides[side]);
	return sighting;
}

struct sighting
sighting_of_box(struct bounds box, const struct framing *framing)
{
	const struct shape shape = {SHAPE_BOX, .half_size = vec3_scale(bounds_size(box), 0.5)};
	struct affine map = AFFINE_IDENTITY;

	map.origin = bounds_centre(box);
	return sighting_of_shape(&shape, &map, framing);
}

static struct memo
measure(const struct spotter *spotter, const struct placement *placement,
        const struct framing *framing)
{
	struct memo memo = {placement->node->id, placement->owner->id, SIGHTING_NONE};
	struct shape shape;

	if (placement_shape(placement, &shape) &&
	    (!spotter->figures_only || survey_is_worn(placement)))
		memo.sighting = sighting_of_shape(&shape, &placement->world, framing);
	return memo;
}

bool
spotter_sight(struct spotter *spotter, struct scene *scene, const struct framing *framing,
              struct sighting *sighting, struct error *err)
{
	const size_t known =
		vec3_distance(spotter->back, framing->back) == 0 ? spotter->memos.count : 0;

	if (!placements_collect(&spotter->placed, scene, err) ||
	    !list_reserve(&spotter->memos, spotter->placed.count, err))
		return false;
	*sighting = SIGHTING_NONE;
	for (size_t i = 0; i < spotter->placed.count; i++) {
		const struct placement *placement = &spotter->placed.items[i];
		struct memo *memo = &spotter->memos.items[i];

		if (i >= known || placement->stamp > spotter->tick ||
		    memo->node != placement->node->id || memo->owner != placement->owner->id)
			*memo = measure(spotter, placement, framing);
		sighting->box = bounds_join(sighting->box, memo->sighting.box);
		for (int side = 0; side < 4; side++)
			sighting->reaches[side] =
				fmax(sighting->reaches[side], memo->sighting.reaches[side]);
	}
	spotter->memos.count = spotter->placed.count;
	spotter->back = framing->back;
	spotter->tick = scene->tick;
	return true;
}

void
spotter_free(struct spotter *spotter)
{
	list_free(&spotter->placed);
	list_free(&spotter->memos);
}

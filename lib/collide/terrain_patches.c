#include "collide/terrain_patches.h"

/*
 * Lending a round shape the normal of a nearby point gives it a flat spot, so they are kept apart.
 */
static const double ALIKE_IF_FLAT = 0.9995, ALIKE_IF_ROUND = 0.999999;

void
terrain_patches_begin(struct terrain_patches *patches, const struct solid *solid, double margin)
{
	const bool is_flat = solid_is(solid, CONVEX_BOX) || solid_is(solid, CONVEX_HULL);

	patches->solid = solid;
	patches->margin = margin;
	patches->alike = is_flat ? ALIKE_IF_FLAT : ALIKE_IF_ROUND;
	patches->count = 0;
}

/* NULL if the touch is not worth a group of its own. */
static struct terrain_group *
group_for(struct terrain_patches *patches, const struct terrain_touch *touch)
{
	struct terrain_group *widest = patches->groups;

	for (int i = 0; i < patches->count; i++) {
		struct terrain_group *group = &patches->groups[i];

		if (vec3_dot(group->deepest.normal, touch->normal) >= patches->alike)
			return group;
		widest = group->deepest.gap > widest->deepest.gap ? group : widest;
	}
	if (patches->count < TERRAIN_MOST_GROUPS)
		widest = &patches->groups[patches->count++];
	else if (widest->deepest.gap <= touch->gap)
		return NULL;
	widest->deepest = *touch;
	widest->points.count = 0;
	return widest;
}

void
terrain_patches_add(struct terrain_patches *patches, const struct terrain_touch *touch,
                    const struct points *points)
{
	struct terrain_group *group = group_for(patches, touch);

	if (!group)
		return;
	if (touch->gap < group->deepest.gap)
		group->deepest = *touch;
	for (int i = 0; i < points->count; i++) {
		if (group->points.count == POINTS_MOST)
			points_thin(&group->points, patches->solid, group->deepest.normal);
		if (points->items[i].gap <= patches->margin)
			group->points.items[group->points.count++] = points->items[i];
	}
}

static struct terrain_group *
deepest_left(struct terrain_patches *patches)
{
	struct terrain_group *deepest = NULL;

	for (int i = 0; i < patches->count; i++) {
		struct terrain_group *group = &patches->groups[i];

		if (group->points.count > 0 &&
		    (!deepest || group->deepest.gap < deepest->deepest.gap))
			deepest = group;
	}
	return deepest;
}

int
terrain_patches_end(struct terrain_patches *patches, const struct affine *pose,
                    struct contact_patch result[TERRAIN_MOST_PATCHES])
{
	struct terrain_group *group;
	int count = 0;

	while (count < TERRAIN_MOST_PATCHES && (group = deepest_left(patches))) {
		struct contact_patch *patch = &result[count++];
		struct points *points = &group->points;

		points_choose(points, patches->solid, group->deepest.normal, patches->margin);
		patch->normal = affine_vector(pose, group->deepest.normal);
		patch->count = points->count;
		for (int i = 0; i < points->count; i++)
			patch->points[i] = (struct contact_point){
				affine_point(pose, points->items[i].position),
				points->items[i].gap};
		points->count = 0;
	}
	return count;
}

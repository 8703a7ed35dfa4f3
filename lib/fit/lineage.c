/* Until they are sorted, the first struts here have the numbers of their points. */
#include "fit/lineage.h"

#include "fit/spanning.h"

/* As shares of the size: how much a distance may change within one rigid part, */
#define RIGID 1e-4
/* and before it is worth a joint of its own. */
#define NEARLY_RIGID 3e-3

bool
lineage_is_loose(const struct spacing *spacing, const struct span *span, bool from_mark)
{
	if (!from_mark)
		return span->drift > 0.03 * spacing->size + 4 * spacing->spread;
	return span->drift > RIGID * spacing->size + 4 * spacing->spread;
}

static int
count_children(const struct armature *armature, int parent)
{
	int count = 0;

	for (size_t i = 0; i < armature->struts.count; i++)
		count += armature->struts.items[i].parent == parent;
	return count;
}

/* A point that is never seen is where its parent is, and what hangs from it may have to stretch. */
static void
follow_parents(struct armature *armature, const struct cloud *cloud, const struct spacing *spacing)
{
	struct strut *struts = armature->struts.items;

	for (int i = 0; i < spacing->count; i++) {
		struts[i].parent = cloud->points.items[i].parent;
		if (spacing->points[i].seen == 0)
			struts[i].point = NO_POINT;
	}
	for (int i = 0; i < spacing->count; i++) {
		int above = struts[i].parent;

		while (above != NO_STRUT && struts[above].point == NO_POINT)
			above = struts[above].parent;
		if (above == NO_STRUT) {
			struts[i].roams = struts[i].point != NO_POINT;
			continue;
		}
		const int top = struts[above].parent;
		const bool from_mark = above != struts[i].parent ||
		                       (top == NO_STRUT ? count_children(armature, above) == 1
		                                        : spacing_coincide(spacing, above, top));
		struts[i].roams =
			lineage_is_loose(spacing, spacing_span(spacing, i, above), from_mark);
	}
}

/* Exact points are held to their worst frame, and noisy ones to their usual one. */
static bool
is_rigid(const struct spacing *spacing, int a, int b, double slack)
{
	const struct span *span = spacing_span(spacing, a, b);

	if (cloud_share_part(spacing->cloud, a, b))
		return true;

	if (spacing->spread < RIGID * spacing->size)
		return span->most - span->least <= slack * spacing->size + 12 * spacing->spread;
	return span->drift <= slack * spacing->size / 4 + 2 * (spacing->spread - spacing->noise);
}

static bool
has_bone(const struct armature *armature, const struct spacing *spacing, int child, int parent)
{
	const struct strut *strut = &armature->struts.items[child];

	return strut->parent == parent && !strut->roams &&
	       (parent >= spacing->count || !spacing_coincide(spacing, child, parent));
}

/* Whether a point keeps its distance from each child of a strut, up to the one numbered `end`. */
static bool
fits_among(const struct armature *armature, const struct spacing *spacing, int point, int parent,
           int end, double slack)
{
	for (int i = 0; i < end; i++)
		if (i != point && has_bone(armature, spacing, i, parent) &&
		    !is_rigid(spacing, i, point, slack))
			return false;
	return true;
}

/*
 * The shortest links through a rigid part wander from rim to rim, as from one collar bone to the
 * other. A point that is at odds with its siblings, but not with its grandparent, belongs there.
 */
static void
gather_parts(struct armature *armature, const struct spacing *spacing, int parent)
{
	struct strut *struts = armature->struts.items;
	const int count = spacing->count, above = struts[parent].parent;
	bool is_at_odds = false;

	for (int i = 0; i < count; i++)
		if (struts[i].parent == parent)
			gather_parts(armature, spacing, i);
	if (struts[parent].roams)
		return;
	for (int i = 0; i < count; i++)
		is_at_odds |= has_bone(armature, spacing, i, parent) &&
		              !fits_among(armature, spacing, i, parent, i, RIGID);
	for (int i = 0; is_at_odds && i < count; i++)
		if (has_bone(armature, spacing, i, parent) && is_rigid(spacing, i, above, RIGID))
			struts[i].parent = above;
}

/* All that is on one rigid part hangs from the first of it, which is its joint if one was found. */
static void
gather_markers(struct armature *armature, const struct cloud *cloud)
{
	const struct cloud_point *points = cloud->points.items;
	struct strut *struts = armature->struts.items;

	for (size_t i = 0; i < cloud->points.count; i++)
		for (int side = 0; side < 2; side++) {
			const int part = points[i].parts[side];

			for (int above = struts[i].parent; above >= 0; above = struts[above].parent)
				if (cloud_is_on_part(&points[above], part)) {
					struts[i].parent = above;
					struts[i].roams = false;
				}
		}
	for (int i = 0; i < (int)cloud->points.count; i++)
		if (!points[i].name && count_children(armature, i) == 0)
			struts[i].parent = LEFT_OUT;
}

static bool
is_twin(const struct armature *armature, const struct spacing *spacing, int strut, int parent)
{
	return armature->struts.items[strut].parent == parent &&
	       (strut >= spacing->count || spacing_coincide(spacing, strut, parent));
}

/* Files list a joint before what it carries, so a bone goes to the twin that comes last before. */
static int
twin_before(const struct armature *armature, const struct spacing *spacing, int child, int parent)
{
	for (int twin = child; twin-- > parent;)
		if (is_twin(armature, spacing, twin, parent))
			return twin;
	return parent;
}

/* Bones that leave one place but move apart need a joint each, which is made if there is none. */
static bool
share_bones(struct armature *armature, const struct spacing *spacing, int parent, struct error *err)
{
	for (int child = 0; child < spacing->count; child++) {
		if (!has_bone(armature, spacing, child, parent))
			continue;
		int holder = twin_before(armature, spacing, child, parent);

		for (int twin = 0;
		     !fits_among(armature, spacing, child, holder, child, NEARLY_RIGID); twin++) {
			if (twin == (int)armature->struts.count &&
			    !armature_add(armature, parent, NO_POINT, err))
				return false;
			if (is_twin(armature, spacing, twin, parent))
				holder = twin;
		}
		armature->struts.items[child].parent = holder;
	}
	return true;
}

/* Many rigs start with a mark at the origin or on the ground, from which the one figure hangs. */
static void
hang_from_mark(struct armature *armature)
{
	struct strut *struts = armature->struts.items;

	if (struts[0].parent != NO_STRUT || count_children(armature, 0) > 0 ||
	    count_children(armature, NO_STRUT) != 2)
		return;
	for (size_t i = 1; i < armature->struts.count; i++)
		if (struts[i].parent == NO_STRUT)
			struts[i].parent = 0;
}

static bool
find_parents(struct armature *armature, const struct cloud *cloud, const struct spacing *spacing,
             struct error *err)
{
	if (!spanning_join(armature, cloud, spacing, err))
		return false;
	gather_markers(armature, cloud);
	for (int i = 0; i < spacing->count; i++)
		if (spacing->points[i].seen == 0)
			armature->struts.items[i].parent = LEFT_OUT;
		else if (armature->struts.items[i].parent == NO_STRUT)
			gather_parts(armature, spacing, i);
	for (int i = 0; i < spacing->count; i++) {
		const int parent = armature->struts.items[i].parent;

		if ((parent < 0 || parent >= spacing->count ||
		     !spacing_coincide(spacing, i, parent)) &&
		    !share_bones(armature, spacing, i, err))
			return false;
	}
	hang_from_mark(armature);
	return true;
}

bool
lineage_find(struct armature *armature, const struct cloud *cloud, const struct spacing *spacing,
             struct error *err)
{
	const bool has_parents = cloud_has_parents(cloud);

	armature->size = spacing->size;

	for (int i = 0; i < spacing->count; i++)
		if (!armature_add(armature, NO_STRUT, i, err))
			return false;
	if (has_parents)
		follow_parents(armature, cloud, spacing);
	return (has_parents || find_parents(armature, cloud, spacing, err)) &&
	       armature_sort(armature, err);
}

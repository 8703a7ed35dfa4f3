/*
 * Each triangle near the shape is met on its own. That would catch the shape on the edges between
 * triangles, so a normal is believed only if the surface around is exposed to it. Otherwise the
 * triangle may push only along its own normal, and only on what is straight above it.
 */
#include "collide/terrain.h"

#include "collide/terrain_patches.h"
#include "collide/terrain_surface.h"

/* Bends: one that is no more than rounding, and one that leaves normals near to a face's own. */
static const double FLAT = 1e-4, GENTLE = 0.2;

/* As a share of the size of a shape, a length too small to matter. */
static const double SLIGHT = 1e-5;

struct terrain {
	struct terrain_surface surface;
	struct box_tree tree;
};

/* In the terrain's space, but measured from the shape's origin. */
struct query {
	const struct terrain_surface *surface;
	struct vec3 origin;
	struct solid solid;
	double margin;
	struct terrain_patches patches;

	/*
	 * The deepest overlap with a triangle whose normal was not believed, if its gap is below 0.
	 */
	struct separation doubt;

	/* In a second search, what the first was sure of. The deepest comes first. */
	bool is_second;
	struct terrain_touch screens[TERRAIN_MOST_GROUPS];
	int screen_count;
};

struct terrain *
terrain_create(const struct mesh *mesh, const struct affine *stretch, struct error *err)
{
	if (mesh->face_count == 0) {
		(void)error_set(err, "the mesh is empty, so there is nothing to collide with");
		return NULL;
	}

	struct terrain *terrain = memory_new(1, sizeof *terrain, err);

	if (terrain && terrain_surface_make(&terrain->surface, mesh, err) &&
	    terrain_surface_place(&terrain->surface, mesh, stretch, err) &&
	    box_tree_build_faces(&terrain->tree, mesh, stretch, err))
		return terrain;
	terrain_destroy(terrain);
	return NULL;
}

bool
terrain_refit(struct terrain *terrain, const struct mesh *mesh, const struct affine *stretch,
              struct error *err)
{
	if (!terrain_surface_place(&terrain->surface, mesh, stretch, err))
		return false;
	box_tree_refit_faces(&terrain->tree, mesh, stretch);
	return true;
}

struct bounds
terrain_bounds(const struct terrain *terrain)
{
	return terrain->surface.bounds;
}

void
terrain_near(const struct terrain *terrain, struct bounds box, box_visitor *visit, void *context)
{
	(void)box_tree_near(&terrain->tree, box, visit, context);
}

const uint32_t *
terrain_corners(const struct terrain *terrain, uint32_t face, struct vec3 corners[3])
{
	const uint32_t *vertices = terrain->surface.faces + 3 * (size_t)face;

	for (int i = 0; i < 3; i++)
		corners[i] = terrain->surface.places[vertices[i]];
	return vertices;
}

void
terrain_destroy(struct terrain *terrain)
{
	if (!terrain)
		return;
	terrain_surface_free(&terrain->surface);
	box_tree_free(&terrain->tree);
	free(terrain);
}

static double
highest_corner(const struct vec3 corners[3], struct vec3 up)
{
	return fmax(vec3_dot(corners[0], up),
	            fmax(vec3_dot(corners[1], up), vec3_dot(corners[2], up)));
}

/* Whether keeping the shape off the screen's plane keeps it off the other triangle too. */
static bool
hides(const struct query *query, const struct terrain_touch *screen,
      const struct terrain_touch *other)
{
	const double slack =
		SLIGHT * (query->solid.size + vec3_distance(other->corners[0], screen->corners[0]));

	return vec3_dot(screen->normal, other->normal) < query->patches.alike &&
	       highest_corner(other->corners, screen->normal) <=
	               highest_corner(screen->corners, screen->normal) + slack;
}

/* The face that is nearest hides even sure touches, as at a seam whose sides share no vertices. */
static bool
is_hidden(const struct query *query, const struct terrain_touch *touch, bool is_sure)
{
	for (int i = 0; i < query->screen_count; i++) {
		const struct terrain_touch *screen = &query->screens[i];

		if (((i == 0 && screen->is_on_face) || (!is_sure && screen->gap < 0)) &&
		    hides(query, screen, touch))
			return true;
	}
	return false;
}

static double
gap_to_plane(const struct solid *solid, struct vec3 point, struct vec3 normal)
{
	return -solid_reach(solid, vec3_negate(normal)) - vec3_dot(point, normal);
}

static void
add_touch(struct query *query, const struct solid *triangle, struct vec3 normal,
          const struct points *points, bool is_sure)
{
	const struct vec3 *c = triangle->corners;
	struct terrain_touch touch = {{c[0], c[1], c[2]}, normal, .gap = points_least_gap(points)};

	if (points->count == 0 || touch.gap > query->margin || is_hidden(query, &touch, is_sure))
		return;

	const double slope = fabs(vec3_dot(vec3_sub(c[1], c[0]), normal)) +
	                     fabs(vec3_dot(vec3_sub(c[2], c[0]), normal));

	touch.is_on_face =
		slope <= FLAT * triangle->size &&
		gap_to_plane(&query->solid, c[0], normal) >= touch.gap - FLAT * query->solid.size;
	terrain_patches_add(&query->patches, &touch, points);
}

/* `side` is the normal of the side of the triangle that most of the shape is on. */
static void
meet_triangle(struct query *query, const struct terrain_face *face, const struct solid *triangle,
              struct vec3 side)
{
	const struct solid *solid = &query->solid;
	struct separation found = {.normal = side};
	struct points points;

	if (!separation_find(&found, triangle, solid, query->margin))
		return;
	if (terrain_surface_exposes(query->surface, face, found.normal)) {
		add_touch(query, triangle, points_around(&points, triangle, solid, &found), &points,
		          true);
	} else if (found.gap > -solid->radius) {
		points_along(&points, triangle, solid, side);
		if (points_least_gap(&points) >= found.gap - SLIGHT * solid->size)
			add_touch(query, triangle, side, &points, true);
	} else if (query->is_second) {
		points_along(&points, triangle, solid, side);
		add_touch(query, triangle, side, &points, false);
	} else if (found.gap < query->doubt.gap) {
		query->doubt = found;
	}
}

/* Whether the shape is too far off, or too far to one side of a gentle part of the surface. */
static bool
is_out_of_reach(const struct query *query, const struct terrain_face *face,
                const struct solid *triangle)
{
	const struct vec3 offset = vec3_sub(query->solid.centre, triangle->centre);
	const double sizes = query->solid.size + triangle->size;
	const double height = fabs(vec3_dot(offset, face->normal)) + sizes;

	return vec3_length(offset) > sizes + query->margin ||
	       (face->bend < GENTLE &&
	        vec3_length(vec3_reject(offset, face->normal)) > sizes + 3 * face->bend * height);
}

static bool
visit_face(void *context, uint32_t index)
{
	struct query *query = context;
	const struct solid *solid = &query->solid;
	struct terrain_face face;

	if (!terrain_surface_face(query->surface, index, &face))
		return true;

	const struct solid triangle = solid_of_triangle(face.corners, query->origin);

	if (is_out_of_reach(query, &face, &triangle))
		return true;

	const double front = gap_to_plane(solid, triangle.centre, face.normal);
	const double back = gap_to_plane(solid, triangle.centre, vec3_negate(face.normal));
	const double gap = front >= back ? front : back;
	const struct vec3 side = front >= back ? face.normal : vec3_negate(face.normal);

	if (gap > query->margin)
		return true;
	if (face.bend <= FLAT && gap > -0.1 * solid->convex->thickness) {
		struct points points;

		points_along(&points, &triangle, solid, side);
		add_touch(query, &triangle, side, &points, true);
	} else {
		meet_triangle(query, &face, &triangle, side);
	}
	return true;
}

/* Turns what was found into screens. False if a second search would find nothing different. */
static bool
raise_screens(struct query *query)
{
	bool is_needed = query->doubt.gap < 0;

	for (int i = 0; i < query->patches.count; i++) {
		const struct terrain_touch *touch = &query->patches.groups[i].deepest;
		const int slot = i > 0 && touch->gap < query->screens[0].gap ? 0 : i;

		query->screens[i] = query->screens[slot];
		query->screens[slot] = *touch;
	}
	query->screen_count = query->patches.count;
	for (int i = 1; i < query->screen_count; i++)
		is_needed = is_needed || is_hidden(query, &query->screens[i], true);
	return is_needed;
}

/* An overlap that nothing else accounts for, such as a point that is deep in a crease. */
static void
settle_doubt(struct query *query)
{
	const struct separation *doubt = &query->doubt;
	const struct vec3 at = doubt->on_a;
	const struct terrain_touch touch = {{at, at, at}, doubt->normal, .gap = doubt->gap};
	const struct points points = {1,
	                              {{vec3_step(at, doubt->normal, doubt->gap / 2), doubt->gap}}};

	for (int i = 0; i < query->patches.count; i++)
		if (query->patches.groups[i].deepest.gap < 0)
			return;
	terrain_patches_add(&query->patches, &touch, &points);
}

static void
search(struct query *query, const struct box_tree *tree, struct bounds box)
{
	box = bounds_widen(box, query->margin);
	box_tree_near(tree, box, visit_face, query);
	if (!raise_screens(query))
		return;
	query->is_second = true;
	query->patches.count = 0;
	box_tree_near(tree, box, visit_face, query);
	if (query->doubt.gap < -SLIGHT * query->solid.size)
		settle_doubt(query);
}

/* A plane can touch only vertices. */
static void
meet_plane(struct query *query)
{
	const struct vec3 up = query->solid.pose.y;

	query->solid.size = vec3_length(bounds_size(query->surface->bounds));
	for (size_t i = 0; i < query->surface->vertex_count; i++) {
		const struct vec3 at = vec3_sub(query->surface->places[i], query->origin);
		const struct terrain_touch touch = {.normal = vec3_negate(up),
		                                    .gap = vec3_dot(at, up)};

		if (touch.gap > query->margin)
			continue;

		const struct points points = {1, {{vec3_step(at, up, -touch.gap / 2), touch.gap}}};

		terrain_patches_add(&query->patches, &touch, &points);
	}
}

int
terrain_contact(const struct terrain *terrain, const struct affine *terrain_pose,
                const struct convex *convex, const struct affine *pose, double margin,
                struct contact_patch patches[TERRAIN_MOST_PATCHES])
{
	const struct affine within = {
		affine_unturn(terrain_pose, pose->x),
		affine_unturn(terrain_pose, pose->y),
		affine_unturn(terrain_pose, pose->z),
		affine_unturn(terrain_pose, vec3_sub(pose->origin, terrain_pose->origin)),
	};
	const struct affine back = {terrain_pose->x, terrain_pose->y, terrain_pose->z,
	                            pose->origin};
	struct query query; /* too large to clear for every call */

	query.surface = &terrain->surface;
	query.origin = within.origin;
	query.solid = solid_of(convex, &within, within.origin);
	query.margin = margin;
	query.doubt = (struct separation){0};
	query.is_second = false;
	query.screen_count = 0;
	terrain_patches_begin(&query.patches, &query.solid, margin);
	if (convex->type == CONVEX_PLANE)
		meet_plane(&query);
	else
		search(&query, &terrain->tree, convex_bounds(convex, &within));
	return terrain_patches_end(&query.patches, &back, patches);
}

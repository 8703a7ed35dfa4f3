/* Finding the camera of a scene, or making one that frames it. */
#include "geom/camera.h"
#include "geom/framing.h"
#include "shot/view.h"
#include "texel/ground.h"

/* Metres between the places where the anchor may be. */
#define ANCHOR_SPACING 64

/* How far it is to what a camera is aimed at; 0 if that is nothing. */
static double
distance_to_target(const struct thing *camera, const struct affine *world)
{
	const struct thing *watched = thing_target(camera, KEY_WATCH);
	const struct affine above = camera->parent ? camera->parent->pose.world : AFFINE_IDENTITY;
	const struct vec3 look = thing_vector_or(camera, KEY_LOOK, vec3(0, 0, 0));
	const struct vec3 target = vec3_add(watched ? watched->pose.world.origin : above.origin,
	                                    affine_vector(&above, look));
	struct vec3 way = vec3_sub(target, camera->pose.world.origin);
	struct affine inward;

	if (!watched && !thing_find(camera, KEY_LOOK))
		return 0;

	/* An instance may have scaled its copy of the camera. */
	if (affine_invert(&camera->pose.world, &inward))
		way = affine_vector(world, affine_vector(&inward, way));
	return vec3_length(way);
}

static struct eye
eye_of(const struct thing *camera, const struct affine *world, uint64_t identity)
{
	const double *shift = thing_numbers(camera, KEY_SHIFT);
	struct eye eye = {
		.identity = identity,
		.projection = (enum projection)thing_int(camera, KEY_PROJECTION),
		.fov = thing_real(camera, KEY_FOV),
		.aspect = thing_real(camera, KEY_ASPECT),
		.height = thing_real_or(camera, KEY_HEIGHT, 0),
		.span = thing_real(camera, KEY_SPAN),
		.shift = {shift[0], shift[1]},
		.aperture = thing_real(camera, KEY_APERTURE),
		.focus = thing_real_or(camera, KEY_FOCUS, distance_to_target(camera, world)),
		.shutter = thing_real(camera, KEY_SHUTTER),
	};

	eye_place(&eye, world);
	return eye;
}

static bool
take_in_shapes(struct viewfinder *finder, const struct scene *scene, placements *placed,
               struct error *err)
{
	if (!placements_form(placed, err))
		return false;
	if (finder->tick == 0)
		finder->seen = BOUNDS_EMPTY;
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];
		struct shape shape;

		if (placement->stamp > finder->tick && placement_shape(placement, &shape))
			finder->seen =
				bounds_join(finder->seen, shape_bounds(&shape, &placement->world));
		if (placement->stamp > finder->tick)
			finder->seen =
				bounds_join(finder->seen, ground_covered_bounds(placed, placement));
	}
	finder->tick = scene->tick;
	return true;
}

/* A panorama is kept level, since one that is not has a wavy horizon. */
static struct eye
frame_all(const struct viewfinder *finder, const struct scene *scene, double aspect)
{
	const struct vec3 up = scene_up(scene), front = framing_front(up);
	const struct vec3 back = framing_bearing(front, up, 25, 18);
	const double fov = 30, metre = scene_metre(scene);
	struct bounds box = finder->seen;

	if (bounds_empty(box) || vec3_length(bounds_size(box)) == 0)
		box = bounds_around(vec3_scale(up, metre), vec3(metre, metre, metre));
	const struct framing framing = framing_make(bounds_centre(box), back, up, fov, aspect, 0.9);
	const double distance = framing_distance(&framing, box);
	const struct vec3 facing = finder->params.projection > PROJECTION_ORTHOGRAPHIC
	                                   ? framing_bearing(front, up, 25, 0)
	                                   : back;
	return (struct eye){.position = vec3_step(framing.target, back, distance),
	                    .back = facing,
	                    .up = vec3_across(facing, up),
	                    .fov = fov,
	                    .span = 360,
	                    .focus = distance};
}

static bool
find_named(const char *name, const struct scene *scene, struct eye *eye, struct error *err)
{
	const struct thing *camera = scene_require(scene, name, err);

	if (camera && camera->kind != KIND_CAMERA)
		error_set(err, "\"%.60s\" is a %s, not a camera", camera->name,
		          schema_kinds[camera->kind].name);
	if (!camera || error_failed(err))
		return error_prefix(err, NOWHERE, "--camera: ");
	*eye = eye_of(camera, &camera->pose.world, camera->id);
	return true;
}

static bool
find_eye(struct viewfinder *finder, const struct scene *scene, placements *placed, double aspect,
         struct eye *eye, struct error *err)
{
	const struct placement *first = NULL;

	if (finder->params.camera)
		return find_named(finder->params.camera, scene, eye, err);
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];

		if (placement->node->kind == KIND_CAMERA &&
		    (!first || placement->owner->id < first->owner->id))
			first = placement;
	}
	if (!first && !take_in_shapes(finder, scene, placed, err))
		return false;
	*eye = first ? eye_of(first->node, &first->world, first->identity)
	             : frame_all(finder, scene, aspect);
	return true;
}

static void
override(struct eye *eye, const struct view_params *params)
{
	if (params->projection >= 0)
		eye->projection = (enum projection)params->projection;
	if (params->aperture >= 0)
		eye->aperture = params->aperture;
	if (params->focus >= 0)
		eye->focus = params->focus;
	if (params->shutter >= 0)
		eye->shutter = params->shutter;
}

/* The depth halfway through as much of the box as is ahead of the eye, if any is. */
static double
middle_depth(const struct eye *eye, struct bounds box, double fallback)
{
	double nearest = INFINITY, furthest = 0;

	for (int i = 0; i < 8 && !bounds_empty(box); i++) {
		const double depth =
			vec3_dot(vec3_sub(eye->position, bounds_corner(box, i)), eye->back);

		nearest = fmin(nearest, fmax(depth, 0));
		furthest = fmax(furthest, depth);
	}
	return furthest > 0 ? (nearest + furthest) / 2 : fallback;
}

bool
viewfinder_follow(struct viewfinder *finder, const struct scene *scene, placements *placed,
                  double aspect, struct eye *eye, struct error *err)
{
	const double metre = scene_metre(scene), spacing = ANCHOR_SPACING * metre;

	if (!find_eye(finder, scene, placed, aspect, eye, err))
		return false;
	override(eye, &finder->params);

	const bool lacks_height = eye->projection == PROJECTION_ORTHOGRAPHIC && eye->height == 0;
	if (eye->focus == 0 && (lacks_height || eye->aperture > 0)) {
		if (!take_in_shapes(finder, scene, placed, err))
			return false;
		eye->focus = middle_depth(eye, finder->seen, metre);
	}
	if (lacks_height)
		eye->height = 2 * fov_tangent(eye->fov) * eye->focus;

	const struct vec3 steps = vec3_scale(eye->position, 1 / spacing);
	eye->anchor = vec3_scale(vec3(round(steps.x), round(steps.y), round(steps.z)), spacing);
	return true;
}

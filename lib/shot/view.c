#include "shot/view.h"

#include "geom/framing.h"

/* Metres between the places where the anchor may be. */
#define ANCHOR_SPACING 64

static struct eye
eye_of(const struct thing *camera, const struct affine *world)
{
	const struct vec3 back = vec3_unit(world->z, vec3_axis(2));

	return (struct eye){.position = world->origin,
	                    .back = back,
	                    .up = vec3_across(back, world->y),
	                    .fov = thing_real(camera, KEY_FOV),
	                    .aspect = thing_real(camera, KEY_ASPECT)};
}

static void
take_in_shapes(struct viewfinder *finder, const struct scene *scene, const placements *placed)
{
	if (finder->tick == 0)
		finder->seen = BOUNDS_EMPTY;
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];
		struct shape shape;

		if (placement->stamp > finder->tick && placement_shape(placement, &shape))
			finder->seen =
				bounds_join(finder->seen, shape_bounds(&shape, &placement->world));
	}
	finder->tick = scene->tick;
}

static struct eye
frame_all(struct bounds box, const struct scene *scene, double aspect)
{
	const struct vec3 up = scene_up(scene);
	const struct vec3 back = framing_bearing(framing_front(up), up, 25, 18);
	const double fov = 30, metre = scene_metre(scene);

	if (bounds_empty(box) || vec3_length(bounds_size(box)) == 0)
		box = bounds_around(vec3_scale(up, metre), vec3(metre, metre, metre));
	const struct framing framing = framing_make(bounds_centre(box), back, up, fov, aspect, 0.9);
	const double distance = framing_distance(&framing, box);
	return (struct eye){.position = vec3_step(framing.target, back, distance),
	                    .back = back,
	                    .up = vec3_across(back, up),
	                    .fov = fov};
}

static bool
find_eye(struct viewfinder *finder, const struct scene *scene, placements *placed, double aspect,
         struct eye *eye, struct error *err)
{
	if (finder->params.camera) {
		const struct thing *camera = scene_require(scene, finder->params.camera, err);

		if (camera && camera->kind != KIND_CAMERA)
			error_set(err, "\"%.60s\" is a %s, not a camera", camera->name,
			          schema_kinds[camera->kind].name);
		if (!camera || error_failed(err))
			return error_prefix(err, NOWHERE, "--camera: ");
		*eye = eye_of(camera, &camera->pose.world);
		return true;
	}

	const struct placement *first = NULL;
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];

		if (placement->node->kind == KIND_CAMERA &&
		    (!first || placement->owner->id < first->owner->id))
			first = placement;
	}
	if (!first && !placements_form(placed, err))
		return false;
	if (!first)
		take_in_shapes(finder, scene, placed);
	*eye = first ? eye_of(first->node, &first->world) : frame_all(finder->seen, scene, aspect);
	return true;
}

bool
viewfinder_follow(struct viewfinder *finder, const struct scene *scene, placements *placed,
                  double aspect, struct eye *eye, struct error *err)
{
	const double spacing = ANCHOR_SPACING * scene_metre(scene);

	if (!find_eye(finder, scene, placed, aspect, eye, err))
		return false;
	const struct vec3 steps = vec3_scale(eye->position, 1 / spacing);
	eye->anchor = vec3_scale(vec3(round(steps.x), round(steps.y), round(steps.z)), spacing);
	return true;
}

struct view
view_from(const struct eye *eye, int width, int height)
{
	const double widening = fmax(eye->aspect * height / width, 1);
	const double pixel = 2 * tan(radians(eye->fov) / 2) * widening / height;
	const struct vec3 across = vec3_scale(vec3_cross(eye->up, eye->back), pixel);
	const struct vec3 down = vec3_scale(eye->up, -pixel);
	const struct vec3 centre = vec3_scale(eye->back, -1);
	struct view view;

	vec3_store_floats(view.origin, vec3_sub(eye->position, eye->anchor));
	vec3_store_floats(view.corner,
	                  vec3_step(vec3_step(centre, across, -width / 2.0), down, -height / 2.0));
	vec3_store_floats(view.across, across);
	vec3_store_floats(view.down, down);
	return view;
}

/*
 * Streaks, blurs and the pixel's own width each widen a sprite's ellipse, by adding their variance
 * to its own (Zwicker and others 2001). Blurs thin it by as much, so that no light is gained.
 */
#include "render/sprite.h"

/* The squared reach of a puff that has the variance of a line of length 1, or a disc of radius 1.
 */
#define AS_LINE (10.0 / 12)
#define AS_DISC (10.0 / 4)

/* The least squared reach, in pixels. At this one a sprite's sum hardly depends on where it lies.
 */
#define SMALLEST 2.89

#define LONGEST 1e5
#define USUAL_RAGGED 0.6

/* A part of the picture that one projector fills: a cube's face, or a panorama on either side of
 * its seam. */
struct window {
	struct projector now, before;
	double left, top, squash; /* from the projector's places to the picture's */
	int bounds[4];            /* as a sprite's */
};

struct stage {
	struct window windows[CUBE_FACES];
	int window_count;
	const struct eye *eye;
	const struct shutter *shutter;
	double exposure; /* the share of a frame to blur over */
	double slant;    /* the length of an orthographic ray for each unit of depth */

	/* Of the plume. */
	const struct plume *plume;
	const struct fog *fog;
	uint32_t number;
	double streak, ragged, vary_roll;
};

static struct vec3
turn_out(const struct projector *projector, struct vec3 v)
{
	return quat_rotate(projector->camera.rotation, v);
}

static struct projector
face_projector(const struct projector *cube, int face)
{
	const struct cube_face *axes = &cube_faces[face];
	const struct camera camera = {
		.position = cube->camera.position,
		.rotation = quat_from_axes(turn_out(cube, axes->across),
	                                   turn_out(cube, vec3_negate(axes->down)),
	                                   turn_out(cube, vec3_negate(axes->ahead))),
		.fov = 90};

	return projector_make(&camera, cube->width / CUBE_COLUMNS, cube->width / CUBE_COLUMNS);
}

static void
open_windows(struct stage *stage, struct window whole)
{
	const enum projection projection = whole.now.camera.projection;
	const int width = whole.now.width / CUBE_COLUMNS, height = whole.now.height / CUBE_ROWS;

	stage->window_count = projection == PROJECTION_CUBE         ? CUBE_FACES
	                      : projection_is_panoramic(projection) ? 3
	                                                            : 1;
	for (int i = 0; i < stage->window_count; i++) {
		const int left = i % CUBE_COLUMNS * width, top = i / CUBE_COLUMNS * height;

		stage->windows[i] = whole;
		if (projection == PROJECTION_CUBE)
			stage->windows[i] =
				(struct window){face_projector(&whole.now, i),
			                        face_projector(&whole.before, i),
			                        left,
			                        top,
			                        (double)height / width,
			                        {left, left + width, top, top + height}};
		else if (i > 0)
			stage->windows[i].left = (i == 1 ? 2 : -2) * M_PI / whole.now.pixel;
	}
}

/* A vector in the picture. */
struct shift {
	double x, y;
};

/* How many pixels a unit of length spans at a point, across and down. */
static struct shift
scale_at(const struct window *window, struct vec3 point, double depth)
{
	const struct projector *projector = &window->now;

	if (projector->camera.projection == PROJECTION_ORTHOGRAPHIC)
		depth = 1;
	if (!projection_is_panoramic(projector->camera.projection)) {
		const double scale = 1 / (depth * projector->pixel);

		return (struct shift){scale, scale * window->squash};
	}
	const struct vec3 local = projector_localize(projector, point);
	const double level = fmax(hypot(local.x, local.z), 0.02 * depth),
		     across = 1 / (level * projector->pixel);
	return (struct shift){across, projector->camera.projection == PROJECTION_CYLINDRICAL
	                                      ? across * depth / level
	                                      : projector->height / (M_PI * depth)};
}

/* From one place to another, times a share; none if that is behind the camera. */
static struct shift
shift_to(const struct window *window, struct projected from, struct projected to, double share)
{
	if (to.depth <= 0)
		return (struct shift){0};
	return (struct shift){
		clamp(projector_wrap(&window->now, to.x - from.x) * share, -LONGEST, LONGEST),
		clamp((to.y - from.y) * window->squash * share, -LONGEST, LONGEST)};
}

/* Its rim is at the d for which d · M⁻¹ d is 1, where M is this matrix. */
struct ellipse {
	double xx, xy, yy;
	struct shift middle;
};

static double
area_of(const struct ellipse *ellipse)
{
	const double square = ellipse->xx * ellipse->yy - ellipse->xy * ellipse->xy;

	return square > 0 ? sqrt(square) : 0;
}

static void
drag(struct ellipse *ellipse, struct shift way)
{
	ellipse->xx += AS_LINE * way.x * way.x;
	ellipse->xy += AS_LINE * way.x * way.y;
	ellipse->yy += AS_LINE * way.y * way.y;
	ellipse->middle.x += way.x / 2;
	ellipse->middle.y += way.y / 2;
}

/* Widens it until it is nowhere narrower than the least. */
static void
filter(struct ellipse *ellipse)
{
	const double half = (ellipse->xx - ellipse->yy) / 2;
	const double narrowest =
		(ellipse->xx + ellipse->yy) / 2 - sqrt(half * half + ellipse->xy * ellipse->xy);

	if (narrowest < SMALLEST) {
		ellipse->xx += SMALLEST - narrowest;
		ellipse->yy += SMALLEST - narrowest;
	}
}

void
sprite_find_way(struct vec3 way[2], const struct plume *plume, size_t point,
                const struct shutter *shutter)
{
	const struct placement *placement = plume->placement;

	way[0] = way[1] = affine_point(&placement->world, throng_point(plume->throng, point, 0));
	if (shutter->follows)
		way[1] = affine_point(&shutter->changes.items[placement->serial].world_before,
		                      throng_point(plume->throng, point, 1));
}

/* Returns the share of its strength that is left once it is blurred. */
static double
shape_ellipse(struct ellipse *ellipse, const struct stage *stage, const struct window *window,
              size_t point, struct vec3 at, struct projected place, struct shift scale)
{
	const struct motes *motes = &stage->plume->throng->motes;
	const struct eye *eye = stage->eye;

	if (stage->streak > 0 && motes->velocities) {
		const struct vec3 velocity =
			affine_vector(&stage->plume->placement->world,
		                      vec3_load_floats(motes->velocities + 3 * point));

		drag(ellipse, shift_to(window, place,
		                       projector_place(&window->now,
		                                       vec3_step(at, velocity, -stage->streak)),
		                       1));
	}
	const double own = area_of(ellipse);
	if (stage->exposure > 0) {
		struct vec3 way[2];

		sprite_find_way(way, stage->plume, point, stage->shutter);
		drag(ellipse, shift_to(window, place, projector_place(&window->before, way[1]),
		                       stage->exposure));
	}
	if (eye->aperture > 0) {
		const double blur = eye->aperture / 2 * (1 - place.depth / eye->focus);

		ellipse->xx += AS_DISC * blur * blur * scale.x * scale.x;
		ellipse->yy += AS_DISC * blur * blur * scale.y * scale.y;
	}
	filter(ellipse);
	return own / area_of(ellipse);
}

static uint16_t
pixel_within(double place, int low, int high)
{
	return (uint16_t)(place > low ? place < high ? (int)place : high : low);
}

/* False if it touches no pixel. */
static bool
lay_sprite(struct sprite *sprite, const struct ellipse *ellipse, const int bounds[4], double roll)
{
	const double across = sqrt(ellipse->xx), down = sqrt(ellipse->yy), x = ellipse->middle.x,
		     y = ellipse->middle.y;

	sprite->left = pixel_within(x - across + 0.5, bounds[0], bounds[1]);
	sprite->right = pixel_within(x + across + 0.5, bounds[0], bounds[1]);
	sprite->top = pixel_within(y - down + 0.5, bounds[2], bounds[3]);
	sprite->bottom = pixel_within(y + down + 0.5, bounds[2], bounds[3]);
	if (sprite->left == sprite->right || sprite->top == sprite->bottom ||
	    !(across + down < 1e9))
		return false;

	/* The inverse of the matrix's square root, and then the roll. */
	const double area = area_of(ellipse),
		     shrink = 1 / (area * sqrt(ellipse->xx + ellipse->yy + 2 * area));
	const double xx = (ellipse->yy + area) * shrink, xy = -ellipse->xy * shrink,
		     yy = (ellipse->xx + area) * shrink;
	const double cosine = roll != 0 ? cos(roll) : 1, sine = roll != 0 ? sin(roll) : 0;
	sprite->x = (float)x;
	sprite->y = (float)y;
	sprite->inward[0][0] = (float)(cosine * xx - sine * xy);
	sprite->inward[0][1] = (float)(cosine * xy - sine * yy);
	sprite->inward[1][0] = (float)(sine * xx + cosine * xy);
	sprite->inward[1][1] = (float)(sine * xy + cosine * yy);
	return area > 0;
}

/* It is shaded as a ball would be, but more gently. */
static void
light_sprite(struct sprite *sprite, const struct stage *stage, const struct puff *puff,
             struct vec3 toward_eye, struct vec3 up, double roll)
{
	float light[3], lean[3];

	fog_light_at(stage->fog, puff->at, light, lean);
	const struct vec3 source = vec3_load_floats(lean), side = vec3_cross(up, toward_eye);
	const float facing = 1 + 0.3f * (float)vec3_dot(source, toward_eye);
	for (int i = 0; i < 3; i++)
		sprite->color[i] = puff->color[i] * light[i] * facing;
	if (stage->plume->throng->motes.drawing == DRAW_POINTS)
		return;
	const double right = vec3_dot(source, side),
		     down = -vec3_dot(source, vec3_cross(toward_eye, side));
	sprite->lean[0] = (float)(roll != 0 ? cos(roll) * right - sin(roll) * down : right);
	sprite->lean[1] = (float)(roll != 0 ? sin(roll) * right + cos(roll) * down : down);
}

/* The noise drifts through it as it ages. Where it is small or blurred, none could be seen. */
static void
tear_sprite(struct sprite *sprite, const struct stage *stage, double reach, double strength)
{
	const struct motes *motes = &stage->plume->throng->motes;
	const uint32_t id = motes_id(motes, sprite->point);
	const double age = motes->ages ? clamp(motes->ages[sprite->point], 0, 1) : 0;

	sprite->ragged = (float)(stage->ragged * clamp(reach / 14 - 0.3, 0, 1) * strength);
	sprite->grain[0] = mote_chance(id, TRAIT_OUTLINE);
	sprite->grain[1] = mote_chance(id, TRAIT_DRIFT) + 0.3f * (float)age;
}

/* False if it is out of view. One that the camera comes close to fades away. */
static bool
make_sprite(struct sprite *sprite, const struct stage *stage, const struct window *window,
            const struct puff *puff, size_t point)
{
	const struct projector *projector = &window->now;
	const struct vec3 at = vec3_add(vec3_load_floats(puff->at), stage->eye->anchor);
	const struct projected place = projector_place(projector, at);
	const double reach = 2 * puff->radius, fade = place.depth / puff->radius - 0.5;

	if (!(fade > 0))
		return false;
	const struct shift scale = scale_at(window, at, place.depth);
	const double roll =
		stage->vary_roll > 0
			? stage->vary_roll * M_PI *
				  (2 * mote_chance(motes_id(&stage->plume->throng->motes, point),
	                                           TRAIT_ROLL) -
	                           1)
			: 0;
	struct ellipse ellipse = {reach * reach * scale.x * scale.x,
	                          0,
	                          reach * reach * scale.y * scale.y,
	                          {window->left + place.x, window->top + place.y * window->squash}};
	const double strength = shape_ellipse(&ellipse, stage, window, point, at, place, scale) *
	                        (fade < 1 ? fade : 1);

	*sprite = (struct sprite){.plume = stage->number,
	                          .point = (uint32_t)point,
	                          .opacity = puff->opacity * (float)strength};
	if (!lay_sprite(sprite, &ellipse, window->bounds, roll))
		return false;
	const struct vec3 way = vec3_sub(projector->camera.position, at);
	const double distance = stage->slant > 0 ? stage->slant * place.depth : vec3_length(way);
	sprite->distance = (float)distance;
	sprite->thickness = puff->radius + 1e-5f * sprite->distance;
	for (int i = 0; i < 3; i++)
		sprite->glow[i] = puff->glow[i] * (float)strength;
	if (puff->opacity > 0)
		light_sprite(sprite, stage, puff,
		             stage->slant > 0 ? projector->back : vec3_scale(way, 1 / distance),
		             projector->up, roll);
	if (stage->ragged > 0)
		tear_sprite(sprite, stage, reach * scale.y, strength);
	return true;
}

static bool
project_plume(sprites *all, struct stage *stage, const struct puff *puffs, struct error *err)
{
	const struct thing *node = stage->plume->placement->node;
	const struct motes *motes = &stage->plume->throng->motes;
	const bool is_plain = motes->drawing == DRAW_POINTS || stage->plume->picture;

	stage->streak = thing_real(node, KEY_STREAK);
	stage->ragged =
		is_plain ? 0
			 : thing_real_or(node, KEY_RAGGED, stage->streak > 0 ? 0 : USUAL_RAGGED);
	stage->vary_roll = thing_real(node, KEY_VARY_ROLL);
	if (!list_reserve(all, all->count + motes->count + CUBE_FACES, err))
		return false;
	for (size_t i = 0; i < motes->count; i++) {
		if (all->count + CUBE_FACES > all->capacity &&
		    !list_reserve(all, all->count + CUBE_FACES, err))
			return false;
		for (int k = 0; k < stage->window_count && puff_shows(&puffs[i]); k++)
			all->count += make_sprite(&all->items[all->count], stage,
			                          &stage->windows[k], &puffs[i], i);
	}
	return true;
}

bool
sprites_project(sprites *all, const struct puffs *puffs, const struct shot *shot,
                const struct moment *now, const struct shutter *shutter, struct error *err)
{
	const struct eye *eye = &now->eye;
	const bool blurs = shutter->follows && shutter->eye.shutter > 0;
	struct stage stage = {.eye = eye, .shutter = shutter, .exposure = blurs ? eye->shutter : 0};

	if (eye->projection == PROJECTION_ORTHOGRAPHIC)
		stage.slant = vec3_length(vec3(eye->shift[0], eye->shift[1], 1));
	open_windows(&stage, (struct window){.now = eye_projector(eye, shot->width, shot->height),
	                                     .before = eye_projector(blurs ? &shutter->eye : eye,
	                                                             shot->width, shot->height),
	                                     .squash = 1,
	                                     .bounds = {0, shot->width, 0, shot->height}});
	all->count = 0;
	for (; stage.number < puffs->plumes.count; stage.number++) {
		stage.plume = &puffs->plumes.items[stage.number];
		stage.fog = &puffs->fogs.items[stage.number];
		if (!project_plume(all, &stage, puffs->all.items + stage.plume->first, err))
			return false;
	}
	return true;
}

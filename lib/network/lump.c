#include "network/lump.h"

#include "network/matter.h"
#include "scene/cloud.h"
#include "scene/pose.h"
#include "soft/breeze.h"

enum { STEPS_A_SECOND = 1920 };

int
lump_step_count(const struct setting *setting)
{
	return setting->quality * (int)fmax(ceil(setting->seconds * STEPS_A_SECOND - 1e-6), 1);
}

static bool
place_as_given(struct lump *lump, const struct setting *setting, struct error *err)
{
	const struct array *points =
		lump->thing->kind == KIND_MATTER ? thing_array(lump->thing, KEY_POINTS) : NULL;
	const size_t count = points ? points->count / 3 : 1;

	if (!list_reserve(&lump->motes, count, err) || !list_reserve(&lump->points, 3 * count, err))
		return false;
	lump->heeded = setting_pose(setting, lump->thing);
	lump->points.count = 3 * count;
	for (size_t i = 0; i < count; i++) {
		const struct vec3 own =
			points ? vec3_load_floats(points->reals + 3 * i) : vec3(0, 0, 0);

		if (i >= lump->motes.count)
			lump->motes.items[i] = (struct mote){0};
		lump->motes.items[i].place = affine_point(&lump->heeded, own);
		vec3_store_floats(lump->points.items + 3 * i, own);
	}
	lump->motes.count = count;
	return true;
}

/* A matter that is run knows its own radius. */
static void
read_surface(struct lump *lump, const struct setting *setting)
{
	const struct thing *thing = lump->thing;
	const bool is_mass = thing->kind == KIND_MASS;

	if (!is_mass && thing->kind != KIND_MATTER)
		return;
	lump->is_solid = thing_int(thing, KEY_SOLID);
	lump->surface = (struct surface){.friction = thing_real(thing, KEY_FRICTION),
	                                 .bounce = is_mass ? thing_real(thing, KEY_BOUNCE) : 0};
	if (!lump->grains)
		lump->radius = setting_scale(setting, lump->thing) *
		               (is_mass ? thing_real(thing, KEY_RADIUS) : cloud_radius(thing));
}

bool
lump_heed_given(struct lump *lump, struct setting *setting, struct error *err)
{
	lump->is_free = false;
	lump->lightness = 0;
	lump->body = NO_BODY;
	read_surface(lump, setting);
	lump->anchor = setting_anchor(setting, lump->thing, err);
	return lump->anchor != NO_ANCHOR && place_as_given(lump, setting, err);
}

static bool
heed_mass(struct lump *lump, const struct setting *setting, struct error *err)
{
	struct thing *mass = lump->thing;

	lump->lightness = 1 / thing_real(mass, KEY_MASS);
	lump->damping = lump->lightness * thing_real(mass, KEY_DAMPING);
	if (lump->motes.count > 0 && lump->is_free)
		return true;
	if (setting->unit != 1 && !thing_find(mass, KEY_RADIUS))
		scene_set_real(setting->scene, mass, KEY_RADIUS,
		               thing_real(mass, KEY_RADIUS) / setting->unit, err);
	return place_as_given(lump, setting, err) && !error_failed(err);
}

static void
launch(struct lump *lump, const struct setting *setting)
{
	const struct vec3 velocity = affine_vector(&pose_above(lump->thing)->world,
	                                           thing_vector(lump->thing, KEY_VELOCITY));

	for (size_t i = 0; i < lump->motes.count; i++)
		lump->motes.items[i].velocity = vec3_scale(velocity, setting->unit);
}

bool
lump_heed(struct lump *lump, struct setting *setting, struct error *err)
{
	const struct thing *thing = lump->thing;
	const bool is_new = lump->motes.count == 0;
	const bool is_launched = thing_find(thing, KEY_VELOCITY) &&
	                         (is_new || lump_has_news(thing, KEY_VELOCITY, setting));

	if (!(thing->kind == KIND_MASS ? heed_mass : matter_heed)(lump, setting, err))
		return false;
	lump->is_placed = false;
	if (!thing_int(thing, KEY_DYNAMIC))
		return lump_heed_given(lump, setting, err);
	read_surface(lump, setting);
	lump->is_free = true;
	lump->body = NO_BODY;
	lump->drag = thing_real(thing, KEY_DRAG) * setting->air->density * M_PI * lump->radius *
	             lump->radius * lump->lightness / 2;
	if (is_launched)
		launch(lump, setting);
	return true;
}

void
lump_follow(struct lump *lump, const struct setting *setting)
{
	const struct affine from = setting_anchor_pose(setting, lump->anchor, 0),
			    to = setting_anchor_pose(setting, lump->anchor, 1);
	const bool is_matter = lump->thing->kind == KIND_MATTER;
	const struct array *points = is_matter ? thing_array(lump->thing, KEY_POINTS) : NULL;
	const float *before = lump->points.items;
	const float *after = points && points->count == lump->points.count ? points->reals : before;

	if (setting->scene->cut)
		before = after;
	lump->body = is_matter ? NO_BODY : setting_anchor_body(setting, lump->anchor);
	for (size_t i = 0; i < lump->motes.count; i++) {
		const struct vec3 a = vec3_load_floats(before + 3 * i),
				  b = vec3_load_floats(after + 3 * i);
		const struct vec3 start = affine_point(&from, vec3_mix(a, b, setting->from)),
				  end = affine_point(&to, vec3_mix(a, b, setting->to));

		lump->motes.items[i] = (struct mote){
			start, vec3_scale(vec3_sub(end, start), 1 / setting->seconds)};
	}
}

static void
slow(const struct lump *lump, struct mote *mote, struct vec3 wind, double seconds)
{
	const struct vec3 through = vec3_sub(mote->velocity, wind);

	mote->velocity =
		vec3_step(wind, through,
	                  air_slowing(vec3_length(through), lump->damping, lump->drag, seconds));
}

/* Three arrays of floats in the scratch, with room for three more. NULL on error. */
static float *
spread_out(struct lump *lump, bool of_velocities, struct error *err)
{
	const size_t count = lump->motes.count;

	if (!list_reserve(&lump->airs, 6 * count, err))
		return NULL;
	for (size_t i = 0; i < count; i++) {
		const struct mote *mote = &lump->motes.items[i];
		const struct vec3 v = of_velocities ? mote->velocity : mote->place;

		lump->airs.items[i] = (float)v.x;
		lump->airs.items[count + i] = (float)v.y;
		lump->airs.items[2 * count + i] = (float)v.z;
	}
	return lump->airs.items;
}

static bool
blow_matter(struct lump *lump, const struct air *air, double time, double seconds,
            struct error *err)
{
	const size_t n = lump->motes.count;
	float *x = spread_out(lump, false, err);

	if (!x)
		return false;
	const struct breeze breeze = {x, x + n, x + 2 * n, x + 3 * n, x + 4 * n, x + 5 * n, n};

	SIMD_PICK(breeze_sample)(air, time, &breeze);
	for (size_t i = 0; i < n; i++)
		slow(lump, &lump->motes.items[i], vec3(breeze.u[i], breeze.v[i], breeze.w[i]),
		     seconds);
	return true;
}

bool
lump_blow(struct lump *lump, const struct setting *setting, double time, double seconds,
          bool is_fresh, struct error *err)
{
	if (lump->drag == 0 && lump->damping == 0)
		return true;
	if (lump->grains)
		return blow_matter(lump, setting->air, time, seconds, err);
	if (is_fresh)
		lump->wind = air_velocity(setting->air, lump->motes.items->place, time);
	slow(lump, lump->motes.items, lump->wind, seconds);
	return true;
}

double
lump_speed(const struct lump *lump)
{
	double most = 0;

	for (size_t i = 0; i < lump->motes.count; i++) {
		const struct vec3 velocity = lump->motes.items[i].velocity;
		const double square = vec3_dot(velocity, velocity);

		most = square > most ? square : most;
	}
	return sqrt(most);
}

struct bounds
lump_bounds(const struct lump *lump)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < lump->motes.count; i++)
		box = bounds_add(box, lump->motes.items[i].place);
	return box;
}

static bool
publish_array(struct lump *lump, const struct setting *setting, enum key key, struct error *err)
{
	const size_t n = lump->motes.count;
	const float *x = spread_out(lump, key == KEY_VELOCITIES, err);

	return x && setting_publish(setting, lump->thing, key,
	                            &(struct scatter){x, x + n, x + 2 * n, 1, n, key != KEY_POINTS},
	                            err);
}

static bool
publish_mass(const struct lump *lump, const struct setting *setting, struct error *err)
{
	struct thing *mass = lump->thing;
	struct affine inward;

	if (!affine_invert(&pose_above(mass)->world, &inward))
		return true;
	const struct vec3 place =
		affine_point(&inward, vec3_scale(lump->motes.items->place, 1 / setting->unit));

	if (!(vec3_length(place) < SCHEMA_LARGEST))
		return setting_refuse_runaway(setting, mass, err);
	if (!scene_set_vector(setting->scene, mass, KEY_POS, place, err))
		return false;
	scene_pose_under(setting->scene, mass);
	return true;
}

bool
lump_publish(struct lump *lump, const struct setting *setting, struct error *err)
{
	if (lump->thing->dropped || lump->is_placed)
		return true;
	if (lump->thing->kind == KIND_MASS)
		return publish_mass(lump, setting, err);
	return publish_array(lump, setting, KEY_POINTS, err) &&
	       (!cloud_wants_velocities(lump->thing) ||
	        publish_array(lump, setting, KEY_VELOCITIES, err));
}

void
lump_free(struct lump *lump)
{
	list_free(&lump->motes);
	list_free(&lump->points);
	list_free(&lump->airs);
	list_free(&lump->brushings);
	grains_destroy(lump->grains);
}

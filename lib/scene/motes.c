#include "scene/motes.h"

#include "math/bounds.h"
#include "scene/pose.h"

static struct ramp
ramp_of(const struct thing *cloud, enum key key, size_t width)
{
	return (struct ramp){thing_reals(cloud, key), thing_array(cloud, key)->count / width};
}

struct motes
motes_of(const struct thing *cloud)
{
	const enum cloud_drawing drawing = cloud_drawing(cloud);
	const struct array *ids = thing_array(cloud, KEY_IDS);

	return (struct motes){
		.drawing = drawing,
		.count = thing_array(cloud, KEY_POINTS)->count / 3,
		.points = thing_reals(cloud, KEY_POINTS),
		.ids = ids->count > 0 ? ids->indices : NULL,
		.ages = thing_reals(cloud, KEY_AGES),
		.velocities = thing_reals(cloud, KEY_VELOCITIES),
		.turns = thing_reals(cloud, KEY_TURNS),
		.sizes = ramp_of(cloud, KEY_SIZES, 1),
		.colors = ramp_of(cloud, KEY_COLORS, 3),
		.opacities = ramp_of(cloud, KEY_OPACITIES, 1),
		.glows = ramp_of(cloud, KEY_GLOWS, 1),
		.radius = (float)cloud_radius(cloud),
		.vary = (float)thing_real(cloud, KEY_VARY),
		.vary_color = (float)thing_real(cloud, KEY_VARY_COLOR),
		.opacity = drawing <= DRAW_BILLBOARDS && motes_glow(cloud) ? 0 : 1,
	};
}

static float
age_of(const struct motes *motes, size_t index)
{
	const float age = motes->ages ? motes->ages[index] : 0;

	return age < 0 ? 0 : age > 1 ? 1 : age;
}

/* Leaves `value` alone if the ramp is empty. */
static inline void
read_ramp(float *value, struct ramp ramp, size_t width, float age)
{
	if (ramp.count == 0)
		return;
	const float place = age * (float)(ramp.count - 1);
	const size_t whole = (size_t)(int32_t)place, step = whole < ramp.count ? whole : whole - 1;
	const float *from = ramp.values + width * step,
		    *to = step + 1 < ramp.count ? from + width : from;

	for (size_t i = 0; i < width; i++)
		value[i] = from[i] + (to[i] - from[i]) * (place - (float)step);
}

float
motes_size(const struct motes *motes, size_t index)
{
	float size = 1;

	read_ramp(&size, motes->sizes, 1, age_of(motes, index));
	if (motes->vary > 0)
		size *= 1 + motes->vary * (2 * mote_chance(motes_id(motes, index), TRAIT_SIZE) - 1);
	return size;
}

/* Colours are only darkened, so that none comes to reflect more light than it gets. */
static void
vary_color(float color[3], uint32_t id, float vary)
{
	const float shade = mote_chance(id, TRAIT_SHADE);

	for (unsigned i = 0; i < 3; i++)
		color[i] *= 1 - vary * (0.7f * shade + 0.3f * mote_chance(id, TRAIT_HUE + i));
}

struct dye
motes_dye(const struct motes *motes, size_t index)
{
	const float age = age_of(motes, index);
	struct dye dye = {{1, 1, 1}, motes->opacity, 0};

	read_ramp(dye.color, motes->colors, 3, age);
	read_ramp(&dye.opacity, motes->opacities, 1, age);
	read_ramp(&dye.glow, motes->glows, 1, age);
	if (motes->vary_color > 0)
		vary_color(dye.color, motes_id(motes, index), motes->vary_color);
	return dye;
}

bool
motes_are_dyed(const struct motes *motes)
{
	return motes->colors.count + motes->opacities.count + motes->glows.count > 0 ||
	       motes->vary_color > 0;
}

static struct quat
turn_of(const struct motes *motes, size_t index, struct vec3 up, struct vec3 world_up)
{
	if (motes->turns) {
		const float *turn = motes->turns + 4 * index;

		return quat_unit(quat_load((const double[]){turn[0], turn[1], turn[2], turn[3]}));
	}
	const struct vec3 ahead =
		motes->velocities ? vec3_load_floats(motes->velocities + 3 * index) : vec3(0, 0, 0);

	return vec3_length(ahead) > 0 ? pose_facing(KIND_NODE, world_up, ahead, up) : QUAT_IDENTITY;
}

struct affine
motes_map(const struct motes *motes, size_t index, struct vec3 up, struct vec3 world_up)
{
	const double size = motes_size(motes, index);

	return affine_compose(motes_point(motes, index), turn_of(motes, index, up, world_up),
	                      vec3(size, size, size));
}

bool
motes_glow(const struct thing *cloud)
{
	const struct ramp glows = ramp_of(cloud, KEY_GLOWS, 1);

	for (size_t i = 0; i < glows.count; i++)
		if (glows.values[i] > 0)
			return true;
	return false;
}

static struct bounds
box_around(const struct motes *motes)
{
	float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};

	for (size_t i = 0; i < motes->count; i++) {
		const float radius =
			motes->drawing == DRAW_POINTS ? 0 : motes->radius * motes_size(motes, i);

		for (size_t axis = 0; axis < 3; axis++) {
			const float x = motes->points[3 * i + axis];

			low[axis] = x - radius < low[axis] ? x - radius : low[axis];
			high[axis] = x + radius > high[axis] ? x + radius : high[axis];
		}
	}
	return (struct bounds){vec3_load_floats(low), vec3_load_floats(high)};
}

const struct form *
motes_outline(struct thing *cloud, struct error *err)
{
	enum { CORNERS = 8 };

	if (!cloud->form)
		cloud->form = memory_new(1, sizeof *cloud->form, err);
	struct form *form = cloud->form;
	if (!form || form->stamp == form_stamp(cloud))
		return form;
	if (!list_reserve(&form->generated.vertices, 3 * CORNERS + 1, err))
		return NULL;

	const struct motes motes = motes_of(cloud);
	const struct bounds box = box_around(&motes);
	float *corners = form->generated.vertices.items;
	for (int i = 0; i < CORNERS; i++)
		vec3_store_floats(corners + 3 * (size_t)i, bounds_corner(box, i));
	form->rest = form->mesh =
		(struct mesh){.vertices = corners, .vertex_count = motes.count > 0 ? CORNERS : 0};
	form->stamp = form_stamp(cloud);
	return form;
}

#include "network/matter.h"

#include "math/noise.h"
#include "network/fill.h"
#include "scene/form.h"

#define USUAL_SIZE 0.2 /* metres */

/* The strain under its own weight beyond which a matter that was meant to be hard is warned of. */
#define SAGS 0.1

static bool
take_points(struct lump *lump, const struct setting *setting, struct filling *filling,
            struct error *err)
{
	const struct array *points = thing_array(lump->thing, KEY_POINTS);
	const struct affine pose = setting_pose(setting, lump->thing);

	for (size_t i = 0; i < points->count; i += 3) {
		const struct mote mote = {
			.place = affine_point(&pose, vec3_load_floats(points->reals + i))};

		if (!list_push(&lump->motes, mote, err))
			return false;
	}
	if (filling->spacing == 0)
		filling->spacing = fill_spacing(&lump->motes, filling->is_loose);
	lump->share = pow(filling->spacing, 3) * (filling->is_loose ? 1 : M_SQRT1_2);
	return lump->share > 1e-36 ||
	       error_set(err, "its points do not tell their spacing; give spacing=");
}

static bool
take_shape(struct lump *lump, const struct setting *setting, struct filling *filling,
           struct error *err)
{
	struct thing *shape = thing_target(lump->thing, KEY_FILL);
	const struct affine pose = setting_pose(setting, shape);

	if (shape->pose.visible && thing_real_or(shape, KEY_SOLID, 1) != 0)
		return error_set(err,
		                 "\"%.60s\", which it fills, is in its way; give that visible=0",
		                 shape->name);
	const struct form *form = form_evaluate(shape, err);

	return form && fill_mesh(&lump->motes, &form->mesh, &pose, filling, &lump->share, err);
}

static bool
take_box(struct lump *lump, const struct setting *setting, struct filling *filling,
         struct error *err)
{
	const double usual = USUAL_SIZE / setting->unit;
	const struct vec3 size = thing_vector_or(lump->thing, KEY_SIZE, vec3(usual, usual, usual));
	const struct affine pose = setting_pose(setting, lump->thing),
			    stretch = affine_compose(vec3(0, 0, 0), QUAT_IDENTITY, size);
	const struct affine map = affine_mul(&pose, &stretch);

	return fill_box(&lump->motes, &map, filling, &lump->share, err);
}

static bool
find_points(struct lump *lump, const struct setting *setting, bool are_given, struct error *err)
{
	const struct thing *matter = lump->thing;
	struct filling filling = {
		.spacing =
			setting_scale(setting, lump->thing) * thing_real_or(matter, KEY_SPACING, 0),
		.count = (size_t)thing_int(matter, KEY_COUNT),
		.is_loose = thing_int(matter, KEY_TYPE) == MATTER_AGGLOMERATE,
		.seed = noise_seed(setting->seed, 0),
	};

	lump->motes.count = 0;
	if (!(are_given                        ? take_points
	      : thing_target(matter, KEY_FILL) ? take_shape
	                                       : take_box)(lump, setting, &filling, err))
		return false;
	const struct vec3 size = bounds_size(lump_bounds(lump));

	lump->spacing = filling.spacing;
	lump->radius = filling.spacing / 2;
	lump->extent = vec3_greatest(size) + filling.spacing;
	return true;
}

static bool
start(struct lump *lump, const struct setting *setting, bool are_given, struct error *err)
{
	struct thing *matter = lump->thing;

	if (!(setting_scale(setting, lump->thing) > 0))
		return setting_refuse(setting, matter, err, "%s", "its scale is 0");
	if (!find_points(lump, setting, are_given, err))
		return error_prefix(err, matter->where, "\"%.60s\": ", matter->name);
	lump->is_placed = false;
	return (lump->has_own_radius ||
	        scene_set_real(setting->scene, matter, KEY_RADIUS,
	                       lump->radius / setting_scale(setting, lump->thing), err)) &&
	       lump_publish(lump, setting, err);
}

/*
 * What is not given suits its size: clay bears its own weight well, and jelly sags by 5 percent.
 */
static struct stuff
read_stuff(const struct lump *lump)
{
	const struct thing *matter = lump->thing;
	const enum matter_type type = (enum matter_type)thing_int(matter, KEY_TYPE);
	const double density = thing_real(matter, KEY_DENSITY);
	const double weight = density * USUAL_GRAVITY * lump->extent;
	const double pace = sqrt(USUAL_GRAVITY / lump->extent);

	return (struct stuff){
		.type = type,
		.spacing = lump->spacing,
		.density = density * lump->share * M_SQRT2 / pow(lump->spacing, 3),
		.stiffness = thing_real_or(matter, KEY_STIFFNESS,
	                                   type == MATTER_JELLY ? 10 * weight : INFINITY),
		.yield = thing_real_or(matter, KEY_YIELD, 2 * weight),
		.cohesion = thing_real(matter, KEY_COHESION),
		.viscosity = thing_real_or(matter, KEY_VISCOSITY, INFINITY),
		.friction = thing_real(matter, KEY_ROUGHNESS),
		.damping = thing_real_or(matter, KEY_DAMPING,
	                                 type == MATTER_CLAY    ? 8 * pace
	                                 : type == MATTER_JELLY ? pace / 4
	                                                        : 0),
	};
}

static void
warn_of_softness(const struct lump *lump, const struct stuff *stuff, const struct setting *setting,
                 const struct error *err)
{
	const double most = stuff->density * pow(grains_sound(lump->grains), 2);
	const double weight = stuff->density * vec3_length(setting->air->gravity) * lump->extent;

	if (stuff->stiffness > 1.5 * most && weight > SAGS * most)
		error_warn(
			err, lump->thing->where,
			"\"%.60s\" has points so close that it can be no stiffer than %.3g Pa, and "
			"will sag; give it fewer, or raise --quality",
			lump->thing->name, most);
}

static bool
is_asked_afresh(const struct thing *matter, const struct setting *setting)
{
	static const enum key keys[] = {KEY_SIZE, KEY_FILL, KEY_COUNT, KEY_SPACING};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (lump_has_news(matter, keys[i], setting))
			return true;
	return false;
}

bool
matter_heed(struct lump *lump, const struct setting *setting, struct error *err)
{
	const struct thing *matter = lump->thing;
	const bool is_new = lump->motes.count == 0;
	const bool are_given =
		(is_new || lump->is_placed) && thing_array(matter, KEY_POINTS)->count > 0;
	const bool starts = is_new || lump->is_placed || is_asked_afresh(matter, setting);

	lump->has_own_radius |= is_new ? thing_find(matter, KEY_RADIUS) != NULL
	                               : lump_has_news(matter, KEY_RADIUS, setting);
	if (starts && !start(lump, setting, are_given, err))
		return false;
	const struct stuff stuff = read_stuff(lump);

	if (starts || stuff.type != lump->grains->law.type) {
		grains_destroy(lump->grains);
		if (!(lump->grains = grains_create(lump->motes.count, err)))
			return false;
	}
	grains_tune(lump->grains, &stuff, setting->seconds / lump_step_count(setting));
	lump->lightness = 1 / (thing_real(matter, KEY_DENSITY) * lump->share);
	if (is_new)
		warn_of_softness(lump, &stuff, setting, err);
	return true;
}

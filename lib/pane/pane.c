/* The solver of panes: when each cracks, how far its cracks have run, and which pieces leave it. */
#include "scene/pane.h"

#include "math/noise.h"
#include "pane/glass.h"
#include "scene/form.h"
#include "soft/solver.h"

#define SMALLEST 0.01 /* in metres */

/* Unless the keys say otherwise: seconds to the furthest corner, and metres a second. */
#define CROSSING 0.25
#define BURST 3.0

/* The first ring's radius: at least so many thicknesses, and at most so many of the striker's. */
#define FINEST 3
#define BORE 1.6

static struct bounds
part_bounds(const struct world *world, const struct part *part)
{
	const struct affine body = state_pose(&world->bodies.items[part->body].state);
	const struct affine pose = affine_mul(&body, &part->local);
	const struct shape points = {
		SHAPE_MESH,
		.mesh = {.vertices = part->flex.to, .vertex_count = part->flex.mesh.vertex_count}};

	return part->terrain ? shape_bounds(&points, &pose) : convex_bounds(&part->convex, &pose);
}

/* Parts have no names, so it is told by the room that it fills. */
static bool
find_part(struct glass *glass, const struct setting *setting, struct error *err)
{
	const struct world *world = setting->surroundings.world;
	const struct form *form = form_evaluate(glass->thing, err);

	if (!form)
		return false;
	const struct affine pose = setting_pose(setting, glass->thing);
	const struct bounds box =
		shape_bounds(&(struct shape){SHAPE_MESH, .mesh = form->mesh}, &pose);
	double least = 1e-3 * vec3_length(glass->size);

	glass->part = NO_PART;
	for (size_t i = 0; i < world->parts.count; i++) {
		const struct part *part = &world->parts.items[i];

		if (part->terrain ? part->flex.mesh.face_count != form->mesh.face_count
		                  : part->convex.type != CONVEX_HULL)
			continue;
		const struct bounds other = part_bounds(world, part);
		const double miss =
			vec3_distance(box.low, other.low) + vec3_distance(box.high, other.high);

		if (miss < least) {
			least = miss;
			glass->part = i;
		}
	}
	return true;
}

static void
measure(struct glass *glass, const struct setting *setting)
{
	const struct affine pose = setting_pose(setting, glass->thing);
	const struct vec3 size = pane_size(glass->thing);

	glass->size = vec3(size.x * vec3_length(pose.x), size.y * vec3_length(pose.y),
	                   size.z * vec3_length(pose.z));
	glass->frame = affine_rigid(pose.origin, affine_rotation(&pose));
}

static void
mount(struct glass *glass, struct world *world)
{
	struct part *part = &world->parts.items[glass->part];
	const struct body *body = &world->bodies.items[part->body];
	const struct affine pose = state_pose(&body->state);
	struct affine inward;

	if (affine_invert(&pose, &inward))
		glass->local = affine_mul(&inward, &glass->frame);

	/* In a dynamic body it would count as its hull, which has no hole. */
	if (body->is_dynamic && glass->is_holed && part->is_solid)
		part->is_solid = world->has_room = false;
}

static bool
is_there(const struct glass *glass)
{
	return !glass->thing->dropped && glass->thing->pose.visible &&
	       fmin(fmin(glass->size.x, glass->size.y), glass->size.z) > 1e-9;
}

bool
glass_crack(struct glass *glass, const struct blow *blow, struct error *err)
{
	if (glass_is_cracked(glass))
		return true;
	const struct crack_params params = {
		.width = glass->size.x,
		.height = glass->size.y,
		.impact = blow->point,
		.bore = blow->radius > 0 ? fmax(BORE * blow->radius, glass->size.z) : 0,
		.finest = FINEST * glass->size.z,
		.spokes = thing_int(glass->thing, KEY_SPOKES),
		.rings = thing_int(glass->thing, KEY_RINGS),
		.seed = glass->seed,
	};

	glass->cracked_size = glass->size;
	glass->run_time = blow->time;
	if (!crack_spread(&glass->cracks, &params, err) || !crack_cut(&glass->cracks, err))
		return false;
	glass->fragments = memory_new(glass->cracks.pieces.count, sizeof *glass->fragments, err);
	for (size_t i = 0; glass->fragments && i < glass->cracks.pieces.count; i++)
		glass->fragments[i].since = INFINITY;
	return glass->fragments != NULL;
}

static double
speed_key(const struct glass *glass, const struct setting *setting, enum key key, double fallback)
{
	return thing_real_or(glass->thing, key, fallback / setting->unit) * setting->unit;
}

static bool
keep_time(struct glass *glass, const struct setting *setting, struct error *err)
{
	const double when = thing_real_or(glass->thing, KEY_WHEN, INFINITY);

	if (glass->has_had_its_time || when > setting->time)
		return true;
	const double *at = thing_numbers(glass->thing, KEY_IMPACT);
	const struct vec3 size = pane_size(glass->thing);
	const struct blow blow = {
		.time = when,
		.point = vec3(at[0] / size.x * glass->size.x, at[1] / size.y * glass->size.y, 0),
		.velocity = vec3(0, 0, -speed_key(glass, setting, KEY_BURST, BURST)),
		.mass = INFINITY,
	};

	glass->has_had_its_time = true;
	if (!glass_crack(glass, &blow, err))
		return false;
	glass_throw(glass, &blow);
	return true;
}

/* A piece that is held learns when it is due to leave, once the cracks have closed around it. */
static void
run_on(struct glass *glass, const struct setting *setting)
{
	const double speed = speed_key(glass, setting, KEY_SPEED, glass->cracks.reach / CROSSING);
	const double delay = thing_real(glass->thing, KEY_DELAY);

	if (setting->time <= glass->run_time)
		return;
	glass->run += speed * (setting->time - glass->run_time);
	glass->run_time = setting->time;
	for (size_t i = 0; i < glass->cracks.pieces.count; i++) {
		const struct crack_piece *piece = &glass->cracks.pieces.items[i];
		const double outward =
			vec3_distance(piece->centre, glass->cracks.impact) / glass->cracks.reach;

		if (glass->fragments[i].since == INFINITY && piece->freed < glass->run)
			glass->fragments[i].since = setting->time -
			                            (glass->run - piece->freed) / speed +
			                            delay * fmin(5 * outward, 1);
	}
}

static bool
falls(const struct glass *glass, size_t piece, double time)
{
	const bool is_tooth = glass->cracks.pieces.items[piece].is_on_rim &&
	                      noise_random(noise_seed(glass->seed, 1), (double)piece) <
	                              thing_real(glass->thing, KEY_TEETH);

	return glass->is_doomed && !is_tooth && glass->fragments[piece].since <= time &&
	       thing_int(glass->thing, KEY_SHATTER);
}

static bool
shed_pieces(struct glass *glass, const struct setting *setting, bool *any, struct error *err)
{
	for (size_t i = 0; i < glass->cracks.pieces.count; i++) {
		struct fragment *fragment = &glass->fragments[i];
		const bool is_punched = fragment->fate == FATE_PUNCHED;

		if (!is_punched && !(fragment->fate == FATE_HELD && falls(glass, i, setting->time)))
			continue;
		if (!glass_shed(glass, i, setting, err))
			return false;
		fragment->fate = FATE_GONE;
		*any = glass->is_holed = true;
	}
	return true;
}

static bool
update(struct glass *glass, const struct setting *setting, bool sheds, struct error *err)
{
	bool has_shed = false;

	if (!keep_time(glass, setting, err))
		return false;
	if (!glass_is_cracked(glass))
		return true;
	const double before = glass->run;

	run_on(glass, setting);
	if (sheds && !shed_pieces(glass, setting, &has_shed, err))
		return false;
	for (size_t i = 0; i < glass->cracks.pieces.count; i++)
		if (has_shed ||
		    (before < glass->run && before < glass->cracks.pieces.items[i].freed))
			return glass_show(glass, setting->scene, err);
	return true;
}

static bool
heed_member(struct member *member, size_t place, struct setting *setting, struct error *err)
{
	const bool is_new = member->state == NULL;

	if (is_new && !(member->state = memory_new(1, sizeof(struct glass), err)))
		return false;
	struct glass *glass = member->state;

	glass->thing = member->thing;
	glass->part = NO_PART;
	if (!glass_is_cracked(glass))
		glass->seed = noise_seed(noise_seed(setting->seed, place),
		                         (uint64_t)thing_int(glass->thing, KEY_SEED));
	measure(glass, setting);
	if (is_there(glass) && fmin(glass->size.x, glass->size.y) < SMALLEST)
		return setting_refuse(setting, glass->thing, err, "%s",
		                      "it is under 1 cm across, which is too small to break");
	if (!is_there(glass) || thing_int(glass->thing, KEY_HOLED) != glass->is_holed)
		return true;
	if (!find_part(glass, setting, err))
		return false;
	if (glass->part != NO_PART)
		mount(glass, setting->surroundings.world);
	return (!is_new || update(glass, setting, false, err)) &&
	       glass_await(glass, setting, false, err);
}

static bool
heed(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!heed_member(&troupe->members.items[i], i, setting, err))
			return false;
	return true;
}

static bool
step(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct glass *glass = troupe->members.items[i].state;

		if (is_there(glass) && !glass_await(glass, setting, true, err))
			return false;
	}
	return true;
}

static bool
publish(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct glass *glass = troupe->members.items[i].state;

		if (glass->thing->dropped)
			continue;
		measure(glass, setting);
		if (is_there(glass) && thing_int(glass->thing, KEY_HOLED) == glass->is_holed &&
		    !update(glass, setting, true, err))
			return error_prefix(err, glass->thing->where,
			                    "pane \"%.60s\" in frame %ld: ", glass->thing->name,
			                    setting->scene->frame);
	}
	return true;
}

static void
free_glass(void *state)
{
	struct glass *glass = state;

	if (!glass)
		return;
	crack_free(&glass->cracks);
	free(glass->fragments);
	free(glass);
}

const struct solver pane_solver = {{KIND_PANE, KIND_PANE}, heed, step, publish, free_glass, NULL};

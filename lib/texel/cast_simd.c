/* Rays find coats by their hulls. One that starts in a coat finds its way out, and walks back. */
#include "texel/cast.h"

enum { MOST_MEETINGS = 64, MOST_VISITS = 8 };

#define ENDLESS 1e16f

/* A coat that a ray is in, or has been through. Its walk is as far as the ray has come there. */
struct visit {
	struct texel_walk walk;
	bool is_open;
};

/* The latest so many. */
struct visits {
	struct visit each[MOST_VISITS];
	int count;
};

static struct visit *
visit_to(struct visits *visits, const struct texel_coat *coat)
{
	for (int i = 0; i < visits->count && i < MOST_VISITS; i++)
		if (visits->each[i].walk.coat == coat)
			return &visits->each[i];
	return NULL;
}

/* Takes the ray this far through each coat that it is in. Those it entered last are likely inside
 * the rest. */
static void
advance(const struct pile *pile, struct visits *visits, double until, struct passing *passing)
{
	for (int i = visits->count - 1; i >= 0 && i >= visits->count - MOST_VISITS; i--) {
		struct visit *visit = &visits->each[i % MOST_VISITS];
		struct texel_walk *walk = &visit->walk;
		const double reach = walk->reach;

		if (!visit->is_open || walk->gone >= until)
			continue;
		walk->reach = fmin(until, reach);
		texel_march(pile, walk, passing);
		visit->is_open = walk->wall < 0 && until < reach;
		walk->reach = reach;
		if (reach - walk->gone < 0.05 * walk->coat->height)
			passing->openness =
				lesser(coat_openness(walk->coat, walk->at.z, 1), passing->openness);
	}
}

static bool
is_entering(const struct texel_walk *walk, int wall)
{
	const struct vec3 pace = walk->pace;
	const bool is_half = patch_is_half(&walk->coat->ground.quilt.patches.items[walk->cell]);
	const double inward[] = {
		pace.y, is_half ? -pace.x - pace.y : -pace.x, -pace.y, pace.x, -pace.z, pace.z};

	return inward[wall] > 0;
}

/* To where the ray came in, but no nearer to its origin than `least`. */
static void
walk_back(struct texel_walk *walk, double least)
{
	struct texel_walk back = *walk;

	back.origin = vec3_step(walk->origin, walk->direction, walk->gone);
	back.direction = vec3_negate(walk->direction);
	back.reach = walk->gone - least;
	back.gone = 0;
	for (int cells = 0; cells < MARCH_MOST_CELLS && walk_plan(&back) && walk_on(&back);)
		cells++;
	walk->cell = back.cell;
	walk->at = back.at;
	walk->gone = fmax(walk->gone - back.gone, least);
}

/* The hull's flat faces only say roughly where in its cell a point is. False if that has no volume.
 */
static bool
stand_on_hull(struct texel_walk *walk, const struct hull_face *face, double u, double v)
{
	const double weights[] = {1 - u - v, u, v};

	walk->cell = face->cell;
	for (int i = 0; i < 3; i++)
		walk->at = vec3_step(walk->at,
		                     vec3(face->corners[i] & 1, face->corners[i] >> 1 & 1,
		                          face->corners[i] >> 2),
		                     weights[i]);
	if (!walk_face_cell(walk))
		return false;
	walk->at = walk_correct(walk, walk->at, walk->gone);
	return true;
}

/* Returns how far along the ray to look for the next hull. */
static double
meet(const struct pile *pile, struct texel_walk *walk, const struct hits *hits, int lane,
     struct visits *visits, struct passing *passing)
{
	const struct hull_face *face = &walk->coat->hull_faces.items[hits->face[lane]];
	const double met = walk->gone;

	if (!stand_on_hull(walk, face, hits->u[lane], hits->v[lane]))
		return met;
	const bool enters = is_entering(walk, face->wall);
	struct visit *visit = visit_to(visits, walk->coat);

	if (enters && met >= walk->reach)
		return INFINITY;
	advance(pile, visits, met, passing);

	/* The hull is not quite the cells' own skin, so a walk may have ended well short of it. */
	if (visit && (visit->is_open || met < visit->walk.gone + (enters ? 0 : walk->coat->width)))
		return met;
	if (!enters)
		walk_back(walk, visit ? visit->walk.gone : 0);
	visit = visit ? visit : &visits->each[visits->count++ % MOST_VISITS];
	*visit = (struct visit){*walk, walk->gone < walk->reach};
	if (pile->coats.count > 1)
		return met;
	advance(pile, visits, INFINITY, passing);
	visit->walk.gone = fmax(met, visit->walk.gone);
	return visit->walk.gone;
}

void
pile_cast(const struct pile *pile, const struct rays *rays, struct passing passings[LANES])
{
	struct rays onward = {rays->origin, rays->direction, lanes_of(ENDLESS), rays->active};
	struct visits visits[LANES];
	floats gone = {0};

	for (int lane = 0; lane < LANES; lane++)
		visits[lane].count = 0;
	for (int round = 0; round < MOST_MEETINGS && lanes_any(onward.active); round++) {
		struct hits hits;

		ray_nearest(pile->hulls, &onward, &hits);
		onward.active &= hits.item != RAY_NOTHING;
		for (unsigned bits = lanes_bits(onward.active); bits; bits &= bits - 1) {
			const int lane = __builtin_ctz(bits);
			struct texel_walk walk = {.coat = pile->coats.items[hits.item[lane]],
			                          .origin = lanes3_vector(&rays->origin, lane),
			                          .direction =
			                                  lanes3_vector(&rays->direction, lane),
			                          .reach = rays->reach[lane],
			                          .gone = gone[lane] + hits.distance[lane]};
			const double next =
				meet(pile, &walk, &hits, lane, &visits[lane], &passings[lane]) *
					1.00001 +
				0.002 * walk.coat->height;

			gone[lane] = (float)fmin(next, ENDLESS);
			onward.active[lane] = -(next < walk.reach &&
			                        passings[lane].clarity > passings[lane].enough);
		}
		onward.origin =
			lanes3_step(rays->origin, rays->direction, lanes_keep(onward.active, gone));
	}
	for (int lane = 0; lane < LANES; lane++)
		advance(pile, &visits[lane], INFINITY, &passings[lane]);
}

floats
pile_clarity(const struct pile *pile, const struct rays *rays)
{
	struct passing passings[LANES];
	floats clarity = {0};

	for (int lane = 0; lane < LANES; lane++)
		passings[lane] = (struct passing){.clarity = 1, .enough = 0.01f};
	pile_cast(pile, rays, passings);
	for (int lane = 0; lane < LANES; lane++)
		clarity[lane] =
			passings[lane].clarity > passings[lane].enough ? passings[lane].clarity : 0;
	return clarity;
}

ints
pile_stop(const struct pile *pile, const struct rays *rays, const floats *share,
          struct glimpse glimpses[LANES])
{
	struct passing passings[LANES];
	ints is_stopped = {0};

	for (int lane = 0; lane < LANES; lane++)
		passings[lane] = (struct passing){.clarity = 1,
		                                  .enough = 0.9999f - (*share)[lane],
		                                  .glimpses = &glimpses[lane],
		                                  .keeps_last = true};
	pile_cast(pile, rays, passings);
	for (int lane = 0; lane < LANES; lane++)
		is_stopped[lane] = -(passings[lane].count > 0 &&
		                     passings[lane].clarity <= passings[lane].enough);
	return is_stopped;
}

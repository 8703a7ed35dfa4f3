#include "volume/search.h"

struct walk {
	struct search *search;
	enum volume_kind kind;
	const struct hierarchy *trees[2];
	struct volume_map maps[2];
	double slack; /* for rounding */
};

/* A branch, with its volume in the world. */
struct stop {
	union volume volume;
	uint32_t place;
};

static const struct branch *
branch_at(const struct walk *walk, int side, const struct stop *stop)
{
	static const struct branch lone = {.count = 1};

	return walk->trees[side] ? &walk->trees[side]->branches.items[stop->place] : &lone;
}

static uint32_t
face_at(const struct walk *walk, int side, const struct stop *stop)
{
	const struct hierarchy *tree = walk->trees[side];

	return tree ? tree->faces.items[branch_at(walk, side, stop)->first] : 0;
}

static void
stop_at(const struct walk *walk, int side, uint32_t place, struct stop *stop)
{
	const union volume own = hierarchy_volume(walk->trees[side], place);

	volume_carry(&stop->volume, &own, &walk->maps[side]);
	stop->place = place;
}

static double
gap_between(const struct walk *walk, const struct stop *a, const struct stop *b)
{
	walk->search->tests++;
	return volume_gap(&a->volume, &b->volume, walk->kind) - walk->slack;
}

/* Opens the larger of the two, and goes on with the nearer of its children first. */
static bool
descend(const struct walk *walk, const struct stop *a, const struct stop *b, double gap)
{
	const bool a_is_leaf = branch_at(walk, 0, a)->count == 1,
		   b_is_leaf = branch_at(walk, 1, b)->count == 1;

	if (gap > walk->search->limit)
		return true;
	if (a_is_leaf && b_is_leaf)
		return walk->search->visit(walk->search, face_at(walk, 0, a), face_at(walk, 1, b));

	const int side = a_is_leaf || (!b_is_leaf && volume_girth(&b->volume, walk->kind) >
	                                                     volume_girth(&a->volume, walk->kind));
	const struct stop *opened = side ? b : a, *kept = side ? a : b;
	struct stop children[2];

	stop_at(walk, side, opened->place + 1, &children[0]);
	stop_at(walk, side, branch_at(walk, side, opened)->upper, &children[1]);

	const double gaps[2] = {gap_between(walk, &children[0], kept),
	                        gap_between(walk, &children[1], kept)};

	for (int turn = 0, i = gaps[1] < gaps[0]; turn < 2; turn++, i = !i)
		if (!descend(walk, side ? a : &children[i], side ? &children[i] : b, gaps[i]))
			return false;
	return true;
}

/* Each pair of faces parts at one branch. */
static void
search_within(const struct walk *walk)
{
	for (uint32_t i = 0; i < walk->trees[0]->branches.count; i++) {
		const struct branch *branch = &walk->trees[0]->branches.items[i];
		struct stop lower, upper;

		if (branch->count == 1)
			continue;
		stop_at(walk, 0, i + 1, &lower);
		stop_at(walk, 1, branch->upper, &upper);
		if (!descend(walk, &lower, &upper, gap_between(walk, &lower, &upper)))
			return;
	}
}

static void
start(struct walk *walk, int side, const struct affine *map, struct stop *root)
{
	const struct bounds cube = {{-1, -1, -1}, {1, 1, 1}};
	struct vec3 corners[8];

	if (walk->trees[side]) {
		volume_map_init(&walk->maps[side], walk->kind, map);
		stop_at(walk, side, 0, root);
		return;
	}
	for (int i = 0; i < 8; i++)
		corners[i] = affine_point(map, bounds_corner(cube, i));
	root->place = 0;
	if (walk->kind == VOLUME_OBB)
		root->volume.box = *map;
	else
		volume_fit(&root->volume, walk->kind, corners, 8);
}

double
search_reach(const struct search_side *side, struct vec3 from)
{
	return vec3_distance(side->map.origin, from) +
	       obb_stretch(&side->map) * (side->tree ? side->tree->reach : 2);
}

void
search_faces(struct search *search, const struct search_side *a, const struct search_side *b)
{
	const enum volume_kind kind = (a->tree ? a->tree : b->tree)->kind;

	/* Sixteen lanes would be half empty. */
	if (kind == VOLUME_WIDE) {
		SIMD_AT(search->level < SIMD_AVX2 ? search->level : SIMD_AVX2, search_wide)
		(search, a, b);
		return;
	}

	const struct vec3 origin = {0};
	struct walk walk = {search,
	                    kind,
	                    {a->tree, b->tree},
	                    .slack = 1e-9 * (search_reach(a, origin) + search_reach(b, origin))};
	struct stop roots[2];

	start(&walk, 0, &a->map, &roots[0]);
	start(&walk, 1, &b->map, &roots[1]);
	if (a == b)
		search_within(&walk);
	else
		descend(&walk, &roots[0], &roots[1], gap_between(&walk, &roots[0], &roots[1]));
}

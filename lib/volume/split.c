#include "volume/split.h"

#include "volume/morton.h"

const char *const split_names[] = {"morton", "min-sum", "min-max", "splatter", "longest", NULL};

/* Below this, runs are simply halved, which bounds the depth whatever the mesh. */
enum { DEEPEST = 96 };

struct splitter {
	struct hierarchy *tree;
	const struct mesh *mesh;
	struct morton centres;
	struct vec3 *corners; /* room for those of every face */
};

static struct vec3
corner_of(const struct mesh *mesh, size_t face, size_t corner)
{
	return vec3_load_floats(mesh->vertices + 3 * (size_t)mesh->faces[3 * face + corner]);
}

static double
centre_of(const struct splitter *splitter, struct radix_key key, int axis)
{
	return splitter->centres.points.items[key.item].at[axis];
}

static double
mean_along(const struct splitter *splitter, const struct radix_key *run, uint32_t count, int axis)
{
	double sum = 0;

	for (uint32_t i = 0; i < count; i++)
		sum += centre_of(splitter, run[i], axis);
	return sum / count;
}

/* Brings the faces below the mean to the front, and returns how many they are. */
static uint32_t
part_at_mean(const struct splitter *splitter, struct radix_key *run, uint32_t count, int axis)
{
	const double mean = mean_along(splitter, run, count, axis);
	uint32_t below = 0;

	for (uint32_t i = 0; i < count; i++)
		if (centre_of(splitter, run[i], axis) < mean) {
			const struct radix_key key = run[i];

			run[i] = run[below];
			run[below++] = key;
		}
	return below > 0 && below < count ? below : count / 2;
}

static union volume
volume_around(const struct splitter *splitter, const struct radix_key *run, uint32_t count,
              enum volume_kind kind)
{
	union volume volume;

	for (size_t i = 0; i < 3 * (size_t)count; i++)
		splitter->corners[i] = corner_of(splitter->mesh, run[i / 3].item, i % 3);
	volume_fit(&volume, kind, splitter->corners, 3 * (size_t)count);
	return volume;
}

static double
bulk_of(const struct splitter *splitter, const struct radix_key *run, uint32_t count)
{
	const union volume volume = volume_around(splitter, run, count, splitter->tree->kind);

	return volume_bulk(&volume, splitter->tree->kind);
}

static double
splatter_along(const struct splitter *splitter, const struct radix_key *run, uint32_t count,
               int axis)
{
	const double mean = mean_along(splitter, run, count, axis);
	double squares = 0;

	for (uint32_t i = 0; i < count; i++) {
		const double off = centre_of(splitter, run[i], axis) - mean;

		squares += off * off;
	}
	return squares;
}

/* The axis with the least cost is chosen. */
static double
cost_of(const struct splitter *splitter, struct radix_key *run, uint32_t count, int axis)
{
	const enum split_rule rule = splitter->tree->split;

	if (rule == SPLIT_SPLATTER)
		return -splatter_along(splitter, run, count, axis);
	if (rule == SPLIT_LONGEST) {
		const struct slab side =
			volume_around(splitter, run, count, VOLUME_AABB).slabs[axis];

		return side.low - side.high;
	}

	const uint32_t below = part_at_mean(splitter, run, count, axis);
	const double lower = bulk_of(splitter, run, below),
		     upper = bulk_of(splitter, run + below, count - below);

	return rule == SPLIT_MIN_SUM ? lower + upper : fmax(lower, upper);
}

static uint32_t
part(struct splitter *splitter, uint32_t first, uint32_t count)
{
	struct radix_key *run = splitter->centres.keys.items + first;
	double least = INFINITY;
	int best = 0;

	if (splitter->tree->split == SPLIT_MORTON)
		return morton_split(&splitter->centres, first, count);
	for (int axis = 0; axis < 3; axis++) {
		const double cost = cost_of(splitter, run, count, axis);

		if (cost < least) {
			least = cost;
			best = axis;
		}
	}
	return part_at_mean(splitter, run, count, best);
}

static uint32_t
add_branch(struct splitter *splitter, uint32_t first, uint32_t count, int depth)
{
	const size_t place = splitter->tree->branches.count++;
	struct branch *branch = &splitter->tree->branches.items[place];

	*branch = (struct branch){.first = first, .count = count};
	if (count == 1) {
		splitter->tree->faces.items[first] = splitter->centres.keys.items[first].item;
	} else {
		const uint32_t below =
			count == 2 || depth > DEEPEST ? count / 2 : part(splitter, first, count);

		add_branch(splitter, first, below, depth + 1);
		branch->upper = add_branch(splitter, first + below, count - below, depth + 1);
	}
	return (uint32_t)place;
}

bool
split_faces(struct hierarchy *tree, const struct mesh *mesh, struct error *err)
{
	const size_t count = mesh->face_count;
	struct splitter splitter = {.tree = tree, .mesh = mesh};

	splitter.corners = memory_new(3 * count, sizeof *splitter.corners, err);

	const bool has_room = splitter.corners && morton_resize(&splitter.centres, count, err) &&
	                      list_reserve(&tree->faces, count, err) &&
	                      list_reserve(&tree->branches, 2 * count, err);

	if (has_room) {
		for (size_t i = 0; i < count; i++)
			morton_place(&splitter.centres, i,
			             vec3_mix(vec3_mix(corner_of(mesh, i, 0), corner_of(mesh, i, 1),
			                               0.5),
			                      corner_of(mesh, i, 2), 1.0 / 3));
		morton_sort(&splitter.centres);
		tree->faces.count = count;
		tree->branches.count = 0;
		add_branch(&splitter, 0, (uint32_t)count, 0);
	}
	free(splitter.corners);
	morton_free(&splitter.centres);
	return has_room;
}

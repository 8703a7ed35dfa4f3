#include "texel/quilt.h"

#include "math/order.h"

/* How long a quad's diagonal must be, beside the longest side of its triangles. */
#define DIAGONAL 0.7

struct triangle {
	const uint32_t *vertices;
	uint32_t corners[3];
	double sides[3]; /* facing each */
};

static struct vec3
way_between(const struct mesh *mesh, uint32_t from, uint32_t to)
{
	return vec3_sub(vec3_load_floats(mesh->vertices + 3 * (size_t)to),
	                vec3_load_floats(mesh->vertices + 3 * (size_t)from));
}

/* False if it has two corners in one place. */
static bool
take_triangle(struct triangle *triangle, const struct quilt *quilt, const struct mesh *mesh,
              size_t face)
{
	triangle->vertices = mesh->faces + 3 * face;
	for (int i = 0; i < 3; i++)
		triangle->corners[i] = quilt->graph.welds[triangle->vertices[i]];
	for (int i = 0; i < 3; i++)
		triangle->sides[i] = vec3_length(way_between(mesh, triangle->corners[(i + 1) % 3],
		                                             triangle->corners[(i + 2) % 3]));
	return triangle->sides[0] * triangle->sides[1] * triangle->sides[2] > 0;
}

static int
widest_corner(const struct triangle *triangle)
{
	const double *sides = triangle->sides;

	return sides[0] >= fmax(sides[1], sides[2]) ? 0 : sides[1] >= sides[2] ? 1 : 2;
}

static struct quilt_patch
half_patch(const struct triangle *triangle, int first)
{
	const uint32_t *corners = triangle->corners, *vertices = triangle->vertices;

	return (struct quilt_patch){.corners = {corners[first], corners[(first + 1) % 3],
	                                        QUILT_NOTHING, corners[(first + 2) % 3]},
	                            .vertices = {vertices[first], vertices[(first + 1) % 3],
	                                         vertices[first], vertices[(first + 2) % 3]}};
}

static bool
join(struct quilt_patch *patch, const struct triangle *a, const struct triangle *b)
{
	const double longest = fmax(a->sides[widest_corner(a)], b->sides[widest_corner(b)]);

	for (int i = 0; i < 3; i++)
		for (int k = 0; k < 3; k++)
			if (a->corners[(i + 1) % 3] == b->corners[(k + 2) % 3] &&
			    a->corners[(i + 2) % 3] == b->corners[(k + 1) % 3] &&
			    a->corners[i] != b->corners[k] && a->sides[i] >= DIAGONAL * longest) {
				*patch = half_patch(a, i);
				patch->corners[2] = b->corners[k];
				patch->vertices[2] = b->vertices[k];
				return true;
			}
	return false;
}

static bool
list_patches(struct quilt *quilt, const struct mesh *mesh, struct error *err)
{
	for (size_t face = 0; face < mesh->face_count; face++) {
		struct triangle first, second;

		if (!take_triangle(&first, quilt, mesh, face))
			continue;
		struct quilt_patch patch = half_patch(&first, widest_corner(&first));
		const bool is_whole = face + 1 < mesh->face_count &&
		                      take_triangle(&second, quilt, mesh, face + 1) &&
		                      join(&patch, &first, &second);

		patch.face = (uint32_t)face;
		for (int axis = 0; axis < 2; axis++)
			vec3_store_floats(
				patch.sides[axis],
				way_between(mesh, patch.corners[0], patch.corners[axis ? 3 : 1]));
		for (int side = 0; side < 4; side++)
			patch.neighbours[side] = QUILT_NOTHING;
		face += is_whole;
		if (!list_push(&quilt->patches, patch, err))
			return false;
	}
	return true;
}

struct seam {
	uint32_t low, high, side;
	bool rises;
};

static int
by_ends(const void *first, const void *second)
{
	const struct seam *a = first, *b = second;

	return order_then(ORDER(a->low, b->low),
	                  order_then(ORDER(a->high, b->high), ORDER(a->side, b->side)));
}

/* Two patches join where they run along one side in opposite ways. */
static bool
link_patches(struct quilt *quilt, struct error *err)
{
	struct quilt_patch *patches = quilt->patches.items;
	struct seam *seams = memory_new(quilt->patches.count, 4 * sizeof *seams, err);
	size_t count = 0;

	if (!seams)
		return false;
	for (uint32_t side = 0; side < 4 * quilt->patches.count; side++) {
		const struct quilt_patch *patch = &patches[side / 4];
		const uint32_t from = patch->corners[side % 4],
			       to = patch->corners[patch_next_corner(patch, (int)side % 4)];

		if (from != QUILT_NOTHING)
			seams[count++] = (struct seam){from < to ? from : to, from < to ? to : from,
			                               side, from < to};
	}
	qsort(seams, count, sizeof *seams, by_ends);
	for (size_t i = 0; i + 1 < count; i++) {
		const struct seam *a = &seams[i], *b = a + 1;

		if (a->low == b->low && a->high == b->high && a->rises != b->rises) {
			patches[a->side / 4].neighbours[a->side % 4] = b->side;
			patches[b->side / 4].neighbours[b->side % 4] = a->side;
			i++;
		}
	}
	free(seams);
	return true;
}

bool
quilt_make(struct quilt *quilt, const struct mesh *rest, struct error *err)
{
	return graph_make(&quilt->graph, rest, err) && list_patches(quilt, rest, err) &&
	       link_patches(quilt, err);
}

void
quilt_free(struct quilt *quilt)
{
	graph_free(&quilt->graph);
	list_free(&quilt->patches);
}

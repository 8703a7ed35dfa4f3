/*
 * Marching cubes (Lorensen and Cline 1987). The cases are worked out by walking round the faces of
 * a cube, and two cubes see the face between them alike, so the surface has no holes.
 */
#include "geom/metaballs_block.h"

/* A corner has a bit for each axis. A rib is 3 × its lower corner + its axis. */
enum { RIBS = 24, NO_RIB = -1, MOST_LOOP = 12, ROW_CELLS = (1 << BLOCK_CELLS) - 1 };

static int
rib_between(int a, int b)
{
	return 3 * (a & b) + (a ^ b) / 2;
}

/* Leads from each rib where the way round a face goes in, to the next where it comes out. */
static void
link_face(int next[RIBS], int inside, int axis, int side)
{
	const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3;
	const int base = side << axis, ring[4] = {base, base + u, base + u + v, base + v};

	for (int i = 0; i < 4; i++) {
		int last = (i + 1) % 4;

		if (inside >> ring[i] & 1 || !(inside >> ring[last] & 1))
			continue;
		while (inside >> ring[(last + 1) % 4] & 1)
			last = (last + 1) % 4;
		next[rib_between(ring[i], ring[(i + 1) % 4])] =
			rib_between(ring[last], ring[(last + 1) % 4]);
	}
}

static bool
share_a_face(int a, int b)
{
	return (~(a / 3 ^ b / 3) & ~(1 << a % 3) & ~(1 << b % 3) & 7) != 0;
}

/* A fan must lay no side in a face, where the next cube might lay the same one. */
static bool
can_fan(const int *loop, int length, int hub)
{
	for (int i = 2; i < length - 1; i++)
		if (share_a_face(loop[hub], loop[(hub + i) % length]))
			return false;
	return true;
}

static void
add_fan(struct cube_case *cube, const int *loop, int length)
{
	int hub = 0;

	while (hub < length - 1 && !can_fan(loop, length, hub))
		hub++;
	for (int i = 1; i < length - 1; i++)
		for (int j = 0; j < 3; j++) {
			const int rib = loop[(hub + (j ? i + j - 1 : 0)) % length], at = rib / 3;

			cube->edges[cube->count++] =
				block_edge(at & 1, at >> 1 & 1, at >> 2, rib % 3);
		}
}

static struct cube_case
work_out_case(int inside)
{
	struct cube_case cube = {0};
	int next[RIBS];

	for (int rib = 0; rib < RIBS; rib++)
		next[rib] = NO_RIB;
	for (int face = 0; face < 6; face++)
		link_face(next, inside, face / 2, face % 2);
	for (int first = 0; first < RIBS; first++) {
		int loop[MOST_LOOP], length = 0;

		for (int rib = first; next[rib] != NO_RIB; length++) {
			loop[length] = rib;
			rib = next[rib];
			next[loop[length]] = NO_RIB;
		}
		add_fan(&cube, loop, length);
	}
	return cube;
}

void
metaballs_list_cases(struct cube_cases *cases)
{
	for (int inside = 0; inside < 256; inside++)
		cases->of[inside] = work_out_case(inside);
}

/* The samples at the corners of a row of cells are four rows of bits. */
static void
cut_row(struct cuttings *cuttings, const unsigned rows[4], const struct cube_cases *cases, int y,
        int z)
{
	const unsigned any = rows[0] | rows[1] | rows[2] | rows[3];
	const unsigned all = rows[0] & rows[1] & rows[2] & rows[3];

	for (unsigned cut = (any | any >> 1) & ~(all & all >> 1) & ROW_CELLS; cut; cut &= cut - 1) {
		const int x = __builtin_ctz(cut);
		const uint16_t first = block_edge(x, y, z, 0);
		unsigned inside = 0;

		for (int i = 0; i < 4; i++)
			inside |= (rows[i] >> x & 3) << 2 * i;
		for (int axis = 0; axis < 3; axis++) {
			cuttings->edges.items[cuttings->edges.count] = (uint16_t)(first + axis);
			cuttings->edges.count += (inside ^ inside >> (1 << axis)) & 1;
		}
		const struct cube_case *cube = &cases->of[inside];
		uint16_t *corners = cuttings->corners.items + cuttings->corners.count;

		for (size_t i = 0; i < COUNT_OF(cube->edges); i++)
			corners[i] = (uint16_t)(first + cube->edges[i]);
		cuttings->corners.count += cube->count;
	}
}

bool
metaballs_cut(struct cuttings *cuttings, struct block_field *field, const struct cube_cases *cases,
              struct error *err)
{
	const size_t first = cuttings->edges.count;
	const size_t most_corners = BLOCK_SAMPLES * COUNT_OF(cases->of[0].edges);

	if (!list_reserve(&cuttings->edges, first + BLOCK_EDGES, err) ||
	    !list_reserve(&cuttings->vertices, first + BLOCK_EDGES, err) ||
	    !list_reserve(&cuttings->corners, cuttings->corners.count + most_corners, err))
		return false;
	SIMD_PICK(metaballs_sample)(field);
	for (int z = 0; z < BLOCK_CELLS; z++)
		for (int y = 0; y < BLOCK_CELLS; y++) {
			const unsigned rows[4] = {field->inside[z][y], field->inside[z][y + 1],
			                          field->inside[z + 1][y],
			                          field->inside[z + 1][y + 1]};

			cut_row(cuttings, rows, cases, y, z);
		}
	cuttings->vertices.count = cuttings->edges.count;
	SIMD_PICK(metaballs_cross)
	(field, cuttings->edges.items + first, cuttings->edges.count - first,
	 cuttings->vertices.items + first);
	return true;
}

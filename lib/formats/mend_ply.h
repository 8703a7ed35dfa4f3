/* The header of a PLY file, and what is wanted of each property in it. */
#pragma once

#include "formats/lines.h"
#include "formats/mend.h"
#include "stream/binary.h"

enum ply_use {
	PLY_UNUSED = -1,
	PLY_X,
	PLY_NORMAL = 3,
	PLY_UV = 6,
	PLY_COLOR = 8,
	PLY_VERTEX_USES = 11,
	PLY_FACE = PLY_VERTEX_USES,
	PLY_STRIPS,
	PLY_CORNER_UVS,
};

struct ply_property {
	struct binary_type type, count_type; /* the second has no size unless this is a list */
	int use;
};

struct ply_element {
	char name[32];
	size_t count;
	bool is_vertex;
	LIST(struct ply_property) properties;
};

struct ply {
	struct lines lines;
	bool is_text, is_big_endian;
	LIST(struct ply_element) elements;
	size_t vertex_count;
	bool has[PLY_VERTEX_USES];
};

/* The name that assimp knows each use of a vertex by. */
extern const char *const ply_names[];

/* Reads through end_header. A picture that a comment names becomes the model's one finish. */
bool ply_read_header(struct ply *ply, struct mended *mended, struct error *err);

void ply_free(struct ply *ply);

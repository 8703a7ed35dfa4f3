/*
 * Makes a file fit for assimp, which stumbles on untidy text, passes cut-off files as whole, and
 * forgets some of what it reads. What is wrong with a file is told here, with its line.
 */
#pragma once

#include "base/text.h"
#include "formats/finish.h"
#include "formats/import.h"

/* An OBJ vertex goes to assimp as its own number, x * MEND_RADIX + y, to be known again after. */
enum { MEND_RADIX = 4096 };

struct mended {
	const char *file;
	struct buffer bytes;
	const char *hint; /* the suffix that assimp knows the format by */

	LIST(float) places, colors;   /* of OBJ vertices; the colours are sRGB, and may be absent */
	LIST(float) corner_uvs;       /* of the faces of a PLY, if they have any */
	LIST(struct finish) finishes; /* OBJ materials go to assimp as their places in this list */
	LIST(char *) paths;           /* of the files that those came from */
	bool chose_clip;              /* the clips have been listed, and all but one taken out */
};

bool mend_model(struct mended *mended, struct input *input, enum model_format format,
                const struct import_params *params, struct error *err);

/* Safe on a zeroed struct. */
void mended_free(struct mended *mended);

/* The formats behind mend_model. */
bool mend_obj(struct mended *mended, struct input *input, struct error *err);
bool mend_ply(struct mended *mended, struct input *input, struct error *err);
bool mend_collada(struct mended *mended, struct input *input, const struct import_params *params,
                  struct error *err);
bool mend_fbx(struct mended *mended, struct input *input, struct error *err);
bool mend_stl(struct mended *mended, struct input *input, struct error *err);

/* Adds the materials of an MTL file to the finishes. Its faults are only warnings. */
bool mend_mtl(struct mended *mended, const char *path, struct error *err);

/* Whether the next bytes are these. Consumes nothing. */
bool mend_starts_with(struct input *input, const char *magic, struct error *err);

/* These read the whole input: as UTF-8 with plain newlines, or as it is. */
bool mend_read_text(struct input *input, struct buffer *text, struct error *err);
bool mend_read_bytes(struct input *input, struct buffer *bytes, struct error *err);

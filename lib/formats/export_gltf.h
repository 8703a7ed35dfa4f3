/*
 * What the parts of the glTF writer share. It watches the frames once, keeping what changes in
 * histories, and lays out the nodes and the animation at the end.
 */
#pragma once

#include "formats/export_parts.h"
#include "formats/gltf_document.h"
#include "formats/history.h"
#include "formats/morph_basis.h"
#include "geom/skinning.h"

enum { NO_INDEX = -1 };

/* A morph target: one of the scene's own, or one found for a shape that changes in other ways. */
struct target {
	struct history weight;
	double reach; /* what multiplied its offsets, and so must divide its weights */
};

/* A shape's triangles, for as long as only their corners move. */
struct variant {
	uint64_t signature;
	bool has_uvs;
	const char *name; /* its figure's */
	json_t *primitive, *extras;
	LIST(struct target) targets; /* the scene's own first */
	size_t own_target_count;
	struct morph_basis *basis; /* for the others; NULL once they are final */
	float normal_scale;        /* in the basis, where they count less than places; 0 if none */

	LIST(struct slot *) joints; /* of its skin, if it has one */
	int bind, skin;

	json_t *meshes;      /* the index of one for each material that it has been given */
	int weights_sampler; /* or NO_INDEX */
};

/* A shape over the whole clip. Its copies share it, unless it has a skin. */
struct figure {
	char *name;
	uint64_t id, stamp;
	LIST(struct variant *) variants; /* the one in use last */
};

/* What a node carries: a variant in a material, a camera or a light. */
struct load {
	enum kind kind;
	struct variant *variant;
	int index; /* of the material, the camera or the light */
	struct history shown;
	size_t last_shown; /* the count of frames at the time */
};

enum path { PATH_TRANSLATION, PATH_ROTATION, PATH_SCALE, PATH_COUNT };

/* A node under one parent. One that moves to another parent, or is copied, has several. */
struct slot {
	char *name;
	struct slot *parent;
	bool is_joint, is_used, is_in_skin;
	bool has_rest;
	struct change rest[PATH_COUNT]; /* as a joint was declared */
	struct history paths[PATH_COUNT];
	LIST(struct load) loads;
	int index; /* among the file's nodes, once they are laid out */
};

/* Items by a pair of numbers, in the order of their coming. Empty when zeroed. */
struct registry {
	struct names by_key;
	LIST(char *) keys;
	LIST(void *) items;
};

/* A material, texture, camera or light that has been written. */
struct entry {
	int index; /* NO_INDEX if it was left out */
	uint64_t tick;
};

struct gltf_writer {
	struct exporter *exporter;
	struct gltf_document document;
	struct spool changes; /* of all the histories */
	struct registry slots, figures, entries;
	LIST(struct slot *) originals; /* this frame's, by the index of their thing */

	struct mesh_buffer points; /* scratch */
	json_t *animation;
	int all_times; /* the accessor that has every frame's, or NO_INDEX */
};

/* export_gltf.c */

/* The item for a pair, made zeroed if it is new; NULL on error. The registry frees it. */
void *registry_require(struct registry *registry, uint64_t a, uint64_t b, size_t size, bool *is_new,
                       struct error *err);

/* Notes up to four numbers in the present frame. */
void gltf_note(struct gltf_writer *writer, struct history *history, const double *numbers,
               size_t count, struct error *err);

/* Keeps a slot in the file, with all above it. */
void slot_use(struct slot *slot);

/* export_gltf_figure.c */

/* The variant that a visible shape is in now; NULL if it has no triangles, or on error. */
struct variant *figure_follow(struct gltf_writer *writer, struct thing *shape, bool is_copy,
                              struct error *err);

/* Makes the targets final, of the shapes that have been dropped, or of all. */
void figures_retire(struct gltf_writer *writer, bool all, struct error *err);

void figure_clear(struct figure *figure);

/* export_gltf_mesh.c */

/* How glTF is to deform a shape. Zeroed, the deformers are baked into its points instead. */
struct rigging {
	bool has_morphs;
	const struct thing *skin;
	struct influences influences;
	struct affine into; /* from the shape's space to the skin's */
};

/* The morph after `previous` that becomes a target. Start with NULL. */
const struct thing *rigging_next_morph(const struct rigging *rigging, const struct thing *shape,
                                       const struct thing *previous);

/* Writes a new variant's primitive, with its own targets and its skin. */
void variant_write(struct gltf_writer *writer, struct variant *variant, const struct thing *shape,
                   const struct mesh *mesh, const struct rigging *rigging, struct error *err);

/* Adds a target. Either array may be NULL. */
void variant_add_target(struct gltf_writer *writer, struct variant *variant, const char *name,
                        const float *offsets, const float *normals, size_t vertex_count,
                        struct error *err);

/* export_gltf_looks.c */

/*
 * The index of a material, which may be NULL, or of a texture, camera or light; NO_INDEX if it is
 * left out. For a shape without uvs, a material must be written again without its texture.
 */
int gltf_look(struct gltf_writer *writer, const struct thing *thing, bool has_uvs,
              struct error *err);

/* export_gltf_nodes.c */

/* Lays out the nodes, meshes, skins and scene, and the animation. */
bool gltf_lay_out(struct gltf_writer *writer, struct error *err);

/* export_gltf_motion.c: these add to the animation, if anything moves. */

void gltf_animate_path(struct gltf_writer *writer, int node, enum path path,
                       const struct history *history, struct error *err);
void gltf_animate_weights(struct gltf_writer *writer, int node, struct variant *variant,
                          struct error *err);

/* glTF cannot hide a node, so it is scaled to nothing. */
void gltf_animate_showing(struct gltf_writer *writer, int node, const struct history *shown,
                          struct error *err);

/* A history's value in the first frame. */
struct change gltf_first(const struct gltf_writer *writer, const struct history *history,
                         struct error *err);

extern const char *const gltf_path_names[PATH_COUNT];

static inline size_t
path_width(enum path path)
{
	return path == PATH_ROTATION ? 4 : 3;
}

/* export_gltf_material.c */

json_t *gltf_color(struct vec3 color, double factor);

/* glTF's colours end at 1. This is what one must be divided by, and its strength multiplied. */
double gltf_excess(struct vec3 color);

/* For gltf_look alone. */
int gltf_write_material(struct gltf_writer *writer, const struct thing *material, bool has_uvs,
                        struct error *err);

/* What the parts of the glTF reader share. Their errors do not name the file; gltf_read does. */
#pragma once

#include "formats/gltf_codes.h"
#include "formats/gltf_json.h"
#include "formats/import.h"

/* Borrowed. */
struct gltf_bytes {
	const unsigned char *start;
	size_t count;
};

struct gltf_node {
	struct gltf_node *parent;
	bool is_root; /* of the scene that is read */
	bool is_shown, is_joint, is_needed;
	struct thing *thing; /* NULL unless it is needed */

	size_t target_count;
	LIST(struct thing *) morphs; /* target_count for each primitive in turn */
};

struct gltf {
	struct scene *scene;
	const struct import_params *params;
	struct location where;

	struct buffer file;
	struct gltf_value root;
	struct gltf_bytes chunk;     /* the binary one of a GLB */
	LIST(struct buffer) buffers; /* each is loaded when it is first needed */

	/* By their indices in the file, what has been declared so far. */
	LIST(struct gltf_node) nodes;
	LIST(struct thing *) meshes, materials, textures;

	bool warned_of_lines;
};

/* One of the file's top-level arrays. */
static inline struct gltf_value
gltf_table(const struct gltf *gltf, const char *name, struct error *err)
{
	return gltf_get(gltf->root, name, err);
}

/* The item of such an array that a member of an object refers to; absent if the member is. */
static inline struct gltf_value
gltf_link(const struct gltf *gltf, struct gltf_value object, const char *key, const char *table,
          struct error *err)
{
	return gltf_follow(gltf_get(object, key, err), gltf_table(gltf, table, err), err);
}

/* gltf_file.c */

/* Parses gltf->file into its root and its chunk, and checks the version. */
bool gltf_parse(struct gltf *gltf, struct error *err);

/* Adds the bytes that a URI stands for: its own data, or those of a file beside the model. */
bool gltf_fetch(const struct gltf *gltf, struct gltf_value uri, struct buffer *bytes,
                struct error *err);

/* The bytes of a buffer view. */
bool gltf_view_bytes(struct gltf *gltf, struct gltf_value view, struct gltf_bytes *bytes,
                     struct error *err);

/* gltf_accessor.c */

/* How many numbers make one element of the accessor that an index refers to. */
size_t gltf_accessor_width(const struct gltf *gltf, struct gltf_value index, struct error *err);

/* Reads that accessor, whose elements must have this width. The array is empty after a failure. */
bool gltf_read_accessor(struct gltf *gltf, struct gltf_value index, enum array_type type,
                        size_t width, struct array *array, struct error *err);

/* gltf_nodes.c */

/* Declares the default scene's nodes, and any others that its skins need. */
bool gltf_read_nodes(struct gltf *gltf, struct error *err);

/* Declares a thing under an object's name, or else its kind and index, made unique. */
struct thing *gltf_declare(struct gltf *gltf, enum kind kind, struct gltf_value object,
                           struct error *err);

/* gltf_mesh.c, gltf_deform.c and gltf_optics.c: these hang what a node carries from it. */

bool gltf_read_mesh(struct gltf *gltf, struct gltf_value node, struct error *err);
bool gltf_read_camera(struct gltf *gltf, struct gltf_value node, struct error *err);
bool gltf_read_light(struct gltf *gltf, struct gltf_value node, struct error *err);

/* Reads an attribute that must have `width` numbers for each of a mesh's vertices. */
bool gltf_read_attribute(struct gltf *gltf, struct gltf_value index, const struct thing *mesh,
                         enum array_type type, size_t width, struct array *array,
                         struct error *err);

/* Gives a mesh, made from one of a node's primitives, its morphs, or its bones and weights. */
bool gltf_read_morphs(struct gltf *gltf, struct gltf_value node, struct gltf_value primitive,
                      struct thing *mesh, struct error *err);
bool gltf_read_weights(struct gltf *gltf, struct gltf_value skin, struct gltf_value attributes,
                       struct thing *mesh, struct error *err);

bool gltf_read_skin(struct gltf *gltf, struct gltf_value skin, const struct thing *parent,
                    struct error *err);

/* gltf_material.c */

/* As scene_set_real and scene_set_vector, but what is beyond the key's range goes to its edge. */
void gltf_set_real(struct gltf *gltf, struct thing *thing, enum key key, double number,
                   struct error *err);
void gltf_set_color(struct gltf *gltf, struct thing *thing, enum key key, struct vec3 color,
                    struct error *err);

/* Declares a material when it is first used. */
struct thing *gltf_read_material(struct gltf *gltf, struct gltf_value source, struct error *err);

/* The reference to a texture that a material's meshes take their uvs from; it may be absent. */
struct gltf_value gltf_main_map(struct gltf_value material, struct error *err);

/* gltf_texture.c */

struct gltf_rgba {
	struct vec3 rgb;
	double alpha;
};

/* The set of coordinates that a map uses, and what makes uvs of ours from them as x and y. */
struct gltf_mapping {
	size_t set;
	struct affine to_uv;
};

struct gltf_mapping gltf_mapping_of(struct gltf_value map, struct error *err);

/*
 * The texture for one of a material's maps, declared when it is first used. NULL if the map is
 * absent, or with a warning if it cannot lie on the mesh's uvs, or is missing and not needed.
 */
struct thing *gltf_read_map(struct gltf *gltf, struct gltf_value material, struct gltf_value map,
                            bool is_needed, struct error *err);

/* The mean of the stored numbers, in place of a map that we have no key for; 1 if it is absent. */
struct gltf_rgba gltf_mean_of_map(struct gltf *gltf, struct gltf_value map, struct error *err);

/* gltf_animation.c */

/* Lists the animations, and turns the chosen one into tracks. */
bool gltf_read_animation(struct gltf *gltf, struct error *err);

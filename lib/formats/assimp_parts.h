/* What the steps from assimp's scene to ours share. They run under formats/guard.h. */
#pragma once

#include <assimp/scene.h>

#include "formats/assimp.h"
#include "formats/mend.h"
#include "formats/weld.h"

struct assimp_node {
	const struct aiNode *source;
	struct assimp_node *parent;
	struct thing *thing; /* NULL for a root that only holds the rest together */
	bool is_joint;
};

struct assimp_material {
	struct finish finish;
	struct thing *thing, *textures[MAP_COUNT]; /* NULL until they are needed */
	bool is_given;                             /* by the file, and not made up by assimp */
};

struct assimp {
	const struct aiScene *source;
	const struct mended *mended;
	enum model_format format;
	const struct import_params *params;
	struct location where;
	struct scene *scene;
	struct affine root; /* what is left of the root's transform once `world` is stated */

	LIST(struct assimp_node) nodes; /* each after its parent */
	struct names by_name;           /* the first node of each of assimp's names */
	struct assimp_material *materials;
	struct thing **meshes; /* the first that was made of each */
	struct thing *white;   /* the material for meshes that have only colours of their own */
	uint64_t last_node_id; /* things with later ids are the parts of a node, not its children */
	size_t triangle_count;
};

static inline struct vec3
assimp_vector(struct aiVector3D v)
{
	return vec3(v.x, v.y, v.z);
}

static inline struct affine
assimp_affine(const struct aiMatrix4x4 *m)
{
	return (struct affine){{m->a1, m->b1, m->c1},
	                       {m->a2, m->b2, m->c2},
	                       {m->a3, m->b3, m->c3},
	                       {m->a4, m->b4, m->c4}};
}

/* Under this name or, if it is empty, under the parent's or the model's own and then the kind's. */
struct thing *assimp_declare(struct assimp *model, enum kind kind, const char *name,
                             const struct thing *parent, struct error *err);

/* Fills `nodes` and `by_name`. */
bool assimp_list_nodes(struct assimp *model, struct error *err);

/* Declares the nodes, with their meshes. */
bool assimp_read_nodes(struct assimp *model, struct error *err);

bool assimp_read_materials(struct assimp *model, struct error *err);

/* Gives a mesh its material, which is declared when it is first used. */
bool assimp_dress(struct assimp *model, const struct aiMesh *source, struct thing *mesh,
                  struct error *err);

bool assimp_read_mesh(struct assimp *model, const struct aiMesh *source, struct thing *mesh,
                      struct error *err);

/* For each vertex, a hash of how it is deformed. The caller frees them. */
uint32_t *assimp_deformer_marks(const struct aiMesh *source, struct error *err);

/* The skin and the morphs. The vertices' sources are assimp's numbers for them. */
bool assimp_read_deformers(struct assimp *model, const struct aiMesh *source,
                           const struct weld *weld, struct thing *mesh, struct error *err);

/* Cameras and lights. */
bool assimp_read_optics(struct assimp *model, struct error *err);

/* The scene must be settled. */
bool assimp_read_animation(struct assimp *model, struct error *err);

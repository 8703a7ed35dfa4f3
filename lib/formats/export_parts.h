/* What the writers of models share. */
#pragma once

#include "anim/animator.h"
#include "base/series.h"
#include "formats/export.h"
#include "geom/mesh_buffer.h"
#include "scene/placement.h"

/* What a format may be unable to hold. */
enum loss {
	LOSS_PLANE,
	LOSS_SHAPE,
	LOSS_CLOUD,
	LOSS_TEXELS,
	LOSS_PUFF,
	LOSS_DYE,
	LOSS_SHEEN,
	LOSS_LOOSE_NODE,
	LOSS_LATE_JOINT,
	LOSS_CAMERA,
	LOSS_LIGHT,
	LOSS_SKY,
	LOSS_CHECKER,
	LOSS_TEXTURE,
	LOSS_MAP,
	LOSS_LENS,
	LOSS_MATERIAL,
	LOSS_NAME,
	LOSS_CHANGE,
	LOSS_DUAL_SKIN,
	LOSS_SKIN_CHANGE,
	LOSS_DETAIL,
};

struct exporter {
	const struct export_params *params;
	struct scene *scene; /* posed: the declarations, and then each chosen frame */
	size_t count;        /* of the frames chosen so far */

	/* From the scene's coordinates to the model's. */
	struct affine outward;
	struct quat turn;
	double scale;

	struct timeline timeline;
	struct animator animator;
	unsigned losses_told;
};

/* Moves to the next chosen frame. After the last, it checks the rest of the input. */
bool exporter_next(struct exporter *exporter, struct error *err);

/* Checks the rest of the input without waiting for the last chosen frame. */
bool exporter_finish(struct exporter *exporter, struct error *err);

/* Opens the one file of a format that holds the whole clip. */
bool exporter_open(const struct exporter *exporter, struct output *output, struct error *err);

/* The seconds from one chosen frame to the next. */
double exporter_period(const struct exporter *exporter);

/* Warns of each kind of loss once, naming the first thing to suffer it. */
void exporter_lose(struct exporter *exporter, enum loss loss, const char *name, struct error *err);

/* The same for a shape, cloud, plane, camera or light that is left out. Others are no loss. */
void exporter_lose_node(struct exporter *exporter, const struct thing *node, struct error *err);

/* The writers. Each draws its own frames from the exporter. */
bool export_bvh(struct exporter *exporter, struct error *err);
bool export_gltf(struct exporter *exporter, struct error *err);
bool export_poses(struct exporter *exporter, struct error *err);

/* export_aids.c */

/* Adds a texture as a PNG or JPEG file, and returns which: "png" or "jpeg". NULL if it is blank. */
const char *export_picture(const struct thing *texture, struct buffer *bytes, struct error *err);

/* A placement's material, or one that holds the defaults and has no name. */
const struct thing *export_material(const struct thing *material);

/* The texture that a material's key names, if it is a picture laid on uvs. Any other is a loss. */
const struct thing *export_map(struct exporter *exporter, const struct thing *material,
                               enum key key, struct error *err);

/* Adds each number after a space. */
void export_add_numbers(struct buffer *text, const double *numbers, size_t count);
void export_add_floats(struct buffer *text, const float *numbers, size_t count);

/* As mesh_buffer_copy_points, but a mesh that asks to be smooth gets its normals. */
bool export_copy_points(struct mesh_buffer *buffer, const struct mesh *mesh, struct error *err);

/* The same, with its faces, uvs and colours. */
bool export_copy_mesh(struct mesh_buffer *buffer, const struct mesh *mesh, struct error *err);

/* export_cloud.c */

/* Replaces the buffer's contents with a cloud of spheres or metaballs, in its own space. */
bool export_cloud(struct mesh_buffer *buffer, const struct thing *cloud, struct error *err);

/* export_poses.c, export_obj.c and export_ply.c */

/* A visible shape's triangles, in the model's coordinates and still anticlockwise from outside. */
struct posed {
	const char *name;
	const struct thing *material; /* may be NULL */
	struct mesh mesh;
	bool is_in_crowd; /* it is drawn for a point of the cloud that `name` names */
};

struct enclosure {
	char *path;
	struct buffer bytes;
};

/* One frame as a model, and the files that go beside it. Empty when zeroed. */
struct parcel {
	struct buffer model;
	LIST(struct enclosure) enclosures;
};

/* A texture's file, which serves later frames too. */
struct obj_picture {
	uint64_t id, stamp;
	char *file; /* NULL if the texture is blank */
};

typedef LIST(struct obj_picture) obj_pictures;

/* `path` is that of the OBJ file, or NULL if nothing can go beside it. */
bool export_obj(struct exporter *exporter, const struct posed *shapes, size_t count,
                const char *path, obj_pictures *pictures, struct parcel *parcel, struct error *err);

bool export_ply(struct exporter *exporter, const struct posed *shapes, size_t count,
                struct buffer *model, struct error *err);

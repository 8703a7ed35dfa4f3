/* Meshes, with the file's own vertices back in place of assimp's one for each corner. */
#include <string.h>

#include "color/srgb.h"
#include "formats/assimp_parts.h"

struct reading {
	const struct assimp *model;
	const struct aiMesh *source;
	const struct finish *finish;
	uint32_t *marks;
	double color_scale;
	struct weld weld;
};

static uint32_t
origin_of(const struct reading *reading, uint32_t index)
{
	const struct aiVector3D place = reading->source->mVertices[index];

	if (reading->model->format == MODEL_OBJ)
		return (uint32_t)place.x * MEND_RADIX + (uint32_t)place.y;
	return reading->model->format == MODEL_PLY ? index : reading->marks[index];
}

static void
store_color(float color[3], struct vec3 stored)
{
	color[0] = (float)srgb_decode(fmin(fmax(stored.x, 0), 1));
	color[1] = (float)srgb_decode(fmin(fmax(stored.y, 0), 1));
	color[2] = (float)srgb_decode(fmin(fmax(stored.z, 0), 1));
}

static void
store_uv(const struct reading *reading, float uv[2], double u, double v)
{
	const struct finish_picture *picture = &reading->finish->maps[MAP_COLOR];

	uv[0] = (float)(u * picture->scale[0] + picture->offset[0]);
	uv[1] = (float)(v * picture->scale[1] + picture->offset[1]);
}

static void
restore_obj_vertex(const struct mended *mended, struct weld_vertex *vertex)
{
	memcpy(vertex->place, mended->places.items + 3 * (size_t)vertex->origin,
	       sizeof vertex->place);
	if (mended->colors.count > 0)
		store_color(vertex->color,
		            vec3_load_floats(mended->colors.items + 3 * (size_t)vertex->origin));
}

/* Adding zero makes minus zero the same bytes as zero. */
static struct weld_vertex
vertex_at(const struct reading *reading, uint32_t index)
{
	const struct aiMesh *source = reading->source;
	struct weld_vertex vertex = {.origin = origin_of(reading, index), .source = index};

	vec3_store_floats(vertex.place,
	                  vec3_add(assimp_vector(source->mVertices[index]), vec3(0, 0, 0)));
	if (reading->weld.has_normals &&
	    isfinite(vec3_length(assimp_vector(source->mNormals[index]))))
		vec3_store_floats(vertex.normal, assimp_vector(source->mNormals[index]));
	if (source->mTextureCoords[0])
		store_uv(reading, vertex.uv, source->mTextureCoords[0][index].x,
		         source->mTextureCoords[0][index].y);
	if (source->mColors[0]) {
		const struct aiColor4D color = source->mColors[0][index];

		store_color(vertex.color,
		            vec3_scale(vec3(color.r, color.g, color.b), reading->color_scale));
	}
	if (reading->model->format == MODEL_OBJ)
		restore_obj_vertex(reading->model->mended, &vertex);
	return vertex;
}

/* Floats that hold colours run to 1, or in some files to 255. */
static double
find_color_scale(const struct aiMesh *source)
{
	for (size_t i = 0; source->mColors[0] && i < source->mNumVertices; i++)
		if (source->mColors[0][i].r + source->mColors[0][i].g + source->mColors[0][i].b > 6)
			return 1.0 / 255;
	return 1;
}

static bool
open_obj_slots(struct reading *reading, bool keeps_all, struct error *err)
{
	const struct mended *mended = reading->model->mended;
	uint32_t lowest = keeps_all ? 0 : UINT32_MAX,
		 highest = keeps_all ? (uint32_t)(mended->places.count / 3 - 1) : 0;

	for (uint32_t i = 0; i < reading->source->mNumVertices; i++) {
		const uint32_t origin = origin_of(reading, i);

		lowest = origin < lowest ? origin : lowest;
		highest = origin > highest ? origin : highest;
	}
	if (!weld_open_slots(&reading->weld, lowest, highest - lowest + 1, err))
		return false;
	for (size_t i = 0; keeps_all && i < reading->weld.slots; i++)
		restore_obj_vertex(mended, &reading->weld.vertices.items[i]);
	return true;
}

static bool
open_ply_slots(struct reading *reading, struct error *err)
{
	if (!weld_open_slots(&reading->weld, 0, reading->source->mNumVertices, err))
		return false;
	for (uint32_t i = 0; i < reading->weld.slots; i++) {
		reading->weld.vertices.items[i] = vertex_at(reading, i);
		reading->weld.vertices.items[i].source = WELD_UNUSED;
	}
	return true;
}

static bool
add_faces(struct reading *reading, struct error *err)
{
	const struct aiMesh *source = reading->source;
	const float *uvs = reading->model->mended->corner_uvs.items;

	for (size_t i = 0; source->mFaces && i < source->mNumFaces; i++) {
		for (size_t j = 0; j < source->mFaces[i].mNumIndices; j++) {
			if (source->mFaces[i].mIndices[j] >= source->mNumVertices)
				return error_set(err,
				                 "a face names a vertex that it does not have");
			struct weld_vertex corner =
				vertex_at(reading, source->mFaces[i].mIndices[j]);
			if (uvs) {
				store_uv(reading, corner.uv, uvs[0], uvs[1]);
				uvs += 2;
			}
			if (!isfinite(vec3_length(vec3_load_floats(corner.place)) + corner.uv[0] +
			              corner.uv[1]))
				return error_set(err, "a vertex is not finite");
			if (!weld_add_corner(&reading->weld, &corner, err))
				return false;
		}
		if (!weld_end_face(&reading->weld, err))
			return false;
	}
	return true;
}

/* An STL is facets by nature. In a sequence, shading must not flicker as the shape changes. */
static enum weld_shading
choose_shading(const struct assimp *model, const struct thing *mesh)
{
	const struct thing *before =
		model->params->before ? scene_find(model->params->before, mesh->name) : NULL;

	if (before && before->kind == KIND_MESH)
		return thing_int(before, KEY_SMOOTH) ? WELD_SMOOTH : WELD_FLAT;
	return model->format == MODEL_STL ? WELD_FLAT : WELD_BY_SHAPE;
}

/* Vertices that no face has are kept where the file is one mesh, so that the numbers match. */
static bool
build(struct assimp *model, struct reading *reading, struct thing *mesh, struct error *err)
{
	const bool keeps_all = model->format != MODEL_OBJ || model->source->mNumMeshes == 1;

	if ((model->format == MODEL_OBJ && !open_obj_slots(reading, keeps_all, err)) ||
	    (model->format == MODEL_PLY && !open_ply_slots(reading, err)) ||
	    !add_faces(reading, err))
		return false;
	const bool smooth = weld_shade(&reading->weld, choose_shading(model, mesh), err);
	model->triangle_count += reading->weld.faces.count / 3;
	return assimp_dress(model, reading->source, mesh, err) &&
	       (!smooth || scene_set_real(model->scene, mesh, KEY_SMOOTH, 1, err)) &&
	       (keeps_all || weld_drop_unused(&reading->weld, err)) &&
	       weld_store(&reading->weld, model->scene, mesh, err) &&
	       assimp_read_deformers(model, reading->source, &reading->weld, mesh, err);
}

bool
assimp_read_mesh(struct assimp *model, const struct aiMesh *source, struct thing *mesh,
                 struct error *err)
{
	if (source->mMaterialIndex >= model->source->mNumMaterials || !source->mVertices ||
	    source->mNumVertices == 0)
		return true;
	struct reading reading = {
		.model = model,
		.source = source,
		.finish = &model->materials[source->mMaterialIndex].finish,
		.marks = assimp_deformer_marks(source, err),
		.color_scale = find_color_scale(source),
		.weld = {.has_normals = source->mNormals && model->format != MODEL_STL,
	                 .has_uvs =
	                         source->mTextureCoords[0] || model->mended->corner_uvs.count > 0,
	                 .has_colors = source->mColors[0] || model->mended->colors.count > 0},
	};
	const bool built = reading.marks && build(model, &reading, mesh, err);

	free(reading.marks);
	weld_free(&reading.weld);
	return built || error_prefix(err, model->where, "mesh \"%.60s\": ", mesh->name);
}

/* The meshes of a glTF file. Each primitive becomes a mesh of ours. */
#include <string.h>

#include "formats/gltf_parts.h"

static size_t
count_vertices(const struct thing *mesh)
{
	return thing_array(mesh, KEY_VERTICES)->count / 3;
}

bool
gltf_read_attribute(struct gltf *gltf, struct gltf_value index, const struct thing *mesh,
                    enum array_type type, size_t width, struct array *array, struct error *err)
{
	if (!gltf_read_accessor(gltf, index, type, width, array, err))
		return false;
	if (array->count == width * count_vertices(mesh))
		return true;
	error_set(err, "%s has %zu elements, but there are %zu vertices", index.path,
	          array->count / width, count_vertices(mesh));
	array_free(array);
	return false;
}

/* The vertices in the order in which they are drawn. */
static bool
read_order(struct gltf *gltf, struct gltf_value primitive, size_t vertex_count, struct array *order,
           struct error *err)
{
	const struct gltf_value indices = gltf_get(primitive, "indices", err);

	if (indices.json)
		gltf_read_accessor(gltf, indices, ARRAY_INDICES, 1, order, err);
	else if (array_create(order, ARRAY_INDICES, vertex_count, err))
		for (size_t i = 0; i < vertex_count; i++)
			order->indices[i] = (uint32_t)i;
	for (size_t i = 0; i < order->count; i++)
		if (order->indices[i] >= vertex_count)
			return error_set(
				err, "%s names vertex %u, but there are only %zu, counted from 0",
				indices.path, order->indices[i], vertex_count);
	return !error_failed(err);
}

/* Every other triangle of a strip is turned over. Those that only join two strips are left out. */
static bool
unroll(struct array *order, bool is_fan, struct error *err)
{
	const uint32_t *at = order->indices;
	struct array faces;
	size_t used = 0;

	if (!array_create(&faces, ARRAY_INDICES, 3 * order->count, err))
		return false;
	for (size_t i = 0; i + 2 < order->count; i++) {
		const size_t odd = is_fan ? 0 : i % 2;
		const uint32_t face[] = {at[is_fan ? 0 : i], at[i + 1 + odd], at[i + 2 - odd]};

		if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) {
			memcpy(faces.indices + used, face, sizeof face);
			used += 3;
		}
	}
	faces.count = used;
	array_free(order);
	*order = faces;
	return true;
}

static size_t
mode_of(struct gltf_value primitive, struct error *err)
{
	const struct gltf_value value = gltf_get(primitive, "mode", err);
	const size_t mode = gltf_size(value, GLTF_TRIANGLES, err);

	if (mode > GLTF_TRIANGLE_FAN)
		error_set(err, "%s must be from 0 to %d", value.path, GLTF_TRIANGLE_FAN);
	return mode;
}

static bool
read_faces(struct gltf *gltf, struct gltf_value primitive, struct thing *mesh, struct error *err)
{
	const size_t mode = mode_of(primitive, err);
	struct array faces = {0};

	if (read_order(gltf, primitive, count_vertices(mesh), &faces, err) &&
	    mode != GLTF_TRIANGLES)
		unroll(&faces, mode == GLTF_TRIANGLE_FAN, err);
	if (faces.count % 3 != 0)
		error_set(err, "%s has %zu corners, not three for each triangle", primitive.path,
		          faces.count);
	return scene_set_array(gltf->scene, mesh, KEY_FACES, &faces, err);
}

/* A mesh of ours has one set, which is the one that the material's main map uses. */
static bool
read_uvs(struct gltf *gltf, struct gltf_value attributes, struct gltf_value material,
         struct thing *mesh, struct error *err)
{
	const struct gltf_mapping mapping = gltf_mapping_of(gltf_main_map(material, err), err);
	struct array uvs;
	char key[32];

	snprintf(key, sizeof key, "TEXCOORD_%zu", mapping.set);
	const struct gltf_value index = gltf_get(attributes, key, err);
	if (!index.json || !gltf_read_attribute(gltf, index, mesh, ARRAY_REALS, 2, &uvs, err))
		return !error_failed(err);
	for (float *uv = uvs.reals; uv < uvs.reals + uvs.count; uv += 2) {
		const struct vec3 moved = affine_point(&mapping.to_uv, vec3(uv[0], uv[1], 0));

		uv[0] = (float)moved.x;
		uv[1] = (float)moved.y;
	}
	return scene_set_array(gltf->scene, mesh, KEY_UVS, &uvs, err);
}

/* A colour may have a fourth number, its alpha, which is left out. */
static bool
read_triples(struct gltf *gltf, struct gltf_value index, struct thing *mesh, enum key key,
             struct error *err)
{
	struct array triples;

	if (!index.json)
		return !error_failed(err);
	const size_t width =
		key == KEY_COLORS && gltf_accessor_width(gltf, index, err) == 4 ? 4 : 3;
	if (!gltf_read_attribute(gltf, index, mesh, ARRAY_REALS, width, &triples, err))
		return false;
	triples.count = 3 * count_vertices(mesh);
	for (size_t i = 0; i < triples.count; i++)
		triples.reals[i] = triples.reals[i / 3 * width + i % 3];
	return scene_set_array(gltf->scene, mesh, key, &triples, err);
}

static bool
read_primitive(struct gltf *gltf, struct gltf_value node, struct gltf_value primitive,
               struct thing *mesh, struct error *err)
{
	const struct gltf_value attributes = gltf_get(primitive, "attributes", err);
	const struct gltf_value material = gltf_link(gltf, primitive, "material", "materials", err);
	const struct gltf_value skin = gltf_link(gltf, node, "skin", "skins", err);
	struct array vertices;

	return gltf_read_accessor(gltf, gltf_get(attributes, "POSITION", err), ARRAY_REALS, 3,
	                          &vertices, err) &&
	       scene_set_array(gltf->scene, mesh, KEY_VERTICES, &vertices, err) &&
	       read_faces(gltf, primitive, mesh, err) &&
	       read_triples(gltf, gltf_get(attributes, "NORMAL", err), mesh, KEY_NORMALS, err) &&
	       read_uvs(gltf, attributes, material, mesh, err) &&
	       read_triples(gltf, gltf_get(attributes, "COLOR_0", err), mesh, KEY_COLORS, err) &&
	       gltf_read_morphs(gltf, node, primitive, mesh, err) &&
	       (!skin.json || gltf_read_weights(gltf, skin, attributes, mesh, err)) &&
	       (!material.json || scene_set_target(gltf->scene, mesh, KEY_MATERIAL,
	                                           gltf_read_material(gltf, material, err), err));
}

static bool
has_surface(struct gltf *gltf, struct gltf_value primitive, struct error *err)
{
	const struct gltf_value attributes = gltf_require(primitive, "attributes", err);
	const bool is_lines = mode_of(primitive, err) < GLTF_TRIANGLES;

	if (is_lines && !gltf->warned_of_lines)
		error_warn(err, gltf->where, "its points and lines are left out");
	gltf->warned_of_lines |= is_lines;
	return !is_lines && gltf_get(attributes, "POSITION", err).json && !error_failed(err);
}

/* Our skin would find weights for a mesh that has none, so it goes only over those that do. */
static bool
add_skins(struct gltf *gltf, struct gltf_value skin, struct thing *holder, size_t first,
          struct error *err)
{
	const size_t end = gltf->scene->things.count;
	bool all_weighted = true;

	for (int round = 0; round < 2; round++)
		for (size_t i = first; i < end && !error_failed(err); i++) {
			const struct thing *mesh = gltf->scene->things.items[i];

			if (mesh->kind == KIND_MESH && !thing_find(mesh, KEY_BONES))
				all_weighted = false;
			else if (mesh->kind == KIND_MESH && round == 1 && !all_weighted)
				gltf_read_skin(gltf, skin, mesh, err);
		}
	return all_weighted ? gltf_read_skin(gltf, skin, holder, err) : !error_failed(err);
}

/* One mesh, or a group of them; NULL if there is nothing to show. */
static struct thing *
read_primitives(struct gltf *gltf, struct gltf_value node, struct gltf_value mesh,
                struct error *err)
{
	const struct gltf_value primitives = gltf_require(mesh, "primitives", err);
	const bool is_group = gltf_count(primitives, err) > 1;
	struct thing *holder = NULL;

	for (size_t i = 0; i < gltf_count(primitives, err); i++) {
		if (!has_surface(gltf, gltf_at(primitives, i), err))
			continue;
		if (is_group && !holder)
			holder = gltf_declare(gltf, KIND_NODE, mesh, err);
		struct thing *part = gltf_declare(gltf, KIND_MESH, mesh, err);
		if (is_group)
			scene_set_target(gltf->scene, part, KEY_PARENT, holder, err);
		else
			holder = part;
		if (!error_failed(err))
			read_primitive(gltf, node, gltf_at(primitives, i), part, err);
	}
	return error_failed(err) ? NULL : holder;
}

bool
gltf_read_mesh(struct gltf *gltf, struct gltf_value node, struct error *err)
{
	const struct gltf_value mesh = gltf_link(gltf, node, "mesh", "meshes", err);
	const struct gltf_value skin = gltf_link(gltf, node, "skin", "skins", err);
	const struct gltf_node *carrier = &gltf->nodes.items[node.index];
	const size_t first = gltf->scene->things.count;

	if (!mesh.json)
		return !error_failed(err);
	struct thing **original = &gltf->meshes.items[mesh.index];
	const bool is_copy = *original && !skin.json;
	struct thing *holder = is_copy ? gltf_declare(gltf, KIND_INSTANCE, mesh, err)
	                               : read_primitives(gltf, node, mesh, err);
	if (!holder || !scene_set_target(gltf->scene, holder, KEY_PARENT, carrier->thing, err))
		return !error_failed(err);
	if (is_copy)
		return scene_set_target(gltf->scene, holder, KEY_OF, *original, err);
	if (skin.json)
		return add_skins(gltf, skin, holder, first, err);

	/* Morph weights belong to the node, so a mesh that has targets cannot be shared. */
	if (carrier->target_count == 0)
		*original = holder;
	return true;
}

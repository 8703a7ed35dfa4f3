/* The arrays of a glTF primitive: its vertices, morph targets and skin. */
#include "formats/export_gltf.h"
#include "math/order.h"
#include "scene/form.h"

const struct thing *
rigging_next_morph(const struct rigging *rigging, const struct thing *shape,
                   const struct thing *previous)
{
	const struct thing *next = rigging->has_morphs ? form_next_deformer(shape, previous) : NULL;

	return next && next->kind == KIND_MORPH ? next : NULL;
}

/* Ends the view being written as an attribute of a primitive or a target. */
static int
end_attribute(struct gltf_document *document, json_t *attributes, const char *name,
              enum gltf_component component, size_t width, struct error *err)
{
	const int accessor = gltf_end_accessor(
		document, (struct gltf_layout){component, width, GLTF_VERTEX_BUFFER}, err);

	gltf_put(attributes, name, json_integer(accessor), err);
	return accessor;
}

/* NULL stands for zeros. */
static void
add_places(struct gltf_document *document, json_t *attributes, const float *places, size_t count,
           struct error *err)
{
	static const float origin[3] = {0};
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < count; i++) {
		const float *place = places ? places + 3 * i : origin;

		box = bounds_add(box, vec3_load_floats(place));
		gltf_add_floats(document, place, 3, err);
	}
	gltf_bound(document, end_attribute(document, attributes, "POSITION", GLTF_FLOAT, 3, err),
	           (const double[]){box.low.x, box.low.y, box.low.z},
	           (const double[]){box.high.x, box.high.y, box.high.z}, 3, err);
}

static void
add_normals(struct gltf_document *document, json_t *attributes, const struct mesh *mesh,
            struct error *err)
{
	float normal[3];

	for (size_t i = 0; i < mesh->vertex_count; i++) {
		vec3_store_floats(normal,
		                  vec3_unit(vec3_load_floats(mesh->normals + 3 * i), vec3_axis(1)));
		gltf_add_floats(document, normal, 3, err);
	}
	end_attribute(document, attributes, "NORMAL", GLTF_FLOAT, 3, err);
}

/* Their v runs downward. */
static void
add_uvs(struct gltf_document *document, json_t *attributes, const struct mesh *mesh,
        struct error *err)
{
	for (size_t i = 0; i < mesh->vertex_count; i++)
		gltf_add_floats(document,
		                (const float[]){mesh->uvs[2 * i], 1 - mesh->uvs[2 * i + 1]}, 2,
		                err);
	end_attribute(document, attributes, "TEXCOORD_0", GLTF_FLOAT, 2, err);
}

static int
add_faces(struct gltf_document *document, const struct mesh *mesh, struct error *err)
{
	const bool is_small = mesh->vertex_count < UINT16_MAX;
	const struct gltf_layout layout = {is_small ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT, 1,
	                                   GLTF_INDEX_BUFFER};

	for (size_t i = 0; i < 3 * mesh->face_count; i++)
		gltf_add_whole(document, mesh->faces[i], is_small ? 2 : 4, err);
	return gltf_end_accessor(document, layout, err);
}

void
variant_add_target(struct gltf_writer *writer, struct variant *variant, const char *name,
                   const float *offsets, const float *normals, size_t vertex_count,
                   struct error *err)
{
	json_t *target = json_object();

	add_places(&writer->document, target, offsets, vertex_count, err);
	if (normals) {
		gltf_add_floats(&writer->document, normals, 3 * vertex_count, err);
		end_attribute(&writer->document, target, "NORMAL", GLTF_FLOAT, 3, err);
	}
	gltf_append(variant->primitive, "targets", target, err);
	gltf_append(variant->extras, "targetNames", json_string(name), err);
}

/* A morph's offsets for every vertex, in a new array; NULL if it has none. */
static float *
spread(const struct thing *morph, enum key key, size_t vertex_count, struct error *err)
{
	const struct array *given = thing_array(morph, key),
			   *indices = thing_array(morph, KEY_INDICES);
	float *all = given->count > 0 ? memory_new(3 * vertex_count, sizeof *all, err) : NULL;

	for (size_t i = 0; all && i < given->count; i++)
		all[indices->count > 0 ? 3 * (size_t)indices->indices[i / 3] + i % 3 : i] +=
			given->reals[i];
	return all;
}

static void
add_morph(struct gltf_writer *writer, struct variant *variant, const struct thing *morph,
          const struct mesh *mesh, struct error *err)
{
	float *offsets = spread(morph, KEY_OFFSETS, mesh->vertex_count, err);
	float *normals = mesh->normals ? spread(morph, KEY_NORMALS, mesh->vertex_count, err) : NULL;

	variant_add_target(writer, variant, morph->name, offsets, normals, mesh->vertex_count, err);
	if (list_push(&variant->targets, (struct target){.reach = 1}, err))
		variant->own_target_count++;
	free(offsets);
	free(normals);
}

struct influence {
	uint32_t bone;
	float weight;
};

static int
heaviest_first(const void *first, const void *second)
{
	const struct influence *a = first, *b = second;

	return order_then(ORDER(b->weight, a->weight), ORDER(a->bone, b->bone));
}

/*
 * Fills a zeroed row with a vertex's influences: each bone once, summing to 1, and the heaviest
 * first for players that take only four. One with no weight goes to the spare bone, and gives true.
 */
static bool
tidy_row(struct influence *row, const struct influences *given, size_t vertex, uint32_t spare)
{
	const uint32_t *bones = given->bones + vertex * given->width;
	const float *weights = given->weights + vertex * given->width;
	size_t count = 0;
	double total = 0;

	for (size_t i = 0; i < given->width; i++)
		total += weights[i];
	for (size_t i = 0; total > 0 && i < given->width; i++) {
		size_t place = 0;

		while (place < count && row[place].bone != bones[i])
			place++;
		if (weights[i] == 0)
			continue;
		row[place] = (struct influence){bones[i],
		                                row[place].weight + (float)(weights[i] / total)};
		count += place == count;
	}
	qsort(row, count, sizeof *row, heaviest_first);
	if (count == 0)
		row[0] = (struct influence){spare, 1};
	return count == 0;
}

static void
add_set(struct gltf_document *document, json_t *attributes, const struct influence *rows,
        size_t vertex_count, size_t width, size_t set, struct error *err)
{
	char name[32];

	rows += set * GLTF_SET_WIDTH;
	for (size_t i = 0; i < vertex_count * GLTF_SET_WIDTH; i++)
		gltf_add_whole(document, rows[i / GLTF_SET_WIDTH * width + i % GLTF_SET_WIDTH].bone,
		               2, err);
	snprintf(name, sizeof name, "JOINTS_%zu", set);
	end_attribute(document, attributes, name, GLTF_UNSIGNED_SHORT, GLTF_SET_WIDTH, err);
	for (size_t i = 0; i < vertex_count * GLTF_SET_WIDTH; i++)
		gltf_add_floats(document,
		                &rows[i / GLTF_SET_WIDTH * width + i % GLTF_SET_WIDTH].weight, 1,
		                err);
	snprintf(name, sizeof name, "WEIGHTS_%zu", set);
	end_attribute(document, attributes, name, GLTF_FLOAT, GLTF_SET_WIDTH, err);
}

/* Returns whether the spare bone is needed. */
static bool
add_influences(struct gltf_document *document, json_t *attributes, const struct influences *given,
               size_t vertex_count, uint32_t spare, struct error *err)
{
	const size_t sets = (given->width + GLTF_SET_WIDTH - 1) / GLTF_SET_WIDTH,
		     width = sets * GLTF_SET_WIDTH;
	struct influence *rows = memory_new(vertex_count, width * sizeof *rows, err);
	bool needs_spare = false;

	for (size_t i = 0; rows && i < vertex_count; i++)
		needs_spare |= tidy_row(rows + i * width, given, i, spare);
	for (size_t set = 0; rows && set < sets; set++)
		add_set(document, attributes, rows, vertex_count, width, set, err);
	free(rows);
	return needs_spare;
}

static void
add_joint(struct gltf_writer *writer, struct variant *variant, const struct thing *joint,
          struct affine bind, struct error *err)
{
	struct slot *slot = writer->originals.items[joint->index];
	const struct vec3 columns[] = {bind.x, bind.y, bind.z, bind.origin};

	for (int i = 0; i < 4; i++) {
		float column[4] = {[3] = i == 3};

		vec3_store_floats(column, columns[i]);
		gltf_add_floats(&writer->document, column, 4, err);
	}
	slot_use(slot);
	slot->is_in_skin = true;
	(void)list_push(&variant->joints, slot, err);
}

/* Vertices that no joint moves stay with the shape's own node, which joins the skin for them. */
static void
add_skin(struct gltf_writer *writer, struct variant *variant, const struct thing *shape,
         size_t vertex_count, const struct rigging *rigging, struct error *err)
{
	json_t *attributes = json_object_get(variant->primitive, "attributes");
	const float *binds = thing_reals(rigging->skin, KEY_BIND);
	size_t count;
	struct thing *const *joints = thing_targets(rigging->skin, KEY_JOINTS, &count);
	const bool needs_spare = add_influences(&writer->document, attributes, &rigging->influences,
	                                        vertex_count, (uint32_t)count, err);

	for (size_t i = 0; i < count; i++) {
		const struct affine own = affine_load_floats(binds + 12 * i);

		add_joint(writer, variant, joints[i], affine_mul(&own, &rigging->into), err);
	}
	if (needs_spare)
		add_joint(writer, variant, shape, AFFINE_IDENTITY, err);
	variant->bind =
		gltf_end_accessor(&writer->document, (struct gltf_layout){GLTF_FLOAT, 16, 0}, err);
	if (thing_int(rigging->skin, KEY_METHOD) == SKIN_DUAL)
		exporter_lose(writer->exporter, LOSS_DUAL_SKIN, rigging->skin->name, err);
}

void
variant_write(struct gltf_writer *writer, struct variant *variant, const struct thing *shape,
              const struct mesh *mesh, const struct rigging *rigging, struct error *err)
{
	struct gltf_document *document = &writer->document;

	variant->primitive =
		json_pack("{s{}si}", "attributes", "indices", add_faces(document, mesh, err));
	variant->has_uvs = mesh->uvs != NULL;
	variant->extras = json_object();
	variant->meshes = json_object();
	json_t *attributes = json_object_get(variant->primitive, "attributes");

	add_places(document, attributes, mesh->vertices, mesh->vertex_count, err);
	if (mesh->normals)
		add_normals(document, attributes, mesh, err);
	if (mesh->uvs)
		add_uvs(document, attributes, mesh, err);
	if (mesh->colors) {
		gltf_add_floats(document, mesh->colors, 3 * mesh->vertex_count, err);
		end_attribute(document, attributes, "COLOR_0", GLTF_FLOAT, 3, err);
	}
	for (const struct thing *morph = NULL; (morph = rigging_next_morph(rigging, shape, morph));)
		add_morph(writer, variant, morph, mesh, err);
	if (rigging->skin)
		add_skin(writer, variant, shape, mesh->vertex_count, rigging, err);
}

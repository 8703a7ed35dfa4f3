/* Following a shape from frame to frame, to tell glTF how it changes. */
#include <string.h>

#include "formats/export_gltf.h"
#include "scene/form.h"

/* A shape may go back to this many earlier variants, whose bases stay in memory. */
enum { LIVE_VARIANTS = 4 };

/* How far a vertex may be off, as a share of the shape's size, and how far a unit normal. */
#define PLACE_TOLERANCE 1e-4
#define NORMAL_TOLERANCE 0.02

/* glTF morphs and then skins, and nothing else. A copy would need its own joints. */
static struct rigging
find_rigging(const struct thing *shape, const struct form *form, bool is_copy)
{
	struct rigging rigging = {
		.has_morphs = true, .skin = form->skin, .influences = form->influences};
	size_t joint_count;

	if (form_moves_itself(shape))
		return (struct rigging){0};
	for (const struct thing *next = NULL; (next = form_next_deformer(shape, next));)
		if (next->kind != KIND_MORPH && next->kind != KIND_SKIN)
			return (struct rigging){0};
	if (!form->skin)
		return (struct rigging){.has_morphs = true};
	thing_targets(form->skin, KEY_JOINTS, &joint_count);
	if (is_copy || joint_count >= UINT16_MAX ||
	    !form_map_into(shape, form->skin, &rigging.into))
		return (struct rigging){0};
	return rigging;
}

/* FNV-1a. */
static uint64_t
hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
	for (size_t i = 0; bytes && i < count; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
	return hash;
}

static uint64_t
hash_number(uint64_t hash, uint64_t number)
{
	return hash_bytes(hash, &number, sizeof number);
}

static uint64_t
hash_stamp(uint64_t hash, const struct thing *thing, enum key key)
{
	return hash_number(hash, thing_stamp(thing, key));
}

static uint64_t
hash_skin(uint64_t hash, const struct gltf_writer *writer, const struct form *form,
          const struct rigging *rigging)
{
	const size_t count = form->rest.vertex_count * rigging->influences.width;
	size_t joint_count;
	struct thing *const *joints = thing_targets(rigging->skin, KEY_JOINTS, &joint_count);

	for (size_t i = 0; i < joint_count; i++)
		hash = hash_number(hash, (uintptr_t)writer->originals.items[joints[i]->index]);
	hash = hash_bytes(hash, rigging->influences.bones, count * sizeof(uint32_t));
	hash = hash_bytes(hash, rigging->influences.weights, count * sizeof(float));
	hash = hash_bytes(hash, &rigging->into, sizeof rigging->into);
	return hash_stamp(hash, rigging->skin, KEY_BIND);
}

/* Tells all that morph targets cannot change. */
static uint64_t
signature_of(const struct gltf_writer *writer, const struct thing *shape, const struct mesh *mesh,
             const struct rigging *rigging)
{
	uint64_t hash = hash_number(0xcbf29ce484222325, 2 * mesh->vertex_count + !mesh->normals);

	hash = hash_bytes(hash, mesh->faces, 3 * mesh->face_count * sizeof(uint32_t));
	hash = hash_stamp(hash_stamp(hash, shape, KEY_UVS), shape, KEY_COLORS);
	for (const struct thing *morph = NULL;
	     (morph = rigging_next_morph(rigging, shape, morph));) {
		hash = hash_stamp(hash_number(hash, morph->id), morph, KEY_OFFSETS);
		hash = hash_stamp(hash_stamp(hash, morph, KEY_NORMALS), morph, KEY_INDICES);
	}
	return rigging->skin ? hash_skin(hash, writer, shape->form, rigging) : hash;
}

/* Lays the normals after the places, as the one row of numbers that a basis works on. */
static bool
join_points(struct mesh_buffer *points, float normal_scale, struct error *err)
{
	const size_t count = points->vertices.count;

	if (!list_reserve(&points->vertices, count + points->normals.count, err))
		return false;
	for (size_t i = 0; i < points->normals.count; i++)
		points->vertices.items[count + i] = points->normals.items[i] * normal_scale;
	return true;
}

static void
open_basis(struct gltf_writer *writer, struct variant *variant, const struct mesh *mesh,
           struct error *err)
{
	const struct shape shape = {SHAPE_MESH, .mesh = *mesh};
	const struct bounds box = shape_bounds(&shape, &AFFINE_IDENTITY);
	const double tolerance = PLACE_TOLERANCE * fmax(vec3_length(bounds_size(box)),
	                                                0.01 * vec3_length(box.high) + 1e-6);
	struct mesh_buffer *points = &writer->points;

	variant->normal_scale = mesh->normals ? (float)(tolerance / NORMAL_TOLERANCE) : 0;
	variant->basis = memory_new(1, sizeof *variant->basis, err);
	if (variant->basis && join_points(points, variant->normal_scale, err))
		morph_basis_open(variant->basis, points->vertices.items,
		                 points->vertices.count + points->normals.count, (float)tolerance,
		                 err);
}

/* Each target is stretched to the most that it was used, which keeps its weights within 1. */
static void
retire(struct gltf_writer *writer, const struct figure *figure, struct variant *variant,
       struct error *err)
{
	struct morph_basis *basis = variant->basis;
	char name[32];

	for (size_t t = 0; basis && t < basis->targets.count && !error_failed(err); t++) {
		const double reach = variant->targets.items[variant->own_target_count + t].reach;
		const size_t places = variant->normal_scale > 0 ? basis->size / 2 : basis->size;
		float *offsets = basis->targets.items[t];

		for (size_t i = 0; i < basis->size; i++)
			offsets[i] *= (float)(i < places ? reach : reach / variant->normal_scale);
		snprintf(name, sizeof name, "change%zu", t);
		variant_add_target(writer, variant, name, offsets,
		                   places < basis->size ? offsets + places : NULL, places / 3, err);
	}
	if (basis && basis->is_short && !error_failed(err))
		exporter_lose(writer->exporter, LOSS_DETAIL, figure->name, err);
	if (basis)
		morph_basis_free(basis);
	free(basis);
	variant->basis = NULL;
}

/* Brings the live variant that has this signature to the end of the list; NULL if there is none. */
static struct variant *
recall(struct figure *figure, uint64_t signature)
{
	struct variant **variants = figure->variants.items;

	for (size_t i = figure->variants.count; i-- > 0 && variants[i]->basis;)
		if (variants[i]->signature == signature) {
			struct variant *found = variants[i];

			memmove(variants + i, variants + i + 1,
			        (figure->variants.count - 1 - i) * sizeof *variants);
			return variants[figure->variants.count - 1] = found;
		}
	return NULL;
}

static struct variant *
add_variant(struct gltf_writer *writer, struct figure *figure, uint64_t signature,
            struct error *err)
{
	const size_t count = figure->variants.count;
	struct variant *variant = list_reserve(&figure->variants, count + 1, err)
	                                  ? memory_new(1, sizeof *variant, err)
	                                  : NULL;

	if (!variant)
		return NULL;
	*variant = (struct variant){.signature = signature,
	                            .name = figure->name,
	                            .skin = NO_INDEX,
	                            .weights_sampler = NO_INDEX};
	figure->variants.items[figure->variants.count++] = variant;
	if (count >= LIVE_VARIANTS)
		retire(writer, figure, figure->variants.items[count - LIVE_VARIANTS], err);
	return variant;
}

/* A target that is found during the clip had no weight before. */
static void
note_found_weights(struct gltf_writer *writer, struct variant *variant, struct error *err)
{
	for (size_t t = 0; t < variant->basis->targets.count; t++) {
		const size_t place = variant->own_target_count + t;
		const double weight = variant->basis->weights[t];

		if (place == variant->targets.count &&
		    !(list_push(&variant->targets, (struct target){0}, err) &&
		      history_note(&variant->targets.items[place].weight, &writer->changes,
		                   (struct change){0}, err)))
			return;
		struct target *target = &variant->targets.items[place];
		target->reach = fmax(target->reach, fabs(weight));
		gltf_note(writer, &target->weight, &weight, 1, err);
	}
}

static void
note_weights(struct gltf_writer *writer, struct variant *variant, const struct thing *shape,
             const struct rigging *rigging, struct error *err)
{
	struct target *target = variant->targets.items;

	for (const struct thing *morph = NULL;
	     (morph = rigging_next_morph(rigging, shape, morph));) {
		const double weight = thing_int(morph, KEY_VISIBLE) * thing_real(morph, KEY_WEIGHT);

		gltf_note(writer, &target++->weight, &weight, 1, err);
	}
	if (join_points(&writer->points, variant->normal_scale, err) &&
	    morph_basis_fit(variant->basis, writer->points.vertices.items, err))
		note_found_weights(writer, variant, err);
}

static struct variant *
latest(const struct figure *figure)
{
	return figure->variants.count > 0 ? figure->variants.items[figure->variants.count - 1]
	                                  : NULL;
}

/* A skinned node cannot be scaled away, so its variant can never give way to another. */
static void
update(struct gltf_writer *writer, struct figure *figure, const struct thing *shape,
       const struct rigging *rigging, struct error *err)
{
	struct mesh mesh = rigging->has_morphs ? shape->form->rest : shape->form->mesh;

	if (!export_copy_points(&writer->points, &mesh, err))
		return;
	mesh.normals = mesh_buffer_view(&writer->points).normals;
	const uint64_t signature = signature_of(writer, shape, &mesh, rigging);
	struct variant *variant = latest(figure);

	if (variant && variant->joints.count > 0 && variant->signature != signature) {
		exporter_lose(writer->exporter, LOSS_SKIN_CHANGE, shape->name, err);
		return;
	}
	variant = recall(figure, signature);
	if (!variant && (variant = add_variant(writer, figure, signature, err))) {
		variant_write(writer, variant, shape, &mesh, rigging, err);
		open_basis(writer, variant, &mesh, err);
	}
	if (variant && !error_failed(err))
		note_weights(writer, variant, shape, rigging, err);
}

struct variant *
figure_follow(struct gltf_writer *writer, struct thing *shape, bool is_copy, struct error *err)
{
	const struct form *form = form_evaluate(shape, err);
	bool is_new;

	if (!form || form->rest.face_count == 0)
		return NULL;
	struct figure *figure = registry_require(&writer->figures, shape->id, is_copy && form->skin,
	                                         sizeof *figure, &is_new, err);
	if (figure && is_new)
		*figure = (struct figure){.name = memory_copy_text(shape->name, err),
		                          .id = shape->id};
	if (!figure || error_failed(err))
		return NULL;
	if (figure->stamp != form->stamp) {
		const struct rigging rigging = find_rigging(shape, form, is_copy);

		update(writer, figure, shape, &rigging, err);
	}
	figure->stamp = form->stamp;
	return error_failed(err) ? NULL : latest(figure);
}

void
figures_retire(struct gltf_writer *writer, bool all, struct error *err)
{
	for (size_t i = 0; i < writer->figures.items.count && !error_failed(err); i++) {
		const struct figure *figure = writer->figures.items.items[i];

		if (!latest(figure)->basis)
			continue;
		const struct thing *shape = scene_find(writer->exporter->scene, figure->name);
		if (all || !shape || shape->id != figure->id)
			for (size_t j = 0; j < figure->variants.count; j++)
				retire(writer, figure, figure->variants.items[j], err);
	}
}

static void
variant_destroy(struct variant *variant)
{
	for (size_t i = 0; i < variant->targets.count; i++)
		history_free(&variant->targets.items[i].weight);
	if (variant->basis)
		morph_basis_free(variant->basis);
	free(variant->basis);
	list_free(&variant->targets);
	list_free(&variant->joints);
	json_decref(variant->primitive);
	json_decref(variant->extras);
	json_decref(variant->meshes);
	free(variant);
}

void
figure_clear(struct figure *figure)
{
	for (size_t i = 0; i < figure->variants.count; i++)
		variant_destroy(figure->variants.items[i]);
	list_free(&figure->variants);
	free(figure->name);
}

#include "collide/exhibit.h"

#include "math/order.h"
#include "scene/mirror.h"
#include "scene/settle.h"
#include "volume/facets.h"

struct showpiece {
	uint64_t id; /* of the object */
	struct thing *mesh;
};

struct drawing {
	struct exhibit *exhibit;
	const struct part *part;
	int count;
	struct error *err;
};

bool
exhibit_open(struct exhibit *exhibit, const struct scene *original, struct error *err)
{
	struct scene *scene = &exhibit->scene;

	scene_init(scene);
	exhibit->material = scene_declare(scene, KIND_MATERIAL, "collide/volumes", NOWHERE, err);
	return scene_set_vector(scene, exhibit->material, KEY_COLOR, vec3(1, 1, 1), err) &&
	       mirror_keys(scene, &scene->world, &original->world, NULL, 0, err) &&
	       mirror_keys(scene, &scene->clip, &original->clip, NULL, 0, err) &&
	       scene_settle(scene, err);
}

/* Neighbours often have sides in one plane, which would flicker unless their sizes differed. */
static void
swell(float *vertices, size_t count, double share)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < count; i += 3)
		box = bounds_add(box, vec3_load_floats(vertices + i));
	for (size_t i = 0; i < count; i += 3)
		vec3_store_floats(
			vertices + i,
			vec3_mix(bounds_centre(box), vec3_load_floats(vertices + i), 1 + share));
}

/* Hues a golden angle apart, so that neighbours differ. */
static bool
draw_volume(void *context, const union volume *volume)
{
	struct drawing *drawing = context;
	struct mesh_buffer *facets = &drawing->exhibit->facets;
	const double turn = fmod(0.381966 * drawing->count++, 1), hue = 2 * M_PI * turn + 3.6;
	const size_t first = facets->colors.count;

	if (!volume_add_facets(facets, volume, drawing->part->shell->tree.kind,
	                       &drawing->part->world, drawing->err) ||
	    !list_reserve(&facets->colors, facets->vertices.count, drawing->err))
		return false;
	swell(facets->vertices.items + first, facets->vertices.count - first, 0.01 * turn);
	for (size_t i = first; i < facets->vertices.count; i++)
		facets->colors.items[i] =
			(float)(0.42 + 0.3 * cos(hue - 2 * M_PI * (double)(i % 3) / 3));
	facets->colors.count = facets->vertices.count;
	return true;
}

static bool
draw_object(struct exhibit *exhibit, const struct roster *roster, const struct object *object,
            struct thing *mesh, struct error *err)
{
	const struct mesh_buffer *facets = &exhibit->facets;
	struct drawing drawing = {exhibit, .err = err};
	struct scene *scene = &exhibit->scene;

	mesh_buffer_clear(&exhibit->facets);
	for (size_t i = 0; i < object->count; i++) {
		drawing.part = &roster->now.parts.items[object->first + i];

		struct shell *shell = drawing.part->shell;

		if (shell &&
		    !(shell_prepare(shell, err) &&
		      hierarchy_level(&shell->tree, exhibit->level, draw_volume, &drawing)))
			return false;
	}
	scene_set_reals(scene, mesh, KEY_VERTICES, facets->vertices.items, facets->vertices.count,
	                err);
	scene_set_indices(scene, mesh, KEY_FACES, facets->faces.items, facets->faces.count, err);
	scene_set_reals(scene, mesh, KEY_COLORS, facets->colors.items, facets->colors.count, err);
	scene_set_real(scene, mesh, KEY_SMOOTH, roster->params.volume == VOLUME_SPHERE, err);
	return scene_set_target(scene, mesh, KEY_MATERIAL, exhibit->material, err);
}

static struct thing *
declare_mesh(struct exhibit *exhibit, const struct object *object, struct error *err)
{
	char *name = value_scoped_name(object->owner->name, "/volumes", err);
	struct thing *mesh =
		name ? scene_declare_unique(&exhibit->scene, KIND_MESH, name, err) : NULL;

	free(name);
	return mesh;
}

static int
by_id(const void *id, const void *object)
{
	return ORDER(*(const uint64_t *)id, ((const struct object *)object)->id);
}

/* Leaves in `spare` those whose objects are still there. */
static bool
drop_departed(struct exhibit *exhibit, const struct roster_frame *now, struct error *err)
{
	exhibit->spare.count = 0;
	for (size_t i = 0; i < exhibit->shown.count; i++) {
		const struct showpiece piece = exhibit->shown.items[i];
		const struct object *object =
			now->objects.count > 0 ? bsearch(&piece.id, now->objects.items,
		                                         now->objects.count, sizeof *object, by_id)
					       : NULL;

		if (!(object && object->has_mesh ? list_push(&exhibit->spare, piece, err)
		                                 : scene_drop(&exhibit->scene, piece.mesh, err)))
			return false;
	}
	exhibit->shown.count = 0;
	return true;
}

bool
exhibit_update(struct exhibit *exhibit, const struct scene *original, const struct roster *roster,
               struct error *err)
{
	if (original->framed)
		scene_begin_frame(&exhibit->scene, original->frame, original->cut);
	if (!drop_departed(exhibit, &roster->now, err))
		return false;
	for (size_t i = 0, kept = 0; i < roster->now.objects.count; i++) {
		const struct object *object = &roster->now.objects.items[i];

		if (!object->has_mesh)
			continue;

		const bool is_new =
			kept == exhibit->spare.count || exhibit->spare.items[kept].id != object->id;
		const struct showpiece piece = {object->id,
		                                is_new ? declare_mesh(exhibit, object, err)
		                                       : exhibit->spare.items[kept++].mesh};

		if (!piece.mesh || !list_push(&exhibit->shown, piece, err) ||
		    ((is_new || object->has_changed) &&
		     !draw_object(exhibit, roster, object, piece.mesh, err)))
			return false;
	}
	return scene_settle(&exhibit->scene, err);
}

void
exhibit_free(struct exhibit *exhibit)
{
	scene_free(&exhibit->scene);
	list_free(&exhibit->shown);
	list_free(&exhibit->spare);
	mesh_buffer_free(&exhibit->facets);
}

#include "stage/strobe.h"

#include "paint/finish.h"
#include "paint/palette.h"
#include "scene/cloud.h"
#include "scene/form.h"
#include "scene/mirror.h"
#include "scene/settle.h"

static const double usual_spacing = 0.5;
static const double palest = 0.6; /* the share of white in the first pose */
static const struct vec3 white = {0.85, 0.85, 0.85};

/* One frame's part in the still. */
struct exposure {
	struct scene *still;
	int number;
	double paleness;
	struct vec3 offset;
};

/* Scenery, textures and spectra keep their names; the subject's start with a number. */
static char *
name_in(const struct exposure *exposure, const struct thing *thing, struct error *err)
{
	struct buffer name = {0};

	if (exposure->number > 0 && thing->kind != KIND_TEXTURE && thing->kind != KIND_SPECTRUM)
		buffer_print(&name, "%d/", exposure->number);
	buffer_add_text(&name, thing->name);
	return buffer_take(&name, err);
}

/* A cloud's many copies of a node are numbered, as a search for free names would be quadratic. */
static char *
name_placement(const struct exposure *exposure, const struct placement *placement,
               struct error *err)
{
	char *plain = name_in(exposure, placement->node, err);
	struct buffer name = {0};

	if (!plain || !placement->is_in_crowd)
		return plain;
	buffer_print(&name, "%s.%zu", plain, placement->serial);
	free(plain);
	return buffer_take(&name, err);
}

/* Finds the copy of a material, a texture or a spectrum, or makes it. */
static struct thing *
copy_once(const struct exposure *exposure, const struct thing *thing, bool *is_new,
          struct error *err)
{
	char *name = name_in(exposure, thing, err);
	struct thing *copy = name ? scene_find(exposure->still, name) : NULL;

	*is_new = name && !copy;
	if (*is_new && (copy = scene_declare(exposure->still, thing->kind, name, NOWHERE, err)))
		mirror_keys(exposure->still, copy, thing, NULL, 0, err);
	free(name);
	return copy;
}

/* The textures and spectra of a material or a light. */
static void
copy_named(const struct exposure *exposure, const struct thing *thing, struct error *err)
{
	bool is_new;

	for (size_t i = 0; i < thing->values.count; i++) {
		const struct value *value = &thing->values.items[i];

		if (value->target &&
		    (value->spec->type == VALUE_TEXTURE || value->spec->type == VALUE_SPECTRUM))
			copy_once(exposure, value->target, &is_new, err);
	}
}

static const struct thing *
copy_material(const struct exposure *exposure, const struct thing *material, struct error *err)
{
	const struct thing *texture = thing_target(material, KEY_TEXTURE);
	const struct vec3 color = palette_rgb_color(material);
	bool is_new;
	struct thing *copy = copy_once(exposure, material, &is_new, err);

	/* A texture multiplies the colour, so only a glow can make it paler. */
	if (is_new && exposure->paleness > 0) {
		scene_unset(copy, KEY_SPECTRUM);
		scene_set_vector(
			exposure->still, copy, KEY_COLOR,
			vec3_mix(color, texture ? vec3(0, 0, 0) : white, exposure->paleness), err);
		if (texture)
			scene_set_vector(exposure->still, copy, KEY_EMIT,
			                 vec3_scale(white, 0.8 * exposure->paleness), err);
	}
	copy_named(exposure, material, err);
	return copy;
}

/* A shape that stands at a point of a cloud keeps that point's dye in a material of its own. */
static const struct thing *
dye_material(const struct exposure *exposure, const struct placement *placement,
             const struct thing *shape, struct error *err)
{
	const struct thing *material = placement->material;
	const struct dye *dye = &placement->dye;
	const struct vec3 color =
		vec3_mul(vec3_load_floats(dye->color), paintwork_base_color(placement));
	struct thing *own =
		scene_declare_print(exposure->still, KIND_MATERIAL, err, "%s/dye", shape->name);

	if (!own)
		return NULL;
	if (material) {
		copy_named(exposure, material, err);
		mirror_keys(exposure->still, own, material, NULL, 0, err);
	}
	scene_set_vector(exposure->still, own, KEY_COLOR,
	                 vec3_mix(color, white, exposure->paleness), err);
	if (dye->opacity < 1)
		scene_set_real(exposure->still, own, KEY_OPACITY,
		               dye->opacity * thing_real(own, KEY_OPACITY), err);
	if (dye->glow > 0)
		scene_set_vector(exposure->still, own, KEY_EMIT,
		                 vec3_step(palette_base_emit(own), color, dye->glow), err);
	return own;
}

static bool
is_square(const struct affine *map)
{
	const struct vec3 none = {0}, x = vec3_unit(map->x, none), y = vec3_unit(map->y, none),
			  z = vec3_unit(map->z, none);

	return fabs(vec3_dot(x, y)) + fabs(vec3_dot(y, z)) + fabs(vec3_dot(z, x)) < 1e-4;
}

static void
set_transform(struct scene *scene, struct thing *node, const struct affine *map, struct error *err)
{
	const struct quat turn = affine_rotation(map);
	const struct vec3 scale = {vec3_length(map->x), vec3_length(map->y),
	                           vec3_dot(map->z, quat_rotate(turn, vec3_axis(2)))};

	scene_set_vector(scene, node, KEY_POS, map->origin, err);
	scene_set_quat(scene, node, turn, err);
	scene_set_vector(scene, node, KEY_SCALE, scale, err);
}

/* Writes a shape out as the triangles that it has become. A shear goes into the vertices. */
static void
freeze(struct scene *scene, struct thing *copy, const struct mesh *mesh, struct affine *map,
       struct error *err)
{
	const bool is_sheared = !is_square(map);
	struct array vertices;

	if (array_create(&vertices, ARRAY_REALS, 3 * mesh->vertex_count, err))
		for (size_t i = 0; i < vertices.count; i += 3) {
			const struct vec3 point = vec3_load_floats(mesh->vertices + i);

			vec3_store_floats(vertices.reals + i,
			                  is_sheared ? affine_vector(map, point) : point);
		}
	scene_set_array(scene, copy, KEY_VERTICES, &vertices, err);
	scene_set_indices(scene, copy, KEY_FACES, mesh->faces, 3 * mesh->face_count, err);
	if (mesh->normals && !is_sheared)
		scene_set_reals(scene, copy, KEY_NORMALS, mesh->normals, 3 * mesh->vertex_count,
		                err);
	else if (mesh->normals || mesh->smooth)
		scene_set_real(scene, copy, KEY_SMOOTH, 1, err);
	if (mesh->uvs)
		scene_set_reals(scene, copy, KEY_UVS, mesh->uvs, 2 * mesh->vertex_count, err);
	if (mesh->colors)
		scene_set_reals(scene, copy, KEY_COLORS, mesh->colors, 3 * mesh->vertex_count, err);
	if (is_sheared)
		*map = affine_compose(map->origin, QUAT_IDENTITY, vec3(1, 1, 1));
}

/* The keys of a node's own kind, without those that place it or name other nodes. */
static void
copy_own_keys(struct scene *scene, struct thing *copy, const struct thing *node, struct error *err)
{
	mirror_keys(scene, copy, node, NULL, 0, err);
	for (const struct key_spec *spec = schema_node_keys; spec->name; spec++)
		scene_unset(copy, spec->key);
	for (const struct key_spec *spec = schema_kinds[node->kind].keys; spec->name; spec++)
		if (spec->type == VALUE_NODE || spec->type == VALUE_NODES)
			scene_unset(copy, spec->key);
	if (schema_is_cloud(node->kind))
		scene_unset(copy, KEY_OF);
	if (node->kind == KIND_LIGHT)
		scene_set_real(scene, copy, KEY_TYPE, thing_light_type(node), err);
}

static bool
copy_placement(const struct exposure *exposure, const struct placement *placement,
               struct error *err)
{
	struct thing *node = placement->node;
	const bool is_frozen =
		schema_is_shape(node->kind) &&
		(node->kind == KIND_MESH || form_is_needed(node) || !is_square(&placement->world));
	const struct form *form = is_frozen ? form_evaluate(node, err) : NULL;
	char *name = name_placement(exposure, placement, err);
	struct thing *copy = name ? scene_declare_unique(exposure->still,
	                                                 form ? KIND_MESH : node->kind, name, err)
	                          : NULL;
	struct affine map = placement->world;

	free(name);
	if (!copy)
		return false;
	map.origin = vec3_add(map.origin, exposure->offset);
	if (form)
		freeze(exposure->still, copy, &form->mesh, &map, err);
	else
		copy_own_keys(exposure->still, copy, node, err);
	set_transform(exposure->still, copy, &map, err);
	copy_named(exposure, node, err);
	if (placement->is_dyed && schema_is_shape(node->kind))
		scene_set_target(exposure->still, copy, KEY_MATERIAL,
		                 dye_material(exposure, placement, copy, err), err);
	else if (placement->material)
		scene_set_target(exposure->still, copy, KEY_MATERIAL,
		                 copy_material(exposure, placement->material, err), err);
	return !error_failed(err);
}

/* A cloud of instances is there only as its members. */
static bool
is_drawn_itself(const struct thing *node)
{
	return schema_is_shape(node->kind) ||
	       (schema_is_cloud(node->kind) && cloud_drawing(node) != DRAW_INSTANCES);
}

static bool
expose(const struct exposure *exposure, const struct survey *survey, struct scene *scene,
       struct error *err)
{
	const struct exposure scenery = {.still = exposure->still};
	placements placed = {0};

	if (placements_list_drawn(&placed, scene, err))
		placements_form(&placed, err);
	for (size_t i = 0; i < placed.count && !error_failed(err); i++) {
		const struct placement *placement = &placed.items[i];
		const enum kind kind = placement->node->kind;
		const bool is_drawn = is_drawn_itself(placement->node);

		if (is_drawn && survey_is_subject(survey, placement))
			copy_placement(exposure, placement, err);
		else if (exposure->number == 1 && (is_drawn || kind == KIND_PLANE ||
		                                   kind == KIND_LIGHT || kind == KIND_CAMERA))
			copy_placement(&scenery, placement, err);
		else if (exposure->number == 1 && kind == KIND_TEXELS)
			error_warn(err, placement->node->where,
			           "texels \"%.60s\" are left out of the still",
			           placement->node->name);
	}
	list_free(&placed);
	return !error_failed(err);
}

/* The step from one pose to the next: to the right, as the camera sees it. */
static struct vec3
stride_of(const struct plan *plan, const struct stage_params *params)
{
	const double usual = plan->travels || params->row ? 0 : usual_spacing;
	const double spacing = isnan(params->spacing) || params->row ? usual : params->spacing;

	return vec3_scale(vec3_unit(vec3_cross(plan->up, plan->back), vec3_axis(0)),
	                  spacing * plan->size);
}

bool
strobe_expose(struct scene *still, struct study *study, const struct stage_params *params,
              struct trails *trails, struct error *err)
{
	const long first = study->survey.opening_frames,
		   span = study->survey.frame_count - 1 - first;
	const int count = params->strobe <= span ? params->strobe : (int)span + 1;
	const struct vec3 stride = stride_of(&study->plan, params);
	struct exposure exposure = {.still = still};
	struct pass pass;

	if (pass_open(&pass, study, false, err))
		mirror_keys(still, &still->world, &pass.scene->world, NULL, 0, err);
	while (!error_failed(err) && pass_next(&pass, err)) {
		const double share = count > 1 ? exposure.number / (count - 1.0) : 1;
		const double progress = span > 0 ? (double)(pass.index - first) / (double)span : 0;

		if (pass.index < first ||
		    !trails_extend(trails, still, pass.scene,
		                   vec3_scale(stride, progress * (count - 1)), pass.scene->cut,
		                   err) ||
		    pass.index < first + lround(share * (double)span))
			continue;
		exposure.offset = vec3_scale(stride, progress * (count - 1));
		exposure.paleness = palest * (1 - share);
		exposure.number++;
		if (!(study->plan.parts & STAGE_BODY) || pass_dress(&pass, err))
			expose(&exposure, &study->survey, pass.scene, err);
	}
	pass_close(&pass);
	return scene_settle(still, err);
}

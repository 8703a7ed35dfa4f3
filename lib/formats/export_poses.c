/* The formats that hold one pose, as triangles: a frame to a file. */
#include <sys/stat.h>

#include "base/path.h"
#include "formats/export_parts.h"
#include "scene/motes.h"

struct poser {
	struct exporter *exporter;
	placements placed;
	LIST(struct posed) shapes;
	LIST(struct mesh_buffer) buffers; /* what the shapes' meshes point into */
	obj_pictures pictures;
	struct parcel parcel;
	struct series series;
};

/* A mirror turns normals inward, as it does the faces. */
static void
move_mesh(struct mesh_buffer *buffer, const struct affine *map)
{
	const struct affine cofactors = affine_cofactors(map);
	const double sign = affine_determinant(map) < 0 ? -1 : 1;

	for (size_t i = 0; i < buffer->vertices.count; i += 3) {
		float *place = buffer->vertices.items + i;

		vec3_store_floats(place, affine_point(map, vec3_load_floats(place)));
	}
	for (size_t i = 0; i < buffer->normals.count; i += 3) {
		float *normal = buffer->normals.items + i;
		const struct vec3 moved = affine_vector(&cofactors, vec3_load_floats(normal));

		vec3_store_floats(normal, vec3_scale(vec3_unit(moved, vec3_axis(1)), sign));
	}
	for (size_t i = 0; sign < 0 && i < buffer->faces.count; i += 3) {
		const uint32_t second = buffer->faces.items[i + 1];

		buffer->faces.items[i + 1] = buffer->faces.items[i + 2];
		buffer->faces.items[i + 2] = second;
	}
}

/* The colour of a cloud's point goes into the vertices of its instance. */
static bool
dye_mesh(struct mesh_buffer *buffer, const struct dye *dye, struct error *err)
{
	const bool had_colors = buffer->colors.count > 0;

	if (!list_reserve(&buffer->colors, buffer->vertices.count, err))
		return false;
	buffer->colors.count = buffer->vertices.count;
	for (size_t i = 0; i < buffer->colors.count; i++)
		buffer->colors.items[i] =
			dye->color[i % 3] * (had_colors ? buffer->colors.items[i] : 1);
	return true;
}

static bool
make_mesh(struct mesh_buffer *buffer, struct thing *node, struct error *err)
{
	if (schema_is_cloud(node->kind))
		return export_cloud(buffer, node, err);
	const struct form *form = form_evaluate(node, err);
	return form && export_copy_mesh(buffer, &form->mesh, err);
}

static bool
add_shape(struct poser *poser, const struct placement *placement, struct error *err)
{
	const struct affine map = affine_mul(&poser->exporter->outward, &placement->world);

	if (poser->buffers.count == poser->shapes.count &&
	    !list_push(&poser->buffers, (struct mesh_buffer){0}, err))
		return false;
	struct mesh_buffer *buffer = &poser->buffers.items[poser->shapes.count];
	if (!make_mesh(buffer, placement->node, err) ||
	    (placement->is_dyed && !dye_mesh(buffer, &placement->dye, err)))
		return false;
	move_mesh(buffer, &map);

	const struct posed shape = {placement->owner->name, placement->material,
	                            mesh_buffer_view(buffer), placement->is_in_crowd};
	return shape.mesh.vertex_count == 0 || list_push(&poser->shapes, shape, err);
}

/* Whether a cloud has triangles of its own, as one of instances has not. Warns of what is lost. */
static bool
admit_cloud(struct exporter *exporter, const struct thing *cloud, struct error *err)
{
	const struct motes motes = motes_of(cloud);

	if (motes.drawing <= DRAW_BILLBOARDS)
		exporter_lose(exporter, LOSS_PUFF, cloud->name, err);
	else if (motes.opacities.count + motes.glows.count > 0)
		exporter_lose(exporter, LOSS_DYE, cloud->name, err);
	return motes.drawing == DRAW_SPHERES || motes.drawing == DRAW_METABALLS;
}

static bool
collect_shapes(struct poser *poser, struct error *err)
{
	struct exporter *exporter = poser->exporter;
	const struct thing *cloud = NULL;

	poser->shapes.count = 0;
	placements_list_drawn(&poser->placed, exporter->scene, err);
	for (size_t i = 0; i < poser->placed.count && !error_failed(err); i++) {
		const struct placement *placement = &poser->placed.items[i];
		const struct thing *node = placement->node, *material = placement->material;

		if (schema_is_cloud(node->kind)) {
			cloud = node;
			if (!admit_cloud(exporter, cloud, err))
				continue;
		} else if (!schema_is_shape(node->kind)) {
			exporter_lose_node(exporter, node, err);
			continue;
		}
		if (add_shape(poser, placement, err) && material &&
		    thing_real(material, KEY_CHECKER) > 0)
			exporter_lose(exporter, LOSS_CHECKER, material->name, err);
	}
	if (poser->shapes.count == 0 && !series_is_numbered(exporter->params->path))
		return error_set(
			err, "the scene has no shapes to write; %s",
			cloud ? "a cloud needs points, as from simulate, and a solid drawing"
			      : "stage gives a skeleton a body");
	return !error_failed(err);
}

static bool
is_ordinary_file(const char *path)
{
	struct stat status;

	return !path_is_dash(path) && !path_is_descriptor(path) &&
	       (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static bool
pack_frame(struct poser *poser, struct error *err)
{
	struct exporter *exporter = poser->exporter;

	if (!collect_shapes(poser, err))
		return false;
	if (exporter->params->format == EXPORT_PLY)
		return export_ply(exporter, poser->shapes.items, poser->shapes.count,
		                  &poser->parcel.model, err);
	char *path = series_name(exporter->params->path, exporter->scene->frame, err);
	if (path)
		export_obj(exporter, poser->shapes.items, poser->shapes.count,
		           is_ordinary_file(path) ? path : NULL, &poser->pictures, &poser->parcel,
		           err);
	free(path);
	return !error_failed(err);
}

/* Writes the enclosures unless err holds an error, and frees them. */
static bool
send_enclosures(struct parcel *parcel, struct error *err)
{
	for (size_t i = 0; i < parcel->enclosures.count; i++) {
		struct enclosure *enclosure = &parcel->enclosures.items[i];
		struct output output = {0};

		if (!error_failed(err) && output_open(&output, enclosure->path, err))
			output_send(&output, &enclosure->bytes, err);
		output_close(&output, err);
		free(enclosure->path);
		buffer_free(&enclosure->bytes);
	}
	list_free(&parcel->enclosures);
	return !error_failed(err);
}

/* The model goes last, so that whoever sees it finds the rest. */
static bool
send_parcel(struct poser *poser, long frame, struct error *err)
{
	const struct export_params *params = poser->exporter->params;
	struct output *output = &poser->series.output;

	return send_enclosures(&poser->parcel, err) && series_begin(&poser->series, frame, err) &&
	       (params->format != EXPORT_PLY || params->plain ||
	        output_allow_binary(output, err)) &&
	       output_send(output, &poser->parcel.model, err) && series_end(&poser->series, err);
}

/* Nothing is written until the input is known to be whole. */
static void
write_one(struct poser *poser, struct error *err)
{
	struct exporter *exporter = poser->exporter;

	if (!exporter_next(exporter, err) || !pack_frame(poser, err))
		return;
	const long frame = exporter->scene->frame;
	if (exporter_next(exporter, err) && exporter_finish(exporter, err))
		error_warn(err, NOWHERE,
		           "the file holds one pose, that of frame %ld; choose another with -r, or "
		           "write them all with %%04d in the name after -o",
		           frame);
	send_parcel(poser, frame, err);
}

static void
poser_free(struct poser *poser)
{
	for (size_t i = 0; i < poser->buffers.count; i++)
		mesh_buffer_free(&poser->buffers.items[i]);
	for (size_t i = 0; i < poser->pictures.count; i++)
		free(poser->pictures.items[i].file);
	list_free(&poser->placed);
	list_free(&poser->shapes);
	list_free(&poser->buffers);
	list_free(&poser->pictures);
	buffer_free(&poser->parcel.model);
}

bool
export_poses(struct exporter *exporter, struct error *err)
{
	struct poser poser = {.exporter = exporter, .series.path = exporter->params->path};

	if (series_is_numbered(poser.series.path))
		while (exporter_next(exporter, err) && pack_frame(&poser, err) &&
		       send_parcel(&poser, exporter->scene->frame, err))
			continue;
	else
		write_one(&poser, err);
	send_enclosures(&poser.parcel, err);
	poser_free(&poser);
	return series_close(&poser.series, err);
}

#include "particles/source.h"

#include <string.h>

#include "scene/form.h"
#include "volume/winding.h"

#define list_copy(list, from, length, err)                                            \
	(list_reserve(list, (length) + 1, err) && ((list)->count = (length), true) && \
	 ((length) == 0 || memcpy((list)->items, from, (length) * sizeof *(list)->items)))

static struct mesh
latest_mesh(const struct source *source)
{
	return (struct mesh){.vertices = source->after.items,
	                     .faces = source->faces.items,
	                     .vertex_count = source->after.count / 3,
	                     .face_count = source->faces.count / 3};
}

static bool
copy_mesh(struct source *source, const struct mesh *mesh, struct error *err)
{
	const size_t length = 3 * mesh->vertex_count;
	const size_t normals = mesh->normals ? length : 0;

	source->is_changing = source->after.count == length;
	if (!list_copy(&source->before, source->after.items, source->after.count, err) ||
	    !list_copy(&source->after, mesh->vertices, length, err) ||
	    !list_copy(&source->normals, mesh->normals, normals, err) ||
	    !list_copy(&source->faces, mesh->faces, 3 * mesh->face_count, err))
		return false;
	source->box = BOUNDS_EMPTY;
	for (size_t i = 0; i < length; i += 3)
		source->box = bounds_add(source->box, vec3_load_floats(mesh->vertices + i));
	return true;
}

static bool
measure(struct source *source, const struct affine *pose, struct error *err)
{
	const struct mesh mesh = latest_mesh(source);
	double sum = 0;

	if (!list_reserve(&source->areas, mesh.face_count, err))
		return false;
	for (size_t i = 0; i < mesh.face_count; i++) {
		struct vec3 corners[3];

		mesh_place_face(&mesh, i, pose, corners);
		sum += vec3_length(vec3_normal(corners[0], corners[1], corners[2]));
		source->areas.items[i] = sum / 2;
	}
	source->areas.count = mesh.face_count;
	source->measured = *pose;
	return true;
}

/* Whether two maps give faces the same shares of the area: their axes keep their proportions. */
static bool
stretch_alike(const struct affine *a, const struct affine *b)
{
	const double x = vec3_length(a->x) * vec3_length(b->y),
		     y = vec3_length(a->y) * vec3_length(b->x);
	const double u = vec3_length(a->x) * vec3_length(b->z),
		     z = vec3_length(a->z) * vec3_length(b->x);

	return fabs(x - y) < 1e-6 * x && fabs(u - z) < 1e-6 * u;
}

bool
source_follow(struct source *source, struct thing *shape, bool is_inside, struct error *err)
{
	const struct affine *pose = &shape->pose.world;

	if (source->id != shape->id || source->is_inside != is_inside)
		source_free(source);
	source->id = shape->id;
	source->is_inside = is_inside;
	source->is_changing = false;
	source->radius = 0;
	if (shape->kind == KIND_SPHERE && !form_is_needed(shape) &&
	    stretch_alike(pose, &AFFINE_IDENTITY)) {
		source->radius = thing_real(shape, KEY_RADIUS);
		return true;
	}
	if (source->after.items && source->stamp == form_stamp(shape))
		return stretch_alike(pose, &source->measured) || measure(source, pose, err);
	const struct form *form = form_evaluate(shape, err);

	source->stamp = form_stamp(shape);
	return form && copy_mesh(source, &form->mesh, err) && measure(source, pose, err) &&
	       (!is_inside ||
	        box_tree_build_faces(&source->tree, &form->mesh, &AFFINE_IDENTITY, err));
}

struct site
source_ball_site(double radius, bool is_inside, struct vec3 dice)
{
	const double height = 2 * dice.x - 1, ring = sqrt(1 - height * height);
	const struct vec3 normal =
		vec3(ring * cos(2 * M_PI * dice.y), height, ring * sin(2 * M_PI * dice.y));

	return (struct site){.place = vec3_scale(normal, radius * (is_inside ? cbrt(dice.z) : 1)),
	                     .normal = normal};
}

static const uint32_t *
face_at(const struct source *source, double die)
{
	const double area = die * source->areas.items[source->areas.count - 1];
	size_t low = 0, high = source->areas.count - 1;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (source->areas.items[middle] > area)
			high = middle;
		else
			low = middle + 1;
	}
	return source->faces.items + 3 * low;
}

static struct vec3
corner_of(const float *vectors, const uint32_t face[3], int corner)
{
	return vec3_load_floats(vectors + 3 * (size_t)face[corner]);
}

static struct vec3
blend(const float *vectors, const uint32_t face[3], double b, double c)
{
	return vec3_step(vec3_step(vec3_scale(corner_of(vectors, face, 0), 1 - b - c),
	                           corner_of(vectors, face, 1), b),
	                 corner_of(vectors, face, 2), c);
}

static struct site
surface_site(const struct source *source, struct vec3 dice, double share)
{
	const uint32_t *face = face_at(source, dice.x);
	const float *after = source->after.items;
	const double far = sqrt(dice.y), b = far * (1 - dice.z), c = far * dice.z;
	const struct vec3 first = corner_of(after, face, 0);
	struct site site = {.place = blend(after, face, b, c)};

	site.normal = source->normals.count > 0 ? blend(source->normals.items, face, b, c)
	                                        : vec3_normal(first, corner_of(after, face, 1),
	                                                      corner_of(after, face, 2));
	if (source->is_changing) {
		site.change = vec3_sub(site.place, blend(source->before.items, face, b, c));
		site.place = vec3_step(site.place, site.change, share - 1);
	}
	return site;
}

static bool
encloses(const struct source *source, struct vec3 point)
{
	const struct mesh mesh = latest_mesh(source);

	return winding_count(&source->tree, &mesh, &AFFINE_IDENTITY, point, 1) != 0;
}

bool
source_site(const struct source *source, struct vec3 dice, double share, struct site *site)
{
	if (source->radius > 0 || source->areas.count == 0) {
		*site = source_ball_site(source->radius, source->is_inside, dice);
		return true;
	}
	const struct vec3 size = bounds_size(source->box);
	const struct vec3 place = vec3_add(source->box.low, vec3_mul(size, dice));

	if (source->is_inside && encloses(source, place)) {
		*site = (struct site){.place = place,
		                      .normal = vec3_sub(place, bounds_centre(source->box))};
		return true;
	}
	*site = surface_site(source, dice, share);
	return !source->is_inside;
}

void
source_free(struct source *source)
{
	list_free(&source->before);
	list_free(&source->after);
	list_free(&source->normals);
	list_free(&source->faces);
	list_free(&source->areas);
	box_tree_free(&source->tree);
	*source = (struct source){0};
}

#include "collide/terrain_surface.h"

#include <string.h>

/* The sine of a slope that counts as none. */
static const double LEVEL = 1e-4;

static const float BORDER = 2;
static const double LARGEST = 1e30;

bool
terrain_surface_make(struct terrain_surface *surface, const struct mesh *mesh, struct error *err)
{
	*surface = (struct terrain_surface){
		.vertex_count = mesh->vertex_count,
		.face_count = mesh->face_count,
		.places = memory_new(mesh->vertex_count, sizeof *surface->places, err),
		.faces = memory_new(mesh->face_count, 3 * sizeof *surface->faces, err),
		.bends = memory_new(mesh->vertex_count, sizeof *surface->bends, err),
	};
	if (!surface->places || !surface->faces || !surface->bends)
		return false;
	memcpy(surface->faces, mesh->faces, mesh->face_count * 3 * sizeof *surface->faces);
	return graph_make(&surface->graph, mesh, err);
}

static bool
find_normal(struct vec3 a, struct vec3 b, struct vec3 c, struct vec3 *normal)
{
	const struct vec3 u = vec3_sub(b, a), v = vec3_sub(c, a), span = vec3_cross(u, v);
	const double area = vec3_length(span);

	if (area <= 1e-7 * (vec3_dot(u, u) + vec3_dot(v, v)))
		return false;
	*normal = vec3_scale(span, 1 / area);
	return true;
}

/* The neighbours of a vertex come in twos, one two for each of its faces. */
static float
bend_at(const struct terrain_surface *surface, size_t vertex)
{
	const struct graph *graph = &surface->graph;
	const struct vec3 *places = surface->places;
	struct vec3 first = {0, 0, 0}, normal;
	uint64_t unpaired = 0;
	double square = 0;

	for (size_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i += 2) {
		const uint64_t a = graph->neighbours[i], b = graph->neighbours[i + 1];

		/* In a closed fan every neighbour begins one face and ends another. */
		unpaired += a * a * a - b * b * b;
		if (!find_normal(places[vertex], places[a], places[b], &normal))
			return BORDER;
		first = i == graph->starts[vertex] ? normal : first;
		normal = vec3_sub(normal, first);
		square = vec3_dot(normal, normal) > square ? vec3_dot(normal, normal) : square;
	}
	return unpaired ? BORDER : (float)sqrt(square);
}

bool
terrain_surface_place(struct terrain_surface *surface, const struct mesh *mesh,
                      const struct affine *stretch, struct error *err)
{
	if (mesh->vertex_count != surface->vertex_count || mesh->face_count != surface->face_count)
		return error_set(err, "the mesh has gained or lost vertices or faces");
	surface->bounds = BOUNDS_EMPTY;
	for (size_t i = 0; i < mesh->vertex_count; i++) {
		const struct vec3 place =
			affine_point(stretch, vec3_load_floats(mesh->vertices + 3 * i));

		if (!(vec3_length(place) < LARGEST))
			return error_set(err, "the mesh is too large to collide with");
		surface->places[i] = place;
		surface->bounds = bounds_add(surface->bounds, place);
	}
	for (size_t i = 0; i < mesh->vertex_count; i++)
		surface->bends[i] = bend_at(surface, i);
	return true;
}

bool
terrain_surface_face(const struct terrain_surface *surface, size_t index, struct terrain_face *face)
{
	float bend = 0;

	for (size_t i = 0; i < 3; i++) {
		const uint32_t vertex = surface->faces[3 * index + i];
		const uint32_t weld = surface->graph.welds[vertex];

		face->corners[i] = surface->places[vertex];
		face->vertices[i] = weld;
		bend = surface->bends[weld] > bend ? surface->bends[weld] : bend;
	}
	face->bend = bend;
	return find_normal(face->corners[0], face->corners[1], face->corners[2], &face->normal);
}

static bool
rises(struct vec3 offset, struct vec3 up)
{
	return vec3_dot(offset, up) > LEVEL * vec3_length(offset);
}

static bool
is_peak(const struct terrain_surface *surface, uint32_t vertex, struct vec3 up)
{
	const struct graph *graph = &surface->graph;

	for (size_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++)
		if (rises(vec3_sub(surface->places[graph->neighbours[i]], surface->places[vertex]),
		          up))
			return false;
	return true;
}

static bool
is_ridge(const struct terrain_surface *surface, uint32_t from, uint32_t to, struct vec3 up)
{
	const struct graph *graph = &surface->graph;
	const struct vec3 *places = surface->places;
	const struct vec3 along = vec3_unit(vec3_sub(places[to], places[from]), vec3(0, 0, 0));

	for (size_t i = graph->starts[from]; i < graph->starts[from + 1]; i++) {
		const struct vec3 wing = vec3_sub(places[graph->neighbours[i ^ 1]], places[from]);

		if (graph->neighbours[i] == to && rises(vec3_reject(wing, along), up))
			return false;
	}
	return true;
}

bool
terrain_surface_exposes(const struct terrain_surface *surface, const struct terrain_face *face,
                        struct vec3 direction)
{
	const struct vec3 *corners = face->corners;
	int top = 0;

	if (vec3_length(vec3_cross(face->normal, direction)) <= LEVEL)
		return true;
	for (int i = 1; i < 3; i++)
		if (vec3_dot(vec3_sub(corners[i], corners[top]), direction) > 0)
			top = i;
	for (int i = 0; i < 3; i++)
		if (i != top && !rises(vec3_sub(corners[top], corners[i]), direction) &&
		    is_ridge(surface, face->vertices[top], face->vertices[i], direction))
			return true;
	return is_peak(surface, face->vertices[top], direction);
}

void
terrain_surface_free(struct terrain_surface *surface)
{
	free(surface->places);
	free(surface->faces);
	free(surface->bends);
	graph_free(&surface->graph);
	*surface = (struct terrain_surface){0};
}

#include "formats/weld.h"

#include <string.h>

#include "geom/shape.h"

#define COMPARED offsetof(struct weld_vertex, source)

/* A surface is smooth if under this share of it leans over so many degrees from its normals. */
#define ROUGH_SHARE 0.1
#define ROUGH_DEGREES 30

uint32_t
weld_hash(uint32_t hash, const void *bytes, size_t count)
{
	for (size_t i = 0; i < count; i += sizeof hash) {
		uint32_t word;

		memcpy(&word, (const char *)bytes + i, sizeof word);
		hash = (hash ^ word) * 0x9e3779b1U + 1;
		hash ^= hash >> 15;
	}
	return hash;
}

bool
weld_open_slots(struct weld *weld, uint32_t first_origin, size_t count, struct error *err)
{
	if (!list_reserve(&weld->vertices, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		weld->vertices.items[i] = (struct weld_vertex){.origin = first_origin + (uint32_t)i,
		                                               .source = WELD_UNUSED};
	weld->first_origin = first_origin;
	weld->slots = weld->vertices.count = count;
	return true;
}

static bool
agree(const void *a, const void *b)
{
	return memcmp(a, b, COMPARED) == 0;
}

/* The entry that holds one more than the number of such a vertex, or is free for it. */
static uint32_t *
find_entry(const struct weld *weld, const struct weld_vertex *vertex)
{
	size_t at = weld_hash(0, vertex, COMPARED) % weld->table_size;

	while (weld->table[at] && !agree(&weld->vertices.items[weld->table[at] - 1], vertex))
		at = (at + 1) % weld->table_size;
	return &weld->table[at];
}

static bool
grow_table(struct weld *weld, struct error *err)
{
	if (2 * (weld->vertices.count - weld->slots) < weld->table_size)
		return true;
	free(weld->table);
	weld->table_size = 2 * weld->table_size + 61;
	weld->table = memory_new(weld->table_size, sizeof *weld->table, err);
	for (size_t i = weld->slots; weld->table && i < weld->vertices.count; i++)
		*find_entry(weld, &weld->vertices.items[i]) = (uint32_t)i + 1;
	return weld->table != NULL;
}

static bool
find_vertex(struct weld *weld, const struct weld_vertex *corner, uint32_t *index, struct error *err)
{
	*index = corner->origin - weld->first_origin;
	if (*index < weld->slots && weld->vertices.items[*index].source == WELD_UNUSED)
		weld->vertices.items[*index] = *corner;
	if (*index < weld->slots && agree(&weld->vertices.items[*index], corner))
		return true;
	if (!grow_table(weld, err))
		return false;
	uint32_t *entry = find_entry(weld, corner);
	if (!*entry && list_push(&weld->vertices, *corner, err))
		*entry = (uint32_t)weld->vertices.count;
	*index = *entry - 1;
	return !error_failed(err);
}

bool
weld_add_corner(struct weld *weld, const struct weld_vertex *corner, struct error *err)
{
	struct polygon_corner added = {.place = vec3_load_floats(corner->place)};

	return find_vertex(weld, corner, &added.vertex, err) &&
	       list_push(&weld->corners, added, err);
}

bool
weld_end_face(struct weld *weld, struct error *err)
{
	const size_t count = weld->corners.count;

	weld->corners.count = 0;
	if (count < 3 || !list_reserve(&weld->faces, weld->faces.count + 3 * (count - 2), err))
		return !error_failed(err);
	polygon_cut(weld->corners.items, count, weld->faces.items + weld->faces.count);
	weld->faces.count += 3 * (count - 2);
	return true;
}

/* For each vertex, the number of its point: the same on both sides of a seam. */
static uint32_t *
find_points(const struct weld *weld, struct error *err)
{
	uint32_t *points = memory_new(weld->vertices.count, sizeof *points, err);
	struct weld places = {0};

	for (size_t i = 0; i < weld->vertices.count && !error_failed(err); i++) {
		struct weld_vertex bare = {0};

		memcpy(bare.place, weld->vertices.items[i].place, sizeof bare.place);
		if (weld->slots > 0)
			points[i] = weld->vertices.items[i].origin - weld->first_origin;
		else
			find_vertex(&places, &bare, &points[i], err);
	}
	weld_free(&places);
	return points;
}

/* A unit normal for each point. */
static float *
find_normals(const struct weld *weld, const uint32_t *points, struct error *err)
{
	const size_t count = weld->vertices.count;
	float *places = memory_new(3 * count, sizeof *places, err);
	float *normals = memory_new(3 * count, sizeof *normals, err);
	uint32_t *faces = memory_new(weld->faces.count, sizeof *faces, err);

	if (places && normals && faces) {
		for (size_t i = 0; i < count; i++)
			memcpy(places + 3 * (size_t)points[i], weld->vertices.items[i].place,
			       3 * sizeof *places);
		for (size_t i = 0; i < weld->faces.count; i++)
			faces[i] = points[weld->faces.items[i]];
		mesh_smooth_normals(&(struct mesh){places, faces, .vertex_count = count,
		                                   .face_count = weld->faces.count / 3},
		                    normals);
	}
	free(places);
	free(faces);
	return normals;
}

static bool
looks_smooth(const struct weld *weld)
{
	const double limit = cos(radians(ROUGH_DEGREES));
	double whole = 0, rough = 0;

	for (size_t i = 0; i < weld->faces.count; i += 3) {
		const struct weld_vertex *corners[3];
		struct vec3 places[3];

		for (size_t j = 0; j < 3; j++) {
			corners[j] = &weld->vertices.items[weld->faces.items[i + j]];
			places[j] = vec3_load_floats(corners[j]->place);
		}
		const struct vec3 across = vec3_normal(places[0], places[1], places[2]);
		const double area = vec3_length(across);
		for (size_t j = 0; j < 3; j++)
			rough += vec3_dot(across, vec3_load_floats(corners[j]->normal)) <
			                         limit * area
			                 ? area
			                 : 0;
		whole += 3 * area;
	}
	return rough < ROUGH_SHARE * whole;
}

static bool
lacks_normal(const struct weld_vertex *vertex)
{
	return vec3_length(vec3_load_floats(vertex->normal)) == 0;
}

bool
weld_shade(struct weld *weld, enum weld_shading shading, struct error *err)
{
	size_t lacking = 0;
	bool has_seams = false;

	for (size_t i = 0; i < weld->vertices.count; i++)
		lacking += lacks_normal(&weld->vertices.items[i]);
	weld->has_normals &= lacking < weld->vertices.count;
	if (lacking == 0 || (!weld->has_normals && shading == WELD_FLAT))
		return false;
	uint32_t *points = find_points(weld, err);
	float *normals = error_failed(err) ? NULL : find_normals(weld, points, err);
	for (size_t i = 0; normals && i < weld->vertices.count; i++) {
		if (lacks_normal(&weld->vertices.items[i]))
			memcpy(weld->vertices.items[i].normal, normals + 3 * (size_t)points[i],
			       3 * sizeof *normals);
		has_seams |= points[i] != i;
	}
	free(points);
	free(normals);

	/* Left to itself, smooth=1 would show a crease along each seam. */
	const bool smooth = !weld->has_normals && (shading == WELD_SMOOTH || looks_smooth(weld));
	weld->has_normals |= smooth && has_seams;
	return smooth;
}

bool
weld_drop_unused(struct weld *weld, struct error *err)
{
	uint32_t *numbers = memory_new(weld->vertices.count, sizeof *numbers, err);
	uint32_t kept = 0;

	if (!numbers)
		return false;
	for (size_t i = 0; i < weld->vertices.count; i++) {
		numbers[i] = kept;
		if (weld->vertices.items[i].source != WELD_UNUSED)
			weld->vertices.items[kept++] = weld->vertices.items[i];
	}
	weld->vertices.count = kept;
	for (size_t i = 0; i < weld->faces.count; i++)
		weld->faces.items[i] = numbers[weld->faces.items[i]];
	free(numbers);
	return true;
}

static bool
store_field(const struct weld *weld, size_t offset, size_t width, struct scene *scene,
            struct thing *mesh, enum key key, struct error *err)
{
	struct array array;

	if (array_create(&array, ARRAY_REALS, width * weld->vertices.count, err))
		for (size_t i = 0; i < weld->vertices.count; i++)
			memcpy(array.reals + width * i,
			       (const char *)&weld->vertices.items[i] + offset,
			       width * sizeof(float));
	return scene_set_array(scene, mesh, key, &array, err);
}

bool
weld_store(const struct weld *weld, struct scene *scene, struct thing *mesh, struct error *err)
{
	store_field(weld, offsetof(struct weld_vertex, place), 3, scene, mesh, KEY_VERTICES, err);
	scene_set_indices(scene, mesh, KEY_FACES, weld->faces.items, weld->faces.count, err);
	if (weld->has_normals)
		store_field(weld, offsetof(struct weld_vertex, normal), 3, scene, mesh, KEY_NORMALS,
		            err);
	if (weld->has_uvs)
		store_field(weld, offsetof(struct weld_vertex, uv), 2, scene, mesh, KEY_UVS, err);
	if (weld->has_colors)
		store_field(weld, offsetof(struct weld_vertex, color), 3, scene, mesh, KEY_COLORS,
		            err);
	return !error_failed(err);
}

void
weld_free(struct weld *weld)
{
	list_free(&weld->vertices);
	list_free(&weld->faces);
	list_free(&weld->corners);
	free(weld->table);
	*weld = (struct weld){0};
}

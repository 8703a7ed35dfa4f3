#include "convex/hull.h"

#include "convex/bulk.h"
#include "convex/cloud.h"
#include "math/order.h"

enum { FEW_VERTICES = 16, NO_FACE = -1 };

struct triangle {
	int corners[3], face;
	struct vec3 normal;
	double area;
};

struct builder {
	struct hull *hull;
	struct cloud cloud;
	struct wrap wrap;
	struct triangle triangles[WRAP_MOST_TRIANGLES]; /* the largest first */
};

/* A vertex, as seen from outside a face. */
struct spot {
	double x, y;
	int vertex;
};

static int
scan_furthest(const struct hull *hull, struct vec3 direction)
{
	int best = 0;
	double most = -INFINITY;

	for (int i = 0; i < hull->vertex_count; i++) {
		const double height = vec3_dot(hull->vertices[i], direction);

		best = height > most ? i : best;
		most = height > most ? height : most;
	}
	return best;
}

static int
start_toward(struct vec3 d)
{
	const double least = 0.25 * (fabs(d.x) + fabs(d.y) + fabs(d.z));

	return 13 + (d.x > least) - (d.x < -least) + 3 * ((d.y > least) - (d.y < -least)) +
	       9 * ((d.z > least) - (d.z < -least));
}

int
hull_furthest(const struct hull *hull, struct vec3 direction)
{
	if (hull->vertex_count <= FEW_VERTICES)
		return scan_furthest(hull, direction);

	int best = hull->starts[start_toward(direction)], from;
	double most = vec3_dot(hull->vertices[best], direction);

	do {
		from = best;
		for (int i = hull->first_links[from]; i < hull->first_links[from + 1]; i++) {
			const int vertex = hull->links[i].vertex;
			const double height = vec3_dot(hull->vertices[vertex], direction);

			best = height > most ? vertex : best;
			most = height > most ? height : most;
		}
	} while (best != from);
	return best;
}

const struct hull_face *
hull_facing(const struct hull *hull, int vertex, struct vec3 direction)
{
	const int first = hull->first_links[vertex];
	const struct hull_face *best = &hull->faces.items[hull->links[first].face];

	for (int i = first + 1; i < hull->first_links[vertex + 1]; i++) {
		const struct hull_face *face = &hull->faces.items[hull->links[i].face];

		if (vec3_dot(face->normal, direction) > vec3_dot(best->normal, direction))
			best = face;
	}
	return best;
}

static int
compare_triangles(const void *first, const void *second)
{
	const struct triangle *a = first, *b = second;

	return order_then(ORDER(b->area, a->area), order_then(ORDER(a->corners[0], b->corners[0]),
	                                                      ORDER(a->corners[1], b->corners[1])));
}

/* Numbers the points that the wrapping uses, and measures its triangles. */
static void
take_triangles(struct builder *builder)
{
	struct hull *hull = builder->hull;
	size_t sources[WRAP_MOST_VERTICES] = {0};

	for (int i = 0; i < builder->wrap.count; i++) {
		struct triangle *triangle = &builder->triangles[i];
		struct vec3 p[3];

		for (int k = 0; k < 3; k++) {
			const size_t source = builder->wrap.triangles[i][k];
			int vertex = 0;

			while (vertex < hull->vertex_count && sources[vertex] != source)
				vertex++;
			hull->vertex_count += vertex == hull->vertex_count;
			sources[vertex] = source;
			hull->vertices[vertex] = p[k] = builder->cloud.points[source];
			triangle->corners[k] = vertex;
		}

		const struct vec3 span = vec3_normal(p[0], p[1], p[2]);

		triangle->normal = vec3_unit(span, vec3_axis(1));
		triangle->area = vec3_length(span) / 2;
		triangle->face = NO_FACE;
	}
	qsort(builder->triangles, builder->wrap.count, sizeof *builder->triangles,
	      compare_triangles);
}

static int
compare_spots(const void *first, const void *second)
{
	const struct spot *a = first, *b = second;

	return order_then(ORDER(a->x, b->x), ORDER(a->y, b->y));
}

static bool
turns_left(struct spot a, struct spot b, struct spot c)
{
	return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

/* Adds the corners of the polygon around the spots (Andrew 1979). */
static bool
add_outline(struct hull *hull, struct spot *spots, int count, struct error *err)
{
	struct spot chain[WRAP_MOST_VERTICES];

	qsort(spots, count, sizeof *spots, compare_spots);
	for (int half = 0; half < 2; half++) {
		int length = 0;

		for (int i = 0; i < count; i++) {
			const struct spot spot = spots[half ? count - 1 - i : i];

			while (length > 1 &&
			       !turns_left(chain[length - 2], chain[length - 1], spot))
				length--;
			chain[length++] = spot;
		}
		for (int i = 0; i < length - 1; i++)
			if (!list_push(&hull->corners, chain[i].vertex, err))
				return false;
	}
	return true;
}

/* Marks and lists the vertices in the plane of a triangle, and returns how many there are. */
static int
find_level(const struct builder *builder, const struct triangle *seed, bool *is_level,
           struct spot *spots)
{
	const struct hull *hull = builder->hull;
	const struct vec3 base = hull->vertices[seed->corners[0]], up = seed->normal;
	const struct vec3 x = vec3_across(up, vec3(0.83, 0.31, 0.47)), y = vec3_cross(up, x);
	const struct vec3 lowest = hull->vertices[scan_furthest(hull, vec3_scale(up, -1))];
	const double blur = fmin(builder->cloud.blur, vec3_dot(vec3_sub(base, lowest), up) / 4);
	int count = 0;

	for (int i = 0; i < hull->vertex_count; i++) {
		const struct vec3 offset = vec3_sub(hull->vertices[i], base);

		is_level[i] = fabs(vec3_dot(offset, up)) <= blur || i == seed->corners[0] ||
		              i == seed->corners[1] || i == seed->corners[2];
		if (is_level[i])
			spots[count++] = (struct spot){vec3_dot(offset, x), vec3_dot(offset, y), i};
	}
	return count;
}

/* Makes one face of a triangle and of all the smaller ones in its plane. */
static bool
add_face(struct builder *builder, int seed, struct error *err)
{
	struct hull *hull = builder->hull;
	struct hull_face face = {builder->triangles[seed].normal,
	                         .first = (int)hull->corners.count};
	bool is_level[WRAP_MOST_VERTICES];
	struct spot spots[WRAP_MOST_VERTICES];
	const int count = find_level(builder, &builder->triangles[seed], is_level, spots);

	for (int i = seed; i < builder->wrap.count; i++) {
		struct triangle *triangle = &builder->triangles[i];
		const int *corners = triangle->corners;

		if (triangle->face == NO_FACE && is_level[corners[0]] && is_level[corners[1]] &&
		    is_level[corners[2]]) {
			triangle->face = (int)hull->faces.count;
			face.area += triangle->area;
		}
	}
	if (!add_outline(hull, spots, count, err))
		return false;
	face.count = (int)hull->corners.count - face.first;
	return list_push(&hull->faces, face, err);
}

static void
link_vertices(const struct builder *builder)
{
	struct hull *hull = builder->hull;

	for (int i = 0; i < builder->wrap.count; i++)
		for (int k = 0; k < 3; k++)
			hull->first_links[builder->triangles[i].corners[k]]++;
	for (int i = 0; i < hull->vertex_count; i++)
		hull->first_links[i + 1] += hull->first_links[i];
	for (int i = 0; i < builder->wrap.count; i++) {
		const struct triangle *triangle = &builder->triangles[i];

		for (int k = 0; k < 3; k++)
			hull->links[--hull->first_links[triangle->corners[k]]] =
				(struct hull_link){triangle->corners[(k + 1) % 3], triangle->face};
	}
	for (int i = 0; i < 27; i++) {
		const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;

		hull->starts[i] = scan_furthest(hull, vec3(x, y, z));
	}
}

static void
measure(const struct builder *builder)
{
	struct hull *hull = builder->hull;
	const struct vec3 *vertices = hull->vertices;
	struct moments moments = {.origin = vertices[0]};

	for (int i = 0; i < builder->wrap.count; i++) {
		const int *c = builder->triangles[i].corners;

		moments_add_triangle(&moments, vertices[c[0]], vertices[c[1]], vertices[c[2]]);
	}
	hull->bulk = moments_bulk(&moments);
	for (int i = 0; i < hull->vertex_count; i++)
		hull->outer_radius =
			fmax(hull->outer_radius, vec3_distance(vertices[i], hull->bulk.centre));
	hull->inner_radius = hull->outer_radius;
	for (size_t i = 0; i < hull->faces.count; i++) {
		const struct vec3 normal = hull->faces.items[i].normal;
		const struct vec3 far = vertices[hull_furthest(hull, normal)];

		hull->inner_radius = fmin(hull->inner_radius,
		                          vec3_dot(vec3_sub(far, hull->bulk.centre), normal));
	}
}

static bool
build(struct builder *builder, struct error *err)
{
	struct hull *hull = builder->hull;
	const struct cloud *cloud = &builder->cloud;

	if (!wrap_cells(&builder->wrap, cloud->cells, cloud->count, cloud->seed, err))
		return false;

	const size_t triangle_count = builder->wrap.count, vertex_count = triangle_count / 2 + 2;

	hull->vertices = memory_new(vertex_count, sizeof *hull->vertices, err);
	hull->first_links = memory_new(vertex_count + 1, sizeof *hull->first_links, err);
	hull->links = memory_new(3 * triangle_count, sizeof *hull->links, err);
	if (!hull->vertices || !hull->first_links || !hull->links)
		return false;
	take_triangles(builder);
	for (int i = 0; i < builder->wrap.count; i++)
		if (builder->triangles[i].face == NO_FACE && !add_face(builder, i, err))
			return false;
	link_vertices(builder);
	measure(builder);
	return true;
}

struct hull *
hull_create(const struct vec3 *points, size_t count, struct error *err)
{
	struct builder *builder = memory_new(1, sizeof *builder, err);

	if (!builder)
		return NULL;

	struct hull *hull = builder->hull = memory_new(1, sizeof *hull, err);

	if (!hull || !cloud_make(&builder->cloud, points, count, err) || !build(builder, err)) {
		hull_destroy(hull);
		hull = NULL;
	}
	cloud_free(&builder->cloud);
	free(builder);
	return hull;
}

void
hull_destroy(struct hull *hull)
{
	if (!hull)
		return;
	free(hull->vertices);
	free(hull->first_links);
	free(hull->links);
	list_free(&hull->faces);
	list_free(&hull->corners);
	free(hull);
}

#include "direct/facets.h"

enum { MOST_FACES = 2048, ROD_SIDES = 24, ROD_RINGS = 16 };

struct cutting {
	facets *all;
	struct affine map;
	double share; /* how many faces each stands for */
	struct error *err;
};

static void
add_triangle(const struct cutting *cutting, struct vec3 a, struct vec3 b, struct vec3 c, int face)
{
	struct facet facet = {.corners = {affine_point(&cutting->map, a),
	                                  affine_point(&cutting->map, b),
	                                  affine_point(&cutting->map, c)},
	                      .face = face};
	const struct vec3 *corners = facet.corners;
	const struct vec3 twice = vec3_normal(corners[0], corners[1], corners[2]);

	facet.middle = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
	facet.normal = vec3_unit(twice, vec3(0, 1, 0));
	facet.area = cutting->share * vec3_length(twice) / 2;
	if (facet.area > 1e-24 && facet.area < 1e24)
		(void)list_push(cutting->all, facet, cutting->err);
}

static void
add_quad(const struct cutting *cutting, const struct vec3 corners[4])
{
	add_triangle(cutting, corners[0], corners[1], corners[2], 0);
	add_triangle(cutting, corners[0], corners[2], corners[3], 0);
}

static void
cut_mesh(struct cutting *cutting, const struct mesh *mesh)
{
	const size_t count = mesh->face_count < MOST_FACES ? mesh->face_count : MOST_FACES;

	cutting->share = (double)mesh->face_count / (double)count;
	for (size_t i = 0; i < count; i++) {
		/* An uneven step cannot keep time with the rows of a grid. */
		const double within = count < mesh->face_count ? fmod((double)i * M_SQRT2, 1) : 0;
		const size_t face = (size_t)(((double)i + within) * cutting->share);
		const uint32_t *corners = mesh->faces + 3 * face;

		add_triangle(cutting, vec3_load_floats(mesh->vertices + 3 * (size_t)corners[0]),
		             vec3_load_floats(mesh->vertices + 3 * (size_t)corners[1]),
		             vec3_load_floats(mesh->vertices + 3 * (size_t)corners[2]), (int)face);
	}
}

static void
cut_box(const struct cutting *cutting, struct vec3 half)
{
	const struct vec3 axes[] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};

	for (int i = 0; i < 6; i++) {
		const double sign = i < 3 ? 1 : -1;
		const struct vec3 middle = vec3_scale(axes[i % 3], sign);
		struct vec3 corners[4];

		for (int j = 0; j < 4; j++)
			corners[j] = vec3_step(
				vec3_step(middle, axes[(i + 1) % 3], j % 3 == 0 ? sign : -sign),
				axes[(i + 2) % 3], j < 2 ? 1 : -1);
		add_quad(cutting, corners);
	}
}

/* A corner of the grid on a capsule or a cylinder, whose rings run from the bottom up. */
static struct vec3
on_rod(const struct shape *shape, int ring, int side)
{
	const bool is_upper = 2 * ring >= ROD_RINGS;
	const double radius = is_upper ? shape->rod.top : shape->rod.bottom;
	const double end = is_upper ? shape->rod.half_length : -shape->rod.half_length;
	const double rise = M_PI * (ring - is_upper) / (ROD_RINGS - 2),
		     around = 2 * M_PI * side / ROD_SIDES;

	return vec3(radius * sin(rise) * sin(around),
	            shape->type == SHAPE_CAPSULE ? end - radius * cos(rise) : end,
	            radius * sin(rise) * cos(around));
}

static void
cut_rod(struct cutting *cutting, const struct shape *shape)
{
	/* Flat faces fall short of a round surface by about this much. */
	cutting->share =
		shape->type == SHAPE_CAPSULE && shape->rod.half_length == 0 ? 1.0135 : 1.005;
	for (int ring = 0; ring + 1 < ROD_RINGS; ring++)
		for (int side = 0; side < ROD_SIDES; side++)
			add_quad(cutting, (const struct vec3[]){on_rod(shape, ring, side),
			                                        on_rod(shape, ring, side + 1),
			                                        on_rod(shape, ring + 1, side + 1),
			                                        on_rod(shape, ring + 1, side)});
}

static void
drop_dark(facets *all)
{
	size_t kept = 0;

	for (size_t i = 0; i < all->count; i++)
		if (vec3_length(all->items[i].radiance) > 1e-12)
			all->items[kept++] = all->items[i];
	all->count = kept;
}

bool
facets_collect(facets *all, const struct shot *shot, int item, struct error *err)
{
	const struct shape *shape = &shot->items[item].shape;
	struct cutting cutting = {.all = all, .share = 1, .err = err};

	all->count = 0;
	if (shape->type == SHAPE_PLANE || !ray_world_map(shot->world, item, &cutting.map))
		return true;
	if (shape->type == SHAPE_MESH)
		cut_mesh(&cutting, &shape->mesh);
	else if (shape->type == SHAPE_BOX)
		cut_box(&cutting, shape->half_size);
	else
		cut_rod(&cutting, shape);
	SIMD_PICK(facets_light)(all, shot, item);
	drop_dark(all);
	return !error_failed(err);
}

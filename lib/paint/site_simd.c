/* Where on a texture a hit lies. Slopes are exact, so that no seam can blur a footprint. */
#include "math/lanes_angle.h"
#include "paint/textured.h"

/* The slopes of the weights of a face's second and third corner. */
struct weight_slopes {
	floats second[2], third[2];
};

static struct weight_slopes
weight_slopes_of(const struct site *site, const struct paintwork *paintwork, int item,
                 const struct corners *corners)
{
	struct lanes3 points[3];
	floats edges[2][2];

	for (int i = 0; i < 3; i++) {
		const float *rows[LANES];

		for (int lane = 0; lane < LANES; lane++)
			rows[lane] = site->finish->mesh.vertices + 3 * corners->vertices[i][lane];
		points[i] = lanes3_gather_rows(rows, 0);
	}
	for (int i = 0; i < 2; i++) {
		const struct lanes3 own = lanes3_sub(points[i + 1], points[0]);
		const struct lanes3 edge = ray_globalize(paintwork->world, item, &own);

		edges[i][0] = lanes3_dot(edge, site->tangents[0]);
		edges[i][1] = lanes3_dot(edge, site->tangents[1]);
	}
	const floats inverse = 1 / (edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]);
	return (struct weight_slopes){{edges[1][1] * inverse, -edges[1][0] * inverse},
	                              {-edges[0][1] * inverse, edges[0][0] * inverse}};
}

/* One of the numbers that an array holds `width` of for each vertex. */
static inline struct sloped
interpolate(const float *numbers, int width, const struct corners *corners, const struct hits *hits,
            const struct weight_slopes *weights)
{
	const floats first = lanes_gather(numbers, width * corners->vertices[0]);
	const floats second = lanes_gather(numbers, width * corners->vertices[1]) - first;
	const floats third = lanes_gather(numbers, width * corners->vertices[2]) - first;

	return (struct sloped){first + second * hits->u + third * hits->v,
	                       {second * weights->second[0] + third * weights->third[0],
	                        second * weights->second[1] + third * weights->third[1]}};
}

static void
find_on_face(struct site *site, const struct paintwork *paintwork, int item,
             const struct hits *hits)
{
	const struct finish *finish = site->finish;
	const struct corners corners = corners_of(&finish->mesh, hits, site->where);
	const struct weight_slopes weights = weight_slopes_of(site, paintwork, item, &corners);
	struct sloped rest[3];

	for (int axis = 0; finish->mesh.uvs && axis < 2; axis++)
		site->uv[axis] = interpolate(finish->mesh.uvs + axis, 2, &corners, hits, &weights);
	if (!finish->rest)
		return;
	for (int axis = 0; axis < 3; axis++)
		rest[axis] = interpolate(finish->rest + axis, 3, &corners, hits, &weights);
	site->point.at = (struct lanes3){rest[0].at, rest[1].at, rest[2].at};
	for (int i = 0; i < 2; i++)
		site->point.slopes[i] =
			(struct lanes3){rest[0].slopes[i], rest[1].slopes[i], rest[2].slopes[i]};
}

/* Of the face, in the space of the site's point. It may point inward. */
static struct lanes3
normal_of(const struct sloped3 *point)
{
	return lanes3_unit(
		lanes3_cross(lanes3_unit(point->slopes[0]), lanes3_unit(point->slopes[1])));
}

void
site_find(struct site *site, const struct paintwork *paintwork, int item, const struct hits *hits,
          const struct landing *landing, const struct patch *patch)
{
	const struct finish *finish = &paintwork->finishes.items[item];
	const struct basis basis = basis_around(landing->face_normal);

	site->finish = finish;
	site->where = hits->item == item;
	site->tangents[0] = basis.x;
	site->tangents[1] = basis.y;
	site->point.at = landing->local;
	for (int i = 0; i < 2; i++) {
		site->steps[0][i] = lanes3_dot(patch->across, site->tangents[i]);
		site->steps[1][i] = lanes3_dot(patch->down, site->tangents[i]);
		site->point.slopes[i] = ray_localize(paintwork->world, item, &site->tangents[i]);
	}
	if (finish->slots[SLOT_BUMP] || finish->slots[SLOT_NORMAL] || !finish->mesh.uvs) {
		const struct lanes3 outward =
			lanes3_select(landing->from_outside, basis.z, lanes3_negate(basis.z));

		site->thickness = 1 / lanes3_dot(ray_localize(paintwork->world, item, &outward),
		                                 normal_of(&site->point));
	}
	if (finish->mesh.uvs || finish->rest)
		find_on_face(site, paintwork, item, hits);
}

struct sloped3
site_place(const struct site *site, const struct texture *texture)
{
	return (struct sloped3){
		lanes3_transform(texture->from_shape,
	                         lanes3_sub(site->point.at, lanes3_of(texture->origin))),
		{lanes3_transform(texture->from_shape, site->point.slopes[0]),
	         lanes3_transform(texture->from_shape, site->point.slopes[1])}};
}

/* A number whose gradient at the point is this. */
static inline struct sloped
along(floats at, struct lanes3 gradient, const struct sloped3 *point)
{
	return (struct sloped){
		at,
		{lanes3_dot(gradient, point->slopes[0]), lanes3_dot(gradient, point->slopes[1])}};
}

/* Each face takes the picture from the nearest side of the cube around the shape. */
static void
map_cube(struct sloped uv[2], const struct site *site)
{
	const float *half = site->finish->half;
	const floats scale = lanes_of(0.5f / fmaxf(fmaxf(half[0], half[1]), half[2]));
	const struct lanes3 at = lanes3_sub(site->point.at, lanes3_of(site->finish->middle));
	const struct lanes3 normal = lanes3_flip(normal_of(&site->point), site->thickness),
			    size = lanes3_abs(normal);

	/* Rounding must not speckle a face that lies just between two sides. */
	const ints on_z = 1.002f * size.z >= lanes_max(size.x, size.y),
		   on_x = ~on_z & (1.001f * size.x >= size.y), on_y = ~(on_x | on_z);
	const struct lanes3 right = {
		lanes_select(on_z, lanes_flip(scale, normal.z), lanes_keep(on_y, scale)),
		lanes_of(0), lanes_keep(on_x, lanes_flip(-scale, normal.x))};
	const struct lanes3 up = {lanes_of(0), lanes_keep(~on_y, scale),
	                          lanes_keep(on_y, lanes_flip(-scale, normal.y))};

	uv[0] = along(0.5f + lanes3_dot(at, right), right, &site->point);
	uv[1] = along(0.5f + lanes3_dot(at, up), up, &site->point);
}

static void
map_own(struct sloped uv[2], const struct site *site)
{
	const struct sloped3 *point = &site->point;

	if (site->finish->mesh.uvs) {
		uv[0] = site->uv[0];
		uv[1] = site->uv[1];
	} else if (site->finish->mesh.faces) {
		map_cube(uv, site);
	} else {
		uv[0] = (struct sloped){point->at.x, {point->slopes[0].x, point->slopes[1].x}};
		uv[1] = (struct sloped){-point->at.z, {-point->slopes[0].z, -point->slopes[1].z}};
	}
}

static void
map_projected(struct sloped uv[2], enum texture_mapping mapping, const struct sloped3 *point)
{
	const struct lanes3 at = point->at;

	uv[0] = (struct sloped){0.5f + at.x, {point->slopes[0].x, point->slopes[1].x}};
	uv[1] = (struct sloped){0.5f + at.y, {point->slopes[0].y, point->slopes[1].y}};
	if (mapping == MAPPING_PLANAR)
		return;

	const floats squared = at.x * at.x + at.z * at.z + 1e-20f, radius = lanes_sqrt(squared);
	const floats turn = lanes_atan2(at.x, at.z), rate = 1 / (2 * PI_FLOAT * squared);
	uv[0] = along(turn - lanes_floor(turn), (struct lanes3){at.z * rate, {0}, -at.x * rate},
	              point);
	if (mapping == MAPPING_CYLINDRICAL)
		return;

	const floats climb = 1 / (PI_FLOAT * (squared + at.y * at.y)),
		     inward = -at.y * climb / radius;
	uv[1] = along(0.5f + 2 * lanes_atan2(at.y, radius),
	              (struct lanes3){at.x * inward, radius * climb, at.z * inward}, point);
}

void
site_map(struct sloped uv[2], const struct site *site, const struct texture *texture)
{
	if (texture->mapping == MAPPING_UV) {
		map_own(uv, site);
	} else {
		const struct sloped3 point = site_place(site, texture);

		map_projected(uv, texture->mapping, &point);
	}
	for (int axis = 0; axis < 2; axis++) {
		uv[axis].at = uv[axis].at * texture->repeat[axis] + texture->offset[axis];
		uv[axis].slopes[0] *= texture->repeat[axis];
		uv[axis].slopes[1] *= texture->repeat[axis];
	}
}

#include "geom/hair.h"

#include "math/noise.h"

enum { SIDES = 3 };

/* What a root's seed decides. */
enum chance { CHANCE_LENGTH, CHANCE_TILT, CHANCE_BEARING, CHANCE_LAYER, CHANCE_PHASE };

/* The skin about a root, taken as a part of a ball. */
struct ground {
	struct vec3 place, normal;
	struct vec3 east, north; /* in the skin, and turning with it */
	double curvature;        /* 0 where it is flat or hollow */
};

static double
chance(const struct root *root, enum chance what)
{
	return noise_random(root->seed, what);
}

static struct vec3
along_edge(const struct mesh *mesh, const float *values, size_t face, size_t edge)
{
	const uint32_t *corners = mesh->faces + 3 * face;

	return vec3_sub(vec3_load_floats(values + 3 * (size_t)corners[(edge + 1) % 3]),
	                vec3_load_floats(values + 3 * (size_t)corners[edge]));
}

struct vec3
hair_normal(const struct mesh *mesh, const struct root *root)
{
	const struct vec3 flat =
		vec3_unit(vec3_cross(along_edge(mesh, mesh->vertices, root->face, 0),
	                             along_edge(mesh, mesh->vertices, root->face, 1)),
	                  vec3(0, 1, 0));

	return mesh->normals ? vec3_unit(root_blend(root, mesh, mesh->normals, 3), flat) : flat;
}

/* How fast the normal turns along the edges of a face. */
static double
curvature_of(const struct mesh *mesh, size_t face)
{
	double turn = 0, size = 0;

	for (size_t i = 0; i < 3 && mesh->normals; i++) {
		const struct vec3 edge = along_edge(mesh, mesh->vertices, face, i);

		turn += vec3_dot(edge, along_edge(mesh, mesh->normals, face, i));
		size += vec3_dot(edge, edge);
	}
	return turn > 0 && size > 0 ? turn / size : 0;
}

static struct ground
ground_at(const struct mesh *mesh, const struct root *root)
{
	const struct vec3 normal = hair_normal(mesh, root);
	const struct vec3 east =
		vec3_across(normal, along_edge(mesh, mesh->vertices, root->face, 0));

	return (struct ground){root_blend(root, mesh, mesh->vertices, 3), normal, east,
	                       vec3_cross(normal, east), curvature_of(mesh, root->face)};
}

static struct vec3
over_ground(const struct ground *ground, double east, double north)
{
	return vec3_step(vec3_scale(ground->east, east), ground->north, north);
}

/* Goes one step. If that would end less than `least` above the ground, it slides over it. */
static struct vec3
step_above(const struct ground *ground, struct vec3 from, struct vec3 heading, double step,
           double least)
{
	const struct vec3 goal = vec3_step(from, heading, step);
	const struct vec3 offset = vec3_sub(goal, ground->place);
	const struct vec3 outward = vec3_step(ground->normal, offset, ground->curvature);
	const double height =
		vec3_dot(offset, vec3_add(ground->normal, outward)) / (1 + vec3_length(outward));

	if (height >= least)
		return goal;
	const struct vec3 up = vec3_unit(outward, ground->normal);
	const double rise = clamp(step * vec3_dot(heading, up) + least - height, -step, step);
	return vec3_step(vec3_step(from, up, rise), vec3_across(up, heading),
	                 sqrt((step - rise) * (step + rise)));
}

static struct vec3
first_heading(const struct hair_style *style, const struct ground *ground, const struct root *root)
{
	const double tilt = radians(style->spread) * sqrt(chance(root, CHANCE_TILT));
	const double bearing = 2 * M_PI * chance(root, CHANCE_BEARING);

	return vec3_step(vec3_scale(ground->normal, cos(tilt)),
	                 over_ground(ground, cos(bearing), sin(bearing)), sin(tilt));
}

static struct vec3
comb_now(const struct hair_style *style, const struct hair_skin *skin, const struct ground *ground,
         const struct root *root)
{
	if (vec3_dot(style->comb, style->comb) == 0)
		return style->comb;
	const struct ground rest = ground_at(&skin->rest, root);
	return over_ground(ground, vec3_dot(style->comb, rest.east),
	                   vec3_dot(style->comb, rest.north));
}

/* Which way a hair runs at a point, and a direction across it that starts as the ground's east. */
static void
frame_hair(struct tube *tube, const struct vec3 *points, struct vec3 east)
{
	for (size_t i = 0; i < tube->count; i++)
		tube->rings[i].centre = points[i];
	tube->rings[0].across = east;
	tube_find_tangents(tube);
	tube_carry_frames(tube);
}

/* Winds a hair round its own line, more widely the fewer its turns. */
static void
curl(struct vec3 *points, const struct hair_style *style, const struct ground *ground,
     const struct root *root, double length)
{
	const double width = length * fmin(0.15 * style->curl, 0.2 / style->curl);
	struct tube_ring rings[HAIR_MOST_STEPS + 1];
	struct tube line = {.rings = rings, .count = style->steps + 1};

	frame_hair(&line, points, ground->east);
	for (size_t i = 1; i <= style->steps; i++) {
		const double turns = style->curl * (double)i / (double)style->steps;
		const double angle = 2 * M_PI * (turns + chance(root, CHANCE_PHASE));
		const struct vec3 outward = tube_ring_outward(&rings[i], angle);

		points[i] = vec3_step(points[i], outward, width * fmin(2 * turns, 1));
	}
}

/* Hairs that lie down do so in layers, each at a slope of its own. */
void
hair_grow(struct vec3 *points, const struct hair_style *style, const struct hair_skin *skin,
          const struct root *root)
{
	const struct ground ground = ground_at(&skin->now, root);
	const struct vec3 comb = comb_now(style, skin, &ground, root);
	const struct vec3 start = vec3_step(first_heading(style, &ground, root), comb, 0.5);
	const struct vec3 pull = vec3_step(comb, style->droop, 2);
	const double length = style->length * (1 - style->vary * chance(root, CHANCE_LENGTH));
	const double step = length / (double)style->steps;
	const double slope = 0.03 + 0.12 * chance(root, CHANCE_LAYER);

	points[0] = ground.place;
	for (size_t i = 1; i <= style->steps; i++) {
		const double share = ((double)i - 0.5) / (double)style->steps;
		const struct vec3 heading = vec3_unit(vec3_step(start, pull, share), ground.normal);

		points[i] =
			step_above(&ground, points[i - 1], heading, step, slope * step * (double)i);
	}
	if (style->curl > 0)
		curl(points, style, &ground, root, length);
}

static bool
add_color(struct mesh_buffer *buffer, struct vec3 color, struct error *err)
{
	if (!list_reserve(&buffer->colors, buffer->vertices.count, err))
		return false;
	for (; buffer->colors.count < buffer->vertices.count; buffer->colors.count += 3)
		vec3_store_floats(buffer->colors.items + buffer->colors.count, color);
	return true;
}

bool
hair_add(struct mesh_buffer *buffer, const struct vec3 *points, const struct hair_style *style,
         const struct hair_skin *skin, const struct root *root, struct error *err)
{
	const struct mesh *mesh = &skin->now;
	const struct vec3 uv = mesh->uvs ? root_blend(root, mesh, mesh->uvs, 2) : vec3(0, 0, 0);
	struct tube_ring rings[HAIR_MOST_STEPS + 1];
	struct tube tube = {rings, style->steps + 1, SIDES, TUBE_OPEN, false};

	frame_hair(&tube, points, along_edge(mesh, mesh->vertices, root->face, 0));
	for (size_t i = 0; i <= style->steps; i++) {
		const double share = (double)i / (double)style->steps;

		rings[i].radius = style->radius * (1 + (style->taper - 1) * share * share);
		rings[i].u = uv.x;
		rings[i].v = uv.y;
	}
	return tube_add(buffer, &tube, err) &&
	       (!mesh->colors || add_color(buffer, root_blend(root, mesh, mesh->colors, 3), err));
}

size_t
hair_vertex_count(const struct hair_style *style)
{
	return SIDES * (style->steps + 1);
}

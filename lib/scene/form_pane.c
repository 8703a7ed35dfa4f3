/* A pane, or what remains of it, with its cracks. */
#include "scene/form_parts.h"
#include "scene/pane.h"

/* Of the thickness: half the width of a crack's lips, how far they stand out, and half its gap. */
#define LIP 0.3
#define PROUD 0.03
#define GAP 0.04

struct slab {
	struct mesh_buffer *buffer;
	struct vec3 size;
};

struct vec3
pane_size(const struct thing *pane)
{
	const double *size = thing_numbers(pane, KEY_SIZE);

	return vec3(size[0], size[1],
	            thing_real_or(pane, KEY_THICKNESS, fmin(size[0], size[1]) / 200));
}

/* A flat convex face, anticlockwise from outside, that is shaded by this normal. */
static bool
add_face(const struct slab *slab, const struct vec3 *corners, uint32_t count, struct vec3 normal,
         struct error *err)
{
	struct mesh_buffer *buffer = slab->buffer;
	const uint32_t first = (uint32_t)(buffer->vertices.count / 3);

	if (!mesh_buffer_make_room(buffer, count, count - 2, err))
		return false;
	for (uint32_t i = 0; i < count; i++) {
		const double u = corners[i].x / slab->size.x + 0.5,
			     v = corners[i].y / slab->size.y + 0.5;

		mesh_buffer_put_point(buffer, (struct surface_point){corners[i], normal, u, v});
		if (i >= 2)
			mesh_buffer_put_face(buffer, first, first + i - 1, first + i);
	}
	return true;
}

static struct vec3
lifted(struct vec3 point, double z)
{
	return vec3(point.x, point.y, z);
}

static struct vec3
point_at(const float *numbers)
{
	return vec3(numbers[0], numbers[1], 0);
}

static struct vec3
right_of(struct vec3 from, struct vec3 to)
{
	return vec3_unit(vec3(to.y - from.y, from.x - to.x, 0), vec3(1, 0, 0));
}

static bool
add_front_and_back(const struct slab *slab, struct vec3 a, struct vec3 b, struct vec3 c,
                   struct error *err)
{
	const double z = slab->size.z / 2;
	const struct vec3 front[] = {lifted(a, z), lifted(b, z), lifted(c, z)};
	const struct vec3 back[] = {lifted(c, -z), lifted(b, -z), lifted(a, -z)};

	return add_face(slab, front, 3, vec3(0, 0, 1), err) &&
	       add_face(slab, back, 3, vec3(0, 0, -1), err);
}

/* The glass is on its left. */
static bool
add_wall(const struct slab *slab, struct vec3 from, struct vec3 to, struct error *err)
{
	const double z = slab->size.z / 2;
	const struct vec3 corners[] = {lifted(from, -z), lifted(to, -z), lifted(to, z),
	                               lifted(from, z)};

	return add_face(slab, corners, 4, right_of(from, to), err);
}

/* A strip on the left of a crack, in front or behind, that is shaded as if chipped down into it. */
static bool
add_lip(const struct slab *slab, struct vec3 from, struct vec3 to, double facing, struct error *err)
{
	const struct vec3 right = right_of(from, to), out = vec3_scale(right, -LIP * slab->size.z);
	const double z = facing * (0.5 + PROUD) * slab->size.z;
	const struct vec3 a = lifted(facing > 0 ? from : to, z),
			  b = lifted(facing > 0 ? to : from, z);
	const struct vec3 corners[] = {a, b, vec3_add(b, out), vec3_add(a, out)};

	return add_face(slab, corners, 4, vec3_unit(lifted(right, 0.3 * facing), right), err);
}

/* The edge of the glass on the left: a wall that mirrors, and lips that catch the light. */
static bool
add_bank(const struct slab *slab, struct vec3 from, struct vec3 to, double gap, struct error *err)
{
	const struct vec3 back = vec3_scale(right_of(from, to), -gap * slab->size.z);

	return add_wall(slab, vec3_add(from, back), vec3_add(to, back), err) &&
	       add_lip(slab, from, to, 1, err) && add_lip(slab, from, to, -1, err);
}

static bool
add_whole(const struct slab *slab, struct error *err)
{
	const double x = slab->size.x / 2, y = slab->size.y / 2;
	const struct vec3 corners[] = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}};

	for (size_t i = 0; i < COUNT_OF(corners); i++)
		if (!add_wall(slab, corners[i], corners[(i + 1) % 4], err))
			return false;
	return add_front_and_back(slab, corners[0], corners[1], corners[2], err) &&
	       add_front_and_back(slab, corners[0], corners[2], corners[3], err);
}

static bool
add_remains(const struct slab *slab, const struct thing *pane, struct error *err)
{
	const struct array *remains = thing_array(pane, KEY_REMAINS),
			   *rim = thing_array(pane, KEY_RIM);

	for (size_t i = 0; i < remains->count; i += 6)
		if (!add_front_and_back(slab, point_at(remains->reals + i),
		                        point_at(remains->reals + i + 2),
		                        point_at(remains->reals + i + 4), err))
			return false;
	for (size_t i = 0; i < rim->count; i += 4)
		if (!add_bank(slab, point_at(rim->reals + i), point_at(rim->reals + i + 2), 0, err))
			return false;

	/* An obstacle needs a face, though it be of no size. */
	return remains->count > 0 ||
	       add_face(slab, (const struct vec3[3]){{0, 0, 0}}, 3, vec3(0, 0, 1), err);
}

bool
form_pane(struct mesh_buffer *buffer, const struct thing *pane, struct error *err)
{
	const struct slab slab = {buffer, pane_size(pane)};
	const struct array *cracks = thing_array(pane, KEY_CRACKS);

	for (size_t i = 0; i < cracks->count; i += 4) {
		const struct vec3 a = point_at(cracks->reals + i),
				  b = point_at(cracks->reals + i + 2);

		if (!add_bank(&slab, a, b, GAP, err) || !add_bank(&slab, b, a, GAP, err))
			return false;
	}
	return thing_int(pane, KEY_HOLED) ? add_remains(&slab, pane, err) : add_whole(&slab, err);
}

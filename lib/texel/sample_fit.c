/* Fitting a texel's content to its cube. */
#include <string.h>

#include "texel/sample.h"

struct bounds
texel_content_bounds(const struct texel_content *content)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < content->mesh.vertices.count; i += 3)
		box = bounds_add(box, vec3_load_floats(content->mesh.vertices.items + i));
	return box;
}

/* A box with no thickness puts all in the middle. */
static double
share_of(double x, double low, double high)
{
	return high > low ? (x - low) / (high - low) : 0.5;
}

struct corner {
	struct vec3 place, color;
};

/* Each of a cube's sides may add one. */
enum { MOST_CORNERS = 9 };

/* How far a place is inside one of those. */
static double
room_in(struct vec3 place, int side)
{
	const double along = vec3_dot(place, vec3_axis(side / 2));

	return side % 2 ? 1 - along : along;
}

/* Returns how many corners are left. */
static int
clip(struct corner corners[MOST_CORNERS], int count, int side)
{
	struct corner kept[MOST_CORNERS];
	int left = 0;

	for (int i = 0; i < count; i++) {
		const struct corner from = corners[i], to = corners[(i + 1) % count];
		const double before = room_in(from.place, side), after = room_in(to.place, side),
			     share = before / (before - after);

		if (before >= 0 && left < MOST_CORNERS)
			kept[left++] = from;
		if (before * after < 0 && left < MOST_CORNERS)
			kept[left++] = (struct corner){vec3_mix(from.place, to.place, share),
			                               vec3_mix(from.color, to.color, share)};
	}
	memcpy(corners, kept, (size_t)left * sizeof *kept);
	return left;
}

static bool
add_clipped(struct texel_content *to, const struct texel_content *from, const uint32_t face[3],
            struct error *err)
{
	const uint32_t first = (uint32_t)(to->mesh.vertices.count / 3);
	struct corner corners[MOST_CORNERS];
	int count = 3;

	for (int i = 0; i < 3; i++)
		corners[i] = (struct corner){
			vec3_load_floats(from->mesh.vertices.items + 3 * (size_t)face[i]),
			vec3_load_floats(from->mesh.colors.items + 3 * (size_t)face[i])};
	for (int side = 0; side < 6; side++)
		count = clip(corners, count, side);
	if (!texel_content_make_room(to, MOST_CORNERS, MOST_CORNERS, err))
		return false;
	for (int i = 0; i < count; i++) {
		texel_content_put(to, corners[i].place, corners[i].color,
		                  from->sides.items[face[0]]);
		if (i >= 2)
			mesh_buffer_put_face(&to->mesh, first, first + (uint32_t)i - 1,
			                     first + (uint32_t)i);
	}
	return true;
}

bool
texel_content_fit(struct texel_content *content, struct bounds box, struct error *err)
{
	for (float *at = content->mesh.vertices.items;
	     at < content->mesh.vertices.items + content->mesh.vertices.count; at += 3)
		vec3_store_floats(at, vec3(share_of(at[0], box.low.x, box.high.x),
		                           1 - share_of(at[2], box.low.z, box.high.z),
		                           share_of(at[1], box.low.y, box.high.y)));
	const struct bounds own = texel_content_bounds(content);
	struct texel_content inside = {0};

	if (fmin(own.low.x, fmin(own.low.y, own.low.z)) >= 0 && vec3_greatest(own.high) <= 1)
		return true;
	for (size_t i = 0; i < content->mesh.faces.count &&
	                   add_clipped(&inside, content, content->mesh.faces.items + i, err);)
		i += 3;
	texel_content_free(content);
	*content = inside;
	return !error_failed(err);
}

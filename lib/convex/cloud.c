#include "convex/cloud.h"

#include <float.h>
#include <string.h>

#include "base/memory.h"
#include "convex/convex.h"

/* Axes from the longest way across the points to the shortest, and the points that set them. */
struct frame {
	struct vec3 origin, axes[3];
	double extents[3];
	size_t seed[4];
};

/* From the point, line or plane that the origin and the first `rank` axes span. */
static struct vec3
offset_from(const struct frame *frame, int rank, struct vec3 point)
{
	struct vec3 offset = vec3_sub(point, frame->origin);

	for (int i = 0; i < rank; i++)
		offset = vec3_reject(offset, frame->axes[i]);
	return offset;
}

static size_t
furthest_from(const struct frame *frame, int rank, const struct vec3 *points, size_t count)
{
	size_t best = 0;
	double most = 0;

	for (size_t i = 0; i < count; i++) {
		const struct vec3 offset = offset_from(frame, rank, points[i]);

		if (vec3_dot(offset, offset) > most) {
			most = vec3_dot(offset, offset);
			best = i;
		}
	}
	return best;
}

static struct frame
frame_of(const struct vec3 *points, size_t count)
{
	struct frame frame = {.origin = points[0]};

	frame.seed[0] = furthest_from(&frame, 0, points, count);
	frame.origin = points[frame.seed[0]];
	for (int rank = 0; rank < 3; rank++) {
		const size_t far = furthest_from(&frame, rank, points, count);
		const struct vec3 offset = offset_from(&frame, rank, points[far]);

		frame.seed[rank + 1] = far;
		frame.extents[rank] = vec3_length(offset);
		frame.axes[rank] = rank == 0   ? vec3_unit(offset, vec3_axis(0))
		                   : rank == 1 ? vec3_across(frame.axes[0], offset)
		                               : vec3_cross(frame.axes[0], frame.axes[1]);
	}
	return frame;
}

/* Presses the points into the span of `rank` axes, and copies them to each side along the rest. */
static void
thicken(struct cloud *cloud, const struct frame *frame, int rank, double half_width)
{
	for (size_t i = 0; i < cloud->count; i++)
		cloud->points[i] =
			vec3_sub(cloud->points[i], offset_from(frame, rank, cloud->points[i]));
	for (int axis = rank; axis < 3; axis++) {
		const struct vec3 step = vec3_scale(frame->axes[axis], half_width);

		for (size_t i = 0; i < cloud->count; i++) {
			cloud->points[cloud->count + i] = vec3_add(cloud->points[i], step);
			cloud->points[i] = vec3_sub(cloud->points[i], step);
		}
		cloud->count *= 2;
	}
}

static struct vec3
in_frame(const struct frame *frame, struct vec3 point)
{
	const struct mat3 turn = {{frame->axes[0], frame->axes[1], frame->axes[2]}};

	return mat3_apply(turn, vec3_sub(point, frame->origin));
}

static void
round_to_cells(struct cloud *cloud)
{
	const struct frame frame = frame_of(cloud->points, cloud->count);
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < cloud->count; i++)
		box = bounds_add(box, in_frame(&frame, cloud->points[i]));

	const struct vec3 cell = vec3_scale(bounds_size(box), 1.0 / WRAP_CELLS);

	for (size_t i = 0; i < cloud->count; i++) {
		const struct vec3 p = vec3_sub(in_frame(&frame, cloud->points[i]), box.low);

		cloud->cells[i] =
			(struct cell){(int32_t)lround(p.x / cell.x), (int32_t)lround(p.y / cell.y),
		                      (int32_t)lround(p.z / cell.z)};
	}
	memcpy(cloud->seed, frame.seed, sizeof cloud->seed);
}

bool
cloud_make(struct cloud *cloud, const struct vec3 *points, size_t count, struct error *err)
{
	const struct frame frame = frame_of(points, count);
	const double size = frame.extents[0], remoteness = vec3_length(frame.origin);
	const double half_width = fmax(convex_least_width(size / 2), 1e-12 * remoteness);
	const double noise = fmin(2 * FLT_EPSILON * remoteness, 1e-3 * size);
	int rank = 0;

	while (rank < 3 && frame.extents[rank] > fmax(half_width, noise))
		rank++;
	*cloud = (struct cloud){
		.points = memory_new(count << (3 - rank), sizeof *cloud->points, err),
		.cells = memory_new(count << (3 - rank), sizeof *cloud->cells, err),
		.count = count,
		.blur = fmax(4e-6 * size, noise),
	};
	if (!cloud->points || !cloud->cells)
		return false;
	memcpy(cloud->points, points, count * sizeof *points);
	if (rank < 3)
		thicken(cloud, &frame, rank, half_width);
	round_to_cells(cloud);
	return true;
}

void
cloud_free(struct cloud *cloud)
{
	free(cloud->points);
	free(cloud->cells);
	*cloud = (struct cloud){0};
}

/* Clouds of spheres and of metaballs, as triangles. */
#include <string.h>

#include "formats/export_parts.h"
#include "scene/melt.h"

/* Spheres come by the thousand, so each is coarser than a sphere record. */
enum { COLUMNS = 12, ROWS = 6, MOST_SPHERES = 1 << 18 };

static struct surface_point
sample_ball(const void *context, int column, int row)
{
	const double u = (double)column / COLUMNS, v = (double)row / ROWS;
	const double ring = row % ROWS > 0 ? sin(M_PI * v) : 0,
		     turn = 2 * M_PI * (column % COLUMNS) / COLUMNS;
	const struct vec3 out = {ring * sin(turn), -cos(M_PI * v), ring * cos(turn)};

	(void)context;
	return (struct surface_point){out, out, u, v};
}

static void
put_sphere(struct mesh_buffer *buffer, const struct mesh *ball, struct vec3 centre, double radius)
{
	const uint32_t first = (uint32_t)(buffer->vertices.count / 3);

	for (size_t i = 0; i < ball->vertex_count; i++) {
		const struct vec3 out = vec3_load_floats(ball->vertices + 3 * i);

		mesh_buffer_put_point(buffer, (struct surface_point){vec3_step(centre, out, radius),
		                                                     out, ball->uvs[2 * i],
		                                                     ball->uvs[2 * i + 1]});
	}
	for (const uint32_t *face = ball->faces; face < ball->faces + 3 * ball->face_count;
	     face += 3)
		mesh_buffer_put_face(buffer, first + face[0], first + face[1], first + face[2]);
}

static bool
add_spheres(struct mesh_buffer *buffer, const struct motes *motes, const struct mesh *ball,
            struct error *err)
{
	const bool has_colors = motes->colors.count > 0 || motes->vary_color > 0;
	const size_t points = motes->count * ball->vertex_count;

	if (motes->count > MOST_SPHERES)
		return error_set(err,
		                 "it has %zu spheres, and a model takes at most %d; list them "
		                 "with probe --vertices",
		                 motes->count, MOST_SPHERES);
	if (!mesh_buffer_make_room(buffer, points, motes->count * ball->face_count, err) ||
	    !list_reserve(&buffer->colors, has_colors ? 3 * points : 0, err))
		return false;
	for (size_t i = 0; i < motes->count; i++) {
		const double radius = motes->radius * motes_size(motes, i);
		const struct dye dye = motes_dye(motes, i);

		if (radius > 0)
			put_sphere(buffer, ball, motes_point(motes, i), radius);
		for (; has_colors && buffer->colors.count < buffer->vertices.count;
		     buffer->colors.count += 3)
			memcpy(buffer->colors.items + buffer->colors.count, dye.color,
			       sizeof dye.color);
	}
	return true;
}

static void
make_spheres(struct mesh_buffer *buffer, const struct motes *motes, struct error *err)
{
	struct mesh_buffer ball = {0};

	if (mesh_buffer_add_grid(&ball, COLUMNS, ROWS, sample_ball, NULL, err)) {
		const struct mesh view = mesh_buffer_view(&ball);

		add_spheres(buffer, motes, &view, err);
	}
	mesh_buffer_free(&ball);
}

static void
make_metaballs(struct mesh_buffer *buffer, const struct motes *motes, struct error *err)
{
	struct melt melt = {0};

	if (melt_make(&melt, motes, 1, err))
		export_copy_mesh(buffer, &melt.form.mesh, err);
	melt_free(&melt);
}

bool
export_cloud(struct mesh_buffer *buffer, const struct thing *cloud, struct error *err)
{
	const struct motes motes = motes_of(cloud);

	mesh_buffer_clear(buffer);
	if (motes.drawing == DRAW_SPHERES)
		make_spheres(buffer, &motes, err);
	else
		make_metaballs(buffer, &motes, err);
	return !error_failed(err) || thing_blame(cloud, err);
}

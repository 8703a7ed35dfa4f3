#include "collide/shell.h"

#include <string.h>

static struct vec3
vertex_of(const float *vertices, size_t index)
{
	return vec3_load_floats(vertices + 3 * index);
}

static void
measure(struct shell *shell)
{
	const struct mesh *mesh = &shell->mesh;
	struct shape shape = {SHAPE_MESH, .mesh = *mesh};
	const size_t step = mesh->face_count / 256 + 1;
	double edges = 0, count = 0;

	shell->box = shape_bounds(&shape, &AFFINE_IDENTITY);
	shell->stride = 0;
	if (shell->earlier) {
		shape.mesh.vertices = shell->earlier;
		shell->box = bounds_join(shell->box, shape_bounds(&shape, &AFFINE_IDENTITY));
		for (size_t i = 0; i < mesh->vertex_count; i++)
			shell->stride =
				fmax(shell->stride, vec3_distance(vertex_of(mesh->vertices, i),
			                                          vertex_of(shell->earlier, i)));
	}
	shell->reach =
		vec3_length(bounds_centre(shell->box)) + vec3_length(bounds_size(shell->box)) / 2;
	for (size_t i = 0; i < mesh->face_count; i += step, count++)
		edges += vec3_distance(vertex_of(mesh->vertices, mesh->faces[3 * i]),
		                       vertex_of(mesh->vertices, mesh->faces[3 * i + 1]));
	shell->grain = edges / count;
}

static bool
has_same_faces(const struct shell *shell, const struct mesh *mesh)
{
	return mesh->face_count == shell->mesh.face_count &&
	       mesh->vertex_count == shell->mesh.vertex_count &&
	       memcmp(mesh->faces, shell->faces.items,
	              3 * mesh->face_count * sizeof *mesh->faces) == 0;
}

static bool
copy_mesh(struct shell *shell, const struct mesh *mesh, bool sweeps, struct error *err)
{
	const size_t numbers = 3 * mesh->vertex_count, size = numbers * sizeof(float);
	const bool has_new_faces = !has_same_faces(shell, mesh);

	if (!has_new_faces && memcmp(mesh->vertices, shell->vertices.items, size) == 0)
		return true;
	if (!list_reserve(&shell->vertices, numbers, err) ||
	    !list_reserve(&shell->former, sweeps ? numbers : 0, err) ||
	    !list_reserve(&shell->faces, 3 * mesh->face_count, err))
		return false;
	if (has_new_faces) {
		memcpy(shell->faces.items, mesh->faces, 3 * mesh->face_count * sizeof *mesh->faces);
		shell->state = SHELL_UNBUILT;
	} else if (sweeps) {
		shell->earlier = memcpy(shell->former.items, shell->vertices.items, size);
	}
	memcpy(shell->vertices.items, mesh->vertices, size);
	shell->mesh =
		(struct mesh){shell->vertices.items, shell->faces.items,
	                      .vertex_count = mesh->vertex_count, .face_count = mesh->face_count};
	shell->has_changed = true;
	return true;
}

bool
shell_update(struct shell *shell, const struct mesh *mesh, uint64_t stamp, bool sweeps,
             struct error *err)
{
	shell->has_changed = shell->earlier != NULL;
	shell->earlier = NULL;
	if (stamp != shell->stamp && !copy_mesh(shell, mesh, sweeps, err))
		return false;
	shell->stamp = stamp;
	if (shell->has_changed) {
		measure(shell);
		shell->state = shell->state == SHELL_READY ? SHELL_UNFITTED : shell->state;
	}
	return true;
}

bool
shell_prepare(struct shell *shell, struct error *err)
{
	if (shell->state != SHELL_READY &&
	    !(shell->state == SHELL_UNBUILT ? hierarchy_build : hierarchy_refit)(
		    &shell->tree, &shell->mesh, shell->earlier, err))
		return false;
	shell->state = SHELL_READY;
	return true;
}

void
shell_destroy(struct shell *shell)
{
	if (!shell)
		return;
	hierarchy_free(&shell->tree);
	list_free(&shell->vertices);
	list_free(&shell->former);
	list_free(&shell->faces);
	free(shell);
}

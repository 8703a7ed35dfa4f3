/* A texel's content from the scene's own shapes. */
#include "math/noise.h"
#include "scene/form.h"
#include "texel/sample.h"

enum { DEEPEST = 64, MOST_FACES = 1 << 22 };

struct gathering {
	struct texel_content *content;
	struct error *err;
};

/* As the shape itself is drawn: a vertex's colour stands in for one that is not given. */
static struct vec3
color_of(const struct thing *material, const struct mesh *mesh)
{
	static const struct thing plain = {.kind = KIND_MATERIAL};

	material = material ? material : &plain;
	return mesh->colors ? thing_vector_or(material, KEY_COLOR, vec3(1, 1, 1))
	                    : thing_vector(material, KEY_COLOR);
}

static bool
add_shape(struct gathering *job, struct thing *shape, const struct affine *map,
          const struct thing *material)
{
	struct mesh_buffer *all = &job->content->mesh;
	const struct form *form = form_evaluate(shape, job->err);

	if (!form)
		return false;
	const struct mesh *mesh = &form->mesh;
	const struct vec3 color = color_of(material, mesh);
	const uint32_t first = (uint32_t)(all->vertices.count / 3);
	const int side = shape->kind > KIND_CYLINDER ? 0 : affine_determinant(map) < 0 ? -1 : 1;

	if (all->faces.count / 3 + mesh->face_count > MOST_FACES)
		return error_set(job->err, "its sample has over %d triangles", MOST_FACES);
	if (!texel_content_make_room(job->content, mesh->vertex_count, mesh->face_count, job->err))
		return false;
	for (size_t i = 0; i < mesh->vertex_count; i++) {
		const struct vec3 own =
			mesh->colors ? vec3_load_floats(mesh->colors + 3 * i) : vec3(1, 1, 1);

		texel_content_put(job->content,
		                  affine_point(map, vec3_load_floats(mesh->vertices + 3 * i)),
		                  vec3_mul(color, own), side);
	}
	for (const uint32_t *face = mesh->faces; face < mesh->faces + 3 * mesh->face_count;
	     face += 3)
		mesh_buffer_put_face(all, first + face[0], first + face[1], first + face[2]);
	return true;
}

static bool
gather(struct gathering *job, struct thing *node, const struct affine *map,
       const struct thing *material, bool is_imposed, int depth)
{
	const struct thing *own = thing_target(node, KEY_MATERIAL);

	if (depth > DEEPEST)
		return error_set(job->err, "its sample is over %d nodes deep", DEEPEST);
	material = own && !is_imposed ? own : material;
	if (node->kind == KIND_INSTANCE
	            ? !gather(job, thing_target(node, KEY_OF), map, material, own || is_imposed,
	                      depth + 1)
	            : schema_is_shape(node->kind) && !add_shape(job, node, map, material))
		return false;
	for (struct thing *child = node->first_child; child; child = child->next_sibling) {
		const struct affine placed = affine_mul(map, &child->pose.local);

		if (thing_int(child, KEY_VISIBLE) &&
		    !gather(job, child, &placed, material, false, depth + 1))
			return false;
	}
	return true;
}

/* Its own, or the nearest. */
static const struct thing *
material_above(const struct thing *node)
{
	while (node && !thing_target(node, KEY_MATERIAL))
		node = thing_target(node, KEY_PARENT);
	return node ? thing_target(node, KEY_MATERIAL) : NULL;
}

bool
texel_content_gather(struct texel_content *content, struct thing *node, struct error *err)
{
	struct gathering job = {content, err};

	if (!gather(&job, node, &AFFINE_IDENTITY, material_above(node), false, 0))
		return false;

	return content->mesh.faces.count > 0 ||
	       error_set(err, "there is no bounded shape at or under \"%.60s\"", node->name);
}

static uint64_t
stamp_within(const struct thing *node, const struct thing *material, int depth)
{
	uint64_t hash = noise_seed(node->id, schema_is_shape(node->kind) ? form_stamp(node) : 0);

	if (material)
		hash = noise_seed(noise_seed(hash, material->id), material->stamp);
	if (depth > DEEPEST)
		return hash;
	const struct thing *original =
		node->kind == KIND_INSTANCE ? thing_target(node, KEY_OF) : NULL;

	if (original)
		hash = noise_seed(hash, stamp_within(original, thing_target(original, KEY_MATERIAL),
		                                     depth + 1));
	for (const struct thing *child = node->first_child; child; child = child->next_sibling)
		hash = noise_seed(
			noise_seed(hash, child->stamp),
			stamp_within(child, thing_target(child, KEY_MATERIAL), depth + 1));
	return hash;
}

uint64_t
texel_content_stamp(const struct thing *node)
{
	return stamp_within(node, material_above(node), 0);
}

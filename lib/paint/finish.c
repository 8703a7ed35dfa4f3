#include "paint/finish.h"

void
paintwork_begin(struct paintwork *paintwork)
{
	paintwork->finishes.count = 0;
	paintwork->any_varied = paintwork->any_sheer = paintwork->any_glass = false;
}

static float
inverse_of(double length)
{
	return length > 1e-12 ? (float)(1 / length) : 0;
}

static struct finish_numbers
numbers_of(const struct thing *material, const struct thing *node)
{
	const double shininess = thing_real(material, KEY_SHININESS);
	struct finish_numbers numbers = {
		.opacity = (float)thing_real(material, KEY_OPACITY),
		.fade = inverse_of(node->kind == KIND_PLANE ? thing_real(node, KEY_FADE) : 0),
		.specular = (float)thing_real(material, KEY_SPECULAR),
		.roughness = (float)thing_real(material, KEY_ROUGHNESS),
		.metallic = (float)thing_real(material, KEY_METALLIC),
		.transmission = (float)thing_real(material, KEY_TRANSMISSION),
		.ior = (float)thing_real(material, KEY_IOR),
		.dispersion = (float)thing_real(material, KEY_DISPERSION),
		.shininess = (float)shininess,
		.presence = 1,
	};

	/* Phong's lobe is about the mirror direction, and so twice as wide as one of facets. */
	if (shininess > 0)
		numbers.roughness = (float)pow(2 / (4 * shininess + 2), 0.25);
	vec3_store_floats(numbers.color, palette_base_color(material));
	vec3_store_floats(numbers.emit, palette_base_emit(material));
	return numbers;
}

bool
paintwork_add(struct paintwork *paintwork, const struct placement *placement,
              const struct shape *shape, struct error *err)
{
	static const struct thing plain = {.kind = KIND_MATERIAL};
	const struct thing *material = placement->material ? placement->material : &plain;
	struct finish finish = {.numbers = numbers_of(material, placement->node),
	                        .material = material,
	                        .checker = inverse_of(thing_real(material, KEY_CHECKER))};

	if (shape->type == SHAPE_MESH && shape->mesh.face_count > 0)
		finish.mesh = shape->mesh;
	if (thing_target(material, KEY_TEXTURE))
		finish.texture = textures_require(&paintwork->pictures,
		                                  thing_target(material, KEY_TEXTURE), err);
	vec3_store_floats(finish.checker_color, thing_vector(material, KEY_CHECKER_COLOR));
	finish.is_varied = finish.checker > 0 || finish.texture || finish.mesh.colors;
	finish.is_sheer = finish.numbers.opacity < 1;
	paintwork->any_varied |= finish.is_varied;
	paintwork->any_sheer |= finish.is_sheer;
	paintwork->any_glass |= finish.numbers.transmission > 0;
	return !error_failed(err) && list_push(&paintwork->finishes, finish, err);
}

void
paintwork_end(struct paintwork *paintwork)
{
	textures_sweep(&paintwork->pictures);
}

void
paintwork_use(struct paintwork *paintwork, const struct palette *palette)
{
	paintwork->palette = *palette;
	mat3_store_floats(paintwork->from_rgb, palette->from_rgb);
	for (size_t i = 0; i < paintwork->finishes.count; i++) {
		struct finish *finish = &paintwork->finishes.items[i];

		vec3_store_floats(
			finish->numbers.color_filter,
			palette_reflectance(palette, thing_target(finish->material, KEY_SPECTRUM)));
		vec3_store_floats(finish->numbers.emit_filter,
		                  palette_emission(palette, thing_target(finish->material,
		                                                         KEY_EMIT_SPECTRUM)));
	}
}

void
paintwork_free(struct paintwork *paintwork)
{
	list_free(&paintwork->finishes);
	textures_free(&paintwork->pictures);
}

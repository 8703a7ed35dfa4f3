#include "paint/finish.h"

#include "paint/material.h"
#include "scene/form.h"

void
paintwork_begin(struct paintwork *paintwork)
{
	paintwork->finishes.count = 0;
	paintwork->any_varied = paintwork->any_sheer = paintwork->any_glass = false;
	paintwork->any_cloth = paintwork->any_grain = false;
}

static float
inverse_of(double length)
{
	return length > 1e-12 ? (float)(1 / length) : 0;
}

static const struct thing *
material_of(const struct placement *placement)
{
	static const struct thing plain = {.kind = KIND_MATERIAL};

	return placement->material ? placement->material : &plain;
}

struct vec3
paintwork_base_color(const struct placement *placement)
{
	const struct thing *material = material_of(placement);

	return placement->has_colors ? thing_vector_or(material, KEY_COLOR, vec3(1, 1, 1))
	                             : palette_base_color(material);
}

static struct finish_numbers
numbers_of(const struct placement *placement)
{
	const struct thing *material = material_of(placement), *node = placement->node;
	struct finish_numbers numbers = {
		.opacity = (float)thing_real(material, KEY_OPACITY),
		.fade = inverse_of(node->kind == KIND_PLANE ? thing_real(node, KEY_FADE) : 0),
		.specular = (float)thing_real(material, KEY_SPECULAR),
		.roughness = (float)material_roughness(material),
		.metallic = (float)thing_real(material, KEY_METALLIC),
		.transmission = (float)thing_real(material, KEY_TRANSMISSION),
		.ior = (float)thing_real(material, KEY_IOR),
		.dispersion = (float)thing_real(material, KEY_DISPERSION),
		.shininess = (float)thing_real(material, KEY_SHININESS),
		.presence = 1,
		.sheen_roughness = (float)thing_real(material, KEY_SHEEN_ROUGHNESS),
		.translucency = (float)thing_real(material, KEY_TRANSLUCENCY),
	};

	vec3_store_floats(numbers.color, paintwork_base_color(placement));
	vec3_store_floats(numbers.emit, palette_base_emit(material));
	vec3_store_floats(numbers.sheen, thing_vector(material, KEY_SHEEN));
	if (placement->is_dyed)
		material_dye(numbers.color, numbers.emit, &numbers.opacity, &placement->dye);
	return numbers;
}

static const struct {
	enum key key;
	enum mipmap_content content;
} slot_specs[SLOT_COUNT] = {
	[SLOT_COLOR] = {KEY_TEXTURE, CONTENT_COVERING},
	[SLOT_EMIT] = {KEY_EMIT_TEXTURE, CONTENT_RADIANCE},
	[SLOT_ROUGHNESS] = {KEY_ROUGHNESS_TEXTURE, CONTENT_DATA},
	[SLOT_METALLIC] = {KEY_METALLIC_TEXTURE, CONTENT_DATA},
	[SLOT_OPACITY] = {KEY_OPACITY_TEXTURE, CONTENT_MASK},
	[SLOT_NORMAL] = {KEY_NORMAL_TEXTURE, CONTENT_DATA},
	[SLOT_BUMP] = {KEY_BUMP_TEXTURE, CONTENT_SLOPES},
};

static void
fill_slots(struct finish *finish, textures *pictures, struct error *err)
{
	const bool ignores_alpha = thing_real_or(finish->material, KEY_CUTOFF, 1) == 0;

	for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
		const struct thing *record = thing_target(finish->material, slot_specs[slot].key);
		const enum mipmap_content content = slot == SLOT_COLOR && ignores_alpha
		                                            ? CONTENT_COLOR
		                                            : slot_specs[slot].content;
		const struct texture *texture =
			record ? textures_require(pictures, record, content, err) : NULL;

		/* The grey of a missing picture would be no mask and no normal. */
		if (!texture || (slot >= SLOT_OPACITY && texture->type == TEXTURE_IMAGE &&
		                 !texture->picture.texels))
			continue;
		finish->slots[slot] = texture;
		finish->is_textured = true;
	}
}

/* A texture in several slots counts once. */
static unsigned
find_veils(const struct finish *finish)
{
	static const enum slot candidates[] = {SLOT_OPACITY, SLOT_COLOR, SLOT_EMIT};
	uint64_t counted[2] = {0};
	unsigned veils = 0;

	for (size_t i = 0; i < COUNT_OF(candidates); i++) {
		const struct texture *texture = finish->slots[candidates[i]];

		if (!texture || texture->id == counted[0] || texture->id == counted[1])
			continue;
		if (candidates[i] == SLOT_OPACITY || texture->type == TEXTURE_FLAME ||
		    (texture->type == TEXTURE_IMAGE && texture->picture.has_alpha)) {
			veils |= 1u << candidates[i];
			counted[i % 2] = texture->id;
		}
	}
	return veils;
}

static void
settle_opacity(struct finish *finish)
{
	const float cutoff = (float)thing_real_or(finish->material, KEY_CUTOFF, -1);

	finish->veils = cutoff == 0 ? 0 : find_veils(finish);
	if (finish->veils)
		finish->cutoff = cutoff;
	else if (cutoff >= 0)
		finish->numbers.opacity = finish->numbers.opacity >= cutoff ? 1 : 0;
	finish->is_sheer = finish->numbers.opacity < 1 || finish->veils;
}

static bool
needs_box(const struct finish *finish)
{
	for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
		const struct texture *texture = finish->slots[slot];

		if (texture && (texture->type == TEXTURE_FLAME ||
		                (texture->type == TEXTURE_IMAGE && texture->mapping == MAPPING_UV &&
		                 !finish->mesh.uvs)))
			return true;
	}
	return false;
}

static void
find_rest(struct finish *finish, const struct placement *placement, struct shape shape)
{
	if (finish->mesh.faces && placement->form &&
	    placement->form->rest.vertices != shape.mesh.vertices)
		finish->rest = shape.mesh.vertices = placement->form->rest.vertices;
	if (!needs_box(finish) || shape.type == SHAPE_PLANE)
		return;
	const struct bounds box = shape_bounds(&shape, &AFFINE_IDENTITY);
	vec3_store_floats(finish->middle, bounds_centre(box));
	vec3_store_floats(finish->half, vec3_scale(bounds_size(box), 0.5));
}

static void
note_cloth(struct paintwork *paintwork, const struct finish_numbers *numbers)
{
	const bool has_sheen = numbers->sheen[0] + numbers->sheen[1] + numbers->sheen[2] > 0;

	if (has_sheen && paintwork->sheens.albedos[0][0] == 0)
		sheen_measure(&paintwork->sheens);
	paintwork->any_cloth |= has_sheen || numbers->translucency > 0;
}

bool
paintwork_add(struct paintwork *paintwork, const struct placement *placement,
              const struct shape *shape, struct error *err)
{
	const struct thing *material = material_of(placement);
	struct finish finish = {.numbers = numbers_of(placement),
	                        .material = material,
	                        .is_grain = placement->is_in_crowd ||
	                                    schema_is_cloud(placement->node->kind),
	                        .checker = inverse_of(thing_real(material, KEY_CHECKER))};

	if (shape->type == SHAPE_MESH && shape->mesh.face_count > 0)
		finish.mesh = shape->mesh;
	vec3_store_floats(finish.checker_color, thing_vector(material, KEY_CHECKER_COLOR));
	fill_slots(&finish, &paintwork->pictures, err);
	if (finish.is_textured) {
		finish.normal_scale = (float)thing_real(material, KEY_NORMAL_SCALE);
		finish.bump = (float)thing_real_or(material, KEY_BUMP, NAN);
		find_rest(&finish, placement, *shape);
	}
	settle_opacity(&finish);
	finish.is_varied = finish.checker > 0 || finish.is_textured || finish.mesh.colors;
	paintwork->any_varied |= finish.is_varied;
	paintwork->any_sheer |= finish.is_sheer;
	paintwork->any_glass |= finish.numbers.transmission > 0;
	paintwork->any_grain |= finish.is_grain;
	note_cloth(paintwork, &finish.numbers);
	return !error_failed(err) && list_push(&paintwork->finishes, finish, err);
}

void
paintwork_dye_balls(struct paintwork *paintwork, const struct dye *dyes, bool any_sheer)
{
	struct finish *finish = &paintwork->finishes.items[paintwork->finishes.count - 1];

	finish->dyes = dyes;
	finish->is_varied = paintwork->any_varied = true;
	finish->is_sheer |= any_sheer;
	paintwork->any_sheer |= any_sheer;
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

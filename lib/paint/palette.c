#include "paint/palette.h"

bool
palettes_choose(palettes *all, const struct palette_params *params, const placements *placed,
                struct error *err)
{
	const struct mat3 same = mat3_diagonal(vec3(1, 1, 1));
	const struct palette rgb = {STRATEGY_RGB, same, same, {{580, 650}, {500, 580}, {430, 500}}};

	(void)params, (void)placed;
	all->count = 0;
	return list_push(all, rgb, err);
}

struct vec3
palette_reflectance(const struct palette *palette, const struct thing *spectrum)
{
	(void)palette, (void)spectrum;
	return vec3(1, 1, 1);
}

struct vec3
palette_emission(const struct palette *palette, const struct thing *spectrum)
{
	(void)palette, (void)spectrum;
	return vec3(1, 1, 1);
}

struct vec3
palette_base_color(const struct thing *material)
{
	return thing_target(material, KEY_SPECTRUM)
	               ? thing_vector_or(material, KEY_COLOR, vec3(1, 1, 1))
	               : thing_vector(material, KEY_COLOR);
}

struct vec3
palette_base_emit(const struct thing *material)
{
	const bool is_implied = thing_target(material, KEY_EMIT_SPECTRUM) ||
	                        thing_target(material, KEY_EMIT_TEXTURE);

	return thing_vector_or(material, KEY_EMIT, is_implied ? vec3(1, 1, 1) : vec3(0, 0, 0));
}

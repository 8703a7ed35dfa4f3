#include "grade/meter.h"

bool
meter_prepare(struct meter *meter, const struct image *frame, struct error *err)
{
	struct color_space *space = &meter->space;

	space_free(space);
	if (!(frame ? spaces_of_image(space, meter->from, frame, err)
	            : spaces_resolve(space, meter->from, "srgb", err)))
		return false;
	meter->to_xyz = space_to_xyz(space);
	if (space->profile)
		meter->to_xyz = mat3_mul(space_adaptation(space->white, WHITE_D65), meter->to_xyz);
	return !frame || codec_prepare_decoder(&meter->decoder, space, frame, err);
}

struct vec3
meter_color(const struct meter *meter, struct vec3 values)
{
	return mat3_apply(meter->to_xyz, space_decode(&meter->space, values));
}

bool
meter_read(const struct meter *meter, const struct image *frame, size_t first, size_t count,
           struct vec3 *xyz)
{
	struct fit_span span = {.count = count};
	const bool found_nan = codec_decode(&meter->decoder, frame, first, &span);

	for (size_t i = 0; i < count; i++)
		xyz[i] = mat3_apply(meter->to_xyz, vec3(span.channels[0][i], span.channels[1][i],
		                                        span.channels[2][i]));
	return found_nan;
}

void
meter_free(struct meter *meter)
{
	codec_free_decoder(&meter->decoder);
	space_free(&meter->space);
}

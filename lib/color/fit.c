#include "color/fit.h"

const char *const fit_method_names[] = {"hue",         "clamp",       "add-white",
                                        "scale-image", "scale-pixel", "desaturate",
                                        "knee",        "filmic",      NULL};

struct fit
fit_make(enum fit_method method, struct mat3 matrix, const struct color_space *device, double knee)
{
	struct fit fit = {.method = method, .high = 1 + 1e-6f, .slack = 1e-6f, .knee = (float)knee};

	mat3_store_floats(fit.matrix, matrix);
	if (method == FIT_NONE)
		return fit;

	/* The device's own white is to be Oklab's, however bright or warm it is. */
	const double white = transfer_white(device->transfer);
	const struct mat3 to_xyz =
		mat3_mul(space_to_xyz(device), mat3_diagonal(vec3(white, white, white)));
	const struct mat3 to_cones = mat3_mul(
		oklab_cones(), mat3_mul(space_adaptation(device->white, WHITE_D65), to_xyz));
	vec3_store_floats(fit.luminance, to_xyz.rows[1]);
	mat3_store_floats(fit.to_cones, to_cones);
	mat3_store_floats(fit.from_cones, mat3_inverse(to_cones));
	mat3_store_floats(fit.mix, oklab_mix());
	return fit;
}

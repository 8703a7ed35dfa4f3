#include "texel/pelt.h"

/* Over whichever of the patch's triangles has the place. */
static double
spread(const float *values, size_t width, const struct quilt_patch *patch, double u, double v)
{
	const double over = u + v > 1 ? u + v - 1 : 0, whole = !patch_is_half(patch);
	const double weights[] = {1 - u - v + over, u - over * (1 + whole) / 2, over * whole,
	                          v - over * (1 + whole) / 2};
	double sum = 0;

	for (int i = 0; i < 4; i++)
		sum += weights[i] * values[width * patch->vertices[i]];
	return sum;
}

struct vec3
pelt_color(const struct pelt *pelt, const struct quilt_patch *patch, double u, double v)
{
	double color[] = {1, 1, 1};
	int place[2];

	for (int c = 0; c < 3 && pelt->colors; c++)
		color[c] = spread(pelt->colors + c, 3, patch, u, v);
	if (!pelt->pixels || !pelt->uvs)
		return vec3(color[0], color[1], color[2]);
	for (int axis = 0; axis < 2; axis++) {
		const double at = spread(pelt->uvs + axis, 2, patch, u, v) * pelt->repeat[axis] +
		                  pelt->offset[axis],
			     size = axis ? pelt->height : pelt->width;

		place[axis] = (int)fmin((at - floor(at)) * size, size - 1);
	}
	const uint16_t *pixel =
		pelt->pixels[(size_t)place[1] * (size_t)pelt->stride + (size_t)place[0]];

	return vec3_scale(vec3(color[0] * pixel[0], color[1] * pixel[1], color[2] * pixel[2]),
	                  1.0 / UINT16_MAX);
}

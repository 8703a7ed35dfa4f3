/*
 * Light on an ellipsoid of normals. In the world the ellipsoid is Rᵀ Q R, for a glimpse's matrix R
 * and voxel Q; so directions are taken into the texel, and the ellipsoid never has to come out.
 */
#include "texel/march.h"

/* In voxels. A speck is spread over that much, and does not shade itself. */
#define HEAD_START 0.7

static double
trace_of(const struct glimpse *glimpse)
{
	const struct vec3 *rows = glimpse->to_texels.rows;
	const float *t = glimpse->voxel.terms;

	return t[VOXEL_XX] * vec3_dot(rows[0], rows[0]) + t[VOXEL_YY] * vec3_dot(rows[1], rows[1]) +
	       t[VOXEL_ZZ] * vec3_dot(rows[2], rows[2]) +
	       2 * (t[VOXEL_XY] * vec3_dot(rows[0], rows[1]) +
	            t[VOXEL_XZ] * vec3_dot(rows[0], rows[2]) +
	            t[VOXEL_YZ] * vec3_dot(rows[1], rows[2]));
}

static struct vec3
into_world(const struct glimpse *glimpse, struct vec3 normal)
{
	return mat3_apply(mat3_transpose(glimpse->to_texels), normal);
}

/*
 * The cosines of a normal to the eye and to the lamp are taken as a Gaussian pair. The share that
 * faces both then depends only on their correlation, and is exact for a sheet and for a ball.
 */
double
glimpse_answer(const struct glimpse *glimpse, struct vec3 to_eye, struct vec3 to_lamp)
{
	const struct vec3 eye = mat3_apply(glimpse->to_texels, to_eye),
			  lamp = mat3_apply(glimpse->to_texels, to_lamp),
			  lit = voxel_apply(&glimpse->voxel, lamp);
	const double seen = vec3_dot(eye, voxel_apply(&glimpse->voxel, eye)),
		     shone = vec3_dot(lamp, lit);

	if (!(seen > 0 && shone > 0))
		return 0;
	const double alike = clamp(vec3_dot(eye, lit) / sqrt(seen * shone), -1, 1);
	const double share = M_1_PI + (0.5 - glimpse->coat->translucency) * alike +
	                     (0.5 - M_1_PI) * alike * alike;

	return fmin(share * sqrt(shone / trace_of(glimpse)) / voxel_mean_share(&glimpse->voxel), 1);
}

struct vec3
glimpse_normal(const struct glimpse *glimpse, struct vec3 to_eye)
{
	const struct vec3 eye = mat3_apply(glimpse->to_texels, to_eye),
			  seen = voxel_apply(&glimpse->voxel, eye);
	const double size =
		sqrt(vec3_dot(eye, seen) * trace_of(glimpse)) * voxel_mean_share(&glimpse->voxel);

	return size > 0 ? vec3_scale(into_world(glimpse, seen), 1 / size) : to_eye;
}

/* The ellipsoid is a ball under its Cholesky factor, and a ball is seen by the cosine law. */
struct vec3
glimpse_pick_normal(const struct glimpse *glimpse, struct vec3 to_eye, double u, double v)
{
	const float *t = glimpse->voxel.terms;
	const double least = 1e-4 * VOXEL_AREA(t), xx = sqrt(fabsf(t[VOXEL_XX]) + least),
		     xy = t[VOXEL_XY] / xx, xz = t[VOXEL_XZ] / xx;
	const double yy = sqrt(fabs(t[VOXEL_YY] - xy * xy) + least),
		     yz = (t[VOXEL_YZ] - xy * xz) / yy,
		     zz = sqrt(fabs(t[VOXEL_ZZ] - xz * xz - yz * yz) + least);
	const struct mat3 factor = {{{xx, xy, xz}, {0, yy, yz}, {0, 0, zz}}};
	const double ring = sqrt(4 * u * (1 - u));
	const struct vec3 round = vec3_step(
		vec3_unit(mat3_apply(factor, mat3_apply(glimpse->to_texels, to_eye)), to_eye),
		vec3(ring * cos(2 * M_PI * v), ring * sin(2 * M_PI * v), 2 * u - 1), 0.999);

	return vec3_unit(into_world(glimpse, mat3_apply(mat3_transpose(factor), round)), to_eye);
}

float
glimpse_openness(const struct glimpse *glimpse, struct vec3 normal)
{
	return coat_openness(glimpse->coat, glimpse->at.z,
	                     vec3_dot(normal, glimpse->to_texels.rows[2]) /
	                             vec3_length(glimpse->to_texels.rows[2]));
}

double
glimpse_clarity(const struct pile *pile, const struct glimpse *glimpse, struct vec3 to_lamp,
                double reach, struct vec3 *exit)
{
	const struct vec3 start =
		cell_point(&glimpse->coat->cells.items[glimpse->cell], glimpse->at);
	const struct vec3 normal = glimpse_normal(glimpse, to_lamp);
	struct texel_walk walk = {
		.coat = glimpse->coat,
		.origin = vec3_step(start, normal,
	                            glimpse_clearance(glimpse, vec3_unit(normal, to_lamp))),
		.direction = to_lamp,
		.reach = reach,
		.gone = HEAD_START * glimpse_voxel_length(glimpse, to_lamp),
		.cell = glimpse->cell,
		.at = glimpse->at};
	struct passing passing = {.clarity = 1, .enough = 0.02f};

	texel_march(pile, &walk, &passing);
	*exit = vec3_step(walk.origin, to_lamp, walk.gone + 0.01 * glimpse->coat->height);
	return passing.clarity > passing.enough ? passing.clarity : 0;
}

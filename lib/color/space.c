#include "color/space.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"

const char *const space_names[] = {"srgb", "linear", "p3",  "rec2020", "adobe", "acescg",
                                   "xyz",  "xyy",    "lab", "lch",     "luv",   "oklab",
                                   "hsv",  "hsl",    "yiq", "ycbcr",   NULL};

/* clang-format off */
#define D65 0.3127, 0.3290
#define REC709 {0.64, 0.33, 0.30, 0.60, 0.15, 0.06, D65}
#define NO_PRIMARIES {0, 0, 0, 0, 0, 0, D65}

/* In the order of the names: red, green, blue and white. */
static const struct {
	enum color_model model;
	const char *curve;
	double points[8];
} known[] = {
	{COLOR_RGB,   "srgb",   REC709},
	{COLOR_RGB,   "linear", REC709},
	{COLOR_RGB,   "srgb",   {0.680, 0.320, 0.265, 0.690, 0.150, 0.060, D65}},
	{COLOR_RGB,   "bt1886", {0.708, 0.292, 0.170, 0.797, 0.131, 0.046, D65}},
	{COLOR_RGB,   "adobe",  {0.640, 0.330, 0.210, 0.710, 0.150, 0.060, D65}},
	{COLOR_RGB,   "linear", {0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767}},
	{COLOR_XYZ,   "linear", NO_PRIMARIES},
	{COLOR_XYY,   "linear", NO_PRIMARIES},
	{COLOR_LAB,   "linear", NO_PRIMARIES},
	{COLOR_LCH,   "linear", NO_PRIMARIES},
	{COLOR_LUV,   "linear", NO_PRIMARIES},
	{COLOR_OKLAB, "linear", NO_PRIMARIES},
	{COLOR_HSV,   "srgb",   REC709},
	{COLOR_HSL,   "srgb",   REC709},
	{COLOR_YIQ,   "srgb",   REC709},
	{COLOR_YCBCR, "srgb",   REC709},
};
/* clang-format on */

static void
set_points(struct color_space *space, const double points[8])
{
	for (size_t i = 0; i < 3; i++)
		space->primaries[i] = (struct chromaticity){points[2 * i], points[2 * i + 1]};
	space->white = (struct chromaticity){points[6], points[7]};
}

/* x, y and z of each primary, as columns. */
static struct mat3
primaries_of(const struct color_space *space)
{
	struct vec3 columns[3];

	for (int i = 0; i < 3; i++) {
		const struct chromaticity point = space->primaries[i];

		columns[i] = vec3(point.x, point.y, 1 - point.x - point.y);
	}
	return mat3_from_columns(columns[0], columns[1], columns[2]);
}

/* How much of each primary makes the white. */
static struct vec3
white_balance(const struct color_space *space)
{
	return mat3_apply(mat3_inverse(primaries_of(space)), chromaticity_xyz(space->white));
}

static bool
parse_monitor(struct color_space *space, const char *text, struct error *err)
{
	const char *list = text + strlen("rgb:");
	double points[8];
	bool is_legal = number_parse_list(list + strspn(list, " "), points, 8) == 8;

	for (int i = 0; i < 8 && is_legal; i++)
		is_legal = fabs(points[i]) <= 2;
	if (!is_legal || strlen(text) >= SPACE_NAME_LENGTH)
		return error_set(err,
		                 "\"%.60s\" is not rgb:xr,yr,xg,yg,xb,yb,xw,yw, eight "
		                 "chromaticities in under %d characters",
		                 text, SPACE_NAME_LENGTH);
	set_points(space, points);
	if (fabs(mat3_determinant(primaries_of(space))) < 1e-6)
		return error_set(err, "the primaries of %.60s are collinear, so they span no gamut",
		                 text);
	const struct vec3 balance = white_balance(space);
	if (!(space->white.y > 0 && balance.x > 0 && balance.y > 0 && balance.z > 0))
		return error_set(err, "the white of %.60s lies outside its primaries", text);
	snprintf(space->name, sizeof space->name, "%s", text);
	return true;
}

bool
space_parse(struct color_space *space, const char *text, struct error *err)
{
	const int place = words_find(space_names, text);
	char list[WORDS_LENGTH];

	*space = (struct color_space){
		.adapts = true, .transfer = TRANSFER_LINEAR, .own_transfer = TRANSFER_LINEAR};
	if (words_start(text, "rgb:"))
		return parse_monitor(space, text, err);
	if (place < 0)
		return error_set(err,
		                 "unknown space \"%.60s\"; the known ones are "
		                 "rgb:xr,yr,xg,yg,xb,yb,xw,yw, %s",
		                 text, words_join(list, space_names));
	snprintf(space->name, sizeof space->name, "%s", space_names[place]);
	space->model = known[place].model;
	space->adapts = space->model != COLOR_XYZ && space->model != COLOR_XYY;
	set_points(space, known[place].points);
	transfer_parse(&space->transfer, known[place].curve, err);
	space->own_transfer = space->transfer;
	return true;
}

struct color_space
space_named(const char *name)
{
	struct color_space space;
	struct error err = {0};

	space_parse(&space, name, &err);
	assert(!error_failed(&err));
	return space;
}

struct vec3
chromaticity_xyz(struct chromaticity point)
{
	return vec3(point.x / point.y, 1, (1 - point.x - point.y) / point.y);
}

struct chromaticity
chromaticity_of(struct vec3 xyz)
{
	const double sum = xyz.x + xyz.y + xyz.z;

	return (struct chromaticity){xyz.x / sum, xyz.y / sum};
}

struct mat3
space_to_xyz(const struct color_space *space)
{
	if (!color_model_is_of_rgb(space->model))
		return mat3_diagonal(vec3(1, 1, 1));
	return mat3_mul(primaries_of(space),
	                mat3_diagonal(vec3_scale(white_balance(space),
	                                         1 / transfer_white(space->transfer))));
}

struct mat3
space_adaptation(struct chromaticity from, struct chromaticity to)
{
	const struct mat3 cones = {
		{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
	const struct vec3 a = mat3_apply(cones, chromaticity_xyz(from)),
			  b = mat3_apply(cones, chromaticity_xyz(to));

	if (from.x == to.x && from.y == to.y)
		return mat3_diagonal(vec3(1, 1, 1));
	return mat3_mul(mat3_inverse(cones),
	                mat3_mul(mat3_diagonal(vec3(b.x / a.x, b.y / a.y, b.z / a.z)), cones));
}

/* Shared primaries give zeros that rounding would spoil, and a steep curve magnify. */
static double
tidied(double x)
{
	return fabs(x - round(x)) < 1e-13 ? round(x) : x;
}

struct mat3
space_matrix(const struct color_space *from, const struct color_space *to)
{
	const struct mat3 adaptation =
		space_adaptation(from->white, from->adapts && to->adapts ? to->white : from->white);
	struct mat3 m =
		mat3_mul(mat3_inverse(space_to_xyz(to)), mat3_mul(adaptation, space_to_xyz(from)));

	for (int i = 0; i < 3; i++)
		m.rows[i] = vec3(tidied(m.rows[i].x), tidied(m.rows[i].y), tidied(m.rows[i].z));
	return m;
}

struct vec3
space_decode(const struct color_space *space, struct vec3 values)
{
	if (space->profile)
		return space->profile->decode(space->profile, values);
	const struct vec3 v =
		color_model_decode(space->model, values, chromaticity_xyz(space->white));

	return vec3(transfer_decode(space->transfer, v.x), transfer_decode(space->transfer, v.y),
	            transfer_decode(space->transfer, v.z));
}

struct vec3
space_encode(const struct color_space *space, struct vec3 linear)
{
	if (space->profile)
		return space->profile->encode(space->profile, linear);
	const struct vec3 base = {transfer_encode(space->transfer, linear.x),
	                          transfer_encode(space->transfer, linear.y),
	                          transfer_encode(space->transfer, linear.z)};

	return color_model_encode(space->model, base, chromaticity_xyz(space->white));
}

struct vec3
space_convert(const struct color_space *from, const struct color_space *to, struct vec3 values)
{
	return space_encode(to, mat3_apply(space_matrix(from, to), space_decode(from, values)));
}

void
space_free(struct color_space *space)
{
	if (space->profile)
		space->profile->destroy(space->profile);
	space->profile = NULL;
}

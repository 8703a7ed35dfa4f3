#include "color/model.h"

static double
degrees_of(double x, double y)
{
	const double angle = in_degrees(atan2(y, x));

	return angle < -1e-9 ? angle + 360 : fmax(angle, 0);
}

/* A grey that has been through floats is not quite grey, and must not take a hue from that. */
static double
hue_of(struct vec3 rgb, double most, double range)
{
	if (!(range > 1e-6 * fabs(most)))
		return 0;
	const double sector = most == rgb.x   ? (rgb.y - rgb.z) / range
	                      : most == rgb.y ? 2 + (rgb.z - rgb.x) / range
	                                      : 4 + (rgb.x - rgb.y) / range;
	return sector < -1e-9 ? 60 * sector + 360 : 60 * fmax(sector, 0);
}

static double
ratio_or_zero(double a, double b)
{
	return fabs(b) > 1e-12 ? a / b : 0;
}

/* The hexcone and the double hexcone (Smith 1978; Joblove and Greenberg 1978). */
static struct vec3
encode_hexcone(enum color_model model, struct vec3 rgb)
{
	const double most = vec3_greatest(rgb), least = fmin(rgb.x, fmin(rgb.y, rgb.z));
	const double range = most - least, hue = hue_of(rgb, most, range);

	if (model == COLOR_HSV)
		return vec3(hue, ratio_or_zero(range, most), most);
	return vec3(hue, ratio_or_zero(range, 1 - fabs(most + least - 1)), (most + least) / 2);
}

/* How much of a primary the purest colour has, so many degrees of hue away from it. */
static double
share_at(double degrees)
{
	return clamp(2 - fabs(remainder(degrees, 360)) / 60, 0, 1);
}

static struct vec3
decode_hexcone(enum color_model model, struct vec3 v)
{
	const double range = v.y * (model == COLOR_HSV ? v.z : 1 - fabs(2 * v.z - 1));
	const double least = v.z - (model == COLOR_HSV ? range : range / 2);

	return vec3_step(vec3(least, least, least),
	                 vec3(share_at(v.x), share_at(v.x - 120), share_at(v.x - 240)), range);
}

/* NTSC's, and ITU-R BT.709's with the differences running from -0.5 to 0.5. */
static struct mat3
luma_matrix(enum color_model model)
{
	if (model == COLOR_YIQ)
		return (struct mat3){{{0.299, 0.587, 0.114},
		                      {0.5959, -0.2746, -0.3213},
		                      {0.2115, -0.5227, 0.3112}}};
	const struct vec3 luma = {0.2126, 0.7152, 0.0722};
	return (struct mat3){{luma, vec3_scale(vec3_sub(vec3_axis(2), luma), 0.5 / (1 - luma.z)),
	                      vec3_scale(vec3_sub(vec3_axis(0), luma), 0.5 / (1 - luma.x))}};
}

/* CIE 1976's cube root, which runs straight near black. */
static double
compress(double x)
{
	return x > 216.0 / 24389 ? cbrt(x) : x * (841.0 / 108) + 4.0 / 29;
}

static double
expand(double x)
{
	return x > 6.0 / 29 ? x * x * x : (x - 4.0 / 29) * (108.0 / 841);
}

static struct vec3
encode_lab(struct vec3 xyz, struct vec3 white)
{
	const double x = compress(xyz.x / white.x), y = compress(xyz.y),
		     z = compress(xyz.z / white.z);

	return vec3(116 * y - 16, 500 * (x - y), 200 * (y - z));
}

static struct vec3
decode_lab(struct vec3 lab, struct vec3 white)
{
	const double y = (lab.x + 16) / 116;

	return vec3(white.x * expand(y + lab.y / 500), expand(y),
	            white.z * expand(y - lab.z / 200));
}

/* u' and v', as x and y. */
static struct vec3
uniform_chromaticity(struct vec3 xyz)
{
	const double sum = xyz.x + 15 * xyz.y + 3 * xyz.z;

	return vec3(ratio_or_zero(4 * xyz.x, sum), ratio_or_zero(9 * xyz.y, sum), 0);
}

static struct vec3
encode_luv(struct vec3 xyz, struct vec3 white)
{
	const double lightness = encode_lab(xyz, white).x;
	const struct vec3 shift = vec3_sub(uniform_chromaticity(xyz), uniform_chromaticity(white));

	return vec3(lightness, 13 * lightness * shift.x, 13 * lightness * shift.y);
}

static struct vec3
decode_luv(struct vec3 luv, struct vec3 white)
{
	const double luminance = expand((luv.x + 16) / 116);
	const struct vec3 at = vec3_step(uniform_chromaticity(white), vec3(luv.y, luv.z, 0),
	                                 ratio_or_zero(1, 13 * luv.x));
	const double scale = ratio_or_zero(luminance, 4 * at.y);

	return vec3(9 * at.x * scale, luminance, (12 - 3 * at.x - 20 * at.y) * scale);
}

/* Black has no chromaticity of its own, and takes the white's. */
static struct vec3
encode_xyy(struct vec3 xyz, struct vec3 white)
{
	const struct vec3 hue = xyz.x + xyz.y + xyz.z != 0 ? xyz : white;
	const double sum = hue.x + hue.y + hue.z;

	return vec3(hue.x / sum, hue.y / sum, xyz.y);
}

/* Scales each row to give 1 for white. The published digits nearly do. */
static struct mat3
balanced(struct mat3 m, struct vec3 white)
{
	for (int i = 0; i < 3; i++)
		m.rows[i] = vec3_scale(m.rows[i], 1 / vec3_dot(m.rows[i], white));
	return m;
}

struct mat3
oklab_cones(void)
{
	const struct mat3 cones = {{{0.8189330101, 0.3618667424, -0.1288597137},
	                            {0.0329845436, 0.9293118715, 0.0361456387},
	                            {0.0482003018, 0.2643662691, 0.6338517070}}};

	return balanced(cones, vec3(0.3127 / 0.3290, 1, 0.3583 / 0.3290));
}

/* The last column is adjusted in its eighth digit, so that greys have no chroma at all. */
struct mat3
oklab_mix(void)
{
	return (struct mat3){{{0.2104542553, 0.7936177850, -0.0040720403},
	                      {1.9779984951, -2.4285922050, 0.4505937099},
	                      {0.0259040371, 0.7827717662, -0.8086758033}}};
}

static struct vec3
encode_oklab(struct vec3 xyz)
{
	const struct vec3 cones = mat3_apply(oklab_cones(), xyz);

	return mat3_apply(oklab_mix(), vec3(cbrt(cones.x), cbrt(cones.y), cbrt(cones.z)));
}

static struct vec3
decode_oklab(struct vec3 lab)
{
	const struct vec3 v = mat3_apply(mat3_inverse(oklab_mix()), lab);

	return mat3_apply(mat3_inverse(oklab_cones()),
	                  vec3(v.x * v.x * v.x, v.y * v.y * v.y, v.z * v.z * v.z));
}

static struct vec3
polar(struct vec3 lab)
{
	const double chroma = hypot(lab.y, lab.z);

	return vec3(lab.x, chroma, chroma > 1e-4 ? degrees_of(lab.y, lab.z) : 0);
}

struct vec3
color_model_encode(enum color_model model, struct vec3 base, struct vec3 white)
{
	switch (model) {
	case COLOR_HSV:
	case COLOR_HSL:
		return encode_hexcone(model, base);
	case COLOR_YIQ:
	case COLOR_YCBCR:
		return mat3_apply(luma_matrix(model), base);
	case COLOR_XYY:
		return encode_xyy(base, white);
	case COLOR_LAB:
		return encode_lab(base, white);
	case COLOR_LCH:
		return polar(encode_lab(base, white));
	case COLOR_LUV:
		return encode_luv(base, white);
	case COLOR_OKLAB:
		return encode_oklab(base);
	default:
		return base;
	}
}

struct vec3
color_model_decode(enum color_model model, struct vec3 v, struct vec3 white)
{
	switch (model) {
	case COLOR_HSV:
	case COLOR_HSL:
		return decode_hexcone(model, v);
	case COLOR_YIQ:
	case COLOR_YCBCR:
		return mat3_apply(mat3_inverse(luma_matrix(model)), v);
	case COLOR_XYY:
		return vec3(ratio_or_zero(v.x * v.z, v.y), v.z,
		            ratio_or_zero((1 - v.x - v.y) * v.z, v.y));
	case COLOR_LAB:
		return decode_lab(v, white);
	case COLOR_LCH:
		return decode_lab(vec3(v.x, v.y * cos(radians(v.z)), v.y * sin(radians(v.z))),
		                  white);
	case COLOR_LUV:
		return decode_luv(v, white);
	case COLOR_OKLAB:
		return decode_oklab(v);
	default:
		return v;
	}
}

/* A signed channel is this wide, and has its zero on a code: 128 of 255. */
static struct bounds
signed_range(double first, double width, double maxval)
{
	const double low = -width * ceil(maxval / 2) / maxval;

	return (struct bounds){{0, low, low}, {first, low + width, low + width}};
}

struct bounds
color_model_range(enum color_model model, double maxval)
{
	switch (model) {
	case COLOR_HSV:
	case COLOR_HSL:
		return (struct bounds){{0, 0, 0}, {360, 1, 1}};
	case COLOR_YIQ:
		return signed_range(1, 1.2, maxval);
	case COLOR_YCBCR:
	case COLOR_OKLAB:
		return signed_range(1, 1, maxval);
	case COLOR_XYZ:
		return (struct bounds){{0, 0, 0}, {1.25, 1.25, 1.25}};
	case COLOR_LAB:
		return signed_range(100, 255, maxval);
	case COLOR_LCH:
		return (struct bounds){{0, 0, 0}, {100, 200, 360}};
	case COLOR_LUV:
		return signed_range(100, 510, maxval);
	default:
		return (struct bounds){{0, 0, 0}, {1, 1, 1}};
	}
}

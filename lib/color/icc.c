#include "color/icc.h"

#include <lcms2.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"

enum { LARGEST_PROFILE = 64 << 20, CURVE_SAMPLES = 4096, DATE_AT = 24 };

struct icc {
	struct color_profile profile;
	cmsContext context;
	char complaint[200];            /* the library's last */
	cmsHTRANSFORM to_xyz, from_xyz; /* the second is NULL for a profile that only reads */
	struct mat3 to_rgb, from_rgb;
};

static void
keep_complaint(cmsContext context, cmsUInt32Number code, const char *text)
{
	struct icc *icc = cmsGetContextUserData(context);

	(void)code;
	snprintf(icc->complaint, sizeof icc->complaint, "%s", text);
	for (char *at = icc->complaint; *at; at++)
		if (*at < ' ')
			*at = ' ';
}

static struct vec3
xyz_of(const struct icc *icc, struct vec3 values)
{
	float in[3], out[3];

	vec3_store_floats(in, values);
	cmsDoTransform(icc->to_xyz, in + icc->profile.is_grey, out, 1);
	return vec3_load_floats(out);
}

static struct vec3
decode(const struct color_profile *profile, struct vec3 values)
{
	const struct icc *icc = (const struct icc *)profile;

	return mat3_apply(icc->to_rgb, xyz_of(icc, values));
}

static struct vec3
encode(const struct color_profile *profile, struct vec3 linear)
{
	const struct icc *icc = (const struct icc *)profile;
	float in[3], out[3];

	vec3_store_floats(in, mat3_apply(icc->from_rgb, linear));
	cmsDoTransform(icc->from_xyz, in, out, 1);
	return icc->profile.is_grey ? vec3(out[0], out[0], out[0]) : vec3_load_floats(out);
}

static void
destroy(struct color_profile *profile)
{
	struct icc *icc = (struct icc *)profile;

	if (icc->to_xyz)
		cmsDeleteTransform(icc->to_xyz);
	if (icc->from_xyz)
		cmsDeleteTransform(icc->from_xyz);
	cmsDeleteContext(icc->context);
	buffer_free(&profile->bytes);
	free(icc);
}

/* Without a cache, one transform serves every thread. */
static bool
make_transforms(struct icc *icc, cmsHPROFILE device, struct error *err)
{
	const cmsColorSpaceSignature kind = cmsGetColorSpace(device);
	const cmsUInt32Number layout = kind == cmsSigGrayData ? TYPE_GRAY_FLT : TYPE_RGB_FLT;
	const cmsUInt32Number intent = INTENT_RELATIVE_COLORIMETRIC, flags = cmsFLAGS_NOCACHE;

	if (kind != cmsSigRgbData && kind != cmsSigGrayData)
		return error_set(err, "the profile is for neither RGB nor grey");
	cmsHPROFILE xyz = cmsCreateXYZProfileTHR(icc->context);
	if (!xyz)
		return error_set(err, "out of memory");
	icc->profile.is_grey = kind == cmsSigGrayData;
	icc->from_xyz = cmsCreateTransformTHR(icc->context, xyz, TYPE_XYZ_FLT, device, layout,
	                                      intent, flags);
	icc->to_xyz = cmsCreateTransformTHR(icc->context, device, layout, xyz, TYPE_XYZ_FLT, intent,
	                                    flags);
	cmsCloseProfile(xyz);
	icc->profile.encode = icc->from_xyz ? encode : NULL;
	icc->profile.is_separable = !icc->profile.is_grey && cmsIsMatrixShaper(device) &&
	                            !cmsIsCLUT(device, intent, LCMS_USED_AS_INPUT);
	return icc->to_xyz || error_set(err, "the profile is broken: %s", icc->complaint);
}

/* Its linear form has the primaries that it shows, so that gamuts can be fitted to it. */
static bool
find_primaries(struct color_space *space, struct icc *icc, struct error *err)
{
	const cmsCIEXYZ *white = cmsD50_XYZ();
	const struct vec3 black = xyz_of(icc, vec3(0, 0, 0));

	space->white = chromaticity_of(vec3(white->X, white->Y, white->Z));
	for (int i = 0; i < 3 && !icc->profile.is_grey; i++)
		space->primaries[i] = chromaticity_of(vec3_sub(xyz_of(icc, vec3_axis(i)), black));
	icc->from_rgb = space_to_xyz(space);
	icc->to_rgb = mat3_inverse(icc->from_rgb);
	return (fabs(mat3_determinant(icc->from_rgb)) > 1e-6 &&
	        isfinite(mat3_determinant(icc->from_rgb))) ||
	       error_set(err, "the profile is broken: its primaries are collinear");
}

bool
icc_open(struct color_space *space, const void *bytes, size_t count, struct error *err)
{
	struct icc *icc = memory_new(1, sizeof *icc, err);

	*space = space_named("linear");
	if (!icc)
		return false;
	snprintf(space->name, sizeof space->name, SPACE_OF_PROFILE);
	snprintf(icc->complaint, sizeof icc->complaint, "it is cut off, or no ICC profile");
	icc->profile = (struct color_profile){.decode = decode, .destroy = destroy};
	icc->context = cmsCreateContext(NULL, icc);
	space->profile = &icc->profile;
	buffer_add(&icc->profile.bytes, bytes, count);
	if (!icc->context || !buffer_check(&icc->profile.bytes, err))
		return error_set(err, "out of memory");
	cmsSetLogErrorHandlerTHR(icc->context, keep_complaint);

	cmsHPROFILE device = cmsOpenProfileFromMemTHR(icc->context, icc->profile.bytes.bytes,
	                                              (cmsUInt32Number)count);
	if (!device)
		return error_set(err, "the profile is broken: %s", icc->complaint);
	make_transforms(icc, device, err);
	cmsCloseProfile(device);
	return !error_failed(err) && find_primaries(space, icc, err);
}

bool
icc_is_path(const char *text)
{
	return words_equal(path_suffix(text), "icc") || words_equal(path_suffix(text), "icm") ||
	       strchr(text, '/');
}

bool
icc_parse_space(struct color_space *space, const char *text, struct error *err)
{
	struct buffer bytes = {0};

	if (!icc_is_path(text))
		return space_parse(space, text, err);
	*space = (struct color_space){0};
	if (input_read_file(text, &bytes, LARGEST_PROFILE, err) &&
	    !icc_open(space, buffer_text(&bytes), bytes.length, err))
		error_locate(err, ((struct location){.file = text}));
	buffer_free(&bytes);
	return !error_failed(err);
}

static cmsToneCurve *
make_curve(struct transfer transfer)
{
	cmsUInt16Number samples[CURVE_SAMPLES];

	if (transfer.type == TRANSFER_POWER)
		return cmsBuildGamma(NULL, transfer.gamma);
	if (transfer.type == TRANSFER_SRGB)
		return cmsBuildParametricToneCurve(
			NULL, 4,
			(const double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
	for (int i = 0; i < CURVE_SAMPLES; i++)
		samples[i] = (cmsUInt16Number)lrint(
			UINT16_MAX * transfer_decode(transfer, i / (CURVE_SAMPLES - 1.0)));
	return cmsBuildTabulatedToneCurve16(NULL, CURVE_SAMPLES, samples);
}

static cmsCIExyY
xyy_of(struct chromaticity point)
{
	return (cmsCIExyY){point.x, point.y, 1};
}

/* The library writes the present time into the header, and equal input must give equal bytes. */
static void
fix_date(char *header)
{
	static const unsigned char date[12] = {2000 / 256, 2000 % 256, 0, 1, 0, 1};

	memcpy(header + DATE_AT, date, sizeof date);
}

static cmsHPROFILE
make_profile(const struct color_space *space, bool is_grey)
{
	const cmsCIExyY white = xyy_of(space->white);
	const cmsCIExyYTRIPLE primaries = {xyy_of(space->primaries[0]), xyy_of(space->primaries[1]),
	                                   xyy_of(space->primaries[2])};
	cmsToneCurve *curve = make_curve(space->transfer);

	if (!curve)
		return NULL;
	cmsHPROFILE profile =
		is_grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
			: cmsCreateRGBProfile(&white, &primaries,
	                                      (cmsToneCurve *[]){curve, curve, curve});
	cmsFreeToneCurve(curve);
	return profile;
}

static bool
save_profile(cmsHPROFILE profile, struct buffer *bytes)
{
	cmsUInt32Number size = 0;
	char *room = cmsSaveProfileToMem(profile, NULL, &size) ? buffer_extend(bytes, size) : NULL;

	if (!room || !cmsSaveProfileToMem(profile, room, &size))
		return false;
	fix_date(room);
	return true;
}

static bool
describe(const struct color_space *space, bool is_grey, struct buffer *bytes, struct error *err)
{
	if (space->profile)
		buffer_add(bytes, space->profile->bytes.bytes, space->profile->bytes.length);
	if (space->profile || space->model != COLOR_RGB || transfer_white(space->transfer) != 1)
		return buffer_check(bytes, err);

	cmsHPROFILE profile = make_profile(space, is_grey);
	const bool saved = profile && save_profile(profile, bytes);

	if (profile)
		cmsCloseProfile(profile);
	return saved || error_set(err, "no ICC profile can be made for %s", space->name);
}

bool
icc_describe(const struct color_space *space, struct buffer *bytes, struct error *err)
{
	return describe(space, false, bytes, err);
}

bool
icc_describe_grey(const struct color_space *space, struct buffer *bytes, struct error *err)
{
	return describe(space, true, bytes, err);
}

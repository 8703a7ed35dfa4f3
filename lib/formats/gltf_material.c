/* The materials and textures of a glTF file. */
#include "base/limits.h"
#include "color/srgb.h"
#include "formats/gltf_parts.h"
#include "image/convert.h"
#include "image/decode.h"

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

struct rgba {
	struct vec3 rgb;
	double alpha;
};

void
gltf_set_color(struct gltf *gltf, struct thing *thing, enum key key, struct vec3 color,
               struct error *err)
{
	if (error_failed(err))
		return;
	const struct key_spec *spec = schema_key(thing->kind, key);
	const double numbers[] = {clamp(color.x, spec->min, spec->max),
	                          clamp(color.y, spec->min, spec->max),
	                          clamp(color.z, spec->min, spec->max)};
	scene_set_numbers(gltf->scene, thing, key, numbers, err);
}

void
gltf_set_real(struct gltf *gltf, struct thing *thing, enum key key, double number,
              struct error *err)
{
	gltf_set_color(gltf, thing, key, vec3(number, number, number), err);
}

/* Adds the bytes of a texture's picture. If they are outside the model and missing, `fault` tells.
 */
static bool
read_picture(struct gltf *gltf, struct gltf_value texture, struct buffer *bytes,
             struct error *fault, struct error *err)
{
	const struct gltf_value image = gltf_link(gltf, texture, "source", "images", err);
	const struct gltf_value view = gltf_link(gltf, image, "bufferView", "bufferViews", err);
	struct gltf_bytes inside;

	if (!view.json)
		gltf_fetch(gltf, gltf_require(image, "uri", fault), bytes, fault);
	else if (gltf_view_bytes(gltf, view, &inside, err))
		buffer_add(bytes, inside.start, inside.count);
	if (bytes->length > LIMIT_TEXTURE_BYTES)
		error_set(fault, "%s is over %d MiB", image.path, LIMIT_TEXTURE_BYTES >> 20);
	if (error_failed(fault))
		buffer_free(bytes);
	return buffer_check(bytes, err) && !error_failed(err);
}

/* Ours has one rule for both directions. Where only one clamps, it seldom leaves the picture. */
static void
read_sampler(struct gltf *gltf, struct gltf_value sampler, struct thing *texture, struct error *err)
{
	const size_t across = gltf_size(gltf_get(sampler, "wrapS", err), GLTF_REPEAT, err),
		     down = gltf_size(gltf_get(sampler, "wrapT", err), GLTF_REPEAT, err),
		     wrap = across == GLTF_CLAMP ? down : across;

	if (wrap == GLTF_CLAMP || wrap == GLTF_MIRROR)
		scene_set_real(gltf->scene, texture, KEY_WRAP,
		               wrap == GLTF_CLAMP ? WRAP_CLAMP : WRAP_MIRROR, err);
	if (gltf_size(gltf_get(sampler, "magFilter", err), 0, err) == GLTF_NEAREST)
		scene_set_real(gltf->scene, texture, KEY_SMOOTH, 0, err);
}

static struct gltf_value
texture_of(const struct gltf *gltf, struct gltf_value map, struct error *err)
{
	return gltf_follow(gltf_require(map, "index", err), gltf_table(gltf, "textures", err), err);
}

/* Declares it when it is first used. */
static struct thing *
read_texture(struct gltf *gltf, struct gltf_value source, struct error *err)
{
	struct error fault = {0};
	struct buffer bytes = {0};

	if (error_failed(err) || gltf->textures.items[source.index])
		return error_failed(err) ? NULL : gltf->textures.items[source.index];
	struct thing *texture = gltf_declare(gltf, KIND_TEXTURE, source, err);
	read_sampler(gltf, gltf_link(gltf, source, "sampler", "samplers", err), texture, err);
	if (read_picture(gltf, source, &bytes, &fault, err) && error_failed(&fault))
		error_warn(err, gltf->where, "%s; the texture will be grey", fault.message);
	scene_set_bytes(gltf->scene, texture, KEY_DATA, bytes.bytes, bytes.length, err);
	buffer_free(&bytes);
	return gltf->textures.items[source.index] = texture;
}

static struct rgba
mean_of(const struct image *image)
{
	const unsigned char *samples = image->samples;
	const size_t count = image_sample_count(image);
	double sums[4] = {0};

	for (size_t i = 0; i < count; i++)
		sums[i % 4] += samples[i];
	const double share = 4 / (255 * (double)count);
	return (struct rgba){vec3_scale(vec3_load(sums), share), sums[3] * share};
}

/*
 * Only colour varies over a surface of ours. But a factor that has a map is usually 1, which alone
 * would make everything rough metal, so the map's mean stands in for it.
 */
static struct rgba
mean_of_map(struct gltf *gltf, struct gltf_value map, struct error *err)
{
	static const struct rgba plain = {{0, 0.5, 0}, 0.5}; /* half rough, and no metal */
	struct rgba mean = {{1, 1, 1}, 1};
	struct converter converter = {.threads = 1};
	struct error fault = {0};
	struct buffer bytes = {0};
	struct image image = {0};

	if (map.json && read_picture(gltf, texture_of(gltf, map, err), &bytes, &fault, err)) {
		struct input input = input_borrow(bytes.bytes, bytes.length, map.path);
		const struct pixel_format format = {4, SAMPLE_U8};
		const struct image *pixels =
			bytes.length > 0 && image_decode(&input, &image, &fault)
				? image_convert(&converter, &image, format, err)
				: NULL;

		mean = pixels ? mean_of(pixels) : plain;
	}
	if (error_failed(&fault))
		error_warn(err, gltf->where, "%s; the surface will be plain", fault.message);
	converter_free(&converter);
	image_free(&image);
	buffer_free(&bytes);
	return mean;
}

static struct rgba
read_factor(struct gltf_value object, const char *key, size_t count, struct error *err)
{
	double numbers[4] = {1, 1, 1, 1};

	gltf_reals(gltf_get(object, key, err), numbers, count, err);
	return (struct rgba){vec3_load(numbers), numbers[3]};
}

static double
read_share(struct gltf_value object, const char *key, struct error *err)
{
	return gltf_real(gltf_get(object, key, err), 1, err);
}

static double
brightest(struct vec3 color)
{
	return fmax(color.x, fmax(color.y, color.z));
}

/* These two return the alpha. */
static double
read_metallic_roughness(struct gltf *gltf, struct gltf_value model, struct thing *material,
                        struct error *err)
{
	const struct rgba base = read_factor(model, "baseColorFactor", 4, err);
	const struct vec3 map =
		mean_of_map(gltf, gltf_get(model, "metallicRoughnessTexture", err), err).rgb;

	gltf_set_color(gltf, material, KEY_COLOR, base.rgb, err);
	gltf_set_real(gltf, material, KEY_ROUGHNESS,
	              read_share(model, "roughnessFactor", err) * map.y, err);
	gltf_set_real(gltf, material, KEY_METALLIC,
	              read_share(model, "metallicFactor", err) * map.z, err);
	return base.alpha;
}

/* The surface is metal by the share of its light that it mirrors beyond what a dielectric would. */
static double
read_specular_glossiness(struct gltf *gltf, struct gltf_value model, struct thing *material,
                         struct error *err)
{
	const struct rgba diffuse = read_factor(model, "diffuseFactor", 4, err);
	const struct rgba map =
		mean_of_map(gltf, gltf_get(model, "specularGlossinessTexture", err), err);
	const struct vec3 specular = vec3_scale(read_factor(model, "specularFactor", 3, err).rgb,
	                                        srgb_decode(brightest(map.rgb)));
	const double mirrored = clamp(brightest(specular), 0, 1),
		     excess = mirrored - GLTF_USUAL_REFLECTANCE,
		     scattered = fmax(brightest(diffuse.rgb), 0) * (1 - mirrored),
		     metallic = excess > 0 ? excess / (excess + scattered) : 0;

	gltf_set_color(gltf, material, KEY_COLOR, vec3_mix(diffuse.rgb, specular, metallic), err);
	gltf_set_real(gltf, material, KEY_ROUGHNESS,
	              1 - read_share(model, "glossinessFactor", err) * map.alpha, err);
	gltf_set_real(gltf, material, KEY_METALLIC, metallic, err);
	gltf_set_real(gltf, material, KEY_SPECULAR,
	              GLTF_USUAL_SPECULAR * fmin(mirrored / GLTF_USUAL_REFLECTANCE, 1), err);
	return diffuse.alpha;
}

static void
read_highlights(struct gltf *gltf, struct gltf_value source, struct thing *material,
                struct error *err)
{
	const struct gltf_value specular = gltf_extension(source, "KHR_materials_specular", err);
	const struct vec3 tint = read_factor(specular, "specularColorFactor", 3, err).rgb;

	if (specular.json)
		gltf_set_real(gltf, material, KEY_SPECULAR,
		              GLTF_USUAL_SPECULAR * read_share(specular, "specularFactor", err) *
		                      brightest(tint),
		              err);
	if (gltf_extension(source, "KHR_materials_unlit", err).json) {
		gltf_set_real(gltf, material, KEY_SPECULAR, 0, err);
		gltf_set_real(gltf, material, KEY_METALLIC, 0, err);
	}
}

/* Models with baked light are black, and show their picture as a glow. */
static bool
is_baked(struct gltf_value material, struct error *err)
{
	const struct gltf_value model = gltf_get(material, "pbrMetallicRoughness", err);

	return gltf_get(material, "emissiveTexture", err).json &&
	       brightest(read_factor(model, "baseColorFactor", 4, err).rgb) == 0;
}

/* A glow that a map confines to a few lamps must not spread over the whole surface. */
static void
read_glow(struct gltf *gltf, struct gltf_value source, struct thing *material, struct error *err)
{
	const double strength =
		read_share(gltf_extension(source, "KHR_materials_emissive_strength", err),
	                   "emissiveStrength", err);
	double glow[3] = {0};

	gltf_reals(gltf_get(source, "emissiveFactor", err), glow, 3, err);
	if (is_baked(source, err)) {
		gltf_set_color(gltf, material, KEY_COLOR, vec3_load(glow), err);
		gltf_set_real(gltf, material, KEY_METALLIC, 0, err);
	} else if (brightest(vec3_load(glow)) > 0 &&
	           !gltf_get(source, "emissiveTexture", err).json) {
		gltf_set_color(gltf, material, KEY_EMIT, vec3_scale(vec3_load(glow), strength),
		               err);
	}
}

struct gltf_value
gltf_color_map(struct gltf_value material, struct error *err)
{
	const struct gltf_value older = gltf_extension(material, SPECULAR_GLOSSINESS, err);

	if (is_baked(material, err))
		return gltf_get(material, "emissiveTexture", err);
	if (older.json)
		return gltf_get(older, "diffuseTexture", err);
	return gltf_get(gltf_get(material, "pbrMetallicRoughness", err), "baseColorTexture", err);
}

struct thing *
gltf_read_material(struct gltf *gltf, struct gltf_value source, struct error *err)
{
	static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
	enum { BLEND = 2 };

	if (gltf->materials.items[source.index])
		return gltf->materials.items[source.index];
	struct thing *material = gltf_declare(gltf, KIND_MATERIAL, source, err);
	const struct gltf_value older = gltf_extension(source, SPECULAR_GLOSSINESS, err),
				usual = gltf_get(source, "pbrMetallicRoughness", err),
				map = gltf_color_map(source, err);
	const double alpha = older.json ? read_specular_glossiness(gltf, older, material, err)
	                                : read_metallic_roughness(gltf, usual, material, err);

	if (gltf_word(gltf_get(source, "alphaMode", err), alpha_modes, err) == BLEND)
		gltf_set_real(gltf, material, KEY_OPACITY, alpha, err);
	read_highlights(gltf, source, material, err);
	read_glow(gltf, source, material, err);
	if (map.json)
		scene_set_target(gltf->scene, material, KEY_TEXTURE,
		                 read_texture(gltf, texture_of(gltf, map, err), err), err);
	return gltf->materials.items[source.index] = material;
}

/* The materials of a glTF file. */
#include "color/srgb.h"
#include "formats/finish.h"
#include "formats/gltf_parts.h"

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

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

static struct gltf_rgba
read_factor(struct gltf_value object, const char *key, size_t count, struct error *err)
{
	double numbers[4] = {1, 1, 1, 1};

	gltf_reals(gltf_get(object, key, err), numbers, count, err);
	return (struct gltf_rgba){vec3_load(numbers), numbers[3]};
}

static double
read_share(struct gltf_value object, const char *key, struct error *err)
{
	return gltf_real(gltf_get(object, key, err), 1, err);
}

static void
set_map(struct gltf *gltf, struct thing *material, enum key key, const struct thing *texture,
        struct error *err)
{
	if (texture)
		scene_set_target(gltf->scene, material, key, texture, err);
}

/* These two return the alpha. A factor that has a map is usually 1, which alone is rough metal. */
static double
read_metallic_roughness(struct gltf *gltf, struct gltf_value source, struct thing *material,
                        struct error *err)
{
	const struct gltf_value model = gltf_get(source, "pbrMetallicRoughness", err),
				map = gltf_get(model, "metallicRoughnessTexture", err);
	const struct gltf_rgba base = read_factor(model, "baseColorFactor", 4, err);
	const struct thing *texture = gltf_read_map(gltf, source, map, false, err);
	const bool is_lost = map.json && !texture;
	const double metallic = is_lost ? 0 : read_share(model, "metallicFactor", err);

	gltf_set_color(gltf, material, KEY_COLOR, base.rgb, err);
	gltf_set_real(gltf, material, KEY_ROUGHNESS,
	              read_share(model, "roughnessFactor", err) * (is_lost ? 0.5 : 1), err);
	gltf_set_real(gltf, material, KEY_METALLIC, metallic, err);
	set_map(gltf, material, KEY_ROUGHNESS_TEXTURE, texture, err);
	set_map(gltf, material, KEY_METALLIC_TEXTURE, metallic > 0 ? texture : NULL, err);
	return base.alpha;
}

/* The surface is metal by the share of its light that it mirrors beyond what a dielectric would. */
static double
read_specular_glossiness(struct gltf *gltf, struct gltf_value model, struct thing *material,
                         struct error *err)
{
	const struct gltf_rgba diffuse = read_factor(model, "diffuseFactor", 4, err);
	const struct gltf_rgba map =
		gltf_mean_of_map(gltf, gltf_get(model, "specularGlossinessTexture", err), err);
	const struct vec3 specular = vec3_scale(read_factor(model, "specularFactor", 3, err).rgb,
	                                        srgb_decode(vec3_greatest(map.rgb)));
	const double mirrored = clamp(vec3_greatest(specular), 0, 1),
		     excess = mirrored - GLTF_USUAL_REFLECTANCE,
		     scattered = fmax(vec3_greatest(diffuse.rgb), 0) * (1 - mirrored),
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
		                      vec3_greatest(tint),
		              err);
	if (gltf_extension(source, "KHR_materials_unlit", err).json) {
		gltf_set_real(gltf, material, KEY_SPECULAR, 0, err);
		gltf_set_real(gltf, material, KEY_METALLIC, 0, err);
	}
}

/* A glow that a lost map would confine to a few lamps must not spread over the whole surface. */
static void
read_glow(struct gltf *gltf, struct gltf_value source, struct thing *material, struct error *err)
{
	const struct gltf_value map = gltf_get(source, "emissiveTexture", err);
	const double strength =
		read_share(gltf_extension(source, "KHR_materials_emissive_strength", err),
	                   "emissiveStrength", err);
	double glow[3] = {0};

	gltf_reals(gltf_get(source, "emissiveFactor", err), glow, 3, err);
	if (!(vec3_greatest(vec3_load(glow)) > 0))
		return;
	const struct thing *texture = gltf_read_map(gltf, source, map, false, err);
	if (texture || !map.json)
		gltf_set_color(gltf, material, KEY_EMIT, vec3_scale(vec3_load(glow), strength),
		               err);
	set_map(gltf, material, KEY_EMIT_TEXTURE, texture, err);
}

static void
read_normals(struct gltf *gltf, struct gltf_value source, struct thing *material, struct error *err)
{
	const struct gltf_value map = gltf_get(source, "normalTexture", err);
	const struct thing *texture = gltf_read_map(gltf, source, map, false, err);
	const double scale = read_share(map, "scale", err);

	set_map(gltf, material, KEY_NORMAL_TEXTURE, texture, err);
	if (texture && scale != 1)
		gltf_set_real(gltf, material, KEY_NORMAL_SCALE, scale, err);
}

static void
read_glass(struct gltf *gltf, struct gltf_value source, struct thing *material, struct error *err)
{
	const struct gltf_value glass = gltf_extension(source, "KHR_materials_transmission", err);
	const double clear = gltf_real(gltf_get(glass, "transmissionFactor", err), 0, err);
	const double ior = gltf_real(
		gltf_get(gltf_extension(source, "KHR_materials_ior", err), "ior", err), 0, err);
	const double dispersion =
		gltf_real(gltf_get(gltf_extension(source, "KHR_materials_dispersion", err),
	                           "dispersion", err),
	                  0, err);

	if (clear > 0)
		gltf_set_real(gltf, material, KEY_TRANSMISSION,
		              clear * gltf_mean_of_map(gltf,
		                                       gltf_get(glass, "transmissionTexture", err),
		                                       err)
		                              .rgb.x,
		              err);
	if (ior >= 1)
		gltf_set_real(gltf, material, KEY_IOR, ior, err);
	if (dispersion > 0)
		gltf_set_real(gltf, material, KEY_DISPERSION, dispersion, err);
}

/* A map counts by its mean, and light that passes through takes the base colour. */
static void
read_cloth(struct gltf *gltf, struct gltf_value source, struct thing *material, struct error *err)
{
	const struct gltf_value sheen = gltf_extension(source, GLTF_SHEEN, err),
				passage = gltf_extension(source, GLTF_TRANSLUCENCY, err);
	const double passed =
		gltf_real(gltf_get(passage, "diffuseTransmissionFactor", err), 0, err);
	double color[3] = {0};

	gltf_reals(gltf_get(sheen, "sheenColorFactor", err), color, 3, err);
	if (vec3_greatest(vec3_load(color)) > 0) {
		const struct vec3 map =
			gltf_mean_of_map(gltf, gltf_get(sheen, "sheenColorTexture", err), err).rgb;
		const double rough =
			gltf_mean_of_map(gltf, gltf_get(sheen, "sheenRoughnessTexture", err), err)
				.alpha;

		gltf_set_color(gltf, material, KEY_SHEEN,
		               vec3(color[0] * srgb_decode(map.x), color[1] * srgb_decode(map.y),
		                    color[2] * srgb_decode(map.z)),
		               err);
		gltf_set_real(
			gltf, material, KEY_SHEEN_ROUGHNESS,
			rough * gltf_real(gltf_get(sheen, "sheenRoughnessFactor", err), 0, err),
			err);
	}
	if (passed > 0) {
		const struct gltf_value map = gltf_get(passage, "diffuseTransmissionTexture", err);

		gltf_set_real(gltf, material, KEY_TRANSLUCENCY,
		              passed * gltf_mean_of_map(gltf, map, err).alpha, err);
	}
}

static void
read_alpha(struct gltf *gltf, struct gltf_value source, struct thing *material, double alpha,
           const struct thing *texture, struct error *err)
{
	static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
	enum { OPAQUE, MASK };
	const int mode = gltf_word(gltf_get(source, "alphaMode", err), modes, err);

	if (mode != OPAQUE)
		gltf_set_real(gltf, material, KEY_OPACITY, alpha, err);
	if (mode == MASK)
		gltf_set_real(gltf, material, KEY_CUTOFF,
		              gltf_real(gltf_get(source, "alphaCutoff", err), 0.5, err), err);
	if (mode == OPAQUE && finish_has_alpha(texture))
		gltf_set_real(gltf, material, KEY_CUTOFF, 0, err);
}

static struct gltf_value
color_map(struct gltf_value material, struct error *err)
{
	const struct gltf_value older = gltf_extension(material, SPECULAR_GLOSSINESS, err);

	if (older.json)
		return gltf_get(older, "diffuseTexture", err);
	return gltf_get(gltf_get(material, "pbrMetallicRoughness", err), "baseColorTexture", err);
}

struct gltf_value
gltf_main_map(struct gltf_value material, struct error *err)
{
	struct gltf_value map = color_map(material, err);

	if (!map.json)
		map = gltf_get(material, "emissiveTexture", err);
	if (!map.json)
		map = gltf_get(material, "normalTexture", err);
	if (!map.json)
		map = gltf_get(gltf_get(material, "pbrMetallicRoughness", err),
		               "metallicRoughnessTexture", err);
	return map;
}

struct thing *
gltf_read_material(struct gltf *gltf, struct gltf_value source, struct error *err)
{
	if (gltf->materials.items[source.index])
		return gltf->materials.items[source.index];
	struct thing *material = gltf_declare(gltf, KIND_MATERIAL, source, err);
	const struct gltf_value older = gltf_extension(source, SPECULAR_GLOSSINESS, err);
	const struct thing *texture =
		gltf_read_map(gltf, source, color_map(source, err), true, err);
	const double alpha = older.json ? read_specular_glossiness(gltf, older, material, err)
	                                : read_metallic_roughness(gltf, source, material, err);

	read_alpha(gltf, source, material, alpha, texture, err);
	read_highlights(gltf, source, material, err);
	read_glow(gltf, source, material, err);
	read_normals(gltf, source, material, err);
	read_glass(gltf, source, material, err);
	read_cloth(gltf, source, material, err);
	set_map(gltf, material, KEY_TEXTURE, texture, err);
	return gltf->materials.items[source.index] = material;
}

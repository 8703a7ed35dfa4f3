/* Materials, for glTF. */
#include "formats/export_gltf.h"
#include "formats/finish.h"
#include "paint/material.h"
#include "paint/palette.h"

json_t *
gltf_color(struct vec3 color, double factor)
{
	return gltf_numbers((const double[]){color.x * factor, color.y * factor, color.z * factor},
	                    3);
}

double
gltf_excess(struct vec3 color)
{
	return fmax(fmax(color.x, color.y), fmax(color.z, 1));
}

/* A material on its way out. */
struct outfit {
	struct gltf_writer *writer;
	const struct thing *material;
	const struct thing *maps[MAP_COUNT]; /* those of its textures that glTF can hold */
	json_t *object;
};

/* Alpha is only that of the colour, and one picture holds both roughness and metal. */
static bool
has_place(const struct thing *material, enum finish_map map)
{
	const struct thing *texture = thing_target(material, finish_map_keys[map]);

	switch (map) {
	case MAP_ROUGHNESS:
		return texture == thing_target(material, KEY_METALLIC_TEXTURE) ||
		       thing_real(material, KEY_METALLIC) == 0;
	case MAP_METALLIC:
		return texture == thing_target(material, KEY_ROUGHNESS_TEXTURE);
	case MAP_OPACITY:
		return texture == thing_target(material, KEY_TEXTURE) && finish_has_alpha(texture);
	default:
		return map != MAP_BUMP;
	}
}

static void
choose_maps(struct outfit *outfit, bool has_uvs, struct error *err)
{
	struct exporter *exporter = outfit->writer->exporter;

	for (enum finish_map map = 0; map < MAP_COUNT; map++) {
		const struct thing *texture =
			export_map(exporter, outfit->material, finish_map_keys[map], err);

		if (texture && has_uvs && has_place(outfit->material, map))
			outfit->maps[map] = texture;
		else if (texture)
			exporter_lose(exporter, LOSS_MAP, texture->name, err);
	}
}

/* Returns the reference to the texture, or NULL if there is none. In glTF, v runs down. */
static json_t *
put_map(const struct outfit *outfit, json_t *object, const char *key, enum finish_map map,
        struct error *err)
{
	const struct thing *texture = outfit->maps[map];
	const int index = texture ? gltf_look(outfit->writer, texture, true, err) : NO_INDEX;

	if (index == NO_INDEX)
		return NULL;
	const double *repeat = thing_numbers(texture, KEY_REPEAT),
		     *offset = thing_numbers(texture, KEY_OFFSET);
	gltf_put(object, key, json_pack("{si}", "index", index), err);
	json_t *reference = json_object_get(object, key);
	if (repeat[0] != 1 || repeat[1] != 1 || offset[0] != 0 || offset[1] != 0) {
		json_t *transform = gltf_extend(&outfit->writer->document, reference,
		                                "KHR_texture_transform", err);

		gltf_put(transform, "scale", gltf_numbers(repeat, 2), err);
		gltf_put(transform, "offset",
		         gltf_numbers((const double[]){offset[0], 1 - repeat[1] - offset[1]}, 2),
		         err);
	}
	return reference;
}

static void
put_extension(const struct outfit *outfit, const char *name, const char *key, json_t *value,
              struct error *err)
{
	gltf_put(gltf_extend(&outfit->writer->document, outfit->object, name, err), key, value,
	         err);
}

static void
describe_surface(const struct outfit *outfit, struct error *err)
{
	const struct thing *material = outfit->material;
	const struct vec3 color = palette_rgb_color(material);
	const double scale = thing_real(material, KEY_NORMAL_SCALE);
	json_t *surface =
		json_pack("{s[ffff]sfsf}", "baseColorFactor", fmin(color.x, 1), fmin(color.y, 1),
	                  fmin(color.z, 1), thing_real(material, KEY_OPACITY), "metallicFactor",
	                  thing_real(material, KEY_METALLIC), "roughnessFactor",
	                  material_roughness(material));

	put_map(outfit, surface, "baseColorTexture", MAP_COLOR, err);
	put_map(outfit, surface, "metallicRoughnessTexture", MAP_ROUGHNESS, err);
	gltf_put(outfit->object, "pbrMetallicRoughness", surface, err);
	json_t *normals = put_map(outfit, outfit->object, "normalTexture", MAP_NORMAL, err);
	if (normals && scale != 1)
		gltf_put(normals, "scale", json_real(scale), err);
}

static void
describe_shine(const struct outfit *outfit, struct error *err)
{
	const bool is_mapped = put_map(outfit, outfit->object, "emissiveTexture", MAP_EMIT, err);

	/* What a lost map would have confined to a few places must not spread everywhere. */
	const struct vec3 glow = is_mapped || !thing_target(outfit->material, KEY_EMIT_TEXTURE)
	                                 ? palette_rgb_emit(outfit->material)
	                                 : vec3(0, 0, 0);
	const double specular = thing_real(outfit->material, KEY_SPECULAR) / GLTF_USUAL_SPECULAR;

	if (vec3_length(glow) > 0)
		gltf_put(outfit->object, "emissiveFactor", gltf_color(glow, 1 / gltf_excess(glow)),
		         err);
	if (gltf_excess(glow) > 1)
		put_extension(outfit, "KHR_materials_emissive_strength", "emissiveStrength",
		              json_real(gltf_excess(glow)), err);
	if (specular != 1)
		put_extension(outfit, "KHR_materials_specular",
		              specular < 1 ? "specularFactor" : "specularColorFactor",
		              specular < 1 ? json_real(specular)
		                           : gltf_color(vec3(1, 1, 1), specular),
		              err);
}

/* Without a thickness, glass would be a thin sheet. Only rasterizers ask how great it is. */
static void
describe_glass(const struct outfit *outfit, struct error *err)
{
	const double clear = thing_real(outfit->material, KEY_TRANSMISSION),
		     dispersion = thing_real(outfit->material, KEY_DISPERSION);

	if (thing_find(outfit->material, KEY_IOR))
		put_extension(outfit, "KHR_materials_ior", "ior",
		              json_real(thing_real(outfit->material, KEY_IOR)), err);
	if (clear == 0)
		return;
	put_extension(outfit, "KHR_materials_transmission", "transmissionFactor", json_real(clear),
	              err);
	put_extension(outfit, "KHR_materials_volume", "thicknessFactor", json_real(1), err);
	if (dispersion > 0)
		put_extension(outfit, "KHR_materials_dispersion", "dispersion",
		              json_real(dispersion), err);
}

static void
describe_cloth(const struct outfit *outfit, struct error *err)
{
	const struct thing *material = outfit->material;
	const struct vec3 sheen = thing_vector(material, KEY_SHEEN),
			  color = palette_rgb_color(material);
	const double translucency = thing_real(material, KEY_TRANSLUCENCY);

	if (vec3_length(sheen) > 0) {
		put_extension(outfit, GLTF_SHEEN, "sheenColorFactor", gltf_color(sheen, 1), err);
		put_extension(outfit, GLTF_SHEEN, "sheenRoughnessFactor",
		              json_real(thing_real(material, KEY_SHEEN_ROUGHNESS)), err);
	}
	if (translucency == 0)
		return;
	json_t *passage =
		gltf_extend(&outfit->writer->document, outfit->object, GLTF_TRANSLUCENCY, err);
	gltf_put(passage, "diffuseTransmissionFactor", json_real(translucency), err);
	gltf_put(passage, "diffuseTransmissionColorFactor",
	         gltf_color(color, 1 / gltf_excess(color)), err);
	put_map(outfit, passage, "diffuseTransmissionColorTexture", MAP_COLOR, err);
}

static void
describe_alpha(const struct outfit *outfit, struct error *err)
{
	const double cutoff = thing_real_or(outfit->material, KEY_CUTOFF, -1);

	if (cutoff > 0) {
		gltf_put(outfit->object, "alphaMode", json_string("MASK"), err);
		gltf_put(outfit->object, "alphaCutoff", json_real(cutoff), err);
	} else if (cutoff < 0 && (thing_real(outfit->material, KEY_OPACITY) < 1 ||
	                          finish_has_alpha(outfit->maps[MAP_COLOR]))) {
		gltf_put(outfit->object, "alphaMode", json_string("BLEND"), err);
	}
}

int
gltf_write_material(struct gltf_writer *writer, const struct thing *material, bool has_uvs,
                    struct error *err)
{
	struct outfit outfit = {.writer = writer,
	                        .material = material,
	                        .object = json_pack("{sssb}", "name",
	                                            material->name ? material->name : "plain",
	                                            "doubleSided", true)};

	choose_maps(&outfit, has_uvs, err);
	describe_surface(&outfit, err);
	describe_shine(&outfit, err);
	describe_glass(&outfit, err);
	describe_cloth(&outfit, err);
	describe_alpha(&outfit, err);
	if (thing_real(material, KEY_CHECKER) > 0)
		exporter_lose(writer->exporter, LOSS_CHECKER, material->name, err);
	return gltf_append(writer->document.root, "materials", outfit.object, err);
}

/* Materials, textures, cameras and lights, for glTF. Each is written as it is when first seen. */
#include "formats/export_gltf.h"
#include "paint/palette.h"

static json_t *
color_of(struct vec3 color, double factor)
{
	return gltf_numbers((const double[]){color.x * factor, color.y * factor, color.z * factor},
	                    3);
}

/* glTF's colours end at 1. This is what one must be divided by, and its strength multiplied. */
static double
excess_of(struct vec3 color)
{
	return fmax(fmax(color.x, color.y), fmax(color.z, 1));
}

static int
write_texture(struct gltf_writer *writer, const struct thing *texture, struct error *err)
{
	static const int wraps[] = {[WRAP_REPEAT] = GLTF_REPEAT,
	                            [WRAP_CLAMP] = GLTF_CLAMP,
	                            [WRAP_MIRROR] = GLTF_MIRROR};
	const int wrap = wraps[thing_int(texture, KEY_WRAP)];
	struct gltf_document *document = &writer->document;
	struct buffer bytes = {0};
	const char *type = export_picture(texture, &bytes, err);

	if (type)
		gltf_add_bytes(document, bytes.bytes, bytes.length, err);
	buffer_free(&bytes);
	if (!type)
		return NO_INDEX;
	json_t *image = json_pack("{siss+}", "bufferView", gltf_end_view(document, 0, err),
	                          "mimeType", "image/", type);
	json_t *sampler = json_pack("{sisi}", "wrapS", wrap, "wrapT", wrap);
	if (!thing_int(texture, KEY_SMOOTH))
		gltf_put(sampler, "magFilter", json_integer(GLTF_NEAREST), err);
	const int source = gltf_append(document->root, "images", image, err),
		  rule = gltf_append(document->root, "samplers", sampler, err);
	return gltf_append(
		document->root, "textures",
		json_pack("{sssisi}", "name", texture->name, "source", source, "sampler", rule),
		err);
}

static json_t *
describe_surface(struct gltf_writer *writer, const struct thing *material, bool has_uvs,
                 struct error *err)
{
	const struct vec3 color = palette_rgb_color(material);
	const struct thing *texture = thing_target(material, KEY_TEXTURE);
	const int picture = texture && has_uvs ? gltf_look(writer, texture, true, err) : NO_INDEX;
	json_t *surface =
		json_pack("{s[ffff]sfsf}", "baseColorFactor", fmin(color.x, 1), fmin(color.y, 1),
	                  fmin(color.z, 1), thing_real(material, KEY_OPACITY), "metallicFactor",
	                  thing_real(material, KEY_METALLIC), "roughnessFactor",
	                  thing_real(material, KEY_ROUGHNESS));

	if (picture != NO_INDEX)
		gltf_put(surface, "baseColorTexture", json_pack("{si}", "index", picture), err);
	return surface;
}

static void
describe_shine(struct gltf_document *document, json_t *object, const struct thing *material,
               struct error *err)
{
	const struct vec3 glow = palette_rgb_emit(material);
	const double specular = thing_real(material, KEY_SPECULAR) / GLTF_USUAL_SPECULAR;

	if (vec3_length(glow) > 0)
		gltf_put(object, "emissiveFactor", color_of(glow, 1 / excess_of(glow)), err);
	if (excess_of(glow) > 1)
		gltf_put(gltf_extend(document, object, "KHR_materials_emissive_strength", err),
		         "emissiveStrength", json_real(excess_of(glow)), err);
	if (specular != 1)
		gltf_put(gltf_extend(document, object, "KHR_materials_specular", err),
		         specular < 1 ? "specularFactor" : "specularColorFactor",
		         specular < 1 ? json_real(specular) : color_of(vec3(1, 1, 1), specular),
		         err);
}

static int
write_material(struct gltf_writer *writer, const struct thing *material, bool has_uvs,
               struct error *err)
{
	json_t *object =
		json_pack("{sssosb}", "name", material->name ? material->name : "plain",
	                  "pbrMetallicRoughness", describe_surface(writer, material, has_uvs, err),
	                  "doubleSided", true);

	describe_shine(&writer->document, object, material, err);
	if (thing_real(material, KEY_OPACITY) < 1)
		gltf_put(object, "alphaMode", json_string("BLEND"), err);
	if (thing_real(material, KEY_CHECKER) > 0)
		exporter_lose(writer->exporter, LOSS_CHECKER, material->name, err);
	return gltf_append(writer->document.root, "materials", object, err);
}

/* Our aspect is only a least width, which a player would take for the picture's shape. */
static int
write_camera(struct gltf_writer *writer, const struct thing *camera, struct error *err)
{
	const double nearest = 0.01, aspect = thing_real(camera, KEY_ASPECT);
	json_t *lens =
		json_pack("{sfsf}", "yfov", radians(thing_real(camera, KEY_FOV)), "znear", nearest);

	if (aspect >= 1)
		gltf_put(lens, "aspectRatio", json_real(aspect), err);
	return gltf_append(writer->document.root, "cameras",
	                   json_pack("{ssssso}", "name", camera->name, "type", "perspective",
	                             "perspective", lens),
	                   err);
}

/* The format wants the inner angle below the outer, and that above 0 and at most a right angle. */
static json_t *
describe_cone(const struct thing *light)
{
	const double outer = clamp(radians(thing_real(light, KEY_CONE)) / 2, 1e-4, 1.5707963);

	return json_pack("{sfsf}", "innerConeAngle",
	                 outer * (1 - fmax(thing_real(light, KEY_BLEND), 1e-3)), "outerConeAngle",
	                 outer);
}

static int
write_light(struct gltf_writer *writer, const struct thing *light, struct error *err)
{
	static const char *const types[] = {
		[LIGHT_SUN] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
	const enum light_type type = thing_light_type(light);
	const struct vec3 color = palette_rgb_color(light);
	struct gltf_document *document = &writer->document;

	if (type != LIGHT_SUN && type != LIGHT_POINT && type != LIGHT_SPOT) {
		exporter_lose(writer->exporter, LOSS_SKY, light->name, err);
		return NO_INDEX;
	}
	json_t *object = json_pack("{sssssosf}", "name", light->name, "type", types[type], "color",
	                           color_of(color, 1 / excess_of(color)), "intensity",
	                           M_PI * thing_real(light, KEY_POWER) * excess_of(color));
	if (type == LIGHT_SPOT)
		gltf_put(object, "spot", describe_cone(light), err);
	return gltf_append(gltf_extend(document, document->root, GLTF_LIGHTS, err), "lights",
	                   object, err);
}

/* Whether anything but its place has changed since a tick. */
static bool
has_changed(const struct thing *thing, uint64_t tick)
{
	for (size_t i = 0; i < thing->values.count; i++) {
		const struct value *value = &thing->values.items[i];
		const enum key key = value->spec->key;

		if (value->stamp > tick && key != KEY_USER && !schema_key(KIND_NODE, key) &&
		    !schema_is_orientation(key))
			return true;
	}
	return false;
}

int
gltf_look(struct gltf_writer *writer, const struct thing *thing, bool has_uvs, struct error *err)
{
	bool is_new;

	thing = export_material(thing);
	const bool is_stripped =
		!has_uvs && thing->kind == KIND_MATERIAL && thing_target(thing, KEY_TEXTURE);
	struct entry *entry = registry_require(&writer->entries, thing->id, is_stripped,
	                                       sizeof *entry, &is_new, err);
	if (!entry)
		return NO_INDEX;
	if (is_new) {
		entry->tick = writer->exporter->scene->tick;
		entry->index = thing->kind == KIND_MATERIAL
		                       ? write_material(writer, thing, has_uvs, err)
		               : thing->kind == KIND_TEXTURE ? write_texture(writer, thing, err)
		               : thing->kind == KIND_CAMERA  ? write_camera(writer, thing, err)
		                                             : write_light(writer, thing, err);
	}
	if (entry->index != NO_INDEX && has_changed(thing, entry->tick))
		exporter_lose(writer->exporter, LOSS_CHANGE, thing->name, err);
	return entry->index;
}

/* Textures, cameras and lights, for glTF. They and materials are written as when first seen. */
#include "formats/export_gltf.h"
#include "geom/camera.h"
#include "paint/palette.h"
#include "scene/texture.h"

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

/* Our aspect is only a least width, which a player would take for the picture's shape. */
static json_t *
describe_perspective(const struct thing *camera, struct error *err)
{
	const double nearest = 0.01, aspect = thing_real(camera, KEY_ASPECT);
	json_t *lens =
		json_pack("{sfsf}", "yfov", radians(thing_real(camera, KEY_FOV)), "znear", nearest);

	if (aspect >= 1)
		gltf_put(lens, "aspectRatio", json_real(aspect), err);
	return lens;
}

static json_t *
describe_orthographic(const struct thing *camera, double scale)
{
	const struct vec3 place = thing_vector(camera, KEY_POS);
	const double focus = thing_real_or(
		camera, KEY_FOCUS,
		vec3_distance(place, thing_vector_or(camera, KEY_LOOK, vec3(0, 0, 0))));
	const double seen = 2 * (focus > 0 ? focus : 1) * fov_tangent(thing_real(camera, KEY_FOV));
	const double half = scale * thing_real_or(camera, KEY_HEIGHT, seen) / 2;

	return json_pack("{sfsfsfsf}", "xmag", half * fmax(thing_real(camera, KEY_ASPECT), 1),
	                 "ymag", half, "znear", 0.0, "zfar", 1000 * half + 2 * scale * focus);
}

static int
write_camera(struct gltf_writer *writer, const struct thing *camera, struct error *err)
{
	const enum projection projection = (enum projection)thing_int(camera, KEY_PROJECTION);
	const bool is_flat = projection == PROJECTION_ORTHOGRAPHIC;
	const char *type = is_flat ? "orthographic" : "perspective";
	const double *shift = thing_numbers(camera, KEY_SHIFT);

	if ((!is_flat && projection != PROJECTION_PERSPECTIVE) || shift[0] != 0 || shift[1] != 0 ||
	    thing_real(camera, KEY_APERTURE) > 0 || thing_real(camera, KEY_SHUTTER) > 0)
		exporter_lose(writer->exporter, LOSS_LENS, camera->name, err);
	return gltf_append(
		writer->document.root, "cameras",
		json_pack("{ssssso}", "name", camera->name, "type", type, type,
	                  is_flat ? describe_orthographic(camera, writer->exporter->scale)
	                          : describe_perspective(camera, err)),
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
	                           gltf_color(color, 1 / gltf_excess(color)), "intensity",
	                           M_PI * thing_real(light, KEY_POWER) * gltf_excess(color));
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
		!has_uvs && thing->kind == KIND_MATERIAL && texture_any_needs_uvs(thing);
	struct entry *entry = registry_require(&writer->entries, thing->id, is_stripped,
	                                       sizeof *entry, &is_new, err);
	if (!entry)
		return NO_INDEX;
	if (is_new) {
		entry->tick = writer->exporter->scene->tick;
		entry->index = thing->kind == KIND_MATERIAL
		                       ? gltf_write_material(writer, thing, has_uvs, err)
		               : thing->kind == KIND_TEXTURE ? write_texture(writer, thing, err)
		               : thing->kind == KIND_CAMERA  ? write_camera(writer, thing, err)
		                                             : write_light(writer, thing, err);
	}
	if (entry->index != NO_INDEX && has_changed(thing, entry->tick))
		exporter_lose(writer->exporter, LOSS_CHANGE, thing->name, err);
	return entry->index;
}

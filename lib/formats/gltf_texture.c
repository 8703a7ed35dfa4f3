/* The textures of a glTF file, and how its materials lay them on a mesh. */
#include "base/limits.h"
#include "formats/gltf_parts.h"
#include "image/convert.h"
#include "image/decode.h"

/* Adds the bytes of a texture's picture. If they are a file that is missing, `fault` tells. */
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

static struct gltf_rgba
mean_of(const struct image *image)
{
	const unsigned char *samples = image->samples;
	const size_t count = image_sample_count(image);
	double sums[4] = {0};

	for (size_t i = 0; i < count; i++)
		sums[i % 4] += samples[i];
	const double share = 4 / (255 * (double)count);
	return (struct gltf_rgba){vec3_scale(vec3_load(sums), share), sums[3] * share};
}

struct gltf_rgba
gltf_mean_of_map(struct gltf *gltf, struct gltf_value map, struct error *err)
{
	static const struct gltf_rgba plain = {{0, 0.5, 0}, 0.5}; /* half rough, and no metal */
	struct gltf_rgba mean = {{1, 1, 1}, 1};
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

struct gltf_mapping
gltf_mapping_of(struct gltf_value map, struct error *err)
{
	const struct gltf_value transform = gltf_extension(map, "KHR_texture_transform", err);
	const size_t set = gltf_size(gltf_get(map, "texCoord", err), 0, err);
	const double angle = gltf_real(gltf_get(transform, "rotation", err), 0, err);
	const double cosine = cos(angle), sine = sin(angle);
	double offset[2] = {0, 0}, scale[2] = {1, 1};

	gltf_reals(gltf_get(transform, "offset", err), offset, 2, err);
	gltf_reals(gltf_get(transform, "scale", err), scale, 2, err);
	return (struct gltf_mapping){gltf_size(gltf_get(transform, "texCoord", err), set, err),
	                             {{scale[0] * cosine, scale[0] * sine, 0},
	                              {scale[1] * sine, -scale[1] * cosine, 0},
	                              {0, 0, 1},
	                              {offset[0], 1 - offset[1], 0}}};
}

static bool
is_same(const struct affine *a, const struct affine *b)
{
	return vec3_distance(a->x, b->x) + vec3_distance(a->y, b->y) +
	               vec3_distance(a->origin, b->origin) ==
	       0;
}

/* From a mesh's uvs to a map's. False unless `repeat` and `offset` can say it. */
static bool
find_shift(struct affine *shift, const struct gltf_mapping *mesh, const struct gltf_mapping *map)
{
	struct affine back;

	*shift = AFFINE_IDENTITY;
	if (mesh->set != map->set)
		return false;
	if (is_same(&mesh->to_uv, &map->to_uv))
		return true;
	if (!affine_invert(&mesh->to_uv, &back))
		return false;
	*shift = affine_mul(&map->to_uv, &back);
	return fabs(shift->x.y) + fabs(shift->y.x) <= 1e-6 * (fabs(shift->x.x) + fabs(shift->y.y));
}

static struct thing *
declare_texture(struct gltf *gltf, struct gltf_value source, bool is_needed, struct error *err)
{
	struct error fault = {0};
	struct buffer bytes = {0};
	struct thing *texture = NULL;

	if (read_picture(gltf, source, &bytes, &fault, err) && error_failed(&fault))
		error_warn(err, gltf->where, "%s; the texture will be %s", fault.message,
		           is_needed ? "grey" : "left out");
	if (!error_failed(err) && (is_needed || !error_failed(&fault))) {
		texture = gltf_declare(gltf, KIND_TEXTURE, source, err);
		read_sampler(gltf, gltf_link(gltf, source, "sampler", "samplers", err), texture,
		             err);
		scene_set_bytes(gltf->scene, texture, KEY_DATA, bytes.bytes, bytes.length, err);
	}
	buffer_free(&bytes);
	return error_failed(err) ? NULL : texture;
}

struct thing *
gltf_read_map(struct gltf *gltf, struct gltf_value material, struct gltf_value map, bool is_needed,
              struct error *err)
{
	if (!map.json)
		return NULL;
	const struct gltf_value source = texture_of(gltf, map, err);
	const struct gltf_mapping mesh = gltf_mapping_of(gltf_main_map(material, err), err),
				  own = gltf_mapping_of(map, err);
	struct affine shift;

	if (error_failed(err))
		return NULL;
	if (!find_shift(&shift, &mesh, &own)) {
		error_warn(err, gltf->where, "%s has uvs or a rotation of its own, and is left out",
		           map.path);
		return NULL;
	}
	if (is_same(&shift, &AFFINE_IDENTITY)) {
		struct thing **known = &gltf->textures.items[source.index];

		return *known ? *known : (*known = declare_texture(gltf, source, is_needed, err));
	}
	struct thing *texture = declare_texture(gltf, source, is_needed, err);
	if (texture) {
		gltf_set_color(gltf, texture, KEY_REPEAT, vec3(shift.x.x, shift.y.y, 0), err);
		gltf_set_color(gltf, texture, KEY_OFFSET, shift.origin, err);
	}
	return texture;
}

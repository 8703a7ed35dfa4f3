/* Apart from the rest, so that programs that only pass textures on link no image library. */
#include "image/decode.h"
#include "scene/texture.h"

bool
texture_decode(const struct thing *texture, struct image *image, struct error *err)
{
	struct error fault = {0};
	struct buffer bytes = {0};
	bool decoded = false;

	if (texture_bytes(texture, &bytes, err) && bytes.length > 0) {
		struct input input = input_borrow(bytes.bytes, bytes.length, texture->name);
		const enum image_content content = image_sniff(&input, &fault);

		if (content == IMAGE_CONTENT_TEXT || content == IMAGE_CONTENT_OTHER)
			error_set(&fault, "it is no PNG, JPEG, PNM or Radiance image");
		else
			decoded = image_decode(&input, image, &fault);
	}
	if (error_failed(&fault))
		error_warn(err, texture->where, "texture \"%.60s\" will be grey: %s", texture->name,
		           fault.message);
	buffer_free(&bytes);
	return decoded;
}

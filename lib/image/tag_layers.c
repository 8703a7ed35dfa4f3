#include "image/tag_layers.h"

#include <stdio.h>
#include <string.h>

static const char field[] = " layers=";

void
image_tag_set_layers(struct image_tag *tag, int layers)
{
	char *old = strstr(tag->others, field);

	if (old) {
		const char *rest = old + 1 + strcspn(old + 1, " ");

		memmove(old, rest, strlen(rest) + 1);
	}
	const size_t length = strlen(tag->others);

	if (layers > 1)
		snprintf(tag->others + length, sizeof tag->others - length, "%s%d", field, layers);
}

int
image_layers(const struct image *image, struct error *err)
{
	const char *given = strstr(image->tag.others, field);
	char *end;

	if (!given)
		return 1;
	const long layers = strtol(given + strlen(field), &end, 10);

	if ((*end && *end != ' ') || layers < 1 || layers > IMAGE_MOST_LAYERS ||
	    image->height % layers != 0)
		return error_set(err,
		                 "its tag's layers must be from 1 to %d, and divide its height",
		                 IMAGE_MOST_LAYERS);
	return (int)layers;
}

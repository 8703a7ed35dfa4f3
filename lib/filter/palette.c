/* The palettes that a user gives. */
#include "filter/palette.h"

#include <string.h>
#include <unistd.h>

#include "filter/cluster.h"
#include "stream/hex_colors.h"

/* Passes over a colour that is there already. False if there is no room. */
static bool
add_color(struct palette *palette, const float rgb[3])
{
	for (int k = 0; k < palette->count; k++)
		if (palette->rgb[0][k] == rgb[0] && palette->rgb[1][k] == rgb[1] &&
		    palette->rgb[2][k] == rgb[2])
			return true;
	if (palette->count == FILTER_MOST_COLORS)
		return false;
	for (int c = 0; c < 3; c++)
		palette->rgb[c][palette->count] = rgb[c];
	palette->count++;
	return true;
}

static bool
read_list(struct palette *palette, const char *text, struct error *err)
{
	static const char gaps[] = ",; \t\r\n";

	for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
		const char *digits = text + (*text == '#');
		const size_t length = strcspn(digits, gaps);
		double rgb[3];

		if ((length < 6 && digits == text) || !hex_color_parse(digits, length, rgb))
			return error_misuse(err,
			                    "--palette wants colours as #rrggbb or a picture that "
			                    "exists, not \"%.*s\"",
			                    (int)strcspn(text, gaps), text);
		if (!add_color(palette,
		               (const float[]){(float)rgb[0], (float)rgb[1], (float)rgb[2]}))
			return error_misuse(err, "--palette takes at most %d colours",
			                    FILTER_MOST_COLORS);
		text = digits + length;
	}
	return palette->count > 0 ||
	       error_misuse(err,
	                    "--palette has no colours; put a list that starts with # in quotes");
}

static bool
add_every_color(struct palette *palette, const struct layers *layers)
{
	for (int y = 0; y < layers->planes[0].height; y++)
		for (int x = 0; x < layers->planes[0].width; x++) {
			float rgb[3];

			for (int c = 0; c < 3; c++)
				rgb[c] = clampf(plane_row(layers_color(layers, c), y)[x], 0, 1);
			if (layers_opacity(layers, x, y) > 0 && !add_color(palette, rgb))
				return false;
		}
	return true;
}

static bool
take_colors(struct palette *palette, const struct layers *layers, int most, struct error *err)
{
	if (add_every_color(palette, layers) && palette->count <= most)
		return true;
	struct cluster *cluster = memory_new(1, sizeof *cluster, err);

	if (!cluster)
		return false;
	cluster_follow(cluster, layers, most);
	*palette = cluster->palette;
	free(cluster);
	return true;
}

static bool
read_picture(struct palette *palette, const char *path, int most, struct error *err)
{
	struct image image = {0};
	struct layers layers = {0};
	const bool is_read = image_load(&image, path, err) &&
	                     layers_load(&layers, &image, true, 1, err) &&
	                     take_colors(palette, &layers, most, err);

	layers_free(&layers);
	image_free(&image);
	return is_read && (palette->count > 0 ||
	                   error_set(err, "%s: the palette's picture is wholly transparent", path));
}

bool
palette_read(struct palette *palette, const char *text, int most, struct error *err)
{
	*palette = (struct palette){0};
	if (access(text, F_OK) == 0)
		read_picture(palette, text, most ? most : FILTER_MOST_COLORS, err);
	else if (read_list(palette, text, err) && most)
		return error_misuse(err,
		                    "--colors goes with a --palette that is a picture, not a list");
	palette_update(palette);
	return !error_failed(err);
}

/* What the tests of the renderer share. */
#pragma once

#include "support.h"

#include <stdio.h>
#include <string.h>

#include "render/renderer.h"
#include "scene/reader.h"

/* Pictures are square, and more than one tile each way. */
enum { SIDE = 80 };

/* Sees the plane y=0 from -1 to 1 in x and z. What is higher than 1 is behind it. */
#define FROM_ABOVE "camera eye pos=0,1,0 rot=-90,0,0 fov=90\n"
#define WHITE_FLOOR "material white color=1 specular=0\nplane floor material=white\n"
#define GLOW "material glow color=0 specular=0 emit=1\n"

/* One of every shape, under the node `root`. */
#define EVERY_SHAPE                                                                        \
	"material tiles checker=0.5\n"                                                     \
	"material red color=0.8,0.1,0.1 roughness=0.3\n"                                   \
	"plane floor parent=root material=tiles\n"                                         \
	"sphere ball parent=root radius=0.3 pos=-0.8,0.3,0 material=red\n"                 \
	"box crate parent=root size=0.5 pos=0,0.25,-0.5 rot=0,30,0\n"                      \
	"capsule pill parent=root radius=0.2 length=0.5 taper=0.5 pos=0.8,0.45,0\n"        \
	"cylinder cone parent=root radius=0.2 length=0.4 taper=0 pos=0.5,0.2,0.8\n"        \
	"mesh tent parent=root pos=-0.4,0,0.8 scale=0.3 smooth=1 faces=0,1,3,1,2,3,2,0,3 " \
	"vertices=-1,0,1,1,0,1,0,0,-1,0,1,0\n"                                             \
	"instance twin parent=root of=tent pos=0,0.5,-0.5 scale=-0.2,0.4,0.2\n"            \
	"camera eye parent=root pos=0.4,1.8,3.2 look=0,0.3,0\n"

struct picture {
	float pixels[SIDE][SIDE][3];
};

struct film {
	struct scene_reader reader;
	struct renderer renderer;
};

static inline void
film_open_with(struct film *film, const char *text, const struct renderer_params *params)
{
	struct input input = input_of(text, strlen(text));
	struct error err = {0};

	*film = (struct film){0};
	if (renderer_open(&film->renderer, params, &err))
		scene_reader_open(
			&film->reader,
			&(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input},
			&err);
	assert_string_equal(err.message, "");
}

static inline void
film_open(struct film *film, const char *text, int samples)
{
	struct renderer_params params = renderer_defaults();

	params.width = params.height = SIDE;
	params.samples = samples;
	film_open_with(film, text, &params);
}

/* Draws the next frame, whatever its size. */
static inline const struct image *
film_advance(struct film *film)
{
	struct error err = {0};
	const bool drawn = scene_reader_next(&film->reader, &err) &&
	                   renderer_draw(&film->renderer, &film->reader.scene, &err);

	assert_string_equal(err.message, "");
	assert_true(drawn);
	return &film->renderer.picture;
}

static inline struct picture
film_next(struct film *film)
{
	struct picture picture;

	memcpy(&picture, film_advance(film)->samples, sizeof picture);
	return picture;
}

static inline void
film_close(struct film *film)
{
	renderer_close(&film->renderer);
	scene_reader_close(&film->reader);
}

/* Draws the still that the format spells out. */
__attribute__((format(printf, 2, 3))) static inline struct picture
draw(int samples, const char *format, ...)
{
	char text[4096];
	struct film film;
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	assert_in_range(length, 1, sizeof text - 1);
	film_open(&film, text, samples);
	const struct picture picture = film_next(&film);
	film_close(&film);
	return picture;
}

/* The centre of a column or a row, from -1 to 1: under FROM_ABOVE, its x or its z. */
static inline double
place_of(int pixel)
{
	return (2 * pixel + 1.0) / SIDE - 1;
}

static inline double
mean_red(const struct picture *picture)
{
	double sum = 0;

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			sum += picture->pixels[y][x][0];
	return sum / (SIDE * SIDE);
}

static inline double
mean_difference(const struct picture *a, const struct picture *b)
{
	double sum = 0;

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			for (int channel = 0; channel < 3; channel++)
				sum += fabsf(a->pixels[y][x][channel] - b->pixels[y][x][channel]);
	return sum / (3 * SIDE * SIDE);
}

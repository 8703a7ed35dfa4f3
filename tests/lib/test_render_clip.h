/* For the tests that follow a renderer from one frame to the next. */
#pragma once

#include "test_render.h"

/* Ends the declarations, and opens the second frame. */
#define THEN "frame 0\nend\nframe 1\n"

static inline struct renderer_params
square_params(void)
{
	struct renderer_params params = renderer_defaults();

	params.width = params.height = SIDE;
	return params;
}

static inline void
clip_step(struct film *film)
{
	struct error err = {0};
	const bool drawn = scene_reader_next(&film->reader, &err) &&
	                   renderer_draw(&film->renderer, &film->reader.scene, &err);

	assert_string_equal(err.message, "");
	assert_true(drawn);
}

/* Draws the first frame of the scene that the format spells out. Close it with film_close. */
__attribute__((format(printf, 3, 4))) static inline void
clip_start(struct film *film, struct renderer_params params, const char *format, ...)
{
	char text[4096];
	struct error err = {0};
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	assert_in_range(length, 1, sizeof text - 1);
	struct input input = input_of(text, (size_t)length);
	*film = (struct film){0};
	if (renderer_open(&film->renderer, &params, &err))
		scene_reader_open(
			&film->reader,
			&(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input},
			&err);
	assert_string_equal(err.message, "");
	clip_step(film);
}

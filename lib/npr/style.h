/* The styles, and what users may say of them: see pegbar-npr(1). */
#pragma once

#include "npr/subject.h"

enum npr_style { NPR_PAINT, NPR_INK, NPR_PENCIL, NPR_CARTOON, NPR_TUFTS };
enum paint_preset {
	PAINT_OIL,
	PAINT_IMPRESSIONIST,
	PAINT_EXPRESSIONIST,
	PAINT_WASH,
	PAINT_POINTILLIST
};
enum tuft_shape { TUFT_FUR, TUFT_LEAF };

/* In the order of the enums, and ending with NULL. */
extern const char *const paint_preset_names[];
extern const char *const tuft_shape_names[];

/* In place of a number, leaves it to the style or the preset. */
enum { NPR_USUAL = -1 };

struct npr_params {
	enum npr_style style;
	int threads;
	uint64_t seed;
	double scale, boil;
	bool afresh;
	double lines, detail, grain;

	enum paint_preset preset;
	int layers;
	double brush, threshold, length, opacity, jitter, bristles, relief;

	double tone, indication, color;
	const char *guide; /* a file, or NULL */

	int bands;
	enum tuft_shape tuft;
};

struct npr_params npr_defaults(void);

static inline float
npr_or(double given, float usual)
{
	return given == NPR_USUAL ? usual : (float)given;
}

/* What a style is handed for each frame. */
struct easel {
	struct npr_params params;
	struct subject subject;
	struct plane guide; /* 1 on the lines of that file; empty if there is none */
};

struct style {
	size_t size; /* of its state, which starts zeroed */

	/* Paints the subject's canvas. */
	bool (*draw)(void *state, struct easel *easel, struct error *err);

	void (*release)(void *state);
};

extern const struct style paint_style, ink_style, pencil_style, cartoon_style, tufts_style;

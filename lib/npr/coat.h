/*
 * One layer of a painting, all in strokes of one brush (Hertzmann 1998). A stroke goes with the
 * thing under its middle, and is left alone until what it shows has changed.
 */
#pragma once

#include "npr/field.h"
#include "npr/spread.h"

struct brushwork {
	float radius;    /* of the largest brush, at a scale of 1 */
	int layers;      /* each with a smaller one */
	float shrinkage; /* from one to the next */
	float threshold; /* the difference in colour that calls for a smaller brush */
	float length;    /* of the longest stroke, in its own widths; 0 for round dabs */
	float spacing;   /* in radii */
	float opacity, jitter, stray, bristles, relief;
	float wetness; /* 1 for water colour, which gathers at a stroke's edge and in the paper */
	float priming; /* the share of the ground that is white, and not the blurred picture */
	float saturation, lift; /* of the finished colours, and of their middle tones */
};

/* Two arcs of parabolas, which leave its middle in opposite directions. */
struct dab_shape {
	struct way way;
	float reach[2], bend[2]; /* ahead and behind: in pixels, and in curvature */
	float color[3];
};

struct dab {
	float x, y;
	struct dab_shape shape;
	float tips[2]; /* how far the picture at its ends was from its colour, when it was aimed */
	float weight;  /* from 0 to 1, as it fades in and out */
	uint32_t seed;
	int unrest; /* frames for which it is still to be aimed again */
	bool is_leaving;
};

struct coat {
	/* Set by the caller before each update. */
	const struct brushwork *work;
	float radius, threshold;
	struct plane reference[3]; /* the picture, blurred to suit the brush */
	int halvings;              /* of that */
	const struct plane *field;
	int field_halvings;
	const struct plane *error; /* at half the size: how far the canvas is from the reference */
	uint32_t seed;

	LIST(struct dab) dabs; /* from the lowest */
	struct spread spread;
};

bool coat_update(struct coat *coat, const struct subject *subject, struct error *err);

void coat_free(struct coat *coat);

/* The stroke that the picture calls for here. */
struct dab_shape coat_aim(const struct coat *coat, const struct subject *subject,
                          const struct dab *dab);

/* Aims a stroke again if its picture has changed. */
void coat_retouch(const struct coat *coat, const struct subject *subject, struct dab *dab);

/* Notes what the picture is like at its ends. */
void coat_remember(const struct coat *coat, struct dab *dab);

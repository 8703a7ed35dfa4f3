/*
 * The way that marks should lie at each place. A way has no front or back, so it is kept as the
 * cosine and sine of twice its angle, times its strength, and can then be blurred.
 */
#pragma once

#include "npr/subject.h"

struct way {
	float x, y;
};

/* The sizes of fields are the frame's halved so many times. */
enum { FINE_HALVINGS = 1, BROAD_HALVINGS = 2 };

struct field {
	struct plane contours; /* 1 at the edges and creases of geometry, and the edges of alpha */
	bool has_contours;
	struct plane nearness;  /* with geometry: 1 over its depth */
	struct plane creases;   /* and its contours, but for outlines that stand clear */
	struct plane thicket;   /* 1 where those crowd, as in grass or fur, and are left out */
	struct plane fine[2];   /* along the edges of colour, and the contours */
	struct plane hue_edges; /* beside that: how fast the colour changes, but for its greyness */
	struct plane spare[3];
};

/* The way that a hand goes where the picture has none, and how firm that habit is. */
struct habit {
	float degrees; /* anticlockwise from the right */
	float firmness;
};

SIMD_DECLARE(bool, field_find,
             (struct field * field, const struct subject *subject, struct error *err));
#define field_find(...) SIMD_PICK(field_find)(__VA_ARGS__)

/* A broad field: the fine one, with weak edges counting nearly as strong, blurred by `reach`
 * pixels. */
SIMD_DECLARE(bool, field_spread,
             (struct plane broad[2], struct field *field, const struct subject *subject,
              float reach, struct habit habit, struct error *err));
#define field_spread(...) SIMD_PICK(field_spread)(__VA_ARGS__)

/*
 * Averages so many planes of the frame's size with what lies a step to each side, along the fine
 * field. If `faintest` is above 0 there must be one plane, whose values under that stay.
 */
SIMD_DECLARE(void, field_comb,
             (const struct plane *to, const struct plane *from, int count,
              const struct field *field, float step, float faintest, int threads));
#define field_comb(...) SIMD_PICK(field_comb)(__VA_ARGS__)

/* A broad field from geometry: the lines in which slices across an axis of the world cut surfaces.
 */
bool field_slice(struct plane broad[2], const struct subject *subject, struct vec3 axis,
                 struct habit habit, struct error *err);

/* Sets the contours, and what comes with geometry, for field_find. */
bool field_find_contours(struct field *field, const struct subject *subject, struct error *err);

void field_free(struct field *field);

static inline struct way
habit_doubled(struct habit habit)
{
	const float angle = habit.degrees * (float)(M_PI / 90);

	return (struct way){habit.firmness * cosf(angle), -habit.firmness * sinf(angle)};
}

/* A unit vector, at a place in the frame's pixels. It does not point against `like`. */
static inline struct way
field_way(const struct plane field[2], int halvings, float x, float y, struct way like)
{
	const float unit = 1.0f / (float)(1 << halvings);
	const struct tap tap = plane_tap(field, x * unit, y * unit);
	const float cosine = plane_read(&field[0], tap), sine = plane_read(&field[1], tap);
	const float sum = sqrtf(cosine * cosine + sine * sine) + fabsf(cosine) + 1e-12f;
	const struct way way = cosine >= 0 ? (struct way){sum, sine} : (struct way){sine, sum};
	const float scale =
		copysignf(1 / sqrtf(sum * sum + sine * sine), way.x * like.x + way.y * like.y);

	return (struct way){way.x * scale, way.y * scale};
}

static inline float
way_dot(struct way a, struct way b)
{
	return a.x * b.x + a.y * b.y;
}

static inline struct way
way_unit(float x, float y)
{
	const float length = sqrtf(x * x + y * y);

	return length > 1e-12f ? (struct way){x / length, y / length} : (struct way){1, 0};
}

/* By the angle of `turn`. */
static inline struct way
way_turned(struct way way, struct way turn)
{
	return (struct way){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

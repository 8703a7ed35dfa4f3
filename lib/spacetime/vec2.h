/* Points and directions in the plane of a jump: x is ahead and y is up. Turns go from x to y. */
#pragma once

struct vec2 {
	double x, y;
};

static inline struct vec2
vec2(double x, double y)
{
	return (struct vec2){x, y};
}

static inline struct vec2
vec2_add(struct vec2 a, struct vec2 b)
{
	return vec2(a.x + b.x, a.y + b.y);
}

static inline struct vec2
vec2_sub(struct vec2 a, struct vec2 b)
{
	return vec2(a.x - b.x, a.y - b.y);
}

static inline struct vec2
vec2_scale(struct vec2 v, double factor)
{
	return vec2(v.x * factor, v.y * factor);
}

/* a + b × factor */
static inline struct vec2
vec2_step(struct vec2 a, struct vec2 b, double factor)
{
	return vec2_add(a, vec2_scale(b, factor));
}

static inline double
vec2_dot(struct vec2 a, struct vec2 b)
{
	return a.x * b.x + a.y * b.y;
}

static inline double
vec2_cross(struct vec2 a, struct vec2 b)
{
	return a.x * b.y - a.y * b.x;
}

/* Turns v as x turns into `turn`, and scales it by the length of that. */
static inline struct vec2
vec2_turn(struct vec2 v, struct vec2 turn)
{
	return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

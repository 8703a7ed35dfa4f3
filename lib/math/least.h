/* Unlike fmin and fmax, these are one instruction. Where a is NaN they give b. */
#pragma once

static inline float
lesser_float(float a, float b)
{
	return a < b ? a : b;
}

static inline double
lesser_double(double a, double b)
{
	return a < b ? a : b;
}

static inline float
greater_float(float a, float b)
{
	return a > b ? a : b;
}

static inline double
greater_double(double a, double b)
{
	return a > b ? a : b;
}

#define lesser(a, b) _Generic((a) + (b), double : lesser_double, default : lesser_float)(a, b)
#define greater(a, b) _Generic((a) + (b), double : greater_double, default : greater_float)(a, b)

/* NaN becomes `low`. */
static inline float
clampf(float x, float low, float high)
{
	return lesser(greater(x, low), high);
}

static inline int
lesser_int(int a, int b)
{
	return a < b ? a : b;
}

static inline int
greater_int(int a, int b)
{
	return a > b ? a : b;
}

static inline int
clamp_int(int x, int low, int high)
{
	return lesser_int(greater_int(x, low), high);
}

static inline float
middle_float(float a, float b, float c)
{
	return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* Random numbers that depend only on a seed and a place, and so can be asked for in any order. */
#pragma once

#include <stdint.h>

/* A new seed, unrelated to that of any other seed or number. */
uint64_t noise_seed(uint64_t seed, uint64_t number);

/* From 0 up to 1, and the same from one whole number up to the next. */
double noise_random(uint64_t seed, double x);

/* Wanders between -1 and 1, about once in each unit of x, with continuous acceleration. */
double noise_smooth(uint64_t seed, double x);

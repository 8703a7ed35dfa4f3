/* Random numbers that depend only on a seed and a place, and so can be asked for in any order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Steps of these, across and down, cover a unit square evenly at any count (Roberts 2018). */
#define EVEN_STEP_X 0.7548776662466927
#define EVEN_STEP_Y 0.5698402909980532

/* A new seed, unrelated to that of any other seed or number. */
uint64_t noise_seed(uint64_t seed, uint64_t number);

/* The same for each byte in turn. */
uint64_t noise_seed_bytes(uint64_t seed, const void *bytes, size_t count);

/* From 0 up to 1, and the same from one whole number up to the next. */
double noise_random(uint64_t seed, double x);

/* Wanders between -1 and 1, about once in each unit of x, with continuous acceleration. */
double noise_smooth(uint64_t seed, double x);

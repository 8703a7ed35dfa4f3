/*
 * Run-time choice of vector instructions.
 *
 * The Makefile compiles each NAME_simd.c once for every level. Such a file defines its functions
 * as SIMD(name) and works in the types of math/lanes.h. A header announces one with SIMD_DECLARE,
 * and ordinary code calls SIMD_PICK(name)(arguments).
 */
#pragma once

enum simd_level { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 };

/* In floats, for memory that is laid out before a level is chosen. */
enum { WIDEST_VECTOR = 16 };

/* The best that the processor has, or a lower one named by PEGBAR_SIMD in the environment. */
enum simd_level simd_level(void);

/* For a hot function that the compiler would leave as a call, or whose arguments are constants. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#ifndef SIMD_TARGET
#define SIMD_TARGET baseline
#endif
#define SIMD_PASTE(name, target) name##_##target
#define SIMD_EXPAND(name, target) SIMD_PASTE(name, target)
#define SIMD(name) SIMD_EXPAND(name, SIMD_TARGET)

#ifdef __x86_64__
#define SIMD_DECLARE(type, name, parameters) \
	type name##_baseline parameters;     \
	type name##_avx2 parameters;         \
	type name##_avx512 parameters
#define SIMD_AT(level, name)                    \
	((level) == SIMD_AVX512 ? name##_avx512 \
	 : (level) == SIMD_AVX2 ? name##_avx2   \
	                        : name##_baseline)
#else
#define SIMD_DECLARE(type, name, parameters) type name##_baseline parameters
#define SIMD_AT(level, name) ((void)(level), name##_baseline)
#endif

#define SIMD_PICK(name) SIMD_AT(simd_level(), name)

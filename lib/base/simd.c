#include "base/simd.h"

#include <stdlib.h>

#include "base/words.h"

static enum simd_level
processor_level(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
	    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
		return SIMD_AVX512;
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
		return SIMD_AVX2;
#endif
	return SIMD_BASELINE;
}

enum simd_level
simd_level(void)
{
	static const char *const names[] = {"baseline", "avx2", "avx512", NULL};
	const enum simd_level best = processor_level();
	const char *wish = getenv("PEGBAR_SIMD");
	const int asked = wish ? words_find(names, wish) : -1;

	return asked >= 0 && asked < (int)best ? (enum simd_level)asked : best;
}

/* From views to a pack. */
#pragma once

#include "base/error.h"

struct lf_pack_params {
	int columns, rows;
	bool is_lossless;
	double ratio; /* or 0 for a fixed, high quality */
	int threads;
};

/* `paths` ends with NULL, and `output` is -o or NULL. */
bool lf_pack(const struct lf_pack_params *params, const char *const *paths, const char *output,
             struct error *err);

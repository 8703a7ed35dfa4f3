/* From models and scenes to one scene stream, one model, or a list of what they hold. */
#pragma once

#include "formats/export.h"
#include "formats/import.h"

struct convert_params {
	const char *const *paths; /* merged; ends with NULL */
	enum model_format from;   /* of a single operand; MODEL_UNKNOWN to tell by looking */
	struct import_params import;
	struct export_params export;
	bool list;
	int chunk; /* frames in each file, or 0 not to cut */
	bool leads;
};

/* Reads and writes the usual way: no options at all. */
struct convert_params convert_defaults(void);

bool convert(const struct convert_params *params, struct error *err);

/* Transfer curves, between light and stored values. Both run from 0 to 1, mirrored below 0. */
#pragma once

#include "base/error.h"

enum transfer_type { TRANSFER_POWER, TRANSFER_SRGB, TRANSFER_BT709, TRANSFER_PQ, TRANSFER_HLG };

struct transfer {
	enum transfer_type type;
	double gamma; /* of a power: stored = light to the 1 / gamma */
};

#define TRANSFER_LINEAR ((struct transfer){TRANSFER_POWER, 1})

enum { TRANSFER_NAME_LENGTH = 32 };

/* A name, or a gamma. Anything else is an error that lists the names. */
bool transfer_parse(struct transfer *transfer, const char *text, struct error *err);

/* Writes what transfer_parse reads, and returns it. */
const char *transfer_name(char text[TRANSFER_NAME_LENGTH], struct transfer transfer);

bool transfer_equal(struct transfer a, struct transfer b);

double transfer_encode(struct transfer transfer, double light);
double transfer_decode(struct transfer transfer, double stored);

/* The light that stands for a white surface: 1, but for the two curves of HDR (ITU-R BT.2408). */
double transfer_white(struct transfer transfer);

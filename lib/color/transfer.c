#include "color/transfer.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"
#include "color/srgb.h"

static const char *const names[] = {"linear", "srgb", "bt709", "bt1886",
                                    "adobe",  "pq",   "hlg",   NULL};
static const struct transfer named[] = {
	{TRANSFER_POWER, 1},
	{TRANSFER_SRGB, 0},
	{TRANSFER_BT709, 0},
	{TRANSFER_POWER, 2.4},
	{TRANSFER_POWER, 563.0 / 256},
	{TRANSFER_PQ, 0},
	{TRANSFER_HLG, 0},
};

bool
transfer_parse(struct transfer *transfer, const char *text, struct error *err)
{
	const int place = words_find(names, text);
	char list[WORDS_LENGTH];

	*transfer = place >= 0 ? named[place] : TRANSFER_LINEAR;
	if (place >= 0 || (number_parse(text, &transfer->gamma) && transfer->gamma >= 0.01 &&
	                   transfer->gamma <= 100))
		return true;
	return error_set(err, "unknown curve \"%.60s\"; give a gamma from 0.01 to 100, or %s", text,
	                 words_join(list, names));
}

const char *
transfer_name(char text[TRANSFER_NAME_LENGTH], struct transfer transfer)
{
	_Static_assert((int)TRANSFER_NAME_LENGTH >= (int)NUMBER_LENGTH, "a gamma must fit");
	number_format(text, transfer.gamma);
	for (size_t i = 0; i < COUNT_OF(named); i++)
		if (transfer_equal(named[i], transfer))
			snprintf(text, TRANSFER_NAME_LENGTH, "%s", names[i]);
	return text;
}

bool
transfer_equal(struct transfer a, struct transfer b)
{
	return a.type == b.type && (a.type != TRANSFER_POWER || a.gamma == b.gamma);
}

/* ITU-R BT.709's camera curve, with the digits that BT.2020 gives to make its two parts meet. */
static const double video_gain = 1.09929682680944, video_knee = 0.018053968510807;

/* SMPTE ST 2084. Light 1 is 10,000 cd/m2. */
static const double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32;
static const double pq_c1 = 3424.0 / 4096, pq_c2 = 2413.0 / 128, pq_c3 = 2392.0 / 128;

/* ITU-R BT.2100, for scene light. */
static const double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.559910729529562;

/* The formula misses zero by a hair, and has no value at infinity. */
static double
encode_pq(double x)
{
	const double root = pow(x > 1e300 ? 1e300 : x, pq_m1);

	return x == 0 ? 0 : pow((pq_c1 + pq_c2 * root) / (1 + pq_c3 * root), pq_m2);
}

static double
encode(struct transfer transfer, double x)
{
	switch (transfer.type) {
	case TRANSFER_SRGB:
		return srgb_encode(x);
	case TRANSFER_BT709:
		return x < video_knee ? 4.5 * x : video_gain * pow(x, 0.45) - (video_gain - 1);
	case TRANSFER_PQ:
		return encode_pq(x);
	case TRANSFER_HLG:
		return x <= 1.0 / 12 ? sqrt(3 * x) : hlg_a * log(12 * x - hlg_b) + hlg_c;
	default:
		return transfer.gamma == 1 ? x : pow(x, 1 / transfer.gamma);
	}
}

/* The formula has a pole just under 2, so values beyond any use are held short of it. */
static double
decode_pq(double x)
{
	const double root = pow(x > 1.5 ? 1.5 : x, 1 / pq_m2);

	return root < pq_c1 ? 0 : pow((root - pq_c1) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

static double
decode(struct transfer transfer, double x)
{
	switch (transfer.type) {
	case TRANSFER_SRGB:
		return srgb_decode(x);
	case TRANSFER_BT709:
		return x < 4.5 * video_knee ? x / 4.5
		                            : pow((x + (video_gain - 1)) / video_gain, 1 / 0.45);
	case TRANSFER_PQ:
		return decode_pq(x);
	case TRANSFER_HLG:
		return x <= 0.5 ? x * x / 3 : (exp((x - hlg_c) / hlg_a) + hlg_b) / 12;
	default:
		return transfer.gamma == 1 ? x : pow(x, transfer.gamma);
	}
}

double
transfer_encode(struct transfer transfer, double light)
{
	return copysign(encode(transfer, fabs(light)), light);
}

double
transfer_decode(struct transfer transfer, double stored)
{
	return copysign(decode(transfer, fabs(stored)), stored);
}

double
transfer_white(struct transfer transfer)
{
	return transfer.type == TRANSFER_PQ    ? 203.0 / 10000
	       : transfer.type == TRANSFER_HLG ? decode(transfer, 0.75)
	                                       : 1;
}

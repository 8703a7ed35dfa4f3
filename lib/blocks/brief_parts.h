/* What the readers of the kinds of record share. Their errors are located by the caller. */
#pragma once

#include "blocks/brief.h"

bool brief_add_length(struct brief *brief, const struct record *record, struct error *err);
bool brief_add_block(struct brief *brief, const struct record *record, enum block_kind kind,
                     struct error *err);
bool brief_add_photo(struct brief *brief, const struct record *record, struct error *err);
bool brief_add_mark(struct brief *brief, const struct record *record, struct error *err);

/* It is called `owner.part`, or only `owner` if there is no part. */
bool brief_add_unknown(struct brief *brief, const char *owner, const char *part, double guess,
                       struct sum *sum, struct error *err);

/* Absence is an error that suggests the nearest name. */
const struct block *brief_require_block(const struct brief *brief, const char *name,
                                        struct error *err);

/* Each key must be in one of two lists, of which the second may be NULL, and come once. */
bool brief_check_keys(const struct record *record, const char *const *keys, const char *const *more,
                      struct error *err);

/* Leaves the number alone if the key is absent. */
bool brief_number(const struct record *record, const char *key, double low, double high,
                  double *number, struct error *err);

/* Whether a value, which may be absent, leaves something to be found. */
static inline bool
brief_is_open(const char *value)
{
	return !value || (value[0] == '?' && !value[1]);
}

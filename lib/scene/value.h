/* The value of one key, checked against the schema. */
#pragma once

#include "base/rate.h"
#include "scene/schema.h"
#include "stream/array.h"
#include "stream/record.h"

struct thing;

struct value {
	const struct key_spec *spec;
	double numbers[4]; /* schema_width of them; a word is its place in the list */
	char *text;        /* of a name or text */
	char *user_key;    /* the name of an x- key */
	struct array array;
	struct location where;

	/* Kept by the scene that holds the value. */
	uint64_t stamp;         /* the scene's tick when it last changed */
	struct thing *target;   /* what a name refers to; NULL for the empty name */
	struct thing **targets; /* what a list of names refers to, ending with NULL */
};

/* How text becomes values. */
struct value_options {
	bool leave_packed;  /* see array_parse */
	const char *prefix; /* goes before every name, or NULL */
};

/* Reads a field as the given key. The error is not located. */
bool value_parse(struct value *value, const struct key_spec *spec, const struct field *field,
                 const struct value_options *options, struct error *err);

/* Whether `schema_width` numbers are legal for the key. */
bool value_numbers_legal(const struct key_spec *spec, const double *numbers);

/* Holds an array of reals to SCHEMA_LARGEST, unless it was left packed. Other values pass. */
bool value_check_array(const struct value *value, struct error *err);

/* Adds ` key=value`. */
void value_format(const struct value *value, bool plain, struct buffer *line);

const char *value_key_name(const struct value *value);
bool value_same_key(const struct value *a, const struct value *b);

/* Whether one would take the place of the other: they have the same key, or both orient a node. */
bool value_replaces(const struct value *a, const struct value *b);

bool value_equal(const struct value *a, const struct value *b);
bool value_copy(struct value *copy, const struct value *value, struct error *err);
void value_free(struct value *value);

static inline struct rate
value_rate(const double numbers[2])
{
	return (struct rate){(long)numbers[0], (long)numbers[1]};
}

/* A new string: the prefix, which may be NULL, and then the name. */
char *value_scoped_name(const char *prefix, const char *name, struct error *err);

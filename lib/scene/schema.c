#include "scene/schema.h"

#include "base/memory.h"
#include "base/rate.h"
#include "base/words.h"

static const struct key_spec user_key = {.key = KEY_USER, .name = "x-", .type = VALUE_TEXT};

enum { GROUPS = 4 };

/* The tables that hold a kind's keys. An earlier one hides a later one's key of the same name. */
struct groups {
	const struct key_spec *tables[GROUPS];
};

static struct groups
groups_of(enum kind kind)
{
	static const struct key_spec none = {0};
	const bool is_node = schema_kinds[kind].is_node;

	return (struct groups){{is_node ? schema_node_keys : &none, schema_kinds[kind].keys,
	                        schema_is_cloud(kind) ? schema_cloud_keys : &none,
	                        is_node ? schema_kinds[KIND_BODY].keys : &none}};
}

bool
schema_find_kind(const char *name, enum kind *kind, struct error *err)
{
	struct suggestion near;

	/* Most records of a long stream are one of the last few. */
	for (int i = KIND_USER - 1; i >= 0; i--) {
		*kind = (enum kind)i;
		if (words_equal(name, schema_kinds[i].name))
			return true;
	}
	*kind = KIND_USER;
	if (words_start(name, "x-"))
		return true;
	near = (struct suggestion){.word = name};
	for (int i = 0; i < KIND_USER; i++)
		suggestion_offer(&near, schema_kinds[i].name);
	return error_set(err, "unknown kind \"%.60s\"%s", name, suggestion_text(&near));
}

const struct key_spec *
schema_key_named(enum kind kind, const char *name)
{
	const struct groups groups = groups_of(kind);

	for (size_t i = 0; i < GROUPS; i++)
		for (const struct key_spec *spec = groups.tables[i]; spec->name; spec++)
			if (words_equal(spec->name, name))
				return spec;
	return NULL;
}

const struct key_spec *
schema_find_key(enum kind kind, const char *name, struct error *err)
{
	const struct key_spec *spec =
		words_start(name, "x-") ? &user_key : schema_key_named(kind, name);

	if (spec)
		return spec;
	struct suggestion near = {.word = name};
	const struct groups groups = groups_of(kind);
	for (spec = schema_kinds[kind].keys; spec->name; spec++)
		suggestion_offer(&near, spec->name);
	for (size_t i = 0; i < GROUPS; i++)
		for (spec = groups.tables[i]; spec->name; spec++)
			suggestion_offer(&near, spec->name);
	error_set(err, "unknown key \"%.60s\" on %s%s", name, schema_kinds[kind].name,
	          suggestion_text(&near));
	return NULL;
}

const struct key_spec *
schema_key(enum kind kind, enum key key)
{
	const struct groups groups = groups_of(kind);

	for (size_t i = 0; i < GROUPS; i++)
		for (const struct key_spec *spec = groups.tables[i]; spec->name; spec++)
			if (spec->key == key)
				return spec;
	return NULL;
}

size_t
schema_width(enum value_type type)
{
	static const size_t widths[VALUE_INDICES + 1] = {
		[VALUE_REAL] = 1,  [VALUE_INTEGER] = 1, [VALUE_FLAG] = 1,      [VALUE_WORD] = 1,
		[VALUE_RATE] = 2,  [VALUE_VECTOR] = 3,  [VALUE_DIRECTION] = 3, [VALUE_SIZE] = 3,
		[VALUE_COLOR] = 3, [VALUE_PAIR] = 2,    [VALUE_QUAT] = 4,
	};

	return widths[type];
}

bool
schema_spreads(enum value_type type)
{
	return type == VALUE_PAIR || type == VALUE_SIZE || type == VALUE_COLOR;
}

bool
schema_is_orientation(enum key key)
{
	return key == KEY_QUAT || key == KEY_ROT || key == KEY_LOOK || key == KEY_DIR;
}

bool
schema_is_link(enum value_type type)
{
	return type >= VALUE_NODE && type <= VALUE_NODES;
}

bool
schema_is_shape(enum kind kind)
{
	return kind >= KIND_SPHERE && kind <= KIND_MASS && kind != KIND_PLANE;
}

bool
schema_is_cloud(enum kind kind)
{
	return kind >= KIND_PARTICLES && kind <= KIND_MATTER;
}

bool
schema_is_soft(enum kind kind)
{
	return kind >= KIND_CURVE && kind <= KIND_MATTER;
}

bool
schema_has_solver(enum kind kind)
{
	return kind == KIND_PANE || kind == KIND_TEXELS ||
	       (kind >= KIND_CLOTH && kind <= KIND_MATTER);
}

bool
schema_is_deformer(enum kind kind)
{
	return kind >= KIND_MORPH && kind <= KIND_SKIN;
}

void
schema_describe(const struct key_spec *spec, struct buffer *text)
{
	static const char *const forms[] = {
		[VALUE_REAL] = "a number",
		[VALUE_INTEGER] = "a whole number",
		[VALUE_FLAG] = "0 or 1",
		[VALUE_PAIR] = "one or two numbers",
		[VALUE_VECTOR] = "three numbers",
		[VALUE_DIRECTION] = "three numbers, not all 0",
		[VALUE_SIZE] = "one or three numbers",
		[VALUE_COLOR] = "#rrggbb, or one or three numbers",
		[VALUE_QUAT] = "four numbers, not all 0",
		[VALUE_RATE] = RATE_FORMS,
		[VALUE_NODE] = "a node's name",
		[VALUE_MATERIAL] = "a material's name",
		[VALUE_TEXTURE] = "a texture's name",
		[VALUE_SPECTRUM] = "a spectrum's name",
		[VALUE_NODES] = "names of nodes",
		[VALUE_TEXT] = "text",
		[VALUE_REALS] = "an array of numbers",
		[VALUE_INDICES] = "an array of indices",
	};
	char words[WORDS_LENGTH];

	buffer_add_text(text, spec->words ? words_join(words, spec->words) : forms[spec->type]);
	if (spec->type != VALUE_FLAG && spec->min > -SCHEMA_LARGEST)
		buffer_print(text, " from %.9g", spec->min);
	if (spec->type != VALUE_FLAG && spec->max < SCHEMA_LARGEST)
		buffer_print(text, " to %.9g", spec->max);
}

/* The records that describe the building: lengths and blocks. */
#include <stdio.h>
#include <string.h>

#include "base/words.h"
#include "blocks/brief_parts.h"

#define GUESSED_SIZE 0.5
#define GUESSED_LENGTH 0.2

/* A block while its record is read. */
struct draft {
	struct brief *brief;
	const struct record *record;
	struct block block;
	const struct block *support; /* what it stands on, or NULL */
	bool caps;                   /* and whether it takes that one's top for its base */
	int axis;                    /* being read; those before it are complete */
	bool has_base;
};

bool
brief_add_unknown(struct brief *brief, const char *owner, const char *part, double guess,
                  struct sum *sum, struct error *err)
{
	struct buffer name = {0};

	if (brief->unknowns.count > BRIEF_MOST_UNKNOWNS)
		return error_set(err, "there may be at most %d unknown lengths",
		                 BRIEF_MOST_UNKNOWNS);
	if (!list_push(&brief->unknowns, ((struct brief_unknown){.guess = guess}), err))
		return false;
	buffer_print(&name, "%s%s%s", owner, part ? "." : "", part ? part : "");
	*sum = sum_of((int)brief->unknowns.count - 1);
	brief->unknowns.items[brief->unknowns.count - 1].name = buffer_take(&name, err);
	return !error_failed(err);
}

const struct block *
brief_require_block(const struct brief *brief, const char *name, struct error *err)
{
	struct suggestion suggestion = {.word = name};

	for (size_t i = 0; i < brief->blocks.count; i++)
		if (strcmp(brief->blocks.items[i].name, name) == 0)
			return &brief->blocks.items[i];
	for (size_t i = 0; i < brief->blocks.count; i++)
		suggestion_offer(&suggestion, brief->blocks.items[i].name);
	error_set(err, "no block called \"%.60s\" comes before this%s", name,
	          suggestion_text(&suggestion));
	return NULL;
}

static bool
look_up_length(const struct brief *brief, const char *name, struct sum *sum, struct error *err)
{
	struct suggestion suggestion = {.word = name};

	for (size_t i = 0; i < brief->lengths.count; i++) {
		*sum = brief->lengths.items[i].sum;
		if (strcmp(brief->lengths.items[i].name, name) == 0)
			return true;
		suggestion_offer(&suggestion, brief->lengths.items[i].name);
	}
	return error_set(err, "no line \"length %.60s\" comes before this%s", name,
	                 suggestion_text(&suggestion));
}

static bool
look_up(const void *context, const char *name, struct sum *sum, struct error *err)
{
	const struct draft *draft = context;
	const char *dot = strchr(name, '.');
	char owner[WORDS_LENGTH];

	if (!dot)
		return look_up_length(draft->brief, name, sum, err);
	snprintf(owner, sizeof owner, "%.*s", (int)(dot - name), name);
	const bool is_own = strcmp(owner, draft->record->name) == 0;
	const struct block *block =
		is_own ? &draft->block : brief_require_block(draft->brief, owner, err);
	const int found = words_find(block_measure_names, dot + 1), axis = found / MEASURE_COUNT;

	if (!block)
		return false;
	if (found < 0)
		return error_set(err, "a block has no \"%.60s\", only %s", dot + 1,
		                 words_join(owner, block_measure_names));
	if (is_own && !draft->has_base && axis >= draft->axis)
		return error_set(err, "%s is not known yet; name a length, and use it for both",
		                 name);
	if (draft->block.name && block->turn != draft->block.turn && axis != 1 &&
	    found % MEASURE_COUNT != MEASURE_SIZE)
		return error_set(err, "%s is measured along other axes, since its turn differs",
		                 name);
	*sum = block_measure(block, axis, (enum block_measure)(found % MEASURE_COUNT));
	return true;
}

/* A key that is absent, or is "?", makes a new unknown. */
static bool
read_sum(struct draft *draft, const char *key, double guess, struct sum *sum, struct error *err)
{
	const char *value = record_find(draft->record, key);

	return brief_is_open(value)
	               ? brief_add_unknown(draft->brief, draft->record->name,
	                                   draft->block.name ? key : NULL, guess, sum, err)
	               : blocks_sum_parse(sum, value, look_up, draft, err);
}

static bool
check_name(const struct brief *brief, const char *name, struct error *err)
{
	bool is_taken = false;

	for (size_t i = 0; i < brief->lengths.count; i++)
		is_taken |= strcmp(brief->lengths.items[i].name, name) == 0;
	for (size_t i = 0; i < brief->blocks.count; i++)
		is_taken |= strcmp(brief->blocks.items[i].name, name) == 0;
	if (is_taken)
		return error_set(err, "the name \"%.60s\" is taken", name);
	return blocks_sum_takes_name(name) ||
	       error_set(err,
	                 "\"%.60s\" cannot be a name: use under 80 letters, digits and _, "
	                 "with no digit first",
	                 name);
}

bool
brief_add_length(struct brief *brief, const struct record *record, struct error *err)
{
	struct draft draft = {.brief = brief, .record = record};
	struct brief_length length;

	return brief_check_keys(record, (const char *const[]){"value", NULL}, NULL, err) &&
	       check_name(brief, record->name, err) &&
	       read_sum(&draft, "value", GUESSED_LENGTH, &length.sum, err) &&
	       list_reserve(&brief->lengths, brief->lengths.count + 1, err) &&
	       (length.name = memory_copy_text(record->name, err)) &&
	       list_push(&brief->lengths, length, err);
}

/* What is known along one axis. */
struct stretch {
	struct sum sums[MEASURE_COUNT];
	bool has[MEASURE_COUNT];
	int count;
};

static void
assume(struct stretch *stretch, enum block_measure measure, struct sum sum)
{
	if (stretch->count < 2 && !stretch->has[measure]) {
		stretch->sums[measure] = sum;
		stretch->has[measure] = true;
		stretch->count++;
	}
}

static void
find_ends(struct sum ends[2], const struct stretch *stretch)
{
	/* Where each measure lies, from the low end to the high. */
	static const double places[] = {0, 1, 0.5};
	int first = 0, second = MEASURE_SIZE;

	while (first < MEASURE_MIDDLE && !stretch->has[first])
		first++;
	while (second > MEASURE_HIGH && !stretch->has[second])
		second--;
	const double apart = second == MEASURE_SIZE ? 1 : places[second] - places[first];
	const struct sum size =
		blocks_sum_mix(&stretch->sums[second], 1 / apart, &stretch->sums[first],
	                       second == MEASURE_SIZE ? 0 : -1 / apart);

	for (int end = 0; end < 2; end++)
		ends[end] = blocks_sum_mix(&stretch->sums[first], 1, &size, end - places[first]);
}

static void
assume_the_usual(struct stretch *stretch, const struct draft *draft)
{
	const int axis = draft->axis;
	const bool is_placed = stretch->count > stretch->has[MEASURE_SIZE];
	const struct sum *under = draft->support ? draft->support->top[axis] : NULL;

	if (axis == 1) {
		assume(stretch, MEASURE_LOW, under ? under[1] : (struct sum){0});
	} else if (under && draft->caps) {
		if (!is_placed)
			assume(stretch, MEASURE_MIDDLE, blocks_sum_mix(under, 0.5, under + 1, 0.5));
		assume(stretch, MEASURE_SIZE, blocks_sum_mix(under, -1, under + 1, 1));
	} else if (draft->brief->blocks.count == 0 && !is_placed) {
		assume(stretch, MEASURE_MIDDLE, (struct sum){0});
	}
}

static bool
read_axis(struct draft *draft, struct error *err)
{
	const char *const *keys = block_measure_names + draft->axis * MEASURE_COUNT;
	struct stretch stretch = {0};

	for (int i = 0; i < MEASURE_COUNT; i++) {
		stretch.has[i] = record_find(draft->record, keys[i]) != NULL;
		stretch.count += stretch.has[i];
		if (stretch.has[i] && !read_sum(draft, keys[i],
		                                i == MEASURE_SIZE     ? GUESSED_SIZE
		                                : i == MEASURE_MIDDLE ? 0
		                                                      : (i - 0.5) * GUESSED_SIZE,
		                                &stretch.sums[i], err))
			return false;
	}
	if (stretch.count > 2)
		return error_set(err, "give at most two of %s, %s, %s and %s", keys[0], keys[1],
		                 keys[2], keys[3]);
	if (draft->axis == 1 && draft->support && (stretch.count == 2 || stretch.has[MEASURE_LOW]))
		return error_set(err,
		                 "it stands on %s, so give no bottom, and at most one of top, y "
		                 "and height",
		                 draft->support->name);
	assume_the_usual(&stretch, draft);
	for (int i = MEASURE_SIZE; stretch.count < 2; i--) {
		if (stretch.has[i])
			continue;
		if (!read_sum(draft, keys[i], i == MEASURE_SIZE ? GUESSED_SIZE : 0,
		              &stretch.sums[i], err))
			return false;
		stretch.has[i] = true;
		stretch.count++;
	}
	find_ends(draft->block.base[draft->axis], &stretch);
	const struct sum size = block_measure(&draft->block, draft->axis, MEASURE_SIZE);

	return !blocks_sum_is_known(&size) || blocks_sum_value(&size, &(double){1}) > 0 ||
	       error_set(err, "its %s must be above 0", keys[MEASURE_SIZE]);
}

/* Along x or z. Unless its keys say otherwise it is over the middle, and as large or of no size. */
static bool
read_top(struct draft *draft, int axis, bool narrows, struct error *err)
{
	const char *middle = axis == 0 ? "top-x" : "top-z",
		   *size = axis == 0 ? "top-width" : "top-depth";
	struct stretch stretch = {0};

	assume(&stretch, MEASURE_MIDDLE, block_measure(&draft->block, axis, MEASURE_MIDDLE));
	assume(&stretch, MEASURE_SIZE,
	       narrows ? (struct sum){0} : block_measure(&draft->block, axis, MEASURE_SIZE));
	if ((record_find(draft->record, middle) &&
	     !read_sum(draft, middle, 0, &stretch.sums[MEASURE_MIDDLE], err)) ||
	    (record_find(draft->record, size) &&
	     !read_sum(draft, size, GUESSED_LENGTH, &stretch.sums[MEASURE_SIZE], err)))
		return false;
	find_ends(draft->block.top[axis], &stretch);
	return true;
}

static bool
read_support(struct draft *draft, struct error *err)
{
	const char *on = record_find(draft->record, "on"),
		   *caps = record_find(draft->record, "caps");

	if (on && caps)
		return error_set(err, "give on or caps, not both");
	if ((on || caps) &&
	    !(draft->support = brief_require_block(draft->brief, on ? on : caps, err)))
		return false;
	draft->caps = caps != NULL;
	draft->block.turn = draft->support ? draft->support->turn : 0;
	return brief_number(draft->record, "turn", -360, 360, &draft->block.turn, err) &&
	       (!caps || draft->block.turn == draft->support->turn ||
	        error_set(err, "it caps %s, and so cannot have another turn", caps));
}

static bool
read_shape(struct draft *draft, struct error *err)
{
	struct block *block = &draft->block;
	const char *ridge = record_find(draft->record, "ridge");
	const int along = ridge ? words_find((const char *const[]){"x", "z", NULL}, ridge) : 0;

	if (along < 0)
		return error_set(err, "ridge wants x or z, not \"%.60s\"", ridge);
	for (draft->axis = 0; draft->axis < 3; draft->axis++)
		if (!read_axis(draft, err))
			return false;
	draft->has_base = true;
	memcpy(block->top, block->base, sizeof block->top);
	for (int i = 0; i < 2 && block->kind != BLOCK_BOX; i++)
		if (!read_top(draft, 2 * i, block->kind == BLOCK_PYRAMID || i != along, err))
			return false;
	for (int i = 0; i < BLOCK_CORNERS * 3; i++)
		if (block_coordinate(block, i / 3, i % 3)->is_too_long)
			return error_set(err, "a side of it depends on over %d lengths",
			                 SUM_MOST_TERMS);
	return true;
}

bool
brief_add_block(struct brief *brief, const struct record *record, enum block_kind kind,
                struct error *err)
{
	static const char *const keys[] = {"ridge", "top-width", "top-depth", "top-x", "top-z",
	                                   "on",    "caps",      "turn",      NULL};
	static const int first_key[] = {[BLOCK_WEDGE] = 0, [BLOCK_PYRAMID] = 1, [BLOCK_BOX] = 5};
	struct draft draft = {brief, record, .block = {.where = record->where, .kind = kind}};

	if (brief_check_keys(record, block_measure_names, keys + first_key[kind], err) &&
	    check_name(brief, record->name, err) &&
	    (draft.block.name = memory_copy_text(record->name, err)) && read_support(&draft, err) &&
	    read_shape(&draft, err) && list_push(&brief->blocks, draft.block, err))
		return true;
	free(draft.block.name);
	return false;
}

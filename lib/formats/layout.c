#include "formats/layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"

/* Loper and others 2015. HumanML3D leaves out the last two. */
static const int smpl_parents[] = {-1, 0, 0, 0,  1,  2,  3,  4,  5,  6,  7,  8,
                                   9,  9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21};
static const char *const smpl_names[] = {
	"pelvis",     "left_hip",      "right_hip",      "spine1",      "left_knee",
	"right_knee", "spine2",        "left_ankle",     "right_ankle", "spine3",
	"left_foot",  "right_foot",    "neck",           "left_collar", "right_collar",
	"head",       "left_shoulder", "right_shoulder", "left_elbow",  "right_elbow",
	"left_wrist", "right_wrist",   "left_hand",      "right_hand"};

/* The joints of Human3.6M that pose estimators report. */
static const int h36m_parents[] = {-1, 0, 1, 2, 0, 4, 5, 0, 7, 8, 9, 8, 11, 12, 8, 14, 15};
static const char *const h36m_names[] = {
	"pelvis",     "right_hip",  "right_knee",     "right_ankle", "left_hip",   "left_knee",
	"left_ankle", "spine",      "thorax",         "neck",        "head",       "left_shoulder",
	"left_elbow", "left_wrist", "right_shoulder", "right_elbow", "right_wrist"};

static const struct {
	const char *name;
	size_t count;
	const int *parents;
	const char *const *names;
	bool is_assumed;
} known[] = {
	{"smpl22", 22, smpl_parents, smpl_names, true},
	{"smpl24", 24, smpl_parents, smpl_names, true},
	{"h36m", 17, h36m_parents, h36m_names, false},
};

static bool
refuse_wish(const char *wish, struct error *err)
{
	return error_misuse(
		err,
		"--parents wants smpl22, smpl24, h36m, none or a list such as -1,0,0,1, "
		"not \"%.60s\"",
		wish);
}

static bool
check_count(size_t given, size_t count, struct error *err)
{
	return given == count ||
	       error_set(err, "--parents is for %zu joints, but there are %zu", given, count);
}

static bool
parse_list(int *parents, const char *wish, size_t count, struct error *err)
{
	static const char between[] = ", \t\n[]()"; /* so that a list pasted from Python will do */
	size_t given = 0;
	double parent;

	for (const char *at = wish; *(at += strspn(at, between)); given++) {
		at = number_scan(at, &parent);
		if (!at || parent != floor(parent) || parent < NO_PARENT)
			return refuse_wish(wish, err);
		if (given < count)
			parents[given] = (int)fmin(parent, (double)count);
	}
	return check_count(given, count, err);
}

static bool
check_tree(const int *parents, size_t count, struct error *err)
{
	for (size_t i = 0; i < count; i++)
		if (parents[i] >= (int)count)
			return error_misuse(
				err, "--parents hangs joint %zu from one beyond the last, %zu", i,
				count - 1);
	for (size_t i = 0; i < count; i++) {
		size_t steps = 0;

		for (int at = parents[i]; at != NO_PARENT; at = parents[at])
			if (++steps > count)
				return error_misuse(err,
				                    "--parents has a loop above joint %zu; a "
				                    "root's parent is -1",
				                    i);
	}
	return true;
}

static bool
fill(struct layout *layout, const char *wish, size_t count, bool are_named, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (wish ? !words_equal(wish, known[i].name)
		         : are_named || !known[i].is_assumed || known[i].count != count)
			continue;
		if (!check_count(known[i].count, count, err))
			return false;
		memcpy(layout->parents, known[i].parents, count * sizeof *layout->parents);
		layout->names = known[i].names;
		layout->is_assumed = !wish;
		return true;
	}
	return !wish || words_equal(wish, "none") ||
	       (parse_list(layout->parents, wish, count, err) &&
	        check_tree(layout->parents, count, err));
}

bool
layout_choose(struct layout *layout, const char *wish, size_t count, bool are_named,
              struct error *err)
{
	*layout = (struct layout){.parents = memory_new(count, sizeof *layout->parents, err)};
	if (!layout->parents)
		return false;
	for (size_t i = 0; i < count; i++)
		layout->parents[i] = NO_PARENT;
	if (!fill(layout, wish, count, are_named, err))
		return false;
	for (size_t i = 0; i < count; i++)
		layout->is_joined |= layout->parents[i] != NO_PARENT;
	return true;
}

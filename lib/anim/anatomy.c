#include "anim/anatomy.h"

#include <string.h>

#include "base/memory.h"

enum { SPELLING_LENGTH = 160 };

/* A blank marks where a word must end. The first match counts. */
static const struct {
	const char *spelling;
	enum part part;
} parts[] = {
	{"ik ", PART_HELPER},       {"pole ", PART_HELPER},   {"target", PART_HELPER},
	{"footsteps", PART_HELPER}, {"prop ", PART_HELPER},   {"weapon", PART_HELPER},
	{"twist", PART_TWIST},      {"pony", PART_HELPER},    {"hair", PART_HELPER},
	{"roll ", PART_TWIST},      {"toe", PART_TOE},        {"ball ", PART_TOE},
	{"thumb", PART_THUMB},      {"finger", PART_FINGER},  {"index", PART_FINGER},
	{"ring ", PART_FINGER},     {"pinky", PART_FINGER},   {"foot", PART_FOOT},
	{"ankle", PART_FOOT},       {"paw ", PART_FOOT},      {"hoof", PART_FOOT},
	{"hand", PART_HAND},        {"wrist", PART_HAND},     {"palm", PART_HAND},
	{"head", PART_HEAD},        {"skull", PART_HEAD},     {"neck", PART_NECK},
	{"tail", PART_TAIL},        {"hips ", PART_PELVIS},   {"pelvis", PART_PELVIS},
	{"root ", PART_ROOT},       {"reference", PART_ROOT}, {"armature", PART_ROOT},
	{"world ", PART_ROOT},      {"origin ", PART_ROOT},   {"trajectory", PART_ROOT},
};

static const char *const left_words[] = {" left", " l ",  " lt ", " lf ",
                                         " fl ",  " bl ", " hl ", NULL};
static const char *const right_words[] = {" right", " r ",  " rt ", " rf ",
                                          " fr ",   " br ", " hr ", NULL};

/* Words that Acclaim and other rigs join straight on to an l or an r. */
static const char *const sided_words[] = {
	"hip",    "femur",   "thigh",    "upleg",  "leg",      "knee",  "tibia",   "shin", "ankle",
	"foot",   "toe",     "clavicle", "collar", "shoulder", "shldr", "humerus", "arm",  "elbow",
	"radius", "forearm", "wrist",    "hand",   "finger",   "thumb", NULL};

static bool
is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static bool
is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

/* "rig:LHipJoint_01" becomes " l hip joint ". */
static void
spell(const char *name, char words[SPELLING_LENGTH])
{
	size_t length = 0;

	words[length++] = ' ';
	for (const char *at = name; *at; at++) {
		const bool starts =
			is_upper(*at) && at > name && (is_lower(at[-1]) || is_lower(at[1]));

		if (strchr(":/|", *at))
			length = 1;
		if (length + 4 > SPELLING_LENGTH)
			continue;
		if ((starts || !(is_upper(*at) || is_lower(*at))) && words[length - 1] != ' ')
			words[length++] = ' ';
		if (is_upper(*at) || is_lower(*at))
			words[length++] = (char)(*at | ('a' - 'A'));
	}
	words[length++] = ' ';
	words[length] = '\0';
}

static bool
names_side(const char *words, const char *const *side_words, char letter)
{
	for (const char *const *word = side_words; *word; word++)
		if (strstr(words, *word))
			return true;
	for (const char *const *word = sided_words; *word; word++) {
		const char *found = strstr(words, *word);

		if (found && found >= words + 2 && found[-1] == letter && found[-2] == ' ')
			return true;
	}
	return false;
}

/* Whether a word starts with the spelling, apart from what says which one is meant. */
static bool
names_part(const char *words, const char *spelling)
{
	static const char *const leads[] = {" ", " l", " r", " left", " right", " fore", " hind"};

	for (const char *found = words; (found = strstr(found + 1, spelling));)
		for (size_t i = 0; i < COUNT_OF(leads); i++) {
			const size_t length = strlen(leads[i]);

			if ((size_t)(found - words) >= length &&
			    strncmp(found - length, leads[i], length) == 0)
				return true;
		}
	return false;
}

struct anatomy
anatomy_of(const char *name)
{
	struct anatomy anatomy = {SIDE_MIDDLE, PART_UNKNOWN};
	char words[SPELLING_LENGTH];

	spell(name, words);
	if (names_side(words, left_words, 'l'))
		anatomy.side = SIDE_LEFT;
	else if (names_side(words, right_words, 'r'))
		anatomy.side = SIDE_RIGHT;
	for (size_t i = 0; i < COUNT_OF(parts) && anatomy.part == PART_UNKNOWN; i++)
		if (names_part(words, parts[i].spelling))
			anatomy.part = parts[i].part;
	return anatomy;
}

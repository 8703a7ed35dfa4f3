/* MTL is read here, since assimp drops the scale and offset of a picture and keeps stray blanks. */
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/lines.h"
#include "formats/mend.h"

enum { KD, KE, KS, NS, PR, PM, D, TR, MAP_KD, KEYWORD_COUNT };
static const char *const keywords[] = {"Kd", "Ke", "Ks", "Ns",     "Pr",
                                       "Pm", "d",  "Tr", "map_Kd", NULL};

struct mtl {
	struct lines lines;
	struct finish *finish;
	bool given[KEYWORD_COUNT];
};

/* Consumes up to three numbers, which must not be the start of a file's name. */
static void
read_option_numbers(struct lines *lines, double numbers[2])
{
	double number;

	for (int i = 0; i < 3; i++) {
		const char *end = number_scan(lines->rest + strspn(lines->rest, " \t"), &number);

		if (!end || (*end != ' ' && *end != '\t'))
			return;
		lines_word(lines);
		if (i < 2)
			numbers[i] = number;
	}
}

static bool
read_map(struct mtl *mtl, struct error *err)
{
	struct lines *lines = &mtl->lines;
	struct finish *finish = mtl->finish;
	double unused[2];

	while (lines->rest[strspn(lines->rest, " \t")] == '-' && strpbrk(lines->rest, " \t")) {
		const char *option = lines_word(lines);

		if (words_equal(option, "-s"))
			read_option_numbers(lines, finish->uv_scale);
		else if (words_equal(option, "-o"))
			read_option_numbers(lines, finish->uv_offset);
		else if (words_equal(option, "-t") || words_equal(option, "-mm"))
			read_option_numbers(lines, unused);
		else if (words_equal(lines_word(lines), "on") && words_equal(option, "-clamp"))
			finish->wrap = WRAP_CLAMP;
	}
	const char *path = lines_rest(lines);
	free(finish->picture);
	finish->picture = *path && strcmp(path, ".") != 0 ? memory_copy_text(path, err) : NULL;
	finish->where = lines->text.where;
	return !error_failed(err);
}

static void
set_value(struct mtl *mtl, int keyword, struct vec3 value)
{
	struct finish *finish = mtl->finish;

	if (keyword == KD)
		finish->color = value;
	else if (keyword == KE)
		finish->emit = value;
	else if (keyword == KS)
		finish->specular = fmax(value.x, fmax(value.y, value.z));
	else if (keyword == PM)
		finish->metallic = value.x;
	else if (keyword == PR || (keyword == NS && !mtl->given[PR]))
		finish->roughness = keyword == PR ? value.x : finish_roughness(value.x);
	else if (keyword == D || (keyword == TR && !mtl->given[D]))
		finish->opacity = keyword == D ? value.x : 1 - value.x;
	mtl->given[keyword] = true;
}

static void
read_value(struct mtl *mtl, int keyword, struct error *err)
{
	struct error fault = {0};
	double n[3];
	const size_t count = lines_numbers(&mtl->lines, n, 1, 3, &fault);

	if (count == 0)
		error_warn(err, NOWHERE, "%s; passing over this %s", fault.message,
		           keywords[keyword]);
	else
		set_value(mtl, keyword, count == 3 ? vec3_load(n) : vec3(n[0], n[0], n[0]));
}

/* Exporters leave out the colour under a picture, or make it black, and mean the picture alone. */
static void
end_material(struct mtl *mtl)
{
	struct finish *finish = mtl->finish;

	if (finish && finish->picture && (!mtl->given[KD] || vec3_length(finish->color) == 0))
		finish->color = vec3(1, 1, 1);
	memset(mtl->given, 0, sizeof mtl->given);
	mtl->finish = NULL;
}

static bool
read_statement(struct mtl *mtl, struct mended *mended, struct error *err)
{
	const char *word = lines_word(&mtl->lines);
	const int keyword = words_find(keywords, word);

	if (words_equal(word, "newmtl")) {
		end_material(mtl);
		if (!list_push(&mended->finishes, finish_plain(), err))
			return false;
		mtl->finish = &mended->finishes.items[mended->finishes.count - 1];
		mtl->finish->name = memory_copy_text(lines_rest(&mtl->lines), err);
	} else if (mtl->finish && keyword == MAP_KD) {
		read_map(mtl, err);
	} else if (mtl->finish && keyword >= 0) {
		read_value(mtl, keyword, err);
	}
	return !error_failed(err);
}

bool
mend_mtl(struct mended *mended, const char *path, struct error *err)
{
	struct error fault = {0};
	struct input input = {0};
	struct mtl mtl = {.lines.text.input = &input};

	if (input_open(&input, path, &fault))
		while (lines_next(&mtl.lines, &fault) && read_statement(&mtl, mended, err))
			continue;
	end_material(&mtl);
	if (error_failed(&fault))
		error_warn(err, NOWHERE, "%s; passing over its materials", fault.message);
	lines_free(&mtl.lines);
	input_close(&input);
	return !error_failed(err);
}

/* MTL is read here, since assimp drops the scale and offset of a picture and keeps stray blanks. */
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/lines.h"
#include "formats/mend.h"

enum { KD, KE, KS, NS, PR, PM, D, TR, TF, NI, ILLUM, KEYWORD_COUNT };
static const char *const keywords[] = {"Kd", "Ke", "Ks", "Ns", "Pr",    "Pm",
                                       "d",  "Tr", "Tf", "Ni", "illum", NULL};

/* In the order of enum finish_map. The rest are other words for the last. */
static const char *const map_keywords[] = {"map_Kd", "map_Ke", "map_Pr",   "map_Pm", "map_d",
                                           "norm",   "bump",   "map_bump", NULL};

struct mtl {
	struct lines lines;
	struct finish *finish;
	bool given[KEYWORD_COUNT];
	struct vec3 values[KEYWORD_COUNT];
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
read_map(struct mtl *mtl, enum finish_map map, struct error *err)
{
	struct lines *lines = &mtl->lines;
	struct finish_picture *picture = &mtl->finish->maps[map];
	double unused[2], strength[2] = {mtl->finish->normal_scale};

	while (lines->rest[strspn(lines->rest, " \t")] == '-' && strpbrk(lines->rest, " \t")) {
		const char *option = lines_word(lines);

		if (words_equal(option, "-s"))
			read_option_numbers(lines, picture->scale);
		else if (words_equal(option, "-o"))
			read_option_numbers(lines, picture->offset);
		else if (words_equal(option, "-bm"))
			read_option_numbers(lines, strength);
		else if (words_equal(option, "-t") || words_equal(option, "-mm"))
			read_option_numbers(lines, unused);
		else if (words_equal(lines_word(lines), "on") && words_equal(option, "-clamp"))
			picture->wrap = WRAP_CLAMP;
	}
	const char *path = lines_rest(lines);
	free(picture->path);
	picture->path = *path && strcmp(path, ".") != 0 ? memory_copy_text(path, err) : NULL;
	picture->where = lines->text.where;
	if (map == MAP_NORMAL || map == MAP_BUMP)
		mtl->finish->normal_scale = strength[0];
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
		finish->specular = vec3_greatest(value);
	else if (keyword == PM)
		finish->metallic = value.x;
	else if (keyword == PR || (keyword == NS && !mtl->given[PR]))
		finish->roughness = keyword == PR ? value.x : finish_roughness(value.x);
	else if (keyword == D || (keyword == TR && !mtl->given[D]))
		finish->opacity = keyword == D ? value.x : 1 - value.x;
	mtl->given[keyword] = true;
	mtl->values[keyword] = value;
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

/* Exporters leave out the number under a picture, or make it 0, and mean the picture alone. */
static void
settle_maps(const struct mtl *mtl, struct finish *finish)
{
	if (finish->maps[MAP_COLOR].path && (!mtl->given[KD] || vec3_length(finish->color) == 0))
		finish->color = vec3(1, 1, 1);
	if (finish->maps[MAP_EMIT].path && vec3_length(finish->emit) == 0)
		finish->emit = vec3(1, 1, 1);
	if (finish->maps[MAP_ROUGHNESS].path && !(mtl->given[PR] && finish->roughness > 0))
		finish->roughness = 1;
	if (finish->maps[MAP_METALLIC].path && finish->metallic == 0)
		finish->metallic = 1;
}

/*
 * Models 6 and 7 refract. Some exporters give 4 or 9 to every material, so those must be clear as
 * well. They also differ over whether Tf is what passes or what is lost, so only its hue is taken.
 */
static void
settle_glass(const struct mtl *mtl, struct finish *finish)
{
	const double model = mtl->values[ILLUM].x;
	const struct vec3 filter = mtl->values[TF];
	const double peak = vec3_greatest(filter);

	if (mtl->values[NI].x <= 1 || finish->maps[MAP_OPACITY].path ||
	    !(model == 6 || model == 7 || ((model == 4 || model == 9) && finish->opacity < 1)))
		return;
	finish->ior = mtl->values[NI].x;
	finish->transmission = finish->opacity < 1 ? fmin(1 - finish->opacity, 1) : 1;
	finish->opacity = 1;
	finish->color =
		vec3_mix(finish->color, peak > 0 ? vec3_scale(filter, 1 / peak) : vec3(1, 1, 1),
	                 finish->transmission);
	if (!mtl->given[PR])
		finish->roughness = 0;
}

/* Exporters differ over which end of the scale is clear, and nobody models the invisible. */
static void
end_material(struct mtl *mtl)
{
	if (mtl->finish) {
		settle_glass(mtl, mtl->finish);
		settle_maps(mtl, mtl->finish);
		if (mtl->finish->opacity <= 0)
			mtl->finish->opacity = 1;
	}
	memset(mtl->given, 0, sizeof mtl->given);
	memset(mtl->values, 0, sizeof mtl->values);
	mtl->finish = NULL;
}

static bool
read_statement(struct mtl *mtl, struct mended *mended, struct error *err)
{
	const char *word = lines_word(&mtl->lines);
	const int keyword = words_find(keywords, word), map = words_find(map_keywords, word);

	if (words_equal(word, "newmtl")) {
		end_material(mtl);
		if (!list_push(&mended->finishes, finish_plain(), err))
			return false;
		mtl->finish = &mended->finishes.items[mended->finishes.count - 1];
		mtl->finish->name = memory_copy_text(lines_rest(&mtl->lines), err);
	} else if (mtl->finish && map >= 0) {
		read_map(mtl, map < MAP_COUNT ? (enum finish_map)map : MAP_BUMP, err);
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

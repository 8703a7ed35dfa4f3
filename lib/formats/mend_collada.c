/* COLLADA is mended tag by tag, as text, since assimp takes files that an XML parser would not. */
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/mend.h"

/* A stretch of the file's text. */
struct span {
	const char *start;
	size_t length;
};

/* assimp fails on any morph, so its controller goes, and the plain mesh takes its place. */
struct bypass {
	struct span controller, mesh;
};

struct collada {
	struct buffer text, *tidy;
	LIST(struct bypass) bypasses;

	/* assimp pays no heed to clips, so the animations that are not in the chosen one go. */
	const char *clip;      /* its tag, or NULL if the file has none */
	long depth, kept_from; /* of the <animation> elements that are open; 0 if none is kept */
};

/* The value of an attribute, such as " id=", of the tag that starts here; empty if it has none. */
static struct span
attribute(const char *tag, const char *key)
{
	for (const char *at = tag; *at && *at != '>'; at++)
		if (words_start(at, key) && at[strlen(key)] && at[strlen(key)] != '>') {
			const char *value = at + strlen(key) + 1;

			return (struct span){value, strcspn(value, "\"'>")};
		}
	return (struct span){tag, 0};
}

static bool
find_morphs(struct collada *collada, struct error *err)
{
	struct span controller = {0};

	for (const char *tag = collada->text.bytes; (tag = strchr(tag, '<')); tag++)
		if (words_start(tag, "<controller "))
			controller = attribute(tag, " id=");
		else if (words_start(tag, "<morph ") && controller.start &&
		         !list_push(&collada->bypasses,
		                    ((struct bypass){controller, attribute(tag, " source=")}), err))
			return false;
	return true;
}

static bool
refers_to(struct span reference, struct span id)
{
	return reference.length == id.length + 1 &&
	       memcmp(reference.start + 1, id.start, id.length) == 0;
}

/* What should stand in place of a reference such as #name. */
static struct span
redirect(const struct collada *collada, struct span reference)
{
	for (size_t i = 0; i < collada->bypasses.count; i++)
		if (refers_to(reference, collada->bypasses.items[i].controller))
			return collada->bypasses.items[i].mesh;
	return reference;
}

/* Whether the <perspective> that starts here gives one angle, and no aspect. */
static bool
has_half_a_lens(const char *text)
{
	const char *end = strstr(text, "</perspective");
	int given = 0;

	for (const char *at = text; end && (at = strchr(at + 1, '<')) < end;)
		given += words_start(at, "<xfov") || words_start(at, "<yfov") ||
		         words_start(at, "<aspect_ratio");
	return given == 1;
}

/* Adds a tag up to its closing bracket, which is at `end`, with any morph passed by. */
static void
add_bypassed(struct collada *collada, const char *tag, const char *end)
{
	const struct span given =
		attribute(tag, words_start(tag, "<instance_") ? " url=" : " source=");
	struct span wanted = given;

	if (words_start(tag, "<skin ") || words_start(tag, "<instance_controller "))
		wanted = redirect(collada, given);
	buffer_add(collada->tidy, tag, (size_t)(given.start - tag));
	buffer_add(collada->tidy, wanted.start, wanted.length);
	buffer_add(collada->tidy, given.start + given.length,
	           (size_t)(end - given.start) - given.length);
}

/*
 * Spells out what COLLADA lets a file leave unsaid. Without a name, assimp skips a camera and does
 * not animate a node; it misreads half a lens, and takes an absent bind shape for all zeros.
 */
static void
add_tag(struct collada *collada, const char *tag, const char *end)
{
	const struct span id = attribute(tag, " id=");
	const bool is_empty = end[-1] == '/';

	add_bypassed(collada, tag, end);
	if ((words_start(tag, "<camera ") || words_start(tag, "<node ")) && !is_empty &&
	    id.length > 0 && attribute(tag, " name=").start == tag)
		buffer_print(collada->tidy, " name=\"%.*s\"", (int)id.length, id.start);
	buffer_add_char(collada->tidy, '>');
	if (words_start(tag, "<perspective>") && has_half_a_lens(tag))
		buffer_add_text(collada->tidy, "<aspect_ratio>1</aspect_ratio>");
	if (words_start(tag, "<skin ") && !is_empty) /* the skin's own comes later, and wins */
		buffer_add_text(
			collada->tidy,
			"<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
}

static bool
holds_morph(const struct collada *collada, const char *tag)
{
	for (size_t i = 0; i < collada->bypasses.count && words_start(tag, "<controller "); i++)
		if (collada->bypasses.items[i].controller.start == attribute(tag, " id=").start)
			return true;
	return false;
}

static bool
choose_clip(struct collada *collada, const struct import_params *params, const char *file,
            struct error *err)
{
	LIST(const char *) tags = {0};
	LIST(char *) names = {0};
	size_t chosen;

	for (const char *tag = collada->text.bytes; (tag = strstr(tag, "<animation_clip "));
	     tag++) {
		const struct span given = attribute(tag, " name="),
				  name = given.length ? given : attribute(tag, " id=");
		struct buffer text = {0};
		double end = 0;

		buffer_add(&text, name.start, name.length);
		if (!list_push(&tags, tag, err) ||
		    !list_push(&names, buffer_take(&text, err), err) || error_failed(err))
			break;
		number_scan(attribute(tag, " end=").start, &end);
		import_list_clip(params, names.count - 1, names.items[names.count - 1], end);
	}
	if (tags.count > 0 && !error_failed(err) &&
	    import_choose_clip(params, (const char *const *)names.items, names.count, &chosen, err))
		collada->clip = tags.items[chosen];
	for (size_t i = 0; i < names.count; i++)
		free(names.items[i]);
	list_free(&names);
	list_free(&tags);
	return !error_failed(err) || error_locate(err, (struct location){.file = file});
}

static bool
is_in_clip(const char *clip, struct span id)
{
	for (const char *tag = clip;
	     (tag = strchr(tag + 1, '<')) && !words_start(tag, "</animation_clip");)
		if (refers_to(attribute(tag, " url="), id))
			return true;
	return false;
}

static void
follow_animations(struct collada *collada, const char *tag, const char *end)
{
	if ((words_start(tag, "<animation ") || words_start(tag, "<animation>")) &&
	    end[-1] != '/') {
		collada->depth++;
		if (!collada->kept_from && is_in_clip(collada->clip, attribute(tag, " id=")))
			collada->kept_from = collada->depth;
	} else if (words_start(tag, "</animation>") && collada->depth-- == collada->kept_from) {
		collada->kept_from = 0;
	}
}

/* The closing tag of an element that must go, or NULL. An animation is its samplers. */
static const char *
find_unwanted_end(const struct collada *collada, const char *tag)
{
	if (holds_morph(collada, tag))
		return strstr(tag, "</controller>");
	if (words_start(tag, "<library_animation_clips>"))
		return strstr(tag, "</library_animation_clips>");
	if (collada->clip && !collada->kept_from && words_start(tag, "<sampler "))
		return strstr(tag, "</sampler>");
	return NULL;
}

/* Blanks after a tag go, since assimp refuses any before a colour's first number. */
static bool
rewrite(struct collada *collada, struct error *err)
{
	const char *text = collada->text.bytes;

	for (const char *tag, *end; (tag = strchr(text, '<')) && (end = strchr(tag, '>'));) {
		buffer_add(collada->tidy, text, (size_t)(tag - text));
		if (collada->clip)
			follow_animations(collada, tag, end);
		const char *closing = find_unwanted_end(collada, tag);
		if (closing)
			end = strchr(closing, '>');
		else
			add_tag(collada, tag, end);
		text = end + 1 + strspn(end + 1, " \t\n");
	}
	return buffer_check(collada->tidy, err);
}

static bool
check_whole(const struct buffer *text, const char *file, struct error *err)
{
	const char *closing = strstr(buffer_text(text), "</COLLADA");

	return (closing && strchr(closing, '>')) ||
	       error_set(err, "%s: the file is cut off, or is no COLLADA: </COLLADA> never comes",
	                 file);
}

bool
mend_collada(struct mended *mended, struct input *input, const struct import_params *params,
             struct error *err)
{
	struct collada collada = {.tidy = &mended->bytes};

	if (mend_starts_with(input, "PK\x03\x04", err)) {
		mended->hint = "zae";
		return mend_read_bytes(input, &mended->bytes, err);
	}
	if (mend_read_text(input, &collada.text, err) &&
	    check_whole(&collada.text, input->name, err) && find_morphs(&collada, err) &&
	    choose_clip(&collada, params, input->name, err))
		rewrite(&collada, err);
	mended->chose_clip = collada.clip != NULL;
	if (collada.bypasses.count > 0)
		error_warn(err, (struct location){.file = input->name},
		           "leaving out its morphs; FBX and glTF can carry them");
	buffer_free(&collada.text);
	list_free(&collada.bypasses);
	return !error_failed(err);
}

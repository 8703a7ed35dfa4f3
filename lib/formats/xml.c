#include "formats/xml.h"

#include <expat.h>
#include <string.h>

#include "base/text.h"
#include "base/words.h"

struct builder {
	struct xml *xml;
	XML_Parser parser;
	struct xml_element *open;
	struct location start; /* the line before the first that expat is given */
	struct error *err;
};

static struct location
present_place(const struct builder *builder)
{
	return (struct location){builder->start.file,
	                         builder->start.line +
	                                 (long)XML_GetCurrentLineNumber(builder->parser)};
}

static void
adopt(struct xml_element *parent, struct xml_element *child)
{
	child->parent = parent;
	if (!parent)
		return;
	*(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = child;
	parent->last_child = child;
}

static void
open_element(void *context, const char *name, const char **attributes)
{
	struct builder *builder = context;
	struct xml_element *element = memory_new(1, sizeof *element, builder->err);

	if (!element || !list_push(&builder->xml->elements, element, builder->err)) {
		free(element);
		return;
	}
	element->where = present_place(builder);
	buffer_add(&element->texts, name, strlen(name) + 1);
	for (; *attributes; attributes++)
		buffer_add(&element->texts, *attributes, strlen(*attributes) + 1);
	buffer_check(&element->texts, builder->err);
	adopt(builder->open, element);
	builder->open = element;
}

static void
close_element(void *context, const char *name)
{
	struct builder *builder = context;

	(void)name;
	if (!error_failed(builder->err))
		builder->open = builder->open->parent;
}

static bool
feed(struct builder *builder, const char *text, bool is_last)
{
	if (XML_Parse(builder->parser, text, (int)strlen(text), is_last) == XML_STATUS_OK)
		return !error_failed(builder->err);
	if (is_last)
		return error_at(builder->err, present_place(builder),
		                "the file is cut off here, before its XML ends");
	return error_at(builder->err, present_place(builder), "bad XML: %s",
	                XML_ErrorString(XML_GetErrorCode(builder->parser)));
}

/* XML forbids blanks before its declaration, but pasted files have them. */
static bool
feed_lines(struct builder *builder, struct input *input, struct error *err)
{
	struct text_reader reader = {.input = input};
	struct buffer line = {0};
	bool has_begun = false;

	for (; !error_failed(err) && text_read_line(&reader, &line, err);
	     buffer_truncate(&line, 0)) {
		buffer_add_char(&line, '\n');
		const char *text = line.bytes + (has_begun ? 0 : strspn(line.bytes, " \t\n"));

		has_begun |= *text != '\0';
		builder->start.line += !has_begun;
		feed(builder, text, false);
	}
	buffer_free(&line);
	if (!has_begun)
		return error_set(err, "%s: the input is empty; expected XML", input->name);
	return !error_failed(err) && feed(builder, "", true);
}

bool
xml_read(struct xml *xml, struct input *input, struct error *err)
{
	struct builder builder = {xml, XML_ParserCreate("UTF-8"), .start.file = input->name,
	                          .err = err};

	if (!builder.parser)
		return error_set(err, "out of memory");
	XML_SetUserData(builder.parser, &builder);
	XML_SetElementHandler(builder.parser, open_element, close_element);
	const bool read = feed_lines(&builder, input, err);
	XML_ParserFree(builder.parser);
	return read;
}

bool
xml_is(const struct xml_element *element, const char *name)
{
	return words_equal(xml_name(element), name);
}

static const struct xml_element *
first_from(const struct xml_element *element, const char *name)
{
	while (element && !xml_is(element, name))
		element = element->next_sibling;
	return element;
}

const struct xml_element *
xml_child(const struct xml_element *element, const char *name)
{
	return element ? first_from(element->first_child, name) : NULL;
}

const struct xml_element *
xml_next(const struct xml_element *element)
{
	return element ? first_from(element->next_sibling, xml_name(element)) : NULL;
}

static const char *
after(const char *text)
{
	return text + strlen(text) + 1;
}

const char *
xml_attribute(const struct xml_element *element, const char *name)
{
	if (!element)
		return NULL;
	const char *end = element->texts.bytes + element->texts.length;
	for (const char *key = after(xml_name(element)); key < end; key = after(after(key)))
		if (words_equal(key, name))
			return after(key);
	return NULL;
}

void
xml_free(struct xml *xml)
{
	for (size_t i = 0; i < xml->elements.count; i++) {
		buffer_free(&xml->elements.items[i]->texts);
		free(xml->elements.items[i]);
	}
	list_free(&xml->elements);
}

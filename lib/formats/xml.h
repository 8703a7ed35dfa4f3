/* An XML document as a tree of elements and their attributes. Text between tags is not kept. */
#pragma once

#include "base/input.h"
#include "base/memory.h"

struct xml_element {
	struct buffer
		texts; /* its name, and then each attribute's name and value, all terminated */
	struct location where;
	struct xml_element *parent, *first_child, *last_child, *next_sibling;
};

/* Empty when zeroed. */
struct xml {
	LIST(struct xml_element *) elements; /* in the order of the file, so the root is first */
};

/* The text is decoded as by base/text.h, whatever it declares. No other file is ever opened. */
bool xml_read(struct xml *xml, struct input *input, struct error *err);

bool xml_is(const struct xml_element *element, const char *name);

/* The first child of this name, and the next sibling of the same name. Any element may be NULL. */
const struct xml_element *xml_child(const struct xml_element *element, const char *name);
const struct xml_element *xml_next(const struct xml_element *element);

/* NULL if it, or the element, is absent. */
const char *xml_attribute(const struct xml_element *element, const char *name);

void xml_free(struct xml *xml);

static inline const char *
xml_name(const struct xml_element *element)
{
	return element->texts.bytes;
}

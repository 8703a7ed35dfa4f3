/* assimp makes up what a PLY file lacks, so each value is read here and passed on in one form. */
#include "formats/mend_ply.h"

#include "image/endian.h"

struct body {
	struct ply ply;
	struct mended *mended;
	struct buffer vertices, faces;
	size_t face_count, corner_count;

	/* The item being read. */
	const struct ply_element *element;
	size_t item;
	double values[PLY_VERTEX_USES];
	LIST(double) list;
};

static bool
refuse(const struct body *body, const char *fault, struct error *err)
{
	const struct location where = {body->mended->file,
	                               body->ply.is_text ? body->ply.lines.text.where.line : 0};

	return error_at(err, where, "%s %zu of %zu: %s", body->element->name, body->item + 1,
	                body->element->count, fault);
}

/* An item may run on over several lines. */
static bool
read_value(struct body *body, struct binary_type type, double *value, struct error *err)
{
	struct lines *lines = &body->ply.lines;
	struct input *input = lines->text.input;
	char *word;

	if (!body->ply.is_text) {
		if (input_peek(input, type.size, err) < type.size)
			return refuse(body, "the file is cut off here", err);
		*value = binary_read(input->at, type);
		input->at += type.size;
		return true;
	}
	while (!*(word = lines_word(lines)))
		if (!lines_next(lines, err))
			return refuse(body, "the file is cut off here", err);
	return lines_parse_number(word, value) || refuse(body, "a value is no number", err);
}

static bool
add_face(struct body *body, const double *corners, size_t count, struct error *err)
{
	if (count < 3)
		return true;
	buffer_add(&body->faces, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
	for (size_t i = 0; i < count; i++) {
		if (!(corners[i] >= 0 && corners[i] < (double)body->ply.vertex_count))
			return refuse(body, "it names a vertex that the file does not have", err);
		buffer_add(&body->faces, &(uint32_t){(uint32_t)corners[i]}, sizeof(uint32_t));
	}
	body->face_count++;
	body->corner_count += count;
	return true;
}

/* -1 starts a new strip, and every other triangle of a strip is listed backwards. */
static bool
add_strips(struct body *body, struct error *err)
{
	const double *list = body->list.items;

	for (size_t i = 0, length = 0; i < body->list.count && !error_failed(err); i++) {
		length = list[i] == -1 ? 0 : length + 1;
		if (length >= 3)
			add_face(body,
			         (const double[]){list[i - 1 - length % 2],
			                          list[i - 2 + length % 2], list[i]},
			         3, err);
	}
	return !error_failed(err);
}

static float
tame(double value)
{
	return fabs(value) <= SCHEMA_LARGEST ? (float)value : 0;
}

static bool
read_list(struct body *body, const struct ply_property *property, struct error *err)
{
	double count = 0, value = 0;

	if (!read_value(body, property->count_type, &count, err))
		return false;
	if (!(count >= 0) || count != floor(count))
		return refuse(body, "the length of a list is no count", err);
	for (body->list.count = 0; (double)body->list.count < count;)
		if (!read_value(body, property->type, &value, err) ||
		    !list_push(&body->list, value, err))
			return false;
	for (size_t i = 0; property->use == PLY_CORNER_UVS && i < body->list.count; i++)
		if (!list_push(&body->mended->corner_uvs, tame(body->list.items[i]), err))
			return false;
	if (property->use == PLY_FACE)
		return add_face(body, body->list.items, body->list.count, err);
	return property->use != PLY_STRIPS || add_strips(body, err);
}

static bool
read_property(struct body *body, const struct ply_property *property, struct error *err)
{
	double value = 0;

	if (property->count_type.size > 0)
		return read_list(body, property, err);
	if (!read_value(body, property->type, &value, err))
		return false;
	if (property->use >= PLY_COLOR && property->type.kind != 'f')
		value /= property->type.size == 2 ? 65535 : 255;
	if (property->use != PLY_UNUSED)
		body->values[property->use] = value;
	return true;
}

static bool
is_passed_on(const struct ply *ply, int use)
{
	return use < PLY_NORMAL || ply->has[use < PLY_UV      ? PLY_NORMAL
	                                    : use < PLY_COLOR ? PLY_UV
	                                                      : PLY_COLOR];
}

static bool
add_vertex(struct body *body, struct error *err)
{
	buffer_add_char(&body->vertices,
	                1); /* assimp skips a first byte that looks like a newline */
	for (int use = 0; use < PLY_VERTEX_USES; use++) {
		const float value = tame(body->values[use]);

		if (use < PLY_NORMAL && !(fabs(body->values[use]) <= SCHEMA_LARGEST))
			return refuse(
				body,
				"its place is not finite, or is beyond 1e12; is the file damaged?",
				err);
		if (is_passed_on(&body->ply, use))
			buffer_add(&body->vertices, &value, sizeof value);
	}
	return true;
}

/* Some writers declare a list for a vertex and give none. */
static bool
read_item(struct body *body, struct error *err)
{
	const struct ply_element *element = body->element;
	struct lines *lines = &body->ply.lines;

	for (size_t i = 0; i < element->properties.count; i++) {
		const struct ply_property *property = &element->properties.items[i];

		if (body->ply.is_text && i > 0 && !*lines->rest && property->count_type.size > 0 &&
		    element->is_vertex)
			continue;
		if (!read_property(body, property, err))
			return false;
	}
	if (body->ply.is_text && *lines_word(lines))
		return refuse(body, "the line holds more values than the header gives it", err);
	return !element->is_vertex || add_vertex(body, err);
}

static bool
read_elements(struct body *body, struct error *err)
{
	struct ply *ply = &body->ply;
	struct input *input = ply->lines.text.input;

	lines_rest(&ply->lines);
	if (!ply->is_text && ply->lines.text.after_return && input_peek(input, 1, err) &&
	    *input->at == '\n')
		input->at++;
	for (size_t i = 0; i < ply->elements.count; i++) {
		body->element = &ply->elements.items[i];
		for (body->item = 0;
		     body->item < body->element->count && body->element->properties.count > 0;
		     body->item++)
			if (!read_item(body, err))
				return false;
	}
	if (ply->is_text ? lines_next(&ply->lines, err) : input_peek(input, 3, err) > 2)
		error_warn(err, (struct location){.file = input->name},
		           "passing over what follows the elements that the header counts");
	return !error_failed(err);
}

static bool
write_tidy(const struct body *body, struct error *err)
{
	struct buffer *tidy = &body->mended->bytes;

	buffer_print(tidy,
	             "ply\nformat binary_%s_endian 1.0\nelement vertex %zu\nproperty uchar pad\n",
	             ENDIAN_IS_LITTLE ? "little" : "big", body->ply.vertex_count);
	for (int use = 0; use < PLY_VERTEX_USES; use++)
		if (is_passed_on(&body->ply, use))
			buffer_print(tidy, "property float %s\n", ply_names[use]);
	if (body->face_count > 0)
		buffer_print(tidy, "element face %zu\nproperty list uint uint vertex_indices\n",
		             body->face_count);
	buffer_add_text(tidy, "end_header\n");
	buffer_add(tidy, buffer_text(&body->vertices), body->vertices.length);
	buffer_add(tidy, buffer_text(&body->faces), body->faces.length);
	return buffer_check(&body->vertices, err) && buffer_check(&body->faces, err) &&
	       buffer_check(tidy, err);
}

bool
mend_ply(struct mended *mended, struct input *input, struct error *err)
{
	struct body body = {.ply.lines.text.input = input, .mended = mended};

	if (ply_read_header(&body.ply, mended, err) && read_elements(&body, err) &&
	    write_tidy(&body, err) && mended->corner_uvs.count > 0 &&
	    mended->corner_uvs.count != 2 * body.corner_count) {
		error_warn(err, (struct location){.file = input->name},
		           "passing over its texcoords, which not every corner has");
		list_free(&mended->corner_uvs);
	}
	ply_free(&body.ply);
	buffer_free(&body.vertices);
	buffer_free(&body.faces);
	list_free(&body.list);
	return !error_failed(err);
}

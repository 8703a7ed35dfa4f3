/* The records that describe what was seen: photographs and the edges marked on them. */
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "base/words.h"
#include "blocks/brief_parts.h"
#include "geom/camera.h"
#include "image/exif.h"
#include "image/reader.h"

/* How far a mark may lie outside its photograph, as a share of the diagonal. */
#define OVERHANG 0.02

/* Leaves the point alone if the key is absent. */
static bool
read_point(const struct record *record, const char *key, struct point *point, struct error *err)
{
	const char *value = record_find(record, key),
		   *at = value ? number_scan(value, &point->x) : NULL;

	return !value ||
	       (at && (*at == ',' || *at == 'x') && number_parse(at + 1, &point->y) &&
	        fabs(point->x) + fabs(point->y) < 1e7) ||
	       error_set(err, "%s wants two numbers of pixels, such as 120,45.5, not \"%.60s\"",
	                 key, value);
}

static const struct brief_photo *
find_photo(const struct brief *brief, const char *name)
{
	for (size_t i = 0; i < brief->photos.count; i++)
		if (strcmp(brief->photos.items[i].name, name) == 0)
			return &brief->photos.items[i];
	return NULL;
}

static bool
require_photo(const struct brief *brief, const char *name, size_t *index, struct error *err)
{
	const struct brief_photo *photo = find_photo(brief, name);
	struct suggestion suggestion = {.word = name};

	if (photo) {
		*index = (size_t)(photo - brief->photos.items);
		return true;
	}
	for (size_t i = 0; i < brief->photos.count; i++)
		suggestion_offer(&suggestion, brief->photos.items[i].name);
	return error_set(err, "no photo called \"%.60s\" comes before this%s", name,
	                 suggestion_text(&suggestion));
}

/* Keeps its bytes, and decodes them to learn its size once it is upright. */
static bool
read_file(struct brief_photo *photo, const char *file, struct error *err)
{
	char *path = path_named_in(photo->where.file, file, err);
	struct buffer bytes = {0};

	if (path && input_read_file(path, &bytes, LIMIT_TEXTURE_BYTES, err) &&
	    array_from_bytes(&photo->file, bytes.bytes, bytes.length, err)) {
		struct input held = input_borrow(bytes.bytes, bytes.length, path);
		struct image_reader reader = image_reader_start(
			&(struct image_reader_params){.paths = (const char *const[]){path, NULL},
		                                      .opened = &held,
		                                      .partial = true,
		                                      .drops_profile = true});

		image_read(&reader, err);
		photo->width = reader.image.width;
		photo->height = reader.image.height;
		image_reader_close(&reader);
	}
	buffer_free(&bytes);
	free(path);
	return !error_failed(err);
}

static bool
read_size(struct brief_photo *photo, const struct record *record, struct error *err)
{
	const char *file = record_find(record, "file");

	if (!file && !record_find(record, "size"))
		return error_set(err, "a photo needs file=, or at least size=");
	if (file && !read_file(photo, file, err))
		return false;
	struct point size = {photo->width, photo->height};

	if (!read_point(record, "size", &size, err))
		return false;
	if (size.x < 1 || size.y < 1)
		return error_set(err, "its size must be at least 1,1");
	if (file && fabs(size.x * photo->height / photo->width - size.y) > 1 + 0.005 * size.y)
		return error_set(err, "its size is not the shape of %s, which is %gx%g", file,
		                 photo->width, photo->height);
	photo->width = size.x;
	photo->height = size.y;
	photo->center = (struct point){size.x / 2, size.y / 2};
	return read_point(record, "center", &photo->center, err);
}

static bool
read_lens(const struct brief *brief, struct brief_photo *photo, const struct record *record,
          struct error *err)
{
	const char *fov = record_find(record, "fov"), *focal = record_find(record, "focal"),
		   *lens = record_find(record, "lens");
	double number = 0;

	if ((fov != NULL) + (focal != NULL) + (lens != NULL) > 1)
		return error_set(err, "give only one of focal, fov and lens");
	if (lens && require_photo(brief, lens, &photo->lens, err)) {
		photo->focal = brief->photos.items[photo->lens].focal;
		photo->lens = brief->photos.items[photo->lens].lens;
	}
	if (!brief_is_open(focal) && brief_number(record, "focal", 1, 10000, &number, err))
		photo->focal = number / EXIF_FILM_DIAGONAL;
	if (!brief_is_open(fov) && brief_number(record, "fov", 0.1, 170, &number, err))
		photo->focal = photo->height / 2 / fov_tangent(number) / brief_diagonal(photo);
	return !error_failed(err);
}

bool
brief_add_photo(struct brief *brief, const struct record *record, struct error *err)
{
	static const char *const keys[] = {"file", "size", "center", "focal", "fov", "lens", NULL};
	struct brief_photo photo = {.where = record->where, .lens = brief->photos.count};

	if (find_photo(brief, record->name))
		return error_set(err, "there is a photo called \"%.60s\" already", record->name);
	if (brief->photos.count == BRIEF_MOST_PHOTOS)
		return error_set(err, "there may be at most %d photos", BRIEF_MOST_PHOTOS);
	if (brief_check_keys(record, keys, NULL, err) && read_size(&photo, record, err) &&
	    read_lens(brief, &photo, record, err) &&
	    (photo.name = memory_copy_text(record->name, err)) &&
	    list_push(&brief->photos, photo, err))
		return true;
	free(photo.name);
	array_free(&photo.file);
	return false;
}

/* The longer edge of a wedge's top. */
static struct block_edge
ridge_of(const struct block *block)
{
	const struct block_edge along_x = block_edge_between(3, 5);

	return block_edge_axes(block, along_x) ? along_x : block_edge_between(3, 1);
}

static bool
find_edge(const struct brief *brief, struct brief_mark *mark, const char *name, struct error *err)
{
	char words[3][WORDS_LENGTH] = {0};
	int length = 0;

	sscanf(name, "%99[^.].%99[^.]%n.%99[^.]%n", words[0], words[1], &length, words[2], &length);
	const struct block *block = brief_require_block(brief, words[0], err);
	const int side = words_find(block_side_names, words[1]),
		  other = words_find(block_side_names, words[2]);

	if (!block)
		return false;
	if (!name[length] && !*words[2] && block->kind == BLOCK_WEDGE &&
	    words_equal(words[1], "ridge"))
		mark->edge = ridge_of(block);
	else if (!name[length] && side >= 0 && other >= 0 && side / 2 != other / 2)
		mark->edge = block_edge_between(side, other);
	else
		return error_set(err,
		                 "\"%.60s\" is no edge; name two sides that meet, as in "
		                 "%s.front.top, of %s",
		                 name, block->name, words_join(words[0], block_side_names));
	const unsigned axes = block_edge_axes(block, mark->edge);

	mark->block = (size_t)(block - brief->blocks.items);
	for (int axis = 0; axis < 3; axis++)
		if (axes == 1u << axis)
			mark->direction = block_turn(block, vec3_axis(axis), 1);
	return axes != 0 ||
	       error_set(err, "%.60s is only a point, since the block narrows to one there", name);
}

static bool
check_ends(const struct brief_mark *mark, const struct brief_photo *photo, struct error *err)
{
	const double margin = OVERHANG * brief_diagonal(photo);

	for (const struct point *end = mark->ends; end < mark->ends + 2; end++)
		if (end->x < -margin || end->x > photo->width + margin || end->y < -margin ||
		    end->y > photo->height + margin)
			return error_set(err, "%g,%g is outside photo %s, which is %gx%g", end->x,
			                 end->y, photo->name, photo->width, photo->height);
	return hypot(mark->ends[0].x - mark->ends[1].x, mark->ends[0].y - mark->ends[1].y) > 1 ||
	       error_set(err, "from and to must be over a pixel apart");
}

bool
brief_add_mark(struct brief *brief, const struct record *record, struct error *err)
{
	static const char *const keys[] = {"from", "to", "photo", NULL};
	const char *photo = record_find(record, "photo");
	struct brief_mark mark = {.photo = brief->photos.count - 1, .where = record->where};

	if (!brief_check_keys(record, keys, NULL, err))
		return false;
	if (brief->photos.count == 0)
		return error_set(err, "an edge must come after the photo that it is marked on");
	if (!record_find(record, "from") || !record_find(record, "to"))
		return error_set(err, "an edge needs from=X,Y and to=X,Y");
	if ((photo && !require_photo(brief, photo, &mark.photo, err)) ||
	    !find_edge(brief, &mark, record->name, err) ||
	    !read_point(record, "from", &mark.ends[0], err) ||
	    !read_point(record, "to", &mark.ends[1], err) ||
	    !check_ends(&mark, &brief->photos.items[mark.photo], err) ||
	    !list_reserve(&brief->marks, brief->marks.count + 1, err) ||
	    !(mark.name = memory_copy_text(record->name, err)))
		return false;
	brief->photos.items[mark.photo].mark_count++;
	return list_push(&brief->marks, mark, err);
}

/* The text of a BVH file. */
#include <string.h>

#include "formats/bvh_rig.h"
#include "formats/word_book.h"
#include "math/euler.h"

enum { DEEPEST_INDENT = 64 };

/* A link that stretches by less than this share of its length is rigid, but for rounding. */
#define RIGID 1e-5

/* The same for points, whose places were rounded far from the origin. */
#define RIGID_POINTS 1e-4

struct bvh_writer {
	struct bvh_rig rig;
	struct word_book names;
	struct buffer text;
	struct output output;
};

static bool
has_places(const struct bvh_link *link)
{
	const double rigid = link->bone == NO_BONE ? RIGID : RIGID_POINTS;

	return link->parent == NO_LINK || link->stray > rigid * vec3_length(link->offset) + 1e-9;
}

/* The reader's name for an End Site leads back to one, if it can be nothing more. */
static bool
is_site(const struct bvh_writer *bvh, const struct bvh_link *link)
{
	return link->is_site && link->child_count == 0 && !has_places(link) &&
	       bvh->rig.links.items[link->parent].child_count == 1;
}

static void
begin_line(struct bvh_writer *bvh, int depth, const char *text)
{
	for (int i = 0; i < depth && i < DEEPEST_INDENT; i++)
		buffer_add_char(&bvh->text, '\t');
	buffer_add_text(&bvh->text, text);
}

/* Rounding leaves specks such as 1e-16, which older readers stumble on. */
static void
add_triple(struct bvh_writer *bvh, struct vec3 triple)
{
	const double numbers[] = {triple.x, triple.y, triple.z};

	for (int i = 0; i < 3; i++)
		export_add_numbers(&bvh->text, (const double[]){rint(numbers[i] * 1e9) / 1e9}, 1);
}

static void
open_braces(struct bvh_writer *bvh, int depth, struct vec3 offset)
{
	begin_line(bvh, depth, "{\n");
	begin_line(bvh, depth + 1, "OFFSET");
	add_triple(bvh, offset);
	buffer_add_char(&bvh->text, '\n');
}

/* Some readers add a root's offset to its channels, and some do not, so it has none. */
static void
open_joint(struct bvh_writer *bvh, const struct bvh_link *link, struct error *err)
{
	const bool is_root = link->parent == NO_LINK;
	const char *name = link->name ? link->name : CONVERSION_NODE;
	const char *word = word_book_add(&bvh->names, name, err);

	if (strcmp(word, name) != 0)
		exporter_lose(bvh->rig.exporter, LOSS_NAME, name, err);
	begin_line(bvh, link->depth, is_root ? "ROOT " : "JOINT ");
	buffer_print(&bvh->text, "%s\n", word);
	open_braces(bvh, link->depth, is_root ? vec3(0, 0, 0) : link->offset);
	begin_line(bvh, link->depth + 1,
	           has_places(link) ? "CHANNELS 6 Xposition Yposition Zposition" : "CHANNELS 3");
	for (int i = 2; i >= 0; i--)
		buffer_print(&bvh->text, " %crotation", 'X' + link->order[i] - 'x');
	buffer_add_char(&bvh->text, '\n');
}

static void
add_site(struct bvh_writer *bvh, int depth, struct vec3 offset)
{
	begin_line(bvh, depth, "End Site\n");
	open_braces(bvh, depth, offset);
	begin_line(bvh, depth, "}\n");
}

static bool
write_hierarchy(struct bvh_writer *bvh, struct error *err)
{
	int open = 0;

	buffer_add_text(&bvh->text, "HIERARCHY\n");
	for (size_t i = 0; i < bvh->rig.links.count; i++) {
		const struct bvh_link *link = &bvh->rig.links.items[i];

		while (open > link->depth)
			begin_line(bvh, --open, "}\n");
		if (is_site(bvh, link)) {
			add_site(bvh, link->depth, link->offset);
			continue;
		}
		open_joint(bvh, link, err);
		open++;
		if (link->child_count == 0)
			add_site(bvh, open, vec3(0, 0, 0));
	}
	while (open > 0)
		begin_line(bvh, --open, "}\n");
	buffer_print(&bvh->text, "MOTION\nFrames: %zu\nFrame Time:", bvh->rig.exporter->count);
	export_add_numbers(&bvh->text, (const double[]){exporter_period(bvh->rig.exporter)}, 1);
	buffer_add_char(&bvh->text, '\n');
	return !error_failed(err) && output_send(&bvh->output, &bvh->text, err);
}

static bool
write_row(struct bvh_writer *bvh, size_t frame, struct error *err)
{
	if (!bvh_rig_recall(&bvh->rig, frame, err))
		return false;
	buffer_truncate(&bvh->text, 0);
	for (size_t i = 0; i < bvh->rig.links.count; i++) {
		struct bvh_link *link = &bvh->rig.links.items[i];

		euler_follow(link->angles, link->local.turn, link->order);
		if (has_places(link))
			add_triple(bvh, link->local.place);
		if (!is_site(bvh, link))
			add_triple(bvh, vec3(link->angles[2], link->angles[1], link->angles[0]));
	}
	buffer_add_char(&bvh->text, '\n');
	return buffer_check(&bvh->text, err) &&
	       output_write(&bvh->output, bvh->text.bytes + 1, bvh->text.length - 1, err);
}

bool
export_bvh(struct exporter *exporter, struct error *err)
{
	struct bvh_writer bvh = {.rig.exporter = exporter};

	if (bvh_rig_watch(&bvh.rig, err) && exporter_open(exporter, &bvh.output, err) &&
	    write_hierarchy(&bvh, err))
		for (size_t frame = 0; frame < exporter->count && write_row(&bvh, frame, err);
		     frame++)
			continue;
	bvh_rig_free(&bvh.rig);
	word_book_free(&bvh.names);
	buffer_free(&bvh.text);
	return output_close(&bvh.output, err);
}

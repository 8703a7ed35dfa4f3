/*
 * BVH has no scales, and no rotations at rest. So it is made from world poses: each joint's place,
 * and how it has turned since it was declared.
 */
#include <string.h>

#include "base/words.h"
#include "formats/export_parts.h"
#include "math/euler.h"

enum { NO_PARENT = -1, DEEPEST_INDENT = 64 };

/* A link that stretches by less than this share of its length is rigid, but for rounding. */
#define RIGID 1e-5

/* Relative to the parent. */
struct stance {
	struct vec3 offset;
	double angles[3]; /* degrees, in the order in which they are made */
};

struct link {
	char *name; /* NULL for a root that only gathers the others */
	int parent, child_count, depth;
	const char *order;
	struct quat unrest; /* undoes the world rotation at rest */
	bool is_site;

	struct vec3 place; /* in the world, now */
	struct quat turn;
	struct vec3 offset; /* in the first frame */
	double stray;       /* the farthest that it has been from there */
};

struct bvh_writer {
	struct exporter *exporter;
	LIST(struct link) links; /* each followed by all that are under it */
	struct stance *stances;  /* of the latest frame */
	struct spool frames;
	struct word_book names;
	struct buffer text;
	struct output output;
};

/* What makes a skeleton: joints if there are any, or else empty nodes, or else whatever is there.
 */
static bool
is_of_rank(const struct thing *node, int rank)
{
	return rank == 0   ? node->kind == KIND_JOINT
	       : rank == 1 ? node->kind == KIND_NODE
	                   : !schema_is_deformer(node->kind);
}

static bool
add_link(struct bvh_writer *bvh, const struct thing *node, int parent, struct error *err)
{
	const char *order = node ? euler_order_names[thing_int(node, KEY_ORDER)] : "xyz";
	const struct quat rest =
		node ? quat_mul(bvh->exporter->turn, node->pose.turn) : QUAT_IDENTITY;
	struct link link = {
		.parent = parent,
		.order = order[0] == order[2] ? "xyz" : order,
		.unrest = quat_inverse(rest),
		.turn = QUAT_IDENTITY,
	};

	if (parent != NO_PARENT) {
		struct link *above = &bvh->links.items[parent];

		above->child_count++;
		link.depth = above->depth + 1;
		link.is_site = node->kind == KIND_NODE && above->name &&
		               words_start(node->name, above->name) &&
		               strcmp(node->name + strlen(above->name), "_end") == 0;
	}
	if (!list_push(&bvh->links, link, err))
		return false;
	return !node ||
	       (bvh->links.items[bvh->links.count - 1].name = memory_copy_text(node->name, err));
}

/* Empty nodes that hang from the skeleton belong to it too. */
static void
gather(struct bvh_writer *bvh, const struct thing *node, int rank, int parent, struct error *err)
{
	if (is_of_rank(node, rank) || (node->kind == KIND_NODE && parent > 0)) {
		if (!add_link(bvh, node, parent, err))
			return;
		parent = (int)bvh->links.count - 1;
	} else if (node->kind == KIND_NODE && !node->first_child) {
		exporter_lose(bvh->exporter, LOSS_LOOSE_NODE, node->name, err);
	} else {
		exporter_lose_node(bvh->exporter, node, err);
	}
	for (const struct thing *child = node->first_child; child; child = child->next_sibling)
		gather(bvh, child, rank, parent, err);
}

/* Few readers take several roots, so they hang from one more. A lone root needs none. */
static void
drop_spare_root(struct bvh_writer *bvh)
{
	struct link *links = bvh->links.items;

	if (links[0].child_count > 1)
		return;
	memmove(links, links + 1, --bvh->links.count * sizeof *links);
	for (size_t i = 0; i < bvh->links.count; i++) {
		links[i].parent--;
		links[i].depth--;
	}
}

static bool
find_skeleton(struct bvh_writer *bvh, struct error *err)
{
	const struct scene *scene = bvh->exporter->scene;
	int rank = 2;

	for (size_t i = 0; i < scene->nodes.count; i++)
		for (int better = 0; better < rank; better++)
			if (is_of_rank(scene->nodes.items[i], better))
				rank = better;
	if (scene->nodes.count == 0 || !add_link(bvh, NULL, NO_PARENT, err))
		return !error_failed(err);
	for (size_t i = 0; i < scene->things.count; i++)
		if (thing_is_node(scene->things.items[i]) && !scene->things.items[i]->parent)
			gather(bvh, scene->things.items[i], rank, 0, err);
	drop_spare_root(bvh);
	bvh->stances = memory_new(bvh->links.count, sizeof *bvh->stances, err);
	return !error_failed(err);
}

/* A node that has been dropped keeps its last stance. */
static void
follow_link(struct bvh_writer *bvh, struct link *link, struct stance *stance)
{
	static const struct link world = {.turn.w = 1};
	const struct exporter *exporter = bvh->exporter;
	const struct link *above =
		link->parent == NO_PARENT ? &world : &bvh->links.items[link->parent];
	const struct thing *node = link->name ? scene_find(exporter->scene, link->name) : NULL;
	const struct quat back = quat_inverse(above->turn);

	if (node && thing_is_node(node)) {
		link->place = affine_point(&exporter->outward, node->pose.world.origin);
		link->turn = quat_mul(quat_mul(exporter->turn, node->pose.turn), link->unrest);
		stance->offset = quat_rotate(back, vec3_sub(link->place, above->place));
		euler_follow(stance->angles, quat_mul(back, link->turn), link->order);
	} else {
		link->place = vec3_add(above->place, quat_rotate(above->turn, stance->offset));
		link->turn = quat_mul(above->turn, quat_from_euler(stance->angles, link->order));
	}
	if (exporter->count == 1)
		link->offset = stance->offset;
	link->stray = fmax(link->stray, vec3_distance(stance->offset, link->offset));
}

static bool
note_frame(struct bvh_writer *bvh, uint64_t found, struct error *err)
{
	const struct scene *scene = bvh->exporter->scene;

	for (size_t i = 0; i < scene->nodes.count; i++)
		if (scene->nodes.items[i]->kind == KIND_JOINT &&
		    scene->nodes.items[i]->born > found)
			exporter_lose(bvh->exporter, LOSS_LATE_JOINT, scene->nodes.items[i]->name,
			              err);
	for (size_t i = 0; i < bvh->links.count; i++) {
		follow_link(bvh, &bvh->links.items[i], &bvh->stances[i]);
		if (!(vec3_length(bvh->stances[i].offset) <= SCHEMA_LARGEST))
			return error_set(err, "the scales above \"%.60s\" put it too far away",
			                 bvh->links.items[i].name);
	}
	return spool_add(&bvh->frames, bvh->stances, bvh->links.count * sizeof *bvh->stances, err);
}

static bool
has_places(const struct link *link)
{
	return link->parent == NO_PARENT || link->stray > RIGID * vec3_length(link->offset) + 1e-9;
}

/* The reader's name for an End Site leads back to one, if it can be nothing more. */
static bool
is_site(const struct bvh_writer *bvh, const struct link *link)
{
	return link->is_site && link->child_count == 0 && !has_places(link) &&
	       bvh->links.items[link->parent].child_count == 1;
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
open_joint(struct bvh_writer *bvh, const struct link *link, struct error *err)
{
	const bool is_root = link->parent == NO_PARENT;
	const char *name = link->name ? link->name : CONVERSION_NODE;
	const char *word = word_book_add(&bvh->names, name, err);

	if (strcmp(word, name) != 0)
		exporter_lose(bvh->exporter, LOSS_NAME, name, err);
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
	for (size_t i = 0; i < bvh->links.count; i++) {
		const struct link *link = &bvh->links.items[i];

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
	buffer_print(&bvh->text, "MOTION\nFrames: %zu\nFrame Time:", bvh->exporter->count);
	export_add_numbers(&bvh->text, (const double[]){exporter_period(bvh->exporter)}, 1);
	buffer_add_char(&bvh->text, '\n');
	return !error_failed(err) && output_send(&bvh->output, &bvh->text, err);
}

static bool
write_row(struct bvh_writer *bvh, size_t frame, struct error *err)
{
	const size_t size = bvh->links.count * sizeof *bvh->stances;

	if (!spool_read(&bvh->frames, frame * size, bvh->stances, size, err))
		return false;
	buffer_truncate(&bvh->text, 0);
	for (size_t i = 0; i < bvh->links.count; i++) {
		const double *angles = bvh->stances[i].angles;

		if (has_places(&bvh->links.items[i]))
			add_triple(bvh, bvh->stances[i].offset);
		if (!is_site(bvh, &bvh->links.items[i]))
			add_triple(bvh, vec3(angles[2], angles[1], angles[0]));
	}
	buffer_add_char(&bvh->text, '\n');
	return buffer_check(&bvh->text, err) &&
	       output_write(&bvh->output, bvh->text.bytes + 1, bvh->text.length - 1, err);
}

/* A skeleton that the declarations lack may come with the first frame. */
static bool
watch_frames(struct bvh_writer *bvh, struct error *err)
{
	struct exporter *exporter = bvh->exporter;
	uint64_t found = exporter->scene->tick;

	find_skeleton(bvh, err);
	while (exporter_next(exporter, err)) {
		if (bvh->links.count == 0 && find_skeleton(bvh, err))
			found = exporter->scene->tick;
		if (bvh->links.count == 0)
			return error_set(err, "the scene has no joints or other nodes to write");
		if (!error_failed(err))
			note_frame(bvh, found, err);
	}
	return !error_failed(err);
}

bool
export_bvh(struct exporter *exporter, struct error *err)
{
	struct bvh_writer bvh = {.exporter = exporter};

	if (watch_frames(&bvh, err) && exporter_open(exporter, &bvh.output, err) &&
	    write_hierarchy(&bvh, err))
		for (size_t frame = 0; frame < exporter->count && write_row(&bvh, frame, err);
		     frame++)
			continue;
	for (size_t i = 0; i < bvh.links.count; i++)
		free(bvh.links.items[i].name);
	list_free(&bvh.links);
	free(bvh.stances);
	spool_free(&bvh.frames);
	word_book_free(&bvh.names);
	buffer_free(&bvh.text);
	return output_close(&bvh.output, err);
}

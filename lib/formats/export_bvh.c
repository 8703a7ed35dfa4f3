/*
 * BVH has no scales, and no rotations at rest. So it is made from world poses: each joint's place,
 * and how it has turned since it was declared. Mere points never turn, so theirs are made up.
 */
#include <string.h>

#include "anim/aim.h"
#include "base/words.h"
#include "formats/export_parts.h"
#include "math/euler.h"

enum { NO_PARENT = -1, DEEPEST_INDENT = 64 };

/* A link that stretches by less than this share of its length is rigid, but for rounding. */
#define RIGID 1e-5

/* The same for points, whose places were rounded far from the origin. */
#define RIGID_POINTS 1e-4

/* In the world, or relative to the parent. */
struct stance {
	struct vec3 place;
	struct quat turn;
};

struct link {
	char *name; /* NULL for a root that only gathers the others */
	int parent, child_count, depth;
	const char *order;
	struct quat unrest; /* undoes the world rotation at rest */
	bool is_site;

	int bone;   /* of the skeleton, if its turn is made up; or NO_BONE */
	bool turns; /* by itself, at some time */

	struct stance local; /* now */
	double angles[3];    /* the same turn: degrees, in the order in which they are made */
	struct vec3 offset;  /* in the first frame */
	struct vec3 mean;    /* of all the frames */
	double stray;        /* the farthest that it has been from its offset */
	double lock[3]; /* how near it comes to gimbal lock, up to 1, with each axis in the middle
	                 */
};

struct bvh_writer {
	struct exporter *exporter;
	LIST(struct link) links; /* each followed by all that are under it */
	struct stance *stances;  /* of one frame, in the world */
	struct spool frames;
	struct skeleton points; /* empty if there are joints */
	struct aim aim;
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
		.bone = NO_BONE,
		.local.turn = QUAT_IDENTITY,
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

		/* These move by their points, which a joint in their place does not show. */
		if (schema_is_cloud(node->kind) || node->kind == KIND_CLOTH ||
		    node->kind == KIND_ROPE)
			exporter_lose_node(bvh->exporter, node, err);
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
	return !error_failed(err) && (rank != 1 || skeleton_find(&bvh->points, scene, err));
}

static struct stance
stance_above(const struct bvh_writer *bvh, const struct link *link)
{
	return link->parent == NO_PARENT ? (struct stance){.turn = QUAT_IDENTITY}
	                                 : bvh->stances[link->parent];
}

static struct stance
relative_to(struct stance above, struct stance own)
{
	const struct quat back = quat_inverse(above.turn);

	return (struct stance){quat_rotate(back, vec3_sub(own.place, above.place)),
	                       quat_mul(back, own.turn)};
}

/* A node that has been dropped keeps its last stance. */
static void
follow_link(struct bvh_writer *bvh, struct link *link, struct stance *stance)
{
	const struct exporter *exporter = bvh->exporter;
	const struct stance above = stance_above(bvh, link);
	const struct thing *node = link->name ? scene_find(exporter->scene, link->name) : NULL;

	if (node && thing_is_node(node)) {
		stance->place = affine_point(&exporter->outward, node->pose.world.origin);
		stance->turn = quat_mul(quat_mul(exporter->turn, node->pose.turn), link->unrest);
		link->local = relative_to(above, *stance);
	} else {
		stance->place = vec3_add(above.place, quat_rotate(above.turn, link->local.place));
		stance->turn = quat_mul(above.turn, link->local.turn);
	}
	link->turns |= fabs(link->local.turn.w) < 1 - 1e-12;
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
		if (!(vec3_length(bvh->links.items[i].local.place) <= SCHEMA_LARGEST))
			return error_set(err, "the scales above \"%.60s\" put it too far away",
			                 bvh->links.items[i].name);
	}
	return (bvh->points.bones.count == 0 ||
	        skeleton_watch(&bvh->points, bvh->exporter->scene, err)) &&
	       spool_add(&bvh->frames, bvh->stances, bvh->links.count * sizeof *bvh->stances, err);
}

static int
bone_named(const struct skeleton *skeleton, const char *name)
{
	for (size_t i = 0; name && i < skeleton->bones.count; i++)
		if (strcmp(skeleton->bones.items[i].name, name) == 0)
			return (int)i;
	return NO_BONE;
}

/* Turns are made up for the linked nodes, unless one of them has any of its own. */
static bool
find_points(struct bvh_writer *bvh, struct error *err)
{
	struct link *links = bvh->links.items;
	bool turns = false;

	if (bvh->points.bones.count == 0)
		return true;
	skeleton_measure(&bvh->points);
	if (!aim_open(&bvh->aim, &bvh->points, scene_up(bvh->exporter->scene), err))
		return false;
	for (size_t i = 0; i < bvh->links.count; i++) {
		const int bone = bone_named(&bvh->points, links[i].name);

		if (bone != NO_BONE && aim_covers(&bvh->aim, bone)) {
			links[i].bone = bone;
			turns |= links[i].turns;
		}
	}
	for (size_t i = 0; turns && i < bvh->links.count; i++)
		links[i].bone = NO_BONE;
	if (turns)
		aim_free(&bvh->aim);
	return true;
}

/* The aim works in the scene's axes. */
static void
turn_points(struct bvh_writer *bvh, bool is_first)
{
	const struct quat outward = bvh->exporter->turn, inward = quat_inverse(outward);
	const struct link *links = bvh->links.items;
	struct aim_bone *bones = bvh->aim.bones;

	for (size_t i = 0; i < bvh->links.count; i++)
		if (links[i].bone != NO_BONE)
			bones[links[i].bone].place = quat_rotate(inward, bvh->stances[i].place);
	aim_pose(&bvh->aim, is_first);
	for (size_t i = 0; i < bvh->links.count; i++)
		if (links[i].bone != NO_BONE)
			bvh->stances[i].turn =
				quat_mul(outward, quat_mul(bones[links[i].bone].turn, inward));
}

/* Gives each link its local stance in a frame. They must be recalled in order. */
static bool
recall_frame(struct bvh_writer *bvh, size_t frame, struct error *err)
{
	const size_t size = bvh->links.count * sizeof *bvh->stances;

	if (!spool_read(&bvh->frames, frame * size, bvh->stances, size, err))
		return false;
	if (bvh->aim.bones)
		turn_points(bvh, frame == 0);
	for (size_t i = 0; i < bvh->links.count; i++) {
		struct link *link = &bvh->links.items[i];

		link->local = relative_to(stance_above(bvh, link), bvh->stances[i]);
	}
	return true;
}

/* The orders that have x, y and z in the middle. */
static const char *const orders_around[] = {"zxy", "xyz", "yzx"};

static void
measure_link(struct link *link, size_t frame)
{
	if (frame == 0)
		link->offset = link->local.place;
	link->mean = vec3_mix(link->mean, link->local.place, 1 / ((double)frame + 1));
	link->stray = fmax(link->stray, vec3_distance(link->local.place, link->offset));
	for (int i = 0; i < 3; i++) {
		const struct vec3 first = vec3_axis(orders_around[i][0] - 'x');
		const struct vec3 last = vec3_axis(orders_around[i][2] - 'x');

		link->lock[i] = fmax(link->lock[i],
		                     fabs(vec3_dot(quat_rotate(link->local.turn, first), last)));
	}
}

/* A point gets the offset that best serves a reader of rotations alone, and the calmest angles. */
static void
settle_point(struct link *link)
{
	int middle = 1;

	for (int i = 0; i < 3 && link->lock[1] > sin(radians(60)); i++)
		if (link->lock[i] < link->lock[middle])
			middle = i;
	link->order = orders_around[middle];
	link->offset = link->mean;
}

static bool
measure_links(struct bvh_writer *bvh, struct error *err)
{
	for (size_t frame = 0; frame < bvh->exporter->count && recall_frame(bvh, frame, err);
	     frame++)
		for (size_t i = 0; i < bvh->links.count; i++)
			measure_link(&bvh->links.items[i], frame);
	for (size_t i = 0; i < bvh->links.count; i++)
		if (bvh->links.items[i].bone != NO_BONE)
			settle_point(&bvh->links.items[i]);
	return !error_failed(err);
}

static bool
has_places(const struct link *link)
{
	const double rigid = link->bone == NO_BONE ? RIGID : RIGID_POINTS;

	return link->parent == NO_PARENT || link->stray > rigid * vec3_length(link->offset) + 1e-9;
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
	if (!recall_frame(bvh, frame, err))
		return false;
	buffer_truncate(&bvh->text, 0);
	for (size_t i = 0; i < bvh->links.count; i++) {
		struct link *link = &bvh->links.items[i];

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

	if (watch_frames(&bvh, err) && find_points(&bvh, err) && measure_links(&bvh, err) &&
	    exporter_open(exporter, &bvh.output, err) && write_hierarchy(&bvh, err))
		for (size_t frame = 0; frame < exporter->count && write_row(&bvh, frame, err);
		     frame++)
			continue;
	for (size_t i = 0; i < bvh.links.count; i++)
		free(bvh.links.items[i].name);
	list_free(&bvh.links);
	free(bvh.stances);
	spool_free(&bvh.frames);
	aim_free(&bvh.aim);
	skeleton_free(&bvh.points);
	word_book_free(&bvh.names);
	buffer_free(&bvh.text);
	return output_close(&bvh.output, err);
}

#include "formats/bvh_rig.h"

#include <string.h>

#include "base/words.h"

/* What makes a skeleton: the first of these that the scene has. */
enum rank { RANK_JOINTS, RANK_EMPTY_NODES, RANK_ANY };

static bool
is_of_rank(const struct thing *node, enum rank rank)
{
	return rank == RANK_JOINTS        ? node->kind == KIND_JOINT
	       : rank == RANK_EMPTY_NODES ? node->kind == KIND_NODE
	                                  : !schema_is_deformer(node->kind);
}

static bool
add_link(struct bvh_rig *rig, const struct thing *node, int parent, struct error *err)
{
	const char *order = node ? euler_order_names[thing_int(node, KEY_ORDER)] : "xyz";
	const struct quat rest =
		node ? quat_mul(rig->exporter->turn, node->pose.turn) : QUAT_IDENTITY;
	struct bvh_link link = {
		.parent = parent,
		.order = order[0] == order[2] ? "xyz" : order,
		.unrest = quat_inverse(rest),
		.bone = NO_BONE,
		.local.turn = QUAT_IDENTITY,
	};

	if (parent != NO_LINK) {
		struct bvh_link *above = &rig->links.items[parent];

		above->child_count++;
		link.depth = above->depth + 1;
		link.is_site = node->kind == KIND_NODE && above->name &&
		               words_start(node->name, above->name) &&
		               strcmp(node->name + strlen(above->name), "_end") == 0;
	}
	if (!list_push(&rig->links, link, err))
		return false;
	return !node ||
	       (rig->links.items[rig->links.count - 1].name = memory_copy_text(node->name, err));
}

/* Empty nodes that hang from the skeleton belong to it too. */
static void
gather(struct bvh_rig *rig, const struct thing *node, enum rank rank, int parent, struct error *err)
{
	if (is_of_rank(node, rank) || (node->kind == KIND_NODE && parent > 0)) {
		if (!add_link(rig, node, parent, err))
			return;
		parent = (int)rig->links.count - 1;

		/* These move by their points, which a joint in their place does not show. */
		if (schema_is_cloud(node->kind) || node->kind == KIND_CLOTH ||
		    node->kind == KIND_ROPE)
			exporter_lose_node(rig->exporter, node, err);
	} else if (node->kind == KIND_NODE && !node->first_child) {
		exporter_lose(rig->exporter, LOSS_LOOSE_NODE, node->name, err);
	} else {
		exporter_lose_node(rig->exporter, node, err);
	}
	for (const struct thing *child = node->first_child; child; child = child->next_sibling)
		gather(rig, child, rank, parent, err);
}

/* Few readers take several roots, so they hang from one more. A lone root needs none. */
static void
drop_spare_root(struct bvh_rig *rig)
{
	struct bvh_link *links = rig->links.items;

	if (links[0].child_count > 1)
		return;
	memmove(links, links + 1, --rig->links.count * sizeof *links);
	for (size_t i = 0; i < rig->links.count; i++) {
		links[i].parent--;
		links[i].depth--;
	}
}

static bool
find_skeleton(struct bvh_rig *rig, struct error *err)
{
	const struct scene *scene = rig->exporter->scene;
	enum rank rank = RANK_ANY;

	for (size_t i = 0; i < scene->nodes.count; i++)
		for (enum rank better = RANK_JOINTS; better < rank; better++)
			if (is_of_rank(scene->nodes.items[i], better))
				rank = better;
	if (scene->nodes.count == 0 || !add_link(rig, NULL, NO_LINK, err))
		return !error_failed(err);
	for (size_t i = 0; i < scene->things.count; i++)
		if (thing_is_node(scene->things.items[i]) && !scene->things.items[i]->parent)
			gather(rig, scene->things.items[i], rank, 0, err);
	drop_spare_root(rig);
	rig->stances = memory_new(rig->links.count, sizeof *rig->stances, err);
	return !error_failed(err) &&
	       (rank != RANK_EMPTY_NODES || skeleton_find(&rig->points, scene, err));
}

static struct bvh_stance
stance_above(const struct bvh_rig *rig, const struct bvh_link *link)
{
	return link->parent == NO_LINK ? (struct bvh_stance){.turn = QUAT_IDENTITY}
	                               : rig->stances[link->parent];
}

static struct bvh_stance
relative_to(struct bvh_stance above, struct bvh_stance own)
{
	const struct quat back = quat_inverse(above.turn);

	return (struct bvh_stance){quat_rotate(back, vec3_sub(own.place, above.place)),
	                           quat_mul(back, own.turn)};
}

/* A node that has been dropped keeps its last stance. */
static void
follow_link(struct bvh_rig *rig, struct bvh_link *link, struct bvh_stance *stance)
{
	const struct exporter *exporter = rig->exporter;
	const struct bvh_stance above = stance_above(rig, link);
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
note_frame(struct bvh_rig *rig, uint64_t found, struct error *err)
{
	const struct scene *scene = rig->exporter->scene;

	for (size_t i = 0; i < scene->nodes.count; i++)
		if (scene->nodes.items[i]->kind == KIND_JOINT &&
		    scene->nodes.items[i]->born > found)
			exporter_lose(rig->exporter, LOSS_LATE_JOINT, scene->nodes.items[i]->name,
			              err);
	for (size_t i = 0; i < rig->links.count; i++) {
		follow_link(rig, &rig->links.items[i], &rig->stances[i]);
		if (!(vec3_length(rig->links.items[i].local.place) <= SCHEMA_LARGEST))
			return error_set(err, "the scales above \"%.60s\" put it too far away",
			                 rig->links.items[i].name);
	}
	return (rig->points.bones.count == 0 ||
	        skeleton_watch(&rig->points, rig->exporter->scene, err)) &&
	       spool_add(&rig->frames, rig->stances, rig->links.count * sizeof *rig->stances, err);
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
find_points(struct bvh_rig *rig, struct error *err)
{
	struct bvh_link *links = rig->links.items;
	bool turns = false;

	if (rig->points.bones.count == 0)
		return true;
	skeleton_measure(&rig->points);
	if (!aim_open(&rig->aim, &rig->points, scene_up(rig->exporter->scene), err))
		return false;
	for (size_t i = 0; i < rig->links.count; i++) {
		const int bone = bone_named(&rig->points, links[i].name);

		if (bone != NO_BONE && aim_covers(&rig->aim, bone)) {
			links[i].bone = bone;
			turns |= links[i].turns;
		}
	}
	for (size_t i = 0; turns && i < rig->links.count; i++)
		links[i].bone = NO_BONE;
	if (turns)
		aim_free(&rig->aim);
	return true;
}

/* The aim works in the scene's axes. */
static void
turn_points(struct bvh_rig *rig, bool is_first)
{
	const struct quat outward = rig->exporter->turn, inward = quat_inverse(outward);
	const struct bvh_link *links = rig->links.items;
	struct aim_bone *bones = rig->aim.bones;

	for (size_t i = 0; i < rig->links.count; i++)
		if (links[i].bone != NO_BONE)
			bones[links[i].bone].place = quat_rotate(inward, rig->stances[i].place);
	aim_pose(&rig->aim, is_first);
	for (size_t i = 0; i < rig->links.count; i++)
		if (links[i].bone != NO_BONE)
			rig->stances[i].turn =
				quat_mul(outward, quat_mul(bones[links[i].bone].turn, inward));
}

bool
bvh_rig_recall(struct bvh_rig *rig, size_t frame, struct error *err)
{
	const size_t size = rig->links.count * sizeof *rig->stances;

	if (!spool_read(&rig->frames, frame * size, rig->stances, size, err))
		return false;
	if (rig->aim.bones)
		turn_points(rig, frame == 0);
	for (size_t i = 0; i < rig->links.count; i++) {
		struct bvh_link *link = &rig->links.items[i];

		link->local = relative_to(stance_above(rig, link), rig->stances[i]);
	}
	return true;
}

/* The orders that have x, y and z in the middle. */
static const char *const orders_around[] = {"zxy", "xyz", "yzx"};

static void
measure_link(struct bvh_link *link, size_t frame)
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
settle_point(struct bvh_link *link)
{
	int middle = 1;

	for (int i = 0; i < 3 && link->lock[1] > sin(radians(60)); i++)
		if (link->lock[i] < link->lock[middle])
			middle = i;
	link->order = orders_around[middle];
	link->offset = link->mean;
}

static bool
measure_links(struct bvh_rig *rig, struct error *err)
{
	for (size_t frame = 0; frame < rig->exporter->count && bvh_rig_recall(rig, frame, err);
	     frame++)
		for (size_t i = 0; i < rig->links.count; i++)
			measure_link(&rig->links.items[i], frame);
	for (size_t i = 0; i < rig->links.count; i++)
		if (rig->links.items[i].bone != NO_BONE)
			settle_point(&rig->links.items[i]);
	return !error_failed(err);
}

/* A skeleton that the declarations lack may come with the first frame. */
static bool
watch_frames(struct bvh_rig *rig, struct error *err)
{
	struct exporter *exporter = rig->exporter;
	uint64_t found = exporter->scene->tick;

	find_skeleton(rig, err);
	while (exporter_next(exporter, err)) {
		if (rig->links.count == 0 && find_skeleton(rig, err))
			found = exporter->scene->tick;
		if (rig->links.count == 0)
			return error_set(err, "the scene has no joints or other nodes to write");
		if (!error_failed(err))
			note_frame(rig, found, err);
	}
	return !error_failed(err);
}

bool
bvh_rig_watch(struct bvh_rig *rig, struct error *err)
{
	return watch_frames(rig, err) && find_points(rig, err) && measure_links(rig, err);
}

void
bvh_rig_free(struct bvh_rig *rig)
{
	for (size_t i = 0; i < rig->links.count; i++)
		free(rig->links.items[i].name);
	list_free(&rig->links);
	free(rig->stances);
	spool_free(&rig->frames);
	aim_free(&rig->aim);
	skeleton_free(&rig->points);
}

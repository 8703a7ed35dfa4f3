/* The skeleton of a BVH file. */
#include "formats/bvh_parts.h"

#include <string.h>

#include "base/words.h"
#include "scene/settle.h"

/* Three axes for each type of channel, in the order of its enum. */
static const char *const channel_names[] = {"Xposition", "Yposition", "Zposition",
                                            "Xrotation", "Yrotation", "Zrotation",
                                            "Xscale",    "Yscale",    "Zscale"};

/* A name may hold blanks, so it runs to the brace or the end of the line. */
static char *
read_name(struct bvh *bvh, struct error *err)
{
	const char *start = bvh->rest + strspn(bvh->rest, " \t");
	size_t length = strcspn(start, "{");
	struct buffer name = {0};

	bvh->rest += start + length - bvh->rest;
	while (length > 0 && strchr(" \t", start[length - 1]))
		length--;
	const bool quoted = length >= 2 && start[0] == '"' && start[length - 1] == '"';
	buffer_add(&name, start + quoted, length - 2 * (size_t)quoted);
	if (name.length == 0)
		buffer_add_text(&name, "joint");
	return buffer_take(&name, err);
}

static bool
open_joint(struct bvh *bvh, int *current, bool is_site, struct error *err)
{
	struct bvh_joint joint = {
		.parent = *current, .where = bvh->text.where, .name = read_name(bvh, err)};

	if (is_site || error_failed(err) ||
	    !list_reserve(&bvh->joints, bvh->joints.count + 1, err)) {
		free(joint.name);
		joint.name = NULL;
	}
	*current = (int)bvh->joints.count;
	return !error_failed(err) && list_push(&bvh->joints, joint, err) &&
	       (bvh_accept(bvh, "{", err) || bvh_expected(bvh, "{", err));
}

static bool
read_numbers(struct bvh *bvh, double *numbers, int count, struct error *err)
{
	for (int i = 0; i < count; i++)
		if (!(bvh_find_text(bvh, err) ? bvh_number(bvh, &numbers[i], err)
		                              : bvh_expected(bvh, "a number", err)))
			return false;
	return true;
}

static bool
read_channel(struct bvh *bvh, struct bvh_channel *channel, struct error *err)
{
	for (int i = 0; i < (int)COUNT_OF(channel_names); i++)
		if (bvh_accept(bvh, channel_names[i], err)) {
			*channel = (struct bvh_channel){i / 3, i % 3};
			return true;
		}
	return bvh_expected(bvh, "a channel such as Xposition or Zrotation", err);
}

/* Turns may repeat an axis, as in ZXZ. A second position or scale would only hide the first. */
static bool
check_repeat(const struct bvh *bvh, const struct bvh_channel *channels, int last, struct error *err)
{
	const struct bvh_channel channel = channels[last];

	for (int i = 0; i < last && channel.type != BVH_ROTATION; i++)
		if (channels[i].type == channel.type && channels[i].axis == channel.axis)
			return error_at(err, bvh->text.where, "the joint has %s twice",
			                channel_names[3 * channel.type + channel.axis]);
	return true;
}

/* The rows follow the order of the CHANNELS lines, which must therefore be that of the joints. */
static bool
read_channels(struct bvh *bvh, struct bvh_joint *joint, struct error *err)
{
	double count = 0;

	if (joint->has_channels || joint != &bvh->joints.items[bvh->joints.count - 1])
		return error_at(err, bvh->text.where,
		                "CHANNELS must come once in a joint, before its children");
	if (!read_numbers(bvh, &count, 1, err))
		return false;
	if (count < 0 || count > BVH_MOST_CHANNELS || count != floor(count))
		return error_at(err, bvh->text.where, "a joint has from 0 to %d channels, not %g",
		                BVH_MOST_CHANNELS, count);
	joint->has_channels = true;
	joint->channel_count = (int)count;
	bvh->channel_count += (size_t)count;
	for (int i = 0; i < joint->channel_count; i++)
		if (!read_channel(bvh, &joint->channels[i], err) ||
		    !check_repeat(bvh, joint->channels, i, err))
			return false;
	return true;
}

/* Reads one statement inside the braces of the current joint. */
static bool
read_statement(struct bvh *bvh, int *current, struct error *err)
{
	struct bvh_joint *joint = &bvh->joints.items[*current];

	if (bvh_accept(bvh, "OFFSET", err))
		return read_numbers(bvh, joint->offset, 3, err);
	if (bvh_accept(bvh, "CHANNELS", err))
		return read_channels(bvh, joint, err);
	if (bvh_accept(bvh, "JOINT", err))
		return open_joint(bvh, current, false, err);
	if (bvh_accept(bvh, "End", err) || bvh_accept(bvh, "EndSite", err))
		return open_joint(bvh, current, true, err);
	*current = joint->parent;
	return bvh_accept(bvh, "}", err) ||
	       bvh_expected(bvh, "OFFSET, CHANNELS, JOINT, End Site or }", err);
}

/* BVH lists its turns from the outermost in, which about fixed axes is the reverse. */
static void
note_order(const struct bvh_joint *joint, struct scene *scene, struct error *err)
{
	char order[BVH_MOST_CHANNELS + 1] = "";
	size_t length = 0;

	for (int i = joint->channel_count; i-- > 0;)
		if (joint->channels[i].type == BVH_ROTATION)
			order[length++] = (char)('x' + joint->channels[i].axis);
	const int place = words_find(euler_order_names, order);
	if (place > 0)
		scene_set_real(scene, joint->node, KEY_ORDER, place, err);
}

/* Only the first of two namesakes keeps the name, and no made-up name takes a real one. */
static bool
declare_nodes(struct bvh *bvh, struct scene *scene, struct error *err)
{
	struct bvh_joint *joints = bvh->joints.items, *end = joints + bvh->joints.count;

	for (struct bvh_joint *joint = joints; joint < end; joint++)
		if (joint->name && !scene_find(scene, joint->name))
			joint->node =
				scene_declare(scene, KIND_JOINT, joint->name, joint->where, err);
	for (struct bvh_joint *joint = joints; joint < end && !error_failed(err); joint++) {
		if (joint->node)
			continue;
		if (joint->name)
			joint->node = scene_declare_unique(scene, KIND_JOINT, joint->name, err);
		else
			joint->node = scene_declare_print(scene, KIND_NODE, err, "%s_end",
			                                  joints[joint->parent].node->name);
		if (joint->node)
			joint->node->where = joint->where;
	}
	for (struct bvh_joint *joint = joints; joint < end && !error_failed(err); joint++) {
		if (joint->parent != BVH_NO_PARENT)
			scene_set_target(scene, joint->node, KEY_PARENT, joints[joint->parent].node,
			                 err);
		scene_set_numbers(scene, joint->node, KEY_POS, joint->offset, err);
		note_order(joint, scene, err);
	}
	return scene_settle(scene, err);
}

bool
bvh_read_hierarchy(struct bvh *bvh, struct scene *scene, bool *has_motion, struct error *err)
{
	int current = BVH_NO_PARENT;

	if (!bvh_find_text(bvh, err))
		return error_set(err, "%s: the input is empty; expected a BVH file",
		                 bvh->text.input->name);
	for (;;) {
		bvh_accept(bvh, "HIERARCHY", err);
		if (!bvh_accept(bvh, "ROOT", err))
			break;
		open_joint(bvh, &current, false, err);
		while (current != BVH_NO_PARENT && !error_failed(err))
			read_statement(bvh, &current, err);
	}
	if (bvh->joints.count == 0)
		return bvh_expected(bvh, "the HIERARCHY and ROOT of a BVH file", err);
	*has_motion = bvh_accept(bvh, "MOTION", err);
	if (!*has_motion && bvh_find_text(bvh, err))
		return bvh_expected(bvh, "ROOT or MOTION", err);
	if (error_failed(err) || !declare_nodes(bvh, scene, err))
		return false;
	if (!*has_motion && bvh->channel_count > 0)
		error_warn(err, bvh->text.where,
		           "the file ends without MOTION; using the rest pose");
	return true;
}

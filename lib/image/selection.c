#include "image/selection.h"

#include "base/limits.h"

static bool
check_debt(const struct selection *selection, struct error *err)
{
	return selection->owed == 0 || selection->partial ||
	       error_set(err,
	                 "the clip breaks off after frame %ld with %ld still to come, so whatever "
	                 "wrote it must have failed; --partial accepts it",
	                 selection->number, selection->owed);
}

/*
 * How many of the `left` frames after this one will be chosen. An earlier -r may have spaced their
 * numbers out, and `stride`, the spacing, is 0 until a second frame of the clip shows it.
 */
static long
count_chosen(struct range range, long number, long left, long stride)
{
	if (left == 0 || range.last - number < range.step)
		return 0;
	if (range.step == 1 && range.last == LONG_MAX)
		return left;
	if (stride <= 0)
		return TAG_UNKNOWN;

	/* Chosen frames recur at the distance of the first. */
	const long within = (range.last - number) / stride;
	const long candidates = within < left ? within : left;
	for (long distance = 1; distance <= candidates; distance++)
		if (range_has(range, number + distance * stride))
			return candidates / distance;
	return 0;
}

static void
correct_tag(const struct selection *selection, struct image_tag *tag, long stride)
{
	if (selection->partial)
		tag->left = TAG_UNKNOWN;
	else if (tag->left != TAG_UNKNOWN)
		tag->left = count_chosen(selection->range, selection->number, tag->left, stride);

	/* Once frames have been skipped, position no longer tells the number. */
	if (selection->chosen != selection->seen)
		tag->frame = selection->number;
}

bool
selection_add(struct selection *selection, struct image_tag *tag, struct error *err)
{
	const long number = tag->frame == TAG_UNKNOWN ? selection->seen : tag->frame;
	const bool continues = tag->left != TAG_UNKNOWN && tag->left <= selection->owed;
	const long stride = continues ? number - selection->number : 0;

	if (selection->seen == LIMIT_FRAMES)
		return error_set(err, "over the limit of %d frames", LIMIT_FRAMES);
	if (!continues && !check_debt(selection, err))
		return false;
	selection->number = number;
	selection->owed = tag->left == TAG_UNKNOWN ? 0 : tag->left;
	selection->wanted = range_has(selection->range, number);
	selection->seen++;
	selection->chosen += selection->wanted;
	if (selection->wanted)
		correct_tag(selection, tag, stride);
	return true;
}

bool
selection_may_stop(struct selection *selection)
{
	if (selection->number < selection->range.last)
		return false;
	selection->owed = 0;
	return true;
}

bool
selection_finish(const struct selection *selection, struct error *err)
{
	return check_debt(selection, err) &&
	       (selection->chosen > 0 ||
	        error_set(err, "no frame is in the range; the last one read was frame %ld",
	                  selection->number));
}

/* Choosing frames from an image stream, and keeping track of those that its tags promise. */
#pragma once

#include "base/range.h"
#include "image/tag.h"

/* Start with {.range = the value of -r, .partial = that of --partial}. */
struct selection {
	struct range range;
	bool partial;      /* a clip may end early */
	long seen, chosen; /* how many frames */
	long number;       /* of the last one seen: from its tag, or else its position */
	long owed;         /* how many more its tag promised */
	bool wanted;       /* whether it is in the range */
};

/*
 * Takes in the next frame, and corrects the tag of a wanted one for the stream of wanted ones.
 * Fails if the frame starts a new clip while the last is unfinished.
 */
bool selection_add(struct selection *selection, struct image_tag *tag, struct error *err);

/* Whether the rest of this operand can be passed over. If so, it is no longer owed. */
bool selection_may_stop(struct selection *selection);

/* Fails if frames are still owed, or none was chosen. */
bool selection_finish(const struct selection *selection, struct error *err);

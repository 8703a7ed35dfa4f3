/* The nodes that make up a figure, with instances spelled out, and what each of them weighs. */
#pragma once

#include "convex/convex.h"
#include "scene/scene.h"

struct part {
	struct thing *node;
	struct affine world;
	size_t above; /* the part that it hangs from; the first has itself */
	size_t body;  /* the part whose mass or density it shares */
	bool is_copy, is_visible;

	bool has_shape; /* one that counts, being neither hidden nor skinned */
	struct shape shape;
	struct bulk bulk; /* along the world's axes, and from its origin */
	double mass;      /* kg */
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct part) parts;

/* Lists a node of a posed scene and all under it, parents first. It lasts until that changes. */
bool parts_collect(parts *list, const struct scene *scene, struct thing *top, struct error *err);

/* The rotations and the lens that best explain the points that photographs have in common. */
#pragma once

#include "panorama/lens.h"

/* One point, as two photographs see it. */
struct tie {
	struct spot from, to;
	double weight;
};

/* What a link goes by, from the surest down. */
enum link_basis { LINK_CORNERS, LINK_SHADING, LINK_ASSUMED };

/* Empty when zeroed. */
struct link {
	int from, to;     /* the photographs */
	struct quat turn; /* the second's rotation if the first has none, by these ties alone */
	LIST(struct tie) ties;
	enum link_basis basis;
};

/* How firmly the lens is held to a focal length, and to having no distortion. */
struct belief {
	double focal;
	double focal_firmness, distortion_firmness;
};

/* A firmness at which the value stays as it is. */
#define BELIEF_FIXED 1e12

struct bundle {
	struct quat *turns; /* of each photograph; the first stays as it is */
	int count;
	struct lens *lens;
	struct belief belief;
	const struct link *links;
	size_t link_count;
};

/* From a fair start. Ties that disagree with the rest of their link count for little. */
bool bundle_adjust(const struct bundle *bundle, int most_steps, struct error *err);

/* The same for one link's own turn. It needs no memory, and so cannot fail. */
void bundle_adjust_link(struct link *link, struct lens *lens, struct belief belief);

/* A typical distance in pixels between where a link's ties are and where they ought to be. */
double bundle_misfit(const struct link *link, const struct lens *lens, struct mat3 turn);

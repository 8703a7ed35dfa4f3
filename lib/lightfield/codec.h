/* One view to its bytes, and back. */
#pragma once

#include "lightfield/carve.h"
#include "lightfield/view.h"

/* A view of a pack, with its references already decoded. */
struct lf_subject {
	const struct lf_layout *layout;
	int index;
	const struct lf_view *references[LF_MOST_REFERENCES];
	struct lf_view *view; /* gets what the bytes stand for, padded */
};

/* Any bytes make some picture, so it fails only for want of memory. */
bool lf_decode(const struct lf_subject *subject, const uint8_t *bytes, size_t count,
               struct error *err);

struct lf_encoding {
	const struct lf_view *source; /* padded */
	bool has_levels;              /* to be stored; a view without references must have them */
	double step;       /* of the quantizer, in codes; it also sets the relief's detail */
	lf_facets *facets; /* scratch */
};

/* Replaces the buffer's contents. */
bool lf_encode(const struct lf_subject *subject, const struct lf_encoding *encoding,
               struct buffer *bytes, struct error *err);

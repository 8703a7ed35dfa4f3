#include "npr/cartoon.h"

static bool
draw(void *cartoon, struct easel *easel, struct error *err)
{
	return SIMD_PICK(cartoon_draw)(cartoon, easel, err);
}

void
cartoon_release(void *state)
{
	struct cartoon *cartoon = state;

	field_free(&cartoon->field);
	lines_free(&cartoon->lines);
}

const struct style cartoon_style = {sizeof(struct cartoon), draw, cartoon_release};

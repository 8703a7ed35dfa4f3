#include "shot/sight.h"

void
sight_take(struct sight *sight, const struct view *view, const struct aim *aim)
{
	const struct lanes3 across = lanes3_of(view->across), down = lanes3_of(view->down);
	const struct lanes3 through =
		lanes3_step(lanes3_step(lanes3_of(view->corner), across, aim->x), down, aim->y);
	const floats shrink = lanes_inverse_sqrt(lanes3_dot(through, through));

	*sight = (struct sight){.rays = {lanes3_of(view->origin), lanes3_scale(through, shrink),
	                                 lanes_of(FAR), aim->active},
	                        .turn = {lanes3_scale(across, shrink), lanes3_scale(down, shrink)}};
}

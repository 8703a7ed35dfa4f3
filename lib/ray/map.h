/* The maps of a ray_solid, applied in each lane. */
#pragma once

#include "math/lanes3.h"

static inline struct lanes3
map_point(const float map[4][3], struct lanes3 point)
{
	return lanes3_add(lanes3_combine(map, point), lanes3_of(map[3]));
}

/* Normals go by the transpose of the map that points go back by. */
static inline struct lanes3
map_normal(const float inverse[4][3], struct lanes3 normal)
{
	return lanes3_unit((struct lanes3){lanes3_dot(lanes3_of(inverse[0]), normal),
	                                   lanes3_dot(lanes3_of(inverse[1]), normal),
	                                   lanes3_dot(lanes3_of(inverse[2]), normal)});
}

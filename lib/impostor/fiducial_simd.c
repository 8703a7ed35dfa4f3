#include "impostor/fiducial.h"

#include "shot/sight.h"

double
SIMD(fiducial_cast)(const struct ray_world *world, struct vec3 origin, struct vec3 direction,
                    double reach)
{
	float from[3], way[3];
	struct hits hits;

	vec3_store_floats(from, origin);
	vec3_store_floats(way, direction);
	ray_nearest(world,
	            &(struct rays){lanes3_of(from), lanes3_of(way),
	                           lanes_of((float)fmin(reach, FAR)), lanes_index() == 0},
	            &hits);
	return hits.item[0] == RAY_NOTHING ? reach : hits.distance[0];
}

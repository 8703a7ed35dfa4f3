/* Our packets of rays as Embree wants them. For files named *_simd.c. */
#pragma once

#include "ray/cast.h"
#include "ray/embree.h"

typedef struct EMBREE_WIDE(RTCRay, LANES) embree_rays;
typedef struct EMBREE_WIDE(RTCRayHit, LANES) embree_hits;

static inline void
embree_pack(embree_rays *packet, const struct rays *rays, floats reach)
{
	lanes_store(packet->org_x, rays->origin.x);
	lanes_store(packet->org_y, rays->origin.y);
	lanes_store(packet->org_z, rays->origin.z);
	lanes_store(packet->dir_x, rays->direction.x);
	lanes_store(packet->dir_y, rays->direction.y);
	lanes_store(packet->dir_z, rays->direction.z);
	lanes_store(packet->tnear, lanes_of(0));
	lanes_store(packet->tfar, reach);
	lanes_store(packet->time, lanes_of(0));
	lanes_store_int((int32_t *)packet->mask, lanes_of_int(-1));
	lanes_store_int((int32_t *)packet->id, lanes_index());
	lanes_store_int((int32_t *)packet->flags, lanes_of_int(0));
}

/* Takes the faces of the packet's hits wherever those are nearer, and returns where. */
static inline ints
embree_unpack(struct hits *hits, const embree_hits *packet, ints valid)
{
	const floats distance = lanes_load(packet->ray.tfar);
	const ints nearer = valid & (distance < hits->distance);

	hits->distance = lanes_select(nearer, distance, hits->distance);
	hits->face = lanes_select_int(nearer, lanes_load_int((const int32_t *)packet->hit.primID),
	                              hits->face);
	hits->u = lanes_select(nearer, lanes_load(packet->hit.u), hits->u);
	hits->v = lanes_select(nearer, lanes_load(packet->hit.v), hits->v);
	return nearer;
}

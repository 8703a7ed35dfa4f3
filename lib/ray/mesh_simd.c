#include "ray/map.h"
#include "ray/triangles.h"

typedef struct EMBREE_WIDE(RTCRay, LANES) embree_rays;
typedef struct EMBREE_WIDE(RTCRayHit, LANES) embree_hits;

static void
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
	lanes_store_int((int32_t *)packet->flags, lanes_of_int(0));
}

/* Takes the faces of the packet's hits wherever those are nearer, and returns where. */
static ints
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

/* Whether the rays keep so close together that Embree should take them down its tree as one. */
static bool
are_coherent(const struct rays *rays, const struct ray_solid *mesh)
{
	const int lane = lanes_first(rays->active);
	const float origin[] = {rays->origin.x[lane], rays->origin.y[lane], rays->origin.z[lane]};
	const float direction[] = {rays->direction.x[lane], rays->direction.y[lane],
	                           rays->direction.z[lane]};
	const struct lanes3 size = lanes3_sub(lanes3_of(mesh->box.high), lanes3_of(mesh->box.low));
	const struct lanes3 apart = lanes3_sub(rays->origin, lanes3_of(origin));

	return !lanes_any(rays->active &
	                  ((lanes3_dot(rays->direction, lanes3_of(direction)) < 0.9995f) |
	                   (lanes3_dot(apart, apart) > 3e-4f * lanes3_dot(size, size))));
}

/* Packs some of the rays, in the mesh's own space. Distances stay those of the world. */
static ints
approach(embree_rays *packet, bool *is_coherent, const struct ray_solid *mesh,
         const struct rays *rays, ints active, floats reach)
{
	struct rays own = *rays;

	own.active = active;
	*is_coherent =
		__builtin_popcount(lanes_bits(active)) > LANES / 2 && are_coherent(&own, mesh);
	own.origin = map_point(mesh->to_local, rays->origin);
	own.direction = lanes3_combine(mesh->to_local, rays->direction);
	embree_pack(packet, &own, reach);
	return own.active & (lanes3_largest(own.origin) < 1e18f);
}

void
ray_mesh_nearest(const struct ray_solid *mesh, int item, const struct rays *rays, const ints *where,
                 struct hits *hits)
{
	embree_hits packet;
	bool is_coherent = false;
	_Alignas(sizeof(ints)) const ints valid =
		approach(&packet.ray, &is_coherent, mesh, rays, *where, hits->distance);

	lanes_store_int((int32_t *)packet.hit.geomID, lanes_of_int(-1));
	embree_intersect(LANES, (const int *)&valid, mesh->mesh->scene, is_coherent, &packet);
	hits->item = lanes_select_int(embree_unpack(hits, &packet, valid), lanes_of_int(item),
	                              hits->item);
}

ints
ray_mesh_blocked(const struct ray_solid *mesh, const struct rays *rays, const ints *where)
{
	embree_rays packet;
	bool is_coherent = false;
	_Alignas(sizeof(ints)) const ints valid =
		approach(&packet, &is_coherent, mesh, rays, *where, rays->reach);

	embree_occluded(LANES, (const int *)&valid, mesh->mesh->scene, is_coherent, &packet);
	return valid & (lanes_load(packet.tfar) < 0);
}

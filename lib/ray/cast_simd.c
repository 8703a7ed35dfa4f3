#include "ray/cast.h"

#include "ray/intersect.h"
#include "ray/loose.h"
#include "ray/packet.h"

/* Embree hands its context back to the leaves, which so find our own rays and hits. */
struct query {
	embree_context context;
	const struct rays *rays;
	struct hits *hits;
};

/*
 * Lowers the reach of Embree's rays, where `valid`, to the given distances if they are nearer.
 * A build of Embree without packets as wide as ours passes fewer rays, which their ids tell apart.
 */
static ints
shorten(struct RTCRayN *packet, unsigned count, const int *valid, floats distance, bool to_nothing)
{
	const floats new_reach = to_nothing ? lanes_of(-INFINITY) : distance;
	float *reach = EMBREE_FIELD(packet, count, tfar);
	const unsigned *ids = EMBREE_FIELD(packet, count, id);
	ints nearer = {0};

	if (count == LANES) {
		nearer = (lanes_load_int(valid) != 0) & (distance < lanes_load(reach));
		lanes_store(reach, lanes_select(nearer, new_reach, lanes_load(reach)));
		return nearer;
	}
	for (unsigned i = 0; i < count; i++) {
		const unsigned lane = ids[i];

		if (valid[i] && distance[lane] < reach[i]) {
			reach[i] = new_reach[lane];
			nearer[lane] = -1;
		}
	}
	return nearer;
}

void
SIMD(ray_leaf_intersect)(const struct RTCIntersectFunctionNArguments *arguments)
{
	const struct query *query = (const struct query *)arguments->context;
	const struct ray_layer *layer = arguments->geometryUserPtr;
	const int item = layer->solids.items[arguments->primID];
	const floats distance = intersect_solid(&layer->world->solids.items[item], query->rays);

	hits_record(query->hits,
	            shorten((struct RTCRayN *)arguments->rayhit, arguments->N, arguments->valid,
	                    distance, false),
	            item, distance);
}

void
SIMD(ray_leaf_occluded)(const struct RTCOccludedFunctionNArguments *arguments)
{
	const struct query *query = (const struct query *)arguments->context;
	const struct ray_layer *layer = arguments->geometryUserPtr;
	const struct ray_solid *solid =
		&layer->world->solids.items[layer->solids.items[arguments->primID]];

	shorten(arguments->ray, arguments->N, arguments->valid, intersect_solid(solid, query->rays),
	        true);
}

/* The leaves have recorded the solids, so wherever Embree got nearer still, it met a mesh. */
static void
record_meshes(struct hits *hits, const struct ray_layer *layer, const embree_hits *packet,
              ints valid)
{
	for (unsigned bits = lanes_bits(embree_unpack(hits, packet, valid)); bits;
	     bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		hits->item[lane] = layer->meshes.items[packet->hit.instID[0][lane] - 1];
	}
}

void
ray_nearest(const struct ray_world *world, const struct rays *rays, struct hits *hits)
{
	*hits = (struct hits){.item = lanes_of_int(RAY_NOTHING), .distance = rays->reach};
	for (size_t i = 0; i < world->planes.count; i++) {
		const int item = world->planes.items[i];
		const floats distance = intersect_plane(&world->solids.items[item], rays);

		hits_record(hits, rays->active & (distance < hits->distance), item, distance);
	}
	const floats to_plane = hits->distance;
	hits->on_plane = hits->item != RAY_NOTHING;
	ray_loose_nearest(world, rays, hits);
	for (size_t i = 0; i < COUNT_OF(world->layers); i++) {
		const struct ray_layer *layer = &world->layers[i];

		if (!layer->scene)
			continue;

		/* Most rays of most pictures miss a layer altogether, and need not enter Embree. */
		_Alignas(sizeof(ints)) const ints valid =
			rays->active & enters_box(&layer->box, rays, hits->distance);
		if (!lanes_any(valid))
			continue;
		struct query query = {.rays = rays, .hits = hits};
		embree_hits packet;
		embree_context_init(&query.context);
		embree_pack(&packet.ray, rays, hits->distance);
		lanes_store_int((int32_t *)packet.hit.geomID, lanes_of_int(-1));
		embree_intersect(LANES, (const int *)&valid, layer->scene, &query.context, false,
		                 &packet);
		if (layer->meshes.count > 0)
			record_meshes(hits, layer, &packet, valid);
	}
	hits->on_plane &= hits->distance == to_plane;
}

ints
ray_blocked(const struct ray_world *world, const struct rays *rays)
{
	ints blocked = ray_loose_blocked(world, rays);

	for (size_t i = 0; i < world->planes.count; i++)
		blocked |= intersect_plane(&world->solids.items[world->planes.items[i]], rays) <
		           rays->reach;
	for (size_t i = 0; i < COUNT_OF(world->layers); i++) {
		const struct ray_layer *layer = &world->layers[i];

		if (!layer->scene)
			continue;
		_Alignas(sizeof(ints)) const ints valid =
			rays->active & ~blocked & enters_box(&layer->box, rays, rays->reach);
		if (!lanes_any(valid))
			continue;
		struct query query = {.rays = rays};
		embree_rays packet;
		embree_context_init(&query.context);
		embree_pack(&packet, rays, rays->reach);
		embree_occluded(LANES, (const int *)&valid, layer->scene, &query.context, false,
		                &packet);
		blocked |= lanes_load(packet.tfar) < 0;
	}
	return blocked & rays->active;
}

static floats
gap_to(float low, float high, floats x)
{
	return lanes_max(lanes_max(low - x, x - high), lanes_of(0));
}

static ints
is_near(const struct ray_box *box, struct lanes3 point, float reach)
{
	const struct lanes3 gap = {gap_to(box->low[0], box->high[0], point.x),
	                           gap_to(box->low[1], box->high[1], point.y),
	                           gap_to(box->low[2], box->high[2], point.z)};

	return lanes3_dot(gap, gap) <= reach * reach;
}

ints
ray_might_hit(const struct ray_world *world, const struct lanes3 *origin,
              const struct lanes3 *normal, float reach)
{
	ints might = {0};

	for (size_t i = 0; i < world->planes.count; i++) {
		const struct ray_solid *plane = &world->solids.items[world->planes.items[i]];
		const struct lanes3 top =
			map_normal(plane->to_local, lanes3_of((const float[]){0, 1, 0}));
		const floats height = map_point(plane->to_local, *origin).y,
			     facing = lanes3_dot(top, *normal);

		might |= lanes_select(height > 0, facing, -facing) < 0.9999f;
	}
	for (size_t i = 0; i < COUNT_OF(world->layers); i++)
		if (world->layers[i].scene)
			might |= is_near(&world->layers[i].box, *origin, reach);
	if (world->loose.panels.count > 0)
		might |= is_near(&world->loose.box, *origin, reach);
	for (size_t i = 0; i < world->loose.items.count; i++)
		might |= is_near(&world->solids.items[world->loose.items.items[i]].box, *origin,
		                 reach);
	return might;
}

#include "shot/fog_light.h"

#include "math/lanes_angle.h"
#include "shot/beam.h"
#include "shot/mist.h"
#include "shot/sight.h"
#include "shot/sky.h"

/* What a puff shows of a lamp, over what a surface that faces it does. */
#define PUFF_SHARE 0.55f

enum { SKY_RAYS = 512 };

/* Squares of a unit vector's parts add up to 1, and so share its light among the sides. */
static void
add_to_sides(struct fog_sky *sides, struct lanes3 direction, struct lanes3 light)
{
	const floats parts[] = {direction.x, direction.y, direction.z};

	for (int side = 0; side < 6; side++) {
		const floats part = parts[side / 2];
		const floats weight =
			lanes_keep(side % 2 ? part < 0 : part > 0, part * part) * (1.0f / SKY_RAYS);

		sides->sides[side][0] += lanes_sum(light.x * weight);
		sides->sides[side][1] += lanes_sum(light.y * weight);
		sides->sides[side][2] += lanes_sum(light.z * weight);
	}
}

void
SIMD(fog_measure_sky)(struct fog_sky *sides, const struct sky *sky)
{
	*sides = (struct fog_sky){0};
	for (int i = 0; i < SKY_RAYS; i += LANES) {
		const floats index = lanes_to_float(lanes_index() + i) + 0.5f,
			     even = index / (float)SKY_RAYS;
		const floats turns = index * 0.618034f - lanes_floor(index * 0.618034f);
		const floats height = 1 - 2 * even, ring = lanes_sqrt(1 - height * height);
		const struct lanes3 way = {ring * lanes_cos(turns), height,
		                           ring * lanes_sin(turns)};

		add_to_sides(sides, way, sky_gradient(sky, &way));
		if (sky->panorama.width > 0) {
			const struct lanes3 picked = sky_pick(sky, &turns, &even);
			floats density;
			const struct lanes3 light = sky_panorama(sky, &picked, &density);

			add_to_sides(
				sides, picked,
				lanes3_keep(density > 0,
			                    lanes3_scale(light, 1 / (4 * PI_FLOAT * density))));
		}
	}
}

/* A packet of nodes that hold something. */
struct batch {
	struct fog_node *nodes[LANES];
	int count;
	struct lanes3 place, light, lean;
	floats stopping;
};

static void
receive(struct batch *batch, const struct lamp *lamp, struct lanes3 direction, floats strength)
{
	const struct lanes3 light = lanes3_scale(lanes3_of(lamp->color), PUFF_SHARE * strength);

	batch->light = lanes3_add(batch->light, light);
	batch->lean = lanes3_step(batch->lean, direction, light.x + light.y + light.z);
}

/* A node stands for a whole cell, so neither it nor a floor that cuts through it is its shadow. */
static void
add_lamp(struct batch *batch, const struct fog_lighting *job, const struct lamp *lamp)
{
	const float cell = job->fog->cell;
	struct rays rays = {batch->place, lanes3_of(lamp->back), lanes_of(FAR),
	                    lanes_index() < batch->count};
	floats strength = lanes_of(1);

	if (lamp->type != LIGHT_SUN) {
		const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), batch->place);
		const floats square = lanes_min(lanes3_dot(way, way), lanes_of(FAR * FAR));

		rays.reach = 0.999f * lanes_sqrt(square) - cell;
		rays.direction = lanes3_unit(way);
		strength = lamp_strength(lamp, lanes3_dot(rays.direction, lanes3_of(lamp->back)),
		                         square + cell * cell / 4);
	}
	rays.origin = lanes3_step(rays.origin, rays.direction, lanes_of(cell));
	rays.active &= (strength > 0) & (rays.reach > 0);
	if (lanes_any(rays.active))
		strength *= lanes_select(
			rays.active, look_passage(&job->shot->paintwork, &rays, true), lanes_of(1));
	rays.active &= strength > 0;
	receive(batch, lamp, rays.direction,
	        strength * mist_clarity(batch->stopping * mist_depth(job->shot, &rays)));
}

static void
add_ember(struct batch *batch, const struct fog_lighting *job, const struct lamp *ember)
{
	const struct lanes3 way = lanes3_sub(lanes3_of(ember->position), batch->place);
	const floats square = lanes3_dot(way, way), strength = mist_ember_size(ember, batch->place);
	struct rays rays = {
		batch->place, lanes3_unit(way), lanes_sqrt(square) - ember->radius, {0}};

	rays.active = (lanes_index() < batch->count) & (rays.reach > 0);
	receive(batch, ember, rays.direction,
	        strength *
	                lanes_select(rays.active, look_passage(&job->shot->paintwork, &rays, true),
	                             lanes_of(1)) *
	                mist_clarity(batch->stopping * mist_depth(job->shot, &rays)));
}

static void
light_batch(struct batch *batch, const struct fog_lighting *job)
{
	for (size_t i = 0; i < job->lighting->lamps.count; i++)
		add_lamp(batch, job, &job->lighting->lamps.items[i]);
	for (size_t i = 0; i < job->shot->ember_count; i++)
		if (&job->shot->embers[i] != job->fog->ember)
			add_ember(batch, job, &job->shot->embers[i]);
	for (int lane = 0; lane < batch->count; lane++) {
		struct fog_node *node = batch->nodes[lane];

		node->light[0] += batch->light.x[lane];
		node->light[1] += batch->light.y[lane];
		node->light[2] += batch->light.z[lane];
		node->lean[0] += batch->lean.x[lane];
		node->lean[1] += batch->lean.y[lane];
		node->lean[2] += batch->lean.z[lane];
	}
	*batch = (struct batch){0};
}

void
SIMD(fog_light_layer)(void *context, size_t layer, int worker)
{
	const struct fog_lighting *job = context;
	const struct fog *fog = job->fog;
	const size_t area = (size_t)fog->size[0] * (size_t)fog->size[1];
	struct batch batch = {0};

	(void)worker;
	for (size_t i = layer * area; i < (layer + 1) * area; i++) {
		float at[3];

		if (fog->densities.items[i] == 0)
			continue;
		fog_place(fog, i, at);
		lanes3_set(&batch.place, batch.count, at[0], at[1], at[2]);
		batch.stopping[batch.count] = fog_stopping(&fog->nodes.items[i]);
		batch.nodes[batch.count++] = &fog->nodes.items[i];
		if (batch.count == LANES)
			light_batch(&batch, job);
	}
	if (batch.count > 0)
		light_batch(&batch, job);
}

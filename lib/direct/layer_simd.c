/* Drawing a tile a layer at a time: what the camera sees, then what that mirrors, and so on. */
#include "direct/tile.h"

static void
store(union tile_floats vectors[3], int packet, struct lanes3 value)
{
	vectors[0].packets[packet] = value.x;
	vectors[1].packets[packet] = value.y;
	vectors[2].packets[packet] = value.z;
}

static void
record(struct tile *tile, int packet, const struct beam *beam, const struct meeting *meeting)
{
	const struct spots *spots = &tile->surfaces[packet].spots;
	struct sheet *sheet = tile->sheet;

	lanes_store_int(
		sheet->items + packet * LANES,
		lanes_select_int(beam->sight.rays.active, spots->item, lanes_of_int(TILE_NO_RAY)));
	if (tile_adapts(tile)) {
		const floats glow =
			lanes3_largest(tile->shot->overlay || pile_is_deep(&tile->shot->pile)
		                               ? lanes3_sub(meeting->haul.color, meeting->misted)
		                               : meeting->haul.color);

		sheet->weight.packets[packet] =
			lanes_keep(beam->sight.rays.active, lanes3_largest(beam->weight));
		sheet->glow.packets[packet] = glow / (0.5f + glow);
	} else if (tile->shot->lighting.sky.reach == 0) {
		return;
	}
	if (!meeting->any_hit)
		return;
	store(sheet->point, packet, spots->origin);
	store(sheet->normal, packet, meeting->landing.normal);
	sheet->width.packets[packet] =
		lanes_min(lanes3_largest(spots->across), lanes3_largest(spots->down));
	if (!tile_adapts(tile))
		sheet->width.packets[packet] *= sqrtf((float)tile->sample.total);
}

static void
record_no_ray(struct tile *tile, int packet)
{
	tile->surfaces[packet].spots.active = tile->surfaces[packet].wants_sky = (ints){0};
	lanes_store_int(tile->sheet->items + packet * LANES, lanes_of_int(TILE_NO_RAY));
	tile->sheet->weight.packets[packet] = tile->sheet->glow.packets[packet] = lanes_of(0);
}

/* NULL if all are in use. */
static struct bundle *
bundle_for(struct tile *tile, enum branch branch)
{
	for (int i = 0; i < TILE_BUNDLES && !tile->branches[branch]; i++)
		if (!tile->is_taken[i]) {
			tile->is_taken[i] = true;
			tile->branches[branch] = &tile->bundles[i];
			tile->bundles[i].strongest = 0;
			memset(tile->bundles[i].has_beam, 0, sizeof tile->bundles[i].has_beam);
		}
	return tile->branches[branch];
}

static ints
own_lanes(const struct tile *tile, int packet)
{
	const ints x = lanes_index() + packet % TILE_ROW_PACKETS * LANES;

	return tile_own_bits(tile, packet / TILE_ROW_PACKETS)
	               ? (x >= TILE_MARGIN) & (x < tile->right)
	               : (ints){0};
}

/* Sharp rays wait for a layer of their own. Those of a rough lobe are followed at once. */
static void
branch_out(struct tile *tile, int packet, const struct fork *fork)
{
	const ints all = fork->beam->sight.rays.active;
	const ints rough = all & (fork->meeting->alpha > SMOOTH_ALPHA), smooth = all & ~rough;
	const ints blurred =
		rough & own_lanes(tile, packet) &
		(lanes3_largest(lanes3_add(fork->meeting->mirror, fork->meeting->glass)) > 0);
	struct haul *sum = &tile->sums[packet];

	if (lanes_any(blurred))
		sum->color = lanes3_add(
			sum->color, follow_lobes(fork, &blurred, &tile->sample, tile_adapts(tile)));
	for (enum branch branch = 0; branch < BRANCH_COUNT; branch++) {
		struct beam child;

		if (!fork_branch(fork, branch, branch == BRANCH_STRAIGHT ? &all : &smooth,
		                 &tile->sample, &child, &sum->color))
			continue;
		struct bundle *bundle = bundle_for(tile, branch);
		if (bundle) {
			const floats weights =
				lanes_keep(child.sight.rays.active, lanes3_largest(child.weight));

			for (int lane = 0; lane < LANES; lane++)
				bundle->strongest = fmaxf(bundle->strongest, weights[lane]);
			bundle->has_beam[packet] = true;
			bundle->beams[packet] = child;
		} else {
			haul_add(sum, follow_beam(tile->direct, &child, &tile->sample));
		}
	}
}

static void
look(struct tile *tile, int packet, const struct beam *beam)
{
	struct surfaces *surfaces = &tile->surfaces[packet];
	struct meeting meeting;

	beam_meet(tile->direct, beam, surfaces, &meeting);
	tile->saw_shape |= meeting.any_hit || meeting.has_texels;
	haul_add(&tile->sums[packet], meeting.haul);
	record(tile, packet, beam, &meeting);
	if (!meeting.forks)
		return;
	if (tile->sample.total == 1)
		fork_measure_bend(tile->shot, beam, &meeting);
	branch_out(tile, packet, &(struct fork){tile->direct, beam, surfaces, &meeting, {0}});
}

static void
light(struct tile *tile)
{
	const beacons *all = &tile->direct->beacons;

	if (tile_adapts(tile))
		tile_find_edges(tile);
	tile_find_openness(tile);
	for (int i = TILE_MARGIN * TILE_ROW_PACKETS; i < tile->bottom * TILE_ROW_PACKETS; i++)
		if (lanes_any(tile->surfaces[i].wants_sky))
			tile->sums[i].color =
				lanes3_step(tile->sums[i].color, tile->surfaces[i].ambient,
			                    tile->sheet->openness.packets[i]);
	for (size_t i = 0; i < all->count; i++)
		tile_add_lamp(tile, &all->items[i]);
}

/* Lights the layer that has been looked at, and then draws those that branch from it. */
static void
finish_layer(struct tile *tile)
{
	struct bundle *branches[BRANCH_COUNT];

	memcpy(branches, tile->branches, sizeof branches);
	memset(tile->branches, 0, sizeof branches);
	light(tile);
	tile->sheet = &tile->further;
	for (enum branch branch = 0; branch < BRANCH_COUNT; branch++) {
		const struct bundle *bundle = branches[branch];

		if (!bundle)
			continue;
		for (int i = 0; i < tile->rows * TILE_ROW_PACKETS; i++)
			if (bundle->has_beam[i])
				look(tile, i, &bundle->beams[i]);
			else
				record_no_ray(tile, i);
		tile->strongest = bundle->strongest;
		tile->is_taken[bundle - tile->bundles] = false;
		finish_layer(tile);
	}
}

void
tile_take_sample(struct tile *tile, const float offset[2], const float lens[2])
{
	const float blur = 1 / sqrtf((float)tile->sample.total);

	tile->sheet = &tile->nearest;
	tile->strongest = 1;
	for (int i = 0; i < TILE_PACKETS; i++) {
		const int row = i / TILE_ROW_PACKETS;
		const ints column = lanes_index() + i % TILE_ROW_PACKETS * LANES;
		const struct aim aim = {.x = lanes_to_float(column + tile->left) +
		                             (0.5f + offset[0]),
		                        .y = lanes_of((float)(tile->top + row) + 0.5f + offset[1]),
		                        .lens_u = lanes_of(lens[0]),
		                        .lens_v = lanes_of(lens[1]),
		                        .active = column < tile->right + 2 * TILE_MARGIN};
		struct beam beam;

		if (row >= tile->rows || !lanes_any(aim.active)) {
			record_no_ray(tile, i);
			continue;
		}
		beam_from_camera(&beam, &tile->shot->view, &aim, blur);
		look(tile, i, &beam);
	}
	finish_layer(tile);
}

/* Rays that pass through cut-outs, veils and glass, a surface at a time. */
#include "paint/textured.h"

enum { MOST_LAYERS = 256 };

static const struct patch point;

/* Finds where the rays landed, and moves their origins to just beyond. */
static void
cross(struct landing *landing, const struct paintwork *paintwork, struct rays *rays,
      const struct hits *hits)
{
	ray_land(paintwork->world, rays, hits, landing);
	rays->origin = ray_beyond(rays, hits, landing);
	rays->reach -= hits->distance;
}

/* As look_at would give it, without the work of the other textures. */
static floats
opacity_at(const struct paintwork *paintwork, const struct hits *hits,
           const struct landing *landing, ints waiting)
{
	floats opacity = {0};

	while (lanes_any(waiting)) {
		const int item = hits->item[lanes_first(waiting)];
		const struct finish *finish = &paintwork->finishes.items[item];
		floats own = lanes_of(finish->numbers.opacity);

		if (finish->veils) {
			struct site site;

			site_find(&site, paintwork, item, hits, landing, &point);
			own = textured_opacity(&site);
		}
		if (finish->dyes)
			own *= dyes_gather(&finish->dyes->opacity, hits, hits->item == item);
		opacity = lanes_select(hits->item == item, own, opacity);
		waiting &= hits->item != item;
	}
	return opacity;
}

/* The share of a straight ray that a surface stops, if glass is to let it by. */
static floats
stopped_by_glass(const struct paintwork *paintwork, const struct hits *hits,
                 const struct landing *landing)
{
	struct look look;

	look_at(&look, paintwork, hits, landing, &point);
	const floats tint =
		lanes_min((look.color.x + look.color.y + look.color.z) / 3, lanes_of(1));
	return look.opacity * (1 - 0.85f * look.transmission * (1 - look.metallic) * tint);
}

static ints
on_sheer(const struct paintwork *paintwork, ints items, bool or_glass)
{
	ints found = {0};

	for (unsigned bits = lanes_bits(items != RAY_NOTHING); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct finish *finish = &paintwork->finishes.items[items[lane]];

		found[lane] = -(finish->is_sheer || (or_glass && finish->numbers.transmission > 0));
	}
	return found;
}

/* Takes `further` for the lanes that went on, from so far along. */
static void
update(struct hits *hits, const struct hits *further, ints where)
{
	hits->item = lanes_select_int(where, further->item, hits->item);
	hits->distance += lanes_keep(where, further->distance);
	hits->on_plane = lanes_select_int(where, further->on_plane, hits->on_plane);
	hits->face = lanes_select_int(where, further->face, hits->face);
	hits->u = lanes_select(where, further->u, hits->u);
	hits->v = lanes_select(where, further->v, hits->v);
}

void
look_nearest(const struct paintwork *paintwork, const struct rays *rays, const floats *chance,
             struct hits *hits)
{
	ray_nearest(paintwork->world, rays, hits);
	if (!paintwork->any_sheer)
		return;

	struct rays onward = *rays;
	struct hits last = *hits;
	floats luck = *chance;
	for (int layer = 0; layer < MOST_LAYERS; layer++) {
		struct landing landing;

		onward.active = on_sheer(paintwork, last.item, false);
		if (!lanes_any(onward.active))
			return;
		cross(&landing, paintwork, &onward, &last);
		const floats opacity = opacity_at(paintwork, &last, &landing, onward.active);
		onward.active &= opacity <= luck;
		if (!lanes_any(onward.active))
			return;
		luck = (luck - opacity) / (1 - opacity);
		ray_nearest(paintwork->world, &onward, &last);
		update(hits, &last, onward.active);
	}
}

floats
look_passage(const struct paintwork *paintwork, const struct rays *rays, bool through_glass)
{
	const ints blocker = ray_blocker(paintwork->world, rays), blocked = blocker != RAY_NOTHING;

	if (!paintwork->any_sheer && !(through_glass && paintwork->any_glass))
		return lanes_keep(rays->active & ~blocked, lanes_of(1));

	struct rays onward = *rays;
	onward.active = on_sheer(paintwork, blocker, through_glass);
	floats share = lanes_keep((rays->active & ~blocked) | onward.active, lanes_of(1));
	for (int layer = 0; layer < MOST_LAYERS && lanes_any(onward.active); layer++) {
		struct hits hits;
		struct landing landing;

		ray_nearest(paintwork->world, &onward, &hits);
		onward.active = on_sheer(paintwork, hits.item, through_glass);
		share = lanes_keep((hits.item == RAY_NOTHING) | onward.active, share);
		if (!lanes_any(onward.active))
			break;
		cross(&landing, paintwork, &onward, &hits);
		const floats stopped =
			through_glass && paintwork->any_glass
				? stopped_by_glass(paintwork, &hits, &landing)
				: opacity_at(paintwork, &hits, &landing, onward.active);
		share = lanes_select(onward.active, share * (1 - stopped), share);
		onward.active &= share > 0;
	}
	return share;
}

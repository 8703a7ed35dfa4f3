#include "paint/look.h"

#include "paint/textured.h"

/*
 * 1 on even squares and -1 on odd ones, under a tent filter that reaches `width` squares each way.
 * What a filter much wider than a square lets through would only be moire, so it is faded out.
 */
static floats
stripes(floats x, floats width)
{
	const floats square = lanes_floor(x), within = x - square;
	const floats sign = 1 - 2 * (square - 2 * lanes_floor(square * 0.5f));
	const floats edge = lanes_min(within, 1 - within) / lanes_clamp(width, 1e-6f, 0.5f);
	const floats spill = lanes_max(1 - edge, lanes_of(0));
	const floats fade = lanes_clamp(2 - 2 * width, 0, 1);

	return sign * (1 - spill * spill) * fade * fade * (3 - 2 * fade);
}

static struct lanes3
checker_color(const struct paintwork *paintwork, int item, const struct landing *landing,
              const struct patch *patch)
{
	const struct finish *finish = &paintwork->finishes.items[item];
	const struct lanes3 across = ray_localize(paintwork->world, item, &patch->across);
	const struct lanes3 down = ray_localize(paintwork->world, item, &patch->down);
	const float scale = finish->checker, reach = 0.9f * scale;
	const floats x = stripes(landing->local.x * scale,
	                         reach * lanes_sqrt(across.x * across.x + down.x * down.x));
	const floats z = stripes(landing->local.z * scale,
	                         reach * lanes_sqrt(across.z * across.z + down.z * down.z));

	return lanes3_mix(lanes3_of(finish->checker_color), lanes3_of(finish->numbers.color),
	                  0.5f + 0.5f * x * z);
}

static struct lanes3
vertex_colors(const struct mesh *mesh, const struct hits *hits, ints where)
{
	const struct corners corners = corners_of(mesh, hits, where);
	const floats weights[] = {1 - hits->u - hits->v, hits->u, hits->v};
	struct lanes3 sum = {0};

	for (int i = 0; i < 3; i++)
		sum = lanes3_step(sum, corners_gather(mesh->colors, corners.vertices[i]),
		                  weights[i]);
	return (struct lanes3){lanes_max(sum.x, lanes_of(0)), lanes_max(sum.y, lanes_of(0)),
	                       lanes_max(sum.z, lanes_of(0))};
}

static floats
vertex_glows(const struct finish *finish, const struct hits *hits, ints where)
{
	const struct corners corners = corners_of(&finish->mesh, hits, where);

	return lanes_gather(finish->glows, corners.vertices[0]) * (1 - hits->u - hits->v) +
	       lanes_gather(finish->glows, corners.vertices[1]) * hits->u +
	       lanes_gather(finish->glows, corners.vertices[2]) * hits->v;
}

static void
apply_dyes(struct look *look, const struct dye *dyes, const struct hits *hits, ints where)
{
	const struct lanes3 color =
		lanes3_mul(look->color, (struct lanes3){dyes_gather(&dyes->color[0], hits, where),
	                                                dyes_gather(&dyes->color[1], hits, where),
	                                                dyes_gather(&dyes->color[2], hits, where)});

	look->color = lanes3_select(where, color, look->color);
	look->emit = lanes3_step(look->emit, color,
	                         lanes_keep(where, dyes_gather(&dyes->glow, hits, where)));
	look->opacity *= lanes_select(where, dyes_gather(&dyes->opacity, hits, where), lanes_of(1));
}

static void
vary(struct look *look, const struct paintwork *paintwork, int item, const struct hits *hits,
     const struct landing *landing, const struct patch *patch)
{
	const struct finish *finish = &paintwork->finishes.items[item];
	const ints where = hits->item == item;
	struct lanes3 color =
		finish->checker > 0 ? checker_color(paintwork, item, landing, patch) : look->color;

	if (finish->mesh.colors)
		color = lanes3_mul(color, vertex_colors(&finish->mesh, hits, where));
	look->color = lanes3_select(where, color, look->color);
	if (finish->is_textured) {
		struct site site;

		site_find(&site, paintwork, item, hits, landing, patch);
		textured_vary(look, &site, landing);
	}
	if (finish->dyes)
		apply_dyes(look, finish->dyes, hits, where);
	if (finish->glows)
		look->emit = lanes3_step(look->emit, look->color,
		                         lanes_keep(where, vertex_glows(finish, hits, where)));
}

#define ROW(member) (offsetof(struct finish_numbers, member) / sizeof(float))

static void
gather_numbers(struct look *look, const float *const rows[LANES])
{
	floats row[4];

	lanes_gather_rows(row, rows, ROW(color));
	look->color = (struct lanes3){row[0], row[1], row[2]};
	look->opacity = row[3];
	lanes_gather_rows(row, rows, ROW(emit));
	look->emit = (struct lanes3){row[0], row[1], row[2]};
	look->fade = row[3];
	lanes_gather_rows(row, rows, ROW(specular));
	look->specular = row[0];
	look->roughness = row[1];
	look->metallic = row[2];
	look->transmission = row[3];
	lanes_gather_rows(row, rows, ROW(ior));
	look->ior = row[0];
	look->dispersion = row[1];
	look->shininess = row[2];
	look->presence = row[3];
}

static void
gather_cloth(struct look *look, const struct paintwork *paintwork, const float *const rows[LANES],
             ints hit)
{
	floats row[4];

	lanes_gather_rows(row, rows, ROW(sheen));
	look->sheen = lanes3_keep(hit, lanes3_transform(paintwork->from_rgb,
	                                                (struct lanes3){row[0], row[1], row[2]}));
	look->sheen_roughness = row[3];
	lanes_gather_rows(row, rows, ROW(translucency));
	look->translucency = lanes_keep(hit, row[0]);
	look->sheen_table = &paintwork->sheens;
	look->is_cloth = lanes_any(lanes3_largest(look->sheen) + look->translucency > 0);
}

void
look_at(struct look *look, const struct paintwork *paintwork, const struct hits *hits,
        const struct landing *landing, const struct patch *patch)
{
	const ints hit = hits->item != RAY_NOTHING;
	const ints items = hits->item & hit;
	const float *rows[LANES];

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)&paintwork->finishes.items[items[lane]].numbers;
	gather_numbers(look, rows);
	look->is_cloth = false;
	if (paintwork->any_cloth)
		gather_cloth(look, paintwork, rows, hit);
	look->normal = landing->normal;
	for (ints waiting = hit; paintwork->any_varied && lanes_any(waiting);) {
		const int item = items[lanes_first(waiting)];

		if (paintwork->finishes.items[item].is_varied)
			vary(look, paintwork, item, hits, landing, patch);
		waiting &= items != item;
	}
	if (paintwork->palette.strategy != STRATEGY_RGB) {
		look->color = lanes3_transform(paintwork->from_rgb, look->color);
		look->emit = lanes3_transform(paintwork->from_rgb, look->emit);
	}
	look->color = lanes3_mul(look->color, lanes3_gather_rows(rows, ROW(color_filter)));
	look->emit = lanes3_mul(look->emit, lanes3_gather_rows(rows, ROW(emit_filter)));
}

/* The ready samples. Each keeps within its cube, so texels can be turned without cutting it. */
#include "texel/sample.h"

#include "math/noise.h"

#define RIM 0.02

struct growing {
	struct texel_content *content;
	double phase;
	uint64_t draws;
	struct error *err;
};

/* From low up to high. */
static double
draw(struct growing *job, double low, double high)
{
	return low + (high - low) * noise_random(1995, (double)job->draws++);
}

static struct vec3
level_way(double turns)
{
	return vec3(cos(2 * M_PI * turns), sin(2 * M_PI * turns), 0);
}

/* A parabola from a root, by way of a control point, to a tip. */
struct stem {
	struct vec3 root, control, tip;
	struct vec3 side; /* to its edge, where it is widest */
	struct vec3 colors[2];
	double widths[3]; /* as shares of that: at its root, half way and at its tip */
	int steps;
};

static struct vec3
inside(struct vec3 place)
{
	return vec3(clamp(place.x, RIM / 4, 1 - RIM / 4), clamp(place.y, RIM / 4, 1 - RIM / 4),
	            clamp(place.z, 0, 1 - RIM));
}

static void
add_ribbon(struct growing *job, const struct stem *stem)
{
	struct mesh_buffer *mesh = &job->content->mesh;
	const double *widths = stem->widths;

	if (!texel_content_make_room(job->content, 2 * (size_t)stem->steps + 2,
	                             2 * (size_t)stem->steps, job->err))
		return;
	for (int i = 0; i <= stem->steps; i++) {
		const double t = (double)i / stem->steps,
			     width = widths[0] * (1 - t) * (1 - 2 * t) +
		                     widths[1] * 4 * t * (1 - t) + widths[2] * t * (2 * t - 1);
		const struct vec3 middle = vec3_mix(vec3_mix(stem->root, stem->control, t),
		                                    vec3_mix(stem->control, stem->tip, t), t);
		const uint32_t next = (uint32_t)(mesh->vertices.count / 3);

		for (int side = -1; side <= 1 && (side < 0 || width > 0); side += 2)
			texel_content_put(job->content,
			                  inside(vec3_step(middle, stem->side, side * width)),
			                  vec3_mix(stem->colors[0], stem->colors[1], t), 0);
		if (i > 0)
			mesh_buffer_put_face(mesh, next - 2, next - 1, next);
		if (i > 0 && width > 0)
			mesh_buffer_put_face(mesh, next - 1, next + 1, next);
	}
}

/* A place from 0 to 1 that is moved, and comes back from the ends as from a mirror. */
static double
moved(double place, double way)
{
	return 1 - fabs(1 - fabs(place + way));
}

/*
 * One of so many a side, which leans by about so much. No two are in line along x or y, and tips
 * are spread as evenly as roots, or lanes would show between the texels.
 */
static struct stem
plant(struct growing *job, int index, int side, double height, double lean)
{
	const int row = index / side, column = index % side;
	const double x = (column + ((row + 2 * column) % side + draw(job, 0, 1)) / side) / side,
		     y = (row + ((column + 3 * row + 1) % side + draw(job, 0, 1)) / side) / side;
	const double turns = draw(job, 0, 1),
		     stir = 0.07 * sin(2 * M_PI * (job->phase + draw(job, 0, 1)));
	const struct vec3 way = vec3_scale(level_way(turns), lean * draw(job, 0.3, 1) + stir),
			  tip = {moved(x, way.x), moved(y, way.y), height};

	return (struct stem){.root = {x, y, 0},
	                     .control = {x, y, 0.7 * height},
	                     .tip = tip,
	                     .side = vec3_unit(vec3(y - tip.y, tip.x - x, 0), vec3(1, 0, 0))};
}

static void
grow_grass(struct growing *job)
{
	for (int i = 0; i < 16; i++) {
		struct stem blade = plant(job, i, 4, draw(job, 0.55, 0.98), 0.42);
		const double dryness = draw(job, 0, 1);

		blade.side = vec3_scale(blade.side, draw(job, 0.03, 0.045));
		blade.colors[0] = vec3(0.07, 0.17, 0.02);
		blade.colors[1] =
			vec3_mix(vec3(0.18, 0.42, 0.05), vec3(0.42, 0.55, 0.1), dryness * dryness);
		blade.widths[0] = 0.85;
		blade.widths[1] = 0.9;
		blade.steps = 4;
		add_ribbon(job, &blade);
	}
}

/* Two ribbons at right angles look round from every side. */
static void
add_crossed(struct growing *job, struct stem stem, double radius)
{
	stem.side = vec3_scale(stem.side, radius);
	add_ribbon(job, &stem);
	stem.side = vec3(-stem.side.y, stem.side.x, 0);
	add_ribbon(job, &stem);
}

static void
grow_wheat(struct growing *job)
{
	const struct vec3 straw = {0.55, 0.4, 0.11}, gold = {0.78, 0.55, 0.17};

	for (int i = 0; i < 9; i++) {
		struct stem stalk = plant(job, i, 3, draw(job, 0.62, 0.78), 0.16);
		const struct vec3 on = vec3_scale(vec3_sub(stalk.tip, stalk.control), 0.62),
				  joint = vec3(stalk.root.x, stalk.root.y, draw(job, 0.15, 0.35));
		const struct vec3 out = vec3_scale(level_way(draw(job, 0, 1)), 0.2);

		add_crossed(job,
		            (struct stem){stalk.root,
		                          stalk.control,
		                          stalk.tip,
		                          stalk.side,
		                          {{0.3, 0.26, 0.06}, straw},
		                          {1, 0.9, 0.7},
		                          3},
		            0.011);
		add_crossed(job,
		            (struct stem){stalk.tip,
		                          vec3_step(stalk.tip, on, 0.5),
		                          vec3_add(stalk.tip, on),
		                          stalk.side,
		                          {gold, gold},
		                          {0.5, 1, 0},
		                          4},
		            0.04);
		add_ribbon(job, &(struct stem){joint,
		                               vec3_add(joint, vec3(out.x / 2, out.y / 2, 0.25)),
		                               vec3_add(joint, vec3(out.x, out.y, 0.12)),
		                               vec3(-out.y * 0.12, out.x * 0.12, 0),
		                               {straw, gold},
		                               {0.6, 1, 0},
		                               3});
		for (int k = 0; k < 4; k++) {
			const struct vec3 from = vec3_step(stalk.tip, on, 0.6),
					  to = vec3_step(vec3_step(from, on, 0.85),
			                                 level_way(k / 4.0), 0.07);

			add_ribbon(job, &(struct stem){from,
			                               vec3_mix(from, to, 0.5),
			                               to,
			                               vec3_scale(level_way(k / 4.0 + 0.25), 0.005),
			                               {gold, {0.9, 0.75, 0.4}},
			                               {1, 0.5, 0},
			                               1});
		}
	}
}

/* A tuft, whose long hairs draw together over a short undercoat. */
static void
grow_fur(struct growing *job)
{
	for (int i = 0; i < 64; i++) {
		const bool is_long = (i + i / 8) % 2;
		struct stem hair = plant(
			job, i, 8, is_long ? draw(job, 0.7, 0.98) : draw(job, 0.25, 0.5), 0.45);
		const double shade = draw(job, 0.75, 1);

		if (is_long)
			hair.tip = vec3_mix(hair.tip, vec3(0.35, 0.4, hair.tip.z), 0.6);
		hair.side = vec3_scale(level_way(draw(job, 0, 1)), is_long ? 0.018 : 0.035);
		hair.colors[0] = vec3(0.7 * shade, 0.7 * shade, 0.7 * shade);
		hair.colors[1] = vec3(shade, shade, shade);
		hair.widths[0] = 1;
		hair.widths[1] = 0.7;
		hair.steps = is_long ? 3 : 2;
		add_ribbon(job, &hair);
	}
}

static void
grow_foliage(struct growing *job)
{
	for (int i = 0; i < 70; i++) {
		const double turns = draw(job, 0, 1),
			     flutter = 0.5 * sin(2 * M_PI * (job->phase + draw(job, 0, 1)));
		const struct vec3 middle = {draw(job, 0.13, 0.87), draw(job, 0.13, 0.87),
		                            0.08 + 0.8 * pow(draw(job, 0, 1), 1.4)};
		const struct vec3 along = vec3_scale(
			vec3_unit(vec3_add(level_way(turns), vec3(0, 0, draw(job, -0.9, 0.9))),
		                  vec3(1, 0, 0)),
			0.12);
		const struct vec3 side =
			vec3_scale(vec3_unit(vec3_add(level_way(turns + 0.25),
		                                      vec3(0, 0, draw(job, -0.8, 0.8) + flutter)),
		                             vec3(0, 1, 0)),
		                   0.06);
		const struct vec3 color =
			vec3_mix(vec3(0.05, 0.2, 0.03), vec3(0.25, 0.42, 0.05), draw(job, 0, 1));

		add_ribbon(job, &(struct stem){vec3_sub(middle, along),
		                               middle,
		                               vec3_add(middle, along),
		                               side,
		                               {color, color},
		                               {0.2, 1, 0},
		                               3});
	}
}

static void
add_tube(struct growing *job, struct vec3 from, struct vec3 to, double radius, struct vec3 color)
{
	enum { SIDES = 6 };
	const struct vec3 along = vec3_unit(vec3_sub(to, from), vec3(0, 0, 1));
	const struct vec3 across = vec3_unit(vec3_cross(along, vec3(0.6, 0.7, 0.2)), vec3(1, 0, 0)),
			  up = vec3_cross(along, across);
	const uint32_t first = (uint32_t)(job->content->mesh.vertices.count / 3);

	if (!texel_content_make_room(job->content, 2 * (size_t)SIDES, 2 * (size_t)SIDES, job->err))
		return;
	for (uint32_t i = 0; i < SIDES; i++) {
		const struct vec3 round = vec3_scale(level_way((double)i / SIDES), radius),
				  out = vec3_step(vec3_scale(across, round.x), up, round.y);
		const uint32_t own = first + 2 * i, next = first + 2 * ((i + 1) % SIDES);

		texel_content_put(job->content, vec3_add(from, out), color, 1);
		texel_content_put(job->content, vec3_add(to, out), color, 1);
		mesh_buffer_put_face(&job->content->mesh, own, next, own + 1);
		mesh_buffer_put_face(&job->content->mesh, next, next + 1, own + 1);
	}
}

/* Its bars meet the middle of each side, and so join up however it is turned. */
static void
grow_scaffolding(struct growing *job)
{
	const struct vec3 steel = {0.62, 0.64, 0.68}, orange = {0.85, 0.25, 0.03};

	add_tube(job, vec3(0.5, 0.5, 0.02), vec3(0.5, 0.5, 0.98), 0.05, steel);
	for (int level = 0; level < 2; level++) {
		const double z = level ? 0.92 : 0.08;

		add_tube(job, vec3(0, 0.5, z), vec3(1, 0.5, z), 0.045, steel);
		add_tube(job, vec3(0.5, 0, z), vec3(0.5, 1, z), 0.045, steel);
	}
	for (int i = 0; i < 4; i++)
		add_tube(job, vec3(0.5, 0.5, 0.08),
		         vec3_step(vec3(0.5, 0.5, 0.92), level_way(i / 4.0), 0.47), 0.028, orange);
}

bool
texel_content_grow(struct texel_content *content, enum texel_sample sample, double phase,
                   struct error *err)
{
	static void (*const growers[])(struct growing *) = {grow_grass, grow_wheat, grow_fur,
	                                                    grow_foliage, grow_scaffolding};

	growers[sample](&(struct growing){content, phase, 0, err});
	return !error_failed(err);
}

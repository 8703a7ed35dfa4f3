/* Tubes and surfaces that follow nodes or points. */
#include "scene/form_parts.h"

enum { CURVE_SIDES = 16 };

bool
form_trace_line(struct tube *tube, const struct bspline *wish, const float *points, size_t steps,
                struct error *err)
{
	struct bspline spline = *wish;

	tube->count = bspline_spans(&spline) * steps + 1;
	if (!tube_check_size((double)tube->count * tube->sides, err) ||
	    !(tube->rings = memory_new(tube->count, sizeof *tube->rings, err)))
		return false;
	const bool fits = bspline_fit(&spline, points, err);
	for (size_t i = 0; fits && i < tube->count; i++) {
		const struct bspline_place place =
			bspline_at(&spline, (double)i / (double)steps, 0);

		tube->rings[i] = (struct tube_ring){
			.centre = place.point,
			.tangent = vec3_unit(place.along,
		                             i > 0 ? tube->rings[i - 1].tangent : vec3(0, 1, 0)),
			.v = (double)i / (double)(tube->count - 1),
		};
	}
	bspline_free(&spline);
	return fits;
}

float *
form_node_places(const struct thing *shape, struct error *err)
{
	size_t count;
	struct thing *const *nodes = thing_targets(shape, KEY_THROUGH, &count);
	float *places = memory_new(count, 3 * sizeof *places, err);
	struct affine inward;

	if (!places || !affine_invert(&shape->pose.world, &inward))
		return places;
	for (size_t i = 0; i < count && !error_failed(err); i++) {
		const struct vec3 place = affine_point(&inward, nodes[i]->pose.world.origin);

		if (vec3_length(place) <= SCHEMA_LARGEST)
			vec3_store_floats(places + 3 * i, place);
		else
			error_set(err, "\"%.60s\" is too far from it", nodes[i]->name);
	}
	return places;
}

/* A list of radii is spread evenly over the points, and round a closed curve. */
static double
radius_at(const struct thing *curve, double share)
{
	const struct array *radii = thing_array(curve, KEY_RADIUS);

	if (radii->count < 2)
		return radii->count > 0 ? radii->reals[0] : FORM_CURVE_RADIUS;
	const size_t spans = radii->count - !thing_int(curve, KEY_CLOSED);
	const double place = share * (double)spans, part = place - floor(place);
	const size_t first = (size_t)place;
	return radii->reals[first % radii->count] * (1 - part) +
	       radii->reals[(first + 1) % radii->count] * part;
}

/* Straight spans meet at corners, so each is a tube of its own. */
static bool
add_rods(struct mesh_buffer *buffer, const struct tube *line, size_t steps, struct error *err)
{
	struct tube rod = {line->rings, steps + 1, line->sides, TUBE_ROUND, true};

	for (; rod.rings + 1 < line->rings + line->count; rod.rings += steps) {
		struct tube_ring *end = rod.rings + steps;
		const struct tube_ring next = *end;

		end->tangent = end[-1].tangent;
		end->across = end[-1].across;
		if (!tube_add(buffer, &rod, err))
			return false;
		*end = next;
	}
	return true;
}

static bool
add_curve(struct mesh_buffer *buffer, const struct thing *curve, const struct bspline *wish,
          const float *points, struct error *err)
{
	const size_t steps = (size_t)thing_int(curve, KEY_STEPS);
	struct tube tube = {.sides = CURVE_SIDES,
	                    .ends = wish->closed ? TUBE_JOINED : TUBE_ROUND,
	                    .is_wrapped = true};
	struct tube rest = tube;

	if (form_trace_line(&tube, wish, points, steps, err) &&
	    form_trace_line(&rest, wish, thing_reals(curve, KEY_POINTS), steps, err)) {
		tube_steady_frames(&tube, &rest);
		for (size_t i = 0; i < tube.count; i++)
			tube.rings[i].radius = radius_at(curve, tube.rings[i].v);
		if (wish->degree == 1)
			add_rods(buffer, &tube, steps, err);
		else
			tube_add(buffer, &tube, err);
	}
	free(tube.rings);
	free(rest.rings);
	return !error_failed(err);
}

/* A part of a surface that is smooth all over, in spans. */
struct panel {
	size_t left, bottom, width, height;
};

/* An edge may shrink to a point or be a crease, so normals are taken a hair inside. */
static struct surface_point
sample_surface(const struct bspline *spline, struct panel panel, double right, double up)
{
	const double hair = 1e-4, left = (double)panel.left, bottom = (double)panel.bottom;
	const struct bspline_place inside =
		bspline_at(spline, left + clamp(right, hair, (double)panel.width - hair),
	                   bottom + clamp(up, hair, (double)panel.height - hair));

	return (struct surface_point){
		bspline_at(spline, left + right, bottom + up).point,
		vec3_unit(vec3_cross(inside.along, inside.across), vec3(0, 0, 0)),
		(left + right) / (double)bspline_spans(spline),
		(bottom + up) / (double)(spline->rows - 1)};
}

/* No triangle is left out for having no area, as it may have some in another pose. */
static bool
add_panel(struct mesh_buffer *buffer, const struct bspline *spline, struct panel panel,
          size_t steps, struct error *err)
{
	const size_t width = panel.width * steps + 1, height = panel.height * steps + 1;
	const size_t first = buffer->vertices.count / 3;

	if (!mesh_buffer_make_room(buffer, width * height, 2 * width * height, err))
		return false;
	for (size_t row = 0; row < height; row++)
		for (size_t column = 0; column < width; column++) {
			const uint32_t here = (uint32_t)(first + row * width + column);
			const uint32_t below = here - (uint32_t)width;

			mesh_buffer_put_point(buffer, sample_surface(spline, panel,
			                                             (double)column / (double)steps,
			                                             (double)row / (double)steps));
			if (row > 0 && column > 0) {
				mesh_buffer_put_face(buffer, below - 1, below, here);
				mesh_buffer_put_face(buffer, below - 1, here, here - 1);
			}
		}
	return true;
}

static bool
add_surface(struct mesh_buffer *buffer, const struct thing *surface, const struct bspline *wish,
            const float *points, struct error *err)
{
	const size_t steps = (size_t)thing_int(surface, KEY_STEPS);
	const size_t width = bspline_spans(wish), height = wish->rows - 1;
	const size_t side = steps + (wish->degree == 1);
	struct bspline spline = *wish;

	if (!tube_check_size((double)(width * side + 1) * (double)(height * side + 1), err))
		return false;
	if (bspline_fit(&spline, points, err) && spline.degree > 1)
		add_panel(buffer, &spline, (struct panel){0, 0, width, height}, steps, err);
	for (size_t i = 0; spline.degree == 1 && i < width * height && !error_failed(err); i++)
		add_panel(buffer, &spline, (struct panel){i % width, i / width, 1, 1}, steps, err);
	bspline_free(&spline);
	return !error_failed(err);
}

bool
form_spline(struct mesh_buffer *buffer, const struct thing *shape, enum form_pose pose,
            struct error *err)
{
	const bool is_curve = shape->kind == KIND_CURVE;
	const size_t count = thing_array(shape, KEY_POINTS)->count / 3;
	const size_t columns = is_curve ? count : (size_t)thing_int(shape, KEY_COLUMNS);
	const struct bspline wish = {.columns = columns,
	                             .rows = count / columns,
	                             .degree = thing_int(shape, KEY_DEGREE),
	                             .closed = thing_int(shape, KEY_CLOSED),
	                             .interpolates = thing_int(shape, KEY_INTERPOLATE)};
	float *places = pose == FORM_NOW ? form_node_places(shape, err) : NULL;

	if (!error_failed(err))
		(is_curve ? add_curve
		          : add_surface)(buffer, shape, &wish,
		                         places ? places : thing_reals(shape, KEY_POINTS), err);
	free(places);
	return !error_failed(err);
}

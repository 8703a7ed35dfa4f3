#include "geom/tube.h"

#include <assert.h>

/* Where the sides of a tube are, round its tangent. */
struct section {
	double cosines[TUBE_MOST_SIDES + 1], sines[TUBE_MOST_SIDES + 1];
	uint32_t width; /* vertices in a ring */
};

bool
tube_check_size(double vertices, struct error *err)
{
	return vertices <= TUBE_MOST_VERTICES ||
	       error_set(err, "it would have over %d vertices, which is the limit",
	                 TUBE_MOST_VERTICES);
}

static void
cut_section(struct section *section, const struct tube *tube)
{
	const double cosine = cos(2 * M_PI / tube->sides), sine = sin(2 * M_PI / tube->sides);
	double *x = section->cosines, *y = section->sines;

	x[0] = x[tube->sides] = 1;
	y[0] = y[tube->sides] = 0;
	for (int i = 1; i < tube->sides; i++) {
		x[i] = x[i - 1] * cosine - y[i - 1] * sine;
		y[i] = y[i - 1] * cosine + x[i - 1] * sine;
	}
	section->width = (uint32_t)tube->sides + tube->is_wrapped;
}

/* A circle on a ring's ball. `lean` is the sine of its latitude, toward the tangent. */
static void
add_circle(struct mesh_buffer *buffer, const struct tube *tube, const struct section *section,
           const struct tube_ring *ring, double lean)
{
	const struct vec3 axial = vec3_scale(ring->tangent, lean);
	const struct vec3 x = vec3_scale(ring->across, sqrt(1 - lean * lean));
	const struct vec3 y = vec3_cross(ring->tangent, x);

	for (uint32_t i = 0; i < section->width; i++) {
		const struct vec3 normal =
			vec3_step(vec3_step(axial, x, section->cosines[i]), y, section->sines[i]);

		mesh_buffer_put_point(buffer,
		                      (struct surface_point){
					      vec3_step(ring->centre, normal, ring->radius), normal,
					      tube->is_wrapped ? (double)i / tube->sides : ring->u,
					      ring->v});
	}
}

/* The skin touches a ball ahead of its middle where the tube narrows. */
static double
lean_at(const struct tube *tube, size_t index)
{
	const bool is_first = index == 0, is_last = index + 1 == tube->count;
	const bool wraps = tube->ends == TUBE_JOINED && (is_first || is_last);
	const struct tube_ring *ring = &tube->rings[index];
	const struct tube_ring *before = wraps ? &tube->rings[tube->count - 2] : ring - !is_first,
			       *after = wraps ? &tube->rings[1] : ring + !is_last;

	if (before->radius == after->radius)
		return 0;
	const double run = vec3_distance(before->centre, after->centre);
	return run > 0 ? clamp((before->radius - after->radius) / run, -0.95, 0.95) : 0;
}

/* A circle of a round end, a share of the way from the tube to the pole at -1 or 1. */
static double
lean_on_end(double lean, double pole, double share)
{
	return share == 1 ? pole : sin(asin(lean) * (1 - share) + pole * M_PI / 2 * share);
}

static void
add_circles(struct mesh_buffer *buffer, const struct tube *tube, const struct section *section,
            int end_circles)
{
	const size_t last = tube->count - 1;

	for (int i = end_circles; i > 0; i--)
		add_circle(buffer, tube, section, &tube->rings[0],
		           lean_on_end(lean_at(tube, 0), -1, (double)i / end_circles));
	for (size_t i = 0; i <= last; i++)
		add_circle(buffer, tube, section, &tube->rings[i], lean_at(tube, i));
	for (int i = 1; i <= end_circles; i++)
		add_circle(buffer, tube, section, &tube->rings[last],
		           lean_on_end(lean_at(tube, last), 1, (double)i / end_circles));
}

static void
join_circles(struct mesh_buffer *buffer, const struct tube *tube, uint32_t first, uint32_t width,
             size_t circles)
{
	const bool has_poles = tube->ends == TUBE_ROUND;

	for (size_t band = 0; band + 1 < circles; band++, first += width)
		for (uint32_t side = 0; side < (uint32_t)tube->sides; side++) {
			const uint32_t a = first + side, b = side + 1 < width ? a + 1 : first;

			if (!(has_poles && band == 0))
				mesh_buffer_put_face(buffer, a, b, b + width);
			if (!(has_poles && band + 2 == circles))
				mesh_buffer_put_face(buffer, a, b + width, a + width);
		}
}

bool
tube_add(struct mesh_buffer *buffer, const struct tube *tube, struct error *err)
{
	assert(tube->count >= 2 && tube->sides >= 3 && tube->sides <= TUBE_MOST_SIDES);
	const int end_circles = tube->ends == TUBE_ROUND ? (tube->sides + 3) / 4 : 0;
	const size_t first = buffer->vertices.count / 3;
	const size_t circles = tube->count + 2 * (size_t)end_circles;
	struct section section;

	cut_section(&section, tube);
	if (!tube_check_size((double)(first + circles * section.width), err) ||
	    !mesh_buffer_make_room(buffer, circles * section.width,
	                           2 * circles * (size_t)tube->sides, err))
		return false;
	add_circles(buffer, tube, &section, end_circles);
	join_circles(buffer, tube, (uint32_t)first, section.width, circles);
	return true;
}

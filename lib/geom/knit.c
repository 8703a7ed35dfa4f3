/*
 * A course is a wave that swings back on itself, and dips behind the cloth at each crest and
 * trough (Crane, "A simple parametric model of plain-knit yarns"). So the legs of the loops show
 * on the face as Vs, and their heads on the back as ridges. The numbers leave the most room for
 * yarn.
 */
#include "geom/knit.h"

/* The shape of a stitch, in wales across and courses up. */
#define SWING 0.236
#define RISE 0.836

/* The height of a course at the natural gauge, its depth, and the yarn's radius, in wales. */
#define COURSE 0.66
#define DEPTH 0.2
#define YARN 0.138

/* The share by which it is thinner where loops press on each other, and thicker between. */
#define SQUEEZE 0.14

/* How far the yarn goes beyond the last wale as it turns into the next course, in wales. */
#define SELVEDGE 0.3

/* The turns that the plies make in a stitch. */
#define TWIST 2.6

static const struct detail {
	double most_stitches;
	size_t rings;
	int sides;
	bool is_plied;
} details[] = {{4096, 28, 5, true}, {32768, 16, 6, false}, {INFINITY, 10, 4, false}};

/* A place on the yarn: in wales from the left, courses from the bottom, and out of the face. */
struct spot {
	double wale, course, lift;
	double girth; /* over the mean */
};

/* `along` is in wales, and is whole between two stitches. */
static struct spot
spot_in_course(double along)
{
	const double angle = 2 * M_PI * along;

	return (struct spot){along + SWING * sin(2 * angle), -RISE * cos(angle), -cos(2 * angle),
	                     1 + SQUEEZE * cos(4 * angle)};
}

static struct spot
spot_in_turn(double edge, double outward, double share)
{
	return (struct spot){edge + outward * SELVEDGE * sin(M_PI * share),
	                     (1 - cos(M_PI * share)) / 2 - RISE, -1, 1 + SQUEEZE};
}

static double
wales_across(const struct knit *knit)
{
	return (double)knit->wales + 2 * SELVEDGE;
}

static double
courses_up(const struct knit *knit)
{
	return (double)knit->courses - 1 + 2 * RISE;
}

/* The wale of the largest natural stitch that fits in one of these. */
static double
gauge_of(const struct knit *knit)
{
	return fmin(knit->width / wales_across(knit), knit->height / courses_up(knit) / COURSE);
}

/* Its `across` is left as the sheet's normal. */
static struct tube_ring
ring_at(const struct knit *knit, struct spot spot, size_t course)
{
	const double right = (spot.wale + SELVEDGE) / wales_across(knit);
	const double up = ((double)course + spot.course + RISE) / courses_up(knit);
	const struct bspline_place place =
		bspline_at(knit->sheet, right * (double)(knit->sheet->columns - 1),
	                   (1 - up) * (double)(knit->sheet->rows - 1));
	const struct vec3 normal = vec3_unit(vec3_cross(place.across, place.along), vec3(0, 0, 1));
	const double wales = (double)knit->wales, gauge = gauge_of(knit);

	return (struct tube_ring){
		.centre = vec3_step(place.point, normal, spot.lift * DEPTH * gauge),
		.across = normal,
		.radius = YARN * spot.girth * gauge,
		.u = (clamp(floor(spot.wale), 0, wales - 1) + 0.5) / wales,
		.v = ((double)course + 0.5) / (double)knit->courses,
	};
}

static size_t
turn_rings(size_t stitch_rings)
{
	return stitch_rings / 4;
}

static void
knit_course(struct tube *yarn, const struct knit *knit, size_t course, size_t stitch_rings)
{
	const size_t steps = knit->wales * stitch_rings, turn = turn_rings(stitch_rings);
	const bool goes_left = course % 2;

	for (size_t i = 0; i <= steps; i++) {
		const double along = (double)(goes_left ? steps - i : i) / (double)stitch_rings;

		yarn->rings[yarn->count++] = ring_at(knit, spot_in_course(along), course);
	}
	for (size_t i = 1; i <= turn && course + 1 < knit->courses; i++) {
		const struct spot spot =
			spot_in_turn(goes_left ? 0 : (double)knit->wales, goes_left ? -1 : 1,
		                     (double)i / (double)(turn + 1));

		yarn->rings[yarn->count++] = ring_at(knit, spot, course);
	}
}

static size_t
most_rings(const struct knit *knit, size_t stitch_rings)
{
	return knit->courses * (knit->wales * stitch_rings + 1 + turn_rings(stitch_rings));
}

/* Frames come from the sheet and are not carried along, or a fold would twist all yarn after it. */
bool
knit_yarn(struct tube *yarn, const struct knit *knit, size_t stitch_rings, struct error *err)
{
	*yarn = (struct tube){
		.rings = memory_new(most_rings(knit, stitch_rings), sizeof *yarn->rings, err),
		.ends = TUBE_ROUND};
	if (!yarn->rings)
		return false;
	for (size_t course = 0; course < knit->courses; course++)
		knit_course(yarn, knit, course, stitch_rings);
	tube_find_tangents(yarn);
	for (size_t i = 0; i < yarn->count; i++)
		yarn->rings[i].across = vec3_across(yarn->rings[i].tangent, yarn->rings[i].across);
	return true;
}

bool
knit_add(struct mesh_buffer *buffer, const struct knit *knit, struct error *err)
{
	const double stitches = (double)knit->wales * (double)knit->courses;
	const struct detail *detail = details;
	struct tube yarn = {0};

	while (stitches > detail->most_stitches)
		detail++;
	if (tube_check_size((double)most_rings(knit, detail->rings) * detail->sides, err) &&
	    knit_yarn(&yarn, knit, detail->rings, err)) {
		yarn.sides = detail->sides;
		if (detail->is_plied)
			tube_add_plies(buffer, &yarn,
			               TWIST * (double)yarn.count / (double)detail->rings, err);
		else
			tube_add(buffer, &yarn, err);
	}
	free(yarn.rings);
	return !error_failed(err);
}

/* An area is a rectangle. Any other lamp is a disc that turns to face whatever it lights. */
#include "math/lanes_angle.h"
#include "math/lanes_search.h"
#include "path/sources.h"
#include "shot/beam.h"

/* A lamp as seen from some points. */
struct prospect {
	struct lanes3 toward; /* its middle */
	floats distance;
	floats strength; /* the factor on its colour, for a white surface that faces it */
};

static struct prospect
prospect_of(const struct lamp *lamp, struct lanes3 origin)
{
	if (lamp->type == LIGHT_SUN)
		return (struct prospect){lanes3_of(lamp->back), lanes_of(FAR), lanes_of(1)};

	const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), origin);
	const floats square = lanes_clamp(lanes3_dot(way, way), 1e-18f, FAR * FAR),
		     distance = lanes_sqrt(square);
	const struct lanes3 toward = lanes3_scale(way, 1 / distance);
	const floats cosine = lanes3_dot(toward, lanes3_of(lamp->back));

	return (struct prospect){toward, distance, lamp_strength(lamp, cosine, square)};
}

/* One less the cosine of a disc's angular radius, in a form that keeps its digits. */
static floats
sag_of(const struct lamp *lamp, const struct prospect *prospect)
{
	const floats tangent =
		lamp->type == LIGHT_SUN
			? lanes_of(lamp->radius)
			: lanes_min(lamp->radius / prospect->distance, lanes_of(1e6f));
	const floats secant = lanes_sqrt(1 + tangent * tangent);

	return tangent * tangent / (secant * (1 + secant));
}

static struct offer
offer_disc(const struct lamp *lamp, const struct prospect *prospect, struct pair at)
{
	const struct basis basis = basis_around(prospect->toward);
	const floats sag = sag_of(lamp, prospect), drop = sag * at.v,
		     ring = lanes_sqrt(drop * (2 - drop));

	return (struct offer){
		basis_out(&basis, (struct lanes3){ring * lanes_cos(at.u), ring * lanes_sin(at.u),
	                                          1 - drop}),
		prospect->distance * 0.9999f,
		lanes3_scale(lanes3_of(lamp->color), prospect->strength * 2 * PI_FLOAT / (2 - sag)),
		2 * PI_FLOAT * sag};
}

static floats
spread_of_rectangle(const struct lamp *lamp, struct lanes3 direction, floats distance)
{
	return lamp_area(lamp) *
	       lanes_max(lanes3_dot(direction, lanes3_of(lamp->back)), lanes_of(0)) /
	       (distance * distance + 1e-30f);
}

static struct offer
offer_rectangle(const struct lamp *lamp, struct lanes3 origin, struct pair at)
{
	const struct lanes3 way =
		lanes3_step(lanes3_step(lanes3_sub(lanes3_of(lamp->position), origin),
	                                lanes3_of(lamp->sides[0]), 2 * at.u - 1),
	                    lanes3_of(lamp->sides[1]), 2 * at.v - 1);
	const struct lanes3 direction = lanes3_unit(way);
	const floats distance = lanes3_dot(way, direction),
		     spread = spread_of_rectangle(lamp, direction, distance);

	return (struct offer){direction, distance * 0.9999f,
	                      lanes3_scale(lanes3_of(lamp->color), spread), spread};
}

/* A lamp behind the surface may still reach it, by its edge or through glass. */
static floats
weight_of(const struct lamp *lamp, const struct prospect *prospect, struct lanes3 normal)
{
	return lamp->brightness * prospect->strength *
	       lanes_max(lanes3_dot(prospect->toward, normal), lanes_of(0.1f));
}

static struct offer
offer_one(const struct lamp *lamp, const struct prospect *prospect, struct lanes3 origin,
          struct pair at)
{
	return lamp->type == LIGHT_AREA ? offer_rectangle(lamp, origin, at)
	                                : offer_disc(lamp, prospect, at);
}

void
offer_lamp(struct offer *offer, const struct lighting *lighting, const struct lanes3 *origin,
           const struct lanes3 *normal, const struct pair *at)
{
	const struct lamp *const lamps = lighting->lamps.items;
	floats total = {0}, sum = {0};

	for (size_t i = 0; i < lighting->lamps.count; i++) {
		const struct prospect prospect = prospect_of(&lamps[i], *origin);

		if (lighting->lamps.count == 1) {
			*offer = offer_one(lamps, &prospect, *origin, *at);
			return;
		}
		total += weight_of(&lamps[i], &prospect, *normal);
	}
	const floats mark = at->u * total;
	*offer = (struct offer){0};
	for (size_t i = 0; i < lighting->lamps.count; i++) {
		const struct prospect prospect = prospect_of(&lamps[i], *origin);
		const floats weight = weight_of(&lamps[i], &prospect, *normal);
		const ints chosen = (mark >= sum) & (mark < sum + weight);

		if (lanes_any(chosen)) {
			const struct offer own = offer_one(
				&lamps[i], &prospect, *origin,
				(struct pair){lanes_clamp((mark - sum) / weight, 0, ALMOST_ONE),
			                      at->v});

			offer->direction = lanes3_select(chosen, own.direction, offer->direction);
			offer->distance = lanes_select(chosen, own.distance, offer->distance);
			offer->light = lanes3_select(
				chosen, lanes3_scale(own.light, total / weight), offer->light);
			offer->spread = lanes_select(chosen, own.spread, offer->spread);
		}
		sum += weight;
	}
}

/* Each of these gives the factor on the lamp's colour. */
static floats
meet_disc(const struct lamp *lamp, const struct rays *rays, floats distance, floats density)
{
	const struct prospect prospect = prospect_of(lamp, rays->origin);
	const struct lanes3 miss = lanes3_sub(rays->direction, prospect.toward);
	const floats sag = sag_of(lamp, &prospect);

	return lanes_keep((lanes3_dot(miss, miss) < 2 * sag) &
	                          (prospect.distance * 0.9999f <= distance),
	                  prospect.strength / (sag * (2 - sag)) *
	                          (1 - aimed_share(density * 2 * PI_FLOAT * sag)));
}

static floats
meet_rectangle(const struct lamp *lamp, const struct rays *rays, floats distance, floats density)
{
	const struct lanes3 from = lanes3_sub(rays->origin, lanes3_of(lamp->position)),
			    back = lanes3_of(lamp->back);
	const floats along = -lanes3_dot(from, back) / lanes3_dot(rays->direction, back);
	const struct lanes3 point = lanes3_step(from, rays->direction, along);
	ints within = (along > 0) & (along * 0.9999f <= distance);

	for (int i = 0; i < 2; i++) {
		const struct lanes3 side = lanes3_of(lamp->sides[i]);

		within &= lanes_abs(lanes3_dot(point, side)) <= lanes3_dot(side, side);
	}
	return lanes_keep(within, 1 - aimed_share(density * spread_of_rectangle(
								    lamp, rays->direction, along)));
}

struct lanes3
lamps_met(const struct lighting *lighting, const struct rays *rays, const floats *distance,
          const floats *density)
{
	struct lanes3 sum = {0};

	for (size_t i = 0; i < lighting->lamps.count; i++) {
		const struct lamp *lamp = &lighting->lamps.items[i];

		if (lamp->type == LIGHT_AREA)
			sum = lanes3_step(sum, lanes3_of(lamp->color),
			                  meet_rectangle(lamp, rays, *distance, *density));
		else if (lamp->radius > 0)
			sum = lanes3_step(sum, lanes3_of(lamp->color),
			                  meet_disc(lamp, rays, *distance, *density));
	}
	return sum;
}

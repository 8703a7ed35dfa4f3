#include "soft/breeze.h"

#include "math/lanes3.h"
#include "math/lanes_angle.h"

/* Gusts are looked up in a table, if it can have so many entries to each of their periods. */
enum { GUSTS = 64, GUSTS_A_PERIOD = 32 };

static floats
load_some(const float *from, size_t left)
{
	floats x = lanes_of(from[0]);

	if (left >= LANES)
		return lanes_load(from);
	memcpy(&x, from, left * sizeof *from);
	return x;
}

static void
add_some(float *to, size_t left, floats x)
{
	x += load_some(to, left);
	if (left >= LANES)
		lanes_store(to, x);
	else
		memcpy(to, &x, left * sizeof *to);
}

static struct lanes3
places_at(const struct breeze *breeze, size_t i)
{
	const size_t left = breeze->count - i;

	return (struct lanes3){load_some(breeze->x + i, left), load_some(breeze->y + i, left),
	                       load_some(breeze->z + i, left)};
}

static void
blow(const struct breeze *breeze, size_t i, struct lanes3 velocity)
{
	add_some(breeze->u + i, breeze->count - i, velocity.x);
	add_some(breeze->v + i, breeze->count - i, velocity.y);
	add_some(breeze->w + i, breeze->count - i, velocity.z);
}

/* The swell of a wind, at even steps along it. */
struct gusts {
	float first, fineness; /* which is 0 if the points are too far apart for a table */
	float swells[GUSTS + 2];
};

static void
tabulate(struct gusts *gusts, const struct wind *wind, double time, const struct breeze *breeze)
{
	const struct vec3 along = vec3_unit(wind->velocity, vec3(1, 0, 0));
	floats least = lanes_of(INFINITY), most = -least;

	for (size_t i = 0; i < breeze->count; i += LANES) {
		least = lanes_min(lanes3_dot(places_at(breeze, i), lanes3_of_vector(along)), least);
		most = lanes_max(lanes3_dot(places_at(breeze, i), lanes3_of_vector(along)), most);
	}
	for (int i = 1; i < LANES; i++) {
		least[0] = fminf(least[0], least[i]);
		most[0] = fmaxf(most[0], most[i]);
	}
	const double step = fmax(most[0] - least[0], 1e-6) / GUSTS;

	*gusts = (struct gusts){.first = least[0]};
	if (!(step * GUSTS_A_PERIOD <= vec3_length(wind->velocity) * wind->period))
		return;
	gusts->fineness = (float)(1 / step);
	for (int i = 0; i < GUSTS + 2; i++)
		gusts->swells[i] =
			(float)wind_gust(wind, vec3_scale(along, least[0] + i * step), time);
}

static floats
swell_at(const struct gusts *gusts, const struct wind *wind, double time, struct lanes3 place)
{
	floats swell = {0};

	if (gusts->fineness == 0) {
		for (int i = 0; i < LANES; i++)
			swell[i] = (float)wind_gust(wind, vec3(place.x[i], place.y[i], place.z[i]),
			                            time);
		return swell;
	}
	const floats along =
		lanes3_dot(place, lanes3_of_vector(vec3_unit(wind->velocity, vec3(1, 0, 0))));
	const floats entry = lanes_clamp((along - gusts->first) * gusts->fineness, 0, GUSTS);
	const ints whole = lanes_to_int(entry);

	swell = lanes_gather(gusts->swells, whole);
	return swell +
	       (lanes_gather(gusts->swells + 1, whole) - swell) * (entry - lanes_to_float(whole));
}

static void
add_mean(const struct wind *wind, double time, const struct breeze *breeze)
{
	struct gusts gusts = {0};

	if (wind->gust > 0)
		tabulate(&gusts, wind, time, breeze);
	for (size_t i = 0; i < breeze->count; i += LANES)
		blow(breeze, i,
		     lanes3_scale(lanes3_of_vector(wind->velocity),
		                  wind->gust > 0
		                          ? 1 + swell_at(&gusts, wind, time, places_at(breeze, i))
		                          : lanes_of(1)));
}

static void
add_eddies(const struct wind *wind, double time, const struct breeze *breeze)
{
	struct eddy eddies[WIND_EDDIES];
	struct lanes3 turns[WIND_EDDIES], velocities[WIND_EDDIES];
	float phases[WIND_EDDIES];

	wind_eddies(wind, time, eddies);
	for (int k = 0; k < WIND_EDDIES; k++) {
		turns[k] = lanes3_of_vector(eddies[k].turns);
		velocities[k] = lanes3_of_vector(eddies[k].velocity);
		phases[k] = (float)fmod(eddies[k].phase, 1);
	}
	for (size_t i = 0; i < breeze->count; i += LANES) {
		const struct lanes3 place = places_at(breeze, i);
		struct lanes3 sum = {0};

		for (int k = 0; k < WIND_EDDIES; k++)
			sum = lanes3_step(sum, velocities[k],
			                  lanes_sin(lanes3_dot(turns[k], place) + phases[k]));
		blow(breeze, i, sum);
	}
}

void
SIMD(breeze_sample)(const struct air *air, double time, const struct breeze *breeze)
{
	if (breeze->count == 0)
		return;
	memset(breeze->u, 0, breeze->count * sizeof(float));
	memset(breeze->v, 0, breeze->count * sizeof(float));
	memset(breeze->w, 0, breeze->count * sizeof(float));
	for (size_t i = 0; i < air->winds.count; i++) {
		add_mean(&air->winds.items[i], time, breeze);
		if (air->winds.items[i].turbulence > 0)
			add_eddies(&air->winds.items[i], time, breeze);
	}
}

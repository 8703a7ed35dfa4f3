#include "direct/glow.h"

#include "direct/facets.h"
#include "direct/pattern.h"

enum { MOST_BEACONS = 16, MOST_SPLITS = 2 };

/* Facets, with what is known of them as a whole. Means are weighted by power. */
struct cluster {
	struct facet *facets;
	size_t count;
	double area, power;
	struct vec3 flux;           /* radiance times area */
	struct vec3 middle, normal; /* the second is short if they face many ways */
};

static double
power_of(const struct facet *facet)
{
	return facet->area * vec3_length(facet->radiance);
}

static struct cluster
cluster_of(struct facet *first, size_t count)
{
	struct cluster cluster = {.facets = first, .count = count};

	for (const struct facet *facet = first; facet < first + count; facet++) {
		cluster.area += facet->area;
		cluster.power += power_of(facet);
		cluster.flux = vec3_step(cluster.flux, facet->radiance, facet->area);
		cluster.middle = vec3_step(cluster.middle, facet->middle, power_of(facet));
		cluster.normal = vec3_step(cluster.normal, facet->normal, power_of(facet));
	}
	cluster.middle = vec3_scale(cluster.middle, 1 / cluster.power);
	cluster.normal = vec3_scale(cluster.normal, 1 / cluster.power);
	return cluster;
}

/* The mean over the surface of the product of its offsets along two directions. */
static double
moment(const struct cluster *cluster, struct vec3 a, struct vec3 b)
{
	double sum = 0;

	for (size_t i = 0; i < cluster->count; i++) {
		const struct facet *facet = &cluster->facets[i];

		for (int j = 0; j < 4; j++) {
			const struct vec3 off = vec3_sub(j < 3 ? facet->corners[j] : facet->middle,
			                                 cluster->middle);

			sum += power_of(facet) * (j < 3 ? 1 : 9) * vec3_dot(off, a) *
			       vec3_dot(off, b);
		}
	}
	return sum / (12 * cluster->power);
}

/* How far its corners lie from its middle: along `axis` either way, or if that is NULL, at all. */
static double
extent(const struct cluster *cluster, const struct vec3 *axis)
{
	double most = 0;

	for (size_t i = 0; i < 3 * cluster->count; i++) {
		const struct vec3 off =
			vec3_sub(cluster->facets[i / 3].corners[i % 3], cluster->middle);

		most = fmax(most, axis ? fabs(vec3_dot(off, *axis)) : vec3_length(off));
	}
	return most;
}

/* The direction across the normal in which it is longest. For a square, that of an edge. */
static struct vec3
long_axis(const struct cluster *cluster, struct vec3 normal)
{
	const struct vec3 *corners = cluster->facets[0].corners;
	struct vec3 edge = vec3_sub(corners[0], corners[2]);

	for (int i = 0; i < 2; i++)
		if (vec3_distance(corners[i + 1], corners[i]) < vec3_length(edge))
			edge = vec3_sub(corners[i + 1], corners[i]);

	const struct vec3 x = vec3_across(normal, edge), y = vec3_cross(normal, x);
	const double xx = moment(cluster, x, x), yy = moment(cluster, y, y);
	const double angle = atan2(2 * moment(cluster, x, y), 1.001 * xx - yy) / 2;
	return vec3_step(vec3_scale(x, cos(angle)), y, sin(angle));
}

/* What is known while one shape's lamps are fitted. */
struct fitting {
	beacons *all;
	int item;
	double faintest;
	bool is_closed; /* so no light leaves the backs of its faces */
	struct error *err;
};

static void
add_beacon(const struct fitting *fitting, const struct cluster *cluster, struct beacon beacon,
           double area)
{
	const double brightness = vec3_length(cluster->flux) / area;

	beacon.item = fitting->item;
	beacon.shown = SHOWN_IF_SHARP;
	beacon.faintest = (float)fmin(fitting->faintest / brightness, 1);
	beacon.lamp.brightness = (float)brightness;
	vec3_store_floats(beacon.lamp.color, vec3_scale(cluster->flux, 1 / area));
	vec3_store_floats(beacon.lamp.position, cluster->middle);
	(void)list_push(fitting->all, beacon, fitting->err);
}

/* Moves to the front those for which a point or a normal lies beyond `level` along an axis. */
static size_t
partition(const struct cluster *cluster, struct vec3 axis, double level, bool by_normal)
{
	size_t count = 0;

	for (size_t i = 0; i < cluster->count; i++) {
		const struct facet facet = cluster->facets[i];

		if (vec3_dot(by_normal ? facet.normal : facet.middle, axis) > level) {
			cluster->facets[i] = cluster->facets[count];
			cluster->facets[count++] = facet;
		}
	}
	return count;
}

/* A rectangle as spread out as the facets are; or if they are far from filling it, several. */
static void
fit_rectangles(const struct fitting *fitting, struct facet *first, size_t count, int splits)
{
	const struct cluster cluster = cluster_of(first, count);
	const struct vec3 normal = vec3_unit(cluster.normal, first->normal);
	const struct vec3 x = long_axis(&cluster, normal), y = vec3_cross(normal, x);
	const double length = sqrt(3 * moment(&cluster, x, x)),
		     width = sqrt(3 * moment(&cluster, y, y));
	const size_t ahead = splits > 0 && cluster.area < 0.6 * 4 * length * width
	                             ? partition(&cluster, x, vec3_dot(cluster.middle, x), false)
	                             : 0;
	struct beacon beacon = {.lamp.type = LIGHT_AREA,
	                        .rays = PATTERN_MOST,
	                        .is_two_sided = !fitting->is_closed,
	                        .standoff = (float)extent(&cluster, &normal)};

	if (ahead > 0 && ahead < count) {
		fit_rectangles(fitting, first, ahead, splits - 1);
		fit_rectangles(fitting, first + ahead, count - ahead, splits - 1);
	} else if (width > 1e-7 * length) {
		vec3_store_floats(beacon.lamp.back, vec3_negate(normal));
		vec3_store_floats(beacon.lamp.sides[0], vec3_scale(x, length));
		vec3_store_floats(beacon.lamp.sides[1], vec3_scale(y, width));

		/* The sides of a round thing are sunk until their corners meet within it. */
		struct cluster sunk = cluster;
		if (fitting->is_closed) {
			sunk.middle = vec3_step(cluster.middle, normal, -beacon.standoff);
			beacon.standoff = (float)extent(&sunk, &normal);
		}
		add_beacon(fitting, &sunk, beacon, 4 * length * width);
	}
}

static const struct facet *
strongest_facet(const struct cluster *cluster)
{
	const struct facet *best = cluster->facets;

	for (size_t i = 1; i < cluster->count; i++)
		if (power_of(&cluster->facets[i]) > 1.001 * power_of(best))
			best = &cluster->facets[i];
	return best;
}

/* Takes away, again and again, those that face much the same way as the strongest. */
static void
fit_sides(const struct fitting *fitting, struct cluster rest)
{
	while (rest.count > 0) {
		const size_t count = partition(&rest, strongest_facet(&rest)->normal, 0.5, true);

		fit_rectangles(fitting, rest.facets, count, MOST_SPLITS);
		rest.facets += count;
		rest.count -= count;
	}
}

/* Turns the normals of a closed shape outward, however it was wound or mirrored. */
static void
face_outward(const struct cluster *cluster)
{
	double volume = 0;

	for (size_t i = 0; i < cluster->count; i++)
		volume += cluster->facets[i].area *
		          vec3_dot(cluster->facets[i].normal,
		                   vec3_sub(cluster->facets[i].middle, cluster->middle));
	for (size_t i = 0; i < cluster->count && volume < 0; i++)
		cluster->facets[i].normal = vec3_negate(cluster->facets[i].normal);
}

/*
 * The penumbras of several parts overlap, and hide each other's steps. But rectangles are a poor
 * likeness of what is bent, and their highlights would give that away.
 */
static void
judge_parts(struct beacon *parts, size_t count)
{
	double longest = 0, thickest = 0;

	for (size_t i = 0; i < count; i++) {
		longest = fmax(longest, vec3_length(vec3_load_floats(parts[i].lamp.sides[0])));
		thickest = fmax(thickest, parts[i].standoff);
	}
	for (size_t i = 0; i < count; i++) {
		if (count > 1)
			parts[i].rays = PATTERN_MOST / 4;
		if (thickest > 0.15 * longest)
			parts[i].shown = SHOWN_IF_TRACED;
	}
}

static void
fit_shape(struct fitting *fitting, const facets *all)
{
	const struct cluster whole = cluster_of(all->items, all->count);
	const double radius = sqrt(whole.area / (4 * M_PI)), reach = extent(&whole, NULL);
	double thinnest = radius;

	for (int i = 0; i < 3; i++)
		thinnest = fmin(thinnest,
		                extent(&whole, &all->items[all->count * (size_t)i / 3].normal));
	fitting->is_closed = vec3_length(whole.normal) < 0.1 && thinnest > 1e-6 * reach;
	if (fitting->is_closed && reach < 1.2 * radius && thinnest > 0.7 * radius) {
		add_beacon(fitting, &whole,
		           (struct beacon){.lamp = {.type = LIGHT_POINT, .radius = (float)radius},
		                           .rays = PATTERN_MOST / 2,
		                           .is_ball = true,
		                           .standoff = (float)(1.01 * reach)},
		           whole.area);
		return;
	}
	if (fitting->is_closed)
		face_outward(&whole);

	const size_t first = fitting->all->count;
	fit_sides(fitting, whole);
	if (fitting->all->count > first)
		judge_parts(fitting->all->items + first, fitting->all->count - first);
}

/* A rough measure of the light of a whole item. */
static double
item_power(const struct shot *shot, size_t item)
{
	const double radiance =
		vec3_length(vec3_load_floats(shot->paintwork.finishes.items[item].numbers.emit));

	if (radiance == 0 || shot->items[item].shape.type == SHAPE_PLANE ||
	    shot->items[item].balls.count > 0)
		return 0;
	const struct bounds box = shape_bounds(&shot->items[item].shape, &shot->items[item].world);
	const struct vec3 size = bounds_size(box);
	return radiance * (size.x * size.y + size.y * size.z + size.z * size.x);
}

/* The strongest few of something, strongest first. */
struct ranking {
	size_t indices[MOST_BEACONS + 1];
	double powers[MOST_BEACONS + 1];
	size_t count;
};

static void
rank(struct ranking *ranking, size_t index, double power)
{
	size_t at = ranking->count;

	if (!(power > 0))
		return;

	/* Rounding must not reorder equals from one frame to the next. */
	for (; at > 0 && 1.001 * ranking->powers[at - 1] < power; at--) {
		ranking->indices[at] = ranking->indices[at - 1];
		ranking->powers[at] = ranking->powers[at - 1];
	}
	ranking->indices[at] = index;
	ranking->powers[at] = power;
	ranking->count += ranking->count < MOST_BEACONS;
}

static double
beacon_power(const struct beacon *beacon)
{
	const struct lamp *lamp = &beacon->lamp;

	return lamp->brightness * (beacon->is_ball
	                                   ? M_PI * lamp->radius * lamp->radius
	                                   : vec3_length(vec3_load_floats(lamp->sides[0])) *
	                                             vec3_length(vec3_load_floats(lamp->sides[1])));
}

/* Adds the strongest, but no part that is under a fiftieth of the best of its own shape. */
static bool
add_strongest(beacons *all, const beacons *fitted, struct error *err)
{
	struct ranking ranking = {0};

	for (size_t i = 0; i < fitted->count; i++)
		rank(&ranking, i, beacon_power(&fitted->items[i]));
	for (size_t i = 0; i < ranking.count; i++) {
		const struct beacon *beacon = &fitted->items[ranking.indices[i]];
		size_t best = 0;

		while (fitted->items[ranking.indices[best]].item != beacon->item)
			best++;
		if (50 * ranking.powers[i] > ranking.powers[best] && !list_push(all, *beacon, err))
			return false;
	}
	return true;
}

bool
glow_add_beacons(beacons *all, const struct shot *shot, double faintest, struct error *err)
{
	struct ranking items = {0};
	beacons fitted = {0};
	facets surface = {0};

	for (size_t i = 0; i < shot->paintwork.finishes.count; i++)
		rank(&items, i, item_power(shot, i));
	for (size_t i = 0; i < items.count; i++) {
		struct fitting fitting = {&fitted, (int)items.indices[i], faintest, .err = err};

		if (facets_collect(&surface, shot, fitting.item, err) && surface.count > 0)
			fit_shape(&fitting, &surface);
	}
	if (!error_failed(err))
		add_strongest(all, &fitted, err);
	list_free(&surface);
	list_free(&fitted);
	return !error_failed(err);
}

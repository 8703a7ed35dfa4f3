#include "fit/bridge.h"

#include "fit/posture.h"

struct bridge {
	const struct cloud *cloud;
	struct posture posture;
	struct sighting *row, *other;
	int *ages;             /* of the struts' points: 1 when seen, and 0 until then */
	struct spool backward; /* the rows of one shot, last first */
	struct spool rows;
};

static void
start(struct bridge *bridge)
{
	bridge->posture.has_past = false;
	for (size_t i = 0; i < bridge->posture.armature->struts.count; i++)
		bridge->ages[i] = 0;
}

/* Reads a row, and puts its missing points where the skeleton has them. */
static bool
carry(struct bridge *bridge, long at, struct error *err)
{
	const struct armature *armature = bridge->posture.armature;

	if (!cloud_read(bridge->cloud, at, 1, bridge->row, err))
		return false;
	posture_fit(&bridge->posture, bridge->row);
	for (size_t i = 0; i < armature->struts.count; i++) {
		const int point = armature->struts.items[i].point;

		if (point == NO_POINT)
			continue;
		struct sighting *sighting = &bridge->row[point];
		if (sighting->sight == SIGHT_SEEN) {
			bridge->ages[i] = 1;
			continue;
		}
		sighting->place = bridge->posture.joints[i].place;
		sighting->age = bridge->ages[i];
		bridge->ages[i] += bridge->ages[i] > 0;
	}
	return true;
}

static void
blend(struct sighting *forward, const struct sighting *backward)
{
	const double since = forward->age, until = backward->age;

	if (since + until == 0)
		return;
	const double share = since == 0 ? 1 : until == 0 ? 0 : since / (since + until);
	forward->place = vec3_mix(forward->place, backward->place, share);
	forward->sight = SIGHT_BRIDGED;
}

static void
bridge_shot(struct bridge *bridge, struct cloud_shot shot, struct error *err)
{
	const size_t width = bridge->cloud->points.count, size = width * sizeof *bridge->row;

	spool_clear(&bridge->backward);
	start(bridge);
	for (long at = shot.end; at-- > shot.first && carry(bridge, at, err);)
		cloud_add_row(bridge->cloud, &bridge->backward, bridge->row, err);
	start(bridge);
	for (long at = shot.first; at < shot.end && carry(bridge, at, err); at++) {
		if (!spool_read(&bridge->backward, (size_t)(shot.end - 1 - at) * size,
		                bridge->other, size, err))
			return;
		for (size_t i = 0; i < width; i++)
			blend(&bridge->row[i], &bridge->other[i]);
		cloud_add_row(bridge->cloud, &bridge->rows, bridge->row, err);
	}
}

bool
bridge_gaps(struct cloud *cloud, const struct armature *armature, struct error *err)
{
	struct bridge bridge = {
		.cloud = cloud,
		.row = cloud_new_rows(cloud, 1, err),
		.other = cloud_new_rows(cloud, 1, err),
		.ages = memory_new(armature->struts.count, sizeof *bridge.ages, err),
	};
	struct cloud_shot shot;

	posture_open(&bridge.posture, armature, rate_value(cloud->rate), err);
	bridge.posture.holds = true;
	for (long index = 0; cloud_shot(cloud, index, &shot, err); index++)
		bridge_shot(&bridge, shot, err);
	posture_free(&bridge.posture);
	spool_free(&bridge.backward);
	free(bridge.row);
	free(bridge.other);
	free(bridge.ages);
	return cloud_replace_rows(cloud, &bridge.rows, err);
}

#include "fit/smooth.h"

enum { MOST_REACH = 32 };

/* Noise of this share of the size, about 1 cm, is smoothed over so many seconds to each side. */
#define USUAL_NOISE 0.006
#define USUAL_REACH 0.09

#define LEAST_NOISE 3e-4 /* as a share of the size */
#define MOST_CHANGE 4.5  /* times the noise: to move a point further would blunt a real jolt */

/* The middle of the parabola that best fits so many frames to each side (Savitzky and Golay 1964).
 */
static struct vec3
parabola(const struct sighting *middle, long stride, long reach)
{
	const double peak = (double)(3 * reach * reach + 3 * reach - 1);
	struct vec3 sum = {0};
	double total = 0;

	for (long i = -reach; i <= reach; i++) {
		const double weight = peak - (double)(5 * i * i);

		if (middle[i * stride].sight == SIGHT_MISSING)
			return middle->place;
		sum = vec3_step(sum, middle[i * stride].place, weight);
		total += weight;
	}
	return vec3_scale(sum, 1 / total);
}

bool
smoother_open(struct smoother *smoother, const struct cloud *cloud, const struct spacing *spacing,
              struct error *err)
{
	const double noise = spacing->noise / spacing->size;
	const double seconds = USUAL_REACH * pow(noise / USUAL_NOISE, 0.25);
	const double reach = noise < LEAST_NOISE ? 0 : rint(seconds * rate_value(cloud->rate));

	*smoother = (struct smoother){
		.cloud = cloud, .noise = spacing->noise, .reach = (long)fmin(reach, MOST_REACH)};
	smoother->window = cloud_new_rows(cloud, 2 * smoother->reach + 1, err);
	smoother->smooth = cloud_new_rows(cloud, 1, err);
	return !error_failed(err);
}

bool
smoother_read(struct smoother *smoother, struct cloud_shot shot, long at, struct error *err)
{
	const long width = (long)smoother->cloud->points.count;
	const long room = at - shot.first < shot.end - 1 - at ? at - shot.first : shot.end - 1 - at;
	const long most = room < smoother->reach ? room : smoother->reach;

	if (!cloud_read(smoother->cloud, at - most, 2 * most + 1, smoother->window, err))
		return false;
	smoother->raw = smoother->window + most * width;
	for (long i = 0; i < width; i++) {
		smoother->smooth[i] = smoother->raw[i];
		for (long reach = most; reach > 1; reach /= 2) {
			const struct vec3 place = parabola(&smoother->raw[i], width, reach);

			if (vec3_distance(place, smoother->raw[i].place) <
			    MOST_CHANGE * smoother->noise) {
				smoother->smooth[i].place = place;
				break;
			}
		}
	}
	return true;
}

void
smoother_free(struct smoother *smoother)
{
	free(smoother->window);
	free(smoother->smooth);
	*smoother = (struct smoother){0};
}

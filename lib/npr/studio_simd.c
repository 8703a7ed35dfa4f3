#include "math/lanes_angle.h"
#include "npr/chance.h"
#include "npr/studio.h"
#include "plane/sample.h"

enum { WAVES = 6 };

/* Of the longest, in pixels at a scale of 1. */
#define WAVELENGTH 110.0f

struct wavering {
	const struct subject *subject;
	struct {
		float across, down, phase; /* in turns */
	} waves[WAVES];
};

static void
waver_row(const void *context, int y)
{
	const struct wavering *job = context;
	const struct subject *subject = job->subject;

	for (int x = 0; x < subject->width; x += LANES) {
		floats place[] = {lanes_centres(x), lanes_of((float)y + 0.5f)};

		for (int i = 0; i < WAVES; i++)
			place[i % 2] +=
				0.4f * subject->boil *
				lanes_sin(lanes_centres(x) * job->waves[i].across +
			                  ((float)y * job->waves[i].down + job->waves[i].phase));
		const struct taps taps = plane_taps(subject->canvas, place[0], place[1]);

		for (int c = 0; c < 3 + subject->is_transparent; c++)
			plane_store(&subject->scratch[c], x, y,
			            plane_gather(&subject->canvas[c], &taps));
	}
}

void
SIMD(studio_waver)(struct subject *subject)
{
	struct wavering job = {.subject = subject};

	for (uint32_t i = 0; i < WAVES; i++) {
		const uint32_t seed = chance_seed((uint32_t)subject->drawing, i);
		const float angle = PI_FLOAT * chance_share(seed, 0),
			    fineness = (1 + 0.5f * (float)i) / (WAVELENGTH * subject->scale);

		job.waves[i].across = fineness * cosf(angle);
		job.waves[i].down = fineness * sinf(angle);
		job.waves[i].phase = chance_share(seed, 1);
	}
	planes_pad(subject->canvas, 3 + subject->is_transparent);
	each_row(subject->threads, subject->height, waver_row, &job);
	for (int c = 0; c < 3 + subject->is_transparent; c++)
		plane_swap(&subject->canvas[c], &subject->scratch[c]);
}

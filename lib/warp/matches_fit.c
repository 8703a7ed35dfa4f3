/* The two cameras that matched points call for. */
#include <string.h>

#include "geom/camera.h"
#include "math/descent.h"
#include "warp/matches.h"

/* As shares of a picture's height: a usual miss, and one that is warned of. */
#define USUAL_MISS 0.002
#define BAD_MISS 0.012

/* Beyond so many bad matches, one warning does for all. */
enum { MOST_WARNINGS = 8 };

/* The cameras' turns are from axes in which the second is along x. The last two are logarithms. */
enum { FIRST_YAW, FIRST_ROLL, SECOND_PITCH, SECOND_YAW, SECOND_ROLL, LENS, ZOOM, UNKNOWNS };

/* What is thought likely, where the matches leave a choice. */
enum { PRIORS = 4 };

struct fitting {
	const struct projector *pair;
	const warp_matches *matches;
	bool knows_fov;
	double leniency; /* a miss of so many usual ones counts half */
};

static void
turn_cameras(struct projector turned[2], const struct projector pair[2], const double *unknowns)
{
	for (int i = 0; i < 2; i++) {
		struct camera camera = pair[i].camera;

		camera.rotation = quat_mul(
			quat_from_spin(vec3(i ? unknowns[SECOND_PITCH] : 0,
		                            unknowns[i ? SECOND_YAW : FIRST_YAW], 0)),
			quat_from_spin(vec3(0, 0, unknowns[i ? SECOND_ROLL : FIRST_ROLL])));
		camera.fov =
			fov_from_tangent(fov_tangent(camera.fov) *
		                         exp(clamp(unknowns[LENS] + i * unknowns[ZOOM], -3, 3)));
		turned[i] = projector_make(&camera, pair[i].width, pair[i].height);
	}
}

/* In usual misses: how far two rays are from lying in a plane with x, and from meeting in front. */
static void
miss_by(double misses[2], const struct projector turned[2], const struct warp_match *match)
{
	const struct vec3 a = vec3_unit(projector_sightline(&turned[0], match->places[0][0],
	                                                    match->places[0][1])
	                                        .step,
	                                vec3(0, 0, -1)),
			  b = vec3_unit(projector_sightline(&turned[1], match->places[1][0],
	                                                    match->places[1][1])
	                                        .step,
	                                vec3(0, 0, -1));
	const double usual = USUAL_MISS * sqrt(turned[0].pixel * turned[0].height *
	                                       turned[1].pixel * turned[1].height);

	misses[0] = vec3_cross(a, b).x / sqrt(1 - (a.x * a.x + b.x * b.x) / 2 + 1e-9) / usual;
	misses[1] = fmin(a.x - b.x, 0) / usual;
}

static void
measure(double *misses, const double *unknowns, const void *context)
{
	const struct fitting *job = context;
	struct projector turned[2];

	turn_cameras(turned, job->pair, unknowns);
	for (size_t i = 0; i < job->matches->count; i++, misses += 2) {
		miss_by(misses, turned, &job->matches->items[i]);
		for (int k = 0; k < 2; k++)
			misses[k] = copysign(job->leniency *
			                             sqrt(log1p(pow(misses[k] / job->leniency, 2))),
			                     misses[k]);
	}
	misses[0] = unknowns[LENS] * (job->knows_fov ? 1e4 : 1);
	misses[1] = unknowns[ZOOM] * (job->knows_fov ? 1e4 : 5);
	misses[2] = unknowns[FIRST_YAW];
	misses[3] = unknowns[SECOND_YAW];
}

/* The second camera may be to any side. It is taken to be on the right unless another is clearly
 * better. */
static bool
find_best(double best[UNKNOWNS], struct fitting job, struct error *err)
{
	const struct descent descent = {UNKNOWNS, 2 * job.matches->count + PRIORS, measure, &job};
	double least = INFINITY;

	for (int start = 0; start < 8 && !error_failed(err); start++) {
		const double roll = start % 4 * M_PI / 2, toe = start < 4 ? 0 : 0.25;
		double unknowns[UNKNOWNS] = {[FIRST_YAW] = -toe,
		                             [SECOND_YAW] = toe,
		                             [FIRST_ROLL] = roll,
		                             [SECOND_ROLL] = roll};

		job.leniency = 10;
		descent_run(&descent, unknowns, err);
		job.leniency = 1;
		const double cost = descent_run(&descent, unknowns, err) *
		                    (cos(unknowns[FIRST_ROLL]) > 0.7 ? 1 : 1.3);

		if (cost < least) {
			least = cost;
			memcpy(best, unknowns, sizeof unknowns);
		}
	}
	return !error_failed(err);
}

static bool
judge(const struct projector turned[2], const warp_matches *matches, const char *path,
      struct error *err)
{
	size_t bad = 0;

	for (int pass = 0; pass < 2; pass++) {
		for (const struct warp_match *match = matches->items;
		     match < matches->items + matches->count; match++) {
			double misses[2];

			miss_by(misses, turned, match);
			const double miss = hypot(misses[0], misses[1]) * USUAL_MISS;

			bad += pass == 0 && miss > BAD_MISS;
			if (pass == 1 && miss > BAD_MISS && bad <= MOST_WARNINGS)
				error_warn(err, (struct location){path, match->line},
				           "this match is %.0f pixels off, and counts for little",
				           miss * turned->height);
		}
		if (3 * bad > matches->count)
			return error_at(
				err, ((struct location){.file = path}),
				"no two cameras fit these matches: %zu of the %zu are far off", bad,
				matches->count);
	}
	if (bad > MOST_WARNINGS)
		error_warn(err, (struct location){.file = path},
		           "%zu matches are far off, and count for little", bad);
	return true;
}

bool
matches_fit_cameras(struct projector pair[2], const warp_matches *matches, bool knows_fov,
                    const char *path, struct error *err)
{
	const double baseline = vec3_distance(pair[0].camera.position, pair[1].camera.position);
	double unknowns[UNKNOWNS] = {0};
	struct projector turned[2];

	if (!find_best(unknowns, (struct fitting){pair, matches, knows_fov, 1}, err))
		return false;
	turn_cameras(turned, pair, unknowns);
	const struct quat back =
		quat_mul(pair->camera.rotation, quat_inverse(turned->camera.rotation));
	const struct vec3 origin = pair->camera.position;

	for (int i = 0; i < 2; i++) {
		struct camera camera = turned[i].camera;

		camera.position = vec3_add(origin, quat_rotate(back, vec3(i * baseline, 0, 0)));
		camera.rotation = quat_mul(back, camera.rotation);
		pair[i] = projector_make(&camera, pair[i].width, pair[i].height);
	}
	return judge(turned, matches, path, err);
}

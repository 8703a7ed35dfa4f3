#include "warp/morph.h"

#include "geom/camera.h"
#include "plane/channels.h"
#include "stereo/match.h"
#include "warp/transfer.h"

/* The most that prewarping may enlarge a picture's sides. */
#define MOST_GROWTH 3.0

/* Cameras that face square to the line between the two, each shifted to hold its own picture. */
static bool
make_parallel(struct projector parallel[2], const struct reference pair[2], struct error *err)
{
	const struct projector *a = &pair[0].projector, *b = &pair[1].projector;
	const struct vec3 right = vec3_unit(vec3_sub(b->camera.position, a->camera.position),
	                                    vec3(0, 0, 0)),
			  back = vec3_unit(vec3_reject(vec3_add(a->back, b->back), right),
	                                   vec3(0, 0, 0)),
			  up = vec3_cross(back, right);
	double low[2][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}},
	       high[2][2] = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}};

	if (vec3_length(right) == 0)
		return error_set(err, "they were taken from one place, so they show no depth");
	for (int i = 0; i < 8; i++) {
		const struct projector *own = &pair[i / 4].projector;
		const struct vec3 step =
			projector_sightline(own, i & 1 ? own->width : 0, i & 2 ? own->height : 0)
				.step;

		for (int axis = 0; axis < 2; axis++) {
			const double tangent = vec3_dot(step, axis ? up : right) /
			                       fmax(-vec3_dot(step, back), 1e-9);

			low[i / 4][axis] = fmin(low[i / 4][axis], tangent);
			high[i / 4][axis] = fmax(high[i / 4][axis], tangent);
		}
	}
	const double pixel = fmax(a->pixel, b->pixel), bottom = fmax(low[0][1], low[1][1]),
		     top = fmin(high[0][1], high[1][1]);
	const double width = round(fmax(high[0][0] - low[0][0], high[1][0] - low[1][0]) / pixel),
		     height = round((top - bottom) / pixel);

	if (!(fmin(width, height) >= 1 &&
	      fmax(width, height) <= MOST_GROWTH * fmax(a->width, a->height)))
		return error_set(err, "they cannot be made parallel; the cameras must be side by "
		                      "side, and face one thing");
	for (int i = 0; i < 2; i++)
		parallel[i] = projector_make(
			&(struct camera){
				.position = pair[i].projector.camera.position,
				.rotation = quat_from_axes(right, up, back),
				.fov = fov_from_tangent(height * pixel / 2),
				.shift = {(low[i][0] + high[i][0]) / 2, (bottom + top) / 2}},
			(int)width, (int)height);
	return true;
}

static bool
prewarp(struct plane *to, const struct projector *parallel, const struct reference *reference,
        int threads, struct error *err)
{
	const struct transfer back = transfer_between(parallel, &reference->projector);
	const int count = image_has_color(&reference->picture) ? 3 : 1;
	struct plane channels[3] = {0};

	if (planes_from_image(channels, count, &reference->picture, threads, err) &&
	    planes_resize(to, 1, parallel->width, parallel->height, err)) {
		for (int y = 0; y < to->height; y++)
			for (int x = 0; x < to->width; x++) {
				const struct vec3 at = transfer_apply(&back, x + 0.5, y + 0.5, 0);
				const struct tap tap = plane_tap(channels, (float)(at.x / at.z),
				                                 (float)(at.y / at.z));
				const bool is_inside = at.x > 0 && at.y > 0 &&
				                       at.x < at.z * channels->width &&
				                       at.y < at.z * reference->projector.height;

				plane_row(to, y)[x] =
					is_inside ? LUMA_OF(plane_read(channels, tap),
				                            plane_read(&channels[count / 2], tap),
				                            plane_read(&channels[count - 1], tap))
						  : NAN;
			}
		plane_pad(to);
	}
	planes_free(channels, 3);
	return !error_failed(err);
}

/* The two parallel pictures are shifted apart, so that is added to each disparity. */
static bool
take_disparities(struct reference *reference, const struct plane *disparities,
                 const struct projector parallel[2], int side, struct error *err)
{
	const struct transfer transfer = transfer_between(&reference->projector, &parallel[side]);
	const double baseline = vec3_distance(parallel[0].camera.position,
	                                      parallel[1].camera.position),
		     apart = parallel[0].camera.shift[0] - parallel[1].camera.shift[0];
	const struct plane *nearness = &reference->nearness;

	if (!relief_complete(disparities))
		return error_set(err, "nothing in them matches");
	if (!planes_resize(&reference->nearness, 1, reference->projector.width,
	                   reference->projector.height, err))
		return false;
	for (int y = 0; y < nearness->height; y++)
		for (int x = 0; x < nearness->width; x++) {
			const struct vec3 at = transfer_apply(&transfer, x + 0.5, y + 0.5, 0);

			plane_row(nearness, y)[x] =
				(float)((plane_pick(disparities, (float)(at.x / at.z),
			                            (float)(at.y / at.z)) *
			                         parallel->pixel +
			                 apart) *
			                at.z / baseline);
		}
	reference->is_exact = false;
	return true;
}

static bool
fit_cameras(struct reference pair[2], warp_matches *matches, const struct warp_params *params,
            struct error *err)
{
	struct projector projectors[] = {pair[0].projector, pair[1].projector};

	if ((matches->count == 0 && !matches_read(matches, params->matches, err)) ||
	    !matches_fit_cameras(projectors, matches, params->fov > 0, params->matches, err))
		return false;
	pair[0].projector = projectors[0];
	pair[1].projector = projectors[1];
	return true;
}

bool
morph_find_depths(struct reference pair[2], warp_matches *matches, const struct warp_params *params,
                  struct error *err)
{
	struct plane pictures[2] = {0}, disparities[2] = {0};
	struct projector parallel[2];

	if (pair[0].layers + pair[1].layers > 2)
		return error_set(err, "pictures with layers cannot be morphed");
	if (params->matches && !fit_cameras(pair, matches, params, err))
		return false;
	if (make_parallel(parallel, pair, err) &&
	    prewarp(&pictures[0], &parallel[0], &pair[0], params->threads, err) &&
	    prewarp(&pictures[1], &parallel[1], &pair[1], params->threads, err) &&
	    stereo_match_any(disparities, pictures, params->threads, err) &&
	    take_disparities(&pair[0], &disparities[0], parallel, 0, err))
		take_disparities(&pair[1], &disparities[1], parallel, 1, err);
	planes_free(pictures, 2);
	planes_free(disparities, 2);
	return !error_failed(err) ||
	       error_prefix(err, NOWHERE, "%s and %s: ", pair[0].name, pair[1].name);
}

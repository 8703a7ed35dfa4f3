#include "warp/params.h"

#include <math.h>

#include "base/number.h"
#include "base/path.h"

#define FURTHEST 1000

const char *const warp_method_names[] = {"3d", "interpolate", "morph", NULL};
const char *const warp_move_names[] = {"orbit", "dolly", "sway", NULL};
const char *const warp_holes_names[] = {"fill", "mark", "clear", NULL};

struct warp_params
warp_defaults(void)
{
	return (struct warp_params){.baseline = 0.065,
	                            .move = MOVE_NONE,
	                            .amount = 1,
	                            .range = RANGE_ALL,
	                            .layers = 1,
	                            .cut = 1};
}

static bool
parse_at(struct warp_params *params, struct error *err)
{
	return number_parse_sweep(params->at, 1, -FURTHEST, FURTHEST, &params->from, &params->to) ||
	       error_misuse(err, "--at wants T or FROM:TO, from -%d to %d, not \"%.80s\"", FURTHEST,
	                    FURTHEST, params->at);
}

static bool
check_inputs(const struct warp_params *params, struct error *err)
{
	const struct warp_maps *maps = warp_maps_of(params);
	const size_t count = warp_operand_count(params);
	int piped = path_is_dash(params->path) + path_is_dash(params->poses) +
	            path_is_dash(params->matches);

	if (params->depths.count > 0 && params->disparities.count > 0)
		return error_misuse(err, "give --depth or --disparity, not both");
	if (maps->count > 0 && maps->count != count)
		return error_misuse(err,
		                    "give a map for each picture, in order; there are %zu for %zu",
		                    maps->count, count);
	if ((params->depths.scale > 0 && params->depths.count == 0) ||
	    (params->disparities.scale > 0 && params->disparities.count == 0))
		return error_misuse(
			err, "--depth-scale is for --depth, and --disparity-scale for --disparity");
	for (size_t i = 0; i < count; i++)
		piped += path_is_dash(params->pictures[i]) +
		         (maps->count > 0 && path_is_dash(maps->paths[i]));
	if (piped > 1)
		return error_misuse(err, "only one input can be standard input");
	if (params->method == WARP_MORPH && maps->count > 0)
		return error_misuse(err,
		                    "--method morph and --matches are for pictures without maps");
	return !params->matches || !params->poses ||
	       error_misuse(err, "give --matches or --poses, not both");
}

bool
warp_params_complete(struct warp_params *params, struct error *err)
{
	if (params->matches && params->method == WARP_3D)
		params->method = WARP_MORPH;
	if ((params->at && !parse_at(params, err)) || !check_inputs(params, err))
		return false;
	if (params->path && (params->at || params->move != MOVE_NONE || params->frames > 0))
		return error_misuse(
			err, "--path gives the views, so it takes no --at, --move or --frames");
	if (params->camera && !params->path)
		return error_misuse(err, "--camera is one of the scene that --path gives");
	if (params->method == WARP_INTERPOLATE && (params->path || params->move != MOVE_NONE))
		return error_misuse(err,
		                    "--method interpolate goes only between pictures, by --at");
	return true;
}

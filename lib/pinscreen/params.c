#include "pinscreen/params.h"

#include "base/number.h"
#include "base/words.h"

#define LONGEST_REMANENCE 1e6

const char *const lattice_names[] = {"hexagonal", "rectangular", "anisotropic", NULL};
const char *const pin_shape_names[] = {"round", "square", "pointed", NULL};
const char *const pin_preset_names[] = {"sand", "blotter", "develop", "water", "blur", NULL};
const char *const pin_marker_names[] = {"auto", "picture", "depth", NULL};

struct pin_params
pin_defaults(void)
{
	return (struct pin_params){
		.spacing = PIN_UNSAID,
		.diameter = 0.45,
		.length = 3,
		.grain = PIN_UNSAID,
		.lights = {{-40, 0, 1}, {75, 0, 1}, {200, 0, 1}},
		.light_count = 3,
		.zoom = 1,
		.centre = {0.5, 0.5},
		.preset = PRESET_NONE,
		.remanence = PIN_UNSAID,
		.mass = PIN_UNSAID,
		.stiffness = PIN_UNSAID,
		.viscosity = PIN_UNSAID,
		.link_stiffness = PIN_UNSAID,
		.link_viscosity = PIN_UNSAID,
		.rest = PIN_UNSAID,
		.develop = PIN_UNSAID,
		.links = PIN_UNSAID,
	};
}

static bool
parse_lights(struct pin_params *params, const struct pin_texts *texts, struct error *err)
{
	if (texts->light_count > PIN_MOST_LIGHTS)
		return error_misuse(err, "there may be from 1 to %d lights", PIN_MOST_LIGHTS);
	for (size_t i = 0; i < texts->light_count; i++) {
		double numbers[] = {0, 0, 1};

		if (!number_parse_list(texts->lights[i], numbers, 3) ||
		    !(numbers[1] >= 0 && numbers[1] <= PIN_LONGEST_SHADOW && numbers[2] >= 0.001 &&
		      numbers[2] <= 1000))
			return error_misuse(
				err,
				"--light wants DEGREES[,LENGTH[,POWER]], with a length from 0 to "
				"%g and a power from 0.001 to 1000, not \"%.80s\"",
				PIN_LONGEST_SHADOW, texts->lights[i]);
		params->lights[i] =
			(struct pin_light){fmod(numbers[0], 360), numbers[1], numbers[2]};
		params->light_count = (int)i + 1;
	}
	return true;
}

static bool
parse_others(struct pin_params *params, const struct pin_texts *texts, struct error *err)
{
	double *centre = params->centre, depths[2] = {0};

	if (texts->centre && !(number_parse_list(texts->centre, centre, 2) == 2 &&
	                       fabs(centre[0] - 0.5) <= 0.5 && fabs(centre[1] - 0.5) <= 0.5))
		return error_misuse(err, "--center wants X,Y, each from 0 to 1, not \"%.80s\"",
		                    texts->centre);
	if (texts->depth &&
	    !(number_parse_list(texts->depth, depths, 2) == 2 && depths[0] >= 0 &&
	      depths[1] <= 1e12 && (float)fmin(depths[0], 1e12) < (float)fmax(depths[1], 0)))
		return error_misuse(
			err, "--depth wants NEAR,FAR, rising and from 0 to 1e12, not \"%.80s\"",
			texts->depth);
	params->near = depths[0];
	params->far = depths[1];
	if (texts->remanence && words_equal(texts->remanence, "inf"))
		params->remanence = INFINITY;
	else if (texts->remanence &&
	         !(number_parse(texts->remanence, &params->remanence) && params->remanence >= 0 &&
	           params->remanence <= LONGEST_REMANENCE))
		return error_misuse(
			err, "--remanence wants seconds from 0 to %.0f, or inf, not \"%.80s\"",
			LONGEST_REMANENCE, texts->remanence);
	return true;
}

static bool
check(const struct pin_params *params, struct error *err)
{
	const int links = params->links;

	if (params->columns > 0 && params->spacing != PIN_UNSAID)
		return error_misuse(err, "give --pins or --spacing, not both");
	if (params->writes_heights && params->writes_scene)
		return error_misuse(err, "give --heights or --scene, not both");
	if (params->remanence != PIN_UNSAID &&
	    (params->stiffness != PIN_UNSAID || params->viscosity != PIN_UNSAID))
		return error_misuse(err,
		                    "give --remanence, or --stiffness and --viscosity, not both");
	if (params->remanence == 0 && (params->develop > 0 || params->preset == PRESET_DEVELOP))
		return error_misuse(
			err, "with --remanence 0 a pin returns at once, so it cannot develop");
	if (links == PIN_UNSAID || links == 0 || links == 2)
		return true;
	if (params->lattice == LATTICE_HEXAGONAL)
		return links == 6 ||
		       error_misuse(err, "--links wants 0, 2 or 6 on a hexagonal lattice; 4 and 8 "
		                         "need --lattice rectangular");
	return links == 4 || links == 8 ||
	       error_misuse(err, "--links wants 0, 2, 4 or 8 on this lattice");
}

bool
pin_params_complete(struct pin_params *params, const struct pin_texts *texts, struct error *err)
{
	return parse_lights(params, texts, err) && parse_others(params, texts, err) &&
	       check(params, err);
}

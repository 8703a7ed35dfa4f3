#include "npr/style.h"

const char *const paint_preset_names[] = {"oil",  "impressionist", "expressionist",
                                          "wash", "pointillist",   NULL};
const char *const tuft_shape_names[] = {"fur", "leaf", NULL};

struct npr_params
npr_defaults(void)
{
	return (struct npr_params){
		.scale = 1,
		.lines = NPR_USUAL,
		.detail = 1,
		.grain = NPR_USUAL,
		.layers = NPR_USUAL,
		.brush = NPR_USUAL,
		.threshold = NPR_USUAL,
		.length = NPR_USUAL,
		.opacity = NPR_USUAL,
		.jitter = NPR_USUAL,
		.bristles = NPR_USUAL,
		.relief = NPR_USUAL,
		.tone = 1,
		.indication = NPR_USUAL,
		.bands = 6,
	};
}

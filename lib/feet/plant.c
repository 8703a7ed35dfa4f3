#include "feet/plant.h"

bool
plant_stream(const struct plant_params *params, const struct timeline_params *input,
             struct scene_writer *writer, struct spool *report, struct error *err)
{
	(void)params, (void)input, (void)writer, (void)report;
	return error_set(err, "not written yet");
}

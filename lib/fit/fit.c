#include "fit/fit.h"

bool
fit_stream(const struct fit_params *params, const struct timeline_params *input,
           struct scene_writer *writer, struct spool *report, struct error *err)
{
	(void)params, (void)input, (void)writer, (void)report;
	return error_set(err, "not written yet");
}

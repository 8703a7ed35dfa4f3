/* How far the joints of the result are from their points. */
#pragma once

#include "fit/armature.h"

/* One for each strut. Start zeroed. */
struct misfit {
	double sum, worst;
	long seen;
};

/* Adds a frame, in which the struts' nodes must have been posed. */
void misfit_add(struct misfit *misfits, const struct armature *armature,
                const struct sighting *row);

/* Warns if the fit is poor, and adds a table to `report` unless that is NULL. */
bool misfit_tell(const struct misfit *misfits, const struct armature *armature,
                 const struct spacing *spacing, double unit, struct spool *report,
                 struct error *err);

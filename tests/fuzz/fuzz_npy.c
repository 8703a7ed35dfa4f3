/* NumPy arrays of points. The length of the input says whether they are given parents. */
#include "target.h"

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	target_import(bytes, count, MODEL_NPY, count % 2 ? "-1,0,1" : NULL, err);
}

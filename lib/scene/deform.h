/* Runs one deformer record on a form. */
#pragma once

#include "scene/form.h"

/* Changes form->deformed. A skin also fills in form->skin and form->influences. */
bool deform(struct form *form, const struct thing *shape, struct thing *deformer,
            struct error *err);

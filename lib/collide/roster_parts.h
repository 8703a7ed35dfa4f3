/* What the files of the roster share. */
#pragma once

#include "collide/roster.h"

/* Gives each placement its group, and lists the shapes that have one, object by object. */
bool roster_choose(struct roster *roster, const struct scene *scene, struct error *err);

/* Decides which node of a model follows which point. */
#pragma once

#include "fit/armature.h"

/*
 * Gives points to struts that have nodes, and are in the order of their declarations. They match
 * by name or, if most do not and the counts agree, by order. Messages name the model's file.
 */
bool match_points(struct armature *armature, const struct cloud *cloud, const char *path,
                  struct error *err);

/* What a camera sees of a site's shapes. */
#pragma once

#include "base/simd.h"
#include "facade/site.h"

/*
 * Gives a padded plane of one over depth, which is 0 where there is nothing; and unless they are
 * NULL, three of the normals that face the camera.
 */
SIMD_DECLARE(bool, site_survey,
             (const struct site *site, const struct projector *projector, struct plane *nearness,
              struct plane *normals, struct error *err));

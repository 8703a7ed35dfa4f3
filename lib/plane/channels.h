/* Between images and planes. Values are as stored, with integers running from 0 to 1. */
#pragma once

#include "base/simd.h"
#include "image/image.h"
#include "plane/plane.h"

/* A padded plane for each of the first `count` channels. What is not finite becomes 0. */
SIMD_DECLARE(bool, planes_from_image,
             (struct plane * planes, int count, const struct image *image, int threads,
              struct error *err));
#define planes_from_image(...) SIMD_PICK(planes_from_image)(__VA_ARGS__)

/* Fills the first `count` channels of an image of their size. Integers are rounded and clipped. */
SIMD_DECLARE(void, planes_to_image,
             (struct image * image, const struct plane *planes, int count, int threads));
#define planes_to_image(...) SIMD_PICK(planes_to_image)(__VA_ARGS__)

/* The weights of Rec. 709's luma. */
#define LUMA_OF(red, green, blue) (0.2126f * (red) + 0.7152f * (green) + 0.0722f * (blue))

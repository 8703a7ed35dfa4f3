/* The whole work of pegbar-warp(1). */
#pragma once

#include "image/writer.h"
#include "warp/params.h"

/* Reads the pictures, and writes every view. */
bool warp_run(const struct warp_params *params, struct image_writer *writer, struct error *err);

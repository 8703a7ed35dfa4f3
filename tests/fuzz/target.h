/* What the fuzzing targets share. Each is a file fuzz_NAME.c that defines target_run. */
#pragma once

#include <stdint.h>

#include "base/input.h"
#include "stream/sniff.h"

/* Whatever follows this line in an input is a file named "part", which the rest may name. */
#define TARGET_PART_MARK "\n=== part ===\n"

/* Reads bytes that it may change, and leaves any refusal in `err`. It is called inside the cell. */
void target_run(uint8_t *bytes, size_t count, struct error *err);

/* Runs it, holds its messages to their form, and returns its verdict. */
struct error target_try(const uint8_t *bytes, size_t count);

/* libFuzzer's way in. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

/* Ends the run as a finding, unless the promise holds. */
void target_require(bool holds, const char *promise, const char *detail);

/* The bytes as an open file named "input". The caller closes it. */
struct input target_file(const uint8_t *bytes, size_t count);

/* Reads a stream of images, whose tags must read back as they are written. */
void target_read_images(const uint8_t *bytes, size_t count, struct error *err);

/* Copies the first frames of a scene, and takes the input over. The copy must be its own copy. */
void target_copy_scene(struct input *input, struct error *err);

/* Imports a model, whose scene must be one that a reader accepts. */
void target_import(uint8_t *bytes, size_t count, enum model_format format, const char *parents,
                   struct error *err);

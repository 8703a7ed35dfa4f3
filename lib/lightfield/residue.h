/*
 * What a view differs by from its prediction. Each of these codes that and adds it to the view.
 * A writer gives the padded source, and a reader NULL.
 */
#pragma once

#include "lightfield/coder.h"
#include "lightfield/view.h"

/* Of brightness and the two colour differences, in 16ths of a code. */
struct lf_steps {
	int of[3];
};

enum { LF_COARSEST_STEP = 65535 };

/* Roughly, by cosines. Where nothing was predicted, each block's mean follows from the last. */
SIMD_DECLARE(void, lf_residue_code,
             (struct lf_coder * coder, const struct lf_view *view, const struct lf_view *source,
              const struct lf_steps *steps, bool is_predicted));

/* Exactly, pixel by pixel. */
bool lf_exact_code(struct lf_coder *coder, const struct lf_view *view, const struct lf_view *source,
                   struct error *err);

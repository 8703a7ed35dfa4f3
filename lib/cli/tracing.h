/* The options and the loop of trace, which impostor shares. */
#pragma once

#include "cli/cli.h"
#include "image/writer.h"
#include "render/renderer.h"

enum { TRACING_MOST_OPTIONS = 48 };

struct tracing {
	struct renderer_params params;
	enum image_format format;
	bool xyz;
	struct cli_option options[TRACING_MOST_OPTIONS];
};

/* Sets the defaults, and makes a table of the program's own options, if it has any, and these. */
void tracing_begin(struct tracing *tracing, const struct cli_option *own);

/* Once they are parsed, draws the operands. The shortcut may be zeroed. */
void tracing_run(struct tracing *tracing, struct cli *cli, struct shortcut shortcut);

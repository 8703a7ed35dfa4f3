/* Writing the cells of a table, which tabs part. */
#pragma once

#include "base/buffer.h"

/* A name as the first cell of a row, with any tab or newline in it escaped. */
void cell_start_row(struct buffer *text, const char *name);

/* Each of these adds a tab first. */
void cell_add_name(struct buffer *text, const char *name);
void cell_add_number(struct buffer *text, double number);
void cell_add_whole(struct buffer *text, size_t number);

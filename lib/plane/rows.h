/* Sharing a picture's rows among threads. */
#pragma once

typedef void row_task(const void *job, int y);

/* Runs the task for each row from 0 up to `height`, in no set order. */
void each_row(int threads, int height, row_task *task, const void *job);

/* The same in bands of rows, from `top` up to `bottom`. The bands are the same for any threads. */
typedef void band_task(const void *job, int top, int bottom);

void each_band(int threads, int height, band_task *task, const void *job);

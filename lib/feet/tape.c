#include "feet/tape.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spool.h"

static const size_t page_size = TAPE_PAGE_LENGTH * sizeof(struct footprint);

static bool
save_page(struct tape *tape, const struct footprint *page, long number)
{
	if (!tape->has_file) {
		tape->fd = spool_create_file(tape->err);
		tape->has_file = tape->fd >= 0;
	}
	return tape->has_file &&
	       spool_write_at(tape->fd, (size_t)number * page_size, page, page_size, tape->err);
}

/* A page that was never saved is beyond the file's end or in a hole, and so is zeroed. */
static void
load_page(const struct tape *tape, struct footprint *page, long number)
{
	memset(page, 0, page_size);
	if (pread(tape->fd, page, page_size, (off_t)((size_t)number * page_size)) < 0)
		(void)error_system(tape->err, "the temporary file");
}

struct footprint *
tape_at(struct tape *tape, long frame)
{
	const long number = frame / TAPE_PAGE_LENGTH, slot = number % TAPE_PAGES;
	struct footprint **page = &tape->pages[slot];

	if (!*page)
		*page = memory_new(1, page_size, tape->err);
	else if (tape->page_numbers[slot] != number &&
	         save_page(tape, *page, tape->page_numbers[slot]))
		load_page(tape, *page, number);
	tape->page_numbers[slot] = number;
	return *page ? *page + frame % TAPE_PAGE_LENGTH : &tape->spare;
}

void
tape_free(struct tape *tape)
{
	for (int i = 0; i < TAPE_PAGES; i++)
		free(tape->pages[i]);
	if (tape->has_file)
		close(tape->fd);
	*tape = (struct tape){0};
}

bool
footprint_holds(const struct footprint *print, enum point point)
{
	return print->is_held[point];
}

bool
footprint_holds_link(const struct footprint *print, enum point point)
{
	return print->is_held[point] && print->is_held[point - 1];
}

bool
footprint_stands(const struct footprint *print, enum point point)
{
	(void)point;
	return print->is_held[POINT_ANKLE] || print->is_held[POINT_TOE];
}

struct vec3
footprint_link(const struct footprint *print, enum point point)
{
	const struct vec3 link = vec3_sub(print->points[point], print->points[point - 1]);

	return vec3_scale(vec3_unit(vec3_add(link, print->changes[point]), vec3(0, 0, 0)),
	                  vec3_length(link));
}

struct vec3
footprint_place(const struct footprint *print, enum point point)
{
	struct vec3 place = vec3_add(print->points[POINT_ANKLE], print->changes[POINT_ANKLE]);

	for (enum point next = POINT_TOE; next <= point; next++)
		place = vec3_add(place, footprint_link(print, next));
	return place;
}

bool
tape_next_run(struct tape *tape, struct span within, footprint_test *test, enum point point,
              struct span *run)
{
	run->first = run->end > within.first ? run->end : within.first;
	while (run->first < within.end && !test(tape_at(tape, run->first), point))
		run->first++;
	run->end = run->first;
	while (run->end < within.end && test(tape_at(tape, run->end), point))
		run->end++;
	return run->end > run->first;
}

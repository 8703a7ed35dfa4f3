/* Packed light fields, whose checksums are first made true, since no mutation would find them. */
#include "cell.h"
#include "lightfield/viewer.h"
#include "target.h"

/* A flat view of any size packs to a few bytes, and a large one is only slow. */
enum { MOST_PIXELS = 1 << 16, SUM_BYTES = 4, ENTRY_BYTES = 18 };

static void
put_sum(uint8_t *place, const uint8_t *bytes, size_t count)
{
	const uint32_t sum = lf_checksum(bytes, count);

	for (int i = 0; i < SUM_BYTES; i++)
		place[i] = (uint8_t)(sum >> 8 * i);
}

static void
reseal(uint8_t *bytes, size_t count)
{
	struct lf_layout layout = {0};
	struct error err = {0};

	if (!lf_preamble_read(&layout, bytes, count, &err) || lf_head_size(&layout) > count)
		return;
	const size_t end = lf_head_size(&layout) - SUM_BYTES;
	const size_t views = (size_t)lf_view_count(&layout);

	put_sum(bytes + end, bytes, end);
	if (lf_head_read(&layout, bytes, &err))
		for (size_t i = 0; i < views; i++) {
			const struct lf_entry *entry = &layout.entries[i];

			if (entry->offset + entry->size <= count)
				put_sum(bytes + end - (views - i) * ENTRY_BYTES + SUM_BYTES,
				        bytes + entry->offset, entry->size);
		}
	put_sum(bytes + end, bytes, end);
	free(layout.entries);
}

/* From between the views, and from before them through a lens. */
static void
draw(const struct lf_file *file, struct error *err)
{
	struct lf_viewer viewer = {0};
	struct lf_lens lens = {.samples = 2};

	if (lf_viewer_open(&viewer, file, 0, 1, err)) {
		struct camera camera = lf_chart_camera(viewer.sight.charts, 0.4, 0.7);
		struct projector eye = projector_make(&camera, 16, 8);

		lf_viewer_draw(&viewer, &eye, &lens, err);
		camera.position.z -= 1;
		eye = projector_make(&camera, 9, 5);
		lens.aperture = 1;
		if (!error_failed(err) && lf_viewer_probe(&viewer, &eye, 3, 3, &lens.focus, err))
			lf_viewer_draw(&viewer, &eye, &lens, err);
	}
	lf_viewer_close(&viewer);
}

void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	struct lf_file file = {0};
	const struct lf_layout *layout = &file.layout;

	reseal(bytes, count);
	cell_put("input", bytes, count);
	if (lf_file_open(&file, "input", err) &&
	    layout->width * layout->height <= MOST_PIXELS / lf_view_count(layout))
		draw(&file, err);
	lf_file_close(&file);
}

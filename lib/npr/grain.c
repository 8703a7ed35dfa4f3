#include "npr/grain.h"

#include "npr/chance.h"
#include "plane/filter.h"

/* Fine bumps, less their broader mean, so that the paper has no blotches. */
static bool
make_sheet(struct grain *grain, uint32_t seed, struct error *err)
{
	struct plane noise[2] = {0};
	double square = 0;

	if (!planes_resize(noise, 1, GRAIN_SHEET, GRAIN_SHEET, err))
		return false;
	for (int i = 0; i < GRAIN_SHEET * GRAIN_SHEET; i++)
		plane_row(noise, i / GRAIN_SHEET)[i % GRAIN_SHEET] =
			chance_swing(seed, (uint32_t)i);
	plane_pad(noise);
	const bool is_made = plane_blur(&grain->sheet, noise, grain->size, 1, err) &&
	                     plane_blur(&noise[1], noise, 3 * grain->size, 1, err);

	for (int i = 0; is_made && i < GRAIN_SHEET * GRAIN_SHEET; i++) {
		float *at = plane_row(&grain->sheet, i / GRAIN_SHEET) + i % GRAIN_SHEET;

		*at -= 0.7f * plane_row(&noise[1], i / GRAIN_SHEET)[i % GRAIN_SHEET];
		square += *at * *at;
	}
	for (int i = 0; is_made && i < GRAIN_SHEET * GRAIN_SHEET; i++)
		plane_row(&grain->sheet, i / GRAIN_SHEET)[i % GRAIN_SHEET] *=
			(float)(GRAIN_SHEET / sqrt(square));
	planes_free(noise, 2);
	return is_made;
}

static bool
carry_scraps(struct grain *grain, const struct subject *subject, struct error *err)
{
	size_t kept = 0;

	for (size_t i = 0; i < grain->scraps.count; i++) {
		struct scrap scrap = grain->scraps.items[i];

		if (!movement_follow(&subject->movement, &scrap.x, &scrap.y) ||
		    !subject_holds(subject, scrap.x, scrap.y, grain_reach(grain)) ||
		    !spread_has_room(&grain->spread, scrap.x, scrap.y, 0.4f * grain->spacing))
			continue;
		grain->scraps.items[kept++] = scrap;
		if (!spread_add(&grain->spread, scrap.x, scrap.y, err))
			return false;
	}
	grain->scraps.count = kept;
	return true;
}

/* They start as a square lattice, whose holes are too small to take another. */
static bool
add_scraps(struct grain *grain, const struct subject *subject, struct error *err)
{
	const float step = grain->spacing / (subject->age > 0 ? 3 : 1);
	const int columns = (int)ceilf((float)subject->width / step),
		  rows = (int)ceilf((float)subject->height / step);

	for (int row = 0; row <= rows; row++)
		for (int column = 0; column <= columns; column++) {
			const struct scrap scrap = {
				step * (float)column, step * (float)row,
				chance_seed((uint32_t)subject->seed, grain->births)};

			if (!spread_has_room(&grain->spread, scrap.x, scrap.y,
			                     0.9f * grain->spacing))
				continue;
			grain->births++;
			if (!list_push(&grain->scraps, scrap, err) ||
			    !spread_add(&grain->spread, scrap.x, scrap.y, err))
				return false;
		}
	return true;
}

bool
grain_update(struct grain *grain, struct subject *subject, float size, struct error *err)
{
	if (subject->age == 0) {
		grain->scraps.count = grain->births = 0;
		grain->size = size;
		grain->spacing = roundf(clampf(16 * subject->scale, 12, 48));
		if (!make_sheet(grain, (uint32_t)subject->seed, err) ||
		    !planes_resize(&grain->tooth, 1, subject->width, subject->height, err))
			return false;
	}
	if (!spread_start(&grain->spread, subject, grain->spacing, err) ||
	    !carry_scraps(grain, subject, err) || !add_scraps(grain, subject, err))
		return false;
	SIMD_PICK(grain_blend)(grain, subject);
	return true;
}

void
grain_free(struct grain *grain)
{
	planes_free(&grain->tooth, 1);
	planes_free(&grain->sheet, 1);
	list_free(&grain->scraps);
	spread_free(&grain->spread);
}

/* Ink and graphite on paper, a band at a time so that the strokes stay in the cache. */
#include "npr/drawing.h"
#include "plane/sample.h"

static const float paper[] = {0.985f, 0.972f, 0.94f}, ink[] = {0.075f, 0.07f, 0.1f},
		   graphite[] = {0.13f, 0.13f, 0.15f};

static inline floats
tooth_at(const struct finish *finish, int x, int y)
{
	return finish->grain > 0 ? finish->grain * plane_load(&finish->drawing->grain.tooth, x, y)
	                         : lanes_of(0);
}

/* How much of a channel a wash takes away. It has the hue, and leaves most of the tone to the pen.
 */
static inline floats
wash_at(const struct subject *subject, int channel, int x, int y)
{
	const floats luma = plane_load(&subject->luma, x, y);

	return lanes_clamp(0.55f * (0.9f - luma) +
	                           1.15f * (luma - plane_load(&subject->color[channel], x, y)),
	                   0, 1);
}

static void
ink_band(const void *context, int top, int bottom)
{
	const struct finish finish = *(const struct finish *)context;
	const struct drawing *drawing = finish.drawing;
	const struct subject *subject = finish.subject;
	const float weight = finish.lines > 0 ? drawing->lines.weight : 0;

	plane_clear_band(subject->scratch, top, bottom);
	for (int i = 0; i < DRAWING_FAMILIES; i++)
		SIMD(pen_draw)
	(subject->scratch, &drawing->families[i].strokes, &drawing->nibs[i],
	 &drawing->shading.darkness, subject, top, bottom);
	for (int y = top; y < bottom; y++)
		for (int x = 0; x < subject->width; x += LANES) {
			const floats tooth = tooth_at(&finish, x, y),
				     darkness = plane_load(&drawing->shading.darkness, x, y);
			const floats line =
				weight * lanes_ease(plane_load(&drawing->lines.strength, x, y) +
			                                    0.1f * darkness + 0.03f * tooth,
			                            LINES_EDGE - 0.07f, LINES_EDGE + 0.13f);
			const floats hatched = lanes_clamp(
				plane_load(subject->scratch, x, y) * (1 + 0.25f * tooth), 0, 1);
			const floats bare = (1 - hatched) * (1 - line) *
			                    (1 - lanes_ease(darkness + 0.1f * hatched, 0.86f, 1));

#pragma GCC unroll 3
			for (int c = 0; c < 3; c++) {
				floats ground = paper[c] * (1 - 0.01f * tooth);

				if (finish.color > 0)
					ground *= 1 - finish.color * wash_at(subject, c, x, y);
				plane_store(&subject->canvas[c], x, y,
				            lanes_mix(lanes_of(ink[c]), ground, bare));
			}
		}
}

void
SIMD(drawing_ink)(const struct finish *finish)
{
	each_band(finish->subject->threads, finish->subject->height, ink_band, finish);
}

/* Light pressure marks only the tops of the paper's tooth, and heavy pressure fills its hollows. */
static inline floats
deposit(floats pressure, floats tooth)
{
	return lanes_clamp(pressure + 0.62f * tooth * pressure * (1.08f - pressure), 0, 1);
}

static void
pencil_band(const void *context, int top, int bottom)
{
	const struct finish finish = *(const struct finish *)context;
	const struct drawing *drawing = finish.drawing;
	const struct subject *subject = finish.subject;
	const struct plane *sheets = subject->scratch;
	const struct nib sharp = {.width = greater(1.15f * subject->scale, 1) * finish.lines,
	                          .chisel = 0.2f,
	                          .fade = 1};
	const float weight = finish.lines > 0 ? drawing->lines.weight : 0;

	for (int i = 0; i < DRAWING_FAMILIES; i++) {
		plane_clear_band(&sheets[i], top, bottom);
		SIMD(pen_draw)
		(&sheets[i], &drawing->families[i].strokes, &drawing->nibs[i],
		 &drawing->shading.darkness, subject, top, bottom);
	}
	SIMD(pen_draw)(&sheets[2], &drawing->sketch.strokes, &sharp, NULL, subject, top, bottom);
	for (int y = top; y < bottom; y++)
		for (int x = 0; x < subject->width; x += LANES) {
			const floats tooth = tooth_at(&finish, x, y),
				     darkness = plane_load(&drawing->shading.darkness, x, y);
			floats bare =
				(1 - 0.8f * weight *
			                     lanes_ease(plane_load(&drawing->lines.strength, x, y),
			                                0.12f, 0.62f)) *
				(1 - darkness * (0.22f + 0.4f * darkness * darkness));

			for (int i = 0; i < DRAWING_FAMILIES; i++)
				bare *= 1 - lanes_min(0.72f * plane_load(&sheets[i], x, y),
				                      lanes_of(1));
			const floats cover = deposit(1 - bare, tooth);

#pragma GCC unroll 3
			for (int c = 0; c < 3; c++) {
				floats lead = lanes_of(graphite[c]),
				       ground = paper[c] * (1 - 0.006f * tooth);

				if (finish.color > 0) {
					const floats luma = plane_load(&subject->luma, x, y),
						     hue = plane_load(&subject->color[c], x, y) -
					                   luma;

					lead += finish.color * (1.1f * hue + 0.25f * luma);
					ground += finish.color * (1 + 0.3f * tooth) *
					          (0.75f * hue - 0.35f * lanes_abs(hue));
				}
				plane_store(&subject->canvas[c], x, y,
				            lanes_mix(ground, lead, cover));
			}
		}
}

void
SIMD(drawing_pencil)(const struct finish *finish)
{
	each_band(finish->subject->threads, finish->subject->height, pencil_band, finish);
}

#include "grade/legend.h"

#include <stdio.h>

#include "base/number.h"
#include "draw/font.h"

/* Ticks stand at first + i × step. */
struct ticks {
	double first, step;
	int count;
	int decimals; /* that tell them apart; negative if they all end in zeros */
};

static int
text_size(int height)
{
	return (int)fmax(8, 4 + height / 50.0);
}

static int
exponent_of(double number)
{
	return (int)floor(log10(fabs(number)) + 1e-9);
}

/* Multiples of 1, 2 or 5 times a power of ten. */
static struct ticks
round_ticks(const struct scale_map *map, int most_steps)
{
	const double low = fmin(map->low, map->high), high = fmax(map->low, map->high);
	const double least = (high - low) / most_steps, slack = 1e-6;
	const double power = pow(10, exponent_of(least)), ratio = least / power - slack;
	const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
	const double first = ceil(low / step - slack), last = floor(high / step + slack);

	return (struct ticks){first * step, step, (int)(last - first) + 1, -exponent_of(step)};
}

static bool
is_whole(double number)
{
	return fabs(number - round(number)) < 1e-4;
}

/* On the edges of the bands, or of every few. */
static struct ticks
band_ticks(const struct scale_map *map, int most_steps)
{
	const int stride = (map->bands + most_steps - 1) / most_steps;
	const double step = (map->high - map->low) / map->bands * stride;
	const int coarsest = -exponent_of(step);
	struct ticks ticks = {map->low, step, map->bands / stride + 1, coarsest + 1};

	for (int decimals = coarsest + 2; decimals >= coarsest; decimals--)
		if (is_whole(map->low * pow(10, decimals)) && is_whole(step * pow(10, decimals)))
			ticks.decimals = decimals;
	return ticks;
}

static struct ticks
ticks_for(const struct scale_map *map, int height)
{
	const double lines = (double)height / text_size(height) - 3;

	return map->bands > 0 ? band_ticks(map, (int)fmin(lines / 1.8, 16))
	                      : round_ticks(map, (int)clamp(lines / 2.2, 5, 12));
}

static const char *
label_of(char text[NUMBER_LENGTH], const struct scale_map *map, struct ticks ticks, int index)
{
	const int exponent = exponent_of(fmax(fabs(map->low), fabs(map->high)));
	const double exact = ticks.first + index * ticks.step;
	const double number = fabs(exact) < 0.5 * pow(10, -ticks.decimals) ? 0 : exact;

	if (exponent > -4 && exponent < 7)
		snprintf(text, NUMBER_LENGTH, "%.*f", (int)clamp(ticks.decimals, 0, 18), number);
	else if (number == 0)
		return "0";
	else
		snprintf(text, NUMBER_LENGTH, "%.*e", (int)clamp(exponent + ticks.decimals, 0, 16),
		         number);
	return text;
}

static double
widest_label(const struct scale_map *map, int height)
{
	const struct ticks ticks = ticks_for(map, height);
	char text[NUMBER_LENGTH];
	double widest = 0;

	for (int i = 0; i < ticks.count; i++)
		widest = fmax(widest, font_width(label_of(text, map, ticks, i), text_size(height)));
	return widest;
}

int
legend_width(const struct scale_map *map, int height)
{
	return 2 * (int)ceil((4.8 * text_size(height) + widest_label(map, height)) / 2);
}

static void
draw_bar(const struct canvas *canvas, const struct scale_map *map, struct pixel_box bar, int rule)
{
	const struct scale_map by_row = {map->scale, bar.bottom, bar.top, map->bands};

	canvas_box(canvas,
	           (struct pixel_box){bar.left - rule, bar.top - rule, bar.right + rule,
	                              bar.bottom + rule},
	           CANVAS_BLACK);
	for (int y = bar.top; y < bar.bottom; y++)
		canvas_box(canvas, (struct pixel_box){bar.left, y, bar.right, y + 1},
		           scale_color(map->scale, scale_share(&by_row, y + 0.5)));
}

void
legend_draw(const struct canvas *canvas, const struct scale_map *map, int left)
{
	const int height = canvas->image->height, size = text_size(height), rule = 1 + size / 20;
	const struct pixel_box bar = {left + size, 3 * size / 2, left + 3 * size,
	                              height - 3 * size / 2};
	const double right = bar.right + size + widest_label(map, height);
	const struct ticks ticks = ticks_for(map, height);
	char text[NUMBER_LENGTH];

	draw_bar(canvas, map, bar, rule);
	for (int i = 0; i < ticks.count; i++) {
		const double share =
			(ticks.first + i * ticks.step - map->low) / (map->high - map->low);
		const int y = (int)lround(bar.bottom - share * (bar.bottom - bar.top + rule));

		canvas_box(canvas,
		           (struct pixel_box){bar.right, y, bar.right + 2 * size / 3, y + rule},
		           CANVAS_BLACK);
		canvas_text(canvas, (struct point){right, y + rule / 2.0},
		            label_of(text, map, ticks, i),
		            (struct lettering){CANVAS_BLACK, size, TEXT_RIGHT});
	}
}

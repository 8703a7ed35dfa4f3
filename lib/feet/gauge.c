#include "feet/gauge.h"

#include "anim/posing.h"
#include "stream/cell.h"

/* With both heel and toe down, the foot has slid by their mean. */
static void
watch_foot(struct gauge *gauge, const struct walker *walker, const struct footprint *print,
           struct thing *const points[POINT_COUNT])
{
	double slid = 0, held = 0;

	for (enum point point = POINT_ANKLE; point < POINT_COUNT && points[point]; point++) {
		const struct vec3 place = posing_place(points[point]);
		const struct vec3 kept = vec3_add(gauge->places[point], print->belt);

		if (point != POINT_TIP && print->is_held[point] && gauge->was_held[point] &&
		    !print->starts_shot) {
			slid += vec3_length(vec3_reject(vec3_sub(place, kept), walker->up));
			held++;
		}
		gauge->depth = fmax(gauge->depth,
		                    walker->floor + walker->lift - vec3_dot(place, walker->up));
		gauge->places[point] = place;
		gauge->was_held[point] = print->is_held[point];
	}
	gauge->slide += slid / fmax(held, 1);
}

void
gauge_watch(struct walker *walker, enum reading reading, const struct scene *scene, long frame)
{
	for (size_t i = 0; i < walker->feet.count; i++) {
		struct foot *foot = &walker->feet.items[i];
		struct gauge *gauge = &foot->gauges[reading];
		const struct footprint *print = tape_at(&foot->tape, frame);
		struct thing *nodes[LEG_JOINT_COUNT];

		if (!print->is_idle && foot_nodes(foot, scene, nodes))
			watch_foot(gauge, walker, print, nodes + LEG_ANKLE);
		else
			*gauge = (struct gauge){.slide = gauge->slide, .depth = gauge->depth};
	}
}

static void
add_row(const struct foot *foot, double metre, struct buffer *text)
{
	const struct gauge *before = &foot->gauges[READING_BEFORE];
	const struct gauge *after = &foot->gauges[READING_AFTER];
	const double lengths[] = {before->slide, after->slide, before->depth, after->depth};

	cell_start_row(text, foot->names[LEG_ANKLE]);
	cell_add_whole(text, (size_t)foot->contacts);
	for (size_t i = 0; i < COUNT_OF(lengths); i++)
		cell_add_number(text, round(1e6 * lengths[i] / metre) / 1e6);
	buffer_add_char(text, '\n');
}

void
gauge_report(const walker_list *walkers, double metre, struct buffer *text)
{
	buffer_add_text(text, "foot\tcontacts\tslide_before\tslide_after\t"
	                      "penetration_before\tpenetration_after\n");
	for (size_t i = 0; i < walkers->count; i++)
		for (size_t j = 0; j < walkers->items[i].feet.count; j++)
			add_row(&walkers->items[i].feet.items[j], metre, text);
}

#include "formats/inventory.h"

#include "anim/animator.h"
#include "formats/import.h"

static void
count_things(const struct scene *scene, struct buffer *text)
{
	size_t counts[KIND_USER] = {0}, vertices = 0, triangles = 0;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		counts[thing->kind]++;
		if (thing->kind == KIND_MESH) {
			vertices += thing_array(thing, KEY_VERTICES)->count / 3;
			triangles += thing_array(thing, KEY_FACES)->count / 3;
		}
	}
	for (size_t kind = 0; kind < KIND_USER; kind++)
		if (counts[kind] > 0)
			buffer_print(text, "%s\t%zu\n", schema_kinds[kind].name, counts[kind]);
	if (counts[KIND_MESH] > 0)
		buffer_print(text, "vertices\t%zu\ntriangles\t%zu\n", vertices, triangles);
}

static void
describe_world(const struct scene *scene, struct buffer *text)
{
	buffer_add_text(text, "unit\t");
	buffer_add_number(text, thing_real(&scene->world, KEY_UNIT));
	buffer_print(text, " m\nup\t%s\n", up_axis_names[thing_int(&scene->world, KEY_UP)]);
}

/* Frames that arrive are counted. Those that animate would make need not be made. */
static long
count_frames(struct timeline *timeline, struct error *err)
{
	long count = 0;

	if (!timeline->reader.has_frames)
		return timeline->end;
	while (timeline_next(timeline, err))
		count++;
	return count;
}

static void
describe_motion(struct timeline *timeline, struct buffer *clips, struct buffer *text,
                struct error *err)
{
	const long frames = count_frames(timeline, err);
	const struct rate rate = scene_rate(timeline->scene);
	char digits[RATE_LENGTH];

	if (frames > 0)
		buffer_print(text, "fps\t%s\nframes\t%ld\n", rate_format(digits, rate), frames);
	if (frames > 0 && clips->length == 0)
		import_list_clip(&(struct import_params){.listing = clips}, 0, "",
		                 rate_time(rate, frames - 1));
	buffer_add(text, buffer_text(clips), clips->length);
}

bool
inventory_write(const struct scene_reader_params *source, struct buffer *clips, const char *path,
                struct error *err)
{
	struct animator animator = {0};
	struct output output = {0};
	struct buffer text = {0};
	struct timeline timeline;

	if (timeline_open(&timeline, &(struct timeline_params){.input = *source}, err) &&
	    animator_open(&animator, &timeline, err)) {
		describe_world(timeline.scene, &text);
		count_things(timeline.scene, &text);
		describe_motion(&timeline, clips, &text, err);
	}
	if (timeline_finish(&timeline, err) && buffer_check(clips, err) &&
	    output_open(&output, path, err))
		output_send(&output, &text, err);
	buffer_free(&text);
	animator_free(&animator);
	timeline_close(&timeline);
	return output_close(&output, err);
}

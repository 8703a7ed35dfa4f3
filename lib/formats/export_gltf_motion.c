/* From histories to the one animation of a glTF file. Its first frame is at time 0. */
#include "formats/export_gltf.h"

const char *const gltf_path_names[] = {"translation", "rotation", "scale"};

static struct history_reader
reader_of(const struct gltf_writer *writer, const struct history *history)
{
	return (struct history_reader){.history = history, .spool = &writer->changes};
}

struct change
gltf_first(const struct gltf_writer *writer, const struct history *history, struct error *err)
{
	struct history_reader reader = reader_of(writer, history);

	history_next(&reader, err);
	history_reader_free(&reader);
	return reader.now;
}

static float
add_time(struct gltf_writer *writer, double frame, struct error *err)
{
	const float time = (float)(frame * exporter_period(writer->exporter));

	gltf_add_floats(&writer->document, &time, 1, err);
	return time;
}

static int
end_floats(struct gltf_writer *writer, size_t width, struct error *err)
{
	return gltf_end_accessor(&writer->document, (struct gltf_layout){GLTF_FLOAT, width, 0},
	                         err);
}

static int
end_times(struct gltf_writer *writer, double last, struct error *err)
{
	const int accessor = end_floats(writer, 1, err);

	gltf_bound(&writer->document, accessor, (const double[]){0}, &last, 1, err);
	return accessor;
}

static int
all_times(struct gltf_writer *writer, struct error *err)
{
	float last = 0;

	if (writer->all_times != NO_INDEX)
		return writer->all_times;
	for (size_t frame = 0; frame < writer->exporter->count; frame++)
		last = add_time(writer, (double)frame, err);
	return writer->all_times = end_times(writer, last, err);
}

static int
add_sampler(struct gltf_writer *writer, int times, int values, const char *interpolation,
            struct error *err)
{
	if (!writer->animation)
		writer->animation = json_object();
	return gltf_append(writer->animation, "samplers",
	                   json_pack("{sisiss}", "input", times, "output", values, "interpolation",
	                             interpolation),
	                   err);
}

static void
add_channel(struct gltf_writer *writer, int sampler, int node, const char *path, struct error *err)
{
	gltf_append(
		writer->animation, "channels",
		json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path", path),
		err);
}

void
gltf_animate_path(struct gltf_writer *writer, int node, enum path path,
                  const struct history *history, struct error *err)
{
	if (history->count < 2)
		return;
	const int times = all_times(writer, err);
	struct history_reader reader = reader_of(writer, history);

	for (size_t frame = 0; frame < writer->exporter->count; frame++) {
		history_seek(&reader, frame, err);
		gltf_add_floats(&writer->document, reader.now.numbers, path_width(path), err);
	}
	history_reader_free(&reader);
	const int values = end_floats(writer, path_width(path), err);
	add_channel(writer, add_sampler(writer, times, values, "LINEAR", err), node,
	            gltf_path_names[path], err);
}

static int
sample_weights(struct gltf_writer *writer, const struct variant *variant, struct error *err)
{
	const struct target *targets = variant->targets.items;
	const size_t count = variant->targets.count;
	const int times = all_times(writer, err);
	struct history_reader *readers = memory_new(count, sizeof *readers, err);

	if (!readers)
		return NO_INDEX;
	for (size_t i = 0; i < count; i++)
		readers[i] = reader_of(writer, &targets[i].weight);
	for (size_t frame = 0; frame < writer->exporter->count; frame++)
		for (size_t i = 0; i < count; i++) {
			history_seek(&readers[i], frame, err);
			const float weight = (float)(readers[i].now.numbers[0] / targets[i].reach);
			gltf_add_floats(&writer->document, &weight, 1, err);
		}
	for (size_t i = 0; i < count; i++)
		history_reader_free(&readers[i]);
	free(readers);
	return add_sampler(writer, times, end_floats(writer, 1, err), "LINEAR", err);
}

void
gltf_animate_weights(struct gltf_writer *writer, int node, struct variant *variant,
                     struct error *err)
{
	for (size_t i = 0; i < variant->targets.count && variant->weights_sampler == NO_INDEX; i++)
		if (variant->targets.items[i].weight.count > 1)
			variant->weights_sampler = sample_weights(writer, variant, err);
	if (variant->weights_sampler != NO_INDEX)
		add_channel(writer, variant->weights_sampler, node, "weights", err);
}

/* A step comes a little early, so that a rounded time cannot put it after its frame. */
void
gltf_animate_showing(struct gltf_writer *writer, int node, const struct history *shown,
                     struct error *err)
{
	const size_t final = writer->exporter->count - 1;
	struct history_reader when = reader_of(writer, shown), what = when;

	while (history_next(&when, err))
		add_time(writer, fmax(when.now.frame - 0.02, 0), err);
	const int times = end_times(writer, add_time(writer, (double) final, err), err);

	while (history_next(&what, err))
		gltf_add_floats(&writer->document, what.now.numbers, 3, err);
	gltf_add_floats(&writer->document, what.now.numbers, 3, err);
	add_channel(writer, add_sampler(writer, times, end_floats(writer, 3, err), "STEP", err),
	            node, gltf_path_names[PATH_SCALE], err);
	history_reader_free(&when);
	history_reader_free(&what);
}

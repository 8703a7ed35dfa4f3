#include "scene/replay.h"

#include <unistd.h>

#include "base/spool.h"

static const char file_name[] = "the temporary file";

static bool
create_file(struct replay *replay, struct error *err)
{
	replay->fd = spool_create_file(err);
	replay->has_file = replay->fd >= 0;
	const int fd = replay->has_file ? spool_rewind_copy(replay->fd, err) : -1;
	return fd >= 0 && output_adopt(&replay->writer.series.output, fd, file_name, err);
}

bool
replay_record(struct replay *replay, const struct scene *scene, struct error *err)
{
	return (replay->has_file || create_file(replay, err)) &&
	       scene_write(&replay->writer, scene, err);
}

bool
replay_finish(struct replay *replay, const struct scene *scene, struct error *err)
{
	scene_write_trailer(&replay->writer, scene, err);
	return scene_writer_close(&replay->writer, err);
}

bool
replay_open(const struct replay *replay, struct scene_reader *reader, bool plain, struct error *err)
{
	struct input input;
	const struct scene_reader_params params = {
		.paths = (const char *const[]){file_name, NULL}, .opened = &input, .plain = plain};
	const int fd = spool_rewind_copy(replay->fd, err);

	*reader = (struct scene_reader){0};
	return fd >= 0 && input_adopt(&input, fd, file_name, err) &&
	       scene_reader_open(reader, &params, err);
}

void
replay_free(struct replay *replay)
{
	struct error abandoned = {.kind = ERROR_FAILURE};

	scene_writer_close(&replay->writer, &abandoned);
	if (replay->has_file)
		close(replay->fd);
	*replay = (struct replay){0};
}

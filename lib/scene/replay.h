/* A scene stream set aside in a temporary file, for jobs that need more than one pass. */
#pragma once

#include "scene/reader.h"
#include "scene/writer.h"

/* Empty when zeroed. */
struct replay {
	struct scene_writer writer;
	int fd;
	bool has_file;
};

/* Call it as scene_write: after the declarations, and after each frame. */
bool replay_record(struct replay *replay, const struct scene *scene, struct error *err);

/* Ends the recording, once the scene's reader has ended. */
bool replay_finish(struct replay *replay, const struct scene *scene, struct error *err);

/* Opens a reader at the start. Only one may be open at a time, and it must be closed. */
bool replay_open(const struct replay *replay, struct scene_reader *reader, bool plain,
                 struct error *err);

void replay_free(struct replay *replay);

/*
 * ffmpeg only ever writes nameless files, so nothing is left behind however we end, and it can
 * seek even when the film is bound for a pipe.
 */
#include "video/encoder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/spool.h"

static void
release(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* A socket, since writing to the pipe of a failed ffmpeg would kill us before we could say why. */
static bool
start_fed(struct video_encoder *encoder, struct error *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
		return error_system(err, "socketpair");
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	encoder->feed = ends[1];
	const bool started = ffmpeg_start(&encoder->ffmpeg, ends[0], encoder->film, err);
	close(ends[0]);
	return started;
}

bool
encoder_start(struct video_encoder *encoder, const struct video_recipe *recipe, struct error *err)
{
	*encoder = (struct video_encoder){
		.started = true, .feed = -1, .film = spool_create_file(err), .palette = -1};
	if (recipe->format == VIDEO_GIF) {
		encoder->palette = spool_create_file(err);
		fcntl(encoder->palette, F_SETFD, 0); /* for ffmpeg to inherit */
		encoder->ffmpeg = recipe_gather_palette(recipe, encoder->palette);
	} else {
		encoder->ffmpeg = recipe_encode(recipe);
	}
	return !error_failed(err) && start_fed(encoder, err);
}

static bool
finish_pass(struct video_encoder *encoder, struct error *err)
{
	struct ffmpeg *ffmpeg = &encoder->ffmpeg;

	release(&encoder->feed);
	if (!ffmpeg_wait(ffmpeg, err))
		return false;
	if (*ffmpeg->complaint)
		return error_set(err, "ffmpeg failed: %s", ffmpeg->complaint);
	return true;
}

bool
encoder_add(struct video_encoder *encoder, const struct image *frame, struct error *err)
{
	const char *bytes = frame->samples;
	const size_t size = image_size(frame);

	for (size_t done = 0; done < size;) {
		const ssize_t sent = send(encoder->feed, bytes + done, size - done, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return finish_pass(encoder, err) &&
			       error_set(err, "ffmpeg stopped before the last frame");
		done += sent > 0 ? (size_t)sent : 0;
	}
	return true;
}

static bool
apply_palette(struct video_encoder *encoder, struct error *err)
{
	int frames = encoder->film;

	lseek(frames, 0, SEEK_SET);
	lseek(encoder->palette, 0, SEEK_SET);
	encoder->film = spool_create_file(err);
	ffmpeg_free(&encoder->ffmpeg);
	encoder->ffmpeg = recipe_apply_palette(encoder->palette);

	const bool started =
		encoder->film >= 0 && ffmpeg_start(&encoder->ffmpeg, frames, encoder->film, err);
	release(&frames);
	return started && finish_pass(encoder, err);
}

bool
encoder_finish(struct video_encoder *encoder, struct input *film, struct error *err)
{
	if (!finish_pass(encoder, err) || (encoder->palette >= 0 && !apply_palette(encoder, err)))
		return false;
	if (lseek(encoder->film, 0, SEEK_END) <= 0)
		return error_set(err, "ffmpeg wrote nothing");

	const int fd = encoder->film;
	encoder->film = -1;
	lseek(fd, 0, SEEK_SET);
	return input_adopt(film, fd, "temporary file", err);
}

void
encoder_free(struct video_encoder *encoder)
{
	if (!encoder->started)
		return;
	ffmpeg_free(&encoder->ffmpeg);
	release(&encoder->feed);
	release(&encoder->film);
	release(&encoder->palette);
	*encoder = (struct video_encoder){0};
}

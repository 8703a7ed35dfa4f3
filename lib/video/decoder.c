#include "video/decoder.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/spool.h"
#include "video/survey.h"

/* The name of a filter, by which its complaint is known. */
#define SIZE_GUARD "same_size"

static struct ffmpeg
decoding_command(const char *path, const struct video_survey *survey, int threads)
{
	struct ffmpeg ffmpeg = ffmpeg_command("ffmpeg");

	/* Stamping the frames at an even rate keeps ffmpeg from repeating or dropping any. */
	ffmpeg_add(&ffmpeg, "-threads %d -r 25", threads < 16 ? threads : 16);
	ffmpeg_add_input(&ffmpeg, path);

	/* It would rescale a frame of another size. This crop fails then, and is otherwise idle. */
	ffmpeg_add(&ffmpeg,
	           "-map 0:V:0 -vf crop@" SIZE_GUARD "=exact=1:w=iw*not(iw*ih-%ld)*not(iw+ih-%ld),"
	           "scale=flags=bicubic+accurate_rnd+full_chroma_int+bitexact",
	           survey->width * survey->height, survey->width + survey->height);
	ffmpeg_add(&ffmpeg, "-threads 1 -f image2pipe -c:v ppm pipe:1");
	return ffmpeg;
}

/*
 * With a picture's suffix, a percent sign makes ffmpeg take a name for a pattern of other files. So
 * such a file goes as a descriptor, unless only its suffix can tell what it is, as with TGA.
 */
static const char *
survey_file(struct video_survey *survey, const char *name, int copy, struct error *err)
{
	static const char descriptor[] = "/dev/stdin";
	struct error fault = {0};

	if (copy >= 0 && video_survey(survey, descriptor, copy, name ? &fault : err))
		return descriptor;
	return name && video_survey(survey, name, PROCESS_INHERIT, err) ? name : NULL;
}

/* A pipe is copied to a file first: it is read twice, and an MP4 may keep its index at the end. */
static bool
start(void *context, struct input *input, struct image_tag *tag, struct error *err)
{
	struct video_decoder *decoder = context;
	const char *name = input->is_file && !input->is_standard ? input->name : NULL;
	const int copy = !name               ? spool_copy_input(input, err)
	                 : strchr(name, '%') ? fcntl(input->fd, F_DUPFD_CLOEXEC, 3)
	                                     : PROCESS_INHERIT;
	struct video_survey survey;

	decoder->name = input->name;
	input_close(input);
	const char *path = error_failed(err) ? NULL : survey_file(&survey, name, copy, err);
	if (path) {
		*tag = survey.tag;
		decoder->ffmpeg = decoding_command(path, &survey, decoder->threads);
		ffmpeg_start_reading(&decoder->ffmpeg, copy, input, decoder->name, err);
	}
	if (copy >= 0)
		close(copy);
	if (!error_failed(err))
		return true;
	ffmpeg_free(&decoder->ffmpeg);
	return error_locate(err, ((struct location){.file = decoder->name}));
}

static bool
judge(struct video_decoder *decoder, struct error *err)
{
	const struct location where = {.file = decoder->name};
	struct ffmpeg *ffmpeg = &decoder->ffmpeg;
	struct error fault = {0};

	ffmpeg_wait(ffmpeg, &fault);
	if (strstr(buffer_text(&ffmpeg->log), SIZE_GUARD))
		return error_at(err, where, "the picture changes size partway through");
	if (error_failed(&fault))
		return error_at(err, where, "%s", fault.message);
	if (*ffmpeg->complaint && !decoder->partial)
		return error_at(err, where, "the video is damaged (%s); --partial accepts it",
		                ffmpeg->complaint);
	if (*ffmpeg->complaint)
		error_warn(err, where, "the video is damaged (%s)", ffmpeg->complaint);
	return true;
}

static bool
finish(void *context, struct error *err)
{
	struct video_decoder *decoder = context;
	const bool whole = !err || judge(decoder, err);

	ffmpeg_free(&decoder->ffmpeg);
	return whole;
}

struct image_importer
video_importer(struct video_decoder *decoder)
{
	return (struct image_importer){.context = decoder, .start = start, .finish = finish};
}

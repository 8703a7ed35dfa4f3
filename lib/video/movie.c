#include "video/movie.h"

#include "base/path.h"
#include "base/words.h"
#include "image/writer.h"
#include "video/decoder.h"
#include "video/writer.h"

enum { FIRST_IMAGE_FORMAT = VIDEO_GIF + 1 };

const char *const movie_format_names[] = {VIDEO_FORMAT_NAMES, IMAGE_FORMAT_NAMES, NULL};

/* Only one of the two writers is ever opened. */
struct sink {
	enum { SINK_UNDECIDED, SINK_VIDEO, SINK_IMAGES } kind;
	struct video_writer video;
	struct image_writer images;
};

struct movie_params
movie_defaults(void)
{
	return (struct movie_params){.format = MOVIE_FORMAT_AUTO,
	                             .quality = VIDEO_QUALITY_DEFAULT,
	                             .range = RANGE_ALL,
	                             .threads = 1};
}

static bool
open_video(struct sink *sink, const struct movie_params *params, enum video_format format,
           struct error *err)
{
	const struct video_writer_params video = {.path = params->output,
	                                          .format = format,
	                                          .quality = params->quality,
	                                          .threads = params->threads};

	sink->kind = SINK_VIDEO;
	return video_writer_open(&sink->video, &video, err);
}

static bool
open_images(struct sink *sink, const struct movie_params *params, enum image_format format,
            struct error *err)
{
	const struct image_writer_params images = {.path = params->output,
	                                           .format = format,
	                                           .fallback = IMAGE_FORMAT_AUTO,
	                                           .threads = params->threads};

	sink->kind = SINK_IMAGES;
	return image_writer_open(&sink->images, &images, err);
}

/* Leaves the sink undecided if the command line does not tell the format. */
static bool
open_as_asked(struct sink *sink, const struct movie_params *params, struct error *err)
{
	const char *suffix = path_suffix(params->output);
	const int named = words_find(movie_format_names, suffix);

	if (params->format >= FIRST_IMAGE_FORMAT)
		return open_images(sink, params, params->format - FIRST_IMAGE_FORMAT, err);
	if (params->format != MOVIE_FORMAT_AUTO)
		return open_video(sink, params, params->format, err);
	if (named >= FIRST_IMAGE_FORMAT || words_equal(suffix, "pnm"))
		return open_images(sink, params, IMAGE_FORMAT_AUTO, err);
	if (named >= 0)
		return open_video(sink, params, named, err);
	return !*suffix || error_misuse(err,
	                                "%s: cannot write \".%s\"; name the file .mp4, .mov, .mkv, "
	                                ".webm, .gif, .ppm or .png, or give --format",
	                                params->output, suffix);
}

static bool
copy_frame(struct image_reader *reader, struct sink *sink, const struct movie_params *params,
           struct error *err)
{
	if (sink->kind == SINK_UNDECIDED &&
	    !(reader->imported ? open_images(sink, params, IMAGE_FORMAT_AUTO, err)
	                       : open_video(sink, params, VIDEO_MP4, err)))
		return false;
	if (rate_known(params->fps))
		reader->image.tag.fps = params->fps;
	if (sink->kind == SINK_VIDEO)
		return video_write(&sink->video, &reader->image, err);
	return image_write(&sink->images, &reader->image, err);
}

bool
movie_run(const struct movie_params *params, struct error *err)
{
	struct video_decoder decoder = {.threads = params->threads, .partial = params->partial};
	const struct image_reader_params input = {.paths = params->paths,
	                                          .range = params->range,
	                                          .partial = params->partial,
	                                          .importer = video_importer(&decoder)};
	struct image_reader reader = image_reader_start(&input);
	struct sink sink = {0};

	if (open_as_asked(&sink, params, err))
		while (image_read(&reader, err) && copy_frame(&reader, &sink, params, err))
			continue;
	image_reader_close(&reader);
	video_writer_close(&sink.video, err);
	return image_writer_close(&sink.images, err);
}

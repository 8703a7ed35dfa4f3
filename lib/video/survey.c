#include "video/survey.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "image/decode.h"
#include "stream/record.h"
#include "video/ffmpeg.h"

#define ENTRIES "width,height,r_frame_rate,avg_frame_rate,color_primaries,color_transfer"

enum { REPORT_LENGTH = 1024 };

static const char *
value_of(const struct record *record, const char *key)
{
	const char *value = record_find(record, key);

	return value ? value : "";
}

/* The nominal rate is the exact one, but where frames come unevenly only the mean keeps time. */
static struct rate
choose_rate(const struct record *record)
{
	struct rate nominal = {0}, mean = {0};

	rate_parse(value_of(record, "r_frame_rate"), &nominal);
	if (!rate_parse(value_of(record, "avg_frame_rate"), &mean))
		return nominal;
	if (rate_known(nominal) && fabs(rate_value(mean) / rate_value(nominal) - 1) < 0.01)
		return nominal;
	return mean;
}

/* Ordinary video is shown as sRGB, so only wide gamuts and HDR curves are worth naming. */
static void
name_colors(const struct record *record, struct image_tag *tag)
{
	const char *primaries = value_of(record, "color_primaries");
	const char *transfer = value_of(record, "color_transfer");

	snprintf(tag->space, sizeof tag->space, "%s",
	         strcmp(primaries, "bt2020") == 0     ? "rec2020"
	         : strcmp(primaries, "smpte432") == 0 ? "p3"
	                                              : "srgb");
	snprintf(tag->curve, sizeof tag->curve, "%s",
	         strcmp(transfer, "smpte2084") == 0      ? "pq"
	         : strcmp(transfer, "arib-std-b67") == 0 ? "hlg"
	                                                 : "");
}

/* With a space between its items, ffprobe's compact line is a record: `stream width=640 ...`. */
static bool
parse_report(char *report, struct video_survey *survey, struct error *err)
{
	char *line = strstr(report, "stream|");
	struct record record = {0};

	if (!line)
		return error_set(err, "holds no video");
	line[strcspn(line, "\r\n")] = '\0';
	for (char *bar = strchr(line, '|'); bar; bar = strchr(bar, '|'))
		*bar = ' ';
	if (strstr(line, " side_data"))
		*strstr(line, " side_data") = '\0';

	*survey = (struct video_survey){.tag = image_tag_unknown()};
	if (record_parse(&record, line, err)) {
		number_parse_integer(value_of(&record, "width"), &survey->width);
		number_parse_integer(value_of(&record, "height"), &survey->height);
		survey->tag.fps = choose_rate(&record);
		name_colors(&record, &survey->tag);
	}
	record_free(&record);
	if (survey->width == 0)
		return error_set(err, "holds no video that ffmpeg can decode");
	return !error_failed(err) && image_check_size(survey->width, survey->height, err);
}

bool
video_survey(struct video_survey *survey, const char *path, int input, struct error *err)
{
	struct ffmpeg ffprobe = ffmpeg_command("ffprobe");
	struct input answer = {0};
	char report[REPORT_LENGTH] = "";

	ffmpeg_add(&ffprobe, "-select_streams V:0 -show_entries stream=" ENTRIES " -of compact");
	ffmpeg_add_input(&ffprobe, path);
	if (ffmpeg_start_reading(&ffprobe, input, &answer, "ffprobe", err)) {
		input_read(&answer, report, sizeof report - 1, err);
		decode_drain(&answer, err);
		ffmpeg_wait(&ffprobe, err);
	}
	input_close(&answer);
	ffmpeg_free(&ffprobe);
	return !error_failed(err) && parse_report(report, survey, err);
}

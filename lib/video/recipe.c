#include "video/recipe.h"

#include <math.h>

enum { PIXELS_A_THREAD = 1 << 19, MOST_THREADS = 8 };

/* Left to itself ffmpeg uses BT.601 and does not say so, and players then guess wrong. */
#define TO_BT709                                                                            \
	"-vf scale=out_color_matrix=bt709:out_range=tv:out_h_chr_pos=0:out_v_chr_pos=128:"  \
	"flags=bicubic+accurate_rnd+full_chroma_inp+bitexact,format=yuv420p "               \
	"-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv " \
	"-chroma_sample_location left"

/* Keeps random identifiers out of the file. */
#define REPEATABLY "-fflags +bitexact -flags:v +bitexact"

/* By a name, because ffmpeg does not seek in "pipe:1", and must go back to finish an index. */
#define TO_FILE "file:/dev/stdout"

bool
recipe_needs_even_size(enum video_format format)
{
	return format != VIDEO_WEBM && format != VIDEO_GIF;
}

static struct ffmpeg
read_raw_frames(const struct video_recipe *recipe)
{
	struct ffmpeg ffmpeg = ffmpeg_command("ffmpeg");

	ffmpeg_add(&ffmpeg, "-f rawvideo -pixel_format rgb24 -video_size %dx%d -framerate %ld/%ld",
	           recipe->width, recipe->height, recipe->rate.frames, recipe->rate.seconds);
	ffmpeg_add(&ffmpeg, "-threads 1 -i pipe:0");
	return ffmpeg;
}

/* An encoder's bytes depend on its thread count, so that depends on the picture alone. */
static int
encoder_threads(const struct video_recipe *recipe)
{
	const int threads = 1 + recipe->width * recipe->height / PIXELS_A_THREAD;

	return threads < MOST_THREADS ? threads : MOST_THREADS;
}

/* An encoder's own setting, given its values at quality 0, at the default and at 100. */
static int
setting(const struct video_recipe *recipe, int worst, int usual, int best)
{
	const int above = recipe->quality - VIDEO_QUALITY_DEFAULT;
	const double slope = above < 0 ? (usual - worst) / (double)VIDEO_QUALITY_DEFAULT
	                               : (best - usual) / (100.0 - VIDEO_QUALITY_DEFAULT);

	return usual + (int)lround(above * slope);
}

struct ffmpeg
recipe_encode(const struct video_recipe *recipe)
{
	static const char *const containers[] = {
		[VIDEO_MP4] = "mp4 -movflags +faststart",
		[VIDEO_MOV] = "mov -movflags +faststart",
		[VIDEO_MKV] = "matroska",
		[VIDEO_WEBM] = "webm",
	};
	struct ffmpeg ffmpeg = read_raw_frames(recipe);

	ffmpeg_add(&ffmpeg, TO_BT709 " -threads %d", encoder_threads(recipe));
	if (recipe->format == VIDEO_WEBM)
		ffmpeg_add(&ffmpeg, "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -b:v 0 -crf %d",
		           setting(recipe, 63, 22, 4));
	else /* never 0, which asks for a profile that few players have */
		ffmpeg_add(&ffmpeg, "-c:v libx264 -preset veryfast -crf %d",
		           setting(recipe, 45, 16, 4));
	ffmpeg_add(&ffmpeg, REPEATABLY " -f %s " TO_FILE, containers[recipe->format]);
	return ffmpeg;
}

struct ffmpeg
recipe_gather_palette(const struct video_recipe *recipe, int palette)
{
	struct ffmpeg ffmpeg = read_raw_frames(recipe);

	ffmpeg_add(&ffmpeg, "-vf palettegen=max_colors=%d", setting(recipe, 16, 256, 256));
	ffmpeg_add(&ffmpeg, "-threads 1 -c:v rawvideo -f nut pipe:%d", palette);
	if (rate_value(recipe->rate) > VIDEO_GIF_TOP_RATE)
		ffmpeg_add(&ffmpeg, "-vf fps=%d:round=up", VIDEO_GIF_TOP_RATE);
	ffmpeg_add(&ffmpeg, "-threads 1 -c:v utvideo -pix_fmt gbrp -f nut pipe:1");
	return ffmpeg;
}

/* An ordered dither holds still where the picture does; error diffusion crawls, and packs badly. */
struct ffmpeg
recipe_apply_palette(int palette)
{
	struct ffmpeg ffmpeg = ffmpeg_command("ffmpeg");

	ffmpeg_add(&ffmpeg, "-threads 1 -f nut -i pipe:0 -f nut -i pipe:%d", palette);
	ffmpeg_add(&ffmpeg, "-lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle");
	ffmpeg_add(&ffmpeg, REPEATABLY " -f gif " TO_FILE);
	return ffmpeg;
}

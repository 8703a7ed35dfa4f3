#include "blocks/overlay.h"

#include "draw/canvas.h"
#include "image/tag_camera.h"
#include "image/writer.h"
#include "scene/texture.h"

/* An edge is tested for being hidden in so many pieces. */
enum { PIECES = 200 };

#define EDGE_COLOR ((struct vec3){1, 0.7, 0})
#define GOOD_COLOR ((struct vec3){0, 0.08, 1})
#define BAD_COLOR ((struct vec3){1, 0.02, 0.02})
#define PAPER ((struct vec3){0.1, 0.1, 0.1})

struct overlay {
	const struct solution *solution;
	struct canvas canvas;
	struct projector projector;
	double nib; /* the width of a thin line */
};

static bool
is_seen(const struct overlay *overlay, struct vec3 point)
{
	const struct brief *brief = overlay->solution->fitting.brief;

	for (size_t i = 0; i < brief->blocks.count; i++)
		if (block_hides(&brief->blocks.items[i], overlay->solution->lengths,
		                overlay->projector.camera.position, point))
			return false;
	const struct projected place = projector_place(&overlay->projector, point);

	return place.depth > 0 && fabs(place.x) + fabs(place.y) < 1e6;
}

static struct point
point_of(const struct overlay *overlay, struct vec3 point)
{
	const struct projected place = projector_place(&overlay->projector, point);

	return (struct point){place.x, place.y};
}

static void
draw_edge(const struct overlay *overlay, const struct block *block, struct block_edge edge)
{
	const struct vec3 from = block_corner(block, edge.corners[0], overlay->solution->lengths),
			  to = block_corner(block, edge.corners[1], overlay->solution->lengths);

	for (int first = 0, next = 0; first < PIECES; first = ++next) {
		while (next <= PIECES &&
		       is_seen(overlay, vec3_mix(from, to, (double)next / PIECES)))
			next++;
		if (next > first + 1)
			canvas_line(&overlay->canvas,
			            point_of(overlay, vec3_mix(from, to, (double)first / PIECES)),
			            point_of(overlay, vec3_mix(from, to, (next - 1.0) / PIECES)),
			            (struct pen){.color = EDGE_COLOR, .width = overlay->nib});
	}
}

static void
draw_mark(const struct overlay *overlay, const struct brief_mark *mark, bool is_used)
{
	const struct brief_photo *photo =
		&overlay->solution->fitting.brief->photos.items[mark->photo];
	const struct canvas *canvas = &overlay->canvas;
	const double across = canvas->image->width / photo->width,
		     down = canvas->image->height / photo->height;
	const struct point from = {mark->ends[0].x * across, mark->ends[0].y * down},
			   to = {mark->ends[1].x * across, mark->ends[1].y * down},
			   label = {(from.x + to.x) / 2, (from.y + to.y) / 2 - 9 * overlay->nib};
	const struct lettering lettering = {is_used ? GOOD_COLOR : BAD_COLOR, 8 * overlay->nib,
	                                    TEXT_CENTRE};

	canvas_line(canvas, from, to,
	            (struct pen){.color = lettering.color, .width = 3 * overlay->nib});
	canvas_disc(canvas, from, 2.5 * overlay->nib, lettering.color);
	canvas_disc(canvas, to, 2.5 * overlay->nib, lettering.color);
	if (is_used)
		return;
	canvas_halo(canvas, label, mark->name,
	            (struct lettering){CANVAS_WHITE, lettering.size, TEXT_CENTRE},
	            1.5 * overlay->nib);
	canvas_text(canvas, label, mark->name, lettering);
}

static void
draw(const struct solution *solution, size_t photo, struct image *picture, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	const struct camera camera = solution_camera(solution, photo);
	const struct overlay overlay = {solution, canvas_on(picture, err),
	                                projector_make(&camera, picture->width, picture->height),
	                                fmax(hypot(picture->width, picture->height) / 1000, 1)};

	for (size_t i = 0; i < brief->marks.count; i++)
		if (brief->marks.items[i].photo == photo)
			draw_mark(&overlay, &brief->marks.items[i], solution->fitting.uses[i]);
	for (size_t i = 0; i < BLOCK_EDGES * brief->blocks.count; i++)
		draw_edge(&overlay, &brief->blocks.items[i / BLOCK_EDGES],
		          block_edge_numbered((int)(i % BLOCK_EDGES)));
	picture->tag.frame = (long)photo;
	picture->tag.left = (long)(brief->photos.count - 1 - photo);
	image_tag_set_camera(&picture->tag, &camera);
}

/* As floats. A photograph that has only a size is plain paper. */
static bool
load_picture(struct image *picture, const struct brief_photo *photo, const struct scene *scene,
             struct error *err)
{
	const struct thing *texture = thing_target(scene_find(scene, photo->name), KEY_TEXTURE);
	struct converter converter = {.threads = 1};
	struct canvas canvas;

	if (!texture || !texture_decode(texture, picture, err))
		return canvas_start(&canvas, picture, (int)photo->width, (int)photo->height, PAPER,
		                    err);
	if (image_convert(&converter, picture, (struct pixel_format){3, SAMPLE_FLOAT}, err) ==
	    &converter.result) {
		const struct image decoded = *picture;

		*picture = converter.result;
		converter.result = decoded;
	}
	converter_free(&converter);
	return !error_failed(err);
}

bool
solution_write_overlays(const struct solution *solution, const struct scene *scene,
                        const char *path, int threads, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	struct image_writer writer = {0};

	image_writer_open(
		&writer,
		&(struct image_writer_params){path, IMAGE_FORMAT_AUTO, IMAGE_FORMAT_PPM, threads},
		err);
	for (size_t i = 0; i < brief->photos.count && !error_failed(err); i++) {
		struct image picture = {.tag = image_tag_unknown()};

		if (load_picture(&picture, &brief->photos.items[i], scene, err))
			draw(solution, i, &picture, err);
		if (!error_failed(err))
			image_write(&writer, &picture, err);
		image_free(&picture);
	}
	return image_writer_close(&writer, err);
}

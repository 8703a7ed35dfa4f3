/* Taking in the photographs, one at a time. */
#include <stdio.h>

#include "geom/camera.h"
#include "image/exif.h"
#include "image/tag_camera.h"
#include "panorama/shading.h"
#include "panorama/turn.h"

/* A picture that has moved by less than this share of its shorter side is left out. */
#define LEAST_STEP 0.12

/* No lens that keeps lines straight has a shorter focal length, in diagonals. */
#define SHORTEST 0.1

/* How firmly a focal length is held that is a guess, or the camera's word; and no distortion. */
#define GUESSED 0.3
#define NOTED 3000.0
#define STRAIGHT 300.0

/* A picture that has been read, but is not yet part of the turn. */
struct candidate {
	struct image image;
	struct photo photo;
	struct link link; /* from the last that is */
	struct lens lens;
};

static double
noted_focal(const struct image *image)
{
	struct camera camera;

	if (image_tag_camera(&image->tag, &camera, &(struct error){0}) &&
	    camera.projection == PROJECTION_PERSPECTIVE)
		return image->height / (2 * fov_tangent(camera.fov));
	return image->focal;
}

static bool
choose_lens(struct turn *turn, const struct image *first, struct error *err)
{
	const double diagonal = hypot(first->width, first->height), noted = noted_focal(first);
	const double given = turn->given_film_focal > 0
	                             ? turn->given_film_focal * diagonal / EXIF_FILM_DIAGONAL
	                             : turn->given_focal;
	const bool is_noted = noted > SHORTEST * diagonal && noted < 100 * diagonal;

	turn->scale = photo_scale_for(first);
	turn->lens.focal = (given > 0  ? given
	                    : is_noted ? noted
	                               : 0.8 * diagonal) /
	                   turn->scale.reduction;
	turn->lens.corner = pow(diagonal / 2 / turn->scale.reduction, 2);
	turn->belief = (struct belief){turn->lens.focal,
	                               given > 0  ? BELIEF_FIXED
	                               : is_noted ? NOTED
	                                          : GUESSED,
	                               STRAIGHT};
	return turn->given_focal == 0 || given > SHORTEST * diagonal ||
	       error_misuse(err,
	                    "--focal %g is in pixels, and too short for photographs of %dx%d; for "
	                    "millimetres, write %gmm",
	                    given, first->width, first->height, given);
}

static void
discard(struct candidate *candidate)
{
	photo_free(&candidate->photo);
	list_free(&candidate->link.ties);
	candidate->photo = (struct photo){0};
}

static bool
admit(struct turn *turn, struct candidate *candidate, struct error *err)
{
	const int count = (int)turn->photos.count;

	if (count == TURN_MOST)
		return error_set(err, "over the limit of %d photographs that each add something",
		                 TURN_MOST);
	if (!album_add(&turn->album, &candidate->image, err) ||
	    !list_reserve(&turn->links, (size_t)count + 1, err) ||
	    !list_push(&turn->photos, candidate->photo, err))
		return false;
	candidate->photo = (struct photo){0};
	if (count == 0)
		return true;
	candidate->link.from = count - 1;
	candidate->link.to = count;
	turn->links.items[turn->links.count++] = candidate->link;
	candidate->link = (struct link){0};
	turn->focals[count - 1] = turn->lens.focal = candidate->lens.focal;
	return true;
}

typedef bool linker(struct link *link, struct pairing *pair, const struct quat *usual,
                    struct error *err);

static bool
link_candidate(const struct turn *turn, struct candidate *candidate, linker *find,
               struct error *err)
{
	const size_t count = turn->photos.count;
	struct pairing pair = turn_pairing(turn, &turn->photos.items[count - 1], &candidate->photo);

	if (!find(&candidate->link, &pair, count > 1 ? &turn->links.items[count - 2].turn : NULL,
	          err))
		return false;
	candidate->lens = pair.lens;
	return true;
}

/* An error if there is no link, and a warning if it is only assumed. */
static bool
judge_link(const struct link *link, const struct photo *a, const struct photo *b, struct error *err)
{
	char places[2][32] = {"", ""};

	if (a->place > 1 || b->place > 1) {
		snprintf(places[0], sizeof places[0], "picture %ld of ", a->place);
		snprintf(places[1], sizeof places[1], "picture %ld of ", b->place);
	}
	if (link->ties.count == 0)
		return error_set(
			err,
			"%s%s and %s%s do not overlap, or show too little to match; give the "
			"photographs in order, each sharing a third with the next",
			places[0], a->file, places[1], b->file);
	if (link->basis == LINK_ASSUMED)
		error_warn(err, NOWHERE,
		           "%s%s and %s%s show too little to match, so a step like the last is "
		           "assumed",
		           places[0], a->file, places[1], b->file);
	return true;
}

static bool
has_moved(const struct candidate *candidate)
{
	return vec3_length(quat_spin(candidate->link.turn)) * candidate->lens.focal >
	       LEAST_STEP * fmin(candidate->photo.width, candidate->photo.height);
}

/* `spare` is the last picture if that was left out. It may yet be needed, to bridge a gap. */
static bool
consider(struct turn *turn, struct candidate *next, struct candidate *spare, struct error *err)
{
	if (turn->photos.count == 0)
		return admit(turn, next, err);
	if (!link_candidate(turn, next, link_find, err))
		return false;
	if (next->link.ties.count == 0 && spare->photo.file &&
	    !(admit(turn, spare, err) && link_candidate(turn, next, link_find, err)))
		return false;
	if (next->link.ties.count == 0 && !link_candidate(turn, next, link_find_by_shading, err))
		return false;
	if (!judge_link(&next->link, &turn->photos.items[turn->photos.count - 1], &next->photo,
	                err))
		return false;
	discard(spare);
	if (has_moved(next))
		return admit(turn, next, err);
	const struct candidate emptied = *spare;

	*spare = *next;
	*next = emptied;
	return true;
}

static bool
take_picture(struct turn *turn, struct candidate *next, struct image_reader *reader,
             struct error *err)
{
	const struct image used = next->image;

	next->image = reader->image;
	reader->image = used;
	next->photo = (struct photo){.file = reader->name, .place = reader->count};
	if (turn->photos.count == 0 && !choose_lens(turn, &next->image, err))
		return false;
	if (!album_check_alike(&turn->album, &next->image, err))
		return error_locate(err, ((struct location){.file = reader->name}));
	return photo_study(&next->photo, &next->image, turn->scale, turn->threads, err);
}

bool
turn_gather(struct turn *turn, const struct image_reader_params *input, struct error *err)
{
	struct image_reader reader = image_reader_start(input);
	struct candidate next = {0}, spare = {0};

	while (image_read(&reader, err) && take_picture(turn, &next, &reader, err) &&
	       consider(turn, &next, &spare, err))
		continue;
	if (!error_failed(err) && spare.photo.file)
		admit(turn, &spare, err);
	if (!error_failed(err) && turn->photos.count == 1 && turn->belief.focal_firmness == GUESSED)
		error_warn(err, NOWHERE,
		           "one photograph does not tell its focal length; give --focal");
	image_reader_close(&reader);
	discard(&next);
	discard(&spare);
	image_free(&next.image);
	image_free(&spare.image);
	return !error_failed(err);
}

void
turn_free(struct turn *turn)
{
	for (size_t i = 0; i < turn->photos.count; i++)
		photo_free(&turn->photos.items[i]);
	for (size_t i = 0; i < turn->links.count; i++)
		list_free(&turn->links.items[i].ties);
	list_free(&turn->photos);
	list_free(&turn->links);
	album_free(&turn->album);
}

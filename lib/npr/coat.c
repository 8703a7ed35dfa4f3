/* Where a layer has strokes: which are kept, and where new ones go. */
#include "npr/coat.h"

#include "npr/chance.h"

enum { TRIES = 3, TASK = 16 };

/* How much of its weight a stroke gains or loses in a frame. */
#define PACE 0.26f

/* Long strokes need be fewer. */
static float
spacing_of(const struct coat *coat)
{
	return greater(coat->work->spacing * coat->radius * (1 + 0.07f * coat->work->length), 1.5f);
}

static float
error_around(const struct coat *coat, float x, float y)
{
	const float reach = 0.3f * coat->radius;

	if (coat->threshold == 0)
		return 1;
	x /= 2;
	y /= 2;
	if (reach < 1)
		return plane_sample(coat->error, x, y);
	return (plane_sample(coat->error, x - reach, y) + plane_sample(coat->error, x + reach, y) +
	        plane_sample(coat->error, x, y - reach) + plane_sample(coat->error, x, y + reach)) /
	       4;
}

/* One that has left the frame keeps its look until no part of it shows. */
static bool
carry_dab(const struct coat *coat, const struct subject *subject, struct dab *dab)
{
	if (!movement_follow(&subject->movement, &dab->x, &dab->y))
		return false;
	if (!subject_holds(subject, dab->x, dab->y, 0))
		return subject_holds(subject, dab->x, dab->y,
		                     greater(dab->shape.reach[0], dab->shape.reach[1]) +
		                             2 * coat->radius);
	dab->is_leaving |=
		error_around(coat, dab->x, dab->y) < 0.4f * coat->threshold ||
		!spread_has_room(&coat->spread, dab->x, dab->y, 0.35f * spacing_of(coat));
	dab->weight = lesser(dab->weight + (dab->is_leaving ? -PACE : PACE), 1);
	return dab->weight > 0;
}

static bool
carry_dabs(struct coat *coat, const struct subject *subject, struct error *err)
{
	size_t kept = 0;

	for (size_t i = 0; i < coat->dabs.count; i++) {
		struct dab *dab = &coat->dabs.items[i];

		if (!carry_dab(coat, subject, dab))
			continue;
		coat->dabs.items[kept++] = *dab;
		if (!dab->is_leaving && !spread_add(&coat->spread, dab->x, dab->y, err))
			return false;
	}
	coat->dabs.count = kept;
	return true;
}

/* A stroke goes where the cell is most wrong. Where nothing has changed, the need must be plain. */
static bool
try_cell(struct coat *coat, const struct subject *subject, int column, int row, struct error *err)
{
	const float spacing = spacing_of(coat);
	const uint32_t cell = chance_seed(coat->seed, (uint32_t)row << 16 ^ (uint32_t)column);
	struct dab dab = {.seed = chance_seed(cell, (uint32_t)subject->age)};
	float worst = -1;

	if (error_around(coat, spacing * ((float)column + 0.5f), spacing * ((float)row + 0.5f)) <
	    0.6f * coat->threshold)
		return true;
	for (uint32_t i = 0; i < TRIES; i++) {
		const float x = spacing * ((float)column + chance_share(cell, 2 * i)),
			    y = spacing * ((float)row + chance_share(cell, 2 * i + 1));
		const bool is_new = subject_is_new_at(subject, x, y);
		const float error = error_around(coat, x, y);

		if (error > worst && error > (is_new ? 1 : 1.4f) * coat->threshold &&
		    subject_holds(subject, x, y, 0) &&
		    spread_has_room(&coat->spread, x, y,
		                    (subject->age == 0      ? 0.7f
		                     : is_new               ? 0.8f
		                     : coat->threshold == 0 ? 1.05f
		                                            : 1.35f) *
		                            spacing)) {
			worst = error;
			dab.x = x;
			dab.y = y;
			dab.weight = is_new ? 1 : PACE;
		}
	}
	return worst < 0 ||
	       (list_push(&coat->dabs, dab, err) && spread_add(&coat->spread, dab.x, dab.y, err));
}

static void
shuffle(struct dab *dabs, size_t count, uint32_t seed)
{
	for (size_t i = 1; i < count; i++) {
		const size_t other = chance_seed(seed, (uint32_t)i) % (i + 1);
		const struct dab dab = dabs[i];

		dabs[i] = dabs[other];
		dabs[other] = dab;
	}
}

struct aiming {
	const struct coat *coat;
	const struct subject *subject;
	size_t old;
};

static void
aim_some(const void *context, int task)
{
	const struct aiming *job = context;

	for (size_t i = (size_t)task * TASK;
	     i < job->coat->dabs.count && i < (size_t)(task + 1) * TASK; i++) {
		struct dab *dab = &job->coat->dabs.items[i];

		if (i >= job->old) {
			dab->shape.way = (struct way){chance_swing(dab->seed, 12),
			                              chance_swing(dab->seed, 13)};
			dab->shape = coat_aim(job->coat, job->subject, dab);
			coat_remember(job->coat, dab);
		} else if (subject_holds(job->subject, dab->x, dab->y, 0)) {
			coat_retouch(job->coat, job->subject, dab);
		}
	}
}

bool
coat_update(struct coat *coat, const struct subject *subject, struct error *err)
{
	const float spacing = spacing_of(coat);
	const int columns = (int)ceilf((float)subject->width / spacing),
		  rows = (int)ceilf((float)subject->height / spacing);

	if (subject->age == 0)
		coat->dabs.count = 0;
	if (!spread_start(&coat->spread, subject, 1.4f * spacing, err) ||
	    !carry_dabs(coat, subject, err))
		return false;
	const size_t old = coat->dabs.count;

	for (int row = 0; row < rows; row++)
		for (int column = 0; column < columns; column++)
			if (!try_cell(coat, subject, column, row, err))
				return false;
	each_row(subject->threads, (int)((coat->dabs.count + TASK - 1) / TASK), aim_some,
	         &(struct aiming){coat, subject, old});
	if (coat->dabs.count > old)
		shuffle(coat->dabs.items + old, coat->dabs.count - old, coat->seed);
	return true;
}

void
coat_free(struct coat *coat)
{
	planes_free(coat->reference, 3);
	list_free(&coat->dabs);
	spread_free(&coat->spread);
}

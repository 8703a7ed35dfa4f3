#include "math/noise.h"
#include "texel/pile.h"

static void
empty(struct texel_reel *reel)
{
	for (size_t i = 0; i < reel->contents.count; i++)
		texel_content_free(&reel->contents.items[i]);
	for (size_t i = 0; i < reel->volumes.count; i++)
		texel_volume_free(&reel->volumes.items[i]);
	list_free(&reel->contents);
	list_free(&reel->volumes);
}

static uint64_t
stamp_of(const struct thing *texels)
{
	static const enum key keys[] = {KEY_SAMPLE, KEY_OF,         KEY_MIN,
	                                KEY_MAX,    KEY_RESOLUTION, KEY_PHASES};
	size_t count;
	struct thing *const *nodes = thing_targets(texels, KEY_OF, &count);
	uint64_t stamp = TICK_DECLARATIONS;

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		stamp = noise_seed(stamp, thing_find(texels, keys[i])
		                                  ? thing_find(texels, keys[i])->stamp
		                                  : 0);
	for (size_t i = 0; i < count; i++)
		stamp = noise_seed(stamp, texel_content_stamp(nodes[i]));
	return stamp;
}

/* All the stages of a cycle share one box, so that they keep their places. */
static bool
fill_contents(struct texel_reel *reel, const struct thing *texels, struct error *err)
{
	size_t given;
	struct thing *const *nodes = thing_targets(texels, KEY_OF, &given);
	const size_t count = given > 0 ? given : (size_t)thing_int(texels, KEY_PHASES);
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < count; i++) {
		if (!list_push(&reel->contents, (struct texel_content){0}, err))
			return false;
		struct texel_content *content = &reel->contents.items[i];

		if (given > 0 ? !texel_content_gather(content, nodes[i], err)
		              : !texel_content_grow(content, thing_int(texels, KEY_SAMPLE),
		                                    (double)i / (double)count, err))
			return false;
		box = bounds_join(box, texel_content_bounds(content));
	}
	for (size_t i = 0; i < given; i++)
		texel_content_fit(&reel->contents.items[i],
		                  (struct bounds){thing_vector_or(texels, KEY_MIN, box.low),
		                                  thing_vector_or(texels, KEY_MAX, box.high)},
		                  err);
	return !error_failed(err);
}

static bool
fill(struct texel_reel *reel, const struct thing *texels, bool wants_volumes, struct error *err)
{
	empty(reel);
	if (!fill_contents(reel, texels, err))
		return false;
	for (size_t i = 0; wants_volumes && i < reel->contents.count; i++)
		if (!list_push(&reel->volumes, (struct texel_volume){0}, err) ||
		    !texel_volume_build(&reel->volumes.items[i], &reel->contents.items[i],
		                        thing_int(texels, KEY_RESOLUTION), err))
			return false;
	return true;
}

const struct texel_reel *
pile_require_reel(struct pile *pile, const struct thing *texels, struct error *err)
{
	struct texel_reel *reel = NULL;

	for (size_t i = 0; i < pile->reels.count; i++)
		reel = pile->reels.items[i]->id == texels->id ? pile->reels.items[i] : reel;
	if (!reel) {
		if (!list_reserve(&pile->reels, pile->reels.count + 1, err) ||
		    !(reel = memory_new(1, sizeof *reel, err)))
			return NULL;
		pile->reels.items[pile->reels.count++] = reel;
		reel->id = texels->id;
	}
	const uint64_t stamp = stamp_of(texels);

	if (reel->stamp != stamp && !fill(reel, texels, !pile->is_geometry, err))
		return NULL;
	reel->in_use = true;
	reel->stamp = stamp;
	return reel;
}

void
pile_sweep_reels(struct pile *pile)
{
	size_t kept = 0;

	for (size_t i = 0; i < pile->reels.count; i++) {
		struct texel_reel *reel = pile->reels.items[i];

		if (reel->in_use) {
			reel->in_use = false;
			pile->reels.items[kept++] = reel;
		} else {
			empty(reel);
			free(reel);
		}
	}
	pile->reels.count = kept;
}

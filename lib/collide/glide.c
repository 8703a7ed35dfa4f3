#include "collide/glide.h"

#include "volume/obb.h"

struct affine
glide_change(const struct affine *from, const struct affine *to)
{
	return (struct affine){vec3_sub(to->x, from->x), vec3_sub(to->y, from->y),
	                       vec3_sub(to->z, from->z), vec3_sub(to->origin, from->origin)};
}

struct affine
glide_pose(const struct affine *map, struct affine *stretch)
{
	const struct quat turn = affine_split(map).rotation;

	*stretch = affine_turn(map, quat_inverse(turn));
	stretch->origin = vec3(0, 0, 0);
	return affine_compose(map->origin, turn, vec3(1, 1, 1));
}

bool
glide_is_fixed(const struct affine *from, const struct affine *to)
{
	const struct affine change = glide_change(from, to);

	return obb_stretch(&change) == 0;
}

bool
glides_add(glides *list, size_t first, const struct affine *from, const struct affine *to,
           struct error *err)
{
	struct glide glide = {*from, *to, .turns = !glide_is_fixed(from, to)};
	struct glide *below = list->count > first ? &list->items[list->count - 1] : NULL;

	if (glide.turns) {
		const struct quat end = affine_split(to).rotation;

		glide.turn = affine_split(from).rotation;
		glide.spin = quat_spin(quat_mul(end, quat_inverse(glide.turn)));
		glide.from = affine_turn(from, quat_inverse(glide.turn));
		glide.to = affine_turn(to, quat_inverse(end));
	} else if (below && !below->turns) {
		below->from = affine_mul(from, &below->from);
		below->to = affine_mul(to, &below->to);
		return true;
	}
	return list_push(list, glide, err);
}

static struct affine
glide_at(const struct glide *glide, double share)
{
	const struct affine *from = &glide->from, *to = &glide->to;
	const struct affine mixed = {
		vec3_mix(from->x, to->x, share), vec3_mix(from->y, to->y, share),
		vec3_mix(from->z, to->z, share), vec3_mix(from->origin, to->origin, share)};

	if (!glide->turns)
		return mixed;
	return affine_turn(&mixed,
	                   quat_mul(quat_from_spin(vec3_scale(glide->spin, share)), glide->turn));
}

/* Moves `next` on to the stage after. */
static struct affine
stage_at(const struct glide *chain, size_t count, size_t *next, double share)
{
	struct affine map = glide_at(&chain[*next], share);

	while (++*next < count && !chain[*next].begins_stage) {
		const struct affine above = glide_at(&chain[*next], share);

		map = affine_mul(&above, &map);
	}
	return map;
}

struct affine
glides_at(const struct glide *chain, size_t count, double share)
{
	size_t next = 0;
	struct affine map = stage_at(chain, count, &next, share);

	while (next < count)
		map.origin = vec3_add(map.origin, stage_at(chain, count, &next, share).origin);
	return map;
}

/* The product rule, for a stretch, then a turn, and then a move. */
static struct sway
carry_sway(const struct glide *glide, struct sway own)
{
	const struct affine change = glide_change(&glide->from, &glide->to);
	const double scale = fmax(obb_stretch(&glide->from), obb_stretch(&glide->to)),
		     growth = obb_stretch(&change), spin = vec3_length(glide->spin);
	const struct sway grown = {scale * own.reach, growth * own.reach + scale * own.speed,
	                           2 * growth * own.speed + scale * own.acceleration};

	return (struct sway){
		grown.reach + fmax(vec3_length(glide->from.origin), vec3_length(glide->to.origin)),
		grown.speed + spin * grown.reach + vec3_length(change.origin),
		grown.acceleration + spin * (2 * grown.speed + spin * grown.reach),
	};
}

static struct sway
add_sways(struct sway a, struct sway b)
{
	return (struct sway){a.reach + b.reach, a.speed + b.speed, a.acceleration + b.acceleration};
}

struct sway
glides_sway(const struct glide *chain, size_t count, struct sway sway)
{
	struct sway earlier = {0};

	for (size_t i = 0; i < count; i++) {
		if (i > 0 && chain[i].begins_stage) {
			earlier = add_sways(earlier, sway);
			sway = (struct sway){0};
		}
		sway = carry_sway(&chain[i], sway);
	}
	return add_sways(earlier, sway);
}

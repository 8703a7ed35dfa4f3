#include "collide/glide.h"

#include "volume/obb.h"

struct affine
glide_change(const struct affine *from, const struct affine *to)
{
	return (struct affine){vec3_sub(to->x, from->x), vec3_sub(to->y, from->y),
	                       vec3_sub(to->z, from->z), vec3_sub(to->origin, from->origin)};
}

static struct affine
turned(const struct affine *map, struct quat turn)
{
	return (struct affine){quat_rotate(turn, map->x), quat_rotate(turn, map->y),
	                       quat_rotate(turn, map->z), map->origin};
}

struct affine
glide_pose(const struct affine *map, struct affine *stretch)
{
	const struct quat turn = affine_split(map).rotation;

	*stretch = turned(map, quat_inverse(turn));
	stretch->origin = vec3(0, 0, 0);
	return affine_compose(map->origin, turn, vec3(1, 1, 1));
}

static bool
is_fixed(const struct affine *from, const struct affine *to)
{
	const struct affine change = glide_change(from, to);

	return obb_stretch(&change) == 0;
}

bool
glides_add(glides *list, size_t first, const struct affine *from, const struct affine *to,
           struct error *err)
{
	struct glide glide = {*from, *to, .turns = !is_fixed(from, to)};
	struct glide *below = list->count > first ? &list->items[list->count - 1] : NULL;

	if (glide.turns) {
		const struct quat end = affine_split(to).rotation;

		glide.turn = affine_split(from).rotation;
		glide.spin = quat_spin(quat_mul(end, quat_inverse(glide.turn)));
		glide.from = turned(from, quat_inverse(glide.turn));
		glide.to = turned(to, quat_inverse(end));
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
	return turned(&mixed,
	              quat_mul(quat_from_spin(vec3_scale(glide->spin, share)), glide->turn));
}

struct affine
glides_at(const struct glide *chain, size_t count, double share)
{
	struct affine map = glide_at(&chain[0], share);

	for (size_t i = 1; i < count; i++) {
		const struct affine above = glide_at(&chain[i], share);

		map = affine_mul(&above, &map);
	}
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

struct sway
glides_sway(const struct glide *chain, size_t count, struct sway sway)
{
	for (size_t i = 0; i < count; i++)
		sway = carry_sway(&chain[i], sway);
	return sway;
}

#include "anim/mannequin.h"

#include "geom/shape.h"

const char *const figure_names[] = {"person", "creature", NULL};

static bool
fit_tree(struct mannequin *mannequin, int top, struct vec3 up, enum figure figure,
         struct error *err)
{
	const struct skeleton *skeleton = mannequin->skeleton;
	struct biped form;
	struct human human;

	if (figure == FIGURE_CREATURE ||
	    !(figure == FIGURE_PERSON ? biped_find_limbs : biped_find)(skeleton, top, up, &form)) {
		if (figure == FIGURE_PERSON)
			error_warn(err, NOWHERE,
			           "\"%.60s\" is no person: it does not have two arms and two legs",
			           skeleton->bones.items[top].name);
		return true;
	}
	mannequin->is_human[top] = mannequin->has_person = true;
	if (!skeleton->bones.items[top].is_bare)
		return true;
	human_fit(&human, skeleton, &form, up);
	return list_push(&mannequin->humans, human, err);
}

bool
mannequin_fit(struct mannequin *mannequin, const struct skeleton *skeleton, struct vec3 up,
              enum figure figure, double girth, struct error *err)
{
	const struct bone *bones = skeleton->bones.items;
	const size_t count = skeleton->bones.count;
	const double marker = 0.012 * (skeleton->size > 0 ? skeleton->size : 1);

	*mannequin = (struct mannequin){.skeleton = skeleton, .girth = girth};
	mannequin->is_human = memory_new(count, sizeof *mannequin->is_human, err);
	for (int i = 0; i < (int)count && !error_failed(err); i++)
		if (bones[i].top == i && bones[i].reach > 0)
			fit_tree(mannequin, i, up, figure, err);
	return !error_failed(err) && creature_fit(&mannequin->creature, skeleton, marker, err) &&
	       list_reserve(&mannequin->pieces,
	                    count * CREATURE_PIECES + mannequin->humans.count * HUMAN_PIECES, err);
}

void
mannequin_sketch(struct mannequin *mannequin, const struct affine *pose)
{
	const struct skeleton *skeleton = mannequin->skeleton;

	mannequin->pieces.count = 0;
	for (size_t i = 0; i < mannequin->humans.count; i++)
		human_sketch(&mannequin->humans.items[i], skeleton, pose, &mannequin->pieces);
	for (size_t i = 0; i < skeleton->bones.count; i++) {
		const struct bone *bone = &skeleton->bones.items[i];

		if (bone->is_bare && bone->is_body &&
		    (!mannequin->is_human[bone->top] || bone->part == PART_TAIL))
			creature_sketch(&mannequin->creature, skeleton, (int)i, pose,
			                &mannequin->pieces);
	}
	for (size_t i = 0; i < mannequin->pieces.count; i++) {
		struct piece *piece = &mannequin->pieces.items[i];

		piece->from_radius *= mannequin->girth;
		piece->to_radius *= mannequin->girth;
		piece->deep = piece->deep > 0 ? piece->deep : 1;

		/* A round piece has no way of its own to face, so it turns with its bone. */
		if (vec3_length(piece->across) == 0)
			piece->across = affine_vector(&pose[piece->bone], vec3(0.48, 0.6, 0.64));
	}
}

struct affine
piece_map(const struct piece *piece)
{
	const struct vec3 y =
		vec3_unit(vec3_sub(piece->to, piece->from), vec3_unit(piece->across, vec3_axis(1)));
	const struct vec3 x = vec3_across(y, piece->across);

	return (struct affine){vec3_scale(x, piece->wide), y,
	                       vec3_scale(vec3_cross(x, y), piece->deep),
	                       vec3_mix(piece->from, piece->to, 0.5)};
}

double
mannequin_lowest(const struct mannequin *mannequin, struct vec3 up)
{
	double lowest = INFINITY;

	for (size_t i = 0; i < mannequin->pieces.count; i++) {
		const struct piece *piece = &mannequin->pieces.items[i];
		const struct affine map = piece_map(piece);
		const struct shape shape = {SHAPE_CAPSULE,
		                            .rod = {vec3_distance(piece->from, piece->to) / 2,
		                                    piece->from_radius, piece->to_radius}};

		lowest = fmin(lowest, -shape_reach(&shape, &map, vec3_scale(up, -1)));
	}
	return lowest;
}

void
mannequin_free(struct mannequin *mannequin)
{
	list_free(&mannequin->humans);
	list_free(&mannequin->pieces);
	creature_free(&mannequin->creature);
	free(mannequin->is_human);
	*mannequin = (struct mannequin){0};
}

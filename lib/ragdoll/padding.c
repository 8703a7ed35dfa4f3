/* The hidden capsules that a doll's bodies are made of. */
#include "ragdoll/doll.h"

/* A piece that is this much wider than deep is two capsules side by side, so it does not roll. */
static const double flat = 1.2;

/* These are shares of the longest chain. Anything thinner than a detail is a finger or a nose. */
static const double detail = 0.02, knob = 0.02;

struct padder {
	struct doll *doll;
	struct scene *scene;
	struct error *err;
};

static struct thing *
capsule_in(const struct padder *padder, size_t slot, const struct piece *piece)
{
	char **name = &padder->doll->capsules.items[slot];
	const struct thing *joint = padder->doll->members[piece->bone].node;
	struct error *err = padder->err;
	struct buffer wish = {0};

	if (*name) {
		struct thing *old = scene_find(padder->scene, *name);

		return old && old->kind == KIND_CAPSULE ? old : NULL;
	}
	buffer_print(&wish, "ragdoll/%s/%s", joint->name, piece->label);
	struct thing *capsule =
		scene_declare_unique(padder->scene, KIND_CAPSULE, buffer_text(&wish), err);
	buffer_free(&wish);
	scene_set_target(padder->scene, capsule, KEY_PARENT, joint, err);
	scene_set_real(padder->scene, capsule, KEY_VISIBLE, 0, err);
	scene_set_real(padder->scene, capsule, KEY_DYNAMIC, 0, err);
	scene_set_real(padder->scene, capsule, KEY_SOLID, 1, err);
	*name = capsule ? memory_copy_text(capsule->name, err) : NULL;
	return error_failed(err) ? NULL : capsule;
}

/* The piece must be round. */
static void
place(const struct padder *padder, size_t slot, const struct piece *piece)
{
	struct affine inverse;

	if (!affine_invert(&padder->doll->pose[piece->bone], &inverse))
		return;
	struct thing *capsule = capsule_in(padder, slot, piece);
	const struct vec3 from = affine_point(&inverse, piece->from),
			  to = affine_point(&inverse, piece->to);
	const double scale = cbrt(fabs(vec3_dot(vec3_cross(inverse.x, inverse.y), inverse.z)));
	struct scene *scene = padder->scene;
	struct error *err = padder->err;

	if (!capsule)
		return;
	scene_set_vector(scene, capsule, KEY_POS, vec3_mix(from, to, 0.5), err);
	scene_set_quat(scene, capsule,
	               quat_between(vec3_axis(1), vec3_unit(vec3_sub(to, from), vec3_axis(1))),
	               err);
	scene_set_real(scene, capsule, KEY_LENGTH, vec3_distance(from, to), err);
	scene_set_real(scene, capsule, KEY_RADIUS, piece->from_radius * scale, err);
	scene_set_real(scene, capsule, KEY_TAPER, piece->to_radius / piece->from_radius, err);
}

/* The round piece of this girth whose axis is moved by so many radii. */
static struct piece
rounded(struct piece piece, double girth, struct vec3 shift)
{
	piece.from = vec3_step(piece.from, shift, piece.from_radius);
	piece.to = vec3_step(piece.to, shift, piece.to_radius);
	piece.from_radius *= girth;
	piece.to_radius *= girth;
	return piece;
}

/* Pieces overlap at their ends, so only about half of those is counted. */
static void
add_bulk(struct member *body, const struct piece *piece)
{
	const double radius = (piece->from_radius + piece->to_radius) / 2;
	const double volume = M_PI * radius * radius * piece->wide * piece->deep *
	                      (vec3_distance(piece->from, piece->to) + 0.7 * radius);

	body->volume += volume;
	body->centre = vec3_mix(body->centre, vec3_mix(piece->from, piece->to, 0.5),
	                        volume / body->volume);
}

static void
wear(const struct padder *padder, size_t index, const struct piece *piece)
{
	const double thin = fmin(piece->wide, piece->deep), thick = fmax(piece->wide, piece->deep);
	const struct affine map = piece_map(piece);
	const struct vec3 broad = piece->wide > piece->deep ? map.x : map.z;
	const bool is_pair = thick > flat * thin || padder->doll->capsules.items[2 * index + 1];

	if (!(piece->from_radius > 0 && piece->to_radius > 0))
		return;
	add_bulk(&padder->doll->members[piece->bone], piece);
	for (size_t i = 0; i < (is_pair ? 2U : 1U); i++) {
		const struct piece round =
			is_pair ? rounded(*piece, thin,
		                          vec3_scale(broad, (i == 0 ? 1 : -1) * (1 - thin / thick)))
				: rounded(*piece, (thin + thick) / 2, vec3(0, 0, 0));

		place(padder, 2 * index + i, &round);
	}
}

/* Of the longest chain of the whole mechanism or figure. */
static double
reach_around(const struct doll *doll, int bone)
{
	const struct bone *bones = doll->skeleton.bones.items;

	return fmax(bones[bones[bone].top].reach, doll->skeleton.size / 2);
}

static bool
is_detail(const struct doll *doll, const struct piece *piece)
{
	return doll->members[piece->bone].human && fmax(piece->from_radius, piece->to_radius) <
	                                                   detail * reach_around(doll, piece->bone);
}

static void
wear_mannequin(const struct padder *padder, int body)
{
	const struct doll *doll = padder->doll;

	for (size_t i = 0; i < doll->mannequin.pieces.count; i++) {
		struct piece piece = doll->mannequin.pieces.items[i];

		if (doll->members[piece.bone].carrier != body || is_detail(doll, &piece))
			continue;
		piece.bone = body;
		wear(padder, (size_t)doll_size(doll) + i, &piece);
	}
}

/* A body is made of its skin, or else its own shapes, or the mannequin's, or just a knob. */
static void
pad_body(const struct padder *padder, const specks *skin, int body)
{
	const struct doll *doll = padder->doll;
	struct member *member = &doll->members[body];
	const struct vec3 at = doll->pose[body].origin;
	const double radius = knob * reach_around(doll, body);
	struct piece piece;

	member->centre = at;
	member->volume = 0;
	for (int i = body; i < doll_size(doll); i++)
		if (doll->members[i].carrier == body)
			member->volume += doll->members[i].shape_volume;
	if (flesh_wrap(doll, skin, body, &piece))
		wear(padder, (size_t)body, &piece);
	else if (member->is_bare || member->volume == 0)
		wear_mannequin(padder, body);
	if (member->volume == 0)
		wear(padder, (size_t)body,
		     &(struct piece){body, "knob", SIDE_MIDDLE, at, at, radius, radius,
		                     vec3_axis(1), 1, 1});
}

/* A person's head, hands and feet are known the better for every pose that has been seen. */
static void
sketch_mannequin(struct doll *doll, struct vec3 up)
{
	for (size_t i = 0; i < doll->mannequin.humans.count; i++) {
		struct human *human = &doll->mannequin.humans.items[i];
		const struct biped form = human->form;

		human_fit(human, &doll->skeleton, &form, up);
	}
	mannequin_sketch(&doll->mannequin, doll->pose);
}

bool
doll_pad(struct doll *doll, struct scene *scene, struct error *err)
{
	const struct padder padder = {doll, scene, err};
	specks skin = {0};

	sketch_mannequin(doll, scene_up(scene));
	while (doll->capsules.count <
	       2 * (doll->skeleton.bones.count + doll->mannequin.pieces.count))
		if (!list_push(&doll->capsules, NULL, err))
			return false;
	flesh_survey(doll, scene, &skin, err);
	for (int i = 0; i < doll_size(doll) && !error_failed(err); i++)
		if (doll->members[i].role != ROLE_NONE)
			pad_body(&padder, &skin, i);
	list_free(&skin);
	return !error_failed(err);
}

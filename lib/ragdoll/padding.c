/* The hidden shapes that a doll's bodies are made of. */
#include "ragdoll/doll.h"

/* A piece that is this much wider than deep is two capsules side by side, so it does not roll. */
static const double flat = 1.2;

/* These are shares of the longest chain. Anything thinner than a detail is the tip of a finger. */
static const double detail = 0.012, knob = 0.04;

struct padder {
	struct doll *doll;
	struct scene *scene;
	struct error *err;
};

static struct thing *
pad_in(const struct padder *padder, size_t slot, enum kind kind, int body, const char *label)
{
	char **name = &padder->doll->pads.items[slot];
	const struct thing *joint = padder->doll->members[body].node;
	struct error *err = padder->err;
	if (*name) {
		struct thing *old = scene_find(padder->scene, *name);

		return old && old->kind == kind ? old : NULL;
	}
	struct thing *pad =
		scene_declare_print(padder->scene, kind, err, "ragdoll/%s/%s", joint->name, label);

	scene_set_target(padder->scene, pad, KEY_PARENT, joint, err);
	scene_set_real(padder->scene, pad, KEY_VISIBLE, 0, err);
	scene_set_real(padder->scene, pad, KEY_DYNAMIC, 0, err);
	scene_set_real(padder->scene, pad, KEY_SOLID, 1, err);
	*name = pad ? memory_copy_text(pad->name, err) : NULL;
	return error_failed(err) ? NULL : pad;
}

/* The piece must be round. */
static void
place(const struct padder *padder, size_t slot, const struct piece *piece)
{
	struct affine inverse;

	if (!affine_invert(&padder->doll->pose[piece->bone], &inverse))
		return;
	struct thing *capsule = pad_in(padder, slot, KIND_CAPSULE, piece->bone, piece->label);
	const struct vec3 from = affine_point(&inverse, piece->from),
			  to = affine_point(&inverse, piece->to);
	const double scale = affine_mean_scale(&inverse);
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
	const bool is_pair = thick > flat * thin || padder->doll->pads.items[2 * index + 1];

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

static void
set_mesh(struct scene *scene, struct thing *mesh, const struct hull *hull, struct error *err)
{
	float *vertices = memory_new(3 * (size_t)hull->vertex_count, sizeof *vertices, err);
	uint32_t *faces = memory_new(3 * hull->corners.count, sizeof *faces, err);
	size_t count = 0;

	for (size_t i = 0; i < (size_t)hull->vertex_count && vertices; i++)
		vec3_store_floats(vertices + 3 * i, hull->vertices[i]);
	for (size_t i = 0; i < hull->faces.count && faces; i++) {
		const int *corners = hull->corners.items + hull->faces.items[i].first;

		for (int j = 2; j < hull->faces.items[i].count; j++) {
			faces[count++] = (uint32_t)corners[0];
			faces[count++] = (uint32_t)corners[j - 1];
			faces[count++] = (uint32_t)corners[j];
		}
	}
	scene_set_reals(scene, mesh, KEY_VERTICES, vertices, 3 * (size_t)hull->vertex_count, err);
	scene_set_indices(scene, mesh, KEY_FACES, faces, count, err);
	free(vertices);
	free(faces);
}

static void
wear_skin(const struct padder *padder, int body, const struct hull *hull)
{
	struct member *member = &padder->doll->members[body];
	const struct affine *map = &padder->doll->pose[body];
	struct thing *mesh = pad_in(padder, 2 * (size_t)body, KIND_MESH, body, "skin");

	member->volume += hull->bulk.volume * fabs(affine_determinant(map));
	member->centre = affine_point(map, hull->bulk.centre);
	if (mesh)
		set_mesh(padder->scene, mesh, hull, padder->err);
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
	struct hull *hull = flesh_wrap(doll, skin, body, padder->err);

	member->centre = at;
	member->volume = 0;
	for (int i = body; i < doll_size(doll); i++)
		if (doll->members[i].carrier == body)
			member->volume += doll->members[i].shape_volume;
	if (hull)
		wear_skin(padder, body, hull);
	else if (member->is_bare || member->volume == 0)
		wear_mannequin(padder, body);
	hull_destroy(hull);
	if (member->volume == 0)
		wear(padder, (size_t)body,
		     &(struct piece){body, "knob", SIDE_MIDDLE, at, at, radius, radius,
		                     vec3_axis(1), 1, 1});
}

bool
doll_pad(struct doll *doll, struct scene *scene, struct error *err)
{
	const struct padder padder = {doll, scene, err};
	specks skin = {0};

	doll_learn(doll, scene_up(scene));
	mannequin_sketch(&doll->mannequin, doll->pose);
	while (doll->pads.count < 2 * (doll->skeleton.bones.count + doll->mannequin.pieces.count))
		if (!list_push(&doll->pads, NULL, err))
			return false;
	flesh_survey(doll, scene, &skin, err);
	for (int i = 0; i < doll_size(doll) && !error_failed(err); i++)
		if (doll->members[i].role != ROLE_NONE)
			pad_body(&padder, &skin, i);
	list_free(&skin);
	return !error_failed(err);
}

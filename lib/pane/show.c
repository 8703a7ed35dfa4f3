/* Writes the keys that a cracked pane is drawn from. */
#include "pane/glass.h"
#include "scene/pane.h"

typedef LIST(float) numbers;

struct drawing {
	const struct glass *glass;
	struct vec3 size; /* in the pane's own units */
	numbers cracks, remains, rim;
};

static bool
add_points(const struct drawing *drawing, numbers *list, const struct vec3 *points, size_t count,
           struct error *err)
{
	const struct vec3 size = drawing->glass->cracked_size;

	if (!list_reserve(list, list->count + 2 * count, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		list->items[list->count++] = (float)(points[i].x / size.x * drawing->size.x);
		list->items[list->count++] = (float)(points[i].y / size.y * drawing->size.y);
	}
	return true;
}

static bool
is_held(const struct glass *glass, uint32_t piece)
{
	return piece != CRACK_NO_PIECE && glass->fragments[piece].fate != FATE_GONE;
}

static bool
add_edge(struct drawing *drawing, const struct crack_edge *edge, struct error *err)
{
	const struct glass *glass = drawing->glass;
	const struct vec3 from = glass->cracks.points.items[edge->from],
			  to = glass->cracks.points.items[edge->to];
	const bool left = is_held(glass, edge->left), right = is_held(glass, edge->right);
	const double share = fmin((glass->run - edge->start) / vec3_distance(from, to), 1);

	if (left != right)
		return add_points(drawing, &drawing->rim,
		                  (const struct vec3[]){left ? from : to, left ? to : from}, 2,
		                  err);
	return !left || share <= 0 ||
	       add_points(drawing, &drawing->cracks,
	                  (const struct vec3[]){from, vec3_mix(from, to, share)}, 2, err);
}

static bool
add_piece(struct drawing *drawing, const struct crack_piece *piece, struct error *err)
{
	const struct vec3 *corners = drawing->glass->cracks.corners.items + piece->first;

	for (size_t i = 2; i < piece->count; i++)
		if (!add_points(drawing, &drawing->remains,
		                (const struct vec3[]){corners[0], corners[i - 1], corners[i]}, 3,
		                err))
			return false;
	return true;
}

static bool
write_keys(const struct drawing *drawing, struct scene *scene, struct error *err)
{
	struct thing *pane = drawing->glass->thing;

	scene_set_reals(scene, pane, KEY_CRACKS, drawing->cracks.items, drawing->cracks.count, err);
	if (!drawing->glass->is_holed)
		return !error_failed(err);
	scene_set_real(scene, pane, KEY_HOLED, 1, err);
	scene_set_reals(scene, pane, KEY_REMAINS, drawing->remains.items, drawing->remains.count,
	                err);
	scene_set_reals(scene, pane, KEY_RIM, drawing->rim.items, drawing->rim.count, err);
	if (drawing->remains.count == 0 && !pane->first_child)
		scene_set_real(scene, pane, KEY_VISIBLE, 0, err);
	return !error_failed(err);
}

bool
glass_show(const struct glass *glass, struct scene *scene, struct error *err)
{
	struct drawing drawing = {.glass = glass, .size = pane_size(glass->thing)};
	bool ok = true;

	for (size_t i = 0; ok && i < glass->cracks.edges.count; i++)
		ok = add_edge(&drawing, &glass->cracks.edges.items[i], err);
	for (uint32_t i = 0; ok && i < glass->cracks.pieces.count; i++)
		ok = !is_held(glass, i) || add_piece(&drawing, &glass->cracks.pieces.items[i], err);
	ok = ok && write_keys(&drawing, scene, err);
	list_free(&drawing.cracks);
	list_free(&drawing.remains);
	list_free(&drawing.rim);
	return ok;
}

#include "geom/graph.h"

#include "math/order.h"

struct place {
	float at[3];
	uint32_t vertex;
};

static int
compare_points(const struct place *a, const struct place *b)
{
	for (int axis = 0; axis < 3; axis++)
		if (a->at[axis] != b->at[axis])
			return a->at[axis] < b->at[axis] ? -1 : 1;
	return 0;
}

static int
compare_places(const void *first, const void *second)
{
	const struct place *a = first, *b = second;

	return order_then(compare_points(a, b), ORDER(a->vertex, b->vertex));
}

static bool
weld(uint32_t *welds, const struct mesh *mesh, struct error *err)
{
	struct place *places = memory_new(mesh->vertex_count, sizeof *places, err);

	if (!places)
		return false;
	for (size_t i = 0; i < mesh->vertex_count; i++) {
		const float *at = mesh->vertices + 3 * i;

		places[i] = (struct place){{at[0], at[1], at[2]}, (uint32_t)i};
	}
	qsort(places, mesh->vertex_count, sizeof *places, compare_places);
	for (size_t i = 0, first = 0; i < mesh->vertex_count; i++) {
		if (compare_points(&places[first], &places[i]) != 0)
			first = i;
		welds[places[i].vertex] = places[first].vertex;
	}
	free(places);
	return true;
}

bool
graph_make(struct graph *graph, const struct mesh *mesh, struct error *err)
{
	const size_t corners = 3 * mesh->face_count;

	graph->welds = memory_new(mesh->vertex_count, sizeof *graph->welds, err);
	graph->starts = memory_new(mesh->vertex_count + 1, sizeof *graph->starts, err);
	graph->neighbours = memory_new(corners, 2 * sizeof *graph->neighbours, err);
	if (!graph->welds || !graph->starts || !graph->neighbours || !weld(graph->welds, mesh, err))
		return false;

	/* Each start is first the end of its run, and comes down as the run is filled. */
	for (size_t i = 0; i < corners; i++)
		graph->starts[graph->welds[mesh->faces[i]]] += 2;
	for (size_t i = 0; i < mesh->vertex_count; i++)
		graph->starts[i + 1] += graph->starts[i];
	for (size_t i = 0; i < corners; i++)
		for (size_t step = 1; step <= 2; step++)
			graph->neighbours[--graph->starts[graph->welds[mesh->faces[i]]]] =
				graph->welds[mesh->faces[i - i % 3 + (i + step) % 3]];
	return true;
}

void
graph_free(struct graph *graph)
{
	free(graph->welds);
	free(graph->starts);
	free(graph->neighbours);
	*graph = (struct graph){0};
}

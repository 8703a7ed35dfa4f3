/* Automatic skin weights. Only the vertices that the graph keeps take part; the rest copy them. */
#include "base/heap.h"
#include "geom/graph.h"
#include "geom/segment.h"
#include "geom/skinning.h"

/* How far a bone's hold reaches over its border, as a share of the depth of flesh there. */
static const double blend_reach = 1.2;

struct binding {
	const struct mesh *mesh;
	struct graph graph;
	struct weights *weights;
	uint32_t *owners;
	float *depths;   /* from the owner's segment */
	float *spent;    /* the least of any step so far; 1 for none */
	heap_queue heap; /* costs are shares of the reach from the origin, which is on a border */
};

static struct vec3
place_of(const struct binding *binding, size_t vertex)
{
	return vec3_load_floats(binding->mesh->vertices + 3 * vertex);
}

/* Unit normals across the welds, turned outward even if the faces are wound the other way. */
static struct vec3 *
outward_normals(const struct binding *binding, struct error *err)
{
	const struct mesh *mesh = binding->mesh;
	struct vec3 *normals = memory_new(mesh->vertex_count, sizeof *normals, err);
	double volume = 0;

	for (size_t i = 0; normals && i < mesh->face_count; i++) {
		const uint32_t *face = mesh->faces + 3 * i;
		const struct vec3 a = place_of(binding, face[0]);
		const struct vec3 area =
			vec3_normal(a, place_of(binding, face[1]), place_of(binding, face[2]));

		volume += vec3_dot(vec3_sub(a, place_of(binding, 0)), area);
		for (int corner = 0; corner < 3; corner++) {
			struct vec3 *sum = &normals[binding->graph.welds[face[corner]]];

			*sum = vec3_add(*sum, area);
		}
	}
	for (size_t i = 0; normals && i < mesh->vertex_count; i++)
		normals[i] = vec3_scale(vec3_unit(normals[i], vec3(0, 0, 0)), volume < 0 ? -1 : 1);
	return normals;
}

static struct vec3
away_from(const struct segment *segment, struct vec3 point)
{
	const struct vec3 along = vec3_sub(segment->to, segment->from),
			  offset = vec3_sub(point, segment->from);

	return vec3_step(offset, along, -segment_share(along, offset));
}

/* A segment not squarely beneath the surface, such as an arm beside the ribs, counts as farther. */
static void
find_owner(struct binding *binding, size_t vertex, struct vec3 normal,
           const struct segment *segments, size_t count)
{
	double best = INFINITY;

	for (size_t i = 0; i < count; i++) {
		const struct vec3 away = away_from(&segments[i], place_of(binding, vertex));
		const double depth = vec3_length(away),
			     cost = 3 * depth - 2 * vec3_dot(away, normal);

		if (cost < best || i == 0) {
			best = cost;
			binding->owners[vertex] = segments[i].bone;
			binding->depths[vertex] = (float)depth;
		}
	}
}

/* Puts the weight in place of the vertex's weakest, if that is weaker. */
static void
offer(struct weights *weights, size_t vertex, uint32_t bone, float weight)
{
	size_t weakest = vertex * WEIGHTS_WIDTH;

	for (size_t i = weakest + 1; i < (vertex + 1) * WEIGHTS_WIDTH; i++)
		if (weights->weights[i] < weights->weights[weakest])
			weakest = i;
	if (weight > weights->weights[weakest]) {
		weights->weights[weakest] = weight;
		weights->bones[weakest] = bone;
	}
}

/* `share` is how much of each edge is still to go: from a border, half. */
static void
step_out(struct binding *binding, struct heap_entry from, double share, uint32_t bone,
         struct error *err)
{
	const struct graph *graph = &binding->graph;
	const double reach = blend_reach * binding->depths[from.origin];

	for (size_t i = graph->starts[from.item]; i < graph->starts[from.item + 1]; i++) {
		const uint32_t next = graph->neighbours[i];
		const double length =
			vec3_distance(place_of(binding, from.item), place_of(binding, next));
		const float spent = (float)(from.cost + share * length / reach);

		if (binding->owners[next] != bone && spent < binding->spent[next] &&
		    heap_push(&binding->heap, (struct heap_entry){spent, next, from.origin}, err))
			binding->spent[next] = spent;
	}
}

/*
 * Dijkstra's search outward from the bone's own vertices. Against the owner's weight of 1, this
 * falloff makes the two shares cross smoothly at the border.
 */
static void
spread(struct binding *binding, uint32_t bone, struct error *err)
{
	for (size_t i = 0; i < binding->mesh->vertex_count; i++)
		binding->spent[i] = 1;
	for (uint32_t i = 0; i < binding->mesh->vertex_count; i++)
		if (binding->owners[i] == bone && binding->depths[i] > 0)
			step_out(binding, (struct heap_entry){0, i, i}, 0.5, bone, err);
	while (binding->heap.count > 0 && !error_failed(err)) {
		const struct heap_entry step = heap_pop(&binding->heap);
		const float x = (float)(1 - step.cost) / 2, share = x * x * (3 - 2 * x);

		if (step.cost > binding->spent[step.item])
			continue;
		offer(binding->weights, step.item, bone, share / (1 - share));
		step_out(binding, step, 1, bone, err);
	}
}

static void
copy_and_normalise(struct weights *weights, size_t to, size_t from)
{
	float total = 0;

	for (size_t i = 0; i < WEIGHTS_WIDTH; i++)
		total += weights->weights[from * WEIGHTS_WIDTH + i];
	for (size_t i = 0; i < WEIGHTS_WIDTH; i++) {
		weights->bones[to * WEIGHTS_WIDTH + i] = weights->bones[from * WEIGHTS_WIDTH + i];
		weights->weights[to * WEIGHTS_WIDTH + i] =
			weights->weights[from * WEIGHTS_WIDTH + i] / total;
	}
}

static void
bind(struct binding *binding, const struct segment *segments, size_t count, struct error *err)
{
	const size_t vertices = binding->mesh->vertex_count;
	struct vec3 *normals = outward_normals(binding, err);
	uint32_t last_bone = 0;

	if (!normals)
		return;
	for (size_t i = 0; i < vertices; i++)
		if (binding->graph.welds[i] == i) {
			find_owner(binding, i, normals[i], segments, count);
			offer(binding->weights, i, binding->owners[i], 1);
			last_bone = binding->owners[i] > last_bone ? binding->owners[i] : last_bone;
		}
	free(normals);
	for (uint32_t bone = 0; bone <= last_bone; bone++)
		spread(binding, bone, err);
	for (size_t i = 0; i < vertices; i++)
		copy_and_normalise(binding->weights, i, binding->graph.welds[i]);
}

bool
weights_find(struct weights *weights, const struct mesh *mesh, const struct segment *segments,
             size_t count, struct error *err)
{
	const size_t vertices = mesh->vertex_count;
	struct binding binding = {
		.mesh = mesh,
		.weights = weights,
		.owners = memory_new(vertices, sizeof *binding.owners, err),
		.depths = memory_new(vertices, sizeof *binding.depths, err),
		.spent = memory_new(vertices, sizeof *binding.spent, err),
	};

	weights_free(weights);
	weights->bones = memory_new(vertices, WEIGHTS_WIDTH * sizeof *weights->bones, err);
	weights->weights = memory_new(vertices, WEIGHTS_WIDTH * sizeof *weights->weights, err);
	if (binding.owners && binding.depths && binding.spent && weights->bones &&
	    weights->weights && graph_make(&binding.graph, mesh, err))
		bind(&binding, segments, count, err);
	graph_free(&binding.graph);
	list_free(&binding.heap);
	free(binding.owners);
	free(binding.depths);
	free(binding.spent);
	return !error_failed(err);
}

void
weights_free(struct weights *weights)
{
	free(weights->bones);
	free(weights->weights);
	*weights = (struct weights){0};
}

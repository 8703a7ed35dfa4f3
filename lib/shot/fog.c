#include "shot/fog.h"

#include <string.h>

#include "math/least.h"
#include "math/quartet.h"

/* A puff is spread under a tent this many of its radii wide each way, which has its variance. */
#define TENT 1.55f

enum { SPARE = 2 }; /* densities that a vector load may touch after the last */
enum { WIDEST_TENT = 5, LONGEST_SIDE = 128, MOST_CELLS = 1 << 17, CELLS_A_PUFF = 512 };

/* Cells come in few sizes, on a lattice that stands still, so that the fog does not shimmer. */
static double
choose_cell(struct bounds box, double radius, size_t count)
{
	const struct vec3 size = bounds_size(box);
	const double budget = fmin((double)count * CELLS_A_PUFF, MOST_CELLS);
	const double cell = fmax(fmax(0.7 * radius, cbrt(size.x * size.y * size.z / budget)),
	                         vec3_greatest(size) / LONGEST_SIDE);
	const double finest = fmax(1e-5 * (vec3_length(box.low) + vec3_length(box.high)), 1e-15);

	return exp2(ceil(3 * log2(fmax(cell, finest))) / 3);
}

/* Returns the count of nodes, which is 0 if no puff shows. */
static size_t
lay_out(struct fog *fog, const struct puff *puffs, size_t count)
{
	float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
	double squares = 0;
	size_t shown = 0, total = 1;

	for (const struct puff *puff = puffs; puff < puffs + count; puff++) {
		if (!puff_shows(puff))
			continue;
		for (int axis = 0; axis < 3; axis++) {
			const float from = puff->at[axis] - TENT * puff->radius,
				    to = puff->at[axis] + TENT * puff->radius;

			low[axis] = lesser(from, low[axis]);
			high[axis] = greater(to, high[axis]);
		}
		squares += (double)puff->radius * puff->radius;
		shown++;
	}
	if (shown == 0)
		return 0;
	const double cell =
		choose_cell((struct bounds){vec3_load_floats(low), vec3_load_floats(high)},
	                    sqrt(squares / (double)shown), shown);
	fog->cell = (float)cell;
	for (int axis = 0; axis < 3; axis++) {
		const double first = floor(low[axis] / cell) - 1;

		fog->origin[axis] = (float)(first * cell);
		fog->size[axis] = (int)(ceil(high[axis] / cell) - first) + 2;
		total *= (size_t)fog->size[axis];
	}
	return total;
}

/* The nodes along one axis that a puff is shared among. */
struct tent {
	int first, count;
	float weights[2 * WIDEST_TENT + 1], sum;
};

static inline void
pitch(struct tent *tent, float place, float width, int size)
{
	const int first = (int)(place - width) + 1, last = (int)(place + width);

	tent->first = greater_int(first, 1);
	tent->count = lesser_int(last, size - 2) - tent->first + 1;
	tent->sum = 1e-9f;
	for (int i = 0; i < tent->count; i++) {
		const float weight = width - fabsf((float)(tent->first + i) - place);

		tent->sum += tent->weights[i] = weight > 0 ? weight : 0;
	}
}

static void
smear(struct fog *fog, const struct puff *puff)
{
	const float fineness = 1 / fog->cell, radius = puff->radius * fineness;
	const float width = clampf(TENT * radius, 1, WIDEST_TENT);
	struct tent tents[3];

	for (int axis = 0; axis < 3; axis++)
		pitch(&tents[axis], (puff->at[axis] - fog->origin[axis]) * fineness, width,
		      fog->size[axis]);

	/* The mean of -log(1 - alpha) over a puff, near enough. */
	const float alpha = puff->opacity,
		    depth = alpha * (1 + alpha * (0.29f + 0.49f * alpha * alpha));
	const float area =
		(float)M_PI * radius * radius / (tents[0].sum * tents[1].sum * tents[2].sum);
	const quartet radiance =
		(quartet){puff->glow[0], puff->glow[1], puff->glow[2], depth} * area;
	const quartet scatter =
		(quartet){puff->color[0], puff->color[1], puff->color[2], 0} * (depth * area);

	for (int z = 0; z < tents[2].count; z++)
		for (int y = 0; y < tents[1].count; y++) {
			const int row = (tents[2].first + z) * fog->size[1] + tents[1].first + y;
			struct fog_node *node =
				&fog->nodes.items[row * fog->size[0] + tents[0].first];

			for (int x = 0; x < tents[0].count; x++, node++) {
				const float weight = tents[2].weights[z] * tents[1].weights[y] *
				                     tents[0].weights[x];

				*(quartet *)node->radiance += radiance * weight;
				*(quartet *)node->scatter += scatter * weight;
			}
		}
	fog->is_dense |= alpha > 0;
	fog->glows |= puff->glow[0] + puff->glow[1] + puff->glow[2] > 0;
}

bool
fog_build(struct fog *fog, const struct puff *puffs, size_t count, struct error *err)
{
	const size_t total = lay_out(fog, puffs, count);

	fog->nodes.count = 0;
	fog->is_dense = fog->glows = false;
	if (total == 0 || !list_reserve(&fog->nodes, total, err) ||
	    !list_reserve(&fog->densities, total + SPARE, err))
		return total == 0;
	fog->nodes.count = total;
	memset(fog->nodes.items, 0, total * sizeof *fog->nodes.items);
	memset(fog->densities.items + total, 0, SPARE * sizeof(float));
	for (size_t i = 0; i < count; i++)
		if (puff_shows(&puffs[i]))
			smear(fog, &puffs[i]);
	for (size_t i = 0; i < total; i++)
		fog->densities.items[i] = fog->nodes.items[i].density;
	return true;
}

/* Carries the light of one side of the sky down a line of nodes. */
static void
shine_along(struct fog_node *node, ptrdiff_t stride, int count, const float color[3], int axis)
{
	const float sum = (color[0] + color[1] + color[2]) * (stride < 0 ? 1.0f : -1.0f);
	float depth = 0;

	for (int i = 0; i < count; i++) {
		struct fog_node *at = node + i * stride;

		if (at->density + at->radiance[0] + at->radiance[1] + at->radiance[2] == 0)
			continue;
		const float share = depth > 0 ? expf(-depth * fog_stopping(at)) : 1;
		for (int channel = 0; channel < 3; channel++)
			at->light[channel] += share * color[channel];
		at->lean[axis] += share * sum;
		at->escape += share / (6 + 3 * at->density);
		depth += at->density;
	}
}

void
fog_add_sky(struct fog *fog, const struct fog_sky *sky)
{
	size_t stride = 1;

	for (size_t axis = 0; axis < 3 && fog->nodes.count > 0; axis++) {
		const int count = fog->size[axis];
		const size_t block = stride * (size_t)count;

		for (size_t start = 0; start < fog->nodes.count; start += block)
			for (size_t i = start; i < start + stride; i++) {
				struct fog_node *first = &fog->nodes.items[i];

				shine_along(first + block - stride, -(ptrdiff_t)stride, count,
				            sky->sides[2 * axis], (int)axis);
				shine_along(first, (ptrdiff_t)stride, count,
				            sky->sides[2 * axis + 1], (int)axis);
			}
		stride = block;
	}
}

bool
fog_find_ember(const struct fog *fog, struct lamp *ember)
{
	struct vec3 flux = {0}, middle = {0};
	double power = 0, square = 0;

	for (size_t i = 0; i < fog->nodes.count && fog->glows; i++) {
		const struct fog_node *node = &fog->nodes.items[i];
		const struct vec3 own = vec3_scale(vec3_load_floats(node->radiance), node->escape);
		const double weight = own.x + own.y + own.z;
		float at[3];

		if (!(weight > 0))
			continue;
		fog_place(fog, i, at);
		flux = vec3_add(flux, own);
		middle = vec3_step(middle, vec3_load_floats(at), weight);
		square += weight * vec3_dot(vec3_load_floats(at), vec3_load_floats(at));
		power += weight;
	}
	if (!(power > 0 && power < 1e30))
		return false;
	middle = vec3_scale(middle, 1 / power);
	const double cell = fog->cell,
		     radius =
			     sqrt(fmax(square / power - vec3_dot(middle, middle), cell * cell / 4));
	*ember = (struct lamp){.type = LIGHT_POINT, .radius = (float)radius};
	vec3_store_floats(ember->color, vec3_scale(flux, cell * cell / (M_PI * radius * radius)));
	vec3_store_floats(ember->position, middle);
	ember->brightness = (float)vec3_length(vec3_load_floats(ember->color));
	return true;
}

void
fog_settle(struct fog *fog)
{
	double glow = 0, all = 1e-30;

	for (size_t i = 0; i < fog->nodes.count; i++) {
		struct fog_node *node = &fog->nodes.items[i];

		glow += node->radiance[0] + node->radiance[1] + node->radiance[2];
		for (int channel = 0; channel < 3; channel++)
			node->radiance[channel] += node->scatter[channel] * node->light[channel];
		node->brightness = node->light[0] + node->light[1] + node->light[2];
		all += node->radiance[0] + node->radiance[1] + node->radiance[2];
	}
	fog->glow_share = (float)(glow / all);
}

void
fog_light_at(const struct fog *fog, const float at[3], float light[3], float lean[3])
{
	const int strides[] = {1, fog->size[0], fog->size[0] * fog->size[1]};
	const struct fog_node *first = fog->nodes.items;
	quartet sum = {0}, toward = {0};
	float shares[3][2];

	for (int axis = 0; axis < 3; axis++) {
		const float place = (at[axis] - fog->origin[axis]) / fog->cell;
		const int whole = place < 0                            ? 0
		                  : place < (float)fog->size[axis] - 1 ? (int)place
		                                                       : fog->size[axis] - 2;

		shares[axis][1] = place - (float)whole;
		shares[axis][0] = 1 - shares[axis][1];
		first += (ptrdiff_t)whole * strides[axis];
	}
#pragma GCC unroll 8
	for (int corner = 0; corner < 8; corner++) {
		const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
		const struct fog_node *node = &first[x + y * strides[1] + z * strides[2]];
		const float weight = shares[0][x] * shares[1][y] * shares[2][z];

		sum += *(const quartet *)node->light * weight;
		toward += *(const quartet *)node->lean * weight;
	}
	toward *= 1 / (sum[3] + 1e-30f);
	for (int i = 0; i < 3; i++) {
		light[i] = sum[i];
		lean[i] = toward[i];
	}
}

void
fog_free(struct fog *fog)
{
	list_free(&fog->nodes);
	list_free(&fog->densities);
}

/* The field of metaballs: at the samples of a block, and where it is zero between them. */
#include "geom/metaballs_block.h"
#include "math/lanes3.h"

enum { PARTS = BLOCK_SIDE / LANES, HALVINGS = 3 };

/*
 * The surface is where the squared distance to the mean centre, in mean radii, equals an allowance.
 * That is nothing at LEAST_WEIGHT, which keeps matter out of the gaps between far balls; 1 at the
 * weight of a lone ball's skin; and level from FULL_WEIGHT on, so that crowding adds no bulk.
 */
#define FULL_WEIGHT 0.8f
#define SKIN (1 - 1.0f / (BALL_REACH * BALL_REACH))
#define LACK(weight) ((FULL_WEIGHT - (weight)) * (1 / (FULL_WEIGHT - LEAST_WEIGHT)))
#define MOST_ALLOWANCE (1 / (1 - LACK(SKIN * SKIN * SKIN) * LACK(SKIN * SKIN * SKIN)))

/* Sums over the balls, each by its weight. */
struct sums {
	floats weight, radius;
	struct lanes3 offset;
};

/* The cube root of a ball's weight. */
static inline floats
nearness(const struct block_ball *ball, struct lanes3 offset)
{
	const floats across = offset.y * offset.y + offset.z * offset.z;

	return lanes_max(1 - (offset.x * offset.x + across) * ball->falloff, lanes_of(0));
}

static inline struct lanes3
offset_from(const struct block_ball *ball, struct lanes3 place)
{
	return (struct lanes3){place.x - ball->x, place.y - ball->y, place.z - ball->z};
}

static inline void
add_ball(struct sums *sums, const struct block_ball *ball, struct lanes3 place)
{
	const struct lanes3 offset = offset_from(ball, place);
	const floats near = nearness(ball, offset), weight = near * near * near;

	sums->weight += weight;
	sums->radius += weight * ball->radius;
	sums->offset = lanes3_step(sums->offset, offset, weight);
}

static inline floats
lack_of(const struct sums *sums)
{
	return lanes_max(LACK(sums->weight), lanes_of(0));
}

static inline floats
value_of(const struct sums *sums)
{
	const floats lack = lack_of(sums);

	return MOST_ALLOWANCE * (1 - lack * lack) -
	       lanes3_dot(sums->offset, sums->offset) / (sums->radius * sums->radius + 1e-12f);
}

/* Adds a ball to the rows of a layer that it reaches. Returns a bit for each. */
static inline unsigned
spread_ball(struct sums rows[BLOCK_SIDE][PARTS], unsigned begun, struct block_ball ball, float z)
{
	const float reach = BALL_REACH * ball.radius;
	const float square = reach * reach - (z - ball.z) * (z - ball.z);

	if (square <= 0)
		return 0;
	const float low = ball.y - sqrtf(square), high = ball.y + sqrtf(square);
	const int first = low < 0 ? 0 : (int)low + 1;
	const int end = high < 0 ? 0 : high < BLOCK_CELLS ? (int)high + 1 : BLOCK_SIDE;

	for (int y = first; y < end; y++)
		for (int part = 0; part < PARTS; part++) {
			const floats x = lanes_to_float(lanes_index() + part * LANES);

			if (!(begun >> y & 1))
				rows[y][part] = (struct sums){0};
			add_ball(&rows[y][part], &ball,
			         (struct lanes3){x, lanes_of((float)y), lanes_of(z)});
		}
	return first < end ? (1u << end) - (1u << first) : 0;
}

void
SIMD(metaballs_sample)(struct block_field *field)
{
	memset(field->inside, 0, sizeof field->inside);
	for (int z = 0; z < BLOCK_SIDE; z++) {
		struct sums rows[BLOCK_SIDE][PARTS];
		unsigned begun = 0;

		for (size_t i = 0; i < field->balls.count; i++)
			begun |= spread_ball(rows, begun, field->balls.items[i], (float)z);
		for (; begun; begun &= begun - 1) {
			const int y = __builtin_ctz(begun);

			for (int x = 0; x < BLOCK_SIDE; x += LANES) {
				const floats value = value_of(&rows[y][x / LANES]);

				lanes_store(field->values + block_edge(x, y, z, 0) / 3, value);
				field->inside[z][y] |= (uint16_t)(lanes_bits(value > 0) << x);
			}
		}
	}
}

static inline struct sums
sums_at(const struct block_field *field, struct lanes3 place)
{
	struct sums sums = {0};

	for (size_t i = 0; i < field->balls.count; i++)
		add_ball(&sums, &field->balls.items[i], place);
	return sums;
}

/* The way in which the value falls fastest: through the offsets, and through each weight. */
static inline struct lanes3
downhill(const struct block_field *field, struct lanes3 place)
{
	const struct sums sums = sums_at(field, place);
	const floats inverse = 1 / (sums.radius + 1e-6f);
	const struct lanes3 by_offset = lanes3_scale(sums.offset, inverse * inverse);
	const floats by_radius = lanes3_dot(by_offset, sums.offset) * inverse;
	const floats by_weight = lack_of(&sums) * (MOST_ALLOWANCE / (FULL_WEIGHT - LEAST_WEIGHT));
	struct lanes3 way = lanes3_scale(by_offset, sums.weight);

	for (size_t i = 0; i < field->balls.count; i++) {
		const struct block_ball *ball = &field->balls.items[i];
		const struct lanes3 offset = offset_from(ball, place);
		const floats near = nearness(ball, offset);
		const floats gain =
			by_weight + by_radius * ball->radius - lanes3_dot(by_offset, offset);

		way = lanes3_step(way, offset, 6 * ball->falloff * near * near * gain);
	}
	return way;
}

/* An edge in each lane, from its end that is inside. */
struct spans {
	struct lanes3 start, way;
	floats inner; /* the value there */
};

static inline void
set_span(struct spans *spans, int lane, const struct block_field *field, int edge)
{
	static const int strides[3] = {1, BLOCK_SIDE, BLOCK_SIDE * BLOCK_SIDE};
	const int axis = edge % 3, ends[2] = {edge / 3, edge / 3 + strides[axis]};
	int at[3];
	float way[3] = {0};

	block_edge_start(edge, at);
	const bool is_reversed = !(field->inside[at[2]][at[1]] >> at[0] & 1);

	at[axis] += is_reversed;
	way[axis] = is_reversed ? -1 : 1;
	lanes3_set(&spans->start, lane, (float)at[0], (float)at[1], (float)at[2]);
	lanes3_set(&spans->way, lane, way[0], way[1], way[2]);
	spans->inner[lane] = field->values[ends[is_reversed]];
}

/* Never quite at a sample, where the vertices of several edges would fall together. */
static inline struct lanes3
crossing(const struct block_field *field, struct spans spans)
{
	const struct sums far = sums_at(field, lanes3_add(spans.start, spans.way));
	floats from = {0}, outer = value_of(&far), inner = spans.inner;
	float width = 1;

	for (int i = 0; i < HALVINGS; i++) {
		width /= 2;
		const struct sums sums =
			sums_at(field, lanes3_step(spans.start, spans.way, from + width));
		const floats value = value_of(&sums);

		from += lanes_keep(value > 0, lanes_of(width));
		inner = lanes_select(value > 0, value, inner);
		outer = lanes_select(value > 0, outer, value);
	}
	from += width * lanes_clamp(inner / (inner - outer), 0, 1);
	return lanes3_step(spans.start, spans.way, lanes_clamp(from, 0.004f, 0.996f));
}

void
SIMD(metaballs_cross)(const struct block_field *field, const uint16_t *edges, size_t count,
                      struct block_vertex *vertices)
{
	for (size_t first = 0; first < count; first += LANES) {
		const int used = count - first < LANES ? (int)(count - first) : LANES;
		struct spans spans = {0};

		for (int i = 0; i < used; i++)
			set_span(&spans, i, field, edges[first + (size_t)i]);
		const struct lanes3 place = crossing(field, spans);

		/* The edge itself decides where the field is level. */
		const struct lanes3 normal = lanes3_unit(
			lanes3_step(downhill(field, place), spans.way, lanes_of(1e-6f)));

		for (int i = 0; i < used; i++)
			vertices[first + (size_t)i] =
				(struct block_vertex){{place.x[i], place.y[i], place.z[i]},
			                              {normal.x[i], normal.y[i], normal.z[i]}};
	}
}

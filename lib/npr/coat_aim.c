/* The shape and colour of a stroke. */
#include "math/dense.h"
#include "npr/chance.h"
#include "npr/coat.h"

/* In radii. */
#define STEP 1.2f

/* The difference from its own colour that ends a stroke. */
#define TOLERANCE 0.13f

/* The cosines of the most that it bends, and that it may come to lie off the field. */
#define BENT 0.72f
#define ASKEW 0.9f

/* Differences in colour: one that is noticed, and one that cannot wait. */
#define NOTICED 0.045f
#define GLARING 0.16f

static void
color_at(const struct coat *coat, float x, float y, float color[3])
{
	const float unit = 1.0f / (float)(1 << coat->halvings);
	const struct tap tap = plane_tap(coat->reference, x * unit, y * unit);

	for (int c = 0; c < 3; c++)
		color[c] = plane_read(&coat->reference[c], tap);
}

static float
difference_at(const struct coat *coat, float x, float y, const float own[3])
{
	float color[3], square = 0;

	color_at(coat, x, y, color);
	for (int c = 0; c < 3; c++)
		square += (color[c] - own[c]) * (color[c] - own[c]);
	return sqrtf(square);
}

static struct way
way_at(const struct coat *coat, const struct dab *dab, float x, float y, struct way like)
{
	const float off = coat->work->stray * chance_swing(dab->seed, 10);

	return way_turned(field_way(coat->field, coat->field_halvings, x, y, like),
	                  way_unit(1, off));
}

static void
aim_arm(const struct coat *coat, const struct subject *subject, const struct dab *dab,
        struct dab_shape *shape, int arm)
{
	const float sign = arm ? -1 : 1, longest = coat->work->length * coat->radius *
	                                           (0.45f + 0.55f * chance_share(dab->seed, 11));
	const struct way first = {sign * shape->way.x, sign * shape->way.y};
	struct way heading = first, gone = {0};

	for (float left = longest; left > 0;) {
		const float step = lesser(left, STEP * coat->radius);
		const float x = dab->x + gone.x + heading.x * step,
			    y = dab->y + gone.y + heading.y * step;

		if (difference_at(coat, x, y, shape->color) > TOLERANCE + coat->threshold / 2 ||
		    !subject_joins(subject, dab->x + gone.x, dab->y + gone.y, x, y))
			break;
		gone = (struct way){x - dab->x, y - dab->y};
		left -= step;
		const struct way aim = way_at(coat, dab, x, y, heading);

		heading = way_unit(heading.x + 2 * aim.x, heading.y + 2 * aim.y);
		if (way_dot(heading, first) < BENT)
			break;
	}
	const float reach = way_dot(gone, first),
		    aside = gone.y * shape->way.x - gone.x * shape->way.y;

	shape->reach[arm] = reach;
	shape->bend[arm] = reach > coat->radius ? 2 * aside / (reach * reach) : 0;
}

struct dab_shape
coat_aim(const struct coat *coat, const struct subject *subject, const struct dab *dab)
{
	struct dab_shape shape = {.way = way_at(coat, dab, dab->x, dab->y, dab->shape.way)};

	color_at(coat, dab->x, dab->y, shape.color);
	aim_arm(coat, subject, dab, &shape, 0);
	aim_arm(coat, subject, dab, &shape, 1);
	return shape;
}

static float
difference_at_tip(const struct coat *coat, const struct dab *dab, int arm)
{
	const struct dab_shape *shape = &dab->shape;
	const float along = arm ? -shape->reach[1] : shape->reach[0];
	const struct way tip =
		way_turned((struct way){along, shape->bend[arm] * along * along / 2}, shape->way);

	return difference_at(coat, dab->x + tip.x, dab->y + tip.y, shape->color);
}

void
coat_remember(const struct coat *coat, struct dab *dab)
{
	for (int arm = 0; arm < 2; arm++)
		dab->tips[arm] = difference_at_tip(coat, dab, arm);
}

/* A small change is made over a few frames. A large one would leave a ghost, so it is made at once.
 */
void
coat_retouch(const struct coat *coat, const struct subject *subject, struct dab *dab)
{
	struct dab_shape *shape = &dab->shape;
	float change = difference_at(coat, dab->x, dab->y, shape->color);

	for (int arm = 0; arm < 2; arm++)
		change = greater(change,
		                 0.6f * (difference_at_tip(coat, dab, arm) - dab->tips[arm]));
	if (change > NOTICED ||
	    (coat->work->length > 0 &&
	     way_dot(way_at(coat, dab, dab->x, dab->y, shape->way), shape->way) < ASKEW))
		dab->unrest = 3;
	if (dab->unrest == 0)
		return;
	const struct dab_shape aim = coat_aim(coat, subject, dab);
	const float share = clampf(change / GLARING, 0.35f, 1);

	dab->unrest--;
	shape->way = way_unit(shape->way.x + (aim.way.x - shape->way.x) * share,
	                      shape->way.y + (aim.way.y - shape->way.y) * share);
	dense_approach(shape->reach, aim.reach, 2, share);
	dense_approach(shape->bend, aim.bend, 2, share);
	dense_approach(shape->color, aim.color, 3, share);
	for (int arm = 0; arm < 2; arm++)
		shape->bend[arm] = clampf(shape->bend[arm], -1.2f / (shape->reach[arm] + 1),
		                          1.2f / (shape->reach[arm] + 1));
	coat_remember(coat, dab);
}

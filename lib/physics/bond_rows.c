#include "physics/bond_rows.h"

/* A bond's two frames as they are now, and the rows so far. */
struct layout {
	struct bond *bond;
	struct vec3 arms[2], apart, curving;
	struct quat turns[2], relative;
	struct row *rows;
	int count;
};

static struct row *
add_row(struct layout *layout, struct row row)
{
	layout->rows[layout->count] = row;
	return &layout->rows[layout->count++];
}

/* A direction that is fixed to the first body has its lever there out to the second's anchor. */
static struct row
shift_row(const struct layout *layout, int slot, struct vec3 direction, bool slides)
{
	const struct vec3 arm = slides ? vec3_add(layout->arms[0], layout->apart) : layout->arms[0];

	return (struct row){
		.slot = slot,
		.linear = direction,
		.moments = {vec3_cross(arm, direction), vec3_cross(layout->arms[1], direction)},
		.error = vec3_dot(layout->apart, direction),
		.curving = vec3_dot(layout->curving, direction)};
}

static struct row
turn_row(int slot, struct vec3 axis, double error)
{
	return (struct row){.slot = slot, .moments = {axis, axis}, .error = error};
}

static struct row
reversed(struct row row)
{
	row.linear = vec3_scale(row.linear, -1);
	row.moments[0] = vec3_scale(row.moments[0], -1);
	row.moments[1] = vec3_scale(row.moments[1], -1);
	row.curving = -row.curving;
	return row;
}

/* Keeps a row's error, which is the joint's value, within the nearer limit. */
static void
add_limit(struct layout *layout, struct row row, double min, double max)
{
	const double value = row.error;

	if (!isfinite(min) && !isfinite(max))
		return;
	if (min == max) {
		row.error = value - min;
	} else {
		row = max - value < value - min ? reversed(row) : row;
		row.error = fmin(max - value, value - min);
		row.role = ROW_LIMITS;
	}
	row.slot = ROW_LIMIT;
	add_row(layout, row);
}

/* A motor slows as it comes to a limit, so that the two never fight. */
static void
add_motor(struct layout *layout, struct row row, int slot, double speed)
{
	const struct bond *bond = layout->bond;

	if (bond->torque == 0 || (bond->min == bond->max && slot == ROW_MOTOR))
		return;
	row.slot = slot;
	row.role = ROW_DRIVES;
	row.speed = clamp(speed, fmin((bond->min - row.error) * 200, 0),
	                  fmax((bond->max - row.error) * 200, 0));
	add_row(layout, row);
}

static void
add_travel(struct layout *layout, struct row row)
{
	add_limit(layout, row, layout->bond->min, layout->bond->max);
	add_motor(layout, row, ROW_MOTOR, layout->bond->motor);
}

static void
hold_place(struct layout *layout)
{
	for (int i = 0; i < 3; i++)
		add_row(layout, shift_row(layout, i, vec3_axis(i), false));
}

static void
hold_turn(struct layout *layout)
{
	const struct vec3 error = quat_rotate(layout->turns[0], quat_spin(layout->relative));

	for (int i = 0; i < 3; i++)
		add_row(layout, turn_row(3 + i, vec3_axis(i), vec3_dot(error, vec3_axis(i))));
}

/* The bond's axis and two across it, as one of its ends has them in the world. */
static void
find_axes(const struct layout *layout, int end, struct vec3 axes[3])
{
	axes[2] = quat_rotate(layout->turns[end], layout->bond->axis);
	axes[0] = quat_rotate(layout->turns[end], vec3_across(layout->bond->axis, vec3_axis(0)));
	axes[1] = vec3_cross(axes[2], axes[0]);
}

static void
list_hinge(struct layout *layout)
{
	struct bond *bond = layout->bond;
	struct vec3 axes[3];

	find_axes(layout, 0, axes);
	const struct vec3 tilt = vec3_cross(axes[2], quat_rotate(layout->turns[1], bond->axis));

	hold_place(layout);
	for (int i = 0; i < 2; i++)
		add_row(layout, turn_row(3 + i, axes[i], vec3_dot(tilt, axes[i])));
	bond->angle += remainder(radians(quat_twist(layout->relative, bond->axis)) - bond->angle,
	                         2 * M_PI);
	add_travel(layout, turn_row(ROW_LIMIT, axes[2], bond->angle));
}

static void
list_slider(struct layout *layout)
{
	struct vec3 axes[3];

	find_axes(layout, 0, axes);
	for (int i = 0; i < 2; i++)
		add_row(layout, shift_row(layout, i, axes[i], true));
	hold_turn(layout);
	add_travel(layout, shift_row(layout, ROW_LIMIT, axes[2], true));
}

static void
list_ball(struct layout *layout)
{
	const struct bond *bond = layout->bond;
	struct vec3 axes[3];
	double twist = 0;

	hold_place(layout);
	if (bond->has_socket) {
		const struct leeway leeway = socket_leeway(&bond->socket, layout->relative);
		const struct vec3 inward =
			quat_rotate(layout->turns[1], vec3_scale(leeway.outward, -1));

		twist = leeway.twist;
		add_limit(
			layout,
			turn_row(ROW_LIMIT, quat_rotate(layout->turns[1], leeway.twisting), twist),
			bond->min, bond->max);
		add_row(layout, turn_row(ROW_SWING, inward, leeway.swing))->role = ROW_LIMITS;
	}
	find_axes(layout, 1, axes);
	for (int i = 0; i < 3; i++)
		add_motor(layout, turn_row(0, axes[2 - i], twist), ROW_MOTOR + i,
		          i == 0 ? bond->motor : 0);
}

static void
list_distance(struct layout *layout)
{
	const struct bond_end *ends = layout->bond->ends;
	const struct vec3 along = vec3_unit(layout->apart, vec3_axis(1));
	const struct vec3 aside =
		vec3_reject(vec3_sub(state_velocity_at(ends[1].state, layout->arms[1]),
	                             state_velocity_at(ends[0].state, layout->arms[0])),
	                    along);
	struct row row = shift_row(layout, 0, along, false);

	row.curving += vec3_dot(aside, aside) / fmax(row.error, 1e-3);
	if (layout->bond->type == BOND_SPRING)
		add_row(layout, row);
	else
		add_travel(layout, row);
}

int
bond_list_rows(struct bond *bond, struct row rows[ROW_COUNT])
{
	struct layout layout = {.bond = bond, .rows = rows};

	for (int i = 0; i < 2; i++) {
		const struct motion_state *state = bond->ends[i].state;
		const struct vec3 arm = layout.arms[i] =
			quat_rotate(state->turn, bond->ends[i].arm);

		layout.turns[i] = quat_mul(state->turn, bond->ends[i].turn);
		layout.apart = vec3_step(layout.apart, vec3_add(state->centre, arm), 2 * i - 1);
		layout.curving =
			vec3_step(layout.curving,
		                  vec3_cross(state->spin, vec3_cross(state->spin, arm)), 2 * i - 1);
	}
	layout.relative = quat_mul(quat_inverse(layout.turns[0]), layout.turns[1]);
	switch (bond->type) {
	case BOND_BALL:
	case BOND_SADDLE:
		list_ball(&layout);
		break;
	case BOND_HINGE:
		list_hinge(&layout);
		break;
	case BOND_SLIDER:
		list_slider(&layout);
		break;
	case BOND_FIXED:
		hold_place(&layout);
		hold_turn(&layout);
		break;
	case BOND_DISTANCE:
	case BOND_SPRING:
		list_distance(&layout);
		break;
	}
	return layout.count;
}

#include "math/align.h"

enum { ROUNDS = 6 };

double
align_about(const struct alignment *pairs, struct quat turn, struct vec3 axis)
{
	double along = 0, across = 0, most = 0;

	for (int i = 0; i < pairs->count; i++) {
		const struct vec3 from = pairs->from[i];
		const struct vec3 to = quat_rotate(quat_inverse(turn), pairs->to[i]);

		along += vec3_dot(vec3_reject(from, axis), to);
		across += vec3_dot(vec3_cross(from, to), axis);
		most += vec3_length(from) * vec3_length(to);
	}
	return hypot(along, across) > 1e-3 * most ? in_degrees(atan2(across, along)) : 0;
}

/* A swing and a twist are exact for a rigid shape; the turns that follow share out any error. */
struct quat
align_turn(const struct alignment *pairs, struct quat turn)
{
	int longest = 0;

	for (int i = 1; i < pairs->count; i++)
		if (vec3_length(pairs->from[i]) > vec3_length(pairs->from[longest]))
			longest = i;
	const struct vec3 lead = vec3_unit(pairs->from[longest], vec3_axis(0));
	const struct vec3 side = vec3_across(lead, pairs->from[(longest + 1) % pairs->count]);
	const struct vec3 axes[] = {lead, side, vec3_cross(lead, side)};

	turn = quat_mul(quat_between(quat_rotate(turn, lead), pairs->to[longest]), turn);
	for (int i = 0; pairs->count > 1 && i < 3 * ROUNDS; i++)
		turn = quat_mul(turn,
		                quat_about(axes[i % 3], align_about(pairs, turn, axes[i % 3])));
	return turn;
}

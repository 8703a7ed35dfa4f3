/* Contacts with friction, by positions (Macklin and others 2014). */
#include "cloth/rests.h"

static void
solve_rest(struct piece *piece, const struct rest_point *rest, struct setting *setting,
           struct instant instant)
{
	struct surroundings *surroundings = &setting->surroundings;
	const double began = instant.of_slice - piece->step / setting->seconds;
	const struct vec3 place = rest_blend(piece->places, rest);
	struct vec3 plane = vec3_step(rest->point, rest->velocity, instant.in_round),
		    slip = vec3_scale(rest->velocity, -piece->step);
	const struct vec3 grip = vec3_add(piece->origin, plane);
	double lightness = 0;

	if (rest->body != NO_BODY)
		plane = vec3_add(plane, surroundings_departure(surroundings, rest->body, grip,
		                                               instant.of_slice));
	const double depth = vec3_dot(vec3_sub(plane, place), rest->normal);

	if (depth <= 0)
		return;
	for (int i = 0; i < rest->count; i++) {
		lightness += rest->weights[i] * rest->weights[i] *
		             piece->places[rest->knots[i]].lightness;
		slip = vec3_step(slip, piece_way(piece, rest->knots[i]), rest->weights[i]);
	}
	if (rest->body != NO_BODY)
		slip = vec3_add(slip, vec3_sub(surroundings_departure(surroundings, rest->body,
		                                                      grip, began),
		                               surroundings_departure(surroundings, rest->body,
		                                                      grip, instant.of_slice)));
	slip = vec3_reject(slip, rest->normal);
	const double push = depth / (lightness + rest->give), length = vec3_length(slip) + 1e-300;
	const double give = rest->body != NO_BODY
	                            ? surroundings_give(surroundings, rest->body, grip,
	                                                vec3_scale(slip, 1 / length))
	                            : 0;
	const double rub = rest->friction * push < length / (lightness + give)
	                           ? rest->friction * push / length
	                           : 1 / (lightness + give);
	const struct vec3 tug = vec3_step(vec3_scale(rest->normal, push), slip, -rub);

	for (int i = 0; i < rest->count; i++)
		bead_move(&piece->places[rest->knots[i]], tug,
		          rest->weights[i] * piece->places[rest->knots[i]].lightness);
	if (rest->body != NO_BODY)
		surroundings_push_at(surroundings, rest->body, grip,
		                     vec3_scale(tug, -1 / piece->step), began);
}

void
rests_solve(struct piece *piece, struct setting *setting, struct instant instant)
{
	for (size_t i = 0; i < piece->rests.count; i++)
		solve_rest(piece, &piece->rests.items[i], setting, instant);
}

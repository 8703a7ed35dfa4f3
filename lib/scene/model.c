#include "scene/model.h"

struct model *
model_create(struct scene *scene, const struct thing *node, const struct model *outer,
             struct error *err)
{
	struct model *model = memory_new(1, sizeof *model, err);

	if (!model)
		return NULL;
	*model = (struct model){.prefix = value_scoped_name(node->name, "/", err),
	                        .world.kind = KIND_WORLD,
	                        .outer = outer};
	struct thing *converter = scene_declare(scene, KIND_NODE, model->prefix, node->where, err);
	if (scene_set_target(scene, converter, KEY_PARENT, node, err))
		return model;
	model_destroy(model);
	return NULL;
}

bool
model_convert(const struct model *model, struct scene *scene, struct error *err)
{
	const struct thing *host = model->outer ? &model->outer->world : &scene->world;
	struct thing *converter = scene_find(scene, model->prefix);
	const double scale = thing_real(&model->world, KEY_UNIT) / thing_real(host, KEY_UNIT);
	const int quarter_turns = thing_int(host, KEY_UP) - thing_int(&model->world, KEY_UP);

	if (!converter || converter->kind != KIND_NODE) /* dropped since */
		return true;
	if (scale > SCHEMA_LARGEST)
		return error_at(err, converter->where,
		                "the model's unit is over %g times that of the scene",
		                SCHEMA_LARGEST);
	if (scale != 1)
		scene_set_real(scene, converter, KEY_SCALE, scale, err);
	if (quarter_turns != 0)
		scene_set_vector(scene, converter, KEY_ROT, vec3(90 * quarter_turns, 0, 0), err);
	return !error_failed(err);
}

void
model_destroy(struct model *model)
{
	if (!model)
		return;
	free(model->prefix);
	thing_free(&model->world);
	free(model);
}

/* What every writer of models starts from: the choice of format, and the frames. */
#include "base/path.h"
#include "base/words.h"
#include "formats/export_parts.h"
#include "scene/pose.h"
#include "scene/suffix.h"

const char *const export_format_names[] = {"scene", "bvh", "gltf", "glb", "obj", "ply", NULL};

static const char *const titles[] = {"a scene", "BVH", "glTF", "glTF", "OBJ", "PLY"};

static const struct {
	const char *what, *outcome;
} losses[] = {
	[LOSS_PLANE] = {"endless planes", "they are left out"},
	[LOSS_SHAPE] = {"shapes", "they are left out"},
	[LOSS_TEXELS] = {"texels", "their shapes are left bare"},
	[LOSS_CLOUD] = {"particles, flocks or matter", "they are left out"},
	[LOSS_PUFF] = {"points or billboards", "they are left out, unless given draw=spheres"},
	[LOSS_DYE] = {"a cloud's opacities or glows", "its points keep only their colours"},
	[LOSS_SHEEN] = {"sheen or translucency", "they are left out"},
	[LOSS_LOOSE_NODE] = {"nodes apart from the skeleton", "they are left out"},
	[LOSS_LATE_JOINT] = {"joints that appear during the clip", "they are left out"},
	[LOSS_CAMERA] = {"cameras", "they are left out"},
	[LOSS_LIGHT] = {"lights", "they are left out"},
	[LOSS_SKY] = {"skies or area lights", "they are left out"},
	[LOSS_CHECKER] = {"checkers", "the first colour stays"},
	[LOSS_TEXTURE] = {"textures", "they are left out"},
	[LOSS_MAP] = {"every kind of texture and mapping", "such textures are left out"},
	[LOSS_LENS] = {"panoramas, shifts or blur", "the camera becomes a plain one"},
	[LOSS_MATERIAL] = {"materials without a file from -o to put them beside",
                           "they are left out"},
	[LOSS_NAME] = {"blanks or marks in names", "they become underscores"},
	[LOSS_CHANGE] = {"changes to lenses, lights or materials", "they stay as they began"},
	[LOSS_DUAL_SKIN] = {"dual-quaternion skins", "they are blended linearly"},
	[LOSS_SKIN_CHANGE] = {"skinned shapes that hide or are remade", "they stay as they began"},
	[LOSS_DETAIL] = {"so many changes of shape", "its later frames are approximate"},
};

enum export_format
export_format_of(const char *path)
{
	const int place = words_find(export_format_names, path_suffix(path));

	if (place >= 0)
		return (enum export_format)place;
	return scene_suffix_is_foreign(path) ? EXPORT_BY_SUFFIX : EXPORT_SCENE;
}

static bool
is_gltf(enum export_format format)
{
	return format == EXPORT_GLTF || format == EXPORT_GLB;
}

bool
export_check(const struct export_params *params, struct error *err)
{
	char choices[WORDS_LENGTH];

	if (params->format == EXPORT_BY_SUFFIX)
		return error_misuse(err, "cannot write .%s files, only %s",
		                    path_suffix(params->path),
		                    words_join(choices, export_format_names));
	if (is_gltf(params->format) &&
	    (params->conversion.scale != 1 || params->conversion.up == UP_Z))
		return error_misuse(err,
		                    "glTF is always in metres with y up; to resize or stand up "
		                    "a model, merge a world record that says what it is in");
	if ((is_gltf(params->format) || params->format == EXPORT_BVH) &&
	    series_is_numbered(params->path))
		return error_misuse(err, "%s holds the whole clip in one file, so -o takes no %%d",
		                    titles[params->format]);
	return true;
}

void
exporter_lose(struct exporter *exporter, enum loss loss, const char *name, struct error *err)
{
	if (!(exporter->losses_told & 1u << loss))
		error_warn(err, NOWHERE, "%s cannot hold %s, as with \"%.60s\"; %s",
		           titles[exporter->params->format], losses[loss].what, name,
		           losses[loss].outcome);
	exporter->losses_told |= 1u << loss;
}

void
exporter_lose_node(struct exporter *exporter, const struct thing *node, struct error *err)
{
	if (schema_is_shape(node->kind))
		exporter_lose(exporter, LOSS_SHAPE, node->name, err);
	else if (schema_is_cloud(node->kind))
		exporter_lose(exporter, LOSS_CLOUD, node->name, err);
	else if (node->kind == KIND_TEXELS)
		exporter_lose(exporter, LOSS_TEXELS, node->name, err);
	else if (node->kind == KIND_PLANE)
		exporter_lose(exporter, LOSS_PLANE, node->name, err);
	else if (node->kind == KIND_CAMERA)
		exporter_lose(exporter, LOSS_CAMERA, node->name, err);
	else if (node->kind == KIND_LIGHT)
		exporter_lose(exporter, LOSS_LIGHT, node->name, err);
}

bool
exporter_open(const struct exporter *exporter, struct output *output, struct error *err)
{
	char *path = series_name(exporter->params->path, 0, err);
	const bool opened = path && output_open(output, path, err);

	free(path);
	return opened;
}

double
exporter_period(const struct exporter *exporter)
{
	return rate_time(scene_rate(exporter->scene), exporter->params->range.step);
}

bool
exporter_finish(struct exporter *exporter, struct error *err)
{
	const long first = scene_reader_first_frame(&exporter->timeline.reader);
	const bool starts_late = first > exporter->params->range.last;

	if (!timeline_finish(&exporter->timeline, err) || exporter->count > 0)
		return !error_failed(err);
	return error_set(err, "-r selects no frame; the stream %s frame %ld",
	                 starts_late ? "starts at" : "ends with",
	                 starts_late ? first : exporter->scene->frame);
}

bool
exporter_next(struct exporter *exporter, struct error *err)
{
	const struct range range = exporter->params->range;
	struct scene *scene = exporter->scene;

	while (!error_failed(err) && exporter->timeline.next <= range.last &&
	       timeline_next(&exporter->timeline, err) &&
	       animator_apply(&exporter->animator, scene, err))
		if (range_has(range, scene->frame)) {
			scene_pose(scene);
			exporter->count++;
			return true;
		}
	exporter_finish(exporter, err);
	return false;
}

static void
choose_coordinates(struct exporter *exporter)
{
	const struct conversion to_gltf = {1 / scene_metre(exporter->scene), UP_Y};
	const struct conversion conversion =
		is_gltf(exporter->params->format) ? to_gltf : exporter->params->conversion;
	const double scale = conversion.scale;

	exporter->scale = scale;
	exporter->turn = conversion_turn(conversion, exporter->scene);
	exporter->outward =
		affine_compose(vec3(0, 0, 0), exporter->turn, vec3(scale, scale, scale));
}

bool
export_model(const struct scene_reader_params *source, const struct export_params *params,
             struct error *err)
{
	struct exporter exporter = {.params = params};

	if (timeline_open(&exporter.timeline, &(struct timeline_params){.input = *source}, err) &&
	    animator_open(&exporter.animator, &exporter.timeline, err)) {
		exporter.scene = exporter.timeline.scene;
		scene_pose(exporter.scene);
		choose_coordinates(&exporter);
		if (params->format == EXPORT_BVH)
			export_bvh(&exporter, err);
		else if (is_gltf(params->format))
			export_gltf(&exporter, err);
		else
			export_poses(&exporter, err);
	}
	animator_free(&exporter.animator);
	timeline_close(&exporter.timeline);
	return !error_failed(err);
}

#include "fit/fit.h"

#include "fit/adopt.h"
#include "fit/bridge.h"
#include "fit/centres.h"
#include "fit/gaps.h"
#include "fit/hinges.h"
#include "fit/lineage.h"
#include "fit/misfit.h"
#include "fit/posture.h"
#include "fit/rest.h"
#include "fit/smooth.h"
#include "scene/pose.h"
#include "scene/settle.h"

/* As a share of the size: even exact points may be missed by this, for the sake of a calm twist. */
#define LEAST_NOISE 3e-5

struct fitter {
	struct cloud cloud;
	struct spacing spacing;
	struct armature armature;
	struct scene_reader model; /* its scene is the result, whether or not it has read one */
	struct posture posture;
	struct smoother smoother;
	struct misfit *misfits;
};

static bool
check_seen(const struct fitter *fitter, struct error *err)
{
	int unseen = 0, first = 0;

	for (int i = fitter->spacing.count; i-- > 0;)
		if (fitter->spacing.points[i].seen == 0) {
			unseen++;
			first = i;
		}
	if (unseen == fitter->spacing.count)
		return error_set(err, "no point is ever visible, so there is nothing to fit");
	if (unseen > 0)
		error_warn(err, NOWHERE, "\"%.60s\"%s never seen, and cannot be fitted",
		           fitter->cloud.points.items[first].name,
		           unseen > 1 ? " and other points are" : " is");
	return true;
}

/* The model's own motion is dropped. */
static bool
use_model(struct fitter *fitter, const char *path, const struct timeline_params *input,
          struct error *err)
{
	const struct scene_reader_params params = {.paths = (const char *const[]){path, NULL},
	                                           .leave_packed = input->input.leave_packed,
	                                           .plain = input->input.plain,
	                                           .holds_quietly = true};
	struct scene *scene = &fitter->model.scene;

	if (!scene_reader_open(&fitter->model, &params, err))
		return false;
	notes_clear(&scene->notes);
	thing_clear(&scene->clip);
	return adopt_model(&fitter->armature, scene, path, &fitter->cloud, &fitter->spacing, err);
}

static void
warn_of_stretch(const struct armature *armature, const struct error *err)
{
	for (size_t i = 0; i < armature->struts.count; i++) {
		const struct strut *struts = armature->struts.items, *strut = &struts[i];

		if (strut->roams && strut->parent != NO_STRUT &&
		    (struts[strut->parent].type != JOINT_FIXED || !struts[strut->parent].roams)) {
			error_warn(err, NOWHERE,
			           "\"%.60s\" keeps no steady distance from \"%.60s\", so its bone "
			           "stretches",
			           strut->node->name, struts[strut->parent].node->name);
			return;
		}
	}
}

static bool
make_skeleton(struct fitter *fitter, struct error *err)
{
	struct scene *scene = &fitter->model.scene;

	scene_init(scene);
	scene_set_real(scene, &scene->world, KEY_UNIT, fitter->cloud.unit, err);
	if (!scene_set_real(scene, &scene->world, KEY_UP, fitter->cloud.up, err) ||
	    !centres_add(&fitter->cloud, &fitter->spacing, err) ||
	    !lineage_find(&fitter->armature, &fitter->cloud, &fitter->spacing, err) ||
	    !rest_build(&fitter->armature, scene, &fitter->cloud, &fitter->spacing, err))
		return false;
	warn_of_stretch(&fitter->armature, err);
	return true;
}

static bool
has_gaps(const struct fitter *fitter)
{
	for (int i = 0; i < fitter->spacing.count; i++)
		if (fitter->spacing.points[i].seen > 0 &&
		    fitter->spacing.points[i].seen < fitter->cloud.row_count)
			return true;
	return false;
}

static bool
prepare(struct fitter *fitter, struct error *err)
{
	struct armature *armature = &fitter->armature;
	struct cloud *cloud = &fitter->cloud;

	armature->noise = fmax(fmax(armature->noise, fitter->spacing.spread / 2),
	                       LEAST_NOISE * armature->size);
	fitter->misfits = memory_new(armature->struts.count, sizeof *fitter->misfits, err);
	return fitter->misfits &&
	       hinges_find(armature, cloud, scene_up(&fitter->model.scene), err) &&
	       (!has_gaps(fitter) || bridge_gaps(cloud, armature, err)) &&
	       posture_open(&fitter->posture, armature, rate_value(cloud->rate), err) &&
	       smoother_open(&fitter->smoother, cloud, &fitter->spacing, err);
}

/* The armature has no scales, so an offset is shorter by those above the node. */
static struct vec3
local_offset(const struct thing *node, struct vec3 offset)
{
	const struct pose *above = pose_above(node);
	struct affine inward;

	if (!affine_invert(&above->world, &inward))
		return offset;
	return affine_vector(&inward, quat_rotate(above->turn, offset));
}

static void
set_joint(struct scene *scene, const struct strut *strut, const struct posture_joint *joint,
          struct error *err)
{
	struct thing *node = strut->node;

	if (strut->roams)
		scene_set_vector(scene, node, KEY_POS, local_offset(node, joint->offset), err);
	if (strut->type == JOINT_HINGE || strut->type == JOINT_SLIDER)
		scene_set_real(scene, node, strut->type == JOINT_HINGE ? KEY_ANGLE : KEY_SLIDE,
		               strut->start + joint->value / strut->step, err);
	else if (strut->type != JOINT_FIXED)
		scene_set_quat(scene, node,
		               quat_near(quat_mul(strut->rest, joint->bend), thing_rotation(node)),
		               err);
}

static bool
fit_row(struct fitter *fitter, struct cloud_shot shot, long at, struct error *err)
{
	struct scene *scene = &fitter->model.scene;

	if (!smoother_read(&fitter->smoother, shot, at, err))
		return false;
	fitter->posture.has_past = at > shot.first;
	posture_fit(&fitter->posture, fitter->smoother.smooth);
	if (fitter->cloud.is_framed)
		scene_begin_frame(scene, fitter->cloud.first_frame + at,
		                  shot.is_cut && at == shot.first);
	for (size_t i = 0; i < fitter->armature.struts.count; i++)
		set_joint(scene, &fitter->armature.struts.items[i], &fitter->posture.joints[i],
		          err);
	if (error_failed(err) || !scene_settle(scene, err))
		return false;
	scene_pose(scene);
	misfit_add(fitter->misfits, &fitter->armature, fitter->smoother.raw);
	return true;
}

/* A still has no frames, so it is declared in its pose. */
static bool
write_clip(struct fitter *fitter, struct scene_writer *writer, struct error *err)
{
	const struct cloud *cloud = &fitter->cloud;
	struct scene *scene = &fitter->model.scene;
	struct cloud_shot shot;

	if (cloud->is_framed) {
		scene_set_rate(scene, cloud->rate, err);
		scene_set_real(scene, &scene->clip, KEY_FRAMES,
		               (double)(cloud->first_frame + cloud->row_count), err);
	}
	if (error_failed(err) || !scene_settle(scene, err))
		return false;
	scene_pose(scene);
	if (!cloud->is_framed)
		return cloud_shot(cloud, 0, &shot, err) && fit_row(fitter, shot, 0, err) &&
		       scene_write(writer, scene, err) && scene_write(writer, scene, err);
	scene_write(writer, scene, err);
	for (long index = 0; cloud_shot(cloud, index, &shot, err); index++)
		for (long at = shot.first; at < shot.end && fit_row(fitter, shot, at, err); at++)
			scene_write(writer, scene, err);
	return !error_failed(err);
}

bool
fit_stream(const struct fit_params *params, const struct timeline_params *input,
           struct scene_writer *writer, struct spool *report, struct error *err)
{
	struct fitter fitter = {0};

	if (cloud_load(&fitter.cloud, input, err) &&
	    gaps_find(&fitter.cloud, &fitter.spacing, err) && check_seen(&fitter, err) &&
	    (params->skeleton ? use_model(&fitter, params->skeleton, input, err)
	                      : make_skeleton(&fitter, err)) &&
	    prepare(&fitter, err) && write_clip(&fitter, writer, err))
		misfit_tell(fitter.misfits, &fitter.armature, &fitter.spacing,
		            thing_real(&fitter.model.scene.world, KEY_UNIT), report, err);
	free(fitter.misfits);
	smoother_free(&fitter.smoother);
	posture_free(&fitter.posture);
	armature_free(&fitter.armature);
	scene_reader_close(&fitter.model);
	spacing_free(&fitter.spacing);
	cloud_close(&fitter.cloud);
	return !error_failed(err);
}

#include "render/survey.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "image/tag_camera.h"
#include "render/survey_parts.h"

/* What is known of one of the scenery's items. */
struct subject {
	uint32_t id;
	const struct placement *placement;
	const struct throng *spheres; /* NULL unless it is a cloud of them */
	const struct change *change;  /* NULL if it has kept still */
	struct affine back;           /* from where its points are to where they were */
};

struct surveyor {
	struct image *picture;
	const struct shot *shot;
	struct view view;
	enum simd_level level;
	struct subject *subjects;

	bool eye_has_moved;
	struct projector now, before;
};

static struct subject
subject_of(const struct placement *placement, const struct throng *throng,
           const struct shutter *shutter)
{
	struct subject subject = {
		.id = placement_short_identity(placement),
		.placement = placement,
		.spheres = throng && throng->motes.drawing == DRAW_SPHERES ? throng : NULL};
	struct affine inward;

	if (!shutter->follows)
		return subject;
	const struct change *change = &shutter->changes.items[placement->serial];
	if ((change->has_moved || change->flex || (throng && throng->has_moved)) &&
	    affine_invert(&placement->world, &inward)) {
		subject.change = change;
		subject.back = affine_mul(&change->world_before, &inward);
	}
	return subject;
}

/* From a point of a face to where it was, in the mesh's own space. */
static struct vec3
way_back(const struct flex *flex, size_t face, float u, float v)
{
	const float weights[] = {1 - u - v, u, v};
	struct vec3 way = {0};

	for (size_t i = 0; i < 3; i++) {
		const size_t at = 3 * (size_t)flex->now.mesh.faces[3 * face + i];

		way = vec3_step(way,
		                vec3_sub(vec3_load_floats(flex->before->vertices.items + at),
		                         vec3_load_floats(flex->now.mesh.vertices + at)),
		                weights[i]);
	}
	return way;
}

static struct vec3
point_before(const struct subject *subject, struct vec3 point, const struct survey_run *run, int i)
{
	const struct change *change = subject->change;

	if (!change)
		return point;
	point = affine_point(&subject->back, point);
	if (subject->spheres) {
		const size_t ball = (size_t)run->faces[i];

		return vec3_add(point,
		                affine_vector(&change->world_before,
		                              vec3_sub(throng_point(subject->spheres, ball, 1),
		                                       throng_point(subject->spheres, ball, 0))));
	}
	if (!change->flex)
		return point;
	const struct vec3 way = way_back(change->flex, (size_t)run->faces[i], run->u[i], run->v[i]);
	return vec3_add(point, affine_vector(&change->world_before, way));
}

void
survey_store_motion(float motion[2], const struct projector *projector, struct projected before,
                    double x, double y)
{
	motion[0] = (float)clamp(projector_wrap(projector, before.x - x), -LIMIT_IMAGE_SIDE,
	                         LIMIT_IMAGE_SIDE);
	motion[1] = (float)clamp(before.y - y, -LIMIT_IMAGE_SIDE, LIMIT_IMAGE_SIDE);
}

/* `subject` is NULL for the background, which an orthographic camera sees only one point of. */
static void
find_motion(float motion[2], const struct surveyor *surveyor, const struct subject *subject,
            const struct survey_run *run, int i, const double place[2])
{
	if (subject ? !subject->change && !surveyor->eye_has_moved
	            : !surveyor->eye_has_moved ||
	                      surveyor->view.projection == PROJECTION_ORTHOGRAPHIC)
		return;
	const struct sightline line = projector_sightline(&surveyor->now, place[0], place[1]);
	const struct projected before =
		subject ? projector_place(
				  &surveyor->before,
				  point_before(subject,
	                                       vec3_step(line.origin, line.step, run->depths[i]),
	                                       run, i))
			: projector_place_direction(&surveyor->before, line.step);

	survey_store_motion(motion, &surveyor->before, before, place[0], place[1]);
}

static uint32_t
id_of(const struct subject *subject, int32_t face)
{
	return subject->spheres
	               ? placement_point_identity(subject->placement,
	                                          motes_id(&subject->spheres->motes, (size_t)face))
	               : subject->id;
}

static void
survey_row(void *context, size_t y, int worker)
{
	const struct surveyor *surveyor = context;
	const int width = surveyor->picture->width;
	struct gbuffer_pixel *pixel = surveyor->picture->geometry.items + y * (size_t)width;

	(void)worker;
	for (int left = 0; left < width; left += SURVEY_RUN) {
		const int count = width - left < SURVEY_RUN ? width - left : SURVEY_RUN;
		struct survey_run run;

		SIMD_AT(surveyor->level, survey_cast)
		(&run, surveyor->shot, &surveyor->view, left, (int)y, count);
		for (int i = 0; i < count; i++, pixel++) {
			const struct subject *subject =
				run.items[i] >= 0 ? &surveyor->subjects[run.items[i]] : NULL;

			*pixel = (struct gbuffer_pixel){
				.depth = run.depths[i],
				.normal = {run.normals[0][i], run.normals[1][i], run.normals[2][i]},
				.id = subject ? id_of(subject, run.faces[i]) : 0};
			find_motion(pixel->motion, surveyor, subject, &run, i,
			            (const double[]){left + i + 0.5, (double)y + 0.5});
		}
	}
}

bool
survey_frame(struct image *picture, const struct shot *shot, const struct scenery *scenery,
             const struct moment *now, const struct shutter *shutter, int threads,
             struct error *err)
{
	const int width = picture->width, height = picture->height;
	const size_t count = (size_t)width * (size_t)height;
	struct surveyor surveyor = {
		.picture = picture,
		.shot = shot,
		.view = shot->view,
		.level = simd_level(),
		.eye_has_moved = shutter->follows && shutter->eye_has_moved,
		.now = eye_projector(&now->eye, width, height),
		.before =
			eye_projector(shutter->follows ? &shutter->eye : &now->eye, width, height),
	};

	surveyor.view.has_lens = false;
	if (!list_reserve(&picture->geometry, count, err))
		return false;
	surveyor.subjects = memory_new(scenery->sources.count, sizeof *surveyor.subjects, err);
	if (!surveyor.subjects)
		return false;
	for (size_t i = 0; i < scenery->sources.count; i++)
		surveyor.subjects[i] = subject_of(
			scenery->sources.items[i],
			throngs_find(now->clouds, scenery->sources.items[i]->node), shutter);
	picture->geometry.count = count;
	parallel_for(threads, (size_t)height, survey_row, &surveyor);
	free(surveyor.subjects);
	return true;
}

void
survey_tag(struct image *picture, const struct eye *eye)
{
	const struct projector projector = eye_projector(eye, picture->width, picture->height);

	image_tag_set_camera(&picture->tag, &projector.camera);
}

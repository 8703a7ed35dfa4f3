#include "pinscreen/model.h"

#include "math/vec3.h"

/* How far a pin that is right in lies under the face of the plate, as a share of its length. */
#define SUNK 0.002

static double
spacing_of(const struct lattice *lattice)
{
	return 1 / (lattice->columns * lattice->cell[0]);
}

/* Each light is as low as makes its longest shadow, and as strong as lights the plate by its share.
 */
static void
add_lights(struct buffer *text, const struct pin_params *params)
{
	double power = 0;

	for (int i = 0; i < params->light_count; i++)
		power += params->lights[i].power;
	for (int i = 0; i < params->light_count; i++) {
		const struct pin_light *light = &params->lights[i];
		const double angle = radians(light->degrees);

		buffer_print(text,
		             "light light%d type=sun dir=%.6g,%.6g,%.6g power=%.6g softness=0\n",
		             i + 1, light->length * cos(angle), light->length * sin(angle),
		             -params->length,
		             light->power / power * hypot(light->length, params->length) /
		                     params->length);
	}
}

/* A pin's origin is its tip. */
static void
add_declarations(struct buffer *text, const struct lattice *lattice,
                 const struct pin_params *params)
{
	const double spacing = spacing_of(lattice),
		     height = lattice->rows * lattice->cell[1] * spacing;
	const double length = params->length * spacing, radius = params->diameter / 2 * spacing,
		     tip = params->shape == PIN_POINTED ? PIN_TIP * length : 0;

	buffer_print(text,
	             "camera front pos=0,0,2 projection=orthographic height=%.9g\ncamera aside "
	             "pos=-0.7,-0.35,0.9 look=-0.05,0,0 fov=32\n",
	             height);
	add_lights(text, params);
	buffer_print(text,
	             "material white color=1 specular=0\nmaterial steel color=0.01 specular=0\n");
	buffer_print(text,
	             "box plate size=1,%.9g,%.9g pos=0,0,%.9g material=white\nnode pin "
	             "material=steel visible=0\n",
	             height, 2 * length, -length);
	if (params->shape == PIN_SQUARE)
		buffer_print(text, "box shank parent=pin size=%.9g,%.9g,%.9g", 2 * radius,
		             2 * radius, length);
	else
		buffer_print(text, "cylinder shank parent=pin rot=90,0,0 radius=%.9g length=%.9g",
		             radius, length - tip);
	buffer_print(text, " pos=0,0,%.9g\n", -(length + tip) / 2);
	if (tip > 0)
		buffer_print(text,
		             "cylinder point parent=pin rot=90,0,0 radius=%.9g taper=0 length=%.9g "
		             "pos=0,0,%.9g\n",
		             radius, tip, -tip / 2);
	buffer_print(text, "particles pins draw=instances of=pin simulated=1");
}

static bool
add_points(struct pin_model *model, const struct plane *depths, const struct lattice *lattice,
           const struct pin_params *params, struct error *err)
{
	const size_t count = (size_t)lattice->columns * (size_t)lattice->rows;
	const double spacing = spacing_of(lattice);

	if (model->points.count == 0 && !array_create(&model->points, ARRAY_REALS, 3 * count, err))
		return false;
	float *next = model->points.reals;

	for (int row = 0; row < lattice->rows; row++)
		for (int column = 0; column < lattice->columns; column++) {
			*next++ =
				(float)((column + lattice_shift(lattice, row)) / lattice->columns -
			                0.5);
			*next++ = (float)((lattice->rows / 2.0 - row - 0.5) * lattice->cell[1] *
			                  spacing);
			*next++ = (float)((1 - SUNK - plane_row(depths, row)[column]) *
			                  params->length * spacing);
		}
	buffer_add_text(&model->text, " points=");
	array_format(&model->points, false, &model->text);
	buffer_add_char(&model->text, '\n');
	return true;
}

bool
pin_model_write(struct pin_model *model, const struct plane *depths, const struct lattice *lattice,
                const struct pin_params *params, const struct image_tag *tag, struct error *err)
{
	const bool is_numbered = series_is_numbered(model->series.path);
	const long frame = tag->frame == TAG_UNKNOWN ? model->count : tag->frame;
	struct buffer *text = &model->text;
	char rate[RATE_LENGTH];

	model->count++;
	if (!series_begin(&model->series, frame, err))
		return false;
	if (model->series.fresh) {
		buffer_print(text, "pegbar 1 sealed=1\nclip fps=%s\n",
		             rate_format(rate, rate_or_default(tag->fps)));
		add_declarations(text, lattice, params);
	}
	if (!is_numbered)
		buffer_print(text, "%sframe %ld\nset pins", model->series.fresh ? "\n" : "", frame);
	if (!add_points(model, depths, lattice, params, err))
		return false;
	buffer_add_text(text, is_numbered ? "done\n" : "end\n");
	return output_send(&model->series.output, text, err) && series_end(&model->series, err);
}

bool
pin_model_close(struct pin_model *model, struct error *err)
{
	if (model->series.output.file && !error_failed(err))
		output_write(&model->series.output, "done\n", 5, err);
	buffer_free(&model->text);
	array_free(&model->points);
	return series_close(&model->series, err);
}

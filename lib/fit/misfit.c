#include "fit/misfit.h"

#include "stream/cell.h"

/* As a share of the size: the mean error of a point that fits poorly, beyond any noise. */
#define POOR 0.02

void
misfit_add(struct misfit *misfits, const struct armature *armature, const struct sighting *row)
{
	for (size_t i = 0; i < armature->struts.count; i++) {
		const struct strut *strut = &armature->struts.items[i];

		if (strut->point == NO_POINT || row[strut->point].sight != SIGHT_SEEN)
			continue;
		const double error =
			vec3_distance(strut->node->pose.world.origin, row[strut->point].place);
		misfits[i].sum += error;
		misfits[i].worst = fmax(misfits[i].worst, error);
		misfits[i].seen++;
	}
}

static double
mean_of(const struct misfit *misfit)
{
	return misfit->seen > 0 ? misfit->sum / (double)misfit->seen : 0;
}

static void
warn_if_poor(const struct misfit *misfits, const struct armature *armature, double noise,
             double unit, const struct error *err)
{
	size_t worst = 0;

	for (size_t i = 0; i < armature->struts.count; i++)
		if (mean_of(&misfits[i]) > mean_of(&misfits[worst]))
			worst = i;
	if (mean_of(&misfits[worst]) > POOR * armature->size + 2 * noise)
		error_warn(err, NOWHERE,
		           "the fit is poor: \"%.60s\" is %.3g m from its point on average; "
		           "--report lists them all",
		           armature->struts.items[worst].node->name,
		           mean_of(&misfits[worst]) * unit);
}

/* A point that has no joint is missing from every frame of the result. */
static void
add_line(struct buffer *line, const struct misfit *misfits, const struct armature *armature,
         const struct cloud *cloud, int point, double unit)
{
	const struct strut *strut = NULL;
	struct misfit misfit = {0};

	for (size_t i = 0; i < armature->struts.count; i++)
		if (armature->struts.items[i].named_after == point) {
			strut = &armature->struts.items[i];
			misfit = misfits[i];
		}
	cell_start_row(line, strut ? strut->node->name : cloud->points.items[point].name);
	cell_add_number(line, mean_of(&misfit) * unit);
	cell_add_number(line, misfit.worst * unit);
	cell_add_number(line, (double)(cloud->row_count - misfit.seen));
	cell_add_number(line, strut && !strut->roams ? vec3_length(strut->offset) * unit : 0);
	buffer_add_char(line, '\n');
}

bool
misfit_tell(const struct misfit *misfits, const struct armature *armature,
            const struct spacing *spacing, double unit, struct spool *report, struct error *err)
{
	const struct cloud *cloud = spacing->cloud;
	struct buffer text = {0};

	warn_if_poor(misfits, armature, spacing->noise, unit, err);
	if (!report)
		return true;
	buffer_add_text(&text, "name\tmean\tworst\tmissing\tlength\n");
	for (int i = 0; i < (int)cloud->points.count && cloud->points.items[i].name; i++)
		add_line(&text, misfits, armature, cloud, i, unit);
	spool_send(report, &text, err);
	buffer_free(&text);
	return !error_failed(err);
}

#include "filter/filter.h"
#include "filter/shade.h"

struct edges {
	struct filter_params params;
	struct layers layers;
	struct plane strength;
};

static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct edges *edges = context;
	struct layers *layers = &edges->layers;

	if (!layers_load(layers, frame, true, edges->params.threads, err) ||
	    !planes_resize(&edges->strength, 1, frame->width, frame->height, err))
		return NULL;
	layers_premultiply(layers);
	filter_sobel(&edges->strength, layers);
	if (edges->params.reinforce >= 0) {
		layers_unpremultiply(layers);
		filter_darken(layers, &edges->strength, (float)edges->params.reinforce);
	} else {
		plane_swap(&layers->planes[0], &edges->strength);
		if (layers->has_alpha)
			plane_swap(&layers->planes[1], &layers->planes[layers->colors]);
		layers->colors = 1;
	}
	return layers_store(layers, frame, err);
}

static void
release(void *context)
{
	struct edges *edges = context;

	layers_free(&edges->layers);
	planes_free(&edges->strength, 1);
	free(edges);
}

bool
filter_edges_open(struct image_filter *filter, const struct filter_params *params,
                  struct error *err)
{
	struct edges *edges = memory_new(1, sizeof *edges, err);

	*filter = (struct image_filter){edges, apply, false, release};
	if (edges)
		edges->params = *params;
	return edges != NULL;
}

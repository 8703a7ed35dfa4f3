/* The chromaticities of any number of colours, gathered in fixed memory and drawn as dots. */
#pragma once

#include "grade/graph.h"
#include "grade/job.h"
#include "grade/meter.h"

/* Start with {.meter.from = ...}. It must not move. */
struct scatter {
	struct meter meter;
	struct scatter_cell *cells;
	double total;  /* of their weights */
	size_t strays; /* colours that lie off the graph */
	bool is_text, found_nan;
};

/* Reads all of the job's input. Black has no chromaticity, and is passed over. */
bool scatter_read(struct scatter *scatter, const struct grade_job *job, struct error *err);

/* Pixels make dots that grow with their share of the light, and rows of text make rings. */
void scatter_draw(const struct scatter *scatter, const struct graph *graph);

void scatter_free(struct scatter *scatter);

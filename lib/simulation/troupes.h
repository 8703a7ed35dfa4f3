/* Every solver but the rigid one, each with the things that it runs: see soft/solver.h. */
#pragma once

#include "simulation/build.h"
#include "soft/solver.h"

enum { SOLVER_COUNT = 6 };

/* Fill in the setting's threads, quality and seed. */
struct troupes {
	struct troupe each[SOLVER_COUNT];
	struct setting setting;
	bool any;        /* has ever had a member */
	bool any_moving; /* and one that gives a clip its length */
};

/* Takes on what has been declared and not yet simulated, and marks it. */
bool troupes_adopt(struct troupes *troupes, struct scene *scene, struct error *err);

/* Finds where the anchors are bound for in a new frame. */
void troupes_aim(struct troupes *troupes, struct scene *scene);

/* Call the first before the bodies move through a slice of the frame, and the second after. */
bool troupes_open(struct troupes *troupes, struct world *world, struct error *err);
bool troupes_step(struct troupes *troupes, long slice, long slices, struct error *err);

/* Sets `is_news` if that has changed what the bodies meet. */
bool troupes_publish(struct troupes *troupes, bool *is_news, struct error *err);

/* Call it once the world has been built for the frame. */
bool troupes_heed(struct troupes *troupes, const struct build *build, struct error *err);

void troupes_free(struct troupes *troupes);

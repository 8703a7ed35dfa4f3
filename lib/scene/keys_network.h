/* The keys and words of links and matter. */
#pragma once

#include "scene/schema.h"

#define KEY_FILL ((enum key)(KEY_USER + 90))
#define KEY_FROM_POINT ((enum key)(KEY_USER + 91))
#define KEY_TO_POINT ((enum key)(KEY_USER + 92))

enum link_type {
	LINK_ELASTIC,
	LINK_VISCOUS,
	LINK_PLASTIC,
	LINK_BUFFER,
	LINK_COHESIVE,
	LINK_THREAD
};
enum matter_type { MATTER_CLAY, MATTER_JELLY, MATTER_AGGLOMERATE };

enum { MATTER_MOST_POINTS = 1 << 18 };

/* Embree 3 and Embree 4 under one set of names. Nothing outside lib/ray includes this. */
#pragma once

/* A query must not be coherent where there is user geometry: Embree 3.13.5 then hangs. */

#if EMBREE_VERSION >= 4
#include <embree4/rtcore.h>

typedef struct RTCRayQueryContext embree_context;

#define embree_context_init(context) rtcInitRayQueryContext(context)
#define EMBREE_QUERY(function, arguments, valid, scene, query, is_coherent, rays)            \
	function(valid, scene, rays,                                                         \
	         &(struct arguments){.flags = (is_coherent) ? RTC_RAY_QUERY_FLAG_COHERENT    \
	                                                    : RTC_RAY_QUERY_FLAG_INCOHERENT, \
	                             .feature_mask = RTC_FEATURE_FLAG_ALL,                   \
	                             .context = (query)})
#else
#include <embree3/rtcore.h>

typedef struct RTCIntersectContext embree_context;

#define embree_context_init(context) rtcInitIntersectContext(context)
#define EMBREE_QUERY(function, arguments, valid, scene, query, is_coherent, rays) \
	((query)->flags = (is_coherent) ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT     \
	                                : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT,  \
	 function(valid, scene, query, rays))
#endif

/* The array that one field of a ray becomes in a packet of `count`. */
#define EMBREE_FIELD(packet, count, field) \
	(void *)((char *)(packet) + offsetof(struct RTCRay, field) * (count))

/* The packet types and calls carry their width in their names. */
#define EMBREE_PASTE(name, width) name##width
#define EMBREE_WIDE(name, width) EMBREE_PASTE(name, width)

#define embree_intersect(width, ...) \
	EMBREE_QUERY(EMBREE_WIDE(rtcIntersect, width), RTCIntersectArguments, __VA_ARGS__)
#define embree_occluded(width, ...) \
	EMBREE_QUERY(EMBREE_WIDE(rtcOccluded, width), RTCOccludedArguments, __VA_ARGS__)

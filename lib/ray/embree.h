/* Embree 3 and Embree 4 under one set of names. Nothing outside lib/ray includes this. */
#pragma once

#if EMBREE_VERSION >= 4
#include <embree4/rtcore.h>

#define EMBREE_QUERY(function, arguments, valid, scene, is_coherent, rays)                   \
	function(valid, scene, rays,                                                         \
	         &(struct arguments){.flags = (is_coherent) ? RTC_RAY_QUERY_FLAG_COHERENT    \
	                                                    : RTC_RAY_QUERY_FLAG_INCOHERENT, \
	                             .feature_mask = RTC_FEATURE_FLAG_ALL})
#else
#include <embree3/rtcore.h>

#define EMBREE_QUERY(function, arguments, valid, scene, is_coherent, rays)               \
	function(valid, scene,                                                           \
	         &(struct RTCIntersectContext){                                          \
			 .flags = (is_coherent) ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT    \
	                                        : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT, \
			 .instID = {RTC_INVALID_GEOMETRY_ID}},                           \
	         rays)
#endif

/* The packet types and calls carry their width in their names. */
#define EMBREE_PASTE(name, width) name##width
#define EMBREE_WIDE(name, width) EMBREE_PASTE(name, width)

#define embree_intersect(width, ...) \
	EMBREE_QUERY(EMBREE_WIDE(rtcIntersect, width), RTCIntersectArguments, __VA_ARGS__)
#define embree_occluded(width, ...) \
	EMBREE_QUERY(EMBREE_WIDE(rtcOccluded, width), RTCOccludedArguments, __VA_ARGS__)

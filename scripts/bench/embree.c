/*
 * The limit for a ray tracer on Embree: a camera ray and a shadow ray for each pixel, one at a
 * time, with no shading and no picture. It reads the output of knot.awk, sees it as render.bash
 * has trace do, and prints the count of rays.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define INTERSECT(scene, ray) rtcIntersect1(scene, ray, NULL)
#define OCCLUDED(scene, ray) rtcOccluded1(scene, ray, NULL)
#else
#include <embree3/rtcore.h>
#define CONTEXT (&(struct RTCIntersectContext){.instID = {RTC_INVALID_GEOMETRY_ID}})
#define INTERSECT(scene, ray) rtcIntersect1(scene, CONTEXT, ray)
#define OCCLUDED(scene, ray) rtcOccluded1(scene, CONTEXT, ray)
#endif

enum { WIDTH = 1280, HEIGHT = 720, MOST = 1 << 17 };

#define DISTANCE 9.9f
#define PIXEL (0.72794f / HEIGHT) /* for a field of view of 40 degrees */

static float vertices[3 * MOST];
static unsigned faces[3 * MOST];

static RTCScene
read_mesh(RTCDevice device)
{
	RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
	RTCScene scene = rtcNewScene(device);
	size_t numbers = 0, corners = 0;
	char line[256];

	while (fgets(line, sizeof line, stdin) && numbers < 3 * MOST - 3 && corners < 3 * MOST) {
		char *rest = line + 1;

		for (int i = 0; i < 3; i++)
			if (*line == 'v')
				vertices[numbers++] = strtof(rest, &rest);
			else
				faces[corners++] = (unsigned)strtoul(rest, &rest, 10) - 1;
	}
	rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0,
	                           3 * sizeof *vertices, numbers / 3);
	rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, faces, 0,
	                           3 * sizeof *faces, corners / 3);
	rtcCommitGeometry(mesh);
	rtcAttachGeometry(scene, mesh);
	rtcCommitScene(scene);
	return scene;
}

/* Returns how many rays the pixel took. */
static int
cast(RTCScene scene, int x, int y)
{
	const float across = ((float)x + 0.5f - WIDTH / 2.0f) * PIXEL,
		    up = (HEIGHT / 2.0f - (float)y - 0.5f) * PIXEL;
	struct RTCRayHit sight = {.ray = {.org_z = DISTANCE,
	                                  .dir_x = across,
	                                  .dir_y = up,
	                                  .dir_z = -1,
	                                  .tfar = INFINITY,
	                                  .mask = ~0U},
	                          .hit.geomID = RTC_INVALID_GEOMETRY_ID};

	INTERSECT(scene, &sight);
	if (sight.hit.geomID == RTC_INVALID_GEOMETRY_ID)
		return 1;

	/* Like trace, it sends no ray from a face that is turned away from the sun. */
	const struct RTCHit *hit = &sight.hit;
	const float t = sight.ray.tfar, seen = hit->Ng_z - hit->Ng_x * across - hit->Ng_y * up;
	struct RTCRay shadow = {.org_x = across * t,
	                        .org_y = up * t,
	                        .org_z = DISTANCE - t,
	                        .tnear = 1e-3f,
	                        .dir_x = 1,
	                        .dir_y = 2,
	                        .dir_z = 1,
	                        .tfar = INFINITY,
	                        .mask = ~0U};
	if (seen * (hit->Ng_x + 2 * hit->Ng_y + hit->Ng_z) <= 0)
		return 1;
	OCCLUDED(scene, &shadow);
	return 2;
}

int
main(int argc, char **argv)
{
	RTCScene scene = read_mesh(rtcNewDevice("threads=1"));
	long rays = 0;

	for (long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 1; frames > 0; frames--)
		for (int i = 0; i < WIDTH * HEIGHT; i++)
			rays += cast(scene, i % WIDTH, i / WIDTH);
	return printf("%ld\n", rays) < 0;
}

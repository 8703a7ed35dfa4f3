/* The numbers that the glTF 2.0 specification fixes, for its reader and its writer. */
#pragma once

enum {
	GLB_MAGIC = 0x46546c67, /* "glTF", as a little-endian word */
	GLB_JSON = 0x4e4f534a,
	GLB_BINARY = 0x004e4942,
	GLB_HEADER_BYTES = 12,
	GLB_CHUNK_HEADER_BYTES = 8,
};

enum gltf_component {
	GLTF_BYTE = 5120,
	GLTF_UNSIGNED_BYTE = 5121,
	GLTF_SHORT = 5122,
	GLTF_UNSIGNED_SHORT = 5123,
	GLTF_UNSIGNED_INT = 5125,
	GLTF_FLOAT = 5126,
};

/* The lower modes are points and lines. */
enum gltf_mode { GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLE_FAN };

enum { GLTF_NEAREST = 9728, GLTF_CLAMP = 33071, GLTF_MIRROR = 33648, GLTF_REPEAT = 10497 };

enum { GLTF_VERTEX_BUFFER = 34962, GLTF_INDEX_BUFFER = 34963 };

/* Of each JOINTS_n and WEIGHTS_n. */
enum { GLTF_SET_WIDTH = 4 };

#define GLTF_SHEEN "KHR_materials_sheen"
#define GLTF_TRANSLUCENCY "KHR_materials_diffuse_transmission"
#define GLTF_LIGHTS "KHR_lights_punctual"

/* What its dielectrics reflect head on, and the `specular` of ours that says so. */
#define GLTF_USUAL_REFLECTANCE 0.04
#define GLTF_USUAL_SPECULAR 0.5

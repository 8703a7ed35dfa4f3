#include "scene/suffix.h"

#include "base/path.h"
#include "base/words.h"

bool
scene_suffix_is_foreign(const char *path)
{
	static const char *const suffixes[] = {
		"abc",  "blend", "bvh",  "dae", "fbx",  "glb",  "gltf", "npy",    "obj",
		"ply",  "stl",   "urdf", "usd", "usda", "usdz", "mtl",  "blocks", "lf",
		"csv",  "tsv",   "bmp",  "exr", "gif",  "hdr",  "jpeg", "jpg",    "pam",
		"pfm",  "pgm",   "png",  "pnm", "ppm",  "tif",  "tiff", "pbm",    "tga",
		"webp", "m4v",   "y4m",  "avi", "mkv",  "mov",  "mp4",  "webm",   NULL};

	return words_find(suffixes, path_suffix(path)) >= 0;
}

bool
scene_check_suffix(const char *path, struct error *err)
{
	return !scene_suffix_is_foreign(path) ||
	       error_misuse(err,
	                    "%s: this writes a scene, not .%s; name it .scene, or pipe it through "
	                    "sceneconv for a model or trace for pictures",
	                    path, path_suffix(path));
}

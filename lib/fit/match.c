#include "fit/match.h"

#include <string.h>

#include "base/words.h"

/* Without a namespace such as "mixamorig:" or "hero/". */
static const char *
bare_name(const char *name)
{
	for (const char *at = name; *at; at++)
		if (*at == ':' || *at == '/')
			name = at + 1;
	return name;
}

static bool
is_match(const struct strut *strut, const char *name, bool is_exact)
{
	return strut->point == NO_POINT &&
	       (is_exact ? strcmp(strut->node->name, name) == 0
	                 : words_equal(bare_name(strut->node->name), bare_name(name)));
}

static int
strut_with(const struct armature *armature, int point)
{
	for (size_t i = 0; i < armature->struts.count; i++)
		if (armature->struts.items[i].point == point)
			return (int)i;
	return NO_STRUT;
}

static size_t
match_names(struct armature *armature, const struct cloud *cloud, bool is_exact)
{
	size_t matched = 0;

	for (int point = 0; point < (int)cloud->points.count; point++) {
		bool has_strut = strut_with(armature, point) != NO_STRUT;

		for (size_t i = 0; !has_strut && i < armature->struts.count; i++)
			if (is_match(&armature->struts.items[i], cloud->points.items[point].name,
			             is_exact)) {
				armature->struts.items[i].point = point;
				has_strut = true;
			}
		matched += has_strut;
	}
	return matched;
}

/* The order is that of the declarations: of the joints alone, or with the empty nodes. */
static bool
match_order(struct armature *armature, size_t points, bool with_nodes)
{
	for (int pass = 0; pass < 2; pass++) {
		int count = 0;

		for (size_t i = 0; i < armature->struts.count; i++) {
			struct strut *strut = &armature->struts.items[i];
			const bool counts = strut->node->kind == KIND_JOINT ||
			                    (with_nodes && strut->node->kind == KIND_NODE);

			if (pass == 1)
				strut->point = counts ? count : NO_POINT;
			count += counts;
		}
		if ((size_t)count != points)
			return false;
	}
	return true;
}

bool
match_points(struct armature *armature, const struct cloud *cloud, const char *path,
             struct error *err)
{
	const size_t count = cloud->points.count;
	const struct location where = {.file = path};

	match_names(armature, cloud, true);
	const size_t matched = match_names(armature, cloud, false);
	if (2 * matched < count &&
	    (match_order(armature, count, false) || match_order(armature, count, true)))
		return true;
	if (matched == 0)
		return error_at(err, where,
		                "no joint is named as a point is, such as \"%.60s\", and there are "
		                "not %zu to match by order",
		                cloud->points.items[0].name, count);
	for (int i = 0; i < (int)count; i++)
		if (strut_with(armature, i) == NO_STRUT) {
			error_warn(err, where,
			           "no joint matches %zu of the points, such as \"%.60s\"",
			           count - matched, cloud->points.items[i].name);
			break;
		}
	return true;
}

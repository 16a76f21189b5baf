/* shape.h - the options that narrow and simplify a profile, which every filter offers.
 * A zeroed shape changes nothing. Patterns see each name as it was read or demangled, before any
 * renaming. */
#ifndef COMMON_MODEL_SHAPING_SHAPE_H
#define COMMON_MODEL_SHAPING_SHAPE_H

#include "common/cli/cli.h"
#include "common/model/report.h"
#include "common/model/view/view.h"

struct shape_rules {
	struct shape_rule *items;
	size_t count, capacity;
};

/* In the order in which they apply. */
struct shape {
	struct shape_rules where, group_by;
	bool demangle;
	bool tidy; /* The patterns see its result. */
	struct shape_rules focus, ignore, root_at, hide, rename;
	bool collapse_recursion;
	unsigned max_depth;
};

/* Each adds a rule to a struct shape_rules, but the last, which sets an unsigned. */
cli_parser shape_parse_where, shape_parse_key, shape_parse_pattern, shape_parse_rename,
	shape_parse_depth;

/* clang-format off */
#define SHAPE_OPTIONS(shape)                                                                       \
	CLI_HEADING("Shaping (RE is a PCRE2 pattern, matched within each frame's name)"),          \
	CLI_CUSTOM("where", "KEY=RE", shape_parse_where, &(shape)->where,                          \
		   "keep the samples whose label matches: thread=^io"),                            \
	CLI_CUSTOM("group-by", "KEY", shape_parse_key, &(shape)->group_by,                         \
		   "root each stack in its label, such as cpu"),                                   \
	CLI_FLAG("demangle", &(shape)->demangle, "make C++ and Rust symbols readable"),            \
	CLI_FLAG("tidy", &(shape)->tidy, "remove JIT tiers, lines, hashes and thread numbers"),    \
	CLI_CUSTOM("focus", "RE", shape_parse_pattern, &(shape)->focus,                            \
		   "keep only the stacks with a matching frame"),                                  \
	CLI_CUSTOM("ignore", "RE", shape_parse_pattern, &(shape)->ignore,                          \
		   "drop the stacks with a matching frame"),                                       \
	CLI_CUSTOM("root-at", "RE", shape_parse_pattern, &(shape)->root_at,                        \
		   "start stacks at a matching frame; drop the others"),                           \
	CLI_CUSTOM("hide", "RE", shape_parse_pattern, &(shape)->hide,                              \
		   "remove matching frames; callers keep the weight"),                             \
	CLI_CUSTOM("rename", "RE=TEXT", shape_parse_rename, &(shape)->rename,                      \
		   "replace each match with TEXT, where $1 is a group"),                           \
	CLI_FLAG("collapse-recursion", &(shape)->collapse_recursion,                               \
		 "merge a function's direct calls to itself"),                                     \
	CLI_CUSTOM("max-depth", "N", shape_parse_depth, &(shape)->max_depth,                       \
		   "keep the N frames nearest the root")
/* clang-format on */

/* What a profile must keep for it. */
static inline unsigned shape_wants(const struct shape *shape)
{
	return shape->where.count || shape->group_by.count ? WANTS_LABELS | WANTS_LABELS_APART : 0;
}

/* Remarks on how much weight was dropped, if any, and on names that --demangle would clean. */
bool shape_apply(const struct shape *shape, struct view *view, struct report *report,
		 struct error *error);

void shape_release(struct shape *shape);

#endif

#include "common/model/shaping/shape.h"

#include "common/cli/pattern.h"
#include "common/model/shaping/mangled.h"
#include "common/model/shaping/tidy.h"

/* --demangle is suggested for this many names, if they are this share of all. */
#define MANY_MANGLED 3
#define MANY_MANGLED_SHARE 0.1

struct shape_rule {
	struct pattern *pattern;
	struct span replacement;
};

/* What the patterns make of one name. */
struct verdict {
	bool known;
	bool focus, ignore, root, hide;
	uint32_t renamed, function; /* The second is without a place. */
};

struct shaper {
	const struct shape *shape;
	struct profile *profile;
	struct verdict *verdicts; /* By name, worked out when a stack first uses it. */
	struct buffer demangled, renamed, scratch;
	struct error *error;
	bool failed;
};

static bool add_rule(struct shape_rules *rules, struct pattern *pattern, struct span replacement)
{
	if (!pattern)
		return false;
	LIST_ADD(*rules, (struct shape_rule){ pattern, replacement });
	return true;
}

bool shape_parse_pattern(const char *text, void *target, struct error *error)
{
	return add_rule(target, pattern_compile(span_of(text), error), SPAN(""));
}

bool shape_parse_rename(const char *text, void *target, struct error *error)
{
	struct span replacement = SPAN("");
	struct pattern *pattern = pattern_compile_rule(text, &replacement, error);

	if (!add_rule(target, pattern, replacement))
		return false;
	if (span_has(replacement, '\n'))
		return error_set(error, "a frame's name cannot hold a newline");
	return pattern_check_replacement(pattern, replacement, error);
}

bool shape_parse_depth(const char *text, void *target, struct error *error)
{
	return cli_unsigned(text, target, error) &&
	       (*(unsigned *)target > 0 || error_set(error, "a stack needs at least one frame"));
}

static bool matches_any(struct shaper *shaper, const struct shape_rules *rules, struct span name)
{
	bool matched = false;

	for (size_t i = 0; i < rules->count && !matched && !shaper->failed; i++)
		shaper->failed = !pattern_match(rules->items[i].pattern, name, &matched,
						shaper->error);
	return matched;
}

static struct span renamed(struct shaper *shaper, struct span name)
{
	const struct shape_rules *rules = &shaper->shape->rename;

	for (size_t i = 0; i < rules->count && !shaper->failed; i++) {
		shaper->failed = !pattern_replace(rules->items[i].pattern, name,
						  rules->items[i].replacement, &shaper->scratch,
						  shaper->error);
		shaper->renamed.len = 0;
		buffer_add_replacing(&shaper->renamed, buffer_span(&shaper->scratch), ';', ':');
		name = buffer_span(&shaper->renamed);
	}
	return name;
}

static struct span demangled(struct shaper *shaper, struct span name)
{
	if (!shaper->shape->demangle)
		return name;
	shaper->scratch.len = shaper->demangled.len = 0;
	mangled_clean(name, &shaper->scratch);
	buffer_add_replacing(&shaper->demangled, buffer_span(&shaper->scratch), ';', ':');
	return buffer_span(&shaper->demangled);
}

static const struct verdict *judge(struct shaper *shaper, uint32_t id)
{
	const struct shape *shape = shaper->shape;
	struct verdict *verdict = &shaper->verdicts[id];

	if (verdict->known)
		return verdict;

	struct span spelling = profile_text(shaper->profile, id);
	struct span place = span_from(spelling, frame_without_place(spelling).len);
	struct span name = demangled(shaper, frame_without_place(spelling));
	struct span new_name = renamed(shaper, name);

	verdict->known = true;
	verdict->focus = matches_any(shaper, &shape->focus, name);
	verdict->ignore = matches_any(shaper, &shape->ignore, name);
	verdict->root = matches_any(shaper, &shape->root_at, name);
	verdict->hide = matches_any(shaper, &shape->hide, name) || (name.len && !new_name.len);
	verdict->function = profile_name(shaper->profile, new_name);
	shaper->scratch.len = 0;
	buffer_add(&shaper->scratch, new_name);
	buffer_add(&shaper->scratch, place);
	verdict->renamed = profile_name(shaper->profile, buffer_span(&shaper->scratch));
	return verdict;
}

/* Returns the frame that the stack is to start at, or its depth if it is to be dropped. */
static size_t find_start(struct shaper *shaper, const struct stack *stack)
{
	size_t start = shaper->shape->root_at.count ? stack->depth : 0;
	bool in_focus = shaper->shape->focus.count == 0;

	for (size_t i = 0; i < stack->depth; i++) {
		const struct verdict *verdict = judge(shaper, stack->frames[i]);

		if (verdict->ignore)
			return stack->depth;
		if (verdict->root && i < start)
			start = i;
		in_focus |= verdict->focus;
	}
	return in_focus ? start : stack->depth;
}

static bool shape_stack(void *context, struct stack *stack)
{
	struct shaper *shaper = context;
	const struct shape *shape = shaper->shape;
	size_t start = find_start(shaper, stack);
	uint32_t depth = 0, caller = 0;

	if (start == stack->depth)
		return false;
	for (size_t i = start; i < stack->depth; i++) {
		const struct verdict *verdict = judge(shaper, stack->frames[i]);
		bool repeats = depth && caller == verdict->function;

		if (verdict->hide || (repeats && shape->collapse_recursion))
			continue;
		stack->frames[depth++] = verdict->renamed;
		caller = verdict->function;
	}
	stack->depth = shape->max_depth && shape->max_depth < depth ? shape->max_depth : depth;
	return true;
}

static void report_dropped(struct report *report, weight_t kept, weight_t total, const char *which)
{
	char dropped_text[WEIGHT_TEXT_SIZE], total_text[WEIGHT_TEXT_SIZE];

	if (kept < total)
		report_remark(report, "shaping dropped a weight of %s out of %s%s (%.1f%%)",
			      weight_format(total - kept, dropped_text).ptr,
			      weight_format(total, total_text).ptr, which,
			      100 * weight_to_double(total - kept) / weight_to_double(total));
}

static void suggest_demangling(const struct profile *profile, struct report *report)
{
	size_t mangled = 0;

	for (uint32_t id = 0; id < profile->names.count; id++)
		mangled += mangled_looks_so(frame_without_place(profile_text(profile, id)));
	if (mangled >= MANY_MANGLED &&
	    (double)mangled >= MANY_MANGLED_SHARE * (double)profile->names.count)
		report_remark(report, "many names are mangled C++ or Rust; --demangle cleans them");
}

bool shape_apply(const struct shape *shape, struct profile *profile, struct report *report,
		 struct error *error)
{
	if (!shape->demangle)
		suggest_demangling(profile, report);
	/* A Rust symbol is known by its hash, so that must last until it is demangled. */
	if (shape->tidy && shape->demangle &&
	    !shape_apply(&(struct shape){ .demangle = true }, profile, report, error))
		return false;
	if (shape->tidy)
		tidy_profile(profile);
	if (!shape->demangle && !shape->focus.count && !shape->ignore.count &&
	    !shape->root_at.count && !shape->hide.count && !shape->rename.count &&
	    !shape->collapse_recursion && !shape->max_depth)
		return true;

	weight_t total = profile->total, total_before = profile->total_before;
	struct shaper shaper = {
		.shape = shape,
		.profile = profile,
		.verdicts = alloc_zeroed(profile->names.count, sizeof(struct verdict)),
		.error = error,
	};

	profile_filter(profile, shape_stack, &shaper);
	free(shaper.verdicts);
	buffer_release(&shaper.demangled);
	buffer_release(&shaper.renamed);
	buffer_release(&shaper.scratch);
	if (shaper.failed)
		return false;
	report_dropped(report, profile->total_before, total_before, " before");
	report_dropped(report, profile->total, total, profile->differential ? " after" : "");
	return true;
}

void shape_release(struct shape *shape)
{
	struct shape_rules *all[] = { &shape->focus, &shape->ignore, &shape->root_at, &shape->hide,
				      &shape->rename };

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		for (size_t rule = 0; rule < all[i]->count; rule++)
			pattern_free(all[i]->items[rule].pattern);
		free(all[i]->items);
	}
	*shape = (struct shape){ 0 };
}

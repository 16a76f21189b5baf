#include "common/model/shaping/shape.h"

#include "common/model/shaping/by-label.h"
#include "common/model/shaping/mangled.h"
#include "common/model/shaping/tidy.h"

/* --demangle is suggested for this many names, if they are this share of all. */
#define MANY_MANGLED 3
#define MANY_MANGLED_SHARE 0.1

struct shape_rule {
	struct pattern *pattern;
	struct span text; /* The replacement, or a label's key. */
};

/* What the patterns make of one name. */
struct outcome {
	bool known;
	bool focus, ignore, root, hide;
	uint32_t renamed, function; /* The second is without a place. */
};

struct shaper {
	const struct shape *shape;
	struct profile *profile;
	struct outcome *outcomes; /* By location, worked out when a stack first uses it. */
	struct buffer renamed, scratch;
	struct error *error;
	bool failed;
};

static bool add_rule(struct shape_rules *rules, struct pattern *pattern, struct span text)
{
	if (!pattern)
		return false;
	LIST_ADD(*rules, (struct shape_rule){ pattern, text });
	return true;
}

bool shape_parse_where(const char *text, void *target, struct error *error)
{
	struct span source = span_of(text), key = span_split(&source, '=');

	if (!key.len || key.len == strlen(text))
		return error_set(error, "'%s' is not KEY=RE", text);
	return add_rule(target, pattern_compile(source, error), key);
}

bool shape_parse_key(const char *text, void *target, struct error *error)
{
	LIST_ADD(*(struct shape_rules *)target, (struct shape_rule){ NULL, span_of(text) });
	return *text || error_set(error, "the key is empty");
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
						  rules->items[i].text, &shaper->scratch,
						  shaper->error);
		shaper->renamed.len = 0;
		buffer_add(&shaper->renamed, buffer_span(&shaper->scratch));
		name = buffer_span(&shaper->renamed);
	}
	return name;
}

static uint32_t demangled(struct shaper *shaper, uint32_t id)
{
	if (!shaper->shape->demangle)
		return id;
	shaper->scratch.len = 0;
	mangled_clean(profile_title(shaper->profile, id), &shaper->scratch);
	return profile_rename(shaper->profile, id, buffer_span(&shaper->scratch));
}

static const struct outcome *judge(struct shaper *shaper, uint32_t id)
{
	const struct shape *shape = shaper->shape;
	struct outcome *outcome = &shaper->outcomes[id];

	if (outcome->known)
		return outcome;

	id = demangled(shaper, id);

	struct span name = profile_spelling(shaper->profile, id);
	struct span new_name = renamed(shaper, name);

	outcome->known = true;
	outcome->focus = matches_any(shaper, &shape->focus, name);
	outcome->ignore = matches_any(shaper, &shape->ignore, name);
	outcome->root = matches_any(shaper, &shape->root_at, name);
	outcome->hide = matches_any(shaper, &shape->hide, name) || (name.len && !new_name.len);
	outcome->renamed = span_equal(new_name, name) ?
				   id :
				   profile_rename(shaper->profile, id, new_name);
	outcome->function = profile_location(shaper->profile, outcome->renamed)->function;
	return outcome;
}

/* Returns the frame that the stack is to start at, or its depth if it is to be dropped. */
static size_t find_start(struct shaper *shaper, const struct stack *stack)
{
	size_t start = shaper->shape->root_at.count ? stack->depth : 0;
	bool in_focus = shaper->shape->focus.count == 0;

	for (size_t i = 0; i < stack->depth; i++) {
		const struct outcome *outcome = judge(shaper, stack->frames[i]);

		if (outcome->ignore)
			return stack->depth;
		if (outcome->root && i < start)
			start = i;
		in_focus |= outcome->focus;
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
		const struct outcome *outcome = judge(shaper, stack->frames[i]);
		bool repeats = depth && caller == outcome->function;

		if (outcome->hide)
			continue;
		/* Of merged calls the innermost stays, since the weight is on its line. */
		depth -= repeats && shape->collapse_recursion;
		stack->frames[depth++] = outcome->renamed;
		caller = outcome->function;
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
	size_t mangled = 0, functions = 0;

	for (uint32_t id = 0; id < profile->locations.count; id++) {
		if (profile_location(profile, id)->function != id)
			continue;
		functions++;
		mangled += mangled_looks_so(profile_spelling(profile, id));
	}
	if (mangled >= MANY_MANGLED && (double)mangled >= MANY_MANGLED_SHARE * (double)functions)
		report_remark(report, "many names are mangled C++ or Rust; --demangle cleans them");
}

/* A side that lacks the key would be dropped whole, and pass for one that has shrunk to nothing. */
static bool check_sides_have(const struct view *view, struct span key, struct error *error)
{
	bool lacks[] = { [false] = view->total > 0, [true] = view->total_before > 0 };
	struct buffer value = { 0 };

	for (size_t i = 0; i < view->samples.count && (lacks[false] || lacks[true]); i++) {
		const struct sample *sample = &view->samples.items[i];

		if (lacks[sample->is_before])
			lacks[sample->is_before] = !labels_add_values(
				&value, profile_labels(view->profile, sample->labels), key);
	}
	buffer_release(&value);
	return lacks[false] == lacks[true] ||
	       error_set(error, "no sample %s has the label '%.*s', so the sides do not compare",
			 lacks[true] ? "before" : "after", SPAN_ARG(key));
}

static bool shape_by_labels(const struct shape *shape, struct view *view, struct error *error)
{
	bool ok = true;

	/* The keys are checked against all samples, before --where has dropped any. */
	for (size_t i = 0; ok && i < shape->where.count; i++)
		ok = by_label_check(view, shape->where.items[i].text, error) &&
		     (!view->differential ||
		      check_sides_have(view, shape->where.items[i].text, error));
	for (size_t i = 0; ok && i < shape->group_by.count; i++)
		ok = by_label_check(view, shape->group_by.items[i].text, error);
	for (size_t i = 0; ok && i < shape->where.count; i++)
		ok = by_label_keep(view, shape->where.items[i].text, shape->where.items[i].pattern,
				   error);
	for (size_t i = 0; ok && i < shape->group_by.count; i++)
		by_label_group(view, shape->group_by.items[i].text, i);
	return ok;
}

static bool shape_by_names(const struct shape *shape, struct view *view, struct error *error)
{
	if (!shape->demangle && !shape->focus.count && !shape->ignore.count &&
	    !shape->root_at.count && !shape->hide.count && !shape->rename.count &&
	    !shape->collapse_recursion && !shape->max_depth)
		return true;

	struct shaper shaper = {
		.shape = shape,
		.profile = view->profile,
		.outcomes = alloc_zeroed(view_locations(view), sizeof(struct outcome)),
		.error = error,
	};

	view_filter(view, shape_stack, &shaper);
	free(shaper.outcomes);
	buffer_release(&shaper.renamed);
	buffer_release(&shaper.scratch);
	return !shaper.failed;
}

bool shape_apply(const struct shape *shape, struct view *view, struct report *report,
		 struct error *error)
{
	weight_t total = view->total, total_before = view->total_before;

	if (!shape->demangle)
		suggest_demangling(view->profile, report);
	if (!shape_by_labels(shape, view, error))
		return false;
	/* A Rust symbol is known by its hash, so that must last until it is demangled. */
	if (shape->tidy && shape->demangle)
		shape_by_names(&(struct shape){ .demangle = true }, view, error);
	if (shape->tidy)
		tidy_view(view);
	if (!shape_by_names(shape, view, error))
		return false;
	report_dropped(report, view->total_before, total_before, " before");
	report_dropped(report, view->total, total, view->differential ? " after" : "");
	return true;
}

void shape_release(struct shape *shape)
{
	struct shape_rules *all[] = { &shape->where,  &shape->group_by, &shape->focus,
				      &shape->ignore, &shape->root_at,	&shape->hide,
				      &shape->rename };

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		for (size_t rule = 0; rule < all[i]->count; rule++)
			pattern_free(all[i]->items[rule].pattern);
		free(all[i]->items);
	}
	*shape = (struct shape){ 0 };
}

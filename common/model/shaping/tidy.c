#include "common/model/shaping/tidy.h"

#include "common/cli/pattern.h"
#include "common/model/shaping/namesakes.h"

#define NOT_YET UINT32_MAX
#define POOL_WORD "(?i:thread|worker|pool|exec)"
#define LINE "(?::\\d+){1,2}(?=[)\\]]?$)"

/* Matches the part of a name that tells its function from others of that name. Some lines say where
 * a function is defined: that of a nameless one, and V8's `f a.js:10` and `f a.js:10:5`. Others, as
 * in `run (job.py:12)`, only say how far it had come. A Rust closure has nothing but its hash. */
#define IDENTITY                                                        \
	"(?:\\(anonymous|<(?:lambda|\\w+comp|genexpr)>).*?\\K" LINE "|" \
	"(?<! -) (?!\\()(?:node:|\\S*[./])\\S*?\\K" LINE "|"            \
	"(?<=[^:]):\\d+:\\d+(?=[)\\]]?$)|"                              \
	"closure(?:}}|\\$u7d\\$\\$u7d\\$)\\K(?:::|17)h[0-9a-f]{16}(?=E?$)"

/* In the order in which they apply. A clue is a byte that any match holds, which spares most names
 * the pattern. Only a root is likely to be a thread's name, so the bolder rules keep to that.
 * A rule without a replacement ends the tidying of the names that it matches. */
static const struct rule {
	const char *clues, *pattern, *replacement;
	bool for_root;
} rules[] = {
	/* JIT tiers: V8's, and async-profiler's. */
	{ ":", "^(?:JS|LazyCompile|Function|InterpretedFunction):(?:o?[~^+*]'?)?(?!:)",
	  "JS:", false },
	{ ":", "^(Script|Eval):[~^+*]", "$1:", false },
	{ "[", "_\\[[01]\\]$", "_[j]", false },
	/* An offset. */
	{ "+", "(?<=[\\w)>\\]])\\+(?:0x[0-9a-f]+|\\d+)$", "", false },
	/* The classes that a JVM makes up. */
	{ "$", "\\$\\$Lambda\\K(?:\\$\\d+)?(?:[/.+](?:0x[0-9a-f]+|\\d+))*", "", false },
	{ "/.", "(?<=\\w)[/.]0x[0-9a-f]{8,16}\\b", "", false },
	{ "./", "(?:\\$Proxy|Generated\\w{1,30}Accessor)\\K\\d+", "", false },
	/* The copies and pieces that a compiler makes of a function. */
	{ "[", " \\[clone \\.[\\w.]+\\]", "", false },
	{ ".", "\\.(?:isra|part|constprop|lto_priv|llvm|__uniq|specialized|cold)\\.\\d+\\b", "",
	  false },
	{ ".", "^[^.]+\\K\\.(?:cold|localalias)$", "", false },
	{ ":E", IDENTITY, NULL, false },
	{ ":", "(?<=[^:])" LINE, "", false },
	/* Rust's hashes. */
	{ ":", "::h[0-9a-f]{16}$", "", false },
	{ "E", "^_ZN.+\\K17h[0-9a-f]{16}E$", "E", false },
	{ "[", "(?<=\\w)\\[[0-9a-f]{12,16}\\](?=::)", "", false },
	/* The numbers of threads. */
	{ "-#", POOL_WORD "\\K(?:[-#]\\d+)+\\b(?![./])", "", false },
	{ "=", " tid=\\d+(?=\\]$)", "", false },
	{ "(", "^(?i:thread)\\K \\((?:0x[0-9A-Fa-f]+|\\d+)\\)", "", false },
	{ "0123456789", "(?<=.)(?:,? |[-#/:])\\d+(?![A-Za-z0-9.])", "", true },
	{ "0123456789", POOL_WORD "\\K_?\\d+(?![A-Za-z0-9])", "", true },
};

struct tidier {
	struct profile *profile;
	struct pattern *patterns[COUNT_OF(rules)];
	struct tidied {
		uint32_t frame,
			namesake; /* The second is NOT_YET for a name without an identity. */
	} (*tidied)[2]; /* By frame, and by whether it is the root. */
	struct namesakes namesakes;
	struct buffer name, scratch;
};

static bool has_any(struct span text, const char *bytes)
{
	while (*bytes && !span_has(text, *bytes))
		bytes++;
	return *bytes;
}

/* Leaves the changed name in the scratch. A name that is too much for a pattern stays as it is. */
static bool changes_name(struct tidier *tidier, size_t index)
{
	struct span name = buffer_span(&tidier->name);
	const char *replacement = rules[index].replacement;

	return has_any(name, rules[index].clues) &&
	       pattern_replace(tidier->patterns[index], name,
			       span_of(replacement ? replacement : ""), &tidier->scratch,
			       &ERROR_INIT) &&
	       tidier->scratch.len && !span_equal(buffer_span(&tidier->scratch), name);
}

/* The frame with another name, but the same kind and place. */
static uint32_t renamed(struct tidier *tidier, uint32_t id, struct span name)
{
	struct frame frame = { .name = name, .kind = profile_frame(tidier->profile, id).kind };

	tidier->scratch.len = 0;
	frame_add_title(&tidier->scratch, frame);
	return profile_rename(tidier->profile, id, buffer_span(&tidier->scratch));
}

static struct tidied tidy_frame(struct tidier *tidier, uint32_t id, bool is_root)
{
	tidier->name.len = 0;
	buffer_add(&tidier->name, profile_frame(tidier->profile, id).name);
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		struct buffer old = tidier->name;

		if ((rules[i].for_root && !is_root) || !changes_name(tidier, i))
			continue;
		if (!rules[i].replacement)
			return (struct tidied){ id,
						namesakes_add(&tidier->namesakes, buffer_span(&old),
							      buffer_span(&tidier->scratch)) };
		tidier->name = tidier->scratch;
		tidier->scratch = old;
	}
	return (struct tidied){ renamed(tidier, id, buffer_span(&tidier->name)), NOT_YET };
}

static bool survey_stack(void *context, struct stack *stack)
{
	struct tidier *tidier = context;

	for (size_t i = 0; i < stack->depth; i++) {
		struct tidied *tidied = &tidier->tidied[stack->frames[i]][i == 0];

		if (tidied->frame == NOT_YET)
			*tidied = tidy_frame(tidier, stack->frames[i], i == 0);
		if (tidied->namesake != NOT_YET)
			namesakes_weigh(&tidier->namesakes, tidied->namesake, stack->before,
					stack->weight);
	}
	return true;
}

static uint32_t frame_on_side(struct tidier *tidier, struct tidied tidied, bool before)
{
	return tidied.namesake == NOT_YET ?
		       tidied.frame :
		       renamed(tidier, tidied.frame,
			       namesakes_name(&tidier->namesakes, tidied.namesake, before));
}

static bool rename_stack(void *context, struct stack *stack)
{
	struct tidier *tidier = context;

	for (size_t i = 0; i < stack->depth; i++)
		stack->frames[i] = frame_on_side(tidier, tidier->tidied[stack->frames[i]][i == 0],
						 stack->before && !stack->weight);
	return true;
}

void tidy_view(struct view *view)
{
	struct tidier tidier = { .profile = view->profile };
	struct error error;

	tidier.tidied = alloc_resize(NULL, view_locations(view), sizeof(*tidier.tidied));
	memset(tidier.tidied, 0xFF, view_locations(view) * sizeof(*tidier.tidied));
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (!(tidier.patterns[i] = pattern_compile(span_of(rules[i].pattern), &error)))
			die("%s", error.text);
	view_filter(view, survey_stack, &tidier);
	namesakes_match(&tidier.namesakes);
	if (view->differential)
		view_part_sides(view);
	view_filter(view, rename_stack, &tidier);
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		pattern_free(tidier.patterns[i]);
	namesakes_release(&tidier.namesakes);
	buffer_release(&tidier.name);
	buffer_release(&tidier.scratch);
	free(tidier.tidied);
}

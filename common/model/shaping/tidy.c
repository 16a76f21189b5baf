#include "common/model/shaping/tidy.h"

#include "common/cli/pattern.h"

#define NOT_YET UINT32_MAX
#define POOL_WORD "(?i:thread|worker|pool|exec)"

/* In the order in which they apply. A clue is a byte that any match holds, which spares most names
 * the pattern. Only a root is likely to be a thread's name, so the bolder rules keep to that. */
static const struct rule {
	const char *clues, *pattern, *replacement;
	bool for_root;
} rules[] = {
	/* JIT tiers: V8's, and async-profiler's. */
	{ ":", "^(?:JS|LazyCompile|Function|InterpretedFunction):(?:[~^+*]'?)?(?!:)",
	  "JS:", false },
	{ ":", "^(Script|Eval):[~^+*]", "$1:", false },
	{ "[", "_\\[[01]\\]$", "_[j]", false },
	/* An offset, a line and a column. */
	{ "+", "(?<=[\\w)>\\]])\\+(?:0x[0-9a-f]+|\\d+)$", "", false },
	{ ":", "(?<=[^:])(?::\\d+){1,2}(?=[)\\]]?$)", "", false },
	/* The classes that a JVM makes up. */
	{ "$", "\\$\\$Lambda\\K(?:\\$\\d+)?(?:[/.+](?:0x[0-9a-f]+|\\d+))*", "", false },
	{ "/.", "(?<=\\w)[/.]0x[0-9a-f]{8,16}\\b", "", false },
	{ "./", "(?:\\$Proxy|Generated\\w{1,30}Accessor)\\K\\d+", "", false },
	/* The copies and pieces that a compiler makes of a function. */
	{ "[", " \\[clone \\.[\\w.]+\\]", "", false },
	{ ".", "\\.(?:isra|part|constprop|lto_priv|llvm|__uniq|specialized|cold)\\.\\d+\\b", "",
	  false },
	{ ".", "^[^.]+\\K\\.(?:cold|localalias)$", "", false },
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
	uint32_t (*tidied)[2]; /* By frame, and by whether it is the root. */
	struct buffer name, scratch;
};

static bool has_any(struct span text, const char *bytes)
{
	while (*bytes && !span_has(text, *bytes))
		bytes++;
	return *bytes;
}

static void apply(struct tidier *tidier, size_t index)
{
	struct buffer old = tidier->name;

	/* A name that is too much for a pattern stays as it is. */
	if (has_any(buffer_span(&old), rules[index].clues) &&
	    pattern_replace(tidier->patterns[index], buffer_span(&old),
			    span_of(rules[index].replacement), &tidier->scratch, &ERROR_INIT) &&
	    tidier->scratch.len) {
		tidier->name = tidier->scratch;
		tidier->scratch = old;
	}
}

static uint32_t tidy_frame(struct tidier *tidier, uint32_t id, bool is_root)
{
	struct span spelling = profile_text(tidier->profile, id), name = frame_of(spelling).name;

	tidier->name.len = 0;
	buffer_add(&tidier->name, name);
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (is_root || !rules[i].for_root)
			apply(tidier, i);
	buffer_add(&tidier->name, span_from(spelling, name.len));
	return profile_name(tidier->profile, buffer_span(&tidier->name));
}

static bool tidy_stack(void *context, struct stack *stack)
{
	struct tidier *tidier = context;

	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t *tidied = &tidier->tidied[stack->frames[i]][i == 0];

		if (*tidied == NOT_YET)
			*tidied = tidy_frame(tidier, stack->frames[i], i == 0);
		stack->frames[i] = *tidied;
	}
	return true;
}

void tidy_profile(struct profile *profile)
{
	struct tidier tidier = { .profile = profile };
	struct error error;

	tidier.tidied = alloc_resize(NULL, profile->names.count, sizeof(*tidier.tidied));
	memset(tidier.tidied, 0xFF, profile->names.count * sizeof(*tidier.tidied));
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (!(tidier.patterns[i] = pattern_compile(span_of(rules[i].pattern), &error)))
			die("%s", error.text);
	profile_filter(profile, tidy_stack, &tidier);
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		pattern_free(tidier.patterns[i]);
	buffer_release(&tidier.name);
	buffer_release(&tidier.scratch);
	free(tidier.tidied);
}

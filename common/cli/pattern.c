#include "common/cli/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/base/limits.h"

/* Far above what an honest pattern needs for one name, and spent in a few milliseconds. */
#define MATCH_STEPS 1000000
/* A match that needs no more than this from each place in the name is not worth counting. */
#define EASY_STEPS 64
/* For all names together, beyond their allowances. It is spent in about a second. */
#define SPARE_STEPS 50000000
#define LONG_NAME 1000
#define MATCH_HEAP_KIB (256 << 10)

#define REPLACE_OPTIONS \
	(PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH)

struct pattern {
	char *source;
	pcre2_code *code;
	pcre2_code *counted; /* The same with a callout at each step; NULL if too large. */
	size_t allowance, spare; /* Steps left for this name, and then for any. */
	pcre2_match_data *match;
	pcre2_match_context *limits;
};

struct reason {
	char text[128];
};

static struct reason reason_for(int status)
{
	struct reason reason;

	pcre2_get_error_message(status, (PCRE2_UCHAR *)reason.text, sizeof(reason.text));
	return reason;
}

static int take_step(pcre2_callout_block *block, void *context)
{
	struct pattern *pattern = context;
	size_t *steps = pattern->allowance ? &pattern->allowance : &pattern->spare;

	if (*steps == 0)
		return PCRE2_ERROR_CALLOUT;
	--*steps;
	return 0;
}

struct pattern *pattern_compile(struct span source, struct error *error)
{
	int status;
	PCRE2_SIZE at;
	uint32_t flags = span_starts(source, "(*UTF)") ? PCRE2_MATCH_INVALID_UTF : 0;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.ptr, source.len, flags, &status, &at,
					 NULL);

	if (!code) {
		/* A marker in the text, unlike a caret below it, survives wrapping and wide
		 * letters. */
		error_set(error, "bad pattern: %s, at offset %zu: '%.*s <-- HERE %.*s'",
			  reason_for(status).text, (size_t)at, SPAN_ARG(span_before(source, at)),
			  SPAN_ARG(span_from(source, at)));
		return NULL;
	}

	struct pattern *pattern = alloc_zeroed(1, sizeof(*pattern));

	pattern->source = alloc_string(source);
	pattern->code = code;
	pattern->counted = pcre2_compile((PCRE2_SPTR)source.ptr, source.len,
					 flags | PCRE2_AUTO_CALLOUT, &status, &at, NULL);
	pattern->spare = SPARE_STEPS;
	pattern->match = pcre2_match_data_create_from_pattern(code, NULL);
	pattern->limits = pcre2_match_context_create(NULL);
	if (!pattern->match || !pattern->limits)
		alloc_failed();
	pcre2_set_callout(pattern->limits, take_step, pattern);
	pcre2_set_heap_limit(pattern->limits, MATCH_HEAP_KIB);
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	pcre2_code_free(pattern->counted);
	free(pattern->source);
	free(pattern);
}

struct pattern *pattern_compile_rule(const char *rule, struct span *text, struct error *error)
{
	struct span whole = span_of(rule);
	size_t equals = span_find_last(whole, '=');

	if (equals == whole.len) {
		error_set(error, "'%s' needs an '=' after the pattern", rule);
		return NULL;
	}
	*text = span_from(whole, equals + 1);
	return pattern_compile(span_before(whole, equals), error);
}

/* PCRE2 limits the steps from each place, and does not tell how many it took. So a name is tried
 * under a low limit first, and only a hard one pays for counting. Each returns the code to run. */
static const pcre2_code *begin_easy(struct pattern *pattern)
{
	pcre2_set_match_limit(pattern->limits, EASY_STEPS);
	return pattern->code;
}

/* The allowance covers trying every item of the pattern, or every end, from each place. */
static const pcre2_code *begin_hard(struct pattern *pattern, struct span text)
{
	size_t ends = lesser(text.len, LONG_NAME);

	pattern->allowance = (text.len + 1) * (strlen(pattern->source) + ends);
	pcre2_set_match_limit(pattern->limits, MATCH_STEPS);
	return pattern->counted ? pattern->counted : pattern->code;
}

static bool gave_up(const struct pattern *pattern, struct span text, int status,
		    struct error *error)
{
	if (status == PCRE2_ERROR_CALLOUT)
		return error_set(
			error,
			"gave up matching the pattern '%s' at '%.*s': its backtracking is past the limit of 50,000,000 steps for all names; simplify it",
			pattern->source, SPAN_ARG(text));
	return error_set(error,
			 "gave up matching the pattern '%s' against '%.*s' (%s); simplify it",
			 pattern->source, SPAN_ARG(text), reason_for(status).text);
}

static int match(struct pattern *pattern, const pcre2_code *code, struct span text)
{
	return pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, 0, 0, pattern->match,
			   pattern->limits);
}

bool pattern_match(struct pattern *pattern, struct span text, bool *matched, struct error *error)
{
	int status = match(pattern, begin_easy(pattern), text);

	if (status == PCRE2_ERROR_MATCHLIMIT)
		status = match(pattern, begin_hard(pattern, text), text);
	*matched = status >= 0;
	return status >= PCRE2_ERROR_NOMATCH || gave_up(pattern, text, status, error);
}

static int replace(struct pattern *pattern, const pcre2_code *code, struct span text,
		   struct span replacement, struct buffer *result)
{
	PCRE2_SIZE len = text.len + replacement.len;
	int status;

	/* When the result does not fit, PCRE2 says how much room it needs. */
	do {
		result->len = 0;
		buffer_reserve(result, len);
		len = result->capacity;
		status = pcre2_substitute(code, (PCRE2_SPTR)text.ptr, text.len, 0, REPLACE_OPTIONS,
					  pattern->match, pattern->limits,
					  (PCRE2_SPTR)replacement.ptr, replacement.len,
					  (PCRE2_UCHAR *)result->ptr, &len);
	} while (status == PCRE2_ERROR_NOMEMORY && len > result->capacity && len <= LIMIT_TEXT);
	if (status >= 0)
		result->len = len;
	return status;
}

bool pattern_replace(struct pattern *pattern, struct span text, struct span replacement,
		     struct buffer *result, struct error *error)
{
	int status = replace(pattern, begin_easy(pattern), text, replacement, result);

	if (status == PCRE2_ERROR_MATCHLIMIT)
		status = replace(pattern, begin_hard(pattern, text), text, replacement, result);
	return status >= 0 || gave_up(pattern, text, status, error);
}

bool pattern_check_replacement(struct pattern *pattern, struct span replacement,
			       struct error *error)
{
	struct buffer source = { 0 }, result = { 0 };
	int status = 0;

	/* PCRE2 reads a replacement only on a match, so try a twin with the same groups that
	 * matches anything. A pattern that cannot be extended so is found out when it is used. */
	buffer_printf(&source, "|%s", pattern->source);

	struct pattern *twin = pattern_compile(buffer_span(&source), error);

	if (twin)
		status = replace(twin, begin_easy(twin), SPAN(""), replacement, &result);
	pattern_free(twin);
	buffer_release(&source);
	buffer_release(&result);
	return status >= 0 || error_set(error, "bad replacement '%.*s' (%s); write $$ for a $ sign",
					SPAN_ARG(replacement), reason_for(status).text);
}

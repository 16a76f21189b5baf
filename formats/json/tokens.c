#include "formats/json/tokens.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/limits.h"

#define NANOSECOND ((decimal_t)WEIGHT_ONE / 1000) /* In microseconds. */

static const struct token no_more = { .kind = TOKEN_END };

void tokens_open(struct tokens *tokens, struct input *in, unsigned threads, struct error *error)
{
	*tokens = (struct tokens){
		.error = error, .next = &no_more, .name = in->name, .key = SPAN("")
	};
	tokens->lexer = lexer_new(in, threads);
}

void tokens_close(struct tokens *tokens)
{
	lexer_free(tokens->lexer);
}

static void stop(struct tokens *tokens, enum fault fault)
{
	tokens->fault = fault;
	tokens->next = &no_more;
	tokens->sequel = NOTHING_FOLLOWS;
}

bool tokens_fail(struct tokens *tokens, enum fault fault, const char *format, ...)
{
	struct error cause;
	va_list arguments;

	if (tokens->fault)
		return false;
	va_start(arguments, format);
	vsnprintf(cause.text, sizeof(cause.text), format, arguments);
	va_end(arguments);
	stop(tokens, fault);
	return error_set(tokens->error, "%s: %s", tokens->name, cause.text);
}

static void take_batch(struct tokens *tokens)
{
	size_t len = lesser(tokens->key.len, sizeof(tokens->kept_key));

	tokens->key = (struct span){ memmove(tokens->kept_key, tokens->key.ptr, len), len };
	tokens->batch = lexer_next(tokens->lexer);
	tokens->next = tokens->batch->tokens.items;
	tokens->size = tokens->batch->size;
	tokens->sequel = tokens->batch->sequel;
}

void tokens_refill(struct tokens *tokens)
{
	if (tokens->sequel == MORE_FOLLOWS)
		take_batch(tokens);
	if (tokens->next->kind != TOKEN_END)
		return;
	if (tokens->sequel == MALFORMED_FOLLOWS) {
		tokens_fail(tokens, FAULT_SYNTAX, "the JSON is malformed after %" PRIu64 " bytes",
			    tokens->size);
	} else if (tokens->sequel == FAILURE_FOLLOWS) {
		*tokens->error = tokens->batch->failure;
		stop(tokens, FAULT_INPUT);
	}
}

static bool refuse_value(struct tokens *tokens, const char *wanted)
{
	if (!tokens->key.len)
		return tokens_refuse(tokens, "a value is not %s", wanted);
	return tokens_refuse(tokens, "a value after \"%.*s\" is not %s", SPAN_ARG(tokens->key),
			     wanted);
}

bool tokens_miss(struct tokens *tokens, const char *wanted)
{
	if (tokens->next->kind == TOKEN_END)
		return tokens_fail(tokens, FAULT_SYNTAX, "the JSON is cut short");
	if (tokens->next->kind != TOKEN_NULL)
		return refuse_value(tokens, wanted);
	tokens->next++;
	return false;
}

void tokens_skip(struct tokens *tokens)
{
	unsigned depth = 0;

	do {
		enum token_kind kind = tokens_peek(tokens);

		if (kind == TOKEN_END) {
			tokens_miss(tokens, "more");
			return;
		}
		tokens->next++;
		depth += kind == TOKEN_OBJECT || kind == TOKEN_ARRAY;
		depth -= kind == TOKEN_CLOSE;
	} while (depth && depth <= LIMIT_NESTING);
	if (depth)
		tokens_fail(tokens, FAULT_INPUT, LIMIT_NESTING_MESSAGE);
}

bool tokens_is_or_skip(struct tokens *tokens, enum token_kind kind)
{
	if (tokens_peek(tokens) == kind)
		return true;
	tokens_skip(tokens);
	return false;
}

static inline struct span take_scalar(struct tokens *tokens, const char *wanted, struct span empty)
{
	enum token_kind kind = tokens_peek(tokens);

	if (kind == TOKEN_NUMBER || kind == TOKEN_STRING)
		return tokens_take(tokens);
	tokens_miss(tokens, wanted);
	return empty;
}

struct span tokens_text(struct tokens *tokens)
{
	return take_scalar(tokens, "a string", SPAN(""));
}

struct span tokens_any_text(struct tokens *tokens)
{
	return tokens_peek(tokens) == TOKEN_STRING || tokens_is_or_skip(tokens, TOKEN_NUMBER) ?
		       tokens_take(tokens) :
		       SPAN("");
}

static decimal_t parse_decimal(struct tokens *tokens, struct span text)
{
	bool negative = span_strip_prefix(&text, "-");
	weight_t size;

	if (!weight_parse(text, &size))
		return refuse_value(tokens, "a number");
	if (size > WEIGHT_MAX)
		return refuse_value(tokens, "within the limit of 2^64 - 1 for a number");
	return negative ? -(decimal_t)size : (decimal_t)size;
}

decimal_t tokens_decimal(struct tokens *tokens)
{
	return parse_decimal(tokens, take_scalar(tokens, "a number", SPAN("0")));
}

weight_t tokens_weight(struct tokens *tokens)
{
	decimal_t value = tokens_decimal(tokens);

	return value >= 0 ? (weight_t)value : refuse_value(tokens, "zero or more");
}

uint32_t tokens_index(struct tokens *tokens)
{
	static const char wanted[] = "a whole number below the limit of 2^32 for an id";
	uint64_t index;

	if (span_to_decimal(take_scalar(tokens, wanted, SPAN("")), &index) && index < UINT32_MAX)
		return (uint32_t)index;
	return refuse_value(tokens, wanted);
}

int64_t tokens_microseconds(struct tokens *tokens)
{
	struct span text = take_scalar(tokens, "a number", SPAN("0"));
	uint64_t whole;

	if (span_to_decimal(text, &whole) && whole < TOKENS_LATEST_TIME / 1000)
		return (int64_t)whole * 1000;

	decimal_t value = parse_decimal(tokens, text);
	decimal_t time = (value + (value < 0 ? -NANOSECOND : NANOSECOND) / 2) / NANOSECOND;

	if (time > TOKENS_LATEST_TIME || time < -TOKENS_LATEST_TIME)
		return refuse_value(tokens, "within the limit of 146 years, in microseconds");
	return (int64_t)time;
}

uint32_t tokens_position(struct tokens *tokens, unsigned first)
{
	uint64_t position;

	if (!span_to_decimal(tokens_any_text(tokens), &position) || position >= UINT32_MAX)
		return 0;
	return (uint32_t)position + 1 - first;
}

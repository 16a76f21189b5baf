/* tokens.h - takes the values of a JSON input one by one, holding only a few blocks at a time.
 *
 *	FOR_EACH_MEMBER(tokens, key)
 *		if (span_is(key, "name"))
 *			use(tokens_text(tokens));
 *		else
 *			tokens_skip(tokens);
 *
 * The first fault is remembered, and from then on the input seems to have ended, so a reader
 * checks only once. A text is valid until the next call. null passes for any empty value. */
#ifndef FORMATS_JSON_TOKENS_H
#define FORMATS_JSON_TOKENS_H

#include <sys/param.h>

#include "common/model/weight.h"
#include "formats/json/lexer.h"

enum fault {
	FAULT_NONE,
	FAULT_SYNTAX, /* Cut short or malformed: what came before is sound. */
	FAULT_CONTENT, /* Good JSON, but not what the format allows. */
	FAULT_INPUT, /* It cannot be read, or is too large. */
};

/* A weight that may be negative. */
__extension__ typedef __int128 decimal_t;

struct tokens {
	enum fault fault; /* Clearing it brings back no tokens. */
	struct error *error; /* Describes the fault. */
	uint64_t size; /* The bytes read so far. */

	/* Private. */
	const struct token *next;
	const struct batch *batch;
	enum sequel sequel;
	struct lexer *lexer;
	const char *name;
	struct span key; /* The latest, for messages. */
	char kept_key[64];
};

void tokens_open(struct tokens *tokens, struct input *in, unsigned threads, struct error *error);
void tokens_close(struct tokens *tokens);

/* Notes a fault, unless there is one already, and returns false. */
PRINTF_LIKE(3) bool tokens_fail(struct tokens *tokens, enum fault fault, const char *format, ...);

#define tokens_refuse(tokens, ...) tokens_fail(tokens, FAULT_CONTENT, __VA_ARGS__)

/* For the functions below. After them, TOKEN_END means that no token will come. */
void tokens_refill(struct tokens *tokens);
bool tokens_miss(struct tokens *tokens, const char *wanted);

static inline enum token_kind tokens_peek(struct tokens *tokens)
{
	if (tokens->next->kind == TOKEN_END)
		tokens_refill(tokens);
	return tokens->next->kind;
}

static inline struct span tokens_take(struct tokens *tokens)
{
	const struct token *token = tokens->next++;

	return (struct span){ token->ptr, token->len };
}

/* Steps into an object or an array. False for null, and on a fault. */
static inline bool tokens_enter(struct tokens *tokens, enum token_kind kind)
{
	if (tokens_peek(tokens) != kind)
		return tokens_miss(tokens, kind == TOKEN_OBJECT ? "an object" : "an array");
	tokens->next++;
	return true;
}

/* Whether the object or array has more. If not, steps out of it. */
static inline bool tokens_more(struct tokens *tokens)
{
	enum token_kind kind = tokens_peek(tokens);

	if (kind == TOKEN_END)
		return tokens_miss(tokens, "more");
	tokens->next += kind == TOKEN_CLOSE;
	return kind != TOKEN_CLOSE;
}

static inline bool tokens_member(struct tokens *tokens, struct span *key)
{
	if (!tokens_more(tokens))
		return false;
	*key = tokens->key = tokens_take(tokens);
	return true;
}

/* The body must take or skip one value. */
#define FOR_EACH_MEMBER(tokens, key)                                                  \
	for (struct span key = { tokens_enter(tokens, TOKEN_OBJECT) ? "" : NULL, 0 }; \
	     (key).ptr && tokens_member(tokens, &(key));)
#define FOR_EACH_ITEM(tokens) \
	for (bool entered = tokens_enter(tokens, TOKEN_ARRAY); entered && tokens_more(tokens);)

void tokens_skip(struct tokens *tokens);

/* Whether the next value is of this kind. If not, it is skipped. */
bool tokens_is_or_skip(struct tokens *tokens, enum token_kind kind);

/* Producers differ in what they quote, so all of these take a string or a number. */
struct span tokens_text(struct tokens *tokens);
decimal_t tokens_decimal(struct tokens *tokens);
weight_t tokens_weight(struct tokens *tokens);
uint32_t tokens_index(struct tokens *tokens);

/* The same, but any other value is skipped, and gives the empty text. */
struct span tokens_any_text(struct tokens *tokens);

/* Gives nanoseconds, of which a sum of two cannot overflow. */
int64_t tokens_microseconds(struct tokens *tokens);
#define TOKENS_LATEST_TIME (INT64_MAX / 2)

static inline int64_t tokens_clamp_time(decimal_t time)
{
	return (int64_t)MAX(-TOKENS_LATEST_TIME, MIN(time, TOKENS_LATEST_TIME));
}

/* A line or a column, in an input that numbers them from `first`. Gives it counted from 1, or 0 for
 * anything but a whole number. */
uint32_t tokens_position(struct tokens *tokens, unsigned first);

#endif

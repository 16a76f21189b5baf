/* lexer.h - turns a JSON input into batches of tokens. That is half the work of reading it, so a
 * thread of its own runs ahead where it may. */
#ifndef FORMATS_JSON_LEXER_H
#define FORMATS_JSON_LEXER_H

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "common/io/input.h"

enum token_kind {
	TOKEN_END, /* Of a batch. */
	TOKEN_OBJECT,
	TOKEN_ARRAY,
	TOKEN_CLOSE,
	TOKEN_KEY,
	TOKEN_STRING,
	TOKEN_NUMBER,
	TOKEN_BOOLEAN,
	TOKEN_NULL,
};

struct token {
	const char *ptr;
	uint32_t len;
	enum token_kind kind;
};

struct batch {
	LIST_OF(struct token) tokens; /* The last is TOKEN_END. */
	uint64_t size; /* Of the input so far. */
	enum sequel { MORE_FOLLOWS, NOTHING_FOLLOWS, MALFORMED_FOLLOWS, FAILURE_FOLLOWS } sequel;
	struct error failure;

	/* Private. */
	struct buffer block;
	struct arena copies;
};

/* `threads` is a limit as workers_count() takes it. The input is the lexer's until it is freed. */
struct lexer *lexer_new(struct input *in, unsigned threads);
void lexer_free(struct lexer *lexer);

/* The batch is valid until the next call, which may be made only if more follows. */
const struct batch *lexer_next(struct lexer *lexer);

#endif

#include "formats/json/lexer.h"

#include <limits.h>

#include "common/base/limits.h"
#include "common/base/workers.h"
#include "common/io/json.h"
#include "common/io/slicer.h"
#include "common/system/threads.h"

#define BLOCK_SIZE ((size_t)128 << 10)
#define BATCHES 4

struct lexer {
	struct input *in;
	struct json *parser;
	size_t block_size;
	uint64_t size;
	size_t depth; /* Of the brackets that are open. */
	uint64_t arrays; /* A bit for each of them, the innermost lowest: whether it is a '['. */
	struct batch filling; /* Apart from the ring, whose cache lines the reader has. */

	bool runs_ahead, stops;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct batch ring[BATCHES];
	size_t filled, taken;
};

/* A byte that is not UTF-8 travels in JSON as one of U+DC80 to U+DCFF, as Python has it. */
static struct span copy_restoring_bytes(struct arena *arena, struct span text)
{
	const unsigned char *from = (const unsigned char *)text.ptr;
	char *copy = arena_alloc(arena, text.len + 1);
	size_t len = 0;

	for (size_t at = 0; at < text.len; at++) {
		if (from[at] == 0xED && at + 2 < text.len && (from[at + 1] & 0xFE) == 0xB2) {
			copy[len++] = (char)(from[at + 1] << 6 | (from[at + 2] & 0x3F));
			at += 2;
		} else {
			copy[len++] = text.ptr[at];
		}
	}
	return (struct span){ copy, len };
}

static bool keep_token(void *context, enum json_token token, struct span text)
{
	struct lexer *lexer = context;
	struct batch *batch = &lexer->filling;
	enum token_kind kind;

	if (token == JSON_OPEN) {
		kind = text.ptr[0] == '{' ? TOKEN_OBJECT : TOKEN_ARRAY;
		lexer->arrays = lexer->arrays << 1 | (kind == TOKEN_ARRAY);
		lexer->depth++;
	} else if (token == JSON_CLOSE) {
		kind = TOKEN_CLOSE;
		lexer->arrays >>= 1;
		lexer->depth--;
	} else if (token == JSON_LITERAL) {
		kind = text.ptr[0] == 'n' ? TOKEN_NULL : TOKEN_BOOLEAN;
	} else {
		kind = token == JSON_NUMBER ? TOKEN_NUMBER :
		       token == JSON_KEY    ? TOKEN_KEY :
					      TOKEN_STRING;
		/* It had escapes, or began in an earlier block. */
		if ((uintptr_t)text.ptr - (uintptr_t)batch->block.ptr >= batch->block.len)
			text = copy_restoring_bytes(&batch->copies, text);
	}
	LIST_ADD(batch->tokens, (struct token){ text.ptr, (uint32_t)text.len, kind });
	return true;
}

/* Replaces a parser that has failed with one that is within the same brackets. */
static void restart_parser(struct lexer *lexer)
{
	size_t count = lexer->filling.tokens.count, depth = lexer->depth;
	uint64_t arrays = lexer->arrays;

	json_free(lexer->parser);
	lexer->parser = json_new(keep_token, lexer);
	lexer->arrays = lexer->depth = 0;
	while (depth--)
		json_feed(lexer->parser, arrays >> depth & 1 ? SPAN("[") : SPAN("{\"\":"));
	lexer->filling.tokens.count = count;
}

/* A tracer that prints a comma after each event leaves one before the closing bracket. */
static bool feed(struct lexer *lexer, struct span text)
{
	while (!json_feed(lexer->parser, text)) {
		size_t taken = json_stopped_at(lexer->parser);

		lexer->size += taken;
		if (!taken || text.ptr[taken - 1] != ']' || !(lexer->arrays & 1) ||
		    lexer->depth > CHAR_BIT * sizeof(lexer->arrays))
			return false;
		restart_parser(lexer);
		text = span_from(text, taken - 1);
		lexer->size--;
	}
	lexer->size += text.len;
	return true;
}

static enum sequel parse_block(struct lexer *lexer, size_t size)
{
	struct buffer *block = &lexer->filling.block;
	struct error *error = &lexer->filling.failure;

	block->len = 0;
	if (!input_read(lexer->in, buffer_reserve(block, size), size, &block->len, error) ||
	    !input_check_growth(lexer->in, error))
		return FAILURE_FOLLOWS;
	if (!feed(lexer, buffer_span(block)))
		return MALFORMED_FOLLOWS;
	return block->len < size ? NOTHING_FOLLOWS : MORE_FOLLOWS;
}

/* The parser scans an unfinished token anew for each block, so the blocks grow until it ends. */
static void fill(struct lexer *lexer, struct batch *slot)
{
	struct batch *batch = &lexer->filling;
	size_t taken = 0;

	*batch = *slot;
	batch->tokens.count = 0;
	arena_release(&batch->copies);
	do {
		batch->sequel = parse_block(lexer, taken ? taken : lexer->block_size);
		taken += batch->block.len;
		if (batch->sequel == MORE_FOLLOWS && !batch->tokens.count && taken >= LIMIT_TEXT) {
			batch->sequel = FAILURE_FOLLOWS;
			error_set(
				&batch->failure,
				"%s: a JSON value, or a gap between two, is past the limit of %d MiB",
				lexer->in->name, LIMIT_TEXT_MIB);
		}
	} while (batch->sequel == MORE_FOLLOWS && !batch->tokens.count);
	LIST_ADD(batch->tokens, (struct token){ .kind = TOKEN_END });
	batch->size = lexer->size;
	*slot = *batch;
}

/* The reader still holds the batch that it took last. */
static void *run_ahead(void *context)
{
	struct lexer *lexer = context;

	for (bool more = true; more;) {
		fill(lexer, &lexer->ring[lexer->filled % BATCHES]);
		pthread_mutex_lock(&lexer->lock);
		lexer->filled++;
		pthread_cond_signal(&lexer->changed);
		while (!lexer->stops && lexer->filled - lexer->taken == BATCHES - 1)
			pthread_cond_wait(&lexer->changed, &lexer->lock);
		more = !lexer->stops && lexer->filling.sequel == MORE_FOLLOWS;
		pthread_mutex_unlock(&lexer->lock);
	}
	return NULL;
}

struct lexer *lexer_new(struct input *in, unsigned threads)
{
	struct lexer *lexer = alloc_zeroed(1, sizeof(*lexer));

	lexer->in = in;
	lexer->parser = json_new(keep_token, lexer);
	lexer->block_size = slicer_piece_size(BLOCK_SIZE);
	pthread_mutex_init(&lexer->lock, NULL);
	pthread_cond_init(&lexer->changed, NULL);
	lexer->runs_ahead = (!in->small || lexer->block_size < in->head.len) &&
			    workers_count(threads) > 1 &&
			    thread_start(&lexer->thread, NULL, run_ahead, lexer);
	return lexer;
}

const struct batch *lexer_next(struct lexer *lexer)
{
	if (!lexer->runs_ahead) {
		fill(lexer, lexer->ring);
		return lexer->ring;
	}
	pthread_mutex_lock(&lexer->lock);
	while (lexer->taken == lexer->filled)
		pthread_cond_wait(&lexer->changed, &lexer->lock);

	const struct batch *batch = &lexer->ring[lexer->taken++ % BATCHES];

	pthread_cond_signal(&lexer->changed);
	pthread_mutex_unlock(&lexer->lock);
	return batch;
}

void lexer_free(struct lexer *lexer)
{
	if (lexer->runs_ahead) {
		pthread_mutex_lock(&lexer->lock);
		lexer->stops = true;
		pthread_cond_signal(&lexer->changed);
		pthread_mutex_unlock(&lexer->lock);
		pthread_join(lexer->thread, NULL);
	}
	for (struct batch *batch = lexer->ring; batch < lexer->ring + BATCHES; batch++) {
		free(batch->tokens.items);
		buffer_release(&batch->block);
		arena_release(&batch->copies);
	}
	pthread_cond_destroy(&lexer->changed);
	pthread_mutex_destroy(&lexer->lock);
	json_free(lexer->parser);
	free(lexer);
}

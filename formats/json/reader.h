/* reader.h - what the readers of JSON profiles share: the tokens that they take values from, and
 * the way in which they add samples. Every failure becomes a fault of the tokens. */
#ifndef FORMATS_JSON_READER_H
#define FORMATS_JSON_READER_H

#include "common/tables/memo.h"
#include "formats/json/calls.h"
#include "formats/json/tokens.h"
#include "formats/shared/collector.h"

struct reader {
	struct load *load;
	struct tokens tokens;
	struct collector collector;
	bool recognized; /* The input has shown a member that only a profile would have. */
	uint64_t frames_spent;
	struct span process, pid; /* Of the threads to come, if the input tells. */
	struct intern texts; /* The empty one is 0. */

	/* Private. */
	struct memo frames;
	const struct calls *calls;
	uint32_t metric, turn;
	struct added_call {
		struct stack *stack;
		uint32_t turn; /* The stack is valid until the next reader_begin(). */
	} * added;
	size_t added_capacity;
};

void reader_open(struct reader *reader, struct load *load, struct input *in, struct error *error);
void reader_close(struct reader *reader);

/* Takes a text from the input, and gives its id. */
uint32_t reader_take_text(struct reader *reader);

static inline struct span reader_text(const struct reader *reader, uint32_t id)
{
	return reader->texts.texts[id];
}

/* A function as the input describes it. What that does not tell stays zeroed. */
struct function {
	uint32_t name, file; /* Texts. */
	uint32_t line, column; /* From 1. */
	uint32_t is_definition; /* The place above is where it starts, not where it was running. */
	uint32_t sampled_line; /* Where it was running, if the place above is its start. */
};

/* Gives its frame. One without a name is named after its place: `(anonymous app.js:12)`. */
uint32_t reader_frame(struct reader *reader, struct function function);

/* Begins the samples of one thread, in one tree. False if the metric is not needed. */
bool reader_begin(struct reader *reader, const struct calls *calls, uint32_t metric,
		  struct span thread, int64_t tid);

/* Adds a sample at a time in nanoseconds, or at READER_NO_TIME. NO_CALL has an empty stack. */
bool reader_add(struct reader *reader, uint32_t call, int64_t time, weight_t weight);
#define READER_NO_TIME INT64_MIN

/* For samples that are known ahead: starts to fetch what adding those after `at` will touch. */
void reader_prefetch(const struct reader *reader, const uint32_t *calls, size_t at, size_t count);

/* The weight, in microseconds, of the nanoseconds from one time to a later one. */
static inline weight_t reader_weight_between(int64_t start, int64_t end)
{
	return (uint64_t)(end - start) * (WEIGHT_ONE / 1000);
}

/* Accounts for work on so many frames. A small tree can stand for stacks of a billion. */
bool reader_spend(struct reader *reader, size_t frames);

/* Adds a call for the stretch of time from `start` to `end`. */
static inline bool reader_add_between(struct reader *reader, uint32_t call, int64_t start,
				      int64_t end)
{
	reader->collector.length = (uint64_t)end - (uint64_t)start;
	return reader_add(reader, call, start, reader_weight_between(start, end));
}

#endif

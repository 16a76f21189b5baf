#include "common/io/chunks.h"

#include <inttypes.h>

#include "common/base/workers.h"
#include "common/io/slicer.h"

/* A line whose number is known only when the chunks before it have been counted. */
struct place {
	uint64_t chunk;
	size_t line;
};

struct job {
	const struct chunk_reader *reader;
	void *context;
	struct slicer *slicer;
	uint64_t first_index;
	unsigned threads;

	/* For the slices between a pause and the next cut, which make one chunk. */
	void *relay_parser;
	struct chunk relay_chunk;

	pthread_mutex_t lock; /* Guards the rest. */
	uint64_t *line_counts; /* By chunk. */
	size_t chunks, capacity;
	struct skip skips[SKIP_REASONS];
	struct place skip_places[SKIP_REASONS];
	const char *failure;
	struct place failure_place;
};

size_t chunks_cut_at_line(void *context, struct span piece)
{
	size_t newline = span_find_last(piece, '\n');

	return newline < piece.len ? newline + 1 : 0;
}

/* The entry for this reason, which is a free one on first use. */
static struct skip *skip_find(struct skip *skips, const char *reason)
{
	for (size_t i = 0; i < SKIP_REASONS; i++)
		if (!skips[i].reason || strcmp(skips[i].reason, reason) == 0)
			return &skips[i];
	die("bug: too many reasons to skip a line");
}

void chunk_skip_from(struct chunk *chunk, size_t line, size_t count, const char *reason)
{
	struct skip *skip = skip_find(chunk->skips, reason);

	if (!skip->reason || line < skip->line)
		skip->line = line;
	skip->reason = reason;
	skip->count += count;
}

void chunk_fail(struct chunk *chunk, const char *cause)
{
	if (chunk->failure)
		return;
	chunk->failure = cause;
	chunk->failure_line = chunk->lines.number;
}

static void account_for(struct job *job, const struct chunk *chunk)
{
	uint64_t index = chunk->index - job->first_index;

	ARRAY_RESERVE(job->line_counts, job->capacity, index + 1);
	while (job->chunks <= index)
		job->line_counts[job->chunks++] = 0;
	job->line_counts[index] = chunk->lines.number;

	for (size_t i = 0; i < SKIP_REASONS && chunk->skips[i].reason; i++) {
		struct skip *sum = skip_find(job->skips, chunk->skips[i].reason);
		struct place *first = &job->skip_places[sum - job->skips];

		if (!sum->reason || index < first->chunk)
			*first = (struct place){ index, chunk->skips[i].line };
		sum->reason = chunk->skips[i].reason;
		sum->count += chunk->skips[i].count;
	}
	if (chunk->failure && (!job->failure || index < job->failure_place.chunk)) {
		job->failure = chunk->failure;
		job->failure_place = (struct place){ index, chunk->failure_line };
	}
}

static void parse_slice(struct job *job, void *parser, const struct slice *slice,
			struct chunk *chunk)
{
	size_t lines_before = slice->resumes ? chunk->lines.number : 0;

	if (!slice->resumes) {
		memset(chunk->skips, 0, sizeof(chunk->skips));
		chunk->index = job->first_index + slice->index;
		chunk->failure = NULL;
	} else if (chunk->failure) {
		return;
	}
	lines_init(&chunk->lines, slice->text);
	chunk->lines.number = lines_before + slice->too_long;
	chunk->first = slice->first;
	chunk->last = slice->last;
	chunk->paused = slice->paused;
	if (slice->too_long)
		chunk_fail(chunk, SLICER_TOO_LONG);
	else
		job->reader->parse(parser, chunk);
	if (chunk->failure)
		slicer_stop(job->slicer);
	else if (chunk->paused)
		return;

	pthread_mutex_lock(&job->lock);
	account_for(job, chunk);
	pthread_mutex_unlock(&job->lock);
}

static void *open_parser(struct job *job)
{
	if (!job->reader->parser_size)
		return job->context;

	void *parser = alloc_zeroed(1, job->reader->parser_size);

	pthread_mutex_lock(&job->lock);
	job->reader->open(parser, job->context);
	pthread_mutex_unlock(&job->lock);
	return parser;
}

static void close_parser(struct job *job, void *parser)
{
	if (!job->reader->parser_size)
		return;
	pthread_mutex_lock(&job->lock);
	job->reader->close(parser);
	pthread_mutex_unlock(&job->lock);
	free(parser);
}

static void work(void *context, size_t worker)
{
	struct job *job = context;
	void *parser = open_parser(job);
	struct slice slice = { 0 };
	struct chunk chunk = { 0 };

	while (slicer_next(job->slicer, &slice)) {
		if (job->threads == 1 || (!slice.paused && !slice.resumes)) {
			parse_slice(job, parser, &slice, &chunk);
			continue;
		}
		if (!job->relay_parser)
			job->relay_parser = open_parser(job);
		parse_slice(job, job->relay_parser, &slice, &job->relay_chunk);
	}
	slice_release(&slice);
	close_parser(job, parser);
}

static uint64_t line_number(const struct job *job, struct place place)
{
	uint64_t line = place.line;

	for (uint64_t i = 0; i < place.chunk; i++)
		line += job->line_counts[i];
	return line;
}

/* In the order of the text, not of the threads. */
static void pass_on_skips(struct job *job, struct skip *sums, const char *file)
{
	for (size_t i = 0; i < SKIP_REASONS && job->skips[i].reason; i++) {
		job->skips[i].file = file;
		job->skips[i].line = line_number(job, job->skip_places[i]);
	}
	for (;;) {
		struct skip *first = NULL;

		for (struct skip *skip = job->skips; skip < job->skips + SKIP_REASONS; skip++)
			if (skip->reason && (!first || skip->line < first->line))
				first = skip;
		if (!first)
			return;

		struct skip *sum = skip_find(sums, first->reason);

		if (sum->reason)
			sum->count += first->count;
		else
			*sum = *first;
		first->reason = NULL;
	}
}

bool chunks_read(struct chunk_series series, struct input *in, const struct chunk_reader *reader,
		 void *context, struct error *error)
{
	struct job job = {
		.reader = reader,
		.context = context,
		.slicer = slicer_new(in, reader->cut, reader->pause, context),
		.first_index = *series.chunks,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};

	job.threads = slicer_useful_threads(job.slicer, workers_count(series.threads));
	workers_run(job.threads, job.threads, work, &job);
	if (job.relay_parser)
		close_parser(&job, job.relay_parser);
	*series.chunks += job.chunks;
	pass_on_skips(&job, series.skips, in->name);

	bool ok = slicer_finish(job.slicer, error);

	if (job.failure)
		ok = error_set(error, "%s:%" PRIu64 ": %s", in->name,
			       line_number(&job, job.failure_place), job.failure);
	free(job.line_counts);
	return ok;
}

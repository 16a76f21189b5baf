#include "common/io/batches.h"

#include "common/base/workers.h"

#define BATCH_USUAL (BATCH_FULL / 2) /* It is still in the cache when it is written. */
#define FIRST_BATCH_ITEMS 16
#define ITEMS_PER_THREAD 2048 /* Fewer are not worth starting one for. */
#define MOST_THREADS 4 /* They take turns to write, so more would only wait. */

struct job {
	struct output *out;
	size_t items;
	batch_filler *fill;
	const void *context;
	atomic_size_t taken;
	struct turns turns; /* Each is the first item of a batch. */
};

/* Returns the length of its text. */
static size_t write_batch(struct job *job, struct buffer *text, size_t first, size_t end)
{
	size_t len = 0;

	for (size_t next = first; next < end; len += text->len) {
		text->len = 0;
		next = job->fill(job->context, text, next, end);
		turns_wait(&job->turns, first);
		output_write(job->out, buffer_span(text));
	}
	if (job->out->failure)
		job->taken = job->items;
	turns_pass(&job->turns, end);
	return len;
}

static void work(void *context, size_t worker)
{
	struct job *job = context;
	struct buffer text = { 0 };
	size_t count = FIRST_BATCH_ITEMS;

	for (size_t first; (first = atomic_fetch_add(&job->taken, count)) < job->items;) {
		size_t len = write_batch(job, &text, first, lesser(first + count, job->items));

		count = lesser(2 * count, count * BATCH_USUAL / (len + 1) + 1);
	}
	buffer_release(&text);
}

void batches_write(struct output *out, size_t items, batch_filler *fill, const void *context,
		   unsigned threads)
{
	struct job job = { out, items, fill, context, .turns = TURNS_INIT };
	size_t useful = lesser(1 + items / ITEMS_PER_THREAD, MOST_THREADS);

	threads = (unsigned)lesser(workers_count(threads), useful);
	workers_run(threads, threads, work, &job);
}

#include "formats/json/reader.h"

#include "common/tables/dict.h"

/* docs/limits.md states these. */
#define FREE_FRAMES 30000000
#define FRAMES_PER_BYTE 8
#define SEQUENCE_FACTOR 16 /* In sequence, every sample has a stack of its own. */

#define PREFETCH_AHEAD 12
#define MINIFIED_COLUMN 200 /* Past this, a line is likely to hold many functions. */

void reader_open(struct reader *reader, struct load *load, struct input *in, struct error *error)
{
	*reader = (struct reader){ .load = load };
	tokens_open(&reader->tokens, in, load->options->threads, error);
	collector_open(&reader->collector, load);
	intern_add(&reader->texts, SPAN(""));
}

void reader_close(struct reader *reader)
{
	collector_close(&reader->collector);
	tokens_close(&reader->tokens);
	intern_release(&reader->texts);
	memo_release(&reader->frames);
	free(reader->added);
}

uint32_t reader_take_text(struct reader *reader)
{
	return intern_add(&reader->texts, tokens_text(&reader->tokens));
}

/* Enough to tell a script from the others, but not where it was installed, or two profiles of one
 * program would differ in every stack. */
static struct span short_path(struct span url)
{
	struct span path = span_before(url, span_find(url, '?'));
	bool in_package = span_starts(path, "node:");

	for (size_t at; (at = span_search(path, "node_modules/")) < path.len; in_package = true)
		path = span_from(path, at + strlen("node_modules/"));
	if (in_package)
		return path;
	span_strip_suffix(&path, "/");

	struct span name = span_basename(path);

	if (name.len == path.len || !span_starts(name, "index."))
		return name;
	return span_from(path,
			 path.len - name.len - 1 -
				 span_basename(span_before(path, path.len - name.len - 1)).len);
}

static void name_by_place(struct buffer *name, struct frame frame, uint32_t column)
{
	buffer_add_string(name, "(anonymous");
	if (frame.file.len)
		buffer_printf(name, " %.*s", SPAN_ARG(short_path(frame.file)));
	if (frame.file.len && frame.line)
		buffer_printf(name, column > MINIFIED_COLUMN ? ":%u:%u" : ":%u", frame.line,
			      column);
	buffer_add_byte(name, ')');
}

uint32_t reader_frame(struct reader *reader, struct function function)
{
	struct fingerprint key = fingerprint_of(DICT_KEY(function));
	uint32_t id;

	if (memo_get(&reader->frames, key, &id))
		return id;

	struct buffer name = { 0 };
	struct frame frame = { .name = reader_text(reader, function.name),
			       .file = reader_text(reader, function.file),
			       .line = function.line };

	if (!frame.name.len || (frame.file.len && SPAN_ANY(span_is, frame.name, "(anonymous)",
							   "(anonymous function)"))) {
		name_by_place(&name, frame, function.column);
		frame.name = buffer_span(&name);
	}
	if (function.is_definition && reader->load->profile->wants & WANTS_SOURCE) {
		frame.first_line = frame.line;
		frame.line = function.sampled_line;
	}
	id = profile_add_frame(reader->load->profile, frame);
	memo_put(&reader->frames, key, id);
	buffer_release(&name);
	return id;
}

bool reader_begin(struct reader *reader, const struct calls *calls, uint32_t metric,
		  struct span thread, int64_t tid)
{
	const struct label labels[] = { label_text("thread", thread), label_id("tid", tid),
					label_text("process", reader->process),
					label_text("pid", reader->pid) };

	if (!metrics_need(&reader->load->metrics, metric))
		return false;
	collector_label(&reader->collector, labels, COUNT_OF(labels));
	reader->collector.length = 0;
	reader->calls = calls;
	reader->metric = metric;
	reader->turn++;
	return true;
}

bool reader_spend(struct reader *reader, size_t frames)
{
	unsigned per_byte = FRAMES_PER_BYTE *
			    (reader->load->profile->in_sequence ? SEQUENCE_FACTOR : 1);

	reader->frames_spent += frames;
	return reader->frames_spent <= FREE_FRAMES + per_byte * reader->tokens.size ||
	       tokens_fail(
		       &reader->tokens, FAULT_INPUT,
		       "its stacks hold more frames than the limit of 30,000,000, and %u for each of its bytes",
		       per_byte);
}

static bool add_path(struct reader *reader, uint32_t call, weight_t weight)
{
	const struct call *calls = reader->calls->items;
	struct path *path = &reader->collector.path;
	struct error cause;
	size_t climbed = 0;

	for (path->depth = 0; call != NO_CALL; call = calls[call].parent, climbed++)
		if (calls[call].frame != NO_FRAME)
			path_push(path, calls[call].frame);
	path_reverse(path, 0);
	return reader_spend(reader, climbed) &&
	       (collector_add(&reader->collector, reader->metric, weight, &cause) ||
		tokens_fail(&reader->tokens, FAULT_INPUT, "%s", cause.text));
}

static struct added_call *find_added(struct reader *reader, uint32_t call)
{
	size_t had = reader->added_capacity;

	if (call >= had) {
		ARRAY_RESERVE(reader->added, reader->added_capacity, reader->calls->count);
		memset(reader->added + had, 0,
		       (reader->added_capacity - had) * sizeof(*reader->added));
	}
	return &reader->added[call];
}

void reader_prefetch(const struct reader *reader, const uint32_t *calls, size_t at, size_t count)
{
	size_t near = at + PREFETCH_AHEAD, far = near + PREFETCH_AHEAD;

	if (far < count && calls[far] < reader->added_capacity &&
	    calls[near] < reader->added_capacity) {
		__builtin_prefetch(&reader->added[calls[far]]);
		__builtin_prefetch(reader->added[calls[near]].stack);
	}
}

bool reader_add(struct reader *reader, uint32_t call, int64_t time, weight_t weight)
{
	struct collector *collector = &reader->collector;

	collector->time = time >= 0 ? (uint64_t)time : time == READER_NO_TIME ? SAMPLE_NO_TIME : 0;
	if (call == NO_CALL || reader->load->profile->in_sequence || weight > WEIGHT_MAX)
		return add_path(reader, call, weight);

	struct added_call *added = find_added(reader, call);

	if (added->turn == reader->turn) {
		collector_log_repeat(collector, added->stack, weight);
		tally_weigh_repeats(collector->tally, added->stack, weight);
		return true;
	}
	if (!add_path(reader, call, weight))
		return false;
	*added = (struct added_call){ collector_latest(collector), reader->turn };
	return true;
}

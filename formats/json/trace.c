#include "formats/json/trace.h"

#include "formats/json/intervals.h"

/* Ids may be numbers or strings, so they and the names are texts of the reader's. */
struct thread_key {
	uint32_t pid, tid;
};

struct frame_sample {
	int64_t time;
	uint32_t call, arrival;
};

struct thread {
	struct thread_key key;
	uint32_t name;
	interval_list intervals;
	LIST_OF(struct frame_sample) samples;
	int64_t sampled_until; /* By the CPU profiles that have been added. */
};

/* What one event holds of a CPU profile. */
struct piece {
	uint32_t pid, id;
	bool opens; /* It starts a profile. Only then is `thread` sure to be the sampled one. */
	int64_t time;
	size_t arrival;
	struct thread *thread;
	struct v8_profile profile;
};

struct event {
	struct thread_key thread;
	struct function function;
	uint32_t id, stack_frame, given_name;
	char phase;
	bool has_time, has_duration;
	bool is_summary; /* Of other events, as are those in which LLVM gives totals. */
	int64_t time, duration;
	struct v8_profile profile;
};

/* Arguments are the producer's own, so one of these names may stand for anything. */
static uint32_t take_any_text(struct reader *reader)
{
	return intern_add(&reader->texts, tokens_any_text(&reader->tokens));
}

static void read_data(struct reader *reader, struct v8_profile *profile)
{
	struct tokens *tokens = &reader->tokens;

	FOR_EACH_MEMBER(tokens, key) {
		if (span_is(key, "timeDeltas") || span_is(key, "startTime") ||
		    span_is(key, "endTime")) {
			v8_read_member(reader, profile, key);
		} else if (!span_is(key, "cpuProfile")) {
			tokens_skip(tokens);
		} else if (tokens_is_or_skip(tokens, TOKEN_OBJECT)) {
			v8_read(reader, profile);
		}
	}
}

static void read_arguments(struct reader *reader, struct event *event)
{
	struct tokens *tokens = &reader->tokens;

	FOR_EACH_MEMBER(tokens, key) {
		if (span_is(key, "name"))
			event->given_name = take_any_text(reader);
		else if (span_is(key, "filename") || span_is(key, "url"))
			event->function.file = take_any_text(reader);
		else if (span_is(key, "line"))
			event->function.line = tokens_position(tokens, 1);
		else if (span_is(key, "avg ms"))
			event->is_summary = take_any_text(reader);
		else if (!span_is(key, "data"))
			tokens_skip(tokens);
		else if (tokens_is_or_skip(tokens, TOKEN_OBJECT))
			read_data(reader, &event->profile);
	}
}

static void read_member(struct reader *reader, struct event *event, struct span key)
{
	struct tokens *tokens = &reader->tokens;

	if (span_is(key, "ph")) {
		struct span phase = tokens_text(tokens);

		event->phase = phase.len == 1 ? phase.ptr[0] : '?';
	} else if (span_is(key, "name")) {
		event->function.name = reader_take_text(reader);
	} else if (span_is(key, "pid")) {
		event->thread.pid = reader_take_text(reader);
	} else if (span_is(key, "tid")) {
		event->thread.tid = reader_take_text(reader);
	} else if (span_is(key, "ts")) {
		event->has_time = tokens_peek(tokens) != TOKEN_NULL;
		event->time = tokens_microseconds(tokens);
	} else if (span_is(key, "dur") || (span_is(key, "tdur") && !event->has_duration)) {
		event->has_duration = true;
		event->duration = tokens_microseconds(tokens);
	} else if (span_is(key, "id")) {
		event->id = take_any_text(reader);
	} else if (span_is(key, "sf")) {
		event->stack_frame = take_any_text(reader);
	} else if (!span_is(key, "args")) {
		tokens_skip(tokens);
	} else if (tokens_is_or_skip(tokens, TOKEN_OBJECT)) {
		read_arguments(reader, event);
	}
}

static struct thread *thread_of(struct trace *trace, struct thread_key key)
{
	struct thread *thread = dict_add(&trace->threads, DICT_KEY(key), sizeof(*thread));

	thread->key = key;
	return thread;
}

static uint32_t *process_name(struct trace *trace, uint32_t pid)
{
	return dict_add(&trace->processes, DICT_KEY(pid), sizeof(uint32_t));
}

/* Its frame stays NO_FRAME until "stackFrames" describes it. */
static uint32_t call_of(struct trace *trace, uint32_t id)
{
	uint32_t *number = dict_add(&trace->frames_by_id, DICT_KEY(id), sizeof(*number));

	if (!*number)
		*number = calls_add(&trace->frames, NO_CALL, NO_FRAME) + 1;
	return *number - 1;
}

static void keep_interval(struct reader *reader, struct trace *trace, const struct event *event)
{
	struct thread *thread = thread_of(trace, event->thread);
	/* Chrome gives -1 to one that was still running. */
	bool is_whole = event->phase == 'X' && event->has_duration && event->duration >= 0;
	struct interval interval = {
		.start = event->time,
		.end = is_whole ? event->time + event->duration : INTERVAL_UNFINISHED,
		.name = event->function.name,
		.frame = event->phase == 'E' ? NO_FRAME : reader_frame(reader, event->function),
		.arrival = (uint32_t)thread->intervals.count,
		.phase = event->phase,
	};

	if (!event->has_time)
		tokens_refuse(&reader->tokens, "an event of the phase %c has no \"ts\"",
			      event->phase);
	if (is_whole && interval.end > TOKENS_LATEST_TIME)
		tokens_refuse(&reader->tokens, "an event ends past the limit of 146 years");
	process_name(trace, event->thread.pid);
	LIST_ADD(thread->intervals, interval);
}

static void keep_piece(struct trace *trace, struct event *event, bool opens)
{
	struct piece piece = {
		.pid = event->thread.pid,
		.id = event->id ? event->id : event->thread.tid,
		.opens = opens,
		.time = event->time,
		.arrival = trace->pieces.count,
		.thread = thread_of(trace, event->thread),
		.profile = event->profile,
	};

	LIST_ADD(trace->pieces, piece);
	event->profile = (struct v8_profile){ 0 };
}

static void keep_sample(struct trace *trace, const struct event *event)
{
	struct thread *thread = thread_of(trace, event->thread);
	struct frame_sample sample = { event->time, call_of(trace, event->stack_frame),
				       (uint32_t)thread->samples.count };

	LIST_ADD(thread->samples, sample);
}

static void keep_event(struct reader *reader, struct trace *trace, struct event *event)
{
	struct span name = reader_text(reader, event->function.name);

	if (event->is_summary && span_starts(name, "Total "))
		return;
	if (event->phase == 'B' || event->phase == 'E' || event->phase == 'X')
		keep_interval(reader, trace, event);
	else if (event->phase == 'M' && span_is(name, "thread_name"))
		thread_of(trace, event->thread)->name = event->given_name;
	else if (event->phase == 'M' && span_is(name, "process_name"))
		*process_name(trace, event->thread.pid) = event->given_name;
	else if (span_is(name, "Profile") || span_is(name, "CpuProfile"))
		keep_piece(trace, event, true);
	else if (span_is(name, "ProfileChunk"))
		keep_piece(trace, event, false);
	else if (event->stack_frame && (!event->phase || event->phase == 'P'))
		keep_sample(trace, event);
	else if (event->phase && event->phase != 'M')
		trace->has_other_events = true;
}

void trace_read_event(struct reader *reader, struct trace *trace)
{
	struct event event = { 0 };

	FOR_EACH_MEMBER(&reader->tokens, key)
		read_member(reader, &event, key);
	reader->recognized |= event.phase || event.stack_frame;
	if (!reader->tokens.fault)
		keep_event(reader, trace, &event);
	v8_release(&event.profile);
}

void trace_read_events(struct reader *reader, struct trace *trace, bool is_whole_input)
{
	struct tokens *tokens = &reader->tokens;

	if (!tokens_enter(tokens, TOKEN_ARRAY))
		return;
	while (!(is_whole_input && tokens_peek(tokens) == TOKEN_END) && tokens_more(tokens))
		trace_read_event(reader, trace);
}

void trace_read_stack_frames(struct reader *reader, struct trace *trace)
{
	struct tokens *tokens = &reader->tokens;

	FOR_EACH_MEMBER(tokens, id) {
		uint32_t call = call_of(trace, intern_add(&reader->texts, id)), parent = 0;
		struct function function = { 0 };

		FOR_EACH_MEMBER(tokens, key) {
			if (span_is(key, "name"))
				function.name = reader_take_text(reader);
			else if (span_is(key, "parent"))
				parent = reader_take_text(reader);
			else
				tokens_skip(tokens);
		}

		struct call described = { parent ? call_of(trace, parent) : NO_CALL,
					  reader_frame(reader, function) };

		trace->frames.items[call] = described;
	}
}

/* Gives the tid, or -1. A thread without a name takes that of its process. Small tids may be the
 * producer's own, so several processes may have one. */
static int64_t name_thread(struct reader *reader, struct trace *trace, const struct thread *thread,
			   struct buffer *name)
{
	struct span pid = reader_text(reader, thread->key.pid);
	struct span tid = reader_text(reader, thread->key.tid);
	uint32_t process = *process_name(trace, thread->key.pid);
	int64_t number = span_all(tid, is_digit) ? span_to_id(tid) : -1;

	name->len = 0;
	reader->process = reader_text(reader, process);
	reader->pid = pid;
	if (thread->name)
		buffer_add(name, reader_text(reader, thread->name));
	else if (number < 0)
		buffer_add(name, tid);
	else if (process)
		buffer_printf(name, "%.*s thread %.*s", SPAN_ARG(reader_text(reader, process)),
			      SPAN_ARG(tid));
	else if (trace->processes.count > 1)
		buffer_printf(name, "process %.*s thread %.*s", SPAN_ARG(pid), SPAN_ARG(tid));
	return thread->name || !name->len ? number : -1;
}

/* Texts are numbered as they arrive, so this order depends only on the input. */
static int by_profile_and_time(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return a->pid != b->pid	    ? ORDER(a->pid, b->pid) :
	       a->id != b->id	    ? ORDER(a->id, b->id) :
	       a->time != b->time   ? ORDER(a->time, b->time) :
	       a->opens != b->opens ? ORDER(b->opens, a->opens) :
				      ORDER(a->arrival, b->arrival);
}

static int by_start(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return a->profile.start != b->profile.start ? ORDER(a->profile.start, b->profile.start) :
						      ORDER(a->arrival, b->arrival);
}

/* Leaves one piece for each profile, in the order of their starts. */
static void join_pieces(struct trace *trace)
{
	struct piece *pieces = trace->pieces.items;
	size_t count = 0;

	LIST_SORT(trace->pieces, by_profile_and_time);
	for (size_t i = 0; i < trace->pieces.count; count++) {
		struct piece first = pieces[i++];

		for (; i < trace->pieces.count && !pieces[i].opens && pieces[i].pid == first.pid &&
		       pieces[i].id == first.id;
		     i++)
			v8_append(&first.profile, &pieces[i].profile);
		if (!first.opens) /* Its start is lost: put it near its end. */
			first.profile.start = (decimal_t)first.time *
					      (decimal_t)(WEIGHT_ONE / 1000);
		else if (first.profile.start)
			first.profile.sampled_until = &first.thread->sampled_until;
		first.profile.may_lack_nodes = true;
		pieces[count] = first;
	}
	trace->pieces.count = count;
	LIST_SORT(trace->pieces, by_start);
}

static bool add_cpu_profiles(struct reader *reader, struct trace *trace, struct buffer *name)
{
	bool ok = true;

	join_pieces(trace);
	for (size_t i = 0; ok && i < trace->pieces.count; i++) {
		struct piece *piece = &trace->pieces.items[i];
		int64_t tid = name_thread(reader, trace, piece->thread, name);

		if (piece->profile.samples.count)
			ok = v8_add(reader, &piece->profile, buffer_span(name), tid);
		v8_release(&piece->profile);
	}
	return ok;
}

static int by_time(const void *left, const void *right)
{
	const struct frame_sample *a = left, *b = right;

	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->arrival, b->arrival);
}

/* As in V8's profiles, a sample lasts until the next one. */
static bool add_samples(struct reader *reader, struct trace *trace, struct thread *thread,
			struct span name, int64_t tid)
{
	const struct frame_sample *samples = thread->samples.items;
	uint32_t metric = metrics_add(&reader->load->metrics, "cpu", "us");
	bool ok = true;

	metrics_prefer(&reader->load->metrics, metric);
	if (!reader_begin(reader, &trace->frames, metric, name, tid))
		return true;
	LIST_SORT(thread->samples, by_time);
	for (size_t i = 0; ok && i + 1 < thread->samples.count; i++)
		if (samples[i].time < samples[i + 1].time)
			ok = reader_add_between(reader, samples[i].call, samples[i].time,
						samples[i + 1].time);
	return ok;
}

static bool check_stack_frames(struct reader *reader, const struct calls *frames)
{
	for (size_t i = 0; i < frames->count; i++)
		if (frames->items[i].frame == NO_FRAME)
			return tokens_refuse(&reader->tokens,
					     "an id is used that \"stackFrames\" does not have");
	return !calls_have_cycle(frames) ||
	       tokens_refuse(&reader->tokens, "its \"stackFrames\" form a cycle");
}

static void remark_on(struct reader *reader, struct unpaired unpaired)
{
	if (unpaired.begins)
		report_remark(reader->load->report,
			      "%zu %s no end, and so lasted as long as the caller or the thread",
			      unpaired.begins, unpaired.begins == 1 ? "event had" : "events had");
	if (unpaired.ends)
		report_remark(reader->load->report, "ignored %zu E %s that nothing had begun",
			      unpaired.ends, unpaired.ends == 1 ? "event" : "events");
}

bool trace_add(struct reader *reader, struct trace *trace)
{
	struct buffer name = { 0 };
	struct unpaired unpaired = { 0 };
	bool ok = check_stack_frames(reader, &trace->frames) &&
		  add_cpu_profiles(reader, trace, &name);

	for (size_t i = 0; ok && i < trace->threads.count; i++) {
		struct thread *thread = trace->threads.items[i];
		int64_t tid = name_thread(reader, trace, thread, &name);

		ok = (!thread->samples.count ||
		      add_samples(reader, trace, thread, buffer_span(&name), tid)) &&
		     intervals_add(reader, &thread->intervals, buffer_span(&name), tid, &unpaired);
	}
	if (ok)
		remark_on(reader, unpaired);
	if (ok && trace->has_other_events && !reader->frames_spent)
		report_remark(
			reader->load->report,
			"only samples and B, E and X events make stacks, and the trace has none that took time");
	buffer_release(&name);
	return ok;
}

void trace_release(struct trace *trace)
{
	for (size_t i = 0; i < trace->threads.count; i++) {
		struct thread *thread = trace->threads.items[i];

		free(thread->intervals.items);
		free(thread->samples.items);
	}
	for (size_t i = 0; i < trace->pieces.count; i++)
		v8_release(&trace->pieces.items[i].profile);
	free(trace->pieces.items);
	dict_release(&trace->threads);
	dict_release(&trace->processes);
	dict_release(&trace->frames_by_id);
	calls_release(&trace->frames);
}

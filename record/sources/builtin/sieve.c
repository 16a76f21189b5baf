#include "record/sources/builtin/sieve.h"

#include "common/symbols/kallsyms.h"
#include "formats/perf/data/tracepoints.h"
#include "formats/perf/modes/wakers.h"

struct process {
	struct buffer withheld;
	uint64_t exit_time; /* 0 while it lives. */
	bool is_shown;
	bool has_own_code; /* It has run a program since its fork. */
	int32_t parent;
};

struct kernel_function {
	uint64_t start, end; /* Both 0 if it was not found. */
};

struct sieve {
	const struct event_specs *specs;
	struct buffer formats;
	struct dict tracepoints;
	struct dict followed; /* By the kernel's id of a thread, whether it is still alive. */
	struct dict processes; /* By id. */
	struct buffer undecided; /* The wakeups of this round. */
	struct kernel_function local_delivery, calls_soft_interrupts; /* See wakers.h. */
};

static struct kernel_function find_function(const struct kallsyms *symbols, const char *name)
{
	struct kernel_function found = { 0 };

	for (size_t i = 0; i < symbols->count && !found.start; i++)
		if (span_starts(span_of(symbols->items[i].name), name))
			found = (struct kernel_function){ symbols->items[i].address, UINT64_MAX };
	for (size_t i = 0; i < symbols->count; i++)
		if (symbols->items[i].address > found.start)
			found.end = lesser(found.end, symbols->items[i].address);
	return found;
}

struct sieve *sieve_new(const struct event_table *table)
{
	struct sieve *sieve = alloc_zeroed(1, sizeof(*sieve));
	struct kallsyms symbols = { 0 };

	sieve->specs = &table->specs;
	for (size_t i = 0; i < table->tracepoints.count; i++)
		buffer_add(&sieve->formats, buffer_span(&table->tracepoints.items[i].format));
	sieve->tracepoints = tracepoints_read(buffer_span(&sieve->formats));
	kallsyms_load(&symbols, "/proc/kallsyms", NULL);
	sieve->local_delivery = find_function(&symbols, LOCAL_DELIVERY);
	sieve->calls_soft_interrupts = find_function(&symbols, CALLS_SOFT_INTERRUPTS);
	kallsyms_release(&symbols);
	return sieve;
}

void sieve_free(struct sieve *sieve)
{
	if (!sieve)
		return;
	for (size_t i = 0; i < sieve->processes.count; i++)
		buffer_release(&((struct process *)sieve->processes.items[i])->withheld);
	dict_release(&sieve->processes);
	dict_release(&sieve->followed);
	tracepoints_release(&sieve->tracepoints);
	buffer_release(&sieve->formats);
	buffer_release(&sieve->undecided);
	free(sieve);
}

static bool *liveness_of(struct sieve *sieve, uint64_t tid)
{
	return dict_add(&sieve->followed, DICT_KEY(tid), sizeof(bool));
}

void sieve_follow(struct sieve *sieve, uint64_t tid)
{
	*liveness_of(sieve, tid) = true;
}

static struct process *process_of(struct sieve *sieve, int32_t pid)
{
	return dict_add(&sieve->processes, DICT_KEY(pid), sizeof(struct process));
}

/* A child that has only forked runs in what its parent has mapped. */
static void show(struct sieve *sieve, int32_t pid, struct buffer *out)
{
	for (struct process *process; pid > 0 && !(process = process_of(sieve, pid))->is_shown;) {
		buffer_add(out, buffer_span(&process->withheld));
		buffer_release(&process->withheld);
		process->is_shown = true;
		pid = process->has_own_code ? 0 : process->parent;
	}
}

/* Such a record starts with its process's id. A fork or an exit goes on with those of its parent,
 * its thread and the parent's thread, and the time. Within a round they come in any order. */
static void take_change(struct sieve *sieve, const struct record *record, struct buffer *out)
{
	struct cursor body = cursor_over(record->body);
	struct {
		int32_t pid, parent, tid, parent_tid;
		uint64_t time;
	} change;

	take_into(&body, &change, sizeof(change));

	struct process *process = process_of(sieve, change.pid);

	if (record->type == PERF_RECORD_FORK && change.tid == change.pid) {
		if (process->exit_time && process->exit_time < change.time) {
			buffer_release(&process->withheld);
			*process = (struct process){ 0 };
		}
		process->parent = change.parent;
		if (process->is_shown && !process->has_own_code)
			show(sieve, change.parent, out);
	}
	if (record->type == PERF_RECORD_EXIT && change.tid == change.pid)
		process->exit_time = change.time;
	process->has_own_code |= record->type == PERF_RECORD_COMM &&
				 record->misc & PERF_RECORD_MISC_COMM_EXEC;
	buffer_add(process->is_shown ? out : &process->withheld, record_bytes(record));
}

static bool passes_through(struct span chain, struct kernel_function function)
{
	for (struct cursor addresses = cursor_over(chain); addresses.rest.len;)
		if (take_u64(&addresses) - function.start < function.end - function.start)
			return true;
	return false;
}

/* Whether the sample's thread only happened to be running when an interrupt woke another. */
static bool is_interrupted(const struct sieve *sieve, uint64_t flags, struct span chain)
{
	return flags & IN_HARD_INTERRUPT ||
	       (flags & IN_SOFT_INTERRUPT &&
		!(passes_through(chain, sieve->local_delivery) &&
		  passes_through(chain, sieve->calls_soft_interrupts)));
}

/* The records are in buffers of our own. */
static void erase(struct span part)
{
	if (part.len)
		memset((char *)part.ptr, 0, part.len);
}

/* The end of a sched_switch names whoever runs next. */
static void erase_successor(const struct perf_sample *sample)
{
	for (size_t i = 0; i < sample->layout->count; i++) {
		struct field field = sample->layout->items[i];

		if (span_is(field.name, "prev_state"))
			erase(span_from(sample->bytes,
					lesser(field.offset + field.size, sample->bytes.len)));
	}
}

static void take_sample(struct sieve *sieve, const struct record *record, bool round_has_ended,
			struct buffer *out)
{
	const struct event_spec *spec = event_specs_owner(sieve->specs, record);
	struct perf_sample sample = { .text = SPAN("") };
	uint64_t self, woken, flags = 0;
	struct raw_sample raw;

	if (!spec || !event_spec_parse_sample(spec, record->body, &raw))
		return;
	sample.bytes = raw.fields;
	if (spec->attr.type == PERF_TYPE_TRACEPOINT)
		sample.layout = tracepoints_layout(&sieve->tracepoints, spec->attr.config);
	if (sample.layout && fields_number(&sample, SPAN("prev_pid"), &self)) {
		*liveness_of(sieve, self) = fields_departure(&sample) != LEAVES_DEAD;
		erase_successor(&sample);
	}
	/* The thread may have blocked for the first time on a CPU whose ring is yet to come. */
	if (fields_number(&sample, SPAN("pid"), &woken) &&
	    !dict_find(&sieve->followed, DICT_KEY(woken))) {
		if (!round_has_ended)
			buffer_add(&sieve->undecided, record_bytes(record));
		return;
	}
	fields_number(&sample, SPAN("common_flags"), &flags);
	if (is_interrupted(sieve, flags, raw.chain)) {
		erase(raw.registers);
		erase(raw.stack);
	} else {
		show(sieve, raw.origin.pid, out);
	}
	buffer_add(out, record_bytes(record));
}

static bool is_alive(const void *thread)
{
	return *(const bool *)thread;
}

static bool is_of_use(const void *item)
{
	struct process *process = (struct process *)item;

	if (process->exit_time)
		buffer_release(&process->withheld);
	return !process->exit_time;
}

static bool take_record(struct span *rest, struct record *record)
{
	if (!rest->len)
		return false;
	*record = record_at(rest->ptr, NULL);
	*rest = span_from(*rest, record_bytes(record).len);
	return true;
}

static void end_round(struct sieve *sieve, struct buffer *out)
{
	struct record record;

	for (struct span rest = buffer_span(&sieve->undecided); take_record(&rest, &record);)
		take_sample(sieve, &record, true, out);
	sieve->undecided.len = 0;
	dict_sweep(&sieve->followed, sizeof(bool), is_alive);
	dict_sweep(&sieve->processes, sizeof(struct process), is_of_use);
}

void sieve_sift(struct sieve *sieve, struct buffer *records)
{
	struct buffer out = { 0 };
	struct record record;

	for (struct span rest = buffer_span(records); take_record(&rest, &record);) {
		if (record.type == RECORD_FINISHED_ROUND)
			end_round(sieve, &out);
		if (record.type == PERF_RECORD_SAMPLE)
			take_sample(sieve, &record, false, &out);
		else if (record.type == PERF_RECORD_MMAP2 || record.type == PERF_RECORD_COMM ||
			 record.type == PERF_RECORD_FORK || record.type == PERF_RECORD_EXIT)
			take_change(sieve, &record, &out);
		else
			buffer_add(&out, record_bytes(&record));
	}
	buffer_release(records);
	*records = out;
}

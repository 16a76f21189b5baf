#include "formats/json/firefox/firefox.h"

#include "formats/json/firefox/stacks.h"

/* One column of a table of samples, as a metric. */
struct measure {
	enum table_name table;
	enum column column;
	const char *name, *unit;
};

struct adder {
	struct reader *reader;
	const struct firefox_process *process;
	const struct firefox_thread *thread;
	const struct firefox_stacks *stacks;
	int64_t start; /* Of the process, after that of the outermost. */
};

/* samply tells apart the lives of one id as `812` and `812.1`. */
static struct span id_of(const struct reader *reader, uint32_t text)
{
	return span_until(reader_text(reader, text), ".");
}

static bool has_weight(const struct firefox_table *table, struct measure measure)
{
	if (measure.column == COLUMN_weight)
		return table->length;
	for (size_t row = 0; row < table_length(table, measure.column); row++)
		if (table_cell(table, measure.column, row) > 0)
			return true;
	return false;
}

static void add_measure(const struct adder *adder, struct measure measure)
{
	struct reader *reader = adder->reader;
	const struct firefox_table *table = adder->thread->tables[measure.table];
	bool has_times = !span_is(reader_text(reader, adder->process->time_unit), "bytes");
	bool counts = measure.column == COLUMN_weight && !table_length(table, COLUMN_weight);
	int64_t time = 0;

	if (!table || !has_weight(table, measure))
		return;

	uint32_t metric = metrics_add(&reader->load->metrics, measure.name, measure.unit);

	if (measure.table == TABLE_SAMPLES)
		metrics_prefer(&reader->load->metrics, metric);
	if (!reader_begin(reader, &adder->stacks->calls, metric,
			  reader_text(reader, adder->thread->name),
			  span_to_id(id_of(reader, adder->thread->tid))))
		return;
	for (size_t row = 0; row < table->length && !reader->tokens.fault; row++) {
		size_t stack = table_row(table, COLUMN_stack, row);
		int64_t weight = counts ? CELL_ONE : table_cell(table, measure.column, row);
		int64_t delta = table_cell(table, COLUMN_timeDeltas, row);
		int64_t stated = delta == NO_CELL ? table_cell(table, COLUMN_time, row) :
						    tokens_clamp_time(time + delta);

		time = stated == NO_CELL ? time : stated;
		if (stack != NO_ROW && stack >= adder->stacks->call_of.count)
			tokens_refuse(&reader->tokens,
				      "it refers to a stack that it does not hold");
		else if (weight == LARGEST_CELL || time == LARGEST_CELL)
			tokens_refuse(
				&reader->tokens,
				"a time or a weight is past the limit of 4.6 million million");
		/* Among allocations, a weight below zero is memory that was freed. */
		else if (weight < 0 && weight != NO_CELL && measure.table == TABLE_SAMPLES &&
			 measure.column == COLUMN_weight)
			tokens_refuse(
				&reader->tokens,
				"it has weights below zero, as a comparison has; give the two profiles to difffolded");
		else if (weight > 0)
			reader_add(reader,
				   stack == NO_ROW ? NO_CALL : adder->stacks->call_of.items[stack],
				   has_times && stated != NO_CELL ? adder->start + time :
								    READER_NO_TIME,
				   (weight_t)weight * (WEIGHT_ONE / CELL_ONE));
	}
}

static void add_thread(const struct adder *adder)
{
	const struct firefox_table *samples = adder->thread->tables[TABLE_SAMPLES];
	struct span type = reader_text(adder->reader, samples ? samples->weight_type : 0);
	struct span cpu_unit = reader_text(adder->reader, adder->process->cpu_unit);
	struct measure weight = { TABLE_SAMPLES, COLUMN_weight, "samples", "samples" };

	if (span_is(type, "tracing-ms"))
		weight = (struct measure){ TABLE_SAMPLES, COLUMN_weight, "time", "ms" };
	else if (span_is(type, "bytes"))
		weight = (struct measure){ TABLE_SAMPLES, COLUMN_weight, "bytes", "bytes" };
	adder->reader->process = reader_text(adder->reader, adder->thread->process);
	adder->reader->pid = id_of(adder->reader, adder->thread->pid);
	add_measure(adder, weight);
	add_measure(adder, (struct measure){ TABLE_SAMPLES, COLUMN_threadCPUDelta, "cpu",
					     span_is(cpu_unit, "ns")	   ? "ns" :
					     span_ends(cpu_unit, "cycles") ? "cycles" :
									     "us" });
	add_measure(adder,
		    (struct measure){ TABLE_JS_ALLOCATIONS, COLUMN_weight, "js-alloc", "bytes" });
	add_measure(adder, (struct measure){ TABLE_NATIVE_ALLOCATIONS, COLUMN_weight,
					     "native-alloc", "bytes" });
}

static void add_process(struct adder adder, struct binaries *binaries)
{
	const struct firefox_process *process = adder.process;
	struct firefox_stacks shared = { 0 };
	bool ok = firefox_stacks_build(&shared, adder.reader, binaries, &process->shared,
				       &process->shared);

	for (size_t i = 0; ok && i < process->threads.count; i++) {
		struct firefox_stacks own = { 0 };

		adder.thread = &process->threads.items[i];
		adder.stacks = adder.thread->tables[TABLE_STACKS] ? &own : &shared;
		ok = adder.stacks == &shared ||
		     firefox_stacks_build(&own, adder.reader, binaries, adder.thread,
					  &process->shared);
		if (ok)
			add_thread(&adder);
		firefox_stacks_release(&own);
	}
	firefox_stacks_release(&shared);
}

static void read_document(struct reader *reader, struct binaries *binaries)
{
	struct firefox_profile profile = { 0 };

	firefox_gather(reader, &profile);
	for (size_t i = profile.processes.count; i-- > 0 && !reader->tokens.fault;) {
		const struct firefox_process *process = &profile.processes.items[i];
		int64_t origin = profile.processes.items[profile.processes.count - 1].start;
		struct adder adder = { .reader = reader, .process = process };

		if (process->start > 0 && origin > 0)
			adder.start = process->start - origin;
		add_process(adder, binaries);
	}
	firefox_release(&profile);
}

bool firefox_read(struct load *load, struct input *in, struct error *error)
{
	struct binaries binaries = { .load = load };
	struct reader reader;

	reader_open(&reader, load, in, error);
	while (tokens_peek(&reader.tokens) != TOKEN_END)
		read_document(&reader, &binaries);
	if (!reader.recognized)
		tokens_refuse(
			&reader.tokens,
			"it has no \"threads\"; if it is very old, open it in the Firefox Profiler, and give the file that it saves");

	bool ok = !reader.tokens.fault;

	binaries_close(&binaries);
	reader_close(&reader);
	return ok;
}

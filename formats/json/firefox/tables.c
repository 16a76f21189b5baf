#include "formats/json/firefox/tables.h"

#include <inttypes.h>

#include "common/base/limits.h"

/* docs/limits.md states these. Check what a newer one changes in the tables before raising it. */
#define NEWEST_PROCESSED 70
#define NEWEST_GECKO 36

#define MOST_FIELDS 16 /* Of a row. Those that we need are among the first. */

#define FIREFOX_KEY(key) #key,
static const char *const column_keys[] = { FIREFOX_COLUMNS(FIREFOX_KEY) };
static const char *const table_keys[] = {
	"samples",    "jsAllocations", "nativeAllocations", "stackTable",
	"frameTable", "funcTable",     "resourceTable",	    "sources",
};

/* Returns `count` if it is none of them. */
static size_t find_key(struct span key, const char *const *keys, size_t count)
{
	size_t i = 0;

	while (i < count && !span_is(key, keys[i]))
		i++;
	return i;
}

/* What is no number counts as null. */
static int64_t take_cell(struct tokens *tokens)
{
	struct span text = tokens_any_text(tokens);
	int64_t sign = span_strip_prefix(&text, "-") ? -1 : 1;
	uint64_t whole;
	weight_t value;

	if (span_to_decimal(text, &whole))
		value = (weight_t)whole * CELL_ONE;
	else if (weight_parse(text, &value))
		value = (value + WEIGHT_ONE / CELL_ONE / 2) / (WEIGHT_ONE / CELL_ONE);
	else
		return NO_CELL;
	return sign * (value < LARGEST_CELL ? (int64_t)value : LARGEST_CELL);
}

static uint64_t take_whole(struct tokens *tokens)
{
	uint64_t number = 0;

	span_to_decimal(tokens_any_text(tokens), &number);
	return number;
}

/* A row leaves out the nulls at its end. */
static void read_row(struct tokens *tokens, cell_list *fields, size_t row)
{
	size_t field = 0;

	FOR_EACH_ITEM(tokens) {
		int64_t cell = take_cell(tokens);

		if (field < MOST_FIELDS && cell != NO_CELL) {
			while (fields[field].count < row)
				LIST_ADD(fields[field], NO_CELL);
			LIST_ADD(fields[field], cell);
		}
		field++;
	}
}

static void read_schema(struct tokens *tokens, size_t *column_of)
{
	FOR_EACH_MEMBER(tokens, key) {
		size_t column = find_key(key, column_keys, COLUMNS);
		uint32_t field = tokens_index(tokens);

		if (field < MOST_FIELDS)
			column_of[field] = column;
	}
}

static void read_table(struct reader *reader, struct firefox_table *table)
{
	struct tokens *tokens = &reader->tokens;
	cell_list fields[MOST_FIELDS] = { 0 };
	size_t column_of[MOST_FIELDS];

	for (size_t field = 0; field < MOST_FIELDS; field++)
		column_of[field] = COLUMNS;
	FOR_EACH_MEMBER(tokens, key) {
		size_t column = find_key(key, column_keys, COLUMNS);

		if (column < COLUMNS)
			FOR_EACH_ITEM(tokens) {
				int64_t cell = take_cell(tokens);

				LIST_ADD(table->columns[column], cell);
			}
		else if (span_is(key, "data"))
			FOR_EACH_ITEM(tokens)
				read_row(tokens, fields, table->length++);
		else if (span_is(key, "schema"))
			read_schema(tokens, column_of);
		else if (span_is(key, "weightType"))
			table->weight_type = reader_take_text(reader);
		else
			tokens_skip(tokens);
	}
	for (size_t field = 0; field < MOST_FIELDS; field++)
		if (column_of[field] < COLUMNS && !table->columns[column_of[field]].items)
			table->columns[column_of[field]] = fields[field];
		else
			free(fields[field].items);
	if (table->length < table->columns[COLUMN_stack].count)
		table->length = table->columns[COLUMN_stack].count;
}

static void read_libraries(struct reader *reader, library_list *libraries)
{
	struct tokens *tokens = &reader->tokens;

	/* The oldest have them as JSON within a string. */
	if (!tokens_is_or_skip(tokens, TOKEN_ARRAY))
		return;
	FOR_EACH_ITEM(tokens) {
		struct firefox_library library = { 0 };

		FOR_EACH_MEMBER(tokens, key)
			if (span_is(key, "name"))
				library.name = reader_take_text(reader);
			else if (span_is(key, "path"))
				library.path = reader_take_text(reader);
			else if (span_is(key, "codeId"))
				library.code_id = reader_take_text(reader);
			else if (span_is(key, "start"))
				library.start = take_whole(tokens);
			else if (span_is(key, "end"))
				library.end = take_whole(tokens);
			else if (span_is(key, "offset"))
				library.offset = take_whole(tokens);
			else
				tokens_skip(tokens);
		LIST_ADD(*libraries, library);
	}
}

static void read_thread(struct reader *reader, struct firefox_thread *thread)
{
	struct tokens *tokens = &reader->tokens;

	FOR_EACH_MEMBER(tokens, key) {
		size_t table = find_key(key, table_keys, TABLES);

		if (table < TABLES && !thread->tables[table]) {
			thread->tables[table] = alloc_zeroed(1, sizeof(struct firefox_table));
			read_table(reader, thread->tables[table]);
		} else if (span_is(key, "stringArray") || span_is(key, "stringTable")) {
			FOR_EACH_ITEM(tokens) {
				uint32_t text = reader_take_text(reader);

				LIST_ADD(thread->strings, text);
			}
		} else if (span_is(key, "name")) {
			thread->name = reader_take_text(reader);
		} else if (span_is(key, "tid")) {
			thread->tid = reader_take_text(reader);
		} else if (span_is(key, "processName")) {
			thread->process = reader_take_text(reader);
		} else if (span_is(key, "pid")) {
			thread->pid = reader_take_text(reader);
		} else if (span_is(key, "libs")) {
			read_libraries(reader, &thread->libraries);
		} else {
			tokens_skip(tokens);
		}
	}
}

static void read_units(struct reader *reader, struct firefox_process *process)
{
	FOR_EACH_MEMBER(&reader->tokens, key)
		if (span_is(key, "time"))
			process->time_unit = reader_take_text(reader);
		else if (span_is(key, "threadCPUDelta"))
			process->cpu_unit = reader_take_text(reader);
		else
			tokens_skip(&reader->tokens);
}

static void read_meta(struct reader *reader, struct firefox_process *process)
{
	struct tokens *tokens = &reader->tokens;
	uint64_t gecko = 0, processed = 0;

	FOR_EACH_MEMBER(tokens, key)
		if (span_is(key, "version"))
			gecko = take_whole(tokens);
		else if (span_is(key, "preprocessedProfileVersion"))
			processed = take_whole(tokens);
		else if (span_is(key, "startTime"))
			process->start = take_cell(tokens);
		else if (span_is(key, "sampleUnits"))
			read_units(reader, process);
		else
			tokens_skip(tokens);
	if (processed ? processed > NEWEST_PROCESSED : gecko > NEWEST_GECKO)
		tokens_refuse(
			tokens,
			"it is version %" PRIu64
			" of the Firefox Profiler's %s format, and %d is the newest that we know",
			processed ? processed : gecko, processed ? "processed" : "Gecko",
			processed ? NEWEST_PROCESSED : NEWEST_GECKO);
}

static void release_thread(struct firefox_thread *thread)
{
	for (size_t table = 0; table < TABLES; table++) {
		for (size_t column = 0; thread->tables[table] && column < COLUMNS; column++)
			free(thread->tables[table]->columns[column].items);
		free(thread->tables[table]);
	}
	free(thread->strings.items);
	free(thread->libraries.items);
}

static void read_threads(struct reader *reader, struct firefox_process *process)
{
	reader->recognized = true;
	FOR_EACH_ITEM(&reader->tokens) {
		struct firefox_thread thread = { 0 };

		if (!tokens_is_or_skip(&reader->tokens, TOKEN_OBJECT)) {
			report_remark(
				reader->load->report,
				"left out the child processes, which so old a profile has as text; open it in the Firefox Profiler, and give the file that it saves");
			continue;
		}
		read_thread(reader, &thread);
		LIST_ADD(process->threads, thread);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited. */
static void read_process(struct reader *reader, struct firefox_profile *profile, unsigned depth)
{
	struct tokens *tokens = &reader->tokens;
	struct firefox_process process = { 0 };

	if (depth > LIMIT_NESTING)
		tokens_fail(tokens, FAULT_INPUT, LIMIT_NESTING_MESSAGE);
	FOR_EACH_MEMBER(tokens, key)
		if (span_is(key, "meta"))
			read_meta(reader, &process);
		else if (span_is(key, "libs"))
			read_libraries(reader, &process.shared.libraries);
		else if (span_is(key, "shared"))
			read_thread(reader, &process.shared);
		else if (span_is(key, "threads"))
			read_threads(reader, &process);
		else if (span_is(key, "profile")) /* The older developer tools wrap it. */
			read_process(reader, profile, depth + 1);
		else if (span_is(key, "processes"))
			FOR_EACH_ITEM(tokens)
				read_process(reader, profile, depth + 1);
		else
			tokens_skip(tokens);
	if (process.threads.count)
		LIST_ADD(profile->processes, process);
	else
		release_thread(&process.shared);
}

void firefox_gather(struct reader *reader, struct firefox_profile *profile)
{
	read_process(reader, profile, 0);
}

void firefox_release(struct firefox_profile *profile)
{
	for (size_t i = 0; i < profile->processes.count; i++) {
		struct firefox_process *process = &profile->processes.items[i];

		for (size_t thread = 0; thread < process->threads.count; thread++)
			release_thread(&process->threads.items[thread]);
		release_thread(&process->shared);
		free(process->threads.items);
	}
	free(profile->processes.items);
}

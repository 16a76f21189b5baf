/* tables.h - a profile of the Firefox Profiler, as tables that refer to each other by row.
 *
 * The browser writes the Gecko form, in which a table is rows and a schema. The profiler's page and
 * samply write the processed form, in which it is columns, and which has moved ever more tables
 * from the threads to one shared place. Both are gathered into the same structs. */
#ifndef FORMATS_JSON_FIREFOX_TABLES_H
#define FORMATS_JSON_FIREFOX_TABLES_H

#include "formats/json/reader.h"

/* Each is a key's name, in the table that it is listed for. */
/* clang-format off */
#define FIREFOX_COLUMNS(X)                                                                         \
	/* Samples. */   X(stack) X(time) X(timeDeltas) X(weight) X(threadCPUDelta)                \
	/* Stacks. */    X(frame) X(prefix) X(prefixOffset)                                        \
	/* Frames. */    X(func) X(location) X(address) X(lib) X(line)                             \
	/* Functions. */ X(name) X(resource) X(fileName) X(source) X(lineNumber)                   \
	/* Sources. */   X(filename)
/* clang-format on */

#define FIREFOX_COLUMN(key) COLUMN_##key,
enum column { FIREFOX_COLUMNS(FIREFOX_COLUMN) COLUMNS };

/* A cell holds millionths, so that milliseconds become nanoseconds. */
#define CELL_ONE 1000000
#define LARGEST_CELL TOKENS_LATEST_TIME /* It stands for all larger ones too. */
#define NO_CELL INT64_MIN

typedef LIST_OF(int64_t) cell_list;

struct firefox_table {
	cell_list columns[COLUMNS];
	size_t length; /* Of a table of samples. */
	uint32_t weight_type; /* A text. */
};

enum table_name {
	TABLE_SAMPLES,
	TABLE_JS_ALLOCATIONS,
	TABLE_NATIVE_ALLOCATIONS,
	TABLE_STACKS,
	TABLE_FRAMES,
	TABLE_FUNCTIONS,
	TABLE_RESOURCES,
	TABLE_SOURCES,
	TABLES
};

struct firefox_library {
	uint32_t name, path, code_id; /* Texts. */
	uint64_t start, end, offset; /* In the Gecko form. */
};

typedef LIST_OF(struct firefox_library) library_list;

/* A thread, or what the threads share. */
struct firefox_thread {
	uint32_t name, tid, process, pid; /* Texts. */
	struct firefox_table *tables[TABLES]; /* NULL for those that it lacks. */
	LIST_OF(uint32_t) strings; /* Texts. */
	library_list libraries;
};

/* In the processed form, there is one for all processes. */
struct firefox_process {
	int64_t start; /* A cell. */
	uint32_t time_unit, cpu_unit; /* Texts. */
	struct firefox_thread shared;
	LIST_OF(struct firefox_thread) threads;
};

/* A zeroed one is empty. */
struct firefox_profile {
	LIST_OF(struct firefox_process) processes; /* Those with threads, the outermost last. */
};

void firefox_gather(struct reader *reader, struct firefox_profile *profile);
void firefox_release(struct firefox_profile *profile);

static inline size_t table_length(const struct firefox_table *table, enum column column)
{
	return table ? table->columns[column].count : 0;
}

/* NO_CELL for null, and for what the table lacks. */
static inline int64_t table_cell(const struct firefox_table *table, enum column column, size_t row)
{
	return row < table_length(table, column) ? table->columns[column].items[row] : NO_CELL;
}

/* A cell that refers to a row, or gives a whole number. */
#define NO_ROW SIZE_MAX

static inline size_t table_row(const struct firefox_table *table, enum column column, size_t row)
{
	int64_t cell = table_cell(table, column, row);

	return cell < 0 ? NO_ROW : (size_t)cell / CELL_ONE;
}

#endif

/* cpu.c - the CPU profiles of gperftools, in the words of the machine that wrote them:
 *
 *	0, 3, 0, the period in microseconds, 0
 *	for each record: its count, its depth, and its addresses from the leaf on
 *	0, 1, 0
 *
 * and then the mappings, as text. */

#include "formats/legacy-pprof/records.h"

#define BLOCK_SIZE ((size_t)64 << 10)

static const struct record_metric metrics[RECORD_VALUES] = { { "samples", "samples" },
							     { "cpu", "us" } };

static uint64_t take_word(struct cursor *cursor, size_t size)
{
	return size == sizeof(uint32_t) ? take_u32(cursor) : take_u64(cursor);
}

/* Returns 0 for what is no such profile. */
static size_t find_word_size(struct span head)
{
	for (size_t size = sizeof(uint32_t); size <= sizeof(uint64_t); size *= 2) {
		struct cursor cursor = cursor_over(head);
		uint64_t zero = take_word(&cursor, size), length = take_word(&cursor, size);

		if (zero == 0 && length == 3 && take_word(&cursor, size) == 0 && !cursor.overrun)
			return size;
	}
	return 0;
}

static enum fit probe(struct span head)
{
	return find_word_size(head) ? FIT_CERTAIN : FIT_NONE;
}

/* Stops after the mark that ends them, or at an overrun. */
static void take_records(struct records *records, struct cursor *cursor, size_t size)
{
	take_array(cursor, 3, size);

	uint64_t period = take_word(cursor, size);

	take_word(cursor, size);
	for (;;) {
		uint64_t count = take_word(cursor, size), depth = take_word(cursor, size);
		struct cursor stack = cursor_over(take_array(cursor, depth, size));
		struct record record = { .first = records->stacks.depth, .values = { count } };
		uint64_t leaf = take_word(&stack, size);

		if (cursor->overrun || (!count && !leaf))
			return;
		if (__builtin_mul_overflow(count, period, &record.values[1]))
			record.values[1] = UINT64_MAX;
		records_push_address(records, leaf);
		/* The signal's handler finds the leaf, and some unwinders then find it again. */
		for (bool is_second = true; stack.rest.len; is_second = false) {
			uint64_t address = take_word(&stack, size);

			if (!is_second || address != leaf)
				records_push_address(records, address - 1);
		}
		record.depth = records->stacks.depth - record.first;
		LIST_ADD(records->all, record);
	}
}

static bool read_whole(struct input *in, struct buffer *bytes, struct error *error)
{
	for (size_t got = BLOCK_SIZE; got == BLOCK_SIZE; bytes->len += got)
		if (!input_read(in, buffer_reserve(bytes, BLOCK_SIZE), BLOCK_SIZE, &got, error) ||
		    !input_check_growth(in, error))
			return false;
	return true;
}

static bool read_profile(struct load *load, const struct input *in, struct span bytes,
			 struct error *error)
{
	struct records records = { .metrics = metrics };
	struct cursor cursor = cursor_over(bytes);
	size_t size = find_word_size(bytes);
	struct lines lines;

	if (!size)
		return error_set(error, "%s is no CPU profile of gperftools", in->name);
	take_records(&records, &cursor, size);
	lines_init(&lines, cursor.rest);
	for (struct span line; lines_next(&lines, &line);)
		records_add_mapping(&records, line);
	if (!cursor.overrun && !span_has(cursor.rest, '\0'))
		return records_add(&records, load, in, bytes.len, error);
	records_release(&records);
	return error_set(error, "%s: the CPU profile %s", in->name,
			 cursor.overrun ?
				 "is cut short, as when its program does not exit by itself" :
				 "is followed by another; name each file");
}

static bool read_file(struct load *load, struct input *in, struct error *error)
{
	struct buffer bytes = { 0 };
	bool ok = read_whole(in, &bytes, error) &&
		  read_profile(load, in, buffer_span(&bytes), error);

	buffer_release(&bytes);
	return ok;
}

const struct format gperftools_cpu_format = {
	.names = "gperftools-cpu",
	.description = "a CPU profile by gperftools",
	.probe = probe,
	.read = read_file,
	.wanted = "sample",
};

#include "tests/unit/unit.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/batches.h"
#include "common/io/chunks.h"
#include "common/io/output.h"

static char folder[] = "/tmp/flamekit-test-XXXXXX";

static int enter_folder(void **state)
{
	return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_folder(void **state)
{
	unlink("file");
	unlink("link");
	return rmdir(folder);
}

static void write_file(const char *path, const char *text, size_t times)
{
	struct output out;
	struct error error;

	assert_true(output_replace(&out, path, &error));
	while (times--)
		output_add_string(&out, text);
	assert_true(output_close(&out, &error));
}

static void assert_file(const char *expected)
{
	struct input in;
	struct error error;

	assert_true(input_open(&in, "file", &error));
	assert_span(in.head, expected);
	input_close(&in);
}

static void the_old_file_stays_until_the_new_is_whole(void **state)
{
	struct output out;
	struct error error;
	struct dirent **entries;

	write_file("file", "old", 1);
	assert_true(output_replace(&out, "file", &error));
	output_add_string(&out, "new");
	output_flush(&out);
	assert_file("old");
	output_release(&out);
	assert_file("old");

	int count = scandir(".", &entries, NULL, NULL);

	assert_int_equal(count, 3); /* No temporary file is left beside ., .. and the file. */
	while (count--)
		free(entries[count]);
	free(entries);
}

static void replacing_keeps_the_mode_and_the_link(void **state)
{
	struct stat status;

	write_file("file", "old", 1);
	assert_int_equal(chmod("file", 0640) | symlink("file", "link"), 0);
	write_file("link", "new", 1);
	assert_file("new");
	assert_int_equal(lstat("file", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0640);
}

static void shrink_the_file(void *parser, struct chunk *chunk)
{
	if (truncate("file", 1000) != 0)
		abort();
}

static void a_file_that_shrinks_is_an_error(void **state)
{
	const struct chunk_reader reader = { .cut = chunks_cut_at_line, .parse = shrink_the_file };

	for (unsigned threads = 1; threads <= 3; threads++) {
		struct chunk_series series = { threads, &(uint64_t){ 0 },
					       (struct skip[SKIP_REASONS]){ { 0 } } };
		struct input in;
		struct error error;

		write_file("file", "main;work 1\n", 400000);
		assert_true(input_open(&in, "file", &error));
		assert_false(chunks_read(series, &in, &reader, NULL, &error));
		assert_string_equal(error.text, "file shrank while it was being read");
		input_close(&in);
	}
}

/* Short lines, so that batches grow, and then a run of long ones, which overfill them. */
static size_t add_numbers(const void *context, struct buffer *text, size_t first, size_t end)
{
	for (; first < end && text->len < BATCH_FULL; first++)
		buffer_printf(text, "%*zu\n", first / 20 == 2000 ? 100000 : 1, first);
	return first;
}

static void batches_arrive_in_order(void **state)
{
	enum { ITEMS = 50000 };
	struct output out;
	struct error error;
	char *line = NULL;
	size_t count = 0;

	assert_true(output_replace(&out, "file", &error));
	batches_write(&out, ITEMS, add_numbers, NULL, 3);
	assert_true(output_close(&out, &error));

	FILE *file = fopen("file", "r");

	assert_non_null(file);
	for (size_t size = 0; getline(&line, &size, file) > 0; count++)
		assert_int_equal(strtoul(line, NULL, 10), count);
	assert_int_equal(count, ITEMS);
	free(line);
	fclose(file);
}

static void peeking_leaves_all_to_be_read(void **state)
{
	enum { SIZE = 3 * INPUT_HEAD_SIZE, PEEK = 1000 };
	static const size_t offsets[] = { INPUT_HEAD_SIZE - 1, 2 * INPUT_HEAD_SIZE, 5 };
	static char text[SIZE], seen[SIZE + 1];
	uint64_t random = 1;
	struct error error;

	for (size_t i = 0; i < SIZE; i++)
		text[i] = (char)('a' + random_below(&random, 26));
	for (int as_stream = 0; as_stream < 2; as_stream++) {
		struct output out;
		struct input in;
		size_t got;

		assert_true(output_replace(&out, "file", &error));
		if (as_stream)
			output_compress(&out);
		output_add(&out, (struct span){ text, SIZE });
		assert_true(output_close(&out, &error) && input_open(&in, "file", &error));
		for (size_t i = 0; i < COUNT_OF(offsets); i++) {
			assert_true(input_peek(&in, seen, PEEK, offsets[i], &got, &error));
			assert_int_equal(got, PEEK);
			assert_memory_equal(seen, text + offsets[i], PEEK);
		}
		assert_true(input_read(&in, seen, sizeof(seen), &got, &error));
		assert_int_equal(got, SIZE);
		assert_memory_equal(seen, text, SIZE);
		input_close(&in);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_old_file_stays_until_the_new_is_whole),
		cmocka_unit_test(replacing_keeps_the_mode_and_the_link),
		cmocka_unit_test(a_file_that_shrinks_is_an_error),
		cmocka_unit_test(batches_arrive_in_order),
		cmocka_unit_test(peeking_leaves_all_to_be_read),
	};

	return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}

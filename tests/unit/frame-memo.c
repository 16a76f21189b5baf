#include "tests/unit/unit.h"

#include "common/base/buffer.h"
#include "formats/shared/frame-memo.h"

/* A line that ends in a number is that frame, or the next one in the other variant. */
static bool frame_in(struct span line, bool variant, uint32_t *frame)
{
	uint64_t number;

	if (!span_to_decimal(span_last_word(line), &number))
		return false;
	*frame = 2 * (uint32_t)number + variant;
	return true;
}

/* Reads as a parser does, beside a plain walk of the lines. Returns how many it had to parse. */
static size_t read_and_compare(struct frame_memo *memo, struct span text)
{
	struct lines lines, plain;
	struct path path = { 0 };
	struct span line = SPAN("");
	size_t parsed = 0;
	bool variant = false;
	uint32_t frame = 0;

	lines_init(&lines, text);
	lines_init(&plain, text);
	frame_memo_begin(memo, &lines);
	for (;; path.depth = 0) {
		size_t taken = frame_memo_take(memo, variant, &path);

		assert_int_equal(taken, path.depth);
		for (size_t i = 0; i < path.depth; i++) {
			assert_true(lines_next(&plain, &line) && frame_in(line, variant, &frame));
			assert_int_equal(path.frames[i], frame);
		}
		assert_int_equal(lines.number, plain.number);
		assert_int_equal(lines.latest, plain.latest);
		assert_int_equal(lines.start, plain.start);
		if (!lines_next(&lines, &line))
			break;
		lines_next(&plain, &line);
		if (frame_in(line, variant, &frame)) {
			memo_put(&memo->known, memo->missed, frame);
			parsed++;
		}
		variant ^= span_is(line, "switch");
	}
	path_release(&path);
	return parsed;
}

/* The frames share their ends with each other, so that the scout often guesses wrong. */
static void each_line_is_parsed_once_and_gets_its_own_frame(void **state)
{
	static const char *const endings[] = { "\n", "\n", "\n", " \r\n" };
	enum { FRAMES = 12 };
	struct frame_memo memo = { 0 };
	struct buffer text = { 0 };
	uint64_t random = 1;
	uint32_t frame = 0;

	for (size_t line = 0; line < 40000; line++) {
		frame = random_below(&random, 5) ? (frame + 1) % FRAMES :
						   random_below(&random, FRAMES);
		if (random_below(&random, 20) == 0)
			buffer_add_string(&text, frame % 2 ? "switch\n" : "\n");
		buffer_printf(&text, "    a_function_with_a_long_name %u00000000%s", frame,
			      endings[line % 97 % COUNT_OF(endings)]);
	}
	assert_int_equal(read_and_compare(&memo, buffer_span(&text)), 2 * FRAMES);
	assert_int_equal(read_and_compare(&memo, buffer_span(&text)), 0);
	buffer_release(&text);
	frame_memo_release(&memo);
}

static void a_line_that_starts_another_is_not_taken_for_it(void **state)
{
	struct frame_memo memo = { 0 };

	assert_int_equal(
		read_and_compare(&memo, SPAN("f 1\nf 22\nf 1\nf 2\nf 1\nf 223\nf 1\nf 22")), 4);
	frame_memo_release(&memo);
}

static void a_recursion_may_outlast_a_survey(void **state)
{
	struct frame_memo memo = { 0 };
	struct buffer text = { 0 };

	for (size_t line = 0; line < 50000; line++)
		buffer_add_string(&text, "f 7\n");
	assert_int_equal(read_and_compare(&memo, buffer_span(&text)), 1);
	buffer_release(&text);
	frame_memo_release(&memo);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_line_is_parsed_once_and_gets_its_own_frame),
		cmocka_unit_test(a_line_that_starts_another_is_not_taken_for_it),
		cmocka_unit_test(a_recursion_may_outlast_a_survey),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/unit.h"

#include "common/base/buffer.h"
#include "common/tables/intern.h"
#include "common/tables/memo.h"

static struct span bytes_of(const uint32_t *number)
{
	return (struct span){ (const char *)number, sizeof(*number) };
}

static void ids_count_up_and_texts_stay_put(void **state)
{
	struct intern table = { 0 };
	uint32_t id;

	assert_false(intern_find(&table, SPAN(""), &id));
	assert_int_equal(intern_add(&table, SPAN("")), 0);
	assert_int_equal(intern_add(&table, SPAN("main")), 1);

	struct span early = table.texts[1];

	for (int round = 0; round < 2; round++)
		for (uint32_t i = 2; i < 100000; i++)
			assert_int_equal(intern_add(&table, (struct span){ (char *)&i, 3 }), i);
	assert_span(early, "main");
	assert_true(intern_find(&table, SPAN("main"), &id));
	assert_int_equal(id, 1);
	intern_release(&table);
}

static void a_memo_is_bounded_and_never_wrong(void **state)
{
	struct memo memo = { 0 };
	uint32_t value = 0, remembered = 0;

	for (uint32_t i = 0; i < 500000; i++) {
		struct fingerprint key = fingerprint_of(bytes_of(&i));

		assert_false(memo_get(&memo, key, &value));
		memo_put(&memo, key, i);
		assert_true(memo_get(&memo, key, &value));
	}
	assert_true(memo.size * sizeof(*memo.entries) <= 2 << 20);
	for (uint32_t i = 0; i < 500000; i++) {
		if (!memo_get(&memo, fingerprint_of(bytes_of(&i)), &value))
			continue;
		assert_int_equal(value, i);
		remembered++;
	}
	assert_int_equal(remembered, memo.count);
	memo_release(&memo);
}

static void context_and_order_change_a_key(void **state)
{
	struct fingerprint a = fingerprint_of(SPAN("a")), b = fingerprint_of(SPAN("b"));
	struct memo memo = { 0 };
	uint32_t value;

	memo_put(&memo, a, 1);
	memo_put(&memo, fingerprint_join(a, b), 2);
	assert_false(memo_get(&memo, fingerprint_with(a, 1), &value));
	assert_false(memo_get(&memo, fingerprint_join(b, a), &value));
	memo_release(&memo);
}

static void an_arena_aligns_and_can_be_adopted(void **state)
{
	struct arena first = { 0 }, second = { 0 };
	struct span text = arena_copy(&second, SPAN("odd"));

	assert_int_equal((uintptr_t)arena_alloc(&second, 1) % _Alignof(max_align_t), 0);
	memset(arena_alloc(&first, 5 << 20), 1, 5 << 20);
	arena_adopt(&first, &second);
	arena_release(&second);
	assert_span(text, "odd");
	arena_release(&first);
}

static void a_buffer_formats_and_replaces(void **state)
{
	struct buffer buffer = { 0 };

	assert_string_equal(buffer_string(&buffer), "");
	buffer_add_replacing(&buffer, SPAN(";a;;"), ';', ':');
	buffer_printf(&buffer, "%5000d", 7);
	assert_int_equal(buffer.len, 5004);
	assert_true(span_starts(buffer_span(&buffer), ":a:: "));
	assert_true(span_ends(buffer_span(&buffer), " 7"));
	buffer_release(&buffer);
}

static void numbers_past_64_bits_are_refused(void **state)
{
	uint64_t value = 0;

	assert_true(span_to_decimal(SPAN("18446744073709551615"), &value) && value == UINT64_MAX);
	assert_false(span_to_decimal(SPAN("18446744073709551616"), &value));
	assert_true(span_to_hex(SPAN("0FFFFffffFFFFffff"), &value) && value == UINT64_MAX);
	assert_false(span_to_hex(SPAN("10000000000000000"), &value));
	assert_false(span_to_hex(SPAN(""), &value));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ids_count_up_and_texts_stay_put),
		cmocka_unit_test(a_memo_is_bounded_and_never_wrong),
		cmocka_unit_test(context_and_order_change_a_key),
		cmocka_unit_test(an_arena_aligns_and_can_be_adopted),
		cmocka_unit_test(a_buffer_formats_and_replaces),
		cmocka_unit_test(numbers_past_64_bits_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

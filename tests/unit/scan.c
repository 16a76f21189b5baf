#include "tests/unit/unit.h"

#include <sys/mman.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/base/scan.h"
#include "common/io/lines.h"

#define LONGEST 300

/* One page between two that fault, so that a kernel which strays from its span crashes. */
static char *guarded_page(size_t size)
{
	char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_int_equal(mprotect(pages + size, size, PROT_READ | PROT_WRITE), 0);
	return pages + size;
}

static void assert_offsets_agree(struct span text)
{
	size_t count;
	const struct scan_kernel *kernels = scan_kernels(&count);
	uint32_t *expected = alloc_resize(NULL, text.len + SCAN_SLACK, sizeof(*expected));
	uint32_t *actual = alloc_resize(NULL, text.len + SCAN_SLACK, sizeof(*actual));
	size_t hits = kernels[count - 1].offsets(text, '\x8a', expected);

	for (size_t i = 0; i + 1 < count; i++) {
		assert_int_equal(kernels[i].offsets(text, '\x8a', actual), hits);
		assert_memory_equal(actual, expected, hits * sizeof(*actual));
	}
	free(expected);
	free(actual);
}

static void offsets_match_the_twin_at_every_length_and_alignment(void **state)
{
	size_t size = (size_t)sysconf(_SC_PAGESIZE);
	char *page = guarded_page(size);
	uint64_t seed = 1;

	for (uint32_t rarity = 1; rarity <= 256; rarity *= 4) {
		for (size_t i = 0; i < size; i++)
			page[i] = random_below(&seed, rarity) ? '\n' : '\x8a';
		for (size_t len = 0; len <= LONGEST; len++) {
			for (size_t start = 0; start < 64; start++)
				assert_offsets_agree((struct span){ page + start, len });
			assert_offsets_agree((struct span){ page + size - len, len });
		}
	}
}

static void shared_finds_every_first_difference(void **state)
{
	size_t size = (size_t)sysconf(_SC_PAGESIZE), count;
	const struct scan_kernel *kernels = scan_kernels(&count);
	char *a = guarded_page(size), *b = guarded_page(size);

	for (size_t len = 0; len <= LONGEST; len++) {
		char *at_end = b + size - len;

		for (size_t differs = 0; differs <= len; differs++) {
			memset(at_end, 0, len);
			if (differs < len)
				at_end[differs] = '\x80';
			for (size_t i = 0; i < count; i++)
				assert_int_equal(kernels[i].shared(a, at_end, len), differs);
		}
	}
}

static void this_cpu_has_a_simd_kernel(void **state)
{
	size_t count;
	const struct scan_kernel *kernels = scan_kernels(&count);

	assert_string_equal(kernels[count - 1].name, "portable");
#if defined(__x86_64__)
	assert_string_equal(kernels[count - 2].name, "sse2");
#elif defined(__AARCH64EL__)
	assert_string_equal(kernels[0].name, "neon");
#endif
}

static void lines_lose_their_ends_and_need_no_last_newline(void **state)
{
	static const char *const expected[] = { " a", "", "b", "c" };
	struct lines lines;
	struct span line = SPAN("");

	lines_init(&lines, SPAN(" a \r\n\nb\t\nc"));
	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_true(lines_next(&lines, &line));
		assert_span(line, expected[i]);
		assert_int_equal(lines.number, i + 1);
	}
	assert_false(lines_next(&lines, &line));
	assert_false(lines_next(&lines, &line));
}

static void a_search_agrees_with_memmem(void **state)
{
	static const char *const needles[] = { "", "a", "ab", "aab", "abba", "bbbbbb" };
	char text[LONGEST];
	uint64_t random = 1;

	for (size_t len = 0; len < LONGEST; len++) {
		for (size_t i = 0; i < LONGEST; i++)
			text[i] = "abc"[random_below(&random, 3)];
		for (size_t i = 0; i < COUNT_OF(needles); i++) {
			const char *hit = memmem(text, len, needles[i], strlen(needles[i]));

			assert_int_equal(span_search((struct span){ text, len }, needles[i]),
					 hit ? (size_t)(hit - text) : len);
		}
	}
}

static void walking_back_yields_only_whole_lines(void **state)
{
	struct span block = SPAN("cut\none\r\n\ncut"), line = SPAN("");
	size_t end = block.len, after;

	assert_true(lines_previous(block, &end, &line, &after));
	assert_span(line, "");
	assert_span(span_from(block, after), "cut");
	assert_true(lines_previous(block, &end, &line, NULL));
	assert_span(line, "one");
	assert_int_equal(end, 4);
	assert_false(lines_previous(block, &end, &line, NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(offsets_match_the_twin_at_every_length_and_alignment),
		cmocka_unit_test(shared_finds_every_first_difference),
		cmocka_unit_test(this_cpu_has_a_simd_kernel),
		cmocka_unit_test(lines_lose_their_ends_and_need_no_last_newline),
		cmocka_unit_test(a_search_agrees_with_memmem),
		cmocka_unit_test(walking_back_yields_only_whole_lines),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

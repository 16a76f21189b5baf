#include "common/base/span.h"

/* clang-format off */
const uint8_t hex_values[256] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	['A'] = 11, 12, 13, 14, 15, 16,
	['a'] = 11, 12, 13, 14, 15, 16,
};
/* clang-format on */

typedef unsigned char sixteen_bytes __attribute__((vector_size(16)));

/* Whether any of sixteen places has both the needle's first byte and its last. */
static bool may_start_here(const char *text, struct span needle)
{
	sixteen_bytes firsts, lasts, both;
	uint64_t halves[2];

	memcpy(&firsts, text, sizeof(firsts));
	memcpy(&lasts, text + needle.len - 1, sizeof(lasts));
	both = (sixteen_bytes)((firsts == (unsigned char)needle.ptr[0]) &
			       (lasts == (unsigned char)needle.ptr[needle.len - 1]));
	memcpy(halves, &both, sizeof(halves));
	return halves[0] | halves[1];
}

/* Most texts are short and lack the needle. That is told before memmem() would fill its table. */
size_t span_search(struct span text, const char *string)
{
	const size_t step = sizeof(sixteen_bytes);
	struct span needle = span_of(string);
	size_t at = 0;

	if (needle.len > text.len)
		return text.len;
	if (needle.len && text.len - needle.len >= step) {
		size_t last = text.len - needle.len + 1 - step;

		while (at < last && !may_start_here(text.ptr + at, needle))
			at += step;
		if (at >= last && !may_start_here(text.ptr + last, needle))
			return text.len;
	}

	const char *hit = memmem(text.ptr + at, text.len - at, needle.ptr, needle.len);

	return hit ? (size_t)(hit - text.ptr) : text.len;
}

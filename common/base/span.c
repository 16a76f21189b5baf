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

bool span_any(bool (*test)(struct span, const char *), struct span text, const char *const *strings)
{
	while (*strings && !test(text, *strings))
		strings++;
	return *strings;
}

struct span span_split_at(struct span *rest, const char *separator)
{
	struct span field = span_until(*rest, separator);

	*rest = span_from(*rest, lesser(field.len + strlen(separator), rest->len));
	return field;
}

bool span_is_among(struct span word, const char *words)
{
	for (struct span rest = span_of(words); rest.len;)
		if (span_equal(span_take_word(&rest), word))
			return true;
	return false;
}

struct span span_take_last_word(struct span *rest)
{
	struct span word = span_last_word(*rest);

	*rest = span_trim_end(span_before(*rest, rest->len - word.len));
	return word;
}

bool span_is_address(struct span word)
{
	return span_strip_prefix(&word, "0x") && span_all(word, is_hex);
}

bool span_to_address(struct span word, uint64_t *address)
{
	return span_strip_prefix(&word, "0x") && span_to_hex(word, address);
}

int64_t span_to_id(struct span text)
{
	uint64_t id;

	return (span_to_address(text, &id) || span_to_decimal(text, &id)) && id <= INT64_MAX ?
		       (int64_t)id :
		       -1;
}

bool span_strip_number(struct span *text, const char *mark, uint64_t *number)
{
	struct span rest = span_before(*text, text->len - span_trailing(*text, is_digit));
	struct span digits = span_from(*text, rest.len);

	if (!digits.len || !span_strip_suffix(&rest, mark) ||
	    (number && !span_to_decimal(digits, number)))
		return false;
	*text = rest;
	return true;
}

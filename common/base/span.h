/* span.h - a view of bytes that someone else owns. Nothing here allocates or needs a NUL. */
#ifndef COMMON_BASE_SPAN_H
#define COMMON_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
	const char *ptr; /* Never NULL once it is used: an empty span is SPAN(""). */
	size_t len;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SPAN_ARG(span) (int)((span).len < 200 ? (span).len : 200), (span).ptr

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b))) /* What a comparison for qsort() returns. */

static inline size_t lesser(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Classes of ASCII bytes. Unlike <ctype.h>, these inline and take any char. */
static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_space(char c)
{
	return is_blank(c) || c == '\n';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Each digit's value plus one. Tests of ranges would be mispredicted in every address. */
extern const uint8_t hex_values[256];

static inline bool is_hex(char c)
{
	return hex_values[(unsigned char)c];
}

static inline bool is_word(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

static inline struct span span_of(const char *string)
{
	return (struct span){ string, strlen(string) };
}

/* Offsets must lie within the span. */
static inline struct span span_slice(struct span text, size_t start, size_t end)
{
	return (struct span){ text.ptr + start, end - start };
}

static inline struct span span_before(struct span text, size_t end)
{
	return span_slice(text, 0, end);
}

static inline struct span span_from(struct span text, size_t start)
{
	return span_slice(text, start, text.len);
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && memcmp(a.ptr, b.ptr, a.len) == 0;
}

static inline bool span_is(struct span text, const char *string)
{
	return span_equal(text, span_of(string));
}

/* Orders by unsigned bytes, as memcmp() does; a prefix comes first. */
static inline int span_compare(struct span a, struct span b)
{
	int order = memcmp(a.ptr, b.ptr, lesser(a.len, b.len));

	return order ? order : ORDER(a.len, b.len);
}

static inline bool span_starts(struct span text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text.len >= len && memcmp(text.ptr, prefix, len) == 0;
}

static inline bool span_ends(struct span text, const char *suffix)
{
	size_t len = strlen(suffix);

	return text.len >= len && memcmp(text.ptr + text.len - len, suffix, len) == 0;
}

/* Removes the prefix if it is there, and says whether it was. */
static inline bool span_strip_prefix(struct span *text, const char *prefix)
{
	if (!span_starts(*text, prefix))
		return false;
	*text = span_from(*text, strlen(prefix));
	return true;
}

static inline bool span_strip_suffix(struct span *text, const char *suffix)
{
	if (!span_ends(*text, suffix))
		return false;
	text->len -= strlen(suffix);
	return true;
}

/* The searches return text.len when they find nothing, so span_before() takes any result. */
static inline size_t span_find(struct span text, char byte)
{
	const char *hit = memchr(text.ptr, byte, text.len);

	return hit ? (size_t)(hit - text.ptr) : text.len;
}

static inline size_t span_find_last(struct span text, char byte)
{
	const char *hit = memrchr(text.ptr, byte, text.len);

	return hit ? (size_t)(hit - text.ptr) : text.len;
}

size_t span_search(struct span text, const char *string);

static inline struct span span_until(struct span text, const char *string)
{
	return span_before(text, span_search(text, string));
}

static inline bool span_has(struct span text, char byte)
{
	return span_find(text, byte) < text.len;
}

static inline bool span_contains(struct span text, const char *needle)
{
	return span_search(text, needle) < text.len;
}

/* Whether a test such as span_starts() holds for any of the strings. Too slow for a hot loop. */
#define SPAN_ANY(test, text, ...) span_any(test, text, (const char *const[]){ __VA_ARGS__, NULL })
bool span_any(bool (*test)(struct span, const char *), struct span text,
	      const char *const *strings);

/* How many bytes of one class stand at the start, and at the end. */
static inline size_t span_leading(struct span text, bool (*in_class)(char))
{
	size_t count = 0;

	while (count < text.len && in_class(text.ptr[count]))
		count++;
	return count;
}

static inline size_t span_trailing(struct span text, bool (*in_class)(char))
{
	size_t end = text.len;

	while (end > 0 && in_class(text.ptr[end - 1]))
		end--;
	return text.len - end;
}

/* False for an empty span. */
static inline bool span_all(struct span text, bool (*in_class)(char))
{
	return text.len > 0 && span_leading(text, in_class) == text.len;
}

static inline struct span span_trim_start(struct span text)
{
	return span_from(text, span_leading(text, is_blank));
}

static inline struct span span_trim_end(struct span text)
{
	return span_before(text, text.len - span_trailing(text, is_blank));
}

static inline struct span span_trim(struct span text)
{
	return span_trim_start(span_trim_end(text));
}

/* Returns what precedes the first separator, or all, and leaves in *rest what follows it. */
static inline struct span span_split(struct span *rest, char separator)
{
	struct span field = span_before(*rest, span_find(*rest, separator));

	*rest = span_from(*rest, field.len + (field.len < rest->len));
	return field;
}

/* The same for a separator of several bytes. */
struct span span_split_at(struct span *rest, const char *separator);

/* Takes a line, and returns it without the blanks at its end. */
static inline struct span span_take_line(struct span *rest)
{
	return span_trim_end(span_split(rest, '\n'));
}

/* Takes the bytes of one class off the start. */
static inline struct span span_take(struct span *rest, bool (*in_class)(char))
{
	struct span taken = span_before(*rest, span_leading(*rest, in_class));

	*rest = span_from(*rest, taken.len);
	return taken;
}

/* Takes the first blank-separated word off *rest. The blanks after it stay. */
static inline struct span span_take_word(struct span *rest)
{
	struct span text = span_trim_start(*rest);
	size_t end = 0;

	while (end < text.len && !is_blank(text.ptr[end]))
		end++;
	*rest = span_from(text, end);
	return span_before(text, end);
}

/* Whether it is one of these words, which have blanks between them. */
bool span_is_among(struct span word, const char *words);

/* What follows the last blank. */
static inline struct span span_last_word(struct span text)
{
	size_t start = text.len;

	while (start > 0 && !is_blank(text.ptr[start - 1]))
		start--;
	return span_from(text, start);
}

/* Takes that off *rest, and the blanks before it. */
struct span span_take_last_word(struct span *rest);

static inline struct span span_basename(struct span path)
{
	size_t slash = span_find_last(path, '/');

	return slash < path.len ? span_from(path, slash + 1) : path;
}

/* Both take digits alone, and fail on an empty span or a value past 64 bits. */
static inline bool span_to_decimal(struct span digits, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < digits.len; i++)
		if (!is_digit(digits.ptr[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, digits.ptr[i] - '0', &sum))
			return false;
	*value = sum;
	return digits.len > 0;
}

static inline bool span_to_hex(struct span digits, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < digits.len; i++) {
		unsigned digit = hex_values[(unsigned char)digits.ptr[i]];

		if (!digit || sum >> 60)
			return false;
		sum = sum * 16 + digit - 1;
	}
	*value = sum;
	return digits.len > 0;
}

/* Hex digits after `0x`. */
bool span_is_address(struct span word);
bool span_to_address(struct span word, uint64_t *address);

/* A number below 2^63, such as a pid, in decimal or as an address; else -1. */
int64_t span_to_id(struct span text);

/* Removes a mark and a decimal number from the end, as in `f+12`, and says whether they were there.
 * `number` may be NULL. */
bool span_strip_number(struct span *text, const char *mark, uint64_t *number);

#endif

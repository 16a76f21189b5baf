#include "formats/dumps/logs/prefix.h"

#include "common/io/lines.h"
#include "common/tables/hash.h"

/* Those of a line's prefix that are no times. */
struct numbers {
	struct span items[PREFIX_MOST_NUMBERS];
	size_t count;
	unsigned changed; /* A bit for each that differs from the prefix it was matched with. */
};

static bool is_in_name(char c)
{
	return is_word(c) || c == '-' || c == '.' || c == '/' || c == '[';
}

/* The T of `2024-05-01T12:00` starts no name. */
static bool is_in_number(char c)
{
	return is_digit(c) || c == '-' || c == '.' || c == ':' || c == ',' || c == 'T';
}

/* It may be padded. */
static struct span take_number(struct span *text)
{
	*text = span_trim_start(*text);
	return span_take(text, is_in_number);
}

static bool starts_with_number(struct span text)
{
	return span_leading(span_trim_start(text), is_digit);
}

/* `10:00:07`, `812.044` or the seconds since 1970; but not `0:` or `10.0.0.7:80`. */
static bool is_time(struct span number)
{
	size_t dots = 0;

	span_strip_suffix(&number, ":");
	for (size_t i = 0; i < number.len; i++)
		dots += number.ptr[i] == '.';
	return dots < 3 && (span_has(number, ':') || span_leading(number, is_digit) >= 10 ||
			    (dots == 1 && span_trailing(number, is_digit) >= 3));
}

/* Takes off the line what is the prefix but for its numbers. */
static bool match(struct span *line, struct span prefix, struct numbers *numbers)
{
	numbers->count = numbers->changed = 0;
	while (prefix.len && line->len) {
		if (starts_with_number(prefix) && starts_with_number(*line)) {
			struct span expected = take_number(&prefix), found = take_number(line);

			if (is_time(expected) || numbers->count == PREFIX_MOST_NUMBERS)
				continue;
			numbers->changed |= (unsigned)!span_equal(expected, found)
					    << numbers->count;
			numbers->items[numbers->count++] = found;
			continue;
		}

		size_t len = is_letter(prefix.ptr[0]) ? span_leading(prefix, is_in_name) : 1;

		if (len > line->len || memcmp(prefix.ptr, line->ptr, len) != 0)
			return false;
		prefix = span_from(prefix, len);
		*line = span_from(*line, len);
	}
	/* A line with nothing after its prefix has lost the blanks that end that. */
	return !span_trim(prefix).len;
}

static void note_value(struct prefix_number *number, struct span value)
{
	uint64_t hash = hash_bytes(value.ptr, value.len);

	if (hash == number->recent[number->changes % LOG_MOST_PROGRAMS])
		return;
	for (size_t i = 0; i < LOG_MOST_PROGRAMS; i++)
		number->is_id |= hash == number->recent[i];
	number->recent[++number->changes % LOG_MOST_PROGRAMS] = hash;
}

void prefixes_study(struct prefixes *prefixes, struct span line)
{
	struct numbers numbers;

	if (prefixes->model.len && match(&line, buffer_span(&prefixes->model), &numbers))
		for (size_t i = 0; i < numbers.count; i++)
			note_value(&prefixes->numbers[i], numbers.items[i]);
}

void prefixes_preview(struct prefixes *prefixes, struct span head)
{
	while (prefixes->model.len && head.len)
		prefixes_study(prefixes, line_tidy(span_split(&head, '\n')));
	/* These lines will be studied again, and must not then seem to come back. */
	for (size_t i = 0; i < PREFIX_MOST_NUMBERS; i++)
		prefixes->numbers[i] =
			(struct prefix_number){ .is_id = prefixes->numbers[i].is_id };
}

bool prefixes_strip(const struct prefixes *prefixes, struct span *line, struct span prefix)
{
	struct span rest = *line;
	struct numbers numbers;

	if (!match(&rest, prefix, &numbers))
		return false;
	for (size_t i = 0; i < numbers.count; i++)
		if (prefixes->numbers[i].is_id && numbers.changed >> i & 1)
			return false;
	*line = rest;
	return true;
}

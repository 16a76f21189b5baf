#include "common/base/utf8.h"

#define LONGEST_SEQUENCE 4

static bool is_continuation(char byte)
{
	return (byte & 0xC0) == 0x80;
}

/* The length of the sequence that opens the text, or 0 if it is not valid. */
static size_t decode_sequence(struct span text, uint32_t *code)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	unsigned char lead = (unsigned char)text.ptr[0];
	size_t len = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;

	if (lead < 0xC0 || lead >= 0xF8 || len > text.len)
		return 0;
	*code = lead & (0x7FU >> len);
	for (size_t i = 1; i < len; i++) {
		if (!is_continuation(text.ptr[i]))
			return 0;
		*code = *code << 6 | (text.ptr[i] & 0x3F);
	}

	bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;

	return *code < least[len] || *code > 0x10FFFF || surrogate ? 0 : len;
}

uint32_t utf8_take(struct span *text)
{
	uint32_t code = (unsigned char)text->ptr[0];
	size_t len = code < 0x80 ? 1 : decode_sequence(*text, &code);

	*text = span_from(*text, len ? len : 1);
	return len ? code : UTF8_REPLACEMENT;
}

uint32_t utf8_take_last(struct span *text)
{
	size_t len = 1;

	while (len < LONGEST_SEQUENCE && len < text->len &&
	       is_continuation(text->ptr[text->len - len]))
		len++;

	struct span last = span_from(*text, text->len - len);
	uint32_t code = utf8_take(&last);

	text->len -= last.len ? 1 : len;
	return last.len ? UTF8_REPLACEMENT : code;
}

void utf8_add(struct buffer *out, uint32_t code)
{
	static const unsigned char leads[] = { 0, 0xC0, 0xE0, 0xF0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	buffer_add_byte(out, (char)(leads[more] | code >> 6 * more));
	while (more--)
		buffer_add_byte(out, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

struct span utf8_head(struct span text, size_t count)
{
	struct span rest = text;

	for (; count > 0 && rest.len; count--)
		utf8_take(&rest);
	return span_before(text, text.len - rest.len);
}

struct span utf8_tail(struct span text, size_t count)
{
	struct span rest = text;

	for (; count > 0 && rest.len; count--)
		utf8_take_last(&rest);
	return span_from(text, rest.len);
}

bool utf8_is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
	       (code >= 0x2066 && code <= 0x2069);
}

void utf8_add_printable(struct buffer *out, struct span text)
{
	while (text.len) {
		struct span character = text;
		uint32_t code = utf8_take(&text);

		character.len -= text.len;
		if (code == UTF8_REPLACEMENT || utf8_is_control(code))
			character = SPAN(UTF8_REPLACEMENT_TEXT);
		buffer_add(out, character);
	}
}

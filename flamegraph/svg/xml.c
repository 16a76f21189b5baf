#include "flamegraph/svg/xml.h"

#include "common/base/utf8.h"

#define LONGEST_ESCAPE 6
#define STRETCH 1024 /* Bytes escaped for each reservation of room. */

/* Tabs and line ends are escaped too, since a parser would normalize them. */
static const struct {
	char text[LONGEST_ESCAPE + 1];
	uint8_t len;
} escapes[0x80] = {
	['&'] = { "&amp;", 5 },	 ['<'] = { "&lt;", 4 },	 ['>'] = { "&gt;", 4 },
	['"'] = { "&quot;", 6 }, ['\t'] = { "&#9;", 4 }, ['\n'] = { "&#10;", 5 },
	['\r'] = { "&#13;", 5 },
};

static bool xml_holds(uint64_t code)
{
	return code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && code < 0xD800) ||
	       (code >= 0xE000 && code <= 0xFFFD) || (code >= 0x10000 && code <= 0x10FFFF);
}

/* Adds what is ASCII and fit for XML at the start of the text, and returns its length. */
static size_t add_ascii(struct buffer *out, struct span text)
{
	char *end = buffer_reserve(out, text.len * LONGEST_ESCAPE);
	size_t at = 0;

	for (; at < text.len; at++) {
		unsigned char byte = (unsigned char)text.ptr[at];

		if (byte < COUNT_OF(escapes) && escapes[byte].len) {
			memcpy(end, escapes[byte].text, LONGEST_ESCAPE);
			end += escapes[byte].len;
		} else if (byte < COUNT_OF(escapes) && byte >= ' ') {
			*end++ = (char)byte;
		} else {
			break;
		}
	}
	out->len = (size_t)(end - out->ptr);
	return at;
}

/* Adds the first character, which add_ascii() would not, and returns its length. */
static size_t add_other(struct buffer *out, struct span text)
{
	struct span rest = text;
	uint32_t code = utf8_take(&rest);
	size_t len = text.len - rest.len;
	bool fit = code != UTF8_REPLACEMENT && xml_holds(code);

	buffer_add(out, fit ? span_before(text, len) : SPAN(UTF8_REPLACEMENT_TEXT));
	return len;
}

void xml_add_text(struct buffer *out, struct span text)
{
	while (text.len) {
		size_t done = add_ascii(out, span_before(text, lesser(text.len, STRETCH)));

		text = span_from(text, done ? done : add_other(out, text));
	}
}

/* Whether the text, which follows a "&", goes on as an entity that needs no declaration. */
static bool continues_entity(struct span text)
{
	struct span name = span_before(text, span_find(text, ';'));
	uint64_t code;

	if (name.len == text.len)
		return false;
	if (span_strip_prefix(&name, "#x"))
		return span_to_hex(name, &code) && xml_holds(code);
	if (span_strip_prefix(&name, "#"))
		return span_to_decimal(name, &code) && xml_holds(code);
	return span_is_among(name, "amp lt gt quot apos");
}

void xml_add_setting(struct buffer *out, struct span text)
{
	size_t end = span_find(text, '&');

	xml_add_text(out, span_before(text, end));
	while (end < text.len) {
		text = span_from(text, end + 1);
		end = span_find(text, '&');
		buffer_add_string(out, continues_entity(span_before(text, end)) ? "&" : "&amp;");
		xml_add_text(out, span_before(text, end));
	}
}

void xml_add_comment(struct buffer *out, struct span text)
{
	/* Two dashes may not meet in a comment. */
	for (size_t at; (at = span_search(text, "--")) < text.len; text = span_from(text, at + 2)) {
		xml_add_setting(out, span_before(text, at + 1));
		buffer_add_string(out, "&#45;");
	}
	xml_add_setting(out, text);
}

void xml_add_attribute(struct buffer *out, struct span name, struct span value)
{
	buffer_add_byte(out, ' ');
	buffer_add(out, name);
	buffer_add_string(out, "=\"");
	xml_add_setting(out, value);
	buffer_add_byte(out, '"');
}

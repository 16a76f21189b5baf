#include "flamegraph/color/css.h"

#include <stdio.h>

#include "common/base/utf8.h"

struct color css_rgb(const uint8_t channels[3])
{
	struct color color;

	snprintf(color.css, sizeof(color.css), "rgb(%d,%d,%d)", channels[0], channels[1],
		 channels[2]);
	return color;
}

bool css_channels(struct color color, uint8_t channels[3])
{
	struct span text = span_of(color.css);
	bool decimal = span_strip_prefix(&text, "rgb(") && span_strip_suffix(&text, ")");
	bool hex = span_strip_prefix(&text, "#") && (text.len == 3 || text.len == 6);
	size_t digits = text.len / 3;
	uint64_t level;

	for (size_t i = 0; i < 3; i++) {
		if (decimal && span_to_decimal(span_trim(span_split(&text, ',')), &level))
			channels[i] = level < UINT8_MAX ? (uint8_t)level : UINT8_MAX;
		else if (hex && span_to_hex(span_slice(text, i * digits, (i + 1) * digits), &level))
			channels[i] = (uint8_t)(digits == 1 ? 0x11 * level : level);
		else
			return false;
	}
	return true;
}

static bool is_in_arguments(char c)
{
	return is_digit(c) || c == ',' || c == '.' || c == '%' || c == '/' || c == ' ';
}

static bool is_color(struct span text)
{
	if (span_strip_prefix(&text, "#"))
		return span_all(text, is_hex) &&
		       (text.len == 3 || text.len == 4 || text.len == 6 || text.len == 8);
	if (span_strip_prefix(&text, "rgb") || span_strip_prefix(&text, "hsl")) {
		span_strip_prefix(&text, "a");
		return span_strip_prefix(&text, "(") && span_strip_suffix(&text, ")") &&
		       span_all(text, is_in_arguments);
	}
	/* No colour's name is all hex digits: that is a code without its "#". */
	return span_all(text, is_letter) && !span_all(text, is_hex);
}

bool css_parse_color(struct span text, struct color *color)
{
	if (text.len >= sizeof(color->css) || !is_color(text))
		return false;
	memcpy(color->css, text.ptr, text.len);
	color->css[text.len] = '\0';
	return true;
}

static bool is_in_plain_font(char c)
{
	return is_letter(c) || c == ' ' || c == '-';
}

static void add_font(struct buffer *out, struct span font)
{
	/* In quotes, "monospace" would be a font's name and not the generic family. */
	if (is_letter(font.ptr[0]) && span_all(font, is_in_plain_font)) {
		buffer_add(out, font);
		return;
	}
	buffer_add_byte(out, '"');
	while (font.len) {
		char c = font.ptr[0];
		uint32_t code = utf8_take(&font);

		if (is_in_plain_font(c) || is_digit(c))
			buffer_add_byte(out, c);
		else
			buffer_printf(out, "\\%06x ", code);
	}
	buffer_add_byte(out, '"');
}

static struct span unquote(struct span text)
{
	bool quoted = text.len >= 2 && (text.ptr[0] == '"' || text.ptr[0] == '\'') &&
		      text.ptr[text.len - 1] == text.ptr[0];

	return quoted ? span_slice(text, 1, text.len - 1) : text;
}

void css_add_fonts(struct buffer *out, const char *list)
{
	for (struct span rest = span_of(list); rest.len;) {
		struct span font = unquote(span_trim(span_split(&rest, ',')));

		if (font.len) {
			add_font(out, font);
			buffer_add_string(out, ", ");
		}
	}
	buffer_add_string(out, "sans-serif");
}

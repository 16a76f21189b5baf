/* utf8.h - reads names as characters. They are bytes, and need not be valid UTF-8:
 * a byte that belongs to no valid sequence counts as one character, U+FFFD. */
#ifndef COMMON_BASE_UTF8_H
#define COMMON_BASE_UTF8_H

#include "common/base/buffer.h"

#define UTF8_REPLACEMENT 0xFFFD
#define UTF8_REPLACEMENT_TEXT "\xEF\xBF\xBD"

/* Both take one character off a text that is not empty, and return its code point. */
uint32_t utf8_take(struct span *text);
uint32_t utf8_take_last(struct span *text);

void utf8_add(struct buffer *out, uint32_t code);

/* The first and the last `count` characters, or all if there are no more. */
struct span utf8_head(struct span text, size_t count);
struct span utf8_tail(struct span text, size_t count);

/* Whether a character could steer a terminal, break a line or turn the text after it round. */
bool utf8_is_control(uint32_t code);

/* Adds the text as valid UTF-8, with U+FFFD for each such character. */
void utf8_add_printable(struct buffer *out, struct span text);

#endif

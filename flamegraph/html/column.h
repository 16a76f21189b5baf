/* column.h - the pieces that a page's data is made of, which viewer/profile/reader.js reads.
 *
 * A number is LEB128: seven bits a byte, the lowest first. A signed one is doubled, and is one less
 * than its double's size if negative. A text is its length, then its bytes. Lines are a text in
 * which a newline ends each. Like is stored with like, which is what lets deflate shrink it. */
#ifndef FLAMEGRAPH_HTML_COLUMN_H
#define FLAMEGRAPH_HTML_COLUMN_H

#include "common/base/buffer.h"
#include "common/model/weight.h"

static inline void column_add_number(struct buffer *out, weight_t number)
{
	for (; number >= 0x80; number >>= 7)
		buffer_add_byte(out, (char)(number | 0x80));
	buffer_add_byte(out, (char)number);
}

static inline void column_add_signed(struct buffer *out, int64_t number)
{
	column_add_number(out, (uint64_t)(number < 0 ? -2 * number - 1 : 2 * number));
}

void column_add_line(struct buffer *lines, struct span line);

/* Each releases what it adds. */
void column_move(struct buffer *out, struct buffer *from);
void column_move_text(struct buffer *out, struct buffer *from);

/* A zlib stream, the same on any number of threads. From `noise_from` on, the bytes are taken for
 * measurements, in which a longer search for repeats finds little. The caller
 * releases the result. */
struct buffer column_deflate(struct span bytes, size_t noise_from, unsigned threads);

/* The ids from 0 to count - 1 in the byte order of their texts. The caller frees it. */
uint32_t *column_order_texts(const struct span *texts, size_t count);

#endif

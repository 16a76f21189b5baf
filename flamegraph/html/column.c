#include "flamegraph/html/column.h"

#include <zlib.h>

#include "common/base/alloc.h"

/* Higher levels take several times as long, to save a few percent. */
#define DEFLATE_LEVEL 4

void column_add_line(struct buffer *lines, struct span line)
{
	buffer_add_replacing(lines, line, '\n', ' ');
	buffer_add_byte(lines, '\n');
}

void column_move(struct buffer *out, struct buffer *from)
{
	buffer_add(out, buffer_span(from));
	buffer_release(from);
}

void column_move_text(struct buffer *out, struct buffer *from)
{
	column_add_number(out, from->len);
	column_move(out, from);
}

struct buffer column_deflate(struct span bytes)
{
	struct buffer deflated = { 0 };
	uLongf size = compressBound(bytes.len);
	Bytef *room = (Bytef *)buffer_reserve(&deflated, size);

	if (compress2(room, &size, (const Bytef *)bytes.ptr, bytes.len, DEFLATE_LEVEL) != Z_OK)
		alloc_failed();
	deflated.len = size;
	return deflated;
}

static int by_text(const void *a, const void *b, void *context)
{
	const struct span *texts = context;

	return span_compare(texts[*(const uint32_t *)a], texts[*(const uint32_t *)b]);
}

uint32_t *column_order_texts(const struct span *texts, size_t count)
{
	uint32_t *ids = alloc_zeroed(count + 1, sizeof(*ids));

	for (uint32_t id = 0; id < count; id++)
		ids[id] = id;
	qsort_r(ids, count, sizeof(*ids), by_text, (void *)texts);
	return ids;
}

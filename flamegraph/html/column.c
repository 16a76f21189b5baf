#include "flamegraph/html/column.h"

#include <zlib.h>

#include "common/base/workers.h"
#include "common/io/unpack/isal.h"

/* Higher levels take several times as long, to save a few percent. */
#define DEFLATE_LEVEL 4
#define ZLIB_HEADER "\x78\x5e"
#define BLOCK_SIZE ((size_t)128 << 10)
#define FLUSH_ROOM 16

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

struct deflation {
	struct span bytes;
	size_t noise_from;
	struct buffer *blocks;
};

/* Each block ends on a whole byte, so that they can be joined. */
static void deflate_block(void *context, size_t index)
{
	const struct deflation *job = context;
	size_t start = index * BLOCK_SIZE, end = lesser(start + BLOCK_SIZE, job->bytes.len);
	size_t window = lesser(start, (size_t)1 << MAX_WBITS);
	bool is_noise = start >= job->noise_from, is_last = end == job->bytes.len;
	const Bytef *bytes = (const Bytef *)job->bytes.ptr;
	z_stream stream = { .next_in = (Bytef *)bytes + start,
			    .avail_in = (uInt)(end - start),
			    .avail_out = (uInt)compressBound(end - start) + FLUSH_ROOM };

	stream.next_out = (Bytef *)buffer_reserve(&job->blocks[index], stream.avail_out);
	if (!is_noise || !isal_pack(&stream, is_last)) {
		if (deflateInit2(&stream, is_noise ? Z_BEST_SPEED : DEFLATE_LEVEL, Z_DEFLATED,
				 -MAX_WBITS, MAX_MEM_LEVEL - 1, Z_DEFAULT_STRATEGY) != Z_OK)
			alloc_failed();
		if (window && !is_noise)
			deflateSetDictionary(&stream, bytes + start - window, (uInt)window);
		deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
		deflateEnd(&stream);
	}
	job->blocks[index].len = stream.total_out;
}

struct buffer column_deflate(struct span bytes, size_t noise_from, unsigned threads)
{
	size_t count = bytes.len ? (bytes.len - 1) / BLOCK_SIZE + 1 : 1;
	struct deflation job = { bytes, noise_from, alloc_zeroed(count, sizeof(*job.blocks)) };
	uLong checksum = adler32_z(1, (const Bytef *)bytes.ptr, bytes.len);
	struct buffer deflated = { 0 };

	workers_run(workers_count(threads), count, deflate_block, &job);
	buffer_add(&deflated, SPAN(ZLIB_HEADER));
	for (size_t i = 0; i < count; i++)
		column_move(&deflated, &job.blocks[i]);
	for (int shift = 24; shift >= 0; shift -= 8)
		buffer_add_byte(&deflated, (char)(checksum >> shift));
	free(job.blocks);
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

#include "common/io/unpack/gunzip.h"

#include "common/base/alloc.h"
#include "common/io/unpack/isal.h"

#define GZIP_ONLY (MAX_WBITS + 16)
#define AT_A_BLOCK 128 /* In data_type, when Z_BLOCK has stopped zlib before one. */

/* zlib reads every header, since ISA-L 2.30 cannot take one in pieces. */
struct gunzip {
	z_stream stream;
	struct inflate_state *isal; /* NULL leaves the bodies to zlib too. */
	enum { BETWEEN_MEMBERS, IN_HEADER, IN_BODY } place;
	bool has_member;
	const char *damage;
};

void *gunzip_new(enum gunzip_library library)
{
	struct gunzip *gunzip = alloc_zeroed(1, sizeof(*gunzip));

	if (inflateInit2(&gunzip->stream, GZIP_ONLY) != Z_OK)
		alloc_failed();
	gunzip->isal = library == GUNZIP_FASTEST ? isal_new() : NULL;
	return gunzip;
}

static void *open_stream(void)
{
	return gunzip_new(GUNZIP_FASTEST);
}

static void close_stream(void *context)
{
	struct gunzip *gunzip = context;

	inflateEnd(&gunzip->stream);
	free(gunzip->isal);
	free(gunzip);
}

static int read_header(struct gunzip *gunzip)
{
	int status = inflate(&gunzip->stream, Z_BLOCK);

	gunzip->place = gunzip->stream.data_type & AT_A_BLOCK ? IN_BODY : IN_HEADER;
	if (gunzip->place == IN_BODY && gunzip->isal)
		isal_begin(gunzip->isal);
	return status;
}

static int read_body(struct gunzip *gunzip)
{
	int status = gunzip->isal ? isal_continue(gunzip->isal, &gunzip->stream) :
				    inflate(&gunzip->stream, Z_NO_FLUSH);

	if (status == Z_STREAM_END) {
		inflateReset(&gunzip->stream);
		gunzip->place = BETWEEN_MEMBERS;
		gunzip->has_member = true;
	}
	return status;
}

/* The libraries notice a damaged body at different points, so their words for it differ. */
static const char *damage_at(const struct gunzip *gunzip)
{
	if (gunzip->place == IN_BODY)
		return "is corrupt (its contents are damaged)";
	return gunzip->has_member ? "is corrupt (what follows its end is not gzip)" :
				    "is corrupt (its header is damaged)";
}

static const char *unpack(void *context, struct span *packed, char *room, size_t size,
			  size_t *filled)
{
	struct gunzip *gunzip = context;
	z_stream *stream = &gunzip->stream;

	/* A body may have more to give after it has taken its last byte. */
	while (!gunzip->damage && *filled < size && (packed->len || gunzip->place == IN_BODY)) {
		stream->next_in = (Bytef *)packed->ptr;
		stream->avail_in = (uInt)lesser(packed->len, INT32_MAX);
		stream->next_out = (Bytef *)room + *filled;
		stream->avail_out = (uInt)lesser(size - *filled, INT32_MAX);

		int status = gunzip->place == IN_BODY ? read_body(gunzip) : read_header(gunzip);

		*packed = span_from(*packed, (size_t)((const char *)stream->next_in - packed->ptr));
		*filled = (size_t)((char *)stream->next_out - room);
		if (status == Z_MEM_ERROR)
			alloc_failed();
		if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
			gunzip->damage = damage_at(gunzip);
		if (packed->len == 0 && stream->avail_out)
			break;
	}
	return gunzip->damage;
}

static bool is_whole(void *context)
{
	return ((struct gunzip *)context)->place == BETWEEN_MEMBERS;
}

const struct unpacker gzip_unpacker = {
	"gzip", "zcat", open_stream, close_stream, unpack, is_whole
};

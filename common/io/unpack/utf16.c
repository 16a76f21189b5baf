#include <errno.h>
#include <iconv.h>

#include "common/io/unpack/unpacker.h"

/* iconv() gives only whole characters, but a reader's room may end within one. */
struct utf16 {
	iconv_t converter;
	struct span ready; /* What is left of `bytes`. */
	char bytes[16 << 10];
};

static void *open_stream(void)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if ((intptr_t)converter == -1)
		return NULL;

	struct utf16 *utf16 = alloc_zeroed(1, sizeof(*utf16));

	utf16->converter = converter;
	return utf16;
}

static void close_stream(void *stream)
{
	iconv_close(((struct utf16 *)stream)->converter);
	free(stream);
}

static const char *unpack(void *stream, struct span *packed, char *room, size_t size,
			  size_t *filled)
{
	struct utf16 *utf16 = stream;

	while (*filled < size) {
		if (!utf16->ready.len) {
			char *end = utf16->bytes;
			size_t left = sizeof(utf16->bytes);
			bool is_bad = iconv(utf16->converter, (char **)&packed->ptr, &packed->len,
					    &end, &left) == (size_t)-1 &&
				      errno == EILSEQ;

			utf16->ready = (struct span){ utf16->bytes, sizeof(utf16->bytes) - left };
			if (!utf16->ready.len)
				return is_bad ? "is corrupt (it has half of a surrogate pair)" :
						NULL;
		}

		size_t count = lesser(utf16->ready.len, size - *filled);

		memcpy(room + *filled, utf16->ready.ptr, count);
		utf16->ready = span_from(utf16->ready, count);
		*filled += count;
	}
	return NULL;
}

static bool is_whole(void *stream)
{
	return true;
}

const struct unpacker utf16_unpacker = {
	"UTF-16", "iconv -f UTF-16 -t UTF-8", open_stream, close_stream, unpack, is_whole,
};

#include "common/io/unpack/unpacker.h"

#include "common/base/limits.h"

#define PIECE ((size_t)64 << 10)

static const struct {
	const char *magic;
	const struct unpacker *unpacker;
} compressions[] = {
	{ "\x1f\x8b", &gzip_unpacker },
	{ "\x28\xb5\x2f\xfd", &zstd_unpacker },
	{ "\x50\x2a\x4d\x18", &zstd_unpacker }, /* pzstd starts with a frame to be skipped. */
	{ "\xfd\x37zXZ", &xz_unpacker },
};

const struct unpacker *unpacker_for_compression(struct span head)
{
	for (size_t i = 0; i < COUNT_OF(compressions); i++)
		if (span_starts(head, compressions[i].magic))
			return compressions[i].unpacker;
	return NULL;
}

const struct unpacker *unpacker_for_encoding(struct span head)
{
	return span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff") ? &utf16_unpacker :
										NULL;
}

bool unpacker_take_all(const struct unpacker *unpacker, struct span packed, struct buffer *bytes)
{
	void *stream = unpacker->open();
	bool ok = true;

	if (!stream)
		return false;
	for (size_t filled = PIECE; ok && filled == PIECE; bytes->len += filled) {
		filled = 0;
		ok = bytes->len <= LIMIT_TEXT &&
		     !unpacker->unpack(stream, &packed, buffer_reserve(bytes, PIECE), PIECE,
				       &filled);
	}
	ok = ok && unpacker->is_whole(stream);
	unpacker->close(stream);
	return ok;
}

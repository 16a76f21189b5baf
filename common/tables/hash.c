#include "common/tables/hash.h"

#include <errno.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/error.h"

static unsigned char secret[XXH3_SECRET_DEFAULT_SIZE];

__attribute__((constructor)) static void draw_secret(void)
{
	if (getentropy(secret, sizeof(secret)) != 0)
		die("cannot seed the hash tables (%s)", strerror(errno));
}

/* Flattening turns xxHash's layers of calls into straight code for a secret of known size. */
__attribute__((flatten)) uint64_t hash_bytes(const void *bytes, size_t len)
{
	return XXH3_64bits_withSecret(bytes, len, secret, sizeof(secret));
}

__attribute__((flatten)) struct fingerprint fingerprint_of(struct span text)
{
	XXH128_hash_t hash = XXH3_128bits_withSecret(text.ptr, text.len, secret, sizeof(secret));

	return (struct fingerprint){ hash.high64, (uint32_t)hash.low64 };
}

#include "common/base/span.h"

#define SHORT_TEXT 256 /* memmem() first fills a table, which takes longer than searching this. */

size_t span_search(struct span text, const char *needle)
{
	size_t len = strlen(needle);

	if (text.len > SHORT_TEXT || len == 0) {
		const char *hit = memmem(text.ptr, text.len, needle, len);

		return hit ? (size_t)(hit - text.ptr) : text.len;
	}
	for (size_t at = 0; (at += span_find(span_from(text, at), *needle)) + len <= text.len; at++)
		if (text.ptr[at + len - 1] == needle[len - 1] &&
		    memcmp(text.ptr + at, needle, len) == 0)
			return at;
	return text.len;
}

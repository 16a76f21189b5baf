/* json.h - parses JSON as it arrives, in pieces of any size. Values may follow one another, and
 * strings need not be UTF-8. yajl is dormant upstream, so no other file knows of it. */
#ifndef COMMON_IO_JSON_H
#define COMMON_IO_JSON_H

#include "common/base/buffer.h"

enum json_token { JSON_KEY, JSON_STRING, JSON_NUMBER, JSON_LITERAL, JSON_OPEN, JSON_CLOSE };

/* The text is the token's own, without quotes and escapes, and is gone after the call.
 * Returning false stops the parser. */
typedef bool json_handler(void *context, enum json_token token, struct span text);

struct json *json_new(json_handler *handle, void *context);
void json_free(struct json *json); /* Accepts NULL. */

/* Fails if the text is malformed or the handler stopped it. The parser is then of no more use. */
bool json_feed(struct json *json, struct span text);

/* After a failure: how many bytes of the last text were taken. */
size_t json_stopped_at(const struct json *json);

/* Sets `text` to what stands between a string's quotes, without the escapes. */
bool json_unescape(struct span body, struct buffer *text);

/* Writes a string, with its quotes. A byte that is not UTF-8 becomes U+FFFD; or, with
 * `keeps_bytes`, one of U+DC80 to U+DCFF, which strict parsers refuse but ours turns back. */
void json_add_string(struct buffer *out, struct span text, bool keeps_bytes);

#endif

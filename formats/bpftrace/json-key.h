/* json-key.h - undoes what bpftrace does to a key when it writes JSON. */
#ifndef FORMATS_BPFTRACE_JSON_KEY_H
#define FORMATS_BPFTRACE_JSON_KEY_H

#include "common/base/buffer.h"

/* Starts zeroed, and serves for the keys of one file. */
struct json_keys {
	bool escaped_twice;
	struct buffer unescaped, repaired;
};

/* Takes a key as a JSON parser gives it. The result is valid until the next call. */
struct span json_keys_restore(struct json_keys *keys, struct span key);

void json_keys_release(struct json_keys *keys);

#endif

#include "formats/bpftrace/json-key.h"

#include "common/io/json.h"

/* bpftrace 0.22 and 0.23 escape a key twice, so a stack in it has `\n` at both ends. */
static bool has_escaped_stack(struct span key)
{
	span_split_at(&key, "\\n");
	return span_contains(key, "\\n");
}

/* The strings of a nested tuple have bare quotes around them, which must be escaped first. */
static struct span unescape(struct span key, struct buffer *unescaped)
{
	struct buffer body = { 0 };
	bool escaped = false;

	for (size_t i = 0; i < key.len; i++) {
		if (key.ptr[i] == '"' && !escaped)
			buffer_add_byte(&body, '\\');
		buffer_add_byte(&body, key.ptr[i]);
		escaped = !escaped && key.ptr[i] == '\\';
	}
	if (json_unescape(buffer_span(&body), unescaped) && unescaped->len)
		key = buffer_span(unescaped);
	buffer_release(&body);
	return key;
}

/* bpftrace writes the byte 0xc3 as \uffffffc3, which any parser takes for U+FFFF and `ffc3`. */
static struct span repair_bytes(struct span key, struct buffer *repaired)
{
	static const char damage[] = "\xef\xbf\xbf"
				     "ff";

	if (!span_has(key, damage[0]))
		return key;
	repaired->len = 0;
	while (key.len) {
		struct span sound = span_until(key, damage);
		uint64_t byte;

		buffer_add(repaired, sound);
		key = span_from(key, sound.len);
		if (!span_strip_prefix(&key, damage))
			break;
		if (key.len >= 2 && span_to_hex(span_before(key, 2), &byte)) {
			buffer_add_byte(repaired, (char)byte);
			key = span_from(key, 2);
		} else {
			buffer_add_string(repaired, damage);
		}
	}
	return buffer_span(repaired);
}

struct span json_keys_restore(struct json_keys *keys, struct span key)
{
	if (span_has(key, '\\')) {
		keys->escaped_twice = !span_has(key, '\n') &&
				      (keys->escaped_twice || has_escaped_stack(key));
		if (keys->escaped_twice)
			key = unescape(key, &keys->unescaped);
	}
	return repair_bytes(key, &keys->repaired);
}

void json_keys_release(struct json_keys *keys)
{
	buffer_release(&keys->unescaped);
	buffer_release(&keys->repaired);
}

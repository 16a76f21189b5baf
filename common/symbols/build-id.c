#include "common/symbols/build-id.h"

#include <elf.h>

struct build_id build_id_of(struct span bytes)
{
	struct build_id id = { .len = bytes.len < BUILD_ID_MAX ? (uint8_t)bytes.len :
								 BUILD_ID_MAX };

	memcpy(id.bytes, bytes.ptr, id.len);
	return id;
}

static uint64_t padded(uint64_t size)
{
	return (size + 3) / 4 * 4;
}

struct build_id build_id_in_notes(struct span notes)
{
	Elf64_Nhdr note;

	while (notes.len >= sizeof(note)) {
		memcpy(&note, notes.ptr, sizeof(note));
		uint64_t value = sizeof(note) + padded(note.n_namesz);
		uint64_t end = value + padded(note.n_descsz);

		if (end > notes.len)
			break;
		if (note.n_type == NT_GNU_BUILD_ID &&
		    span_equal(span_slice(notes, sizeof(note), value), SPAN("GNU\0")))
			return build_id_of(span_slice(notes, value, value + note.n_descsz));
		notes = span_from(notes, end);
	}
	return (struct build_id){ 0 };
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, BUILD_ID_MAX) == 0;
}

void build_id_add_digits(struct buffer *text, const struct build_id *id)
{
	for (size_t i = 0; i < 2 * (size_t)id->len; i++)
		buffer_add_byte(text,
				"0123456789abcdef"[id->bytes[i / 2] >> (i % 2 ? 0 : 4) & 0xF]);
}

struct build_id build_id_in_digits(struct span digits)
{
	struct build_id id = { 0 };
	uint64_t byte;

	for (; digits.len >= 2 && id.len < BUILD_ID_MAX; digits = span_from(digits, 2)) {
		if (!span_to_hex(span_before(digits, 2), &byte))
			return (struct build_id){ 0 };
		id.bytes[id.len++] = (uint8_t)byte;
	}
	return id;
}

void build_id_add_path(struct buffer *path, const struct build_id *id)
{
	buffer_printf(path, "/.build-id/%02x/", id->bytes[0]);
	for (size_t i = 1; i < id->len; i++)
		buffer_printf(path, "%02x", id->bytes[i]);
}

void build_id_add_cache_path(struct buffer *path, const struct build_id *id, const char *symfs,
			     const char *file)
{
	const char *home = symfs ? symfs : getenv("HOME");

	buffer_printf(path, "%s/.debug", home ? home : ".");
	build_id_add_path(path, id);
	buffer_printf(path, "/%s", file);
}

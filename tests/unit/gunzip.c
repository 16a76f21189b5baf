/* Every test runs under both libraries. In a build without ISA-L, both are zlib. */
#include "tests/unit/unit.h"

#include <zlib.h>

#include "common/base/buffer.h"
#include "common/io/unpack/gunzip.h"
#include "common/io/unpack/isal.h"

#define WHOLE "whole"
#define CUT "cut"
#define TRAILER_SIZE 8

static struct buffer some_text(size_t lines)
{
	struct buffer text = { 0 };
	uint64_t random = lines;

	while (lines--)
		buffer_printf(&text, "main;work;step_%u 1\n", random_below(&random, 500));
	return text;
}

/* With a name and a checksum in its header. Returns the size of that. */
static size_t add_member(struct buffer *packed, struct span text, int level)
{
	gz_header header = { .name = (Bytef *)"capture", .hcrc = 1 };
	z_stream stream = { .next_in = (Bytef *)text.ptr, .avail_in = (uInt)text.len };

	assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
	deflateSetHeader(&stream, &header);
	stream.avail_out = (uInt)deflateBound(&stream, text.len) + 64;
	stream.next_out = (Bytef *)buffer_reserve(packed, stream.avail_out);
	assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
	packed->len += stream.total_out;
	deflateEnd(&stream);
	return 10 + sizeof("capture") + 2;
}

/* Offers so many bytes and so much room at a time. Returns WHOLE, CUT or the damage. */
static const char *unpack(enum gunzip_library library, struct span packed, size_t piece_size,
			  size_t room, struct buffer *text)
{
	void *gunzip = gunzip_new(library);
	const char *verdict = NULL;

	for (text->len = 0; packed.len && !verdict;) {
		struct span piece = span_before(packed, lesser(piece_size, packed.len));

		packed = span_from(packed, piece.len);
		for (size_t got = room; got == room && !verdict; text->len += got) {
			got = 0;
			verdict = gzip_unpacker.unpack(gunzip, &piece, buffer_reserve(text, room),
						       room, &got);
		}
	}
	verdict = verdict ? verdict : gzip_unpacker.is_whole(gunzip) ? WHOLE : CUT;
	gzip_unpacker.close(gunzip);
	return verdict;
}

static void assert_both(struct span packed, const char *verdict)
{
	struct buffer text = { 0 };

	assert_string_equal(unpack(GUNZIP_ZLIB, packed, 4096, 4096, &text), verdict);
	assert_string_equal(unpack(GUNZIP_FASTEST, packed, 4096, 4096, &text), verdict);
	buffer_release(&text);
}

static void isal_loads_where_it_was_built_in(void **state)
{
	const char *absent = getenv("ABSENT_LIBRARIES");

	if (!absent)
		skip();

	struct inflate_state *isal = isal_new();

	assert_int_equal(isal == NULL, absent && strstr(absent, "ISAL"));
	free(isal);
}

static void members_come_whole_in_pieces_of_any_size(void **state)
{
	static const size_t sizes[] = { 1, 7, 4096, 1 << 20 };
	struct buffer text = some_text(8000), packed = { 0 }, unpacked = { 0 };
	struct span all = buffer_span(&text);

	add_member(&packed, span_before(all, 100), 0);
	add_member(&packed, SPAN(""), 6);
	add_member(&packed, span_slice(all, 100, all.len - 9), 6);
	add_member(&packed, span_from(all, all.len - 9), 1);
	for (enum gunzip_library library = GUNZIP_FASTEST; library <= GUNZIP_ZLIB; library++) {
		for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
			assert_string_equal(unpack(library, buffer_span(&packed),
						   sizes[i / COUNT_OF(sizes)],
						   sizes[i % COUNT_OF(sizes)], &unpacked),
					    WHOLE);
			assert_true(span_equal(buffer_span(&unpacked), all));
		}
	}
	buffer_release(&text);
	buffer_release(&packed);
	buffer_release(&unpacked);
}

static void a_cut_anywhere_is_a_cut(void **state)
{
	struct buffer text = some_text(200), packed = { 0 };

	add_member(&packed, buffer_span(&text), 6);

	size_t first = packed.len;

	add_member(&packed, buffer_span(&text), 6);
	for (size_t len = 1; len < packed.len; len++)
		assert_both(span_before(buffer_span(&packed), len), len == first ? WHOLE : CUT);
	buffer_release(&text);
	buffer_release(&packed);
}

static void damage_is_told_in_the_same_words(void **state)
{
	struct buffer text = some_text(200), packed = { 0 };
	size_t header = add_member(&packed, buffer_span(&text), 6);
	const struct {
		size_t at;
		const char *verdict;
	} faults[] = {
		{ 2, "is corrupt (its header is damaged)" },
		{ header - 1, "is corrupt (its header is damaged)" },
		{ header, "is corrupt (its contents are damaged)" },
		{ packed.len - TRAILER_SIZE, "is corrupt (its contents are damaged)" },
		{ packed.len - 1, "is corrupt (its contents are damaged)" },
	};

	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		packed.ptr[faults[i].at] ^= 2;
		assert_both(buffer_span(&packed), faults[i].verdict);
		packed.ptr[faults[i].at] ^= 2;
	}
	buffer_add_string(&packed, "plain text");
	assert_both(buffer_span(&packed), "is corrupt (what follows its end is not gzip)");
	buffer_release(&text);
	buffer_release(&packed);
}

static void no_changed_bit_gives_other_text_in_silence(void **state)
{
	struct buffer text = some_text(100), packed = { 0 }, unpacked = { 0 };

	add_member(&packed, buffer_span(&text), 6);
	for (size_t bit = 0; bit < 8 * packed.len; bit++) {
		((unsigned char *)packed.ptr)[bit / 8] ^= 1 << bit % 8;
		for (enum gunzip_library which = GUNZIP_FASTEST; which <= GUNZIP_ZLIB; which++)
			if (!strcmp(unpack(which, buffer_span(&packed), 99, 4096, &unpacked),
				    WHOLE))
				assert_true(span_equal(buffer_span(&unpacked), buffer_span(&text)));
		((unsigned char *)packed.ptr)[bit / 8] ^= 1 << bit % 8;
	}
	buffer_release(&text);
	buffer_release(&packed);
	buffer_release(&unpacked);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(isal_loads_where_it_was_built_in),
		cmocka_unit_test(members_come_whole_in_pieces_of_any_size),
		cmocka_unit_test(a_cut_anywhere_is_a_cut),
		cmocka_unit_test(damage_is_told_in_the_same_words),
		cmocka_unit_test(no_changed_bit_gives_other_text_in_silence),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

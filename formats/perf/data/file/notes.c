#include "formats/perf/data/file/notes.h"

#include <inttypes.h>

#include "common/io/cursor.h"
#include "formats/perf/data/file/writer.h"

#define FIRST_WORD "flamekit-record"

#define MEMBER(name) offsetof(struct notes, name)

/* Stored files hold these words. One that is not known is passed over. */
static const struct note {
	const char *word;
	enum { FLAG, NUMBER, TEXT } kind; /* The last two have a value after the word. */
	size_t offset;
} known[] = {
	{ "builtin", FLAG, MEMBER(is_builtin) },
	{ "samples", FLAG, MEMBER(reading.samples) },
	{ "off-cpu", FLAG, MEMBER(reading.off_cpu) },
	{ "hot-cold", FLAG, MEMBER(reading.hot_cold) },
	{ "leaks", FLAG, MEMBER(reading.leaks) },
	{ "latency", FLAG, MEMBER(reading.latency) },
	{ "wakers", FLAG, MEMBER(reading.wakers) },
	{ "peak", FLAG, MEMBER(reading.peak) },
	{ "kmem", FLAG, MEMBER(reading.is_kmem) },
	{ "slower-than=", NUMBER, MEMBER(reading.slower_than) },
	{ "unit=", TEXT, MEMBER(reading.unit) },
	{ "until=", NUMBER, MEMBER(reading.until) },
	{ "weight=", TEXT, MEMBER(reading.weight) },
};

/* Leaves the word empty if there is nothing to say. */
static void spell(struct buffer *word, const struct note *note, const void *value)
{
	word->len = 0;
	if (note->kind == FLAG && *(const bool *)value)
		buffer_add_string(word, note->word);
	if (note->kind == NUMBER)
		buffer_printf(word, "%s%020" PRIu64, note->word, *(const uint64_t *)value);
	if (note->kind == TEXT && *(const char *const *)value)
		buffer_printf(word, "%s%.4096s", note->word, *(const char *const *)value);
}

void notes_add_start(struct buffer *out, const struct notes *notes)
{
	struct buffer word = { 0 };

	buffer_add_string(out, RECORDING_MAGIC);
	record_add_u64(out, STREAMED_HEADER_SIZE);

	size_t start = record_begin(out, RECORD_FEATURE, 0);

	record_add_u64(out, FEATURE_CMDLINE);
	record_add_u32(out, 1 + COUNT_OF(known));
	record_add_string(out, SPAN(FIRST_WORD));
	for (size_t i = 0; i < COUNT_OF(known); i++) {
		spell(&word, &known[i], (const char *)notes + known[i].offset);
		record_add_string(out, buffer_span(&word));
	}
	buffer_add(out, (struct span){ (char[STREAMED_HEADER_SIZE]){ 0 }, STREAMED_HEADER_SIZE });
	record_finish(out, start);
	buffer_release(&word);
}

static void take_note(struct notes *notes, struct span padded)
{
	for (size_t i = 0; i < COUNT_OF(known) && span_has(padded, '\0'); i++) {
		struct span rest = unpadded(padded);
		void *value = (char *)notes + known[i].offset;

		if (!span_strip_prefix(&rest, known[i].word))
			continue;
		if (known[i].kind == FLAG && !rest.len)
			*(bool *)value = true;
		if (known[i].kind == NUMBER)
			span_to_decimal(rest, value);
		if (known[i].kind == TEXT)
			*(const char **)value = rest.ptr;
	}
}

bool notes_read(struct span head, struct notes *notes)
{
	struct cursor cursor = cursor_over(head);
	struct perf_event_header header;

	*notes = (struct notes){ 0 };
	take_bytes(&cursor, STREAMED_HEADER_SIZE);
	take_into(&cursor, &header, sizeof(header));
	if (!span_starts(head, RECORDING_MAGIC) || header.type != RECORD_FEATURE ||
	    take_u64(&cursor) != FEATURE_CMDLINE)
		return false;

	uint32_t count = take_u32(&cursor);

	if (!span_is(take_string(&cursor), FIRST_WORD))
		return false;
	for (; count > 1 && !cursor.overrun; count--)
		take_note(notes, take_bytes(&cursor, take_u32(&cursor)));
	return true;
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

bool notes_weigh_alike(const struct perf_options *a, const struct perf_options *b)
{
	return a->samples == b->samples && a->off_cpu == b->off_cpu && a->hot_cold == b->hot_cold &&
	       a->leaks == b->leaks && a->wakers == b->wakers && a->peak == b->peak &&
	       a->latency == b->latency && a->slower_than == b->slower_than &&
	       same_text(a->weight, b->weight);
}

void notes_apply(const struct perf_options *noted, struct perf_options *options,
		 struct arena *memory)
{
	const struct notes notes = { .reading = *noted };
	struct notes result = { .reading = *options };

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		const void *from = (const char *)&notes + known[i].offset;
		void *to = (char *)&result + known[i].offset;
		const char *text = known[i].kind == TEXT ? *(const char *const *)from : NULL;

		if (text)
			*(const char **)to =
				arena_copy(memory, (struct span){ text, strlen(text) + 1 }).ptr;
		else if (known[i].kind != TEXT)
			memcpy(to, from, known[i].kind == FLAG ? sizeof(bool) : sizeof(uint64_t));
	}
	*options = result.reading;
	options->has_switches = options->off_cpu;
	options->is_by_record = true;
}

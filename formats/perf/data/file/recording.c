#include "formats/perf/data/file/recording.h"

#include <elf.h>
#include <sys/utsname.h>

#include "common/base/limits.h"
#include "formats/perf/data/file/notes.h"

#define MAGIC_OLD "PERFFILE" /* Before perf 3.4. */
#define MAGIC_SWAPPED "2ELIFREP"

#define BUILD_ID_HAS_SIZE (1U << 15) /* In a record's misc. */
#define FEATURES 256

struct extent {
	uint64_t offset, size;
};

struct file_header {
	char magic[8];
	uint64_t size, attr_size;
	struct extent attrs, data, event_types;
	uint64_t features[FEATURES / 64];
};

static bool starts_with_magic(struct span head)
{
	return span_starts(head, RECORDING_MAGIC) || span_starts(head, MAGIC_OLD) ||
	       span_starts(head, MAGIC_SWAPPED);
}

/* The length of the header of the pipe layout, with any messages that were merged in ahead of it;
 * else 0. */
static size_t streamed_header_size(struct span head)
{
	struct span text = unpadded(head);

	if (text.len <= strlen(RECORDING_MAGIC))
		return 0;

	/* The first NUL is the second byte of the size. */
	struct span before = span_before(text, text.len - strlen(RECORDING_MAGIC) - 1);
	struct cursor cursor = cursor_over(span_from(head, before.len));

	if (!starts_with_magic(take_bytes(&cursor, strlen(RECORDING_MAGIC))) ||
	    take_u64(&cursor) != STREAMED_HEADER_SIZE || (before.len && !span_ends(before, "\n")))
		return 0;
	return before.len + STREAMED_HEADER_SIZE;
}

bool recording_is_streamed(struct span head)
{
	return streamed_header_size(head) > 0;
}

bool recording_is_perf_data(struct span head)
{
	/* A word of text may start as the old magic does. */
	return (starts_with_magic(head) &&
		(!span_starts(head, MAGIC_OLD) || span_has(head, '\0'))) ||
	       recording_is_streamed(head);
}

void recording_add_build_id(struct recording *recording, uint16_t misc, struct span body)
{
	struct cursor cursor = cursor_over(body);
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

	take_u32(&cursor); /* The pid of a guest machine. */

	struct span bytes = take_bytes(&cursor, BUILD_ID_MAX), size = take_bytes(&cursor, 4);

	if (cursor.overrun || (mode != PERF_RECORD_MISC_USER && mode != PERF_RECORD_MISC_KERNEL))
		return;
	if (misc & BUILD_ID_HAS_SIZE && (uint8_t)size.ptr[0] < bytes.len)
		bytes.len = (uint8_t)size.ptr[0];

	struct span path = unpadded(cursor.rest);

	/* perf lists the kernel by the path of its vmlinux, where it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && span_contains(span_basename(path), "vmlinux"))
		path = SPAN("[kernel.kallsyms]");
	*(struct build_id *)dict_add(&recording->build_ids, path,
				     sizeof(struct build_id)) = build_id_of(bytes);
}

struct build_id recording_build_id(const struct recording *recording, struct span path)
{
	const struct build_id *id = dict_find(&recording->build_ids, path);

	return id ? *id : (struct build_id){ 0 };
}

static void take_build_ids(struct recording *recording, struct cursor *cursor)
{
	struct perf_event_header entry;

	while (cursor->rest.len > 0) {
		take_into(cursor, &entry, sizeof(entry));
		recording_add_build_id(recording, entry.misc,
				       take_bytes(cursor, entry.size - sizeof(entry)));
	}
}

static void take_event_names(struct recording *recording, struct cursor *cursor)
{
	uint32_t count = take_u32(cursor), attr_size = take_u32(cursor);

	for (size_t i = 0; i < count && i < recording->specs.count; i++) {
		take_bytes(cursor, attr_size);

		uint32_t ids = take_u32(cursor);
		struct span name = take_string(cursor);

		take_array(cursor, ids, sizeof(uint64_t));
		if (name.len > 0)
			event_specs_rename(&recording->specs.items[i], name);
	}
}

static unsigned parse_version(struct span text)
{
	struct span first = span_split(&text, '.');
	uint64_t major, minor;

	if (!span_to_decimal(first, &major) ||
	    !span_to_decimal(span_before(text, span_leading(text, is_digit)), &minor))
		return 0;
	return PERF_VERSION((unsigned)major, (unsigned)minor);
}

static void set_text(struct buffer *buffer, struct span text)
{
	buffer->len = 0;
	buffer_add(buffer, text);
}

static bool read_feature(struct recording *recording, uint64_t feature, struct span bytes)
{
	struct cursor cursor = cursor_over(bytes);

	recording->hardware_trace |= feature == FEATURE_AUXTRACE;
	recording->in_folder |= feature == FEATURE_DIR_FORMAT;
	recording->compressed |= feature == FEATURE_COMPRESSED;
	if (feature == FEATURE_TRACING_DATA)
		set_text(&recording->tracepoint_formats, bytes);
	else if (feature == FEATURE_BUILD_ID)
		take_build_ids(recording, &cursor);
	else if (feature == FEATURE_HOSTNAME)
		set_text(&recording->host, take_string(&cursor));
	else if (feature == FEATURE_OSRELEASE)
		set_text(&recording->release, take_string(&cursor));
	else if (feature == FEATURE_VERSION)
		recording->perf_version = parse_version(take_string(&cursor));
	else if (feature == FEATURE_ARCH)
		set_text(&recording->architecture, take_string(&cursor));
	else if (feature == FEATURE_EVENT_DESC)
		take_event_names(recording, &cursor);
	return !cursor.overrun;
}

static bool lies_within(const struct input *in, struct extent extent)
{
	return extent.offset <= in->size && extent.size <= in->size - extent.offset;
}

static void note_extent(struct recording *recording, struct extent extent)
{
	if (extent.offset + extent.size > recording->size)
		recording->size = extent.offset + extent.size;
}

static bool read_extent(const struct input *in, struct extent extent, struct buffer *bytes,
			struct error *error)
{
	if (!lies_within(in, extent))
		return error_set(error, "%s: truncated or corrupt: a part of its header is missing",
				 in->name);
	if (extent.size > LIMIT_TEXT)
		return error_set(error, "%s: a part of its header is past the limit of %d MiB",
				 in->name, LIMIT_TEXT_MIB);
	bytes->len = 0;
	buffer_reserve(bytes, extent.size);
	bytes->len = extent.size;
	return input_read_at(in, bytes->ptr, bytes->len, extent.offset, error);
}

static bool corrupt(const struct input *in, struct error *error)
{
	return error_set(error, "%s: its perf.data header is corrupt", in->name);
}

/* Each entry is an attr and the extent of its ids. */
static bool read_events(struct recording *recording, const struct input *in,
			const struct file_header *file, struct error *error)
{
	struct buffer entries = { 0 }, ids = { 0 };
	uint64_t id_bytes = 0;
	bool ok = read_extent(in, file->attrs, &entries, error);

	for (struct cursor cursor = cursor_over(buffer_span(&entries));
	     ok && cursor.rest.len > 0;) {
		struct span attr = take_bytes(&cursor, file->attr_size - sizeof(struct extent));
		struct extent extent;

		take_into(&cursor, &extent, sizeof(extent));
		ok = read_extent(in, extent, &ids, error);
		id_bytes += extent.size;
		note_extent(recording, extent);
		if (ok && (attr.len < PERF_ATTR_SIZE_VER0 || cursor.overrun || id_bytes > in->size))
			ok = corrupt(in, error);
		if (ok)
			event_specs_add(&recording->specs, attr, buffer_span(&ids));
	}
	buffer_release(&entries);
	buffer_release(&ids);
	return ok;
}

/* After the records comes an extent for each feature that the file has. */
static bool read_features(struct recording *recording, const struct input *in,
			  const struct file_header *file, struct error *error)
{
	struct extent entry = { file->data.offset + file->data.size, sizeof(entry) }, extent;
	struct buffer bytes = { 0 };
	bool ok = true;

	for (unsigned feature = 0; ok && feature < FEATURES; feature++) {
		if (!(file->features[feature / 64] >> feature % 64 & 1))
			continue;
		ok = read_extent(in, entry, &bytes, error);
		entry.offset += entry.size;
		if (!ok)
			break;

		struct cursor cursor = cursor_over(buffer_span(&bytes));

		take_into(&cursor, &extent, sizeof(extent));
		note_extent(recording, extent);
		note_extent(recording, (struct extent){ .offset = entry.offset });
		/* The later ones are simpleperf's, and may be large. */
		if (feature >= 64 && lies_within(in, extent))
			continue;
		ok = read_extent(in, extent, &bytes, error) &&
		     (read_feature(recording, feature, buffer_span(&bytes)) || corrupt(in, error));
	}
	buffer_release(&bytes);
	return ok;
}

static bool read_file_layout(struct recording *recording, struct input *in, struct stream *stream,
			     struct error *error)
{
	struct cursor cursor = cursor_over(in->head);
	struct file_header file = { 0 };
	size_t size = offsetof(struct file_header, features); /* The oldest headers end there. */

	take_into(&cursor, &file, size);
	if (file.size != size)
		take_into(&cursor, file.features, sizeof(file.features));
	if (cursor.overrun)
		return error_set(error, "%s: truncated within its perf.data header", in->name);
	if ((file.size != size && file.size < sizeof(file)) || file.data.offset < file.size ||
	    file.data.size >= STREAM_TO_THE_END - file.data.offset)
		return corrupt(in, error);
	if (!read_events(recording, in, &file, error))
		return false;
	if (file.data.size == 0) {
		error_set(&recording->damage,
			  "%s: unfinished: perf record was killed, or is still running", in->name);
		*stream = stream_open(in, file.data.offset, STREAM_TO_THE_END);
		return true;
	}
	*stream = stream_open(in, file.data.offset, file.data.offset + file.data.size);
	note_extent(recording, file.attrs);
	note_extent(recording, file.data);
	note_extent(recording, file.event_types);
	if (lies_within(in, file.data))
		read_features(recording, in, &file, &recording->damage);
	return true;
}

static bool take_attr(struct recording *recording, struct cursor *cursor)
{
	struct cursor peek = *cursor;

	take_u32(&peek);

	uint32_t size = take_u32(&peek);
	struct span attr = take_bytes(cursor, size ? size : PERF_ATTR_SIZE_VER0);

	if (attr.len >= PERF_ATTR_SIZE_VER0)
		event_specs_add(&recording->specs, attr, cursor->rest);
	return attr.len >= PERF_ATTR_SIZE_VER0;
}

static void take_update(struct recording *recording, struct cursor *cursor)
{
	uint64_t kind = take_u64(cursor);
	const struct counter *counter = event_specs_counter(&recording->specs, take_u64(cursor));

	if (kind == UPDATE_OF_NAME && counter)
		event_specs_rename(&recording->specs.items[counter->spec], unpadded(cursor->rest));
}

/* How old versions of perf name a tracepoint. */
static void take_event_type(struct event_specs *specs, struct cursor *cursor)
{
	uint64_t id = take_u64(cursor);

	for (size_t i = 0; i < specs->count; i++)
		if (specs->items[i].attr.type == PERF_TYPE_TRACEPOINT &&
		    specs->items[i].attr.config == id)
			event_specs_rename(&specs->items[i], unpadded(cursor->rest));
}

static bool read_header_record(struct recording *recording, struct stream *stream,
			       const struct record *record)
{
	struct cursor cursor = cursor_over(record->body);
	uint64_t number;

	switch (record->type) {
	case RECORD_ATTR:
		return take_attr(recording, &cursor);
	case RECORD_FEATURE:
		number = take_u64(&cursor);
		return read_feature(recording, number, cursor.rest);
	case RECORD_TRACING_DATA:
		number = take_u32(&cursor);
		return number <= LIMIT_TEXT &&
		       stream_take(stream, number, &recording->tracepoint_formats);
	case RECORD_EVENT_UPDATE:
		take_update(recording, &cursor);
		return true;
	case RECORD_EVENT_TYPE:
		take_event_type(&recording->specs, &cursor);
		return true;
	case RECORD_BUILD_ID:
		recording_add_build_id(recording, record->misc, record->body);
		return true;
	default:
		recording->hardware_trace |= record->type == RECORD_AUXTRACE_INFO;
		return true;
	}
}

static void read_streamed_layout(struct recording *recording, struct input *in,
				 struct stream *stream, struct buffer *tape)
{
	struct record record;
	uint64_t size = 0;

	stream->tape = in->seekable ? NULL : tape;
	stream_take(stream, streamed_header_size(in->head), NULL);
	while (stream_next(stream, &record)) {
		if (record.type < RECORD_FIRST_OF_PERF || record.type == RECORD_AUXTRACE) {
			stream_unread(stream, &record);
			break;
		}
		size += sizeof(struct perf_event_header) + record.body.len;
		if (!read_header_record(recording, stream, &record))
			stream_corrupt(stream, "a record of its header makes no sense");
		else if (size > LIMIT_TEXT || stream->position > 2 * LIMIT_TEXT)
			stream_corrupt(stream, "its header does not end");
	}
	stream->tape = NULL;
}

bool recording_read(struct recording *recording, struct input *in, struct stream *stream,
		    struct buffer *tape, struct error *error)
{
	struct notes notes;

	*stream = stream_open(in, 0, STREAM_TO_THE_END);
	recording->is_builtin = notes_read(in->head, &notes) && notes.is_builtin;
	recording->swapped = span_starts(in->head, MAGIC_SWAPPED);
	if (recording->swapped)
		return true;
	if (recording_is_streamed(in->head))
		read_streamed_layout(recording, in, stream, tape);
	else if (!read_file_layout(recording, in, stream, error))
		return false;
	event_specs_settle(&recording->specs);
	return true;
}

uint16_t recording_machine(const struct recording *recording)
{
	struct span name = buffer_span(&recording->architecture);
	struct utsname system;

	if (!name.len && uname(&system) == 0)
		name = span_of(system.machine);
	if (span_is(name, "x86_64"))
		return EM_X86_64;
	return span_is(name, "aarch64") || span_is(name, "arm64") ? EM_AARCH64 : EM_NONE;
}

void recording_release(struct recording *recording)
{
	event_specs_release(&recording->specs);
	buffer_release(&recording->host);
	buffer_release(&recording->release);
	buffer_release(&recording->architecture);
	buffer_release(&recording->tracepoint_formats);
	dict_release(&recording->build_ids);
}

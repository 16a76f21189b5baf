#include "formats/json/firefox/stacks.h"

/* For reader_spend(): looking at so many costs about as much as one frame of a stack. */
#define LIBRARIES_PER_FRAME 16
#define BYTES_PER_FRAME 16

/* What a row of the table of frames stands for, from its first use on. */
struct known_frame {
	uint32_t location; /* NO_FRAME for one that stacks leave out. */
	bool is_known;
};

struct builder {
	struct reader *reader;
	struct binaries *binaries;
	struct firefox_thread
		thread; /* A shallow copy, with the shared tables for those it lacks. */
	struct known_frame (*frames)[2]; /* By row: as a leaf, and as a caller. */
};

static struct span string_at(const struct builder *builder, size_t row)
{
	return reader_text(builder->reader, row < builder->thread.strings.count ?
						    builder->thread.strings.items[row] :
						    0);
}

static size_t row_of(const struct builder *builder, enum table_name table, enum column column,
		     size_t row)
{
	return table_row(builder->thread.tables[table], column, row);
}

static struct span path_of(const struct builder *builder, const struct firefox_library *library)
{
	return reader_text(builder->reader, library->path ? library->path : library->name);
}

/* The address counts from the library's first segment. */
static uint32_t locate_address(struct builder *builder, const struct firefox_library *library,
			       uint64_t address)
{
	struct listed_binary *listed =
		binaries_find(builder->binaries, path_of(builder, library),
			      build_id_in_digits(reader_text(builder->reader, library->code_id)));
	struct file_segment first;
	uint64_t offset = UINT64_MAX;

	reader_spend(builder->reader, path_of(builder, library).len / BYTES_PER_FRAME);
	if (binary_segment(listed->binary, 0, &first))
		binary_offset_of(listed->binary, first.address + address, &offset);
	return binaries_locate(builder->binaries, listed, offset);
}

static uint32_t add_frame(struct builder *builder, struct frame frame)
{
	if (!frame.name.len || span_starts(frame.name, "0x"))
		frame.name = SPAN("[unknown]");
	reader_spend(builder->reader,
		     (frame.name.len + frame.file.len + frame.module.len) / BYTES_PER_FRAME);
	return span_is(frame.name, "(root)") ?
		       NO_FRAME :
		       profile_add_frame(builder->reader->load->profile, frame);
}

static bool refuse_row(struct builder *builder, const char *table)
{
	return tokens_refuse(&builder->reader->tokens, "it refers to %s that it does not hold",
			     table);
}

static uint32_t locate_processed(struct builder *builder, size_t row)
{
	size_t function = row_of(builder, TABLE_FRAMES, COLUMN_func, row);
	size_t name = row_of(builder, TABLE_FUNCTIONS, COLUMN_name, function);
	size_t address = row_of(builder, TABLE_FRAMES, COLUMN_address, row);
	size_t line = row_of(builder, TABLE_FRAMES, COLUMN_line, row);
	size_t file = row_of(builder, TABLE_FUNCTIONS, COLUMN_fileName, function);
	size_t lib = row_of(builder, TABLE_FRAMES, COLUMN_lib, row);

	if (lib == NO_ROW)
		lib = row_of(builder, TABLE_RESOURCES, COLUMN_lib,
			     row_of(builder, TABLE_FUNCTIONS, COLUMN_resource, function));
	if (file == NO_ROW)
		file = row_of(builder, TABLE_SOURCES, COLUMN_filename,
			      row_of(builder, TABLE_FUNCTIONS, COLUMN_source, function));
	if (line == NO_ROW)
		line = row_of(builder, TABLE_FUNCTIONS, COLUMN_lineNumber, function);

	const struct firefox_library *library = lib < builder->thread.libraries.count ?
							&builder->thread.libraries.items[lib] :
							NULL;

	if (name >= builder->thread.strings.count)
		refuse_row(builder, "a function");
	if (library && address != NO_ROW && span_starts(string_at(builder, name), "0x"))
		return locate_address(builder, library, address);
	return add_frame(builder,
			 (struct frame){ .name = string_at(builder, name),
					 .module = library ? path_of(builder, library) : SPAN(""),
					 .file = string_at(builder, file),
					 .line = line == NO_ROW ? 0 : (unsigned)line });
}

/* `draw (app.js:12:3)[7]`, `draw (in libshop.so) + 12`, or any label. */
static struct frame parse_location(struct span location)
{
	struct span name = span_until(location, " (in ");
	struct span place = location;
	uint64_t line = 0;

	if (name.len < location.len && span_has(span_from(location, name.len), ')')) {
		place = span_from(location, name.len + strlen(" (in "));
		return (struct frame){ .name = name, .module = span_split(&place, ')') };
	}
	if (span_ends(place, "]"))
		place.len = span_find_last(place, '[');
	if (!span_strip_suffix(&place, ")") || !span_strip_number(&place, ":", &line))
		return (struct frame){ .name = location };
	span_strip_number(&place, ":", &line);
	name = span_until(place, " (");
	if (name.len == place.len)
		return (struct frame){ .name = location };
	return (struct frame){ .name = name.len ? name : SPAN("(anonymous)"),
			       .file = span_from(place, name.len + strlen(" (")),
			       .line = (unsigned)line };
}

/* Here an address is as the process had it, and a caller's lies just after its call. */
static uint32_t locate_gecko(struct builder *builder, size_t row, bool is_caller)
{
	size_t string = row_of(builder, TABLE_FRAMES, COLUMN_location, row);
	struct span location = string_at(builder, string);
	const library_list *libraries = &builder->thread.libraries;
	uint64_t address;

	if (string >= builder->thread.strings.count)
		refuse_row(builder, "a frame");
	if (span_to_address(location, &address) &&
	    reader_spend(builder->reader, libraries->count / LIBRARIES_PER_FRAME)) {
		for (size_t i = 0; i < libraries->count; i++) {
			const struct firefox_library *library = &libraries->items[i];

			if (address >= library->start && address < library->end) {
				return locate_address(builder, library,
						      address - is_caller - library->start +
							      library->offset);
			}
		}
	}
	return add_frame(builder, parse_location(location));
}

static uint32_t add_call(struct builder *builder, struct calls *calls, uint32_t parent, size_t row,
			 bool is_caller)
{
	struct known_frame *frame = &builder->frames[row][is_caller];

	if (!frame->is_known)
		frame->location = builder->thread.tables[TABLE_FUNCTIONS] ?
					  locate_processed(builder, row) :
					  locate_gecko(builder, row, is_caller);
	frame->is_known = true;
	return frame->location == NO_FRAME ? parent : calls_child(calls, parent, frame->location);
}

static size_t prefix_of(const struct builder *builder, size_t stack)
{
	size_t offset = row_of(builder, TABLE_STACKS, COLUMN_prefixOffset, stack);

	if (offset == NO_ROW)
		return row_of(builder, TABLE_STACKS, COLUMN_prefix, stack);
	return offset == 0 ? NO_ROW : offset <= stack ? stack - offset : stack;
}

static struct firefox_thread completed(struct firefox_thread thread,
				       const struct firefox_thread *shared)
{
	for (size_t table = 0; table < TABLES; table++)
		thread.tables[table] = thread.tables[table] ? thread.tables[table] :
							      shared->tables[table];
	thread.strings = thread.strings.count ? thread.strings : shared->strings;
	thread.libraries = thread.libraries.count ? thread.libraries : shared->libraries;
	return thread;
}

bool firefox_stacks_build(struct firefox_stacks *stacks, struct reader *reader,
			  struct binaries *binaries, const struct firefox_thread *thread,
			  const struct firefox_thread *shared)
{
	struct builder builder = { reader, binaries, .thread = completed(*thread, shared) };
	bool is_gecko = !builder.thread.tables[TABLE_FUNCTIONS];
	size_t count = table_length(builder.thread.tables[TABLE_STACKS], COLUMN_frame);
	size_t frames = table_length(builder.thread.tables[TABLE_FRAMES],
				     is_gecko ? COLUMN_location : COLUMN_func);
	uint32_t *as_caller = alloc_zeroed(count, sizeof(*as_caller));

	builder.frames = alloc_zeroed(frames, sizeof(*builder.frames));
	reader_spend(reader, frames);
	for (size_t stack = 0; stack < count && !reader->tokens.fault; stack++) {
		size_t prefix = prefix_of(&builder, stack);
		size_t frame = row_of(&builder, TABLE_STACKS, COLUMN_frame, stack);

		if (frame >= frames || (prefix != NO_ROW && prefix >= stack)) {
			refuse_row(&builder, frame >= frames ? "a frame" : "an earlier stack");
			break;
		}

		uint32_t parent = prefix == NO_ROW ? NO_CALL : as_caller[prefix];
		uint32_t leaf = add_call(&builder, &stacks->calls, parent, frame, false);

		as_caller[stack] = is_gecko ?
					   add_call(&builder, &stacks->calls, parent, frame, true) :
					   leaf;
		LIST_ADD(stacks->call_of, leaf);
	}
	free(as_caller);
	free(builder.frames);
	return !reader->tokens.fault;
}

void firefox_stacks_release(struct firefox_stacks *stacks)
{
	calls_release(&stacks->calls);
	free(stacks->call_of.items);
}

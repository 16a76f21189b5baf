#include "formats/pprof/locations.h"

#include <inttypes.h>
#include <limits.h>

#include "common/cli/pattern.h"
#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"

struct function {
	struct frame frame;
	struct fingerprint print; /* Of the frame's texts. */
	bool dropped;
	uint32_t location_plus_one; /* Where places are not kept, all its lines are one location. */
};

struct namer {
	struct pprof_file *file;
	struct profile *profile;
	struct pprof_locations *locations;
	struct memo *known;
	struct function *functions;
	struct frame *mappings; /* Each with only its module and its mapping. */
	bool has_folded_names; /* We wrote it from folded stacks, where a name may be empty. */
	LIST_OF(struct span) lines;
	struct pattern *drop, *keep;
	struct arena demangled;
	struct buffer text;
};

/* It is to match a whole name, with or without its arguments. */
static struct pattern *compile(struct namer *namer, unsigned field)
{
	struct span source = pprof_string(namer->file, namer->file->numbers[field]);
	struct error ignored;

	if (!source.len)
		return NULL;
	buffer_set(&namer->text, SPAN("^(?:"));
	buffer_add(&namer->text, source);
	buffer_add_string(&namer->text, ")(?:$|\\()");

	struct pattern *pattern = pattern_compile(buffer_span(&namer->text), &ignored);

	if (!pattern)
		pprof_corrupt(namer->file, "its drop_frames or keep_frames is not a pattern");
	return pattern;
}

static bool matches(struct namer *namer, struct pattern *pattern, struct span name)
{
	bool matched = false;
	struct error ignored;

	if (pattern && !pattern_match(pattern, name, &matched, &ignored))
		pprof_corrupt(namer->file, "its drop_frames or keep_frames backtracks without end");
	return matched;
}

static unsigned as_position(uint64_t number)
{
	return number <= UINT_MAX ? (unsigned)number : 0;
}

static struct function read_function(struct namer *namer, struct span message)
{
	struct pprof_file *file = namer->file;
	uint64_t fields[FUNCTION_FIELDS];

	pprof_numbers(file, message, fields, COUNT_OF(fields));

	struct span name = pprof_string(file, fields[FUNCTION_NAME]);
	struct span symbol = pprof_string(file, fields[FUNCTION_SYSTEM_NAME]);

	pprof_spend(file, name.len + symbol.len);
	/* A producer that has not demangled the symbol gives it as the name too, or gives none. */
	namer->text.len = 0;
	if (!name.len || span_equal(name, symbol))
		name = demangle(symbol, &namer->text) ?
			       arena_copy(&namer->demangled, buffer_span(&namer->text)) :
			       symbol;

	struct span path = pprof_string(file, fields[FUNCTION_FILE]);
	struct fingerprint print = fingerprint_of(name);

	if (namer->profile->wants & WANTS_PLACES && pprof_spend(file, path.len))
		print = fingerprint_join(
			print, fingerprint_join(fingerprint_of(path), fingerprint_of(symbol)));
	return (struct function){
		.print = print,
		.frame = { .name = name,
			   .file = path,
			   .symbol = symbol,
			   .first_line = as_position(fields[FUNCTION_FIRST_LINE]) },
		.dropped = matches(namer, namer->drop, name) && !matches(namer, namer->keep, name),
	};
}

static struct frame read_mapping(struct namer *namer, size_t index)
{
	struct pprof_file *file = namer->file;
	uint64_t fields[MAPPING_FIELDS];

	pprof_numbers(file, pprof_entry(file, PPROF_MAPPING, index), fields, COUNT_OF(fields));

	struct frame frame = { .module = pprof_string(file, fields[MAPPING_FILE]) };
	struct segment mapping = { pprof_string(file, fields[MAPPING_BUILD_ID]),
				   .start = fields[MAPPING_START], .limit = fields[MAPPING_LIMIT],
				   .offset = fields[MAPPING_OFFSET], .rank = index };

	for (unsigned field = MAPPING_HAS_FUNCTIONS; field < MAPPING_FIELDS; field++)
		mapping.resolved |= (uint64_t)(fields[field] != 0)
				    << (field - MAPPING_HAS_FUNCTIONS);
	if (namer->profile->wants & (WANTS_ADDRESSES | WANTS_SOURCE) &&
	    pprof_spend(file, mapping.build_id.len))
		frame.mapping = profile_add_mapping(namer->profile, mapping);
	/* That is the one mapping that we write for folded stacks. */
	namer->has_folded_names = index == 0 && !frame.module.len &&
				  mapping.resolved == SEGMENT_HAS_FUNCTIONS;
	return frame;
}

/* One with no name gets `[libc.so.6]`, as pprof and perf have it. Without a module, only the
 * address tells them apart. */
static uint32_t add_frame(struct namer *namer, uint32_t inlined_into, struct frame frame)
{
	struct buffer *name = &namer->text;

	if (frame.flags & (FRAME_HAS_NO_FUNCTION | FRAME_IS_NAMELESS)) {
		name->len = 0;
		if (frame.module.len || !frame.address)
			name_add_module(name, frame.module);
		else
			buffer_printf(name, "0x%" PRIx64, frame.address);
		pprof_spend(namer->file, frame.module.len);
		frame.name = buffer_span(name);
	}
	frame = frame_as_wanted(frame, namer->profile->wants);
	pprof_spend(namer->file,
		    frame.name.len + frame.module.len + frame.file.len + frame.symbol.len);
	return profile_add_inlined(namer->profile, inlined_into, frame);
}

static uint32_t recall_frame(struct namer *namer, struct fingerprint print, struct frame frame)
{
	uint32_t id;

	if (namer->profile->wants & WANTS_PLACES && pprof_spend(namer->file, frame.module.len))
		print = fingerprint_join(
			print, fingerprint_with(fingerprint_of(frame.module), frame.line));
	if (!memo_get(namer->known, print, &id))
		memo_put(namer->known, print, id = add_frame(namer, NO_LOCATION, frame));
	return id;
}

static void mark_dropped(struct pprof_locations *locations, uint32_t frame)
{
	size_t known = locations->dropped_count;

	ARRAY_RESERVE(locations->dropped, locations->dropped_count, (size_t)frame + 1);
	memset(locations->dropped + known, false, locations->dropped_count - known);
	locations->dropped[frame] = true;
}

/* `place` has what all the lines of its location share. */
static void add_line(struct namer *namer, struct span message, struct frame place, size_t start)
{
	struct pprof_file *file = namer->file;
	struct path *frames = &namer->locations->frames;
	unsigned wants = namer->profile->wants;
	uint64_t fields[LINE_FIELDS];
	uint32_t index;

	pprof_numbers(file, message, fields, COUNT_OF(fields));
	if (!id_map_find(&file->tables[PPROF_FUNCTION].ids, fields[LINE_FUNCTION], &index)) {
		if (fields[LINE_FUNCTION])
			pprof_lacks(file, "function");
		return;
	}

	struct function *function = &namer->functions[index];
	bool is_nameless = !function->frame.name.len && !namer->has_folded_names;
	bool is_inlined = wants & WANTS_ADDRESSES && frames->depth > start;

	if (!function->location_plus_one || wants & WANTS_PLACES || is_nameless) {
		struct frame frame = function->frame;

		frame.module = place.module;
		frame.mapping = place.mapping;
		frame.address = place.address;
		frame.flags = place.flags | (is_nameless ? FRAME_IS_NAMELESS : 0);
		frame.line = as_position(fields[LINE_NUMBER]);
		frame.column = as_position(fields[LINE_COLUMN]);

		uint32_t into = is_inlined ? frames->frames[frames->depth - 1] : NO_LOCATION;

		/* Addresses seldom come again. */
		function->location_plus_one =
			1 + (is_nameless || wants & (WANTS_ADDRESSES | WANTS_SOURCE) ?
				     add_frame(namer, into, frame) :
				     recall_frame(namer, function->print, frame));
	}
	path_push(frames, function->location_plus_one - 1);
	if (function->dropped)
		mark_dropped(namer->locations, function->location_plus_one - 1);
}

static struct pprof_location read_location(struct namer *namer, struct span message)
{
	struct path *frames = &namer->locations->frames;
	struct pprof_location location = { .start = (uint32_t)frames->depth };
	struct cursor cursor = cursor_over(message);
	struct frame place = { .module = SPAN("") };
	uint64_t fields[LOCATION_FIELDS];
	uint32_t mapping;

	pprof_numbers(namer->file, message, fields, COUNT_OF(fields));
	/* Some producers name a mapping and write none, which pprof lets pass. */
	if (id_map_find(&namer->file->tables[PPROF_MAPPING].ids, fields[LOCATION_MAPPING],
			&mapping))
		place = namer->mappings[mapping];
	place.address = fields[LOCATION_ADDRESS];
	place.flags = fields[LOCATION_IS_FOLDED] ? FRAME_IS_SHARED : 0;
	for (struct wire_field field; wire_next(&cursor, &field);)
		if (field.number == LOCATION_LINE && field.type == WIRE_BYTES)
			LIST_ADD(namer->lines, field.bytes);
	while (namer->lines.count && !namer->file->failed)
		add_line(namer, namer->lines.items[--namer->lines.count], place, location.start);
	location.unnamed = frames->depth == location.start;
	place.flags |= FRAME_HAS_NO_FUNCTION;
	if (location.unnamed)
		path_push(frames, add_frame(namer, NO_LOCATION, place));
	path_reverse(frames, location.start);
	location.depth = (uint32_t)frames->depth - location.start;
	return location;
}

bool pprof_locations_name(struct pprof_locations *locations, struct pprof_file *file,
			  struct profile *profile, struct memo *known)
{
	const struct pprof_table *tables = file->tables;
	struct namer namer = {
		.file = file,
		.profile = profile,
		.known = known,
		.locations = locations,
		.functions = alloc_zeroed(tables[PPROF_FUNCTION].count, sizeof(struct function)),
		.mappings = alloc_zeroed(tables[PPROF_MAPPING].count, sizeof(struct frame)),
	};

	namer.drop = compile(&namer, PPROF_DROP_FRAMES);
	namer.keep = compile(&namer, PPROF_KEEP_FRAMES);
	locations->items = alloc_zeroed(tables[PPROF_LOCATION].count, sizeof(*locations->items));
	for (size_t i = 0; !file->failed && i < tables[PPROF_MAPPING].count; i++)
		namer.mappings[i] = read_mapping(&namer, i);
	for (size_t i = 0; !file->failed && i < tables[PPROF_FUNCTION].count; i++)
		namer.functions[i] = read_function(&namer, pprof_entry(file, PPROF_FUNCTION, i));
	for (size_t i = 0; !file->failed && i < tables[PPROF_LOCATION].count; i++)
		locations->items[i] = read_location(&namer, pprof_entry(file, PPROF_LOCATION, i));
	pattern_free(namer.drop);
	pattern_free(namer.keep);
	arena_release(&namer.demangled);
	buffer_release(&namer.text);
	free(namer.functions);
	free(namer.mappings);
	free(namer.lines.items);
	return !file->failed;
}

static bool is_dropped(const struct pprof_locations *locations, uint32_t frame)
{
	return frame < locations->dropped_count && locations->dropped[frame];
}

/* Frames that match stay if they are at the root, or nothing would be left. */
static void prune(const struct pprof_locations *locations, struct path *path)
{
	size_t kept = 0;

	if (!locations->dropped)
		return;
	while (kept < path->depth && is_dropped(locations, path->frames[kept]))
		kept++;
	while (kept < path->depth && !is_dropped(locations, path->frames[kept]))
		kept++;
	path->depth = kept;
}

void pprof_locations_settle(const struct pprof_locations *locations, const struct profile *profile,
			    struct path *path)
{
	size_t kept = 0;

	prune(locations, path);
	if (!(profile->wants & WANTS_ADDRESSES))
		return;
	for (size_t i = 0; i < path->depth; i++) {
		kept -= profile_location(profile, path->frames[i])->inlined_into != NO_LOCATION;
		path->frames[kept++] = path->frames[i];
	}
	path->depth = kept;
}

void pprof_locations_release(struct pprof_locations *locations)
{
	free(locations->items);
	free(locations->dropped);
	path_release(&locations->frames);
}

#include "formats/pprof/locations.h"

#include <inttypes.h>
#include <limits.h>

#include "common/cli/pattern.h"
#include "common/model/shaping/demangle.h"

struct function {
	struct span name, file;
	bool dropped;
	uint32_t frame_plus_one; /* Where places are not kept, all its lines are one frame. */
};

struct namer {
	struct pprof_file *file;
	struct profile *profile;
	struct pprof_locations *locations;
	struct function *functions;
	struct span *modules; /* By mapping. */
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
	namer->text.len = 0;
	buffer_add_string(&namer->text, "^(?:");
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
	return (struct function){
		.name = name,
		.file = pprof_string(file, fields[FUNCTION_FILE]),
		.dropped = matches(namer, namer->drop, name) && !matches(namer, namer->keep, name),
	};
}

static struct span read_module(struct pprof_file *file, struct span message)
{
	uint64_t fields[MAPPING_FIELDS];

	pprof_numbers(file, message, fields, COUNT_OF(fields));
	pprof_string(file, fields[MAPPING_BUILD_ID]);
	return pprof_string(file, fields[MAPPING_FILE]);
}

static uint32_t add_frame(struct namer *namer, struct frame frame)
{
	frame = profile_kept_of(namer->profile, frame);
	pprof_spend(namer->file, frame.name.len + frame.module.len + frame.file.len);
	namer->text.len = 0;
	frame_spell(&namer->text, frame);
	return profile_name(namer->profile, buffer_span(&namer->text));
}

/* `[libc.so.6]`, as pprof and perf have it. Without a module, only the address tells them apart. */
static uint32_t add_unnamed(struct namer *namer, struct span module, uint64_t address)
{
	struct span base = span_basename(module);
	struct buffer name = { 0 };

	if (base.len)
		buffer_printf(&name, span_starts(base, "[") ? "%.*s" : "[%.*s]", SPAN_ARG(base));
	else
		buffer_printf(&name, address ? "0x%" PRIx64 : "[unknown]", address);
	pprof_spend(namer->file, module.len);

	uint32_t id = add_frame(namer,
				(struct frame){ .name = buffer_span(&name), .module = module });

	buffer_release(&name);
	return id;
}

static void mark_dropped(struct pprof_locations *locations, uint32_t frame)
{
	size_t known = locations->dropped_count;

	ARRAY_RESERVE(locations->dropped, locations->dropped_count, (size_t)frame + 1);
	memset(locations->dropped + known, false, locations->dropped_count - known);
	locations->dropped[frame] = true;
}

static void add_line(struct namer *namer, struct span message, struct span module, uint64_t address)
{
	struct pprof_file *file = namer->file;
	uint64_t fields[LINE_FIELDS];
	uint32_t index;

	pprof_numbers(file, message, fields, COUNT_OF(fields));
	if (!id_map_find(&file->tables[PPROF_FUNCTION].ids, fields[LINE_FUNCTION], &index)) {
		if (fields[LINE_FUNCTION])
			pprof_lacks(file, "function");
		return;
	}

	struct function *function = &namer->functions[index];
	unsigned line = fields[LINE_NUMBER] <= UINT_MAX ? (unsigned)fields[LINE_NUMBER] : 0;

	/* With nothing else to go by, the name stays empty, as it may be in a folded file. */
	if (!function->name.len && (module.len || address))
		return;
	if (!function->frame_plus_one || namer->profile->wants & WANTS_PLACES)
		function->frame_plus_one =
			1 + add_frame(namer, (struct frame){ function->name, FRAME_PLAIN, module,
							     function->file, line });
	path_push(&namer->locations->frames, function->frame_plus_one - 1);
	if (function->dropped)
		mark_dropped(namer->locations, function->frame_plus_one - 1);
}

static struct pprof_location read_location(struct namer *namer, struct span message)
{
	struct path *frames = &namer->locations->frames;
	struct pprof_location location = { .start = (uint32_t)frames->depth };
	struct cursor cursor = cursor_over(message);
	struct span module = SPAN("");
	uint64_t fields[LOCATION_FIELDS];
	uint32_t mapping;

	pprof_numbers(namer->file, message, fields, COUNT_OF(fields));
	/* Some producers name a mapping and write none, which pprof lets pass. */
	if (id_map_find(&namer->file->tables[PPROF_MAPPING].ids, fields[LOCATION_MAPPING],
			&mapping))
		module = namer->modules[mapping];
	for (struct wire_field field; !namer->file->failed && wire_next(&cursor, &field);)
		if (field.number == LOCATION_LINE && field.type == WIRE_BYTES)
			add_line(namer, field.bytes, module, fields[LOCATION_ADDRESS]);
	location.unnamed = frames->depth == location.start;
	if (location.unnamed)
		path_push(frames, add_unnamed(namer, module, fields[LOCATION_ADDRESS]));
	location.depth = (uint32_t)frames->depth - location.start;
	return location;
}

bool pprof_locations_name(struct pprof_locations *locations, struct pprof_file *file,
			  struct profile *profile)
{
	const struct pprof_table *tables = file->tables;
	struct namer namer = {
		.file = file,
		.profile = profile,
		.locations = locations,
		.functions = alloc_zeroed(tables[PPROF_FUNCTION].count, sizeof(struct function)),
		.modules = alloc_zeroed(tables[PPROF_MAPPING].count, sizeof(struct span)),
	};

	namer.drop = compile(&namer, PPROF_DROP_FRAMES);
	namer.keep = compile(&namer, PPROF_KEEP_FRAMES);
	locations->items = alloc_zeroed(tables[PPROF_LOCATION].count, sizeof(*locations->items));
	for (size_t i = 0; !file->failed && i < tables[PPROF_MAPPING].count; i++)
		namer.modules[i] = read_module(file, pprof_entry(file, PPROF_MAPPING, i));
	for (size_t i = 0; !file->failed && i < tables[PPROF_FUNCTION].count; i++)
		namer.functions[i] = read_function(&namer, pprof_entry(file, PPROF_FUNCTION, i));
	for (size_t i = 0; !file->failed && i < tables[PPROF_LOCATION].count; i++)
		locations->items[i] = read_location(&namer, pprof_entry(file, PPROF_LOCATION, i));
	pattern_free(namer.drop);
	pattern_free(namer.keep);
	arena_release(&namer.demangled);
	buffer_release(&namer.text);
	free(namer.functions);
	free(namer.modules);
	return !file->failed;
}

static bool is_dropped(const struct pprof_locations *locations, uint32_t frame)
{
	return frame < locations->dropped_count && locations->dropped[frame];
}

/* Frames that match stay if they are at the root, or nothing would be left. */
void pprof_locations_prune(const struct pprof_locations *locations, struct path *path)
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

void pprof_locations_release(struct pprof_locations *locations)
{
	free(locations->items);
	free(locations->dropped);
	path_release(&locations->frames);
}

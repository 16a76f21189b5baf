#include "formats/perf/data/site-namer.h"

#include <inttypes.h>

#include "common/symbols/languages.h"
#include "formats/perf/naming/module.h"

/* Scopes give the inlined calls of an unwound site, unless the inliner is to add their lines. */
static bool goes_by_scopes(const struct site_namer *namer, const struct code_site *site)
{
	return site->symbol && !(namer->frames.inliner && namer->frames.options->context);
}

/* pprof takes the first mapping for the program, so these must come later. */
static bool is_library(struct span path)
{
	return span_contains(span_basename(path), ".so") || span_starts(path, "[");
}

/* Addresses are as the linker chose them, so that all processes agree on them. */
static void find_mapping(struct site_namer *namer, const struct code_site *site,
			 const struct binary *binary, uint64_t offset)
{
	struct file_segment part;

	if (!binary_segment_at(binary, offset, &part))
		return;
	namer->symbol.len = 0;
	build_id_add_digits(&namer->symbol, &binary->build_id);
	namer->linked_address = offset - part.offset + part.address;
	namer->mapping = profile_add_mapping(
		namer->frames.profile,
		(struct segment){ buffer_span(&namer->symbol), span_of(site->module), part.address,
				  part.address + part.size, part.offset,
				  .resolved = binary->has_debug_info ? SEGMENT_HAS_LINES :
								       SEGMENT_HAS_FUNCTIONS,
				  .rank = is_library(span_of(site->module)) });
}

static void find_place(struct site_namer *namer, const struct code_site *site, unsigned wants)
{
	struct binary *binary = wants & WANTS_PLACES ? site_binary(site) : NULL;
	uint64_t offset = site->key.offset -
			  (site->key.returned_to && (site->distance || !site->name));

	namer->calls.count = namer->calls_named = namer->linked_address = 0;
	namer->mapping = NULL;
	if (binary && binary->has_debug_info) {
		pthread_mutex_lock(&binary->lock);
		binary_calls(binary, offset, &namer->calls);
		pthread_mutex_unlock(&binary->lock);
	}
	if (binary && (wants & WANTS_ADDRESSES || (wants & WANTS_SOURCE && namer->calls.count)))
		find_mapping(namer, site, binary, offset);
}

/* Without its inlined calls, a frame is at the line that makes the outermost of them. */
static const struct source_call *next_call(struct site_namer *namer, const struct code_site *site)
{
	size_t at = goes_by_scopes(namer, site) ? namer->calls_named++ : namer->calls.count - 1;

	return at < namer->calls.count ? &namer->calls.items[at] : NULL;
}

static void add_frame(struct site_namer *namer, const struct code_site *site, struct span symbol,
		      bool java)
{
	/* perf prints as inlined, with no module, whatever has another name than the symbol. */
	bool inlined = site->name && !span_is(symbol, site->name);
	/* As for its scope: what follows a call may have been inlined from elsewhere. */
	bool into_call = site->symbol && site->key.returned_to && site->distance;
	struct perf_frame frame = {
		.address = site->key.shown - into_call,
		.distance = site->distance - into_call,
		.has_distance = site->name,
		.symbol = symbol,
		.module = inlined ? SPAN("") : span_of(site->module),
		.source = SPAN(""),
		.expanded = goes_by_scopes(namer, site),
		.mapping = namer->mapping,
		.linked_address = namer->linked_address,
		.call = next_call(namer, site),
		.calls = &namer->calls,
	};
	uint32_t id = frames_name(&namer->frames, &frame, java);

	if (id != FRAME_DROPPED)
		path_push(&namer->found, id);
}

static void add_function(struct site_namer *namer, const struct code_site *site,
			 const char *function, bool java)
{
	namer->symbol.len = 0;
	languages_add_name(&namer->symbol, function);
	add_frame(namer, site, buffer_span(&namer->symbol), java);
}

/* As `[postgres+0x1a2b30]`. */
static struct span name_by_address(struct site_namer *namer, const struct code_site *site,
				   uint64_t address)
{
	namer->symbol.len = 0;
	buffer_printf(&namer->symbol, "[%.*s+0x%" PRIx64 "]",
		      SPAN_ARG(module_name(span_of(site->module))), address);
	return buffer_span(&namer->symbol);
}

static void add_site(struct site_namer *namer, struct code_site *site, bool java)
{
	if (site->function) {
		add_frame(namer, site, name_by_address(namer, site, site->function), java);
		return;
	}
	if (namer->awaits_names && site_may_get_name(site)) {
		add_frame(namer, site, name_by_address(namer, site, site->key.offset), java);
		LIST_ADD(namer->awaited, (struct awaited_site){ site, java });
		return;
	}
	if (!goes_by_scopes(namer, site)) {
		add_frame(namer, site, span_of(site->name ? site->name : "[unknown]"), java);
		return;
	}
	if (!site->scope)
		add_function(namer, site, site->symbol->first_alias, java);
	/* The symbol is the fuller name of a function that the debug information names barely. */
	for (const struct scope *scope = site->scope; scope; scope = scope->caller)
		add_function(namer, site,
			     scope->bare && !scope->caller ? site->symbol->first_alias :
							     scope->name,
			     java);
}

static void find_frames(struct site_namer *namer, struct code_site *site, bool java, unsigned wants)
{
	namer->found.depth = 0;
	path_push(&namer->found, 0);
	find_place(namer, site, wants);
	add_site(namer, site, java);
}

/* Threads that do this at the same time come to the same frames. */
static const uint32_t *name_site(struct site_namer *namer, struct code_site *site, bool java)
{
	struct path *found = &namer->found;
	struct profile *profile = namer->frames.profile;

	site_check_file(site);
	find_frames(namer, site, java, profile->close_up ? 0 : profile->wants);
	for (size_t i = 1; profile->close_up && site_binary(site) && i < found->depth; i++) {
		if (profile_is_in_close_up(profile, found->frames[i])) {
			site->is_in_close_up = true;
			find_frames(namer, site, java, profile->wants);
			break;
		}
	}
	found->frames[0] = (uint32_t)found->depth - 1;

	uint32_t id = intern_add(&namer->lists, (struct span){ (const char *)found->frames,
							       found->depth * sizeof(uint32_t) });
	const uint32_t *frames = (const void *)namer->lists.texts[id].ptr;

	site->frames[java] = frames;
	if (frames[0] == 1)
		site->sole_frame[java] = frames[1] + 1;
	return frames;
}

static void push_frames(struct site_namer *namer, struct code_site *site, bool java,
			struct path *path)
{
	const uint32_t *frames = site->frames[java];

	if (!frames)
		frames = name_site(namer, site, java);
	path_append(path, frames + 1, frames[0]);
}

bool site_namer_needs_addresses(struct site_namer *namer, struct code_site *const *sites,
				size_t count, bool java)
{
	for (size_t i = 0; namer->frames.profile->close_up && i < count; i++) {
		if (!sites[i]->frames[java])
			name_site(namer, sites[i], java);
		if (sites[i]->is_in_close_up && !sites[i]->key.unwound)
			return true;
	}
	return false;
}

void site_namer_add(struct site_namer *namer, struct code_site *const *sites, size_t count,
		    bool java, struct path *path)
{
	size_t leaf = 0; /* The kernel works on behalf of the innermost frame outside it. */

	while (namer->counts_leaves && leaf + 1 < count && object_is_in_kernel(sites[leaf]->object))
		leaf++;
	for (size_t i = 0; i < count; i++) {
		uint32_t sole_frame = sites[i]->sole_frame[java];

		if (sole_frame)
			path_push(path, sole_frame - 1);
		else
			push_frames(namer, sites[i], java, path);
		if (!namer->counts_leaves || i == leaf)
			frame_counts_add(&namer->counts, sites[i]);
	}
}

void site_namer_add_mark(struct site_namer *namer, const char *mark, struct path *path)
{
	struct perf_frame frame = {
		.symbol = span_of(mark), .module = SPAN(""), .source = SPAN(""), .expanded = true
	};

	path_push(path, frames_name(&namer->frames, &frame, false));
}

void site_namer_look_again(struct site_namer *namer, struct late_names *names)
{
	for (size_t i = 0; i < namer->awaited.count; i++) {
		struct code_site *site = namer->awaited.items[i].site;

		site_look_again(site);
		namer->found.depth = 0;
		add_frame(namer, site, span_of(site->name ? site->name : "[unknown]"),
			  namer->awaited.items[i].java);
		late_names_add(names, name_by_address(namer, site, site->key.offset),
			       namer->found.frames[0]);
	}
}

void site_namer_release(struct site_namer *namer)
{
	free(namer->awaited.items);
	frames_release(&namer->frames);
	free(namer->counts.unnamed);
	intern_release(&namer->lists);
	path_release(&namer->found);
	buffer_release(&namer->symbol);
	source_calls_release(&namer->calls);
}

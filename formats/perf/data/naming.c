#include "formats/perf/data/naming.h"

#include "common/symbols/languages.h"

/* Scopes give the inlined calls of an unwound site, unless the inliner is to add their lines. */
static bool goes_by_scopes(const struct naming *naming, const struct site *site)
{
	return site->symbol && !(naming->namer.inliner && naming->namer.options->context);
}

static void add_frame(struct naming *naming, const struct site *site, struct span symbol, bool java)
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
		.expanded = goes_by_scopes(naming, site),
	};
	uint32_t id = frames_name(&naming->namer, &frame, java);

	if (id != FRAME_DROPPED)
		path_push(&naming->runs, id);
}

/* perf asks addr2line, whose answer for a bare name depends on what it was asked before. The first
 * time that such a scope is the innermost, it goes by the symbol that holds it; and if both start
 * at one address, it does so from then on. */
static void settle_bare_scope(struct site *site)
{
	struct scope *scope = site->scope;

	if (!scope || !scope->bare || scope->asked)
		return;
	scope->asked = site->first_in_scope = true;
	if (scope->entry == site->symbol->range.start)
		scope->alias = site->symbol->first_alias;
}

static void add_function(struct naming *naming, const struct site *site, const char *function,
			 bool java)
{
	naming->symbol.len = 0;
	languages_add_name(&naming->symbol, function);
	add_frame(naming, site, buffer_span(&naming->symbol), java);
}

static void add_site(struct naming *naming, struct site *site, bool java)
{
	if (!goes_by_scopes(naming, site)) {
		add_frame(naming, site, span_of(site->name ? site->name : "[unknown]"), java);
		return;
	}
	settle_bare_scope(site);

	const struct scope *scope = site->scope;

	if (!scope || site->first_in_scope) {
		add_function(naming, site, site->symbol->first_alias, java);
		scope = scope ? scope->caller : NULL;
	}
	for (; scope; scope = scope->caller)
		add_function(naming, site, scope->alias ? scope->alias : scope->name, java);
}

void naming_add(struct naming *naming, struct site *const *sites, size_t count, bool java,
		struct path *path)
{
	naming->sites_met += count;
	for (size_t i = 0; i < count; i++) {
		struct site_frames *frames = &sites[i]->frames[java];

		if (!sites[i]->name)
			sites[i]->unnamed_frames++;
		if (!frames->known) {
			size_t start = naming->runs.depth;

			add_site(naming, sites[i], java);
			*frames = (struct site_frames){ start, naming->runs.depth, true };
		}
		for (size_t at = frames->start; at < frames->end; at++)
			path_push(path, naming->runs.frames[at]);
	}
}

void naming_release(struct naming *naming)
{
	frames_release(&naming->namer);
	path_release(&naming->runs);
	buffer_release(&naming->symbol);
}

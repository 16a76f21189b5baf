#include "formats/perf/naming/inline.h"

#include "common/symbols/binary.h"
#include "common/tables/dict.h"

#define PAGE 4096

struct start {
	uint64_t offset;
	struct start *next;
};

struct module {
	char *path;
	struct binary *binary;
	struct start **starts; /* Of its symbols, by their place in a page. Made on demand. */
};

struct inliner {
	const struct perf_options *options;
	pthread_mutex_t lock; /* Guards the rest. */
	struct dict modules; /* By path. */
	struct arena memory;
};

struct inliner *inliner_new(const struct perf_options *options)
{
	struct inliner *inliner = alloc_zeroed(1, sizeof(*inliner));

	inliner->options = options;
	pthread_mutex_init(&inliner->lock, NULL);
	return inliner;
}

void inliner_free(struct inliner *inliner)
{
	if (!inliner)
		return;
	for (size_t i = 0; i < inliner->modules.count; i++) {
		struct module *module = inliner->modules.items[i];

		binary_close(module->binary);
		free(module->path);
		free(module->starts);
	}
	pthread_mutex_destroy(&inliner->lock);
	dict_release(&inliner->modules);
	arena_release(&inliner->memory);
	free(inliner);
}

static struct module *module_at(struct inliner *inliner, struct span path)
{
	struct module *module = dict_add(&inliner->modules, path, sizeof(*module));

	if (!module->path) {
		module->path = alloc_string(path);
		module->binary = binary_open(&(struct binary_request){
			.path = module->path, .symfs = inliner->options->symfs });
	}
	return module;
}

static bool fits(struct module *module, const struct perf_frame *frame, uint64_t offset)
{
	const struct symbol *symbol = binary_find(module->binary, offset);

	return symbol &&
	       (span_is(frame->symbol, symbol->name) ||
		span_is(frame->symbol, symbol->first_alias)) &&
	       (!frame->has_distance || offset - symbol->range.start == frame->distance);
}

static void index_starts(struct inliner *inliner, struct module *module)
{
	const struct symtab *symbols = binary_symbols(module->binary);

	module->starts = alloc_zeroed(PAGE, sizeof(*module->starts));
	for (size_t i = 0; i < symbols->entries.count; i++) {
		uint64_t offset = symbols->entries.items[i].start;
		struct start *start = arena_alloc(&inliner->memory, sizeof(*start));

		*start = (struct start){ offset, module->starts[offset % PAGE] };
		module->starts[offset % PAGE] = start;
	}
}

/* Wherever a file is loaded, an address keeps its place in the page, and that tells overloads
 * apart. */
static bool locate_by_name(struct inliner *inliner, struct module *module,
			   const struct perf_frame *frame, uint64_t *offset)
{
	if (!module->starts)
		index_starts(inliner, module);
	for (const struct start *start = module->starts[(frame->address - frame->distance) % PAGE];
	     start; start = start->next) {
		*offset = start->offset + frame->distance;
		if (fits(module, frame, *offset))
			return true;
	}
	return false;
}

/* perf prints an offset in the file or an address in the process, depending on its version. */
static bool locate(struct inliner *inliner, struct module *module, const struct perf_frame *frame,
		   uint64_t *offset)
{
	uint64_t as_offset = frame->address, as_linked = frame->address;

	binary_offset_of(module->binary, frame->address, &as_linked);
	if (fits(module, frame, *offset = as_offset) || fits(module, frame, *offset = as_linked) ||
	    (frame->has_distance && locate_by_name(inliner, module, frame, offset)))
		return true;
	*offset = as_linked;
	return inliner->options->compat || !frame->symbol.len ||
	       span_is(frame->symbol, "[unknown]");
}

static void add_call(struct inline_calls *calls, const char *function, struct source_line line)
{
	LIST_ADD(*calls, (struct inline_call){ function, line.file, line.number });
}

/* The symbol is the fuller name of a function that the debug information names barely. addr2line,
 * and so Perl, gives it to the innermost scope, even if that was inlined from elsewhere. */
static bool goes_by_symbol(const struct scope *scope, bool innermost, bool compat)
{
	return scope->bare && (compat ? innermost : !scope->caller);
}

static void list_calls(const struct perf_options *options, struct module *module, uint64_t offset,
		       struct inline_calls *calls)
{
	const struct symbol *symbol = binary_find(module->binary, offset);
	struct source_line line = { 0 };

	if (options->context)
		line = binary_line(module->binary, offset, NULL);

	struct scope *scope = binary_scope(module->binary, offset);

	if (!scope && symbol && !symbol->plt && (options->compat || line.file))
		add_call(calls, symbol->first_alias, line);
	for (; scope; scope = scope->caller) {
		bool by_symbol = symbol &&
				 goes_by_symbol(scope, calls->count == 0, options->compat);

		add_call(calls, by_symbol ? symbol->first_alias : scope->name, line);
		if (options->context)
			line = binary_line(module->binary, offset, scope);
	}
}

bool inliner_expand(struct inliner *inliner, const struct perf_frame *frame,
		    struct inline_calls *calls)
{
	uint64_t offset;

	calls->count = 0;
	if (!frame->module.len || frame->module.ptr[0] == '[' || span_ends(frame->module, ".map"))
		return false;
	pthread_mutex_lock(&inliner->lock);

	struct module *module = module_at(inliner, frame->module);

	if (module->binary->machine && locate(inliner, module, frame, &offset))
		list_calls(inliner->options, module, offset, calls);
	pthread_mutex_unlock(&inliner->lock);
	return calls->count > 0;
}

void inliner_report(const struct inliner *inliner, struct report *report)
{
	struct span example = SPAN("");
	size_t count = 0;

	for (size_t i = 0; i < inliner->modules.count; i++) {
		const struct module *module = inliner->modules.items[i];

		if (!module->binary->has_debug_info &&
		    (count++ == 0 || span_compare(span_of(module->path), example) < 0))
			example = span_of(module->path);
	}
	if (count > 0)
		report_remark(
			report,
			"--inline found no debug information for %zu of %zu binaries, such as '%.*s'",
			count, inliner->modules.count, SPAN_ARG(example));
}

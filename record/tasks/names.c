#include "record/tasks/names.h"

#include "common/model/shaping/demangle.h"
#include "common/model/shaping/name.h"
#include "common/symbols/elf/binary.h"
#include "common/symbols/perf-map.h"

struct name_source {
	char *path; /* NULL until it is read. */
	struct binary *binary; /* NULL for a perf map. */
	struct source *debug; /* NULL until it is needed. */
	struct symtab jit;
};

static void add_frame(struct span name, struct buffer *out)
{
	buffer_add_replacing(out, name, ';', ':');
}

#ifdef HAVE_ELFUTILS
#include "common/symbols/elf/image.h"
#include "common/symbols/elf/source.h"

static void add_function(const char *symbol, struct buffer *out)
{
	struct buffer plain = { 0 };

	if (!demangle(span_of(symbol), &plain))
		buffer_add_string(&plain, symbol);
	add_frame(name_without_arguments(buffer_span(&plain)), out);
	buffer_release(&plain);
}

static bool add_scopes(struct name_source *source, const struct symbol *symbol, uint64_t offset,
		       struct buffer *out)
{
	const struct image *code = binary_code(source->binary);
	const struct scope *scopes[64];
	size_t count = 0;
	uint64_t address;

	if (!code || !image_address_of(code, offset, &address))
		return false;
	if (!source->debug)
		source->debug = source_open(source->binary);
	for (const struct scope *scope = source_scope(source->debug, address);
	     scope && count < COUNT_OF(scopes); scope = scope->caller)
		scopes[count++] = scope;
	add_function(count && !scopes[count - 1]->bare ? scopes[count - 1]->name :
							 symbol->first_alias,
		     out);
	for (; count > 1; count--) {
		buffer_add_byte(out, ';');
		add_function(scopes[count - 2]->name, out);
	}
	return true;
}

#else

static bool add_scopes(struct name_source *source, const struct symbol *symbol, uint64_t offset,
		       struct buffer *out)
{
	return false;
}

static void source_close(struct source *source)
{
}

#endif

static struct name_source *source_for(struct names *names, uint32_t id, struct span path)
{
	struct name_source *source;

	ARRAY_RESERVE(names->sources, names->capacity, (size_t)id + 1);
	while (names->count <= id)
		names->sources[names->count++] = (struct name_source){ 0 };
	source = &names->sources[id];
	if (source->path)
		return source;
	source->path = alloc_string(path);
	if (span_starts(path, "/tmp/perf-") && span_ends(path, ".map"))
		perf_map_load(&source->jit, source->path);
	else
		source->binary = binary_open(&(struct binary_request){ .path = source->path });
	return source;
}

/* As collapse-perf has it. V8's names start with a kind, as in "JS:", and hold no arguments. */
static struct span jit_name(struct span symbol)
{
	struct span rest = span_from(symbol, span_leading(symbol, is_word));

	if (span_starts(symbol, "RegExp") || (span_starts(rest, ":") && !span_starts(rest, "::")))
		return symbol;
	return span_has(symbol, ';') ? name_without_class_mark(name_without_arguments(symbol)) :
				       name_without_arguments(symbol);
}

void names_add(struct names *names, uint32_t id, struct span path, uint64_t offset,
	       struct buffer *out)
{
	struct name_source *source = source_for(names, id, path);
	const struct symbol *symbol = source->binary ? binary_find(source->binary, offset) :
						       symtab_find(&source->jit, offset);

	if (!symbol) {
		buffer_add_byte(out, '[');
		add_frame(span_basename(path), out);
		buffer_add_byte(out, ']');
	} else if (!source->binary) {
		add_frame(jit_name(span_of(symbol->name)), out);
	} else if (!names->inlines || symbol->plt || !add_scopes(source, symbol, offset, out)) {
		add_frame(name_without_arguments(span_of(symbol->name)), out);
	}
}

void names_add_comm(struct span comm, struct buffer *out)
{
	for (size_t i = 0; i < comm.len; i++) {
		char c = comm.ptr[i];

		if (c == ';')
			c = ':';
		else if (is_blank(c) || c == '\n')
			c = '_';
		buffer_add_byte(out, c);
	}
	if (!comm.len)
		buffer_add_string(out, "[unknown]");
}

void names_release(struct names *names)
{
	for (size_t i = 0; i < names->count; i++) {
		source_close(names->sources[i].debug);
		binary_close(names->sources[i].binary);
		symtab_release(&names->sources[i].jit);
		free(names->sources[i].path);
	}
	free(names->sources);
}

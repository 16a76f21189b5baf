/* cplus_demangle() would do, but for one thing: back references let a symbol of a few hundred
 * bytes stand for gigabytes. Its callback forms can be left halfway. */
#include "common/model/shaping/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#define LONGEST_NAME ((size_t)1 << 20)

typedef int demangler(const char *symbol, int options, demangle_callbackref add, void *sink);

struct sink {
	struct buffer *out;
	size_t start;
	jmp_buf give_up;
};

static void add_piece(const char *piece, size_t len, void *context)
{
	struct sink *sink = context;

	if (sink->out->len - sink->start + len > LONGEST_NAME)
		longjmp(sink->give_up, 1);
	if (len)
		buffer_add(sink->out, (struct span){ piece, len });
}

static bool try_with(demangler *language, const char *symbol, int options, struct buffer *out)
{
	struct sink sink = { .out = out, .start = out->len };

	if (setjmp(sink.give_up) == 0) {
		if (language(symbol, options, add_piece, &sink))
			return true;
	}
	out->len = sink.start;
	return false;
}

static bool demangle_as(struct span symbol, int options, struct buffer *out)
{
	if (!span_starts(symbol, "_Z") && !span_starts(symbol, "_R") &&
	    !span_starts(symbol, "_GLOBAL_"))
		return false;

	char *string = alloc_string(symbol);
	/* Rust first: its older symbols are valid C++ too. */
	bool done = try_with(rust_demangle_callback, string, options, out) ||
		    try_with(cplus_demangle_v3_callback, string, options, out);

	free(string);
	return done;
}

bool demangle(struct span symbol, struct buffer *out)
{
	return demangle_as(symbol, DMGL_NO_OPTS, out);
}

bool demangle_with_arguments(struct span symbol, struct buffer *out)
{
	return demangle_as(symbol, DMGL_PARAMS | DMGL_ANSI, out);
}

bool demangle_rust(struct span symbol, struct buffer *out)
{
	char *string = alloc_string(symbol);
	bool done = try_with(rust_demangle_callback, string, DMGL_NO_OPTS, out);

	free(string);
	return done;
}

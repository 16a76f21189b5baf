#include "common/model/shaping/mangled.h"

#include "common/model/shaping/demangle.h"

#define RUST_HASH "h0123456789abcdef"

struct parts {
	struct span module, symbol, rest;
};

static bool is_symbol_byte(char c)
{
	return is_word(c) || c == '$' || c == '.';
}

/* DTrace puts a module first. An offset, a version or a mark may follow. */
static struct parts take_apart(struct span name)
{
	size_t start = span_has(name, '`') ? span_find(name, '`') + 1 : 0;
	struct span symbol = span_until(span_from(name, start), "_[");
	size_t plus = span_find_last(symbol, '+');

	if (plus + 1 < symbol.len && is_digit(symbol.ptr[plus + 1]))
		symbol.len = plus;
	symbol.len = span_find(symbol, '@');
	return (struct parts){ span_before(name, start), symbol,
			       span_from(name, start + symbol.len) };
}

/* macOS puts one more '_' first. */
static struct span whole_mangling(struct span symbol)
{
	if (span_starts(symbol, "__"))
		symbol = span_from(symbol, 1);
	return (span_starts(symbol, "_Z") || span_starts(symbol, "_R")) &&
			       span_all(symbol, is_symbol_byte) ?
		       symbol :
		       SPAN("");
}

/* A C++ demangler takes one of Rust's older symbols apart, but leaves its hash and its escapes. */
static struct span without_hash(struct span symbol)
{
	struct span path = span_before(symbol, symbol.len - span_trailing(symbol, is_hex));

	return symbol.len - path.len == strlen(RUST_HASH) - 1 && span_strip_suffix(&path, "::h") ?
		       path :
		       symbol;
}

static bool is_half_demangled(struct span symbol)
{
	return without_hash(symbol).len < symbol.len || span_contains(symbol, "$LT$") ||
	       span_contains(symbol, "$u7b$");
}

bool mangled_looks_so(struct span name)
{
	struct span symbol = take_apart(name).symbol, whole = whole_mangling(symbol);

	/* A mangled name holds a length, which one such as _RTLD_init does not. */
	for (size_t i = 0; i < whole.len; i++)
		if (is_digit(whole.ptr[i]))
			return true;
	return is_half_demangled(symbol);
}

/* Mangles the path again, so that the demangler can finish the job. */
static bool finish_demangling(struct span path, struct buffer *out)
{
	struct buffer symbol = { 0 };

	buffer_add_string(&symbol, "_ZN");
	while (path.len) {
		struct span part = span_split_at(&path, "::");

		buffer_printf(&symbol, "%zu", part.len);
		buffer_add(&symbol, part);
	}
	buffer_add_string(&symbol, "17" RUST_HASH "E");

	bool done = demangle_rust(buffer_span(&symbol), out);

	buffer_release(&symbol);
	return done;
}

void mangled_clean(struct span name, struct buffer *out)
{
	struct parts parts = take_apart(name);
	struct span path = without_hash(parts.symbol);

	buffer_add(out, parts.module);
	if (!demangle(whole_mangling(parts.symbol), out) &&
	    !(is_half_demangled(parts.symbol) && finish_demangling(path, out)))
		buffer_add(out, path);
	buffer_add(out, parts.rest);
}

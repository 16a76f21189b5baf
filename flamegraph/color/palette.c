#include "flamegraph/color/palette.h"

#include <stdlib.h>

#include "common/base/utf8.h"
#include "common/model/frame.h"

/* Each channel is its base plus a share of its range. */
struct hue {
	uint8_t base[3], range[3];
	bool by_second[3]; /* Which of the shade's numbers gives that share. */
};

static const struct hue hot = { { 205, 0, 0 }, { 50, 230, 55 }, { true, false, true } };
static const struct hue cold = { { 95, 145, 225 }, { 60, 60, 30 }, { false, false, true } };
static const struct hue mem = { { 0, 190, 0 }, { 0, 50, 210 }, { false, true, false } };
static const struct hue io = { { 80, 80, 190 }, { 60, 60, 55 }, { false, false, true } };
static const struct hue red = { .base = { 200, 50, 50 }, .range = { 55, 80, 80 } };
static const struct hue green = { .base = { 50, 200, 50 }, .range = { 60, 55, 60 } };
static const struct hue blue = { .base = { 80, 80, 205 }, .range = { 60, 60, 50 } };
static const struct hue aqua = { .base = { 50, 165, 165 }, .range = { 60, 55, 55 } };
static const struct hue yellow = { .base = { 175, 175, 50 }, .range = { 55, 55, 20 } };
static const struct hue purple = { .base = { 190, 80, 190 }, .range = { 65, 60, 65 } };
static const struct hue orange = { .base = { 190, 90, 0 }, .range = { 65, 65, 0 } };

static enum frame_kind kind_of(struct span name)
{
	return frame_strip_mark(&name);
}

static const struct hue *native_hue(struct span name)
{
	return kind_of(name) == FRAME_KERNEL ? &orange : &red;
}

static bool is_java_type_byte(char c)
{
	return is_word(c) || c == '.' || c == '$' || c == '[' || c == ']';
}

/* The JDK's own perf map has `TYPE package.Class.method(ARGUMENTS)`. */
static bool is_from_jdk(struct span name)
{
	struct span method = span_until(name, "(");
	struct span type = span_split(&method, ' ');

	if (!span_all(type, is_java_type_byte) || !span_has(method, '.') || span_has(method, ' ') ||
	    span_has(method, ':') || method.ptr[0] == '/')
		return false;
	type = span_until(type, "[");
	return span_is_among(type, "void boolean byte char short int long double float") ||
	       span_has(type, '.') || (type.len && type.ptr[0] >= 'A' && type.ptr[0] <= 'Z');
}

/* JFR and thread dumps have `package.Class.method`. */
static bool is_dotted_method(struct span name)
{
	struct span class = span_before(name, span_find_last(name, '.'));
	size_t dot = span_find_last(class, '.');

	return span_all(class, is_java_type_byte) && dot + 1 < class.len &&
	       class.ptr[dot + 1] >= 'A' && class.ptr[dot + 1] <= 'Z';
}

static const struct hue *java_hue(struct span name)
{
	static const char *const packages[] = {
		"java/", "javax/", "jdk/", "sun/", "com/", "org/", "net/", "io/", NULL,
	};

	if (kind_of(name) == FRAME_INLINED)
		return &aqua;
	if (is_from_jdk(name) || is_dotted_method(name))
		return &green;
	span_strip_prefix(&name, "L");
	if (kind_of(name) == FRAME_JIT || span_any(span_starts, name, packages) ||
	    span_contains(name, ":::"))
		return &green;
	return span_contains(name, "::") ? &yellow : native_hue(name);
}

static const struct hue *js_hue(struct span name)
{
	struct span path = span_from(name, span_find(name, '/'));

	if (kind_of(name) == FRAME_JIT)
		return path.len ? &green : &aqua;
	if (span_contains(name, "::"))
		return &yellow;
	if (span_contains(path, ".js") || span_is(name, " "))
		return &green;
	if (span_has(name, ':'))
		return &aqua;
	return span_contains(name, "_[k]") ? &orange : &red;
}

static const struct hue *perl_hue(struct span name)
{
	if (span_contains(name, "::"))
		return &yellow;
	return SPAN_ANY(span_contains, name, "Perl", ".pl") ? &green : native_hue(name);
}

/* py-spy prints "f (a.py:3)", Austin "a.py:f:3", and CPython's perf support "py::f:/src/a.py". */
static const struct hue *python_hue(struct span name)
{
	bool source = span_ends(name, ".py") ||
		      SPAN_ANY(span_contains, name, ".py:", ".py)", ".py_[");

	if (span_contains(name, "<frozen ") || span_contains(name, "<built-in"))
		return &yellow;
	if (!source && !span_starts(name, "py::"))
		return native_hue(name);
	if (span_contains(name, "site-packages") || span_contains(name, "dist-packages"))
		return &aqua;
	return SPAN_ANY(span_contains, name, "/lib/python", "/lib64/python") ? &yellow : &green;
}

static const struct hue *rust_hue(struct span name)
{
	static const char *const standard[] = { "std::", "core::", "alloc::", NULL };
	size_t module_end = span_find(name, '`');
	struct span path = module_end < name.len ? span_from(name, module_end + 1) : name;

	if (kind_of(name) == FRAME_KERNEL || !span_contains(path, "::"))
		return native_hue(name);
	if (kind_of(name) == FRAME_INLINED)
		return &aqua;
	/* "<Type as Trait>::method" goes by its type, unless that has no path, as in "<T as". */
	if (span_strip_prefix(&path, "<") && span_search(path, " as ") < span_search(path, "::"))
		path = span_from(path, span_search(path, " as ") + strlen(" as "));
	return span_any(span_starts, path, standard) ? &yellow : &green;
}

static const struct hue *chain_hue(struct span name)
{
	return span_contains(name, "_[w]") ? &aqua : &blue;
}

static const struct hue *hotcold_hue(struct span name)
{
	if (frame_strip_mark(&name) != FRAME_OFF_CPU)
		return &hot;
	return span_is(name, "[preempted]") ? &aqua : &cold;
}

static const struct palette palettes[] = {
	{ "hot", "yellow", .hue = &hot },
	{ "mem", "green", .hue = &mem },
	{ "io", "blue", .hue = &io },
	{ "wakeup", "blue", .hue = &aqua },
	{ "chain", "blue", .choose = chain_hue, .marks_wakers = true },
	{ "hotcold", "grey", .choose = hotcold_hue, .reads_off_cpu = true },
	{ "java", "yellow", .choose = java_hue },
	{ "js", "yellow", .choose = js_hue },
	{ "perl", "yellow", .choose = perl_hue },
	{ "python", "yellow", .choose = python_hue },
	{ "rust", "yellow", .choose = rust_hue },
	{ "red", "grey", .hue = &red },
	{ "green", "grey", .hue = &green },
	{ "blue", "grey", .hue = &blue },
	{ "aqua", "grey", .hue = &aqua },
	{ "yellow", "grey", .hue = &yellow },
	{ "purple", "grey", .hue = &purple },
	{ "orange", "grey", .hue = &orange },
};

const struct palette *palette_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(palettes); i++)
		if (strcmp(palettes[i].name, name) == 0)
			return &palettes[i];
	return NULL;
}

struct color palette_color(const struct palette *palette, struct span name, struct shade shade)
{
	const struct hue *hue = palette->hue ? palette->hue : palette->choose(name);
	uint8_t channels[3];

	for (size_t i = 0; i < COUNT_OF(channels); i++) {
		double share = hue->by_second[i] ? shade.second : shade.first;

		channels[i] = (uint8_t)(hue->base[i] + (int)(hue->range[i] * share));
	}
	return css_rgb(channels);
}

struct shade shade_scattered(struct span name)
{
	uint32_t sum = 0;

	while (name.len)
		sum += utf8_take(&name);

	/* The state that srand48(sum) would set. Perl's rand() is this same generator. */
	unsigned short state[3] = { 0x330E, (unsigned short)sum, (unsigned short)(sum >> 16) };
	double draw = erand48(state);

	return (struct shade){ draw, draw };
}

/* Weighs the first three characters that take() yields, each less than the one before. */
static double weigh_characters(struct span name, uint32_t (*take)(struct span *))
{
	double sum = 0, most = 1, weight = 1;

	for (unsigned modulus = 10; modulus <= 12 && name.len; modulus++) {
		/* A statement of its own, as a fused multiply-add would round differently. */
		double term = (double)(take(&name) % modulus) / (modulus - 1) * weight;

		sum += term;
		most += weight;
		weight *= 0.7;
	}
	return 1 - sum / most;
}

struct shade shade_hashed(struct span name)
{
	struct span front = name, back = name;

	/* From either end, all up to the backtick of DTrace's module`function is passed over. */
	if (name.len > 1 && span_has(span_from(name, 1), '`'))
		front = span_from(name, span_find(span_from(name, 1), '`') + 2);
	if (name.len > 1 && span_has(span_before(name, name.len - 1), '`'))
		back = span_before(name, span_find_last(span_before(name, name.len - 1), '`'));
	return (struct shade){ weigh_characters(front, utf8_take),
			       weigh_characters(back, utf8_take_last) };
}

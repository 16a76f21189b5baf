#include "formats/table.h"

#include "common/base/alloc.h"
#include "common/base/limits.h"

#define FORMAT_ADDRESS(name) &name##_format,

const struct format *const formats[] = { FORMATS(FORMAT_ADDRESS) NULL };

const struct format *format_detect(struct span head, enum fit *best, const struct format **rival)
{
	const struct format *found = *rival = NULL;

	*best = FIT_NONE;
	for (const struct format *const *row = formats; *row && *best < FIT_CERTAIN; row++) {
		enum fit fit = (*row)->probe(head);

		if (fit > *best) {
			found = *row;
			*rival = NULL;
			*best = fit;
		} else if (fit == *best && fit >= FIT_LIKELY) {
			*rival = *row;
		}
	}
	return found;
}

static const struct format *detect_in_log(struct span text)
{
	for (const struct format *const *row = formats; *row; row++)
		if ((*row)->is_in_logs && (*row)->probe(text) >= FIT_SURE)
			return *row;
	return NULL;
}

bool format_search(struct input *in, const struct format **found, struct error *error)
{
	/* The windows overlap, so that a record's first lines are together in one of them. */
	const size_t step = INPUT_HEAD_SIZE - INPUT_HEAD_SIZE / 16;
	char *window = alloc_resize(NULL, INPUT_HEAD_SIZE, 1);
	const struct format *format = NULL;
	size_t got = INPUT_HEAD_SIZE;
	bool ok = true;

	for (size_t at = step; ok && !format && got > step && at < LIMIT_SEARCH; at += step) {
		ok = input_peek(in, window, INPUT_HEAD_SIZE, at, &got, error);
		format = ok ? detect_in_log((struct span){ window, got }) : NULL;
	}
	free(window);
	*found = format ? format : *found;
	return ok;
}

static bool serves(const struct format *format, bool to_write)
{
	return to_write ? format->write != NULL : format->read != NULL;
}

const struct format *format_named(struct span name, bool to_write)
{
	for (const struct format *const *row = formats; *row; row++)
		if (serves(*row, to_write) && span_is_among(name, (*row)->names))
			return *row;
	return NULL;
}

const struct format *format_for_file(struct span path)
{
	for (const struct format *const *row = formats; *row; row++) {
		for (struct span rest = span_of((*row)->write ? (*row)->suffixes : ""); rest.len;) {
			struct span suffix = span_take_word(&rest);

			if (suffix.len <= path.len &&
			    span_equal(suffix, span_from(path, path.len - suffix.len)))
				return *row;
		}
	}
	return NULL;
}

struct span format_name(const struct format *format)
{
	return span_until(span_of(format->names), " ");
}

void format_list(struct buffer *list, bool to_write)
{
	for (const struct format *const *row = formats; *row; row++)
		if (serves(*row, to_write))
			buffer_printf(list, "%s%.*s", list->len ? ", " : "",
				      SPAN_ARG(format_name(*row)));
}

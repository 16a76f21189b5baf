/* output.h - buffered output whose failure is remembered, so writers need not check each call.
 * Only output_close() tells whether all of it arrived. */
#ifndef COMMON_IO_OUTPUT_H
#define COMMON_IO_OUTPUT_H

#include "common/base/buffer.h"

#define OUTPUT_FLUSH_SIZE ((size_t)64 << 10)

struct output {
	/* A writer may add to this directly, and then call output_added(). */
	struct buffer pending;
	const char *name;
	int fd;
	int failure; /* The first errno. */
	bool is_durable; /* Closing waits for the disk. */
	struct gzFile_s *gzip;
	struct replacement *replacement; /* NULL unless a file is being replaced. */
};

#define OUTPUT_STDOUT ((struct output){ .name = "the output", .fd = 1 })

/* A successful close replaces the file, as replacement.h tells. `path` must outlive the output. */
bool output_replace(struct output *out, const char *path, struct error *error);

/* Whether both paths lead to one file. */
bool file_same(const char *a, const char *b);

/* Gzips all that is written. Call it first; a second call does nothing. */
void output_compress(struct output *out);

void output_flush(struct output *out);

static inline void output_added(struct output *out)
{
	if (out->pending.len >= OUTPUT_FLUSH_SIZE)
		output_flush(out);
}

static inline void output_add(struct output *out, struct span text)
{
	buffer_add(&out->pending, text);
	output_added(out);
}

/* The same for a text that may be long, and then is not copied. */
void output_write(struct output *out, struct span text);

static inline void output_add_string(struct output *out, const char *string)
{
	output_add(out, span_of(string));
}

#define output_printf(out, ...) (buffer_printf(&(out)->pending, __VA_ARGS__), output_added(out))

/* Flushes, closes and releases. When stdout's reader has left, the process ends by SIGPIPE. */
bool output_close(struct output *out, struct error *error);

/* Gives up: drops what is pending, and a replacement file. Harmless after output_close(). */
void output_release(struct output *out);

#endif

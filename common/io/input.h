/* input.h - one file or stdin as a stream of bytes, without its compression and its BOM.
 * UTF-16 comes as UTF-8. */
#ifndef COMMON_IO_INPUT_H
#define COMMON_IO_INPUT_H

#include "common/base/error.h"
#include "common/base/span.h"

#define INPUT_HEAD_SIZE ((size_t)64 << 10)

struct input {
	const char *name; /* For messages: the path, or "stdin". */
	struct span head; /* The first bytes, to tell the format by. They are still to be read. */
	bool small; /* The head is all that there is. */
	bool seekable; /* A regular file with no wrapping, so input_read_at() works. */
	uint64_t size; /* If seekable: as it was when opened. */
	int fd;
	uint64_t origin; /* Where in a seekable file the input starts. */

	/* Private. */
	char *head_bytes;
	int spool; /* A temporary file for what input_peek() has taken from a stream, or -1. */
	uint64_t spooled, kept_read; /* The second counts in the head, and on in the spool. */
	bool drained; /* The stream has ended. */
	struct layer *layer; /* The innermost wrapping, or NULL. */
};

/* "-" is stdin. `path` must outlive the input. After a failure there is nothing to close. */
bool input_open(struct input *in, const char *path, struct error *error);

/* The same for an open descriptor, which it takes over, even if it fails. */
bool input_adopt(struct input *in, int fd, const char *name, struct error *error);

/* Copies bytes from further on, and leaves all still to be read. *got falls short only at the end.
 * Call it only before reading. */
bool input_peek(struct input *in, void *bytes, size_t size, uint64_t offset, size_t *got,
		struct error *error);

/* Reads on. *got falls short of `size` only at the end, or with what came before a failure. */
bool input_read(struct input *in, void *bytes, size_t size, size_t *got, struct error *error);

/* Reads exactly these bytes, which lie within in->size. Threads may call it at the same time. */
bool input_read_at(const struct input *in, void *bytes, size_t size, uint64_t offset,
		   struct error *error);

/* Fails, naming the likely cause and its cure, for an input that is not lines of text. */
bool input_check_text(const struct input *in, struct error *error);

/* For a reader that holds what it reads: fails once the data has grown past all likelihood. */
bool input_check_growth(const struct input *in, struct error *error);

/* Makes a seekable input start that many bytes later, with a new head. */
bool input_advance(struct input *in, uint64_t count, struct error *error);

void input_close(struct input *in);

#endif

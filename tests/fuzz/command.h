/* command.h - fuzzes a whole command. Include its main.c after this, which renames main(). */
#ifndef TESTS_FUZZ_COMMAND_H
#define TESTS_FUZZ_COMMAND_H

#include <assert.h>
#include <fcntl.h>

#include "common/base/span.h"
#include "tests/fuzz/as-file.h"

#define main command_main
int main(int argc, char **argv);

/* Returns the exit status, and a descriptor for what it printed. */
static inline int run_command(const char *options, const char *path, const char *chunk_size,
			      int *printed)
{
	char words[256], *argv[32] = { "fuzzed", "--threads=1" }, *rest = words;
	int argc = 2;

	snprintf(words, sizeof(words), "%s %s", options, path);
	while ((argv[argc] = strtok_r(rest, " ", &rest)))
		argc++;
	setenv("FLAMEKIT_CHUNK_SIZE", chunk_size, 1);
	*printed = memfd_create("output", MFD_CLOEXEC);
	dup2(*printed, STDOUT_FILENO);

	int status = main(argc, argv);

	/* The command closed stdout. The next file opened must not take its place. */
	dup2(*printed, STDOUT_FILENO);
	return status;
}

static inline bool have_same_bytes(int a, int b)
{
	char block_a[4096], block_b[sizeof(block_a)];

	for (off_t at = 0;; at += (off_t)sizeof(block_a)) {
		ssize_t len = pread(a, block_a, sizeof(block_a), at);

		if (len != pread(b, block_b, sizeof(block_b), at))
			return false;
		if (len <= 0)
			return true;
		if (memcmp(block_a, block_b, (size_t)len) != 0)
			return false;
	}
}

/* The input's length picks the options. Cutting it into small chunks must change nothing. */
static inline int fuzz_command(const uint8_t *data, size_t size, const char *const *options,
			       size_t choices)
{
	const char *path = as_file(data, size), *chosen = options[size % choices];
	int whole, cut;
	int status = run_command(chosen, path, "", &whole);
	int cut_status = run_command(chosen, path, size & 1 ? "47" : "131", &cut);

	assert(status == cut_status);
	assert(have_same_bytes(whole, cut));
	close(whole);
	close(cut);
	return 0;
}

#endif

#include "formats/perf/data/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_AFTER 0.5
#define THEN_EVERY 0.1
#define WIPE_LINE "\r\033[K"

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct progress progress_start(const struct input *in)
{
	bool wanted = in->seekable && isatty(STDERR_FILENO);

	return (struct progress){ .in = in, .due = wanted ? now() + FIRST_AFTER : 0 };
}

void progress_update(struct progress *progress, uint64_t bytes, uint64_t samples)
{
	if (progress->due == 0 || now() < progress->due)
		return;
	fprintf(stderr, WIPE_LINE "%s: %.0f%% read, %" PRIu64 " samples",
		program_invocation_short_name, 100.0 * (double)bytes / (double)progress->in->size,
		samples);
	progress->due = now() + THEN_EVERY;
	progress->shown = true;
}

void progress_end(struct progress *progress)
{
	if (progress->shown)
		fputs(WIPE_LINE, stderr);
}

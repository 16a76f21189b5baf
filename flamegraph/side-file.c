#include "flamegraph/side-file.h"

#include "common/io/chunks.h"

struct job {
	side_file_reader *read_line;
	void *context;
	struct error cause;
};

static void parse(void *context, struct chunk *chunk)
{
	struct job *job = context;

	for (struct span line; lines_next(&chunk->lines, &line);) {
		if (line.len && !job->read_line(job->context, line, &job->cause)) {
			chunk_fail(chunk, job->cause.text);
			return;
		}
	}
}

bool side_file_read(const char *path, side_file_reader *read_line, void *context,
		    struct error *error)
{
	static const struct chunk_reader reader = { .cut = chunks_cut_at_line, .parse = parse };
	struct job job = { .read_line = read_line, .context = context };
	struct skip skips[SKIP_REASONS] = { 0 };
	struct chunk_series series = { .threads = 1, .chunks = &(uint64_t){ 0 }, .skips = skips };
	struct input in;

	if (!input_open(&in, path, error))
		return false;

	bool ok = input_check_text(&in, error) && chunks_read(series, &in, &reader, &job, error);

	input_close(&in);
	return ok;
}

#include "formats/perf/data/data.h"

#include <unistd.h>

#include "formats/perf/data/handover.h"
#include "formats/perf/data/replay.h"
#include "formats/perf/data/spool.h"

void data_enter_folders(struct cli_operands files, struct arena *paths)
{
	for (size_t i = 0; i < files.count; i++) {
		char *path = arena_alloc(paths, strlen(files.items[i]) + sizeof("/data"));

		memcpy(stpcpy(path, files.items[i]), "/data", sizeof("/data"));
		if (*files.items[i] && access(path, F_OK) == 0)
			files.items[i] = path;
	}
}

bool data_recognise(const struct input *in)
{
	return recording_is_perf_data(in->head);
}

static void note_damage(struct collapse *run, const struct error *damage)
{
	if (!damage->text[0])
		return;
	message("%s; only the samples that are whole were kept", damage->text);
	run->damaged = true;
}

/* perf needs a file, and needs the bytes that we have taken already. */
static bool hand_over(struct samples *samples, struct collapse *run, struct input *in,
		      const struct recording *recording, struct span taken, struct error *error)
{
	struct error damage = ERROR_INIT;
	struct input copy;

	if (in->seekable)
		return handover_read(samples, run, in, recording, error);
	if (!spool_input(in, taken, &copy, &damage, error))
		return false;

	bool ok = handover_read(samples, run, &copy, recording, error);

	note_damage(run, &damage);
	input_close(&copy);
	return ok;
}

static bool read_recording(struct samples *samples, struct collapse *run, struct input *in,
			   struct error *error)
{
	struct recording recording = { 0 };
	struct buffer taken = { 0 };
	struct stream stream;
	bool ok = recording_read(&recording, in, &stream, &taken, error);

	if (ok && handover_reason(&recording))
		ok = hand_over(samples, run, in, &recording, buffer_span(&taken), error);
	else if (ok)
		replay_recording(samples, run, &recording, &stream);
	if (ok)
		note_damage(run, recording.damage.text[0] ? &recording.damage : &stream.failure);
	stream_close(&stream);
	recording_release(&recording);
	buffer_release(&taken);
	return ok;
}

bool data_read(struct samples *samples, struct collapse *run, struct input *in, struct error *error)
{
	struct error damage = ERROR_INIT;
	struct input copy;

	if (in->seekable || recording_is_streamed(in->head))
		return read_recording(samples, run, in, error);

	/* The file layout keeps its names and build-ids for last. */
	if (!spool_input(in, SPAN(""), &copy, &damage, error))
		return false;

	bool ok = read_recording(samples, run, &copy, error);

	note_damage(run, &damage);
	input_close(&copy);
	return ok;
}

#include "formats/perf/data/data.h"

#include <unistd.h>

#include "formats/perf/data/handover.h"
#include "formats/perf/data/replay.h"
#include "formats/perf/data/spool.h"

bool data_recognise(struct span head)
{
	return recording_is_perf_data(head);
}

static void note_damage(struct load *load, const struct error *damage)
{
	if (!damage->text[0])
		return;
	report_remark(load->report, "%s; only the samples that are whole were kept", damage->text);
	load->report->damaged = true;
}

/* perf needs a file, and needs the bytes that we have taken already. */
static bool hand_over(struct perf_run *run, struct load *load, struct input *in,
		      const struct recording *recording, struct span taken, struct error *error)
{
	struct error damage = ERROR_INIT;
	struct input copy;

	if (in->seekable)
		return handover_read(run, load, in, recording, error);
	if (!spool_input(in, taken, &copy, &damage, error))
		return false;

	bool ok = handover_read(run, load, &copy, recording, error);

	note_damage(load, &damage);
	input_close(&copy);
	return ok;
}

static bool read_recording(struct perf_run *run, struct load *load, struct input *in,
			   struct error *error)
{
	struct recording recording = { 0 };
	struct buffer taken = { 0 };
	struct stream stream;
	bool ok = recording_read(&recording, in, &stream, &taken, error);

	if (ok && handover_reason(&recording))
		ok = hand_over(run, load, in, &recording, buffer_span(&taken), error);
	else if (ok)
		replay_recording(run, load, &recording, &stream);
	if (ok)
		note_damage(load, recording.damage.text[0] ? &recording.damage : &stream.failure);
	stream_close(&stream);
	recording_release(&recording);
	buffer_release(&taken);
	return ok;
}

bool data_read(struct perf_run *run, struct load *load, struct input *in, struct error *error)
{
	struct error damage = ERROR_INIT;
	struct input copy;

	if (in->seekable || recording_is_streamed(in->head))
		return read_recording(run, load, in, error);

	/* The file layout keeps its names and build-ids for last. */
	if (!spool_input(in, SPAN(""), &copy, &damage, error))
		return false;

	bool ok = read_recording(run, load, &copy, error);

	note_damage(load, &damage);
	input_close(&copy);
	return ok;
}

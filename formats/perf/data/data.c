#include "formats/perf/data/data.h"

#include <inttypes.h>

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

/* One input holds several recordings if they were joined by cat. */
struct joined {
	struct perf_run *run;
	struct load *load;
	struct input *in; /* It starts with the recording in hand. */
	struct input copy; /* What `in` points to, once it had to be copied. */
};

/* Goes on with a seekable copy of the bytes `taken` from the input, and of all the rest. */
static bool copy_input(struct joined *joined, struct span taken, struct error *error)
{
	struct error damage = ERROR_INIT;
	struct input copy;

	if (!spool_input(joined->in, taken, &copy, &damage, error))
		return false;
	note_damage(joined->load, &damage);
	if (joined->in == &joined->copy)
		input_close(&joined->copy);
	joined->copy = copy;
	joined->in = &joined->copy;
	return true;
}

/* Moves to what follows a whole recording. *more tells whether that is another. */
static bool find_next(struct joined *joined, const struct recording *recording,
		      const struct stream *stream, bool *more, struct error *error)
{
	struct input *in = joined->in;
	uint64_t size = stream->meets_another ? stream->position - stream_rest(stream).len :
						recording->size;

	*more = stream->meets_another;
	if (*more && !in->seekable)
		return copy_input(joined, stream_rest(stream), error);
	if (size == 0 || size >= in->size)
		return true;
	if (!input_advance(in, size, error))
		return false;
	*more = recording_is_perf_data(in->head);
	if (!*more)
		report_remark(joined->load->report,
			      "%s: passed over %" PRIu64 " bytes that follow the recording",
			      in->name, in->size);
	return true;
}

static bool read_recording(struct joined *joined, bool *more, struct error *error)
{
	struct recording recording = { 0 };
	struct buffer taken = { 0 };
	struct stream stream;
	bool ok = recording_read(&recording, joined->in, &stream, &taken, error);
	const struct error *damage = recording.damage.text[0] ? &recording.damage : &stream.failure;

	/* perf needs a file that starts with the recording, and so the bytes that we have taken. */
	if (ok && handover_reason(&recording)) {
		ok = (joined->in->seekable && !joined->in->origin) ||
		     copy_input(joined, buffer_span(&taken), error);
		ok = ok && handover_read(joined->run, joined->load, joined->in, &recording, error);
	} else if (ok) {
		stream.live = perf_run_options(joined->run)->live;
		replay_recording(joined->run, joined->load, &recording, &stream);
	}
	if (ok)
		note_damage(joined->load, damage);
	*more = false;
	if (ok && (!damage->text[0] || stream.meets_another))
		ok = find_next(joined, &recording, &stream, more, error);
	stream_close(&stream);
	recording_release(&recording);
	buffer_release(&taken);
	return ok;
}

bool data_read(struct perf_run *run, struct load *load, struct input *in, struct error *error)
{
	struct joined joined = { run, load, .in = in };
	/* The file layout keeps its names and build-ids for last. */
	bool ok = in->seekable || recording_is_streamed(in->head) ||
		  copy_input(&joined, SPAN(""), error);

	for (bool more = true; ok && more;)
		ok = read_recording(&joined, &more, error);
	if (joined.in != in)
		input_close(&joined.copy);
	return ok;
}

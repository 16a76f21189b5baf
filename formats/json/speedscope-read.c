#include "formats/json/speedscope.h"

#include "common/base/limits.h"

#define IDLE (NO_CALL - 1) /* For the time in which no frame is open. */

/* One of the "profiles". An evented one becomes samples too: one from each event to the next. */
struct track {
	uint32_t name;
	struct unit unit; /* Not known for "none". */
	decimal_t start, end;
	LIST_OF(uint32_t) calls;
	LIST_OF(weight_t) weights;

	bool has_events;
	decimal_t first_at, last_at;
	uint32_t open; /* The innermost call. */
};

/* A stack mostly begins as the previous one did, which spares looking those calls up. */
static uint32_t take_stack(struct tokens *tokens, struct calls *calls, struct path *previous)
{
	uint32_t call = NO_CALL;
	size_t depth = 0;

	FOR_EACH_ITEM(tokens) {
		uint32_t frame = tokens_index(tokens);

		if (depth == LIMIT_DEPTH)
			tokens_fail(tokens, FAULT_INPUT, LIMIT_DEPTH_MESSAGE);
		if (depth == previous->depth ||
		    calls->items[previous->frames[depth]].frame != frame) {
			previous->depth = depth;
			path_push(previous, calls_child(calls, call, frame));
		}
		call = previous->frames[depth++];
	}
	return call;
}

static void read_samples(struct tokens *tokens, struct calls *calls, struct track *track)
{
	struct path previous = { 0 };

	FOR_EACH_ITEM(tokens)
		LIST_ADD(track->calls, take_stack(tokens, calls, &previous));
	path_release(&previous);
}

static void pass_time(struct track *track, decimal_t until)
{
	if (!track->has_events) {
		track->first_at = until;
	} else if (until > track->last_at) {
		LIST_ADD(track->calls, track->open == NO_CALL ? IDLE : track->open);
		LIST_ADD(track->weights, (weight_t)(until - track->last_at));
	}
	track->has_events = true;
	track->last_at = until;
}

static void read_event(struct tokens *tokens, struct calls *calls, struct track *track)
{
	uint32_t frame = NO_FRAME;
	decimal_t at = 0;
	bool opens = false, closes = false, has_at = false;

	FOR_EACH_MEMBER(tokens, key) {
		if (span_is(key, "type")) {
			struct span type = tokens_text(tokens);

			opens = span_is(type, "O");
			closes = span_is(type, "C");
		} else if (span_is(key, "frame")) {
			frame = tokens_index(tokens);
		} else if (span_is(key, "at")) {
			at = tokens_decimal(tokens);
			has_at = true;
		} else {
			tokens_skip(tokens);
		}
	}
	if (opens == closes || frame == NO_FRAME || !has_at) {
		tokens_refuse(tokens,
			      "an event lacks its \"frame\", its \"at\", or a \"type\" of O or C");
	} else if (track->has_events && at < track->last_at) {
		tokens_refuse(tokens, "its events are not in the order of their times");
	} else if (closes && (track->open == NO_CALL || calls->items[track->open].frame != frame)) {
		tokens_refuse(tokens, "an event closes frame %u, which is not the innermost",
			      frame);
	} else {
		pass_time(track, at);
		track->open = opens ? calls_child(calls, track->open, frame) :
				      calls->items[track->open].parent;
	}
}

static struct unit take_unit(struct tokens *tokens)
{
	struct span name = tokens_text(tokens);
	char *string = alloc_string(name);
	struct unit unit = unit_named(string);

	if (!unit_is_measure(unit) && !span_is(name, "none"))
		tokens_refuse(tokens, "'%.*s' is not one of speedscope's units", SPAN_ARG(name));
	free(string);
	return unit_is_measure(unit) ? unit : (struct unit){ 0 };
}

static void read_track(struct reader *reader, struct speedscope *file)
{
	struct tokens *tokens = &reader->tokens;
	struct track track = { .open = NO_CALL };

	FOR_EACH_MEMBER(tokens, key) {
		if (span_is(key, "name")) {
			track.name = reader_take_text(reader);
		} else if (span_is(key, "unit")) {
			track.unit = take_unit(tokens);
		} else if (span_is(key, "startValue")) {
			track.start = tokens_decimal(tokens);
			reader->recognized = true;
		} else if (span_is(key, "endValue")) {
			track.end = tokens_decimal(tokens);
		} else if (span_is(key, "samples")) {
			read_samples(tokens, &file->calls, &track);
		} else if (span_is(key, "weights")) {
			FOR_EACH_ITEM(tokens)
				LIST_ADD(track.weights, tokens_weight(tokens));
		} else if (span_is(key, "events")) {
			FOR_EACH_ITEM(tokens)
				read_event(tokens, &file->calls, &track);
		} else {
			tokens_skip(tokens);
		}
	}
	reader->recognized |= track.calls.count > 0;
	if (track.open != NO_CALL && !tokens->fault) {
		pass_time(&track, track.end);
		report_remark(reader->load->report,
			      "the profile '%.*s' leaves frames open; they last until its end",
			      SPAN_ARG(reader_text(reader, track.name)));
	}
	if (track.calls.count != track.weights.count)
		tokens_refuse(tokens, "a profile has %zu samples, but %zu weights",
			      track.calls.count, track.weights.count);
	LIST_ADD(file->tracks, track);
}

static uint32_t take_frame(struct reader *reader)
{
	struct tokens *tokens = &reader->tokens;
	struct function function = { 0 };

	FOR_EACH_MEMBER(tokens, key) {
		if (span_is(key, "name"))
			function.name = reader_take_text(reader);
		else if (span_is(key, "file"))
			function.file = reader_take_text(reader);
		else if (span_is(key, "line"))
			function.line = tokens_position(tokens, 1);
		else if (span_is(key, "col"))
			function.column = tokens_position(tokens, 1);
		else
			tokens_skip(tokens);
	}
	/* Folded stacks may have an empty name, and must come back as they were. */
	return function.name || function.file ? reader_frame(reader, function) :
						profile_name(reader->load->profile, SPAN(""));
}

bool speedscope_read_member(struct reader *reader, struct speedscope *file, struct span key)
{
	struct tokens *tokens = &reader->tokens;

	if (span_is(key, "profiles")) {
		FOR_EACH_ITEM(tokens)
			read_track(reader, file);
		return true;
	}
	if (!span_is(key, "shared"))
		return false;
	FOR_EACH_MEMBER(tokens, inner) {
		if (!span_is(inner, "frames")) {
			tokens_skip(tokens);
			continue;
		}
		reader->recognized = true; /* py-spy writes no profile for an idle process. */
		FOR_EACH_ITEM(tokens)
			LIST_ADD(file->frames, take_frame(reader));
	}
	return true;
}

static int64_t time_at(weight_t clock, struct unit unit)
{
	weight_t time = unit.dimension == UNIT_TIME ? clock / (WEIGHT_ONE / unit.size) : WEIGHT_MAX;

	return time <= INT64_MAX ? (int64_t)time : READER_NO_TIME;
}

/* The two sides of a diff, as we write one, must not be summed. */
static bool is_diff(const struct reader *reader, const struct speedscope *file)
{
	return file->tracks.count == 2 &&
	       span_is(reader_text(reader, file->tracks.items[0].name), "before") &&
	       span_is(reader_text(reader, file->tracks.items[1].name), "after");
}

static uint32_t metric_of(struct reader *reader, const struct speedscope *file,
			  const struct track *track, struct unit unit)
{
	struct metrics *metrics = &reader->load->metrics;
	const char *name = unit.dimension == UNIT_TIME ? "time" : unit.name ? "bytes" : "samples";

	if (!is_diff(reader, file))
		return metrics_add(metrics, name, unit.name);
	metrics_prefer(metrics, metrics_add(metrics, "after", unit.name));
	return metrics_add(metrics, track == file->tracks.items ? "before" : "after", unit.name);
}

static bool add_track(struct reader *reader, const struct speedscope *file,
		      const struct track *track, struct unit unit)
{
	uint32_t metric = metric_of(reader, file, track, unit);
	decimal_t start = track->has_events ? track->first_at : track->start;
	weight_t clock = start > 0 ? (weight_t)start : 0;
	bool ok = true;

	if (!reader_begin(reader, &file->calls, metric, reader_text(reader, track->name), -1))
		return true;
	for (size_t i = 0; ok && i < track->calls.count; i++) {
		weight_t weight = track->weights.items[i];
		int64_t length = time_at(weight, track->unit);

		reader->collector.length = length > 0 ? (uint64_t)length : 0;
		if (track->calls.items[i] != IDLE)
			ok = reader_add(reader, track->calls.items[i], time_at(clock, track->unit),
					unit_convert(weight, track->unit, unit));
		clock = weight_add(clock, weight);
	}
	return ok;
}

bool speedscope_add(struct reader *reader, struct speedscope *file)
{
	struct unit time_unit = { 0 };
	bool ok = true;

	for (size_t i = 0; i < file->calls.count; i++) {
		uint32_t *frame = &file->calls.items[i].frame;

		if (*frame >= file->frames.count)
			return tokens_refuse(&reader->tokens,
					     "frame %u is used, but there are only %zu frames",
					     *frame, file->frames.count);
		*frame = file->frames.items[*frame];
	}
	for (size_t i = 0; ok && i < file->tracks.count; i++) {
		const struct track *track = &file->tracks.items[i];

		if (!track->calls.count)
			continue;
		if (track->unit.dimension == UNIT_TIME && !time_unit.name)
			time_unit = track->unit;
		ok = add_track(reader, file, track,
			       track->unit.dimension == UNIT_TIME ? time_unit : track->unit);
	}
	return ok;
}

void speedscope_release(struct speedscope *file)
{
	for (size_t i = 0; i < file->tracks.count; i++) {
		free(file->tracks.items[i].calls.items);
		free(file->tracks.items[i].weights.items);
	}
	free(file->tracks.items);
	free(file->frames.items);
	calls_release(&file->calls);
}

#include "record/sources/builtin/drain.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/system/threads.h"
#include "common/tables/hash.h"
#include "formats/perf/data/file/writer.h"
#include "record/sources/builtin/present.h"
#include "record/system/machine.h"

enum {
	ROUND_MS = 10, /* A process that lives so long has its files opened in time. */
	ENDLESS_ROUND_MS = 40, /* For --every, where waking up is most of the cost. */
	/* Waking the reader costs more than a round's samples do. The first rounds go at once, so
	 * that the symbols are read while the target runs. */
	ROUNDS_IN_A_PARCEL = 8,
	PARCEL_BYTES = 96 << 10,
	RECENT_COUNTERS = 1 << 12,
};

#define WORD sizeof(uint64_t)

/* The counter that last spoke for one event of one thread on one CPU. */
struct recent_counter {
	uint64_t key[3];
	uint64_t id, time;
};

/* Where a thread has two counters for an event, the first to be heard is believed. That lapses in
 * case the thread's id is used again. */
static bool is_repeat(struct drain *drain, const struct counter *counter, struct origin origin,
		      int cpu)
{
	struct recent_counter heard = { { (uint64_t)origin.tid, (uint64_t)cpu, counter->spec },
					counter->id,
					origin.time };
	struct recent_counter *recent =
		&drain->recent[hash_bytes(heard.key, sizeof(heard.key)) % RECENT_COUNTERS];

	if (memcmp(recent->key, heard.key, sizeof(heard.key)) == 0 && recent->id != heard.id &&
	    heard.time < recent->time + NANOSECONDS)
		return true;
	*recent = heard;
	return false;
}

/* The copy of the stack is its size, so many bytes, and how many of those were filled. */
static void add_sample(struct buffer *out, const struct event_spec *spec,
		       const struct record *record)
{
	struct span whole = record_bytes(record);
	struct raw_sample sample;
	size_t start = out->len;
	uint64_t room;

	if (!event_spec_parse_sample(spec, record->body, &sample) || !sample.stack.len) {
		buffer_add(out, whole);
		return;
	}

	size_t before = (size_t)(sample.stack.ptr - whole.ptr);
	struct span kept = { sample.stack.ptr, sample.stack.len / WORD * WORD };

	memcpy(&room, sample.stack.ptr - WORD, WORD);
	buffer_add(out, span_before(whole, before - WORD));
	record_add_u64(out, kept.len);
	buffer_add(out, kept);
	if (kept.len)
		record_add_u64(out, kept.len);
	buffer_add(out, span_from(whole, before + room + WORD));
	record_finish(out, start);
}

static bool is_cpu_clock(const struct event_spec *spec)
{
	return spec->attr.type == PERF_TYPE_SOFTWARE &&
	       spec->attr.config == PERF_COUNT_SW_CPU_CLOCK;
}

static void take_note(struct drain *drain, const struct record *record)
{
	struct cursor body = cursor_over(record->body);

	drain->counts.throttles += record->type == PERF_RECORD_THROTTLE;
	drain->counts.exits += record->type == PERF_RECORD_EXIT;
	if (record->type == PERF_RECORD_MMAP2) {
		struct region region = region_take(&body, record->type, record->misc);

		held_files_add(drain->files, &region);
	}
}

static void take_record(struct drain *drain, struct span bytes, int cpu)
{
	struct perf_event_header header;
	uint64_t id;

	memcpy(&header, bytes.ptr, sizeof(header));

	struct record record = { header.type, header.misc,
				 .body = span_from(bytes, sizeof(header)) };
	bool is_sample = record.type == PERF_RECORD_SAMPLE;

	memcpy(&id, is_sample ? record.body.ptr : record_end(&record) - WORD, WORD);

	const struct counter *counter = event_specs_counter(drain->specs, id);
	const struct event_spec *spec = &drain->specs->items[counter ? counter->spec : 0];
	struct origin origin = event_spec_origin(spec, &record);
	uint64_t time = is_sample && is_cpu_clock(spec) ? spec->attr.sample_period : 0;

	if (is_sample || record.type == PERF_RECORD_SWITCH ||
	    record.type == PERF_RECORD_SWITCH_CPU_WIDE) {
		if (drain->recent && counter && is_repeat(drain, counter, origin, cpu)) {
			drain->counts.repeated_time += time;
			return;
		}
		drain->counts.clock_time += time;
		if (origin.time < drain->start || origin.time > drain->end)
			return;
	}
	if (is_sample) {
		add_sample(&drain->parcel, spec, &record);
	} else {
		take_note(drain, &record);
		buffer_add(&drain->parcel, bytes);
	}
}

static void hand_over(struct drain *drain)
{
	if (drain->sieve)
		sieve_sift(drain->sieve, &drain->parcel);
	queue_add(drain->queue, &drain->parcel);
	buffer_reserve(&drain->parcel, PARCEL_BYTES + RECORD_SIZE_MAX); /* So it is never moved. */
}

/* Takes no more than the ring holds, so that a busy CPU cannot starve the others. */
static size_t empty_ring(struct drain *drain, struct cpu_ring *ring)
{
	size_t taken = 0;

	for (struct span record;
	     taken < ring->ring.mapped && (record = ring_peek(&ring->ring, &drain->wrapped)).len;
	     taken += record.len) {
		take_record(drain, record, ring->cpu);
		ring_pass(&ring->ring, record);
		if (drain->parcel.len >= PARCEL_BYTES)
			hand_over(drain);
	}
	return taken;
}

static void *keep_draining(void *context)
{
	const struct perf_event_header end_of_round = { RECORD_FINISHED_ROUND, 0,
							sizeof(end_of_round) };
	struct drain *drain = context;
	size_t rings = drain->counters->rings.count;
	struct pollfd *waits = alloc_zeroed(rings + 1, sizeof(*waits));

	if (drain->has_priority)
		machine_give_priority(0);
	else
		setpriority(PRIO_PROCESS, 0,
			    PRIO_MIN); /* Of this thread. It is brief, but must not be late. */
	for (size_t i = 0; i <= rings; i++)
		waits[i] = (struct pollfd){ i < rings ? drain->counters->rings.items[i].fd :
							drain->stop,
					    POLLIN, 0 };
	for (size_t round = 0, found = 0; !waits[rings].revents; round++) {
		/* A round's records are let go only when the next has ended. */
		bool pending = found > 0;

		poll(waits, rings + 1, drain->is_endless ? ENDLESS_ROUND_MS : ROUND_MS);
		found = drain->tells_time && round % ROUNDS_IN_A_PARCEL == ROUNDS_IN_A_PARCEL - 1;
		if (found)
			present_add_time(&drain->parcel,
					 lesser(machine_time(CLOCK_MONOTONIC), drain->end));
		for (size_t i = 0; i < rings; i++)
			found += empty_ring(drain, &drain->counters->rings.items[i]);
		if (found || pending)
			buffer_add(&drain->parcel, DICT_KEY(end_of_round));
		if (round < ROUNDS_IN_A_PARCEL || round % ROUNDS_IN_A_PARCEL == 0)
			hand_over(drain);
		queue_wake(drain->queue);
	}
	hand_over(drain);
	free(waits);
	return NULL;
}

void drain_start(struct drain *drain)
{
	drain->end = UINT64_MAX;
	if (drain->counters->may_overlap)
		drain->recent = alloc_zeroed(RECENT_COUNTERS, sizeof(*drain->recent));
	drain->stop = eventfd(0, EFD_CLOEXEC);
	if (drain->stop < 0 || !thread_start(&drain->thread, NULL, keep_draining, drain))
		die("cannot start a thread to read the samples: raise `ulimit -n` or `ulimit -u`");
}

void drain_end_at(struct drain *drain, uint64_t end)
{
	drain->end = end;
}

void drain_finish(struct drain *drain)
{
	eventfd_write(drain->stop, 1);
	pthread_join(drain->thread, NULL);
	close(drain->stop);
	buffer_release(&drain->parcel);
	buffer_release(&drain->wrapped);
	free(drain->recent);
}

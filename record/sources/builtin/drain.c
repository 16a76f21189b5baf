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
#define LONGEST_HOLD (NANOSECONDS / 2)

/* A thread that is bound to a ring's CPU. */
struct standby {
	struct drain *drain;
	const struct cpu_ring *ring;
	pthread_t thread;
	bool runs;
};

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

static void stamp_mapping(struct drain *drain, const struct record *record, char *copy)
{
	enum { GENERATION_AT = sizeof(struct perf_event_header) + 6 * WORD };
	struct cursor body = cursor_over(record->body);
	struct region region = region_take(&body, record->type, record->misc);

	region.identity.stamp = held_files_add(drain->files, &region);

	uint64_t field = identity_generation_field(&region.identity);

	memcpy(copy + GENERATION_AT, &field, WORD);
}

static void add_note(struct drain *drain, const struct record *record)
{
	size_t start = drain->parcel.len;

	drain->counts.throttles += record->type == PERF_RECORD_THROTTLE;
	drain->counts.exits += record->type == PERF_RECORD_EXIT;
	buffer_add(&drain->parcel, record_bytes(record));
	if (record->type == PERF_RECORD_MMAP2)
		stamp_mapping(drain, record, drain->parcel.ptr + start);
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
	if (is_sample)
		add_sample(&drain->parcel, spec, &record);
	else
		add_note(drain, &record);
}

static void hand_over(struct drain *drain)
{
	if (drain->sieve)
		sieve_sift(drain->sieve, &drain->parcel);
	queue_add(drain->queue, &drain->parcel);
	buffer_reserve(&drain->parcel, PARCEL_BYTES + RECORD_SIZE_MAX); /* It never has to grow. */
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

static void take_round(struct drain *drain)
{
	const struct perf_event_header end_of_round = { RECORD_FINISHED_ROUND, 0,
							sizeof(end_of_round) };

	pthread_mutex_lock(&drain->lock);
	drain->is_busy = true;

	size_t round = drain->rounds++;
	size_t found = drain->tells_time && round % ROUNDS_IN_A_PARCEL == ROUNDS_IN_A_PARCEL - 1;

	if (found)
		present_add_time(&drain->parcel, lesser(machine_time(CLOCK_MONOTONIC), drain->end));
	for (size_t i = 0; i < drain->counters->rings.count; i++)
		found += empty_ring(drain, &drain->counters->rings.items[i]);
	/* The reader holds back a round's records until the next has ended. */
	if (found || drain->last_round_had_records)
		buffer_add(&drain->parcel, DICT_KEY(end_of_round));
	drain->last_round_had_records = found > 0;
	if (round < ROUNDS_IN_A_PARCEL || round % ROUNDS_IN_A_PARCEL == 0)
		hand_over(drain);
	queue_wake(drain->queue);
	drain->is_busy = false;
	pthread_mutex_unlock(&drain->lock);
}

/* Keeps the target off this CPU while a round elsewhere is stalled. A round that waits for the
 * reader is not waited for, as the reader may need this CPU. */
static void hold_target(struct drain *drain, const struct ring *ring)
{
	uint64_t deadline = machine_time(CLOCK_MONOTONIC) + LONGEST_HOLD;

	while (drain->is_busy && ring_is_filling(ring) && !queue_is_full(drain->queue) &&
	       machine_time(CLOCK_MONOTONIC) < deadline)
		sched_yield();
}

static void *stand_by(void *context)
{
	struct standby *standby = context;
	struct drain *drain = standby->drain;
	struct pollfd waits[] = { { standby->ring->fd, POLLIN, 0 }, { drain->stop, POLLIN, 0 } };

	machine_give_priority(0);
	while (!waits[1].revents) {
		poll(waits, COUNT_OF(waits), -1);
		if (drain->has_priority)
			hold_target(drain, &standby->ring->ring);
		if (ring_is_filling(&standby->ring->ring))
			take_round(drain);
	}
	return NULL;
}

/* A CPU that we were told to keep off gets none. */
static struct standby *start_standbys(struct drain *drain, const cpu_set_t *allowed)
{
	struct standby *standbys = alloc_zeroed(drain->counters->rings.count, sizeof(*standbys));

	for (size_t i = 0; i < drain->counters->rings.count; i++) {
		struct standby *standby = &standbys[i];
		cpu_set_t own = { 0 };

		*standby = (struct standby){ drain, .ring = &drain->counters->rings.items[i] };
		CPU_SET(standby->ring->cpu, &own);
		standby->runs = CPU_ISSET(standby->ring->cpu, allowed) &&
				thread_start(&standby->thread, NULL, stand_by, standby);
		if (standby->runs)
			thread_move(standby->thread, &own);
	}
	return standbys;
}

/* They may end on any CPU, since a task of higher priority may never leave theirs. */
static void end_standbys(struct standby *standbys, size_t count, const cpu_set_t *allowed)
{
	for (size_t i = 0; i < count; i++) {
		if (!standbys[i].runs)
			continue;
		thread_move(standbys[i].thread, allowed);
		pthread_join(standbys[i].thread, NULL);
	}
	free(standbys);
}

static void *keep_draining(void *context)
{
	struct drain *drain = context;
	size_t rings = drain->counters->rings.count;
	struct pollfd *waits = alloc_zeroed(rings + 1, sizeof(*waits));
	struct standby *standbys;
	cpu_set_t allowed = { 0 };

	if (drain->has_priority)
		machine_give_priority(0);
	else /* This thread's work is brief, but must not be late. */
		setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	standbys = start_standbys(drain, &allowed);
	for (size_t i = 0; i < rings; i++)
		waits[i] = (struct pollfd){ drain->counters->rings.items[i].fd, POLLIN, 0 };
	waits[rings] = (struct pollfd){ drain->stop, POLLIN, 0 };
	while (!waits[rings].revents) {
		poll(waits, rings + 1, drain->is_endless ? ENDLESS_ROUND_MS : ROUND_MS);
		take_round(drain);
	}
	end_standbys(standbys, rings, &allowed);
	hand_over(drain);
	free(waits);
	return NULL;
}

void drain_start(struct drain *drain)
{
	drain->end = UINT64_MAX;
	thread_init_urgent_lock(&drain->lock);
	if (drain->counters->may_overlap)
		drain->recent = alloc_zeroed(RECENT_COUNTERS, sizeof(*drain->recent));
	drain->stop = eventfd(0, EFD_CLOEXEC);
	if (drain->stop < 0 || !thread_start(&drain->thread, NULL, keep_draining, drain))
		die("cannot start a thread to read the samples: raise `ulimit -n` or `ulimit -u`");
}

bool drain_peek_counts(struct drain *drain, struct drain_counts *counts)
{
	if (pthread_mutex_trylock(&drain->lock) != 0)
		return false;
	*counts = drain->counts;
	pthread_mutex_unlock(&drain->lock);
	return true;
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

#include "formats/perf/data/file/order.h"

#include "common/base/workers.h"

static bool precedes(const struct stretch *a, const struct stretch *b)
{
	return a->time != b->time ? a->time < b->time : a->number < b->number;
}

/* Puts the stretch that was growing among the others. */
static void end_stretch(struct order *order)
{
	struct stretch *stretch = order->growing;
	size_t at = order->count;

	if (!stretch)
		return;
	ARRAY_RESERVE(order->heap, order->capacity, order->count + 1);
	for (; at > 0 && precedes(stretch, order->heap[(at - 1) / 2]); at = (at - 1) / 2)
		order->heap[at] = order->heap[(at - 1) / 2];
	order->heap[at] = stretch;
	order->count++;
	order->growing = NULL;
}

static void add(struct order *order, uint64_t time, const struct record *record)
{
	if (time > order->newest || (order->count == 0 && !order->growing))
		order->newest = time;
	order->overflowed |= time < order->forced_out;
	if (!order->growing || order->growing->end != record_start(record) ||
	    time < order->latest) {
		end_stretch(order);
		order->growing = alloc_zeroed(1, sizeof(*order->growing));
		*order->growing = (struct stretch){ time, order->stretches++, order->rounds,
						    stream_hold(record->buffer),
						    .start = record_start(record) };
	}
	order->growing->end = record_end(record);
	order->latest = time;
}

inline uint64_t order_time_of(const struct order *order, const struct record *record)
{
	const struct event_spec *spec = record->type < RECORD_FIRST_OF_PERF ?
						event_specs_owner(order->specs, record) :
						NULL;
	uint64_t time = spec && spec->attr.sample_id_all ? event_spec_origin(spec, record).time : 0;

	return time == UINT64_MAX ? 0 : time;
}

static void stretch_free(struct order *order, struct stretch *stretch)
{
	stream_drop(order->stream, stretch->buffer);
	free(stretch);
}

static struct record first_of(const struct stretch *stretch)
{
	return record_at(stretch->start, stretch->buffer);
}

static void drop_oldest(struct order *order, const struct record *oldest)
{
	struct stretch **heap = order->heap, *rest = heap[0];
	size_t at = 0, child;

	rest->start = record_end(oldest);
	if (rest->start == rest->end) {
		stretch_free(order, rest);
		rest = heap[--order->count];
	} else {
		struct record next = first_of(rest);

		rest->time = order_time_of(order, &next);
		__builtin_prefetch(record_end(&next) + CACHE_LINE);
	}
	for (; (child = 2 * at + 1) < order->count; at = child) {
		child += child + 1 < order->count && precedes(heap[child + 1], heap[child]);
		if (!precedes(heap[child], rest))
			break;
		heap[at] = heap[child];
	}
	heap[at] = rest;
}

/* What arrives just as perf begins to copy a buffer, it copies again in its next round. That
 * matters for tracepoints, whose counts are exact. */
static bool is_repeat(const struct order *order, const struct record *first,
		      const struct record *second)
{
	return second->type == PERF_RECORD_SAMPLE && span_equal(second->body, first->body) &&
	       event_specs_owner(order->specs, second)->attr.type == PERF_TYPE_TRACEPOINT;
}

static void take_oldest(struct order *order, struct record *record)
{
	uint64_t time = order->heap[0]->time, round = order->heap[0]->round;

	*record = first_of(order->heap[0]);
	order->current = stream_hold(record->buffer);
	drop_oldest(order, record);
	if (order->count == 0 || order->heap[0]->time != time || order->heap[0]->round != round + 1)
		return;

	struct record next = first_of(order->heap[0]);

	if (is_repeat(order, record, &next))
		drop_oldest(order, &next);
}

static bool is_oldest_due(struct order *order)
{
	size_t size = order->stream->held + order->count * sizeof(struct stretch);

	if (order->count > 0 && order->heap[0]->time <= order->due)
		return true;
	if (size < (size_t)ORDER_LIMIT_MIB << 20)
		return false;
	end_stretch(order);
	if (order->count > 0)
		order->forced_out = order->heap[0]->time;
	return order->count > 0;
}

bool order_next(struct order *order, struct record *record)
{
	stream_drop(order->stream, order->current);
	order->current = NULL;
	while (!is_oldest_due(order)) {
		uint64_t time;

		order->due = 0;
		if (!stream_next(order->stream, record)) {
			end_stretch(order);
			order->due = UINT64_MAX;
			if (order->count == 0)
				return false;
		} else if (record->type == RECORD_FINISHED_ROUND) {
			end_stretch(order);
			order->rounds++;
			order->due = order->newest_of_last_round;
			order->newest_of_last_round = order->newest;
		} else if ((time = order_time_of(order, record))) {
			add(order, time, record);
		} else {
			return true;
		}
	}
	take_oldest(order, record);
	return true;
}

bool order_would_wait(const struct order *order)
{
	return order->stream->live && !stream_rest(order->stream).len &&
	       (order->count == 0 || order->heap[0]->time > order->due);
}

void order_release(struct order *order)
{
	end_stretch(order);
	stream_drop(order->stream, order->current);
	for (size_t i = 0; i < order->count; i++)
		stretch_free(order, order->heap[i]);
	free(order->heap);
}

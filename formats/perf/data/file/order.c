#include "formats/perf/data/file/order.h"

static bool precedes(const struct stretch *a, const struct stretch *b)
{
	return a->time != b->time ? a->time < b->time : a->number < b->number;
}

/* Puts the stretch that was growing among the others. */
static void end_stretch(struct order *order)
{
	struct stretch *stretch = &order->growing;
	size_t at = order->count;

	if (!stretch->end)
		return;
	ARRAY_RESERVE(order->heap, order->capacity, order->count + 1);
	for (; at > 0 && precedes(stretch, &order->heap[(at - 1) / 2]); at = (at - 1) / 2)
		order->heap[at] = order->heap[(at - 1) / 2];
	order->heap[at] = *stretch;
	order->count++;
	stretch->end = NULL;
}

static void add(struct order *order, uint64_t time, const struct record *record)
{
	struct stretch *stretch = &order->growing;

	if (time > order->newest || (order->count == 0 && !stretch->end))
		order->newest = time;
	order->overflowed |= time < order->forced_out;
	if (stretch->end != record_start(record) || time < order->latest) {
		end_stretch(order);
		*stretch = (struct stretch){ time, order->stretches++, order->rounds,
					     .first = *record };
		stream_hold(record->buffer);
	}
	stretch->end = record_end(record);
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

static void drop_oldest(struct order *order)
{
	struct stretch *heap = order->heap, rest = heap[0];
	size_t at = 0, child;

	if (record_end(&rest.first) == rest.end) {
		stream_drop(order->stream, rest.first.buffer);
		rest = heap[--order->count];
	} else {
		rest.first = record_after(&rest.first);
		rest.time = order_time_of(order, &rest.first);
		__builtin_prefetch(record_end(&rest.first));
	}
	for (; (child = 2 * at + 1) < order->count; at = child) {
		child += child + 1 < order->count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &rest))
			break;
		heap[at] = heap[child];
	}
	heap[at] = rest;
}

/* What arrives just as perf begins to copy a buffer, it copies again in its next round. That
 * matters for tracepoints, whose counts are exact. */
static bool is_repeat(const struct order *order, const struct stretch *first,
		      const struct stretch *second)
{
	if (second->time != first->time || second->round != first->round + 1 ||
	    second->first.type != PERF_RECORD_SAMPLE ||
	    !span_equal(second->first.body, first->first.body))
		return false;
	return event_specs_owner(order->specs, &second->first)->attr.type == PERF_TYPE_TRACEPOINT;
}

static void take_oldest(struct order *order, struct record *record)
{
	struct stretch oldest = order->heap[0];

	*record = oldest.first;
	order->current = stream_hold(record->buffer);
	drop_oldest(order);
	if (order->count > 0 && is_repeat(order, &oldest, &order->heap[0]))
		drop_oldest(order);
}

static bool is_oldest_due(struct order *order)
{
	size_t size = order->stream->held + order->count * sizeof(*order->heap);

	if (order->count > 0 && order->heap[0].time <= order->due)
		return true;
	if (size < (size_t)ORDER_LIMIT_MIB << 20)
		return false;
	end_stretch(order);
	if (order->count > 0)
		order->forced_out = order->heap[0].time;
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
	       (order->count == 0 || order->heap[0].time > order->due);
}

void order_release(struct order *order)
{
	end_stretch(order);
	stream_drop(order->stream, order->current);
	for (size_t i = 0; i < order->count; i++)
		stream_drop(order->stream, order->heap[i].first.buffer);
	free(order->heap);
}

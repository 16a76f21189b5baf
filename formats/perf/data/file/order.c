#include "formats/perf/data/file/order.h"

struct waiting {
	uint64_t time, arrival, round;
	struct record record;
};

static bool precedes(const struct waiting *a, const struct waiting *b)
{
	return a->time != b->time ? a->time < b->time : a->arrival < b->arrival;
}

static void push(struct order *order, uint64_t time, const struct record *record)
{
	struct waiting item = { time, order->arrivals++, order->rounds, *record };
	size_t at = order->count++;

	if (at == 0 || time > order->newest)
		order->newest = time;
	order->overflowed |= time < order->forced_out;
	stream_hold(record->buffer);
	ARRAY_RESERVE(order->heap, order->capacity, order->count);
	for (; at > 0 && precedes(&item, &order->heap[(at - 1) / 2]); at = (at - 1) / 2)
		order->heap[at] = order->heap[(at - 1) / 2];
	order->heap[at] = item;
}

static struct waiting pop(struct order *order)
{
	struct waiting *heap = order->heap, first = heap[0], last = heap[--order->count];
	size_t at = 0, child;

	for (; (child = 2 * at + 1) < order->count; at = child) {
		child += child + 1 < order->count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &last))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return first;
}

/* What arrives just as perf begins to copy a buffer, it copies again in its next round. That
 * matters for tracepoints, whose counts are exact. */
static bool is_repeat(const struct order *order, const struct waiting *first,
		      const struct waiting *second)
{
	if (second->time != first->time || second->round != first->round + 1 ||
	    second->record.type != PERF_RECORD_SAMPLE ||
	    !span_equal(second->record.body, first->record.body))
		return false;
	return samplers_owner(order->samplers, &second->record)->attr.type == PERF_TYPE_TRACEPOINT;
}

static void take_oldest(struct order *order, struct record *record)
{
	struct waiting oldest = pop(order);

	if (order->count > 0 && is_repeat(order, &oldest, &order->heap[0]))
		stream_drop(order->stream, pop(order).record.buffer);
	*record = oldest.record;
	order->current = record->buffer;
}

/* 0 for a record that applies at once, as do perf's notes of what was there before it began. */
static uint64_t time_of(const struct order *order, const struct record *record)
{
	const struct sampler *sampler = record->type < RECORD_FIRST_OF_PERF ?
						samplers_owner(order->samplers, record) :
						NULL;
	uint64_t time = sampler && sampler->attr.sample_id_all ?
				sampler_origin(sampler, record).time :
				0;

	return time == UINT64_MAX ? 0 : time;
}

static bool is_oldest_due(struct order *order)
{
	size_t size = order->stream->held + order->count * sizeof(*order->heap);

	if (order->count == 0)
		return false;
	if (order->heap[0].time <= order->due)
		return true;
	if (size < (size_t)ORDER_LIMIT_MIB << 20)
		return false;
	order->forced_out = order->heap[0].time;
	return true;
}

bool order_next(struct order *order, struct record *record)
{
	stream_drop(order->stream, order->current);
	order->current = NULL;
	while (!is_oldest_due(order)) {
		uint64_t time;

		order->due = 0;
		if (!stream_next(order->stream, record)) {
			order->due = UINT64_MAX;
			if (order->count == 0)
				return false;
		} else if (record->type == RECORD_FINISHED_ROUND) {
			order->rounds++;
			order->due = order->newest_of_last_round;
			order->newest_of_last_round = order->newest;
		} else if ((time = time_of(order, record))) {
			push(order, time, record);
		} else {
			return true;
		}
	}
	take_oldest(order, record);
	return true;
}

void order_release(struct order *order)
{
	stream_drop(order->stream, order->current);
	for (size_t i = 0; i < order->count; i++)
		stream_drop(order->stream, order->heap[i].record.buffer);
	free(order->heap);
}

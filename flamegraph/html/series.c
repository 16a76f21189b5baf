#include "flamegraph/html/series.h"

#define PREFETCH_AHEAD 16

struct sample_index sample_index_build(const struct view *view, const struct rows *rows,
				       const struct label_table *labels)
{
	const struct samples *log = &view->samples;
	struct sample_index index = { view, labels,
				      alloc_resize(NULL, log->count, sizeof(*index.places)), 0 };

	for (size_t i = 0; i < log->count; i++) {
		const struct sample *sample = &log->items[i];
		uint64_t last = sample->time - view->origin + sample->length - (sample->length > 0);

		if (i + PREFETCH_AHEAD < log->count)
			__builtin_prefetch(&sample[PREFETCH_AHEAD].stack->metric);
		index.places[i] = (struct sample_place){ rows_number(rows, sample->stack),
							 rows_metric(view, sample->stack) };
		if (sample->time != SAMPLE_NO_TIME && last > index.length)
			index.length = last;
	}
	return index;
}

void sample_index_release(struct sample_index *index)
{
	free(index->places);
}

/* Ties are broken so that the order does not depend on how threads raced. */
static inline bool in_order(const struct sample *log, struct moment a, struct moment b)
{
	if (a.time != b.time)
		return a.time < b.time;
	if (a.row != b.row)
		return a.row < b.row;
	return log[a.like].weight != log[b.like].weight ? log[a.like].weight < log[b.like].weight :
							  log[a.like].length <= log[b.like].length;
}

static size_t end_of_stretch(const struct sample *log, const struct moment *moments, size_t at,
			     size_t count)
{
	while (++at < count && in_order(log, moments[at - 1], moments[at]))
		continue;
	return lesser(at, count);
}

/* Each thread of the reader has logged its share in order, so this merges a few long stretches. */
static void sort_series(const struct sample *log, struct moment *moments, size_t count)
{
	LIST_OF(struct moment) first = { 0 };

	for (size_t middle; (middle = end_of_stretch(log, moments, 0, count)) < count;) {
		for (size_t to = 0; middle < count;
		     middle = end_of_stretch(log, moments, to, count)) {
			size_t end = end_of_stretch(log, moments, middle, count), taken = 0;

			first.count = middle - to;
			ARRAY_RESERVE(first.items, first.capacity, first.count);
			memcpy(first.items, moments + to, first.count * sizeof(*moments));
			while (taken < first.count)
				moments[to++] = middle == end || in_order(log, first.items[taken],
									  moments[middle]) ?
							first.items[taken++] :
							moments[middle++];
			to = end;
		}
	}
	free(first.items);
}

static weight_t total_of(const struct view *view, uint32_t metric)
{
	weight_t total = metric == ROWS_CHOSEN ? view->total : 0;

	for (size_t i = 0; metric != ROWS_CHOSEN && i < view->count; i++)
		if (view->stacks[i]->metric == metric)
			total = weight_add(total, view->stacks[i]->weight);
	return total;
}

/* Counts the samples of each set. */
static struct series_list survey(const struct sample_index *index, uint32_t metric, size_t *counts)
{
	const struct view *view = index->view;
	struct series_list series = { .is_timed = true };
	weight_t sampled = 0;

	for (size_t i = 0; i < view->samples.count; i++) {
		const struct sample *sample = &view->samples.items[i];

		if (index->places[i].metric != metric || !sample->weight)
			continue;
		counts[index->labels->number_of[sample->labels]]++;
		sampled = weight_add(sampled, sample->weight);
		series.is_timed &= sample->time != SAMPLE_NO_TIME;
	}
	series.is_whole = sampled > 0 && !view->differential && sampled == total_of(view, metric);
	series.is_timed &= series.is_whole;
	return series;
}

struct series_list series_gather(const struct sample_index *index, uint32_t metric)
{
	const struct samples *log = &index->view->samples;
	size_t *next = alloc_zeroed(index->labels->sets.depth, sizeof(*next));
	struct series_list series = survey(index, metric, next);

	for (uint32_t set = 0; series.is_whole && set < index->labels->sets.depth; set++) {
		if (next[set] == 0)
			continue;
		path_push(&series.sets, set);
		path_push(&series.ends, (uint32_t)(series.count + next[set]));
		next[set] = series.count;
		series.count = series.ends.frames[series.ends.depth - 1];
	}
	series.moments = alloc_resize(NULL, series.count, sizeof(*series.moments));
	for (uint32_t i = 0, like = 0; series.count && i < log->count; i++) {
		const struct sample *sample = &log->items[i];

		if (index->places[i].metric != metric || !sample->weight)
			continue;
		if (sample->weight != log->items[like].weight ||
		    sample->length != log->items[like].length)
			like = i;
		series.moments[next[index->labels->number_of[sample->labels]]++] =
			(struct moment){ sample->time, index->places[i].row, like };
	}
	for (size_t i = 0, start = 0; i < series.ends.depth; start = series.ends.frames[i++])
		sort_series(log->items, series.moments + start, series.ends.frames[i] - start);
	free(next);
	return series;
}

void series_release(struct series_list *series)
{
	free(series->moments);
	path_release(&series->sets);
	path_release(&series->ends);
}

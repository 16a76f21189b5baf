#include "formats/shared/collector.h"

#include "common/base/limits.h"

void collector_open(struct collector *collector, struct load *load)
{
	*collector = (struct collector){
		.time = SAMPLE_NO_TIME,
		.load = load,
		.tally = tally_open(load->profile),
	};
}

void collector_close(struct collector *collector)
{
	tally_close(collector->tally);
	path_release(&collector->path);
}

void collector_push(struct collector *collector, struct frame frame)
{
	path_push(&collector->path, profile_add_frame(collector->load->profile, frame));
}

uint32_t collector_label(struct collector *collector, const struct label *labels, size_t count)
{
	if (collector->load->profile->wants & WANTS_LABELS)
		collector->labels = profile_add_labels(collector->load->profile, labels, count);
	return collector->labels;
}

uint32_t collector_name_thread(struct collector *collector, struct span name, int64_t tid)
{
	const struct label labels[] = { label_text("thread", name), label_id("tid", tid) };

	return collector_label(collector, labels, COUNT_OF(labels));
}

bool collector_add(struct collector *collector, uint32_t metric, weight_t weight,
		   struct error *error)
{
	struct sample sample = { weight, collector->time, collector->length,
				 .labels = collector->labels };
	struct metrics *metrics = &collector->load->metrics;

	if (weight > WEIGHT_MAX)
		return error_set(error, LIMIT_COUNT_MESSAGE);
	if (!metrics->preferred_has_weight && weight && metric == metrics->preferred)
		metrics->preferred_has_weight = true;
	return tally_add_sample(collector->tally, &collector->path, metric, sample) ||
	       error_set(error, LIMIT_DEPTH_MESSAGE);
}

#include "formats/collector.h"

#include "common/base/limits.h"

void collector_open(struct collector *collector, struct load *load)
{
	*collector = (struct collector){
		.time = SAMPLE_NO_TIME,
		.load = load,
		.tally = tally_open(load->profile),
		.thread.logged_as = samples_thread(load->profile, SPAN(""), -1),
	};
}

void collector_close(struct collector *collector)
{
	tally_close(collector->tally);
	path_release(&collector->path);
	path_release(&collector->rooted);
}

void collector_push(struct collector *collector, struct frame frame)
{
	path_push(&collector->path, profile_add_frame(collector->load->profile, frame));
}

struct collected_thread collector_name_thread(struct collector *collector, struct span name,
					      int64_t tid)
{
	struct profile *profile = collector->load->profile;
	struct collected_thread thread = { .logged_as = samples_thread(profile, name, tid) };
	struct buffer root = { 0 };

	buffer_add(&root, name);
	if (!name.len && tid >= 0)
		buffer_printf(&root, "thread %lld", (long long)tid);
	thread.rooted = collector->load->options->by_thread && root.len;
	if (thread.rooted)
		thread.root = profile_add_frame(profile,
						(struct frame){ .name = buffer_span(&root) });
	collector->load->has_threads |= thread.rooted;
	buffer_release(&root);
	return collector->thread = thread;
}

static const struct path *whole_path(struct collector *collector)
{
	const struct path *path = &collector->path;

	if (!collector->thread.rooted)
		return path;
	collector->rooted.depth = 0;
	path_push(&collector->rooted, collector->thread.root);
	for (size_t i = 0; i < path->depth; i++)
		path_push(&collector->rooted, path->frames[i]);
	return &collector->rooted;
}

bool collector_add(struct collector *collector, uint32_t metric, weight_t weight,
		   struct error *error)
{
	struct sample sample = { weight, collector->time, NULL, collector->thread.logged_as,
				 collector->length };

	if (weight > WEIGHT_MAX)
		return error_set(error, LIMIT_COUNT_MESSAGE);
	return tally_add_sample(collector->tally, whole_path(collector), metric, sample) ||
	       error_set(error, LIMIT_DEPTH_MESSAGE);
}

bool collector_add_before(struct collector *collector, uint32_t metric, weight_t weight,
			  struct error *error)
{
	if (weight > WEIGHT_MAX)
		return error_set(error, LIMIT_COUNT_MESSAGE);
	return tally_add_pair(collector->tally, whole_path(collector), metric, weight, 0) ||
	       error_set(error, LIMIT_DEPTH_MESSAGE);
}

#include "formats/perf/leaks.h"

#include <assert.h>

#include "common/tables/dict.h"
#include "formats/perf/fields.h"

struct allocation {
	uint32_t stack; /* Its id among leaks->stacks. */
	struct sample sample; /* Weighs nothing once the block is freed. */
};

/* A thread's outermost call of an allocator. What that calls in turn does not count. */
struct allocator_call {
	bool open;
	uint64_t sp, alignment;
	struct allocation asked;
	uint64_t resized_address;
	struct allocation resized;
};

struct leaks {
	struct tally *tally;
	uint32_t metric;
	struct findings *findings;
	struct intern stacks; /* Frame ids, as bytes. */
	struct dict calls; /* By thread. */
	struct dict blocks; /* By process and address. */
};

struct leaks *leaks_open(struct tally *tally, uint32_t metric, struct findings *findings)
{
	struct leaks *leaks = alloc_zeroed(1, sizeof(*leaks));

	leaks->tally = tally;
	leaks->metric = metric;
	leaks->findings = findings;
	return leaks;
}

static uint64_t field_or_zero(const struct perf_sample *sample, const char *name)
{
	uint64_t number;

	return fields_number(sample, span_of(name), &number) ? number : 0;
}

static void put_block(struct leaks *leaks, int64_t pid, uint64_t address, struct allocation block)
{
	const uint64_t key[] = { (uint64_t)pid, address };

	*(struct allocation *)dict_add(&leaks->blocks, DICT_KEY(key), sizeof(block)) = block;
}

/* The result weighs nothing if the block is older than the recording. */
static struct allocation take_block(struct leaks *leaks, int64_t pid, uint64_t address)
{
	const uint64_t key[] = { (uint64_t)pid, address };
	struct allocation *block = dict_find(&leaks->blocks, DICT_KEY(key)), taken = { 0 };

	if (block) {
		taken = *block;
		block->sample.weight = 0;
	}
	return taken;
}

/* A block that is resized is forgotten at once, before another thread can be given its address. */
static void enter(struct leaks *leaks, struct allocator_call *call,
		  const struct perf_sample *sample, const struct path *path, struct sample logged)
{
	struct span frames = { (const char *)path->frames, path->depth * sizeof(*path->frames) };

	*call = (struct allocator_call){
		.open = true,
		.sp = field_or_zero(sample, "sp"),
		.alignment = field_or_zero(sample, "alignment"),
		.asked = { intern_add(&leaks->stacks, frames), logged },
		.resized_address = field_or_zero(sample, "block"),
	};
	call->resized = take_block(leaks, sample->pid, call->resized_address);
}

static void leave(struct leaks *leaks, struct allocator_call *call,
		  const struct perf_sample *sample)
{
	uint64_t address = field_or_zero(sample, "address");

	call->open = false;
	if (field_or_zero(sample, "status") != 0)
		return;
	if (call->alignment && (!address || address % call->alignment != 0))
		leaks->findings->counts[FOUND_NO_ADDRESS] += call->asked.sample.weight > 0;
	else if (address)
		put_block(leaks, sample->pid, address, call->asked);
	else if (call->asked.sample.weight && call->resized.sample.weight) /* realloc failed. */
		put_block(leaks, sample->pid, call->resized_address, call->resized);
}

/* The stack pointer tells what is nested, since a count of the depth would never recover from a
 * lost event. A tail call has the same one as its caller, and the same result. */
void leaks_add(struct leaks *leaks, const struct perf_sample *sample, const struct path *path,
	       struct sample logged)
{
	struct allocator_call *call = dict_add(&leaks->calls, DICT_KEY(sample->tid), sizeof(*call));
	uint64_t sp = field_or_zero(sample, "sp"), freed;
	bool frees = fields_number(sample, SPAN("freed"), &freed);

	leaks->findings->counts[FOUND_HEAP_EVENTS] += frees || sp;
	if (frees) {
		take_block(leaks, sample->pid, freed);
	} else if (fields_weigh("count*size,size", sample, &logged.weight)) {
		if (sp && (!call->open || sp > call->sp))
			enter(leaks, call, sample, path, logged);
	} else if (call->open && sp >= call->sp) {
		leave(leaks, call, sample);
	}
}

static void add_leak(struct leaks *leaks, const struct allocation *block, struct path *path)
{
	struct span frames = leaks->stacks.texts[block->stack];

	path->depth = frames.len / sizeof(*path->frames);
	path->frames = alloc_resize(path->frames, path->depth, sizeof(*path->frames));
	path->capacity = path->depth;
	memcpy(path->frames, frames.ptr, frames.len);

	bool added = tally_add_sample(leaks->tally, path, leaks->metric, block->sample);

	assert(added);
	(void)added;
}

void leaks_close(struct leaks *leaks)
{
	struct path path = { 0 };

	for (size_t i = 0; i < leaks->blocks.count; i++) {
		const struct allocation *block = leaks->blocks.items[i];

		if (block->sample.weight)
			add_leak(leaks, block, &path);
	}
	path_release(&path);
	intern_release(&leaks->stacks);
	dict_release(&leaks->calls);
	dict_release(&leaks->blocks);
	free(leaks);
}

#include "formats/perf/modes/heap.h"

#include "common/tables/dict.h"
#include "formats/perf/fields.h"
#include "formats/perf/modes/stack-ids.h"

struct block {
	uint64_t bytes; /* 0 once it is freed. */
	uint64_t time; /* As a sample has it. */
	uint32_t stack;
};

/* A thread's outermost call of an allocator. What that calls in turn does not count. */
struct allocator_call {
	bool open;
	uint64_t sp, alignment;
	struct block asked;
	uint64_t resized_address;
	struct block resized;
};

/* What one stack holds. To copy them all at each new peak would take too long, so each saves its
 * share of the peak just before it next changes. */
struct holding {
	uint64_t bytes, bytes_at_peak;
	uint64_t saved_peak; /* The height of the peak that the second is of. */
};

struct heap {
	const struct ledger *ledger;
	struct intern stacks;
	LIST_OF(struct holding) holdings; /* By stack. */
	struct dict calls; /* By thread. */
	struct dict processes; /* By id, a dict of its blocks by their addresses. */
	uint64_t bytes, peak; /* Of all live blocks. */
	uint64_t start, now, peak_time; /* In microseconds. */
};

struct heap *heap_open(const struct ledger *ledger)
{
	struct heap *heap = alloc_zeroed(1, sizeof(*heap));

	heap->ledger = ledger;
	return heap;
}

void heap_advance(struct heap *heap, uint64_t time)
{
	heap->now = time;
	if (!heap->start)
		heap->start = time;
}

static struct holding *holding_of(struct heap *heap, uint32_t stack)
{
	while (heap->holdings.count <= stack)
		LIST_ADD(heap->holdings, (struct holding){ 0 });

	struct holding *holding = &heap->holdings.items[stack];

	if (holding->saved_peak != heap->peak)
		*holding = (struct holding){ holding->bytes, holding->bytes, heap->peak };
	return holding;
}

static void count_in(struct heap *heap, struct block block)
{
	holding_of(heap, block.stack)->bytes += block.bytes;
	heap->bytes += block.bytes;
	if (heap->bytes > heap->peak) {
		heap->peak = heap->bytes;
		heap->peak_time = heap->now;
	}
}

static void count_out(struct heap *heap, struct block block)
{
	holding_of(heap, block.stack)->bytes -= block.bytes;
	heap->bytes -= block.bytes;
}

static bool is_live(const void *block)
{
	return ((const struct block *)block)->bytes > 0;
}

static bool has_blocks(const void *blocks)
{
	return ((const struct dict *)blocks)->items != NULL;
}

static bool is_open(const void *call)
{
	return ((const struct allocator_call *)call)->open;
}

static void put_block(struct heap *heap, int64_t pid, uint64_t address, struct block block)
{
	struct dict *blocks = dict_add(&heap->processes, DICT_KEY(pid), sizeof(*blocks));

	dict_sweep(blocks, sizeof(block), is_live);

	struct block *place = dict_add(blocks, DICT_KEY(address), sizeof(block));

	count_out(heap, *place); /* It is live only if its free was lost. */
	count_in(heap, *place = block);
}

/* The result is empty if the block is older than the recording. It is still counted. */
static struct block take_block(struct heap *heap, int64_t pid, uint64_t address)
{
	const struct dict *blocks = dict_find(&heap->processes, DICT_KEY(pid));
	struct block *block = blocks ? dict_find(blocks, DICT_KEY(address)) : NULL, taken = { 0 };

	if (block) {
		taken = *block;
		block->bytes = 0;
	}
	return taken;
}

static uint64_t field_or_zero(const struct perf_sample *sample, const char *name)
{
	uint64_t number;

	return fields_number(sample, span_of(name), &number) ? number : 0;
}

/* A block that is resized gives up its address at once, before another thread can be given that. */
static void enter(struct heap *heap, struct allocator_call *call, const struct perf_sample *sample,
		  struct block asked)
{
	if (call->open) /* Its return was lost. */
		count_out(heap, call->resized);
	*call = (struct allocator_call){
		.open = true,
		.sp = field_or_zero(sample, "sp"),
		.alignment = field_or_zero(sample, "alignment"),
		.asked = asked,
		.resized_address = field_or_zero(sample, "block"),
	};
	call->resized = take_block(heap, sample->pid, call->resized_address);
}

static void leave(struct heap *heap, struct allocator_call *call, const struct perf_sample *sample)
{
	uint64_t address = field_or_zero(sample, "address");

	call->open = false;
	count_out(heap, call->resized);
	if (field_or_zero(sample, "status") != 0)
		return;
	if (call->alignment && (!address || address % call->alignment != 0))
		heap->ledger->findings->counts[FOUND_NO_ADDRESS] += call->asked.bytes > 0;
	else if (address)
		put_block(heap, sample->pid, address, call->asked);
	else if (call->asked.bytes && call->resized.bytes) /* realloc failed. */
		put_block(heap, sample->pid, call->resized_address, call->resized);
}

/* The stack pointer tells what is nested, since a count of the depth would never recover from a
 * lost event. A tail call has the same one as its caller, and the same result. */
void heap_add(struct heap *heap, const struct perf_sample *sample, struct path *path,
	      uint32_t labels)
{
	dict_sweep(&heap->calls, sizeof(struct allocator_call), is_open);

	struct allocator_call *call = dict_add(&heap->calls, DICT_KEY(sample->tid), sizeof(*call));
	uint64_t sp = field_or_zero(sample, "sp"), freed;
	bool frees = fields_number(sample, SPAN("freed"), &freed);
	weight_t size;

	heap_advance(heap, sample->time);
	heap->ledger->findings->counts[FOUND_HEAP_EVENTS] += frees || sp;
	if (frees) {
		count_out(heap, take_block(heap, sample->pid, freed));
	} else if (fields_weigh("count*size,size", sample, &size)) {
		if (sp && (!call->open || sp > call->sp))
			enter(heap, call, sample,
			      (struct block){ (uint64_t)(size / WEIGHT_ONE),
					      sample->has_time ? sample->time * 1000 :
								 SAMPLE_NO_TIME,
					      stack_ids_add(&heap->stacks, path, labels) });
	} else if (call->open && sp >= call->sp) {
		leave(heap, call, sample);
	}
}

static void weigh(const struct heap *heap, struct block block)
{
	struct sample sample = { weight_of(block.bytes), .time = block.time };
	struct path path = stack_ids_path(&heap->stacks, block.stack, &sample.labels);

	ledger_add(heap->ledger, path, sample);
}

static void end_blocks(struct heap *heap, struct dict *blocks)
{
	for (size_t i = 0; i < blocks->count; i++) {
		const struct block *block = blocks->items[i];

		count_out(heap, *block);
		if (!heap->ledger->options->peak)
			weigh(heap, *block);
	}
	dict_release(blocks);
	*blocks = (struct dict){ 0 };
}

void heap_end_process(struct heap *heap, int64_t pid)
{
	end_blocks(heap, dict_add(&heap->processes, DICT_KEY(pid), sizeof(struct dict)));
	dict_sweep(&heap->processes, sizeof(struct dict), has_blocks);
}

static void add_peak(struct heap *heap)
{
	for (uint32_t stack = 0; stack < heap->stacks.count; stack++)
		weigh(heap, (struct block){ holding_of(heap, stack)->bytes_at_peak,
					    heap->peak_time * 1000, stack });
	heap->ledger->findings->peak = (struct peak){ heap->peak, heap->peak_time - heap->start };
}

void heap_close(struct heap *heap)
{
	if (heap->ledger->options->peak && heap->peak)
		add_peak(heap);
	for (size_t i = 0; i < heap->processes.count; i++)
		end_blocks(heap, heap->processes.items[i]);
	intern_release(&heap->stacks);
	free(heap->holdings.items);
	dict_release(&heap->calls);
	dict_release(&heap->processes);
	free(heap);
}

#include "record/sources/bpftrace/maps.h"

#include "formats/bpftrace/stack-line.h"
#include "formats/bpftrace/text.h"
#include "record/system/machine.h"

struct map_entry {
	bool waits, calls, open; /* By its map's name. */
	uint64_t pid, began, extra, value;
	struct span kernel, user, comm;
};

static bool take_number(struct span *rest, uint64_t *number)
{
	return span_to_decimal(span_split(rest, ','), number) && span_strip_prefix(rest, " ");
}

/* A stack is nothing, or a newline and then lines of its frames. */
static bool take_stack(struct span *rest, struct span *stack)
{
	bool has_frames = span_strip_prefix(rest, "\n");

	*stack = *rest;
	while (has_frames && rest->len && !span_starts(*rest, ", "))
		span_split(rest, '\n');
	stack->len -= rest->len;
	return span_strip_prefix(rest, ", ");
}

static bool read_key(struct printed_entry printed, struct map_entry *entry)
{
	struct span *key = &printed.key;

	*entry = (struct map_entry){ .value = printed.value, .kernel = SPAN("") };
	entry->open = span_strip_suffix(&printed.map, "_since");
	entry->waits = span_is(printed.map, "offcpu");
	entry->calls = span_is(printed.map, "calls");
	if (!(entry->waits || entry->calls || span_is(printed.map, "oncpu")) ||
	    !take_number(key, &entry->pid) || !take_number(key, &entry->began) ||
	    !take_number(key, &entry->extra) ||
	    !(entry->calls || take_stack(key, &entry->kernel)) || !take_stack(key, &entry->user))
		return false;
	entry->comm = entry->open ? span_before(*key, span_find_last(*key, ',')) : *key;
	return true;
}

static void add_named(struct stack_builder *builder, struct span line)
{
	builder_add_name(builder, stack_line_parse(line, false).symbol);
}

/* A raw stack's line is bare hex. Any other is indented, and its address has 0x. */
static bool parse_address(struct span line, uint64_t *address)
{
	struct span frame = span_trim(line);

	return (frame.ptr == line.ptr || span_strip_prefix(&frame, "0x")) &&
	       span_to_hex(frame, address);
}

static void add_user_frames(struct stack_builder *builder, const struct map_entry *entry)
{
	const struct task_space *space = spaces_find(builder->spaces, (pid_t)entry->pid,
						     entry->began);
	/* What follows a call may have been inlined from elsewhere. */
	uint64_t into_call = builder->options->inlines;
	struct span rest = entry->user;

	for (bool leaf = true; rest.len; leaf = false) {
		struct span frame = span_split(&rest, '\n');
		struct span next = span_before(rest, span_find(rest, '\n'));
		uint64_t address;

		if (parse_address(frame, &address))
			builder_add_address(builder, space, leaf ? address : address - into_call);
		else
			add_named(builder, frame);
		/* From Linux 6.11, the kernel itself adds the caller of some functions. */
		if (leaf && entry->calls &&
		    !(parse_address(next, &address) && address == entry->extra))
			builder_add_address(builder, space, entry->extra - into_call);
	}
}

static void add_entry(struct stack_builder *builder, const struct map_entry *entry, uint64_t weight)
{
	builder->waits = entry->waits;
	if (entry->waits && entry->extra)
		builder_add_name(builder, SPAN("[preempted]"));
	if (!entry->kernel.len && !entry->user.len)
		builder_add_name(builder, SPAN("[lost stack]"));
	for (struct span rest = entry->kernel; rest.len && !builder->options->user_only;)
		add_named(builder, span_split(&rest, '\n'));
	if (!builder->options->kernel_only)
		add_user_frames(builder, entry);
	builder_end_stack(builder, entry->comm, weight);
}

static uint64_t scalar(struct span printed, const char *map)
{
	for (struct printed_entry entry; text_take_entry(&printed, &entry);)
		if (span_is(entry.map, map))
			return entry.value;
	return 0;
}

struct maps_summary bpftrace_maps_read(struct span printed, struct stack_builder *builder)
{
	uint64_t start = scalar(printed, "began"), end = scalar(printed, "ended");
	uint64_t missing = scalar(printed, "total");
	bool timed = strcmp(builder->options->mode->unit, "us") == 0;
	uint64_t divisor = timed ? NANOSECONDS_PER_MICROSECOND : 1;
	struct maps_summary summary = { 0 };
	struct map_entry entry;

	for (struct printed_entry next; text_take_entry(&printed, &next);) {
		if (!read_key(next, &entry))
			continue;
		if (entry.began < start)
			entry.began = start;
		if (entry.open)
			entry.value = end > entry.value ? end - entry.value : 0;
		else
			missing -= entry.value;
		summary.collided |= !entry.kernel.len && !entry.user.len;
		if (entry.value >= divisor && entry.value > builder->options->slower_than)
			add_entry(builder, &entry, (entry.value + divisor / 2) / divisor);
	}
	summary.unattributed = missing <= INT64_MAX ? missing / divisor : 0;
	return summary;
}

void bpftrace_maps_read_durations(struct span printed, struct durations *durations)
{
	uint64_t nanoseconds;

	durations->longest = scalar(printed, "longest");
	durations->slow = scalar(printed, "slow");
	for (struct printed_entry entry; text_take_entry(&printed, &entry);)
		if (span_is(entry.map, "durations") && span_to_decimal(entry.key, &nanoseconds))
			durations_add(durations, nanoseconds, entry.value);
}

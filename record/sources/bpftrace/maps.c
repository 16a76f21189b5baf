#include "record/sources/bpftrace/maps.h"

#include "formats/bpftrace/stack-line.h"
#include "record/system/machine.h"

struct map_entry {
	bool waits, calls, open; /* By its map's name. */
	uint64_t pid, began, extra, value;
	struct span kernel, user, comm;
};

/* A sum past 2^63 may be printed as negative. */
static bool parse_number(struct span text, uint64_t *number)
{
	bool negative = span_strip_prefix(&text, "-");

	if (!span_to_decimal(text, number))
		return false;
	*number = negative ? -*number : *number;
	return true;
}

static bool take_number(struct span *rest, uint64_t *number)
{
	return parse_number(span_split(rest, ','), number) && span_strip_prefix(rest, " ");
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

/* A comm may hold anything, so only "]: NUMBER" at the end of a line ends it. */
static bool take_ending(struct span *rest, struct map_entry *entry)
{
	const char *start = rest->ptr;

	while (rest->len) {
		struct span line = span_split(rest, '\n'), value = span_last_word(line);

		line.len -= value.len;
		if (span_strip_suffix(&line, "]: ") && parse_number(value, &entry->value)) {
			entry->comm = (struct span){ start, (size_t)(line.ptr + line.len - start) };
			if (entry->open)
				entry->comm.len = span_find_last(entry->comm, ',');
			return true;
		}
	}
	return false;
}

static bool take_entry(struct span *text, struct map_entry *entry)
{
	struct span rest = *text;

	*entry = (struct map_entry){ .kernel = SPAN("") };
	entry->waits = span_strip_prefix(&rest, "@offcpu");
	entry->calls = span_strip_prefix(&rest, "@calls");
	if (!entry->waits && !entry->calls && !span_strip_prefix(&rest, "@oncpu"))
		return false;
	entry->open = span_strip_prefix(&rest, "_since");
	if (!span_strip_prefix(&rest, "[") || !take_number(&rest, &entry->pid) ||
	    !take_number(&rest, &entry->began) || !take_number(&rest, &entry->extra) ||
	    !(entry->calls || take_stack(&rest, &entry->kernel)) ||
	    !take_stack(&rest, &entry->user) || !take_ending(&rest, entry))
		return false;
	*text = rest;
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

uint64_t bpftrace_maps_scalar(struct span printed, const char *label)
{
	uint64_t value = 0;

	while (printed.len) {
		struct span line = span_split(&printed, '\n');

		if (span_strip_prefix(&line, label))
			parse_number(line, &value);
	}
	return value;
}

struct maps_summary bpftrace_maps_read(struct span printed, struct stack_builder *builder)
{
	uint64_t start = bpftrace_maps_scalar(printed, "@began: "),
		 end = bpftrace_maps_scalar(printed, "@ended: ");
	uint64_t missing = bpftrace_maps_scalar(printed, "@total: ");
	bool timed = strcmp(builder->options->mode->unit, "us") == 0;
	uint64_t divisor = timed ? NANOSECONDS_PER_MICROSECOND : 1;
	struct maps_summary summary = { 0 };
	struct map_entry entry;

	while (printed.len) {
		if (!take_entry(&printed, &entry)) {
			span_split(&printed, '\n');
			continue;
		}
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

#include "record/backends/bpftrace-maps.h"

#include <inttypes.h>

#include "record/system/machine.h"

struct map_entry {
	bool waits, calls, open; /* By its map's name. */
	uint64_t pid, began, extra, value;
	struct span kernel, user, comm;
};

struct rewriter {
	const struct record_options *options;
	struct spaces *spaces;
	struct buffer *out;
	uint64_t start, end; /* On bpftrace's clock. */
	uint64_t divisor;
	const char *mark; /* For the frames of the current entry. */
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

/* A stack is nothing, or a newline and then indented lines. */
static bool take_stack(struct span *rest, struct span *stack)
{
	span_strip_prefix(rest, "\n");
	*stack = *rest;
	while (span_starts(*rest, " "))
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

static void add_frame(struct rewriter *rewriter, struct span name)
{
	size_t digits = span_trailing(name, is_digit);

	if (digits && span_ends(span_before(name, name.len - digits), "+"))
		name.len -= digits + 1;
	buffer_printf(rewriter->out, "    %.*s%s\n", (int)name.len, name.ptr, rewriter->mark);
}

static void add_address(struct rewriter *rewriter, const struct task_space *space, uint64_t address)
{
	buffer_add_string(rewriter->out, "    ");
	spaces_name(rewriter->spaces, space, address, rewriter->out);
	buffer_printf(rewriter->out, "%s\n", rewriter->mark);
}

static bool parse_address(struct span frame, uint64_t *address)
{
	return span_strip_prefix(&frame, "0x") && span_to_hex(frame, address);
}

static void add_user_frames(struct rewriter *rewriter, const struct map_entry *entry)
{
	uint64_t time = entry->began > rewriter->start ? entry->began : rewriter->start;
	const struct task_space *space = spaces_find(rewriter->spaces, (pid_t)entry->pid, time);
	struct span rest = entry->user;

	for (bool leaf = true; rest.len; leaf = false) {
		struct span frame = span_trim(span_split(&rest, '\n'));
		struct span next = span_trim(span_before(rest, span_find(rest, '\n')));
		uint64_t address;

		if (parse_address(frame, &address))
			add_address(rewriter, space, address);
		else
			add_frame(rewriter, frame);
		/* From Linux 6.11, the kernel itself adds the caller of some functions. */
		if (leaf && entry->calls &&
		    !(parse_address(next, &address) && address == entry->extra))
			add_address(rewriter, space, entry->extra);
	}
}

static void add_entry(struct rewriter *rewriter, const struct map_entry *entry, uint64_t weight)
{
	const struct record_options *options = rewriter->options;

	rewriter->mark = entry->waits ? mode_off_cpu_mark(options->mode) : "";
	buffer_add_string(rewriter->out, "@[");
	frames_add_comm(rewriter->out, entry->comm);
	buffer_add_string(rewriter->out, ", \n");
	if (entry->waits && entry->extra)
		add_frame(rewriter, SPAN("[preempted]"));
	if (!entry->kernel.len && !entry->user.len)
		add_frame(rewriter, SPAN("[lost stack]"));
	for (struct span rest = entry->kernel; rest.len && !options->user_only;)
		add_frame(rewriter, span_trim(span_split(&rest, '\n')));
	if (!options->kernel_only)
		add_user_frames(rewriter, entry);
	buffer_printf(rewriter->out, "]: %" PRIu64 "\n", weight);
}

/* The number on the line that starts with the label, or 0. */
static uint64_t scalar(struct span printed, const char *label)
{
	uint64_t value = 0;

	while (printed.len) {
		struct span line = span_split(&printed, '\n');

		if (span_strip_prefix(&line, label))
			parse_number(line, &value);
	}
	return value;
}

void bpftrace_maps_rewrite(struct session *session, const struct record_options *options,
			   struct buffer *out, struct maps_summary *summary)
{
	struct span text = buffer_span(&session->printed);
	struct rewriter rewriter = {
		.options = options,
		.spaces = &session->spaces,
		.out = out,
		.start = scalar(text, "@began: "),
		.end = scalar(text, "@ended: "),
		.divisor = strcmp(options->mode->unit, "us") == 0 ? NANOSECONDS_PER_MICROSECOND : 1,
	};
	uint64_t missing = scalar(text, "@total: ");
	struct map_entry entry;

	*summary = (struct maps_summary){ 0 };
	while (text.len) {
		if (!take_entry(&text, &entry)) {
			span_split(&text, '\n');
			continue;
		}
		if (entry.open)
			entry.value = rewriter.end > entry.value ? rewriter.end - entry.value : 0;
		else
			missing -= entry.value;
		summary->collided |= !entry.kernel.len && !entry.user.len;
		if (entry.value >= rewriter.divisor)
			add_entry(&rewriter, &entry,
				  (entry.value + rewriter.divisor / 2) / rewriter.divisor);
	}
	summary->unattributed = missing <= INT64_MAX ? missing / rewriter.divisor : 0;
}

#include "flamegraph/source/assembly.h"

#include <inttypes.h>

#include "common/base/utf8.h"
#include "flamegraph/source/disassembler.h"

#define CONTEXT_INSTRUCTIONS 16 /* On each side of a sampled one. */
#define LONGEST_INSTRUCTION 16

/* The sampled instructions in one function of a binary. For an inlined body, that is its caller. */
struct stretch {
	struct binary *binary; /* NULL if it is not here. */
	struct spot **spots;
	size_t count;
	uint64_t start, end; /* Offsets in the file; equal if the code is not known. */
	uint64_t bias; /* From an offset to the address that the linker chose. */
};

static uint64_t offset_of(const struct spot *spot)
{
	return frame_offset(spot->frame);
}

/* Decoding must start where an instruction does, which a symbol or the unwinding tables tell. */
static struct stretch take_stretch(struct finder *finder, struct spot **spots, size_t count)
{
	struct stretch stretch = { finder_binary(finder, spots[0]->frame), spots, 1, 0, 0, 0 };
	uint64_t offset = offset_of(spots[0]);
	struct file_segment part;

	if (!stretch.binary || !binary_segment_at(stretch.binary, offset, &part))
		return stretch;

	const struct symbol *symbol = binary_find(stretch.binary, offset);
	uint64_t unnamed = symbol ? 0 : binary_function_at(stretch.binary, offset);
	const char *path = frame_binary(spots[0]->frame).ptr;

	stretch.bias = part.address - part.offset;
	if (symbol || unnamed) {
		stretch.start = symbol ? symbol->range.start : unnamed - stretch.bias;
		stretch.end = symbol ? symbol->range.end : offset + LONGEST_INSTRUCTION;
	}
	for (; stretch.count < count && frame_binary(spots[stretch.count]->frame).ptr == path;
	     stretch.count++) {
		uint64_t next = offset_of(spots[stretch.count]);

		if (unnamed && binary_function_at(stretch.binary, next) == unnamed)
			stretch.end = next + LONGEST_INSTRUCTION;
		if (next >= stretch.end)
			break;
	}
	return stretch;
}

/* The line that an instruction has in this function, through whatever was inlined there; or 0. */
static unsigned line_at(struct finder *finder, const struct stretch *stretch, uint64_t offset)
{
	struct frame own = stretch->spots[0]->frame;

	binary_calls(stretch->binary, offset, &finder->calls);
	for (size_t i = 0; i < finder->calls.count; i++) {
		const struct source_call *call = &finder->calls.items[i];

		if (span_equal(call->file, own.file) &&
		    (own.first_line ? call->first_line == own.first_line :
				      i + 1 == finder->calls.count))
			return call->line;
	}
	return 0;
}

static void add_place(struct buffer *text, unsigned line, uint64_t address)
{
	buffer_printf(text, "%5.0u  %8" PRIx64 "  ", line, address);
}

static void add_instruction(struct buffer *text, struct finder *finder,
			    const struct stretch *stretch, const struct instruction *instruction)
{
	uint64_t target = instruction->target - stretch->bias;
	const struct symbol *callee = instruction->target && (target < stretch->start ||
							      target >= stretch->end) ?
					      binary_find(stretch->binary, target) :
					      NULL;

	add_place(text, line_at(finder, stretch, instruction->address - stretch->bias),
		  instruction->address);
	buffer_add_string(text, instruction->text);
	if (callee) {
		buffer_add_string(text, " <");
		utf8_add_printable(text, span_of(callee->name));
		buffer_add_byte(text, '>');
	}
}

/* A call is known by an address within it, so a spot counts for the instruction that holds it. */
static struct spot *weigh(const struct stretch *stretch, const struct instructions *list)
{
	struct spot *weights = alloc_zeroed(list->count, sizeof(*weights));

	for (size_t i = 0, at = 0; i < stretch->count; i++) {
		const struct spot *spot = stretch->spots[i];

		while (at + 1 < list->count &&
		       list->items[at + 1].address <= offset_of(spot) + stretch->bias)
			at++;
		weights[at].self.before += spot->self.before;
		weights[at].self.after += spot->self.after;
		weights[at].total.before += spot->total.before;
		weights[at].total.after += spot->total.after;
	}
	return weights;
}

static bool is_near_weight(const struct spot *weights, size_t count, size_t at)
{
	for (size_t i = at - lesser(at, CONTEXT_INSTRUCTIONS);
	     i < count && i <= at + CONTEXT_INSTRUCTIONS; i++)
		if (weights[i].total.after || weights[i].total.before)
			return true;
	return false;
}

static bool add_code(struct sheet *sheet, struct finder *finder, const struct stretch *stretch)
{
	struct span file = stretch->binary ? binary_bytes(stretch->binary, NULL) : SPAN("");
	struct instructions list = { 0 };

	if (stretch->start >= lesser(stretch->end, file.len) ||
	    !disassemble(stretch->binary->machine,
			 span_slice(file, stretch->start, lesser(stretch->end, file.len)),
			 stretch->start + stretch->bias, &list) ||
	    !list.count)
		return false;

	struct spot *weights = weigh(stretch, &list);
	bool was_shown = true;

	for (size_t i = 0; i < list.count; i++) {
		bool is_shown = is_near_weight(weights, list.count, i);

		if (is_shown)
			add_instruction(&sheet->text, finder, stretch, &list.items[i]);
		else if (was_shown)
			buffer_printf(&sheet->text, "%15s", "...");
		if (is_shown || was_shown)
			sheet_end_row(sheet, "", ROW_CODE, &weights[i]);
		was_shown = is_shown;
	}
	free(weights);
	free(list.items);
	return true;
}

void assembly_add(struct sheet *sheet, struct finder *finder, const struct body *body)
{
	const struct spots *all = &body->instructions;
	const char *trouble = all->count ? NULL : "the profile has no addresses in a binary for it";

	if (all->count)
		sheet_end_row(sheet, " line   address  instruction", ROW_HEADINGS, NULL);
	for (size_t done = 0; done < all->count;) {
		struct stretch stretch = take_stretch(finder, all->items + done, all->count - done);

		done += stretch.count;
		if (add_code(sheet, finder, &stretch))
			continue;
		trouble = stretch.binary ? "it is not within a known function for x86-64 or arm64" :
					   "the binary is missing, or of another build";
		for (size_t i = 0; i < stretch.count; i++) {
			add_place(&sheet->text, stretch.spots[i]->frame.line,
				  stretch.spots[i]->frame.address);
			sheet_end_row(sheet, "", ROW_CODE, stretch.spots[i]);
		}
	}
	if (trouble) {
		buffer_printf(&sheet->text, "No instructions: %s.", trouble);
		sheet_end_row(sheet, "", ROW_REMARK, NULL);
	}
}

#include "formats/shared/binaries.h"

#include "common/model/shaping/name.h"
#include "common/symbols/languages.h"

#define STRIPPED_WORTH_A_WORD 10 /* In percent of the addresses. */
#define MOST_REMARKS 5

struct listed_binary *binaries_find(struct binaries *binaries, struct span path,
				    struct build_id build_id)
{
	buffer_set(&binaries->text, DICT_KEY(build_id));
	buffer_add(&binaries->text, path);

	struct listed_binary *listed = dict_add(&binaries->listed, buffer_span(&binaries->text),
						sizeof(*listed));

	if (!listed->binary) {
		binaries->load->has_binaries = true;
		listed->path = alloc_string(path);
		listed->binary = binary_open(&(struct binary_request){
			.path = listed->path,
			.build_id = build_id,
			.symfs = binaries->load->options->perf.symfs,
		});
		listed->is_other_build = listed->binary->rebuilt;
		/* libc's debug information tells little, and takes longer than all else. */
		listed->uses_debug_info = binaries->load->options->perf.inlines ||
					  !SPAN_ANY(span_starts, path, "/lib", "/usr/lib");
	}
	return listed;
}

const char *binaries_function(const struct listed_binary *listed, uint64_t offset)
{
	const struct symbol *symbol = listed->is_other_build ? NULL :
							       binary_find(listed->binary, offset);

	return symbol ? symbol->name : NULL;
}

/* Names the frame by `text`, and places it at the call of `callee`, or else at the offset. */
static uint32_t add_frame(struct binaries *binaries, struct listed_binary *listed, uint32_t into,
			  uint64_t offset, struct scope *callee)
{
	struct profile *profile = binaries->load->profile;
	struct frame frame = { .name = buffer_span(&binaries->text),
			       .module = span_of(listed->path) };

	if (profile->wants & WANTS_PLACES && listed->uses_debug_info && !listed->is_other_build) {
		struct source_line line = binary_line(listed->binary, offset, callee);

		frame.file = span_of(line.file ? line.file : "");
		frame.line = line.number;
	}
	binaries->text.len = 0;
	return profile_add_inlined(profile, into, frame);
}

uint32_t binaries_locate(struct binaries *binaries, struct listed_binary *listed, uint64_t offset)
{
	const char *function = binaries_function(listed, offset);
	struct scope *scope = function && listed->uses_debug_info ?
				      binary_scope(listed->binary, offset) :
				      NULL;
	/* A NULL, and then the inlined calls from the innermost out. */
	struct scope *inlined[MOST_INLINED + 1] = { NULL };
	size_t depth = 0;

	for (; scope && scope->caller && depth < MOST_INLINED; scope = scope->caller)
		inlined[++depth] = scope;
	binaries->addresses++;
	listed->unnamed += !function;
	binaries->text.len = 0;
	if (function)
		buffer_add(&binaries->text, name_without_version(span_of(function)));
	else
		name_add_module(&binaries->text, span_of(listed->path));

	uint32_t location = add_frame(binaries, listed, NO_LOCATION, offset, inlined[depth]);

	for (; depth; depth--) {
		languages_add_name(&binaries->text, inlined[depth]->name);
		location = add_frame(binaries, listed, location, offset, inlined[depth - 1]);
	}
	return location;
}

/* Completes "FILE ...", or returns NULL if there is nothing to say. */
static const char *trouble_with(const struct binaries *binaries, const struct listed_binary *listed)
{
	const struct binary *binary = listed->binary;

	if (!strpbrk(listed->path, "/\\")) /* Such as the vdso. */
		return NULL;
	if (listed->is_other_build && listed->unnamed)
		return "is not the build that was profiled, so its frames have no names; --symfs can point to a copy of that";
	if (!binary->machine && listed->unnamed)
		return "was not found, so its frames have no names; --symfs can point to a copy";
	if (listed->is_other_file)
		return "is not the very file that was profiled, so its names are right only if it is a copy";
	if (binary->stripped &&
	    100 * listed->unnamed >= STRIPPED_WORTH_A_WORD * binaries->addresses && listed->unnamed)
		return "is stripped, so many frames have no name; use a build with its symbols, or install its debug file";
	return NULL;
}

void binaries_close(struct binaries *binaries)
{
	struct report *report = binaries->load->report;
	size_t remarks = 0;

	if (binaries->addresses && !binary_supported())
		report_remark(report, "addresses have no names, since elfutils is missing here");
	for (size_t i = 0; i < binaries->listed.count; i++) {
		struct listed_binary *listed = binaries->listed.items[i];
		const char *trouble = binary_supported() ? trouble_with(binaries, listed) : NULL;

		if (trouble && remarks++ < MOST_REMARKS)
			report_remark(report, "'%s' %s", listed->path, trouble);
		binary_close(listed->binary);
		free(listed->path);
	}
	if (remarks > MOST_REMARKS)
		report_remark(report, "the like holds for %zu more of the binaries",
			      remarks - MOST_REMARKS);
	dict_release(&binaries->listed);
	buffer_release(&binaries->text);
}

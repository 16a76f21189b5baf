/* missing.c - says why frames have no names, or may have wrong ones, and what would cure that. */
#include <inttypes.h>

#include "common/symbols/process/object.h"
#include "common/symbols/stripped/debuginfod.h"
#include "common/symbols/stripped/packages.h"

#define PERCENT_WORTH_A_WORD 10

/* Nothing shows that this machine's file is the one that ran on another. */
static bool is_taken_on_trust(const struct object *object)
{
	const struct objects *all = object->all;

	return object->binary && object->binary->has_names && !object->identity.build_id.len &&
	       all->host.name && *all->host.name && !all->same_host && !all->host.symfs;
}

static void report_kernel(const struct objects *objects, struct report *report)
{
	if (objects->kernel_symbols && kernel_is_guessed(objects->kernel_symbols))
		report_remark(
			report,
			"the recording does not say which kernel it is from, so the names of kernel frames are "
			"the running kernel's and may be wrong; --kallsyms can supply the right ones");
	if (!objects->kernel_symbols || kernel_has_symbols(objects->kernel_symbols))
		return;
	if (objects->host.kallsyms)
		report_remark(
			report,
			"kernel frames have no names: '%s' is not a regular file of symbols with "
			"their addresses; copy /proc/kallsyms as root",
			objects->host.kallsyms);
	else
		report_remark_on(
			report, REMARK_GENERAL, "; --kallsyms can supply them",
			"kernel frames have no names: the recording's kernel is not the one "
			"running, or kptr_restrict hides its symbols");
}

void objects_take_counts(struct objects *objects, struct frame_counts *counts)
{
	for (size_t i = 0; i < counts->objects; i++)
		objects->all.items[i]->unnamed_frames += counts->unnamed[i];
	objects->frames += counts->all;
	free(counts->unnamed);
	*counts = (struct frame_counts){ 0 };
}

static void add_cure_for_stripped(struct buffer *cure, const struct object *object)
{
	struct buffer package = { 0 };

	if (object->all->host.symfs || !packages_add_debug_name(&package, object->name))
		buffer_add_string(cure, "use a build with its symbols, or install its debug file");
	else
		buffer_printf(cure, "install the debug package %s%s", buffer_string(&package),
			      debuginfod_is_wanted() ?
				      "" :
				      ", or set DEBUGINFOD_URLS to your distribution's server");
	buffer_release(&package);
}

static void report_unnamed(const struct object *object, struct report *report)
{
	const struct binary *binary = object->binary;
	uint64_t frames = object->all->frames;
	uint64_t percent = frames ? 100 * object->unnamed_frames / frames : 0;
	struct remark remark = { .topic = binary->stripped ? REMARK_ON_NAMES : REMARK_ON_OPTIONS,
				 .option_hint = "",
				 .binary = object->name };
	struct buffer cure = { 0 };

	if (percent < PERCENT_WORTH_A_WORD || object->name[0] != '/' || !binary_supported() ||
	    (binary->machine && !binary->stripped))
		return;
	if (binary->stripped)
		add_cure_for_stripped(&cure, object);
	else
		buffer_add_string(&cure, "--symfs can point to a copy");
	report_add(report, remark,
		   "'%s' %s, which leaves %" PRIu64 "%% of the %s without a name; %s", object->name,
		   binary->stripped ? "is stripped" : "was not found", percent,
		   object->all->host.is_builtin ? "samples" : "frames", buffer_string(&cure));
	buffer_release(&cure);
}

static void report_rebuilt(const struct object *object, struct report *report)
{
	struct remark remark = { .topic = REMARK_ON_NAMES,
				 .option_hint = "; --symfs can point to a copy of the old one",
				 .binary = object->name };

	report_add(report, remark,
		   "'%s' has changed since the recording, so its frames have no names",
		   object->name);
}

void objects_report(const struct objects *objects, struct report *report)
{
	const char *server_trouble = NULL;
	size_t trusted = 0;

	for (size_t i = 0; i < objects->all.count; i++) {
		const struct object *object = objects->all.items[i];

		trusted += is_taken_on_trust(object);
		if (object->binary && !object->rebuilt)
			report_unnamed(object, report);
		if (object->binary && !server_trouble)
			server_trouble = object->binary->server_trouble;
		if (object->rebuilt)
			report_rebuilt(object, report);
		if (object->perf_map.refusal)
			report_remark(report, "'%s' %s, so its names are not used", object->name,
				      object->perf_map.refusal);
	}
	if (server_trouble)
		report_remark(
			report,
			"no debug information could be fetched from the servers in DEBUGINFOD_URLS (%s)",
			server_trouble);
	if (trusted)
		report_remark(
			report,
			"the recording is from '%.200s' and has no build-id for %zu of its binaries, "
			"so names from this machine's may be wrong; --symfs can point to copies",
			objects->host.name, trusted);
	pthread_mutex_lock(&objects->kernel->lock);
	report_kernel(objects, report);
	pthread_mutex_unlock(&objects->kernel->lock);
}

#include "formats/reading.h"

#include <inttypes.h>

struct skip *skip_find(struct skip *skips, const char *reason)
{
	for (size_t i = 0; i < READING_REASONS; i++)
		if (!skips[i].reason || skips[i].reason == reason ||
		    strcmp(skips[i].reason, reason) == 0)
			return &skips[i];
	die("bug: too many reasons to skip a line");
}

void reading_skip(struct reading *reading, struct skip skip)
{
	struct skip *entry = skip_find(reading->skips, skip.reason);

	if (entry->reason)
		entry->count += skip.count;
	else
		*entry = skip;
}

bool reading_report(const struct reading *reading)
{
	const struct skip *skip = reading->skips;

	for (; skip < reading->skips + READING_REASONS && skip->reason; skip++)
		message("%s:%" PRIu64 ": skipped %" PRIu64 " %s %s%s", skip->file, skip->line,
			skip->count, skip->count == 1 ? "line" : "lines", skip->reason,
			skip->count == 1 ? "" : ", starting with this one");
	return skip > reading->skips;
}

bool reading_found_nothing(const struct reading *reading, enum format expected, const char *wanted,
			   struct error *error)
{
	if (reading->guess == FORMAT_UNKNOWN || reading->guess == expected)
		return error_set(error, "no %s found in the input", wanted);
	return error_set(error, "no %s found: the input looks like %s", wanted,
			 format_advice(reading->guess));
}

/* region-line.c - a mapping as /proc/PID/maps lists it, and as profilers copy it from there. */
#include "common/symbols/process/space.h"

bool region_parse(struct span line, struct region *region)
{
	struct span range = span_take_word(&line), permissions = span_take_word(&line);
	struct span offset = span_take_word(&line);
	struct span device = span_take_word(&line), inode = span_take_word(&line);
	uint64_t major = 0, minor = 0;

	*region = (struct region){ .path = span_trim_start(line),
				   .executable = span_has(permissions, 'x') };
	span_to_hex(span_split(&device, ':'), &major);
	span_to_hex(device, &minor);
	region->identity.major = (uint32_t)major;
	region->identity.minor = (uint32_t)minor;
	if (!region->path.len || span_starts(region->path, "[anon"))
		region->path = SPAN("//anon");
	return span_to_hex(span_split(&range, '-'), &region->start) &&
	       span_to_hex(range, &region->end) && span_to_hex(offset, &region->offset) &&
	       span_to_decimal(inode, &region->identity.inode);
}

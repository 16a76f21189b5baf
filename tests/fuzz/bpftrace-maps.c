#include "record/backends/bpftrace-maps.h"
#include "record/quality.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct record_options options = { .mode = &modes[size % MODE_COUNT] };
	struct session session = { .capture = -1 };
	struct span text = { (const char *)data, size };
	struct maps_summary summary;
	struct buffer out = { 0 };

	buffer_add(&session.printed, text);
	bpftrace_maps_rewrite(&session, &options, &out, &summary);
	quality_measure(text);
	buffer_release(&out);
	session_release(&session);
	return 0;
}

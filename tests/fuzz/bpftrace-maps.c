#include "record/session/quality.h"
#include "record/sources/bpftrace/maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct record_options options = { .mode = &modes[size % MODE_COUNT] };
	struct spaces spaces = { 0 };
	struct profile *profile = profile_new();
	struct view view;

	view_take(&view, profile, &ERROR_INIT);

	struct stack_builder builder = builder_open(&view, &options, &spaces);

	bpftrace_maps_read((struct span){ (const char *)data, size }, &builder);
	builder_close(&builder);
	quality_measure(&view);
	view_release(&view);
	profile_free(profile);
	return 0;
}

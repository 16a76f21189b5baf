#include "record/session/quality.h"
#include "record/sources/bpftrace/maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct record_options options = { .mode = &modes[size % MODE_COUNT] };
	struct spaces spaces = { 0 };
	struct stack_builder builder = builder_open(&options, &spaces);
	struct profile *profile = profile_new();

	bpftrace_maps_read((struct span){ (const char *)data, size }, &builder);
	builder_close(&builder, profile);
	quality_measure(profile);
	profile_free(profile);
	return 0;
}

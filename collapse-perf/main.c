#include "formats/perf/data/data.h"
#include "formats/perf/options.h"
#include "formats/perf/sample.h"
#include "formats/perf/text/text.h"

static bool read_file(void *self, struct collapse *run, struct input *in, struct error *error)
{
	return (data_recognise(in) ? data_read : text_read)(self, run, in, error);
}

static bool finish(void *self, struct collapse *run, struct error *error)
{
	return samples_finish(self, run->profile, error);
}

int main(int argc, char **argv)
{
	static const struct collapser collapser = {
		.format = FORMAT_PERF,
		.wanted = "perf sample",
		.read = read_file,
		.finish = finish,
	};
	struct perf_options options = { 0 };
	struct collapse run = { 0 };
	struct cli_operands files = perf_options_parse(&options, &run, argc, argv);
	struct samples *samples = samples_new(&options);
	struct arena paths = { 0 };

	data_enter_folders(files, &paths);

	int status = collapse_run(&run, &collapser, samples, files);

	arena_release(&paths);
	samples_free(samples);
	return status;
}

#include "formats/shared/reading.h"

static const char *advice_for(const struct format *format)
{
	return format->advice ? format->advice : "fold it with collapse-generic";
}

bool load_refuse(const struct input *in, const struct format *format, struct error *error)
{
	return error_set(error, "%s looks like %s; %s", in->name, format->description,
			 advice_for(format));
}

bool load_found_nothing(struct load *load, struct error *error)
{
	const struct format *other = load->lookalike;

	load->report->refused = load->profile->additions == 0;
	if (!other || other == load->format)
		return error_set(error, "no %s found in %s", load->format->wanted,
				 load->parts.count > 1 ? load->part->name : "the input");
	return error_set(error, "no %s found: the input looks like %s; %s", load->format->wanted,
			 other->description, advice_for(other));
}

struct time_range load_take_time(struct load *load)
{
	load->part->has_taken_time = true;
	load->profile->wants = load->wants;
	return *load_time(load);
}

bool load_text(struct load *load, struct input *in, const struct chunk_reader *reader,
	       void *context, bool in_order, struct error *error)
{
	struct chunk_series series = {
		.threads = in_order || load->profile->in_sequence ? 1 : load->options->threads,
		.chunks = &load->chunks,
		.skips = load->report->skips,
	};

	if (input_check_text(in, error))
		return chunks_read(series, in, reader, context, error);
	load->report->refused = load->profile->additions == 0;
	return false;
}

bool load_lines(struct load *load, struct input *in, void (*parse)(void *parser, struct chunk *),
		void *parser, struct error *error)
{
	struct chunk_reader reader = { .cut = chunks_cut_at_line, .parse = parse };

	return load_text(load, in, &reader, parser, true, error);
}

void load_set_unit(struct load *load, const char *unit)
{
	load->metric = metrics_describe(&load->metrics,
					(struct metric){ .name = "", .unit = unit_named(unit) });
}

bool load_owns(const struct load *load, const struct stack *stack)
{
	const struct metric *metric = view_metric(load->view, stack);

	return metric->source == load->part->id.source && metric->run == load->part->id.run;
}

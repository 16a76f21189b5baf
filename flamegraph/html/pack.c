#include "flamegraph/html/pack.h"

#include "common/base/alloc.h"
#include "flamegraph/html/column.h"
#include "flamegraph/html/timeline.h"
#include "flamegraph/label.h"
#include "flamegraph/number.h"

struct packer {
	struct buffer *out;
	const struct profile *profile;
	const struct rows *rows;
	struct painter *painter;
	const struct graph_options *options;
};

/* A metric's weights by row. */
struct weights {
	weight_t *after, *before;
	weight_t whole_after, whole_before;
};

static bool opens_name(const struct rows *rows, size_t site)
{
	return site < 2 || !span_equal(rows->sites[site].name, rows->sites[site - 1].name);
}

/* Returns their count. */
static size_t add_names(const struct packer *packer)
{
	struct buffer lines = { 0 }, marks = { 0 }, room = { 0 };
	size_t count = 0;

	for (size_t site = 0; site < packer->rows->site_count; site++) {
		if (!opens_name(packer->rows, site))
			continue;

		struct span name = packer->rows->sites[site].name;
		struct span label = painter_label(packer->painter, name);
		struct short_labels labels = label_shorten(label, &room);

		column_add_line(&lines, name);
		column_add_line(&lines, labels.scoped);
		column_add_line(&lines, labels.bare);
		column_add_number(&marks, name.len - label.len);
		count++;
	}
	column_move_text(packer->out, &lines);
	column_move(packer->out, &marks);
	buffer_release(&room);
	return count;
}

static void move_texts(struct buffer *out, struct intern *texts)
{
	struct buffer lines = { 0 };

	for (size_t i = 0; i < texts->count; i++)
		column_add_line(&lines, texts->texts[i]);
	column_move_text(out, &lines);
	intern_release(texts);
}

static void add_colors(const struct packer *packer)
{
	struct intern palette = { 0 };
	struct buffer choices = { 0 }, fixed = { 0 };

	for (size_t site = 0; site < packer->rows->site_count; site++) {
		if (!opens_name(packer->rows, site))
			continue;

		struct span name = site > 0 ? packer->rows->sites[site].name : SPAN("");
		struct color color = painter_color(packer->painter, name);

		column_add_number(&choices, intern_add(&palette, span_of(color.css)));
		column_add_number(&fixed, painter_override(packer->painter, name, &color));
	}
	move_texts(packer->out, &palette);
	column_move(packer->out, &choices);
	column_move(packer->out, &fixed);
}

static void add_sites(const struct packer *packer)
{
	struct intern paths = { 0 };
	struct buffer names = { 0 }, modules = { 0 }, files = { 0 }, lines = { 0 };

	for (size_t site = 0; site < packer->rows->site_count; site++) {
		const struct frame *frame = &packer->rows->sites[site].frame;

		column_add_number(&names, site > 0 && opens_name(packer->rows, site));
		column_add_number(&modules,
				  intern_add(&paths, frame->module.len ? frame->module : SPAN("")));
		column_add_number(&files,
				  intern_add(&paths, frame->file.len ? frame->file : SPAN("")));
		column_add_number(&lines, frame->line);
	}
	move_texts(packer->out, &paths);
	column_move(packer->out, &names);
	column_move(packer->out, &modules);
	column_move(packer->out, &files);
	column_move(packer->out, &lines);
}

/* Returns the count of frames, with the root. */
static size_t add_shape(const struct packer *packer)
{
	const struct rows *rows = packer->rows;
	struct buffer drops = { 0 }, pushes = { 0 }, sites = { 0 };
	size_t frames = 1;

	for (size_t i = 0; i < rows->entry_count; i++) {
		const struct entry *entry = &rows->entries[i];

		if (i > 0 && rows_number(entry->stack) == rows_number(entry[-1].stack))
			continue;
		column_add_number(&drops, i > 0 ? entry[-1].depth - entry->shared : 0);
		column_add_number(&pushes, entry->depth - entry->shared);
		for (uint32_t depth = entry->shared; depth < entry->depth; depth++)
			column_add_number(&sites, rows->site_of[entry->frames[depth]]);
		frames += entry->depth - entry->shared;
	}
	column_move(packer->out, &drops);
	column_move(packer->out, &pushes);
	column_move(packer->out, &sites);
	return frames;
}

static void add_metric_name(const struct packer *packer, uint32_t metric)
{
	const struct profile *profile = packer->profile;
	struct buffer name = { 0 };

	for (uint32_t i = 0; i < profile->metric_count; i++)
		if (metric == ROWS_CHOSEN ? profile->metrics[i].chosen : i == metric)
			buffer_printf(&name, "%s%s", name.len ? " + " : "",
				      profile->metrics[i].name);
	column_move_text(packer->out, &name);
}

static void add_units(struct buffer *out, const struct graph_options *options)
{
	struct scale scale = number_scale(options->count_name);
	struct buffer lines = { 0 };

	column_add_line(&lines, span_of(options->count_name));
	buffer_printf(&lines, "%.17g\n", options->factor);
	for (const struct unit *unit = scale.units; options->human && unit->symbol; unit++)
		buffer_printf(&lines, "%.17g %s\n", unit->size / scale.count_size, unit->symbol);
	column_move_text(out, &lines);
	column_add_number(out, options->human && scale.is_named);
}

static struct weights weigh_rows(const struct packer *packer, uint32_t metric)
{
	const struct rows *rows = packer->rows;
	struct weights weights = { .after = alloc_zeroed(2 * rows->count, sizeof(weight_t)) };

	weights.before = weights.after + rows->count;
	for (size_t i = 0; i < rows->entry_count; i++) {
		const struct stack *stack = rows->entries[i].stack;
		uint32_t row = rows_number(stack);

		if (!rows->entries[i].counts || rows_metric(packer->profile, stack) != metric)
			continue;
		weights.after[row] = weight_add(weights.after[row], stack->weight);
		weights.before[row] = weight_add(weights.before[row], stack->before);
		weights.whole_after = weight_add(weights.whole_after, stack->weight);
		weights.whole_before = weight_add(weights.whole_before, stack->before);
	}
	return weights;
}

/* They are in the largest unit that loses nothing. `total` is what --total asks for, or 0. */
static void add_weights(const struct packer *packer, struct weights weights, weight_t total)
{
	bool differential = packer->profile->differential;
	size_t count = (differential ? 2 : 1) * packer->rows->count;
	weight_t unit = WEIGHT_ONE;
	unsigned decimals = 0;

	for (size_t i = 0; i <= count; i++)
		for (; (i < count ? weights.after[i] : total) % unit; decimals++)
			unit /= 10;
	if (differential && total > weights.whole_before)
		weights.whole_before = total;
	if (total > weights.whole_after)
		weights.whole_after = total;

	column_add_number(packer->out, decimals);
	column_add_number(packer->out, weights.whole_before / unit);
	column_add_number(packer->out, weights.whole_after / unit);
	for (size_t i = 0; i < count; i++)
		column_add_number(packer->out, weights.after[i] / unit);
}

/* Returns false for one that has no weight, which is left out. */
static bool add_metric(const struct packer *packer, uint32_t metric)
{
	struct weights weights = weigh_rows(packer, metric);
	bool wanted = metric == ROWS_CHOSEN || weights.whole_after > 0;

	if (wanted) {
		/* What the options say of the counts is meant for the chosen metric alone. */
		struct graph_options options = *packer->options;

		if (metric != ROWS_CHOSEN) {
			options = graph_options_default();
			options = graph_options_complete(&options, RENDER_HTML,
							 packer->profile->metrics[metric].unit);
		}
		add_metric_name(packer, metric);
		add_units(packer->out, &options);
		add_weights(packer, weights, options.total);
		timeline_pack(packer->out, packer->profile, metric, packer->rows->count);
	}
	free(weights.after);
	return wanted;
}

/* The numbers of metrics may depend on how threads raced, so they go by name. */
static size_t add_metrics(const struct packer *packer)
{
	const struct profile *profile = packer->profile;
	struct span *names = alloc_zeroed(profile->metric_count + 1, sizeof(*names));
	size_t count = add_metric(packer, ROWS_CHOSEN);

	for (size_t i = 0; i < profile->metric_count; i++)
		names[i] = span_of(profile->metrics[i].name);

	uint32_t *order = column_order_texts(names, profile->metric_count);

	for (size_t i = 0; i < profile->metric_count; i++)
		if (!profile->metrics[order[i]].chosen)
			count += add_metric(packer, order[i]);
	free(order);
	free(names);
	return count;
}

void pack_profile(struct buffer *out, const struct profile *profile, const struct rows *rows,
		  struct painter *painter, const struct graph_options *options)
{
	struct buffer body = { 0 };
	const struct packer packer = { &body, profile, rows, painter, options };

	column_add_number(out, profile->differential);
	column_add_number(out, add_names(&packer));
	add_colors(&packer);
	add_sites(&packer);
	column_add_number(out, rows->site_count);
	column_add_number(out, add_shape(&packer));
	column_add_number(out, rows->count);
	column_add_number(out, add_metrics(&packer));
	column_move(out, &body);
}

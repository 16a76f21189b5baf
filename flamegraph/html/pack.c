#include "flamegraph/html/pack.h"

#include "common/base/alloc.h"
#include "common/base/workers.h"
#include "common/model/view/sort.h"
#include "flamegraph/html/column.h"
#include "flamegraph/html/timeline.h"
#include "flamegraph/label.h"
#include "flamegraph/number.h"

#define PREFETCH_AHEAD 12

struct packer {
	struct buffer *out;
	const struct view *view;
	const struct rows *rows;
	const struct sample_index *samples;
	struct painter *painter;
	const struct graph_options *options;
	uint32_t *metric_order;
};

/* The tree and the metrics are packed at the same time. */
struct half {
	_Alignas(CACHE_LINE) struct packer packer;
	struct buffer counts, bytes;
	size_t noise_from;
};

/* A metric's weights by row. */
struct weights {
	weight_t *after, *before;
	weight_t whole_after, whole_before;
};

static const struct location *function_at(const struct packer *packer, size_t site)
{
	const struct profile *profile = packer->view->profile;

	return profile_location(
		profile, profile_location(profile, packer->rows->sites.frames[site])->function);
}

static bool opens_name(const struct packer *packer, size_t site)
{
	return site < 2 || function_at(packer, site) != function_at(packer, site - 1);
}

/* Returns their count. */
static size_t add_names(const struct packer *packer)
{
	struct buffer lines = { 0 }, marks = { 0 }, room = { 0 };
	size_t count = 0;

	for (size_t site = 0; site < packer->rows->sites.depth; site++) {
		if (!opens_name(packer, site))
			continue;

		struct span name = site ? function_at(packer, site)->title : SPAN("all");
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

	for (size_t site = 0; site < packer->rows->sites.depth; site++) {
		if (!opens_name(packer, site))
			continue;

		struct span name = profile_spelling(packer->view->profile,
						    packer->rows->sites.frames[site]);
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

	for (size_t site = 0; site < packer->rows->sites.depth; site++) {
		struct frame frame = profile_frame(packer->view->profile,
						   packer->rows->sites.frames[site]);

		column_add_number(&names, site > 0 && opens_name(packer, site));
		column_add_number(&modules, intern_add(&paths, frame.module));
		column_add_number(&files, intern_add(&paths, frame.file));
		column_add_number(&lines, frame.line);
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

	for (size_t i = 0; i < rows->count; i++) {
		const struct row *row = &rows->items[i];

		if (i + PREFETCH_AHEAD < rows->count)
			__builtin_prefetch(&row[PREFETCH_AHEAD].frames[row[PREFETCH_AHEAD].shared]);
		column_add_number(&drops, i > 0 ? row[-1].depth - row->shared : 0);
		column_add_number(&pushes, row->depth - row->shared);
		for (uint32_t depth = row->shared; depth < row->depth; depth++)
			column_add_number(&sites, rows->site_of[row->frames[depth]]);
		frames += row->depth - row->shared;
	}
	column_move(packer->out, &drops);
	column_move(packer->out, &pushes);
	column_move(packer->out, &sites);
	return frames;
}

/* The numbers of metrics may depend on how threads raced, so they go by name. The caller frees it.
 */
static uint32_t *order_metrics(const struct view *view)
{
	struct span *names = alloc_zeroed(view->metrics.count, sizeof(*names));

	for (size_t i = 0; i < view->metrics.count; i++)
		names[i] = span_of(view->metrics.items[i].name);

	uint32_t *order = column_order_texts(names, view->metrics.count);

	free(names);
	return order;
}

static void add_metric_name(const struct packer *packer, uint32_t metric)
{
	const struct view *view = packer->view;
	struct buffer name = { 0 };
	const char *latest = "";

	for (uint32_t i = 0; i < view->metrics.count; i++) {
		uint32_t id = packer->metric_order[i];
		const struct metric *part = &view->metrics.items[id];

		if ((metric == ROWS_CHOSEN ? part->chosen : id == metric) &&
		    strcmp(part->name, latest) != 0)
			buffer_printf(&name, "%s%s", name.len ? " + " : "", latest = part->name);
	}
	column_move_text(packer->out, &name);
}

static void add_units(struct buffer *out, const struct graph_options *options)
{
	struct scale scale = number_scale(options->count_name);
	struct buffer lines = { 0 };

	column_add_line(&lines, span_of(options->count_name));
	buffer_printf(&lines, "%.17g\n", options->factor);
	for (const struct magnitude *unit = scale.units; options->human && unit->symbol; unit++)
		buffer_printf(&lines, "%.17g %s\n", unit->size / scale.count_size, unit->symbol);
	column_move_text(out, &lines);
	column_add_number(out, options->human && scale.is_named);
}

static struct weights weigh_rows(const struct packer *packer, uint32_t metric)
{
	const struct rows *rows = packer->rows;
	struct weights weights = { .after = alloc_zeroed(2 * rows->count, sizeof(weight_t)) };

	weights.before = weights.after + rows->count;
	for (size_t i = 0; i < packer->view->count; i++) {
		const struct stack *stack = packer->view->stacks[i];
		uint32_t row = rows->row_of[i];

		view_prefetch(packer->view, i);
		if (rows_metric(packer->view, stack) != metric)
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
	bool differential = packer->view->differential;
	size_t count = (differential ? 2 : 1) * packer->rows->count;
	weight_t unit = WEIGHT_ONE;
	unsigned decimals = 0;

	for (size_t i = 0; i <= count; i++)
		for (weight_t weight = i < count ? weights.after[i] : total;
		     weight && weight % unit; decimals++)
			unit /= 10;
	if (differential && total > weights.whole_before)
		weights.whole_before = total;
	if (total > weights.whole_after)
		weights.whole_after = total;

	column_add_number(packer->out, decimals);
	column_add_number(packer->out, weights.whole_before / unit);
	column_add_number(packer->out, weights.whole_after / unit);
	for (size_t i = 0; i < count; i++)
		column_add_number(packer->out, weights.after[i] ? weights.after[i] / unit : 0);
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
			options = graph_options_complete(
				&options, RENDER_HTML,
				packer->view->metrics.items[metric].unit.name);
		}
		add_metric_name(packer, metric);
		add_units(packer->out, &options);
		add_weights(packer, weights, options.total);
		timeline_pack(packer->out, packer->samples, metric, packer->rows->count,
			      packer->options->threads);
	}
	free(weights.after);
	return wanted;
}

static size_t add_metrics(const struct packer *packer)
{
	const struct view *view = packer->view;
	size_t count = add_metric(packer, ROWS_CHOSEN);

	for (size_t i = 0; i < view->metrics.count; i++) {
		const struct metric *metric = &view->metrics.items[packer->metric_order[i]];

		if (!metric->chosen && metric->is_offered_by_all)
			count += add_metric(packer, packer->metric_order[i]);
	}
	return count;
}

static void pack_tree(struct half *half)
{
	const struct packer *packer = &half->packer;

	column_add_number(&half->counts, packer->view->differential);
	column_add_number(&half->counts, add_names(packer));
	add_colors(packer);
	add_sites(packer);
	column_add_number(&half->counts, packer->rows->sites.depth);
	column_add_number(&half->counts, add_shape(packer));
	column_add_number(&half->counts, packer->rows->count);
}

static void pack_metrics(struct half *half)
{
	struct packer packer = half->packer;
	struct label_table labels = label_table_build(packer.view);
	struct sample_index samples = sample_index_build(packer.view, packer.rows, &labels);

	packer.samples = &samples;
	packer.metric_order = order_metrics(packer.view);
	label_table_pack(packer.out, &labels, packer.view->profile);
	half->noise_from = packer.out->len;
	column_add_number(&half->counts, add_metrics(&packer));
	free(packer.metric_order);
	sample_index_release(&samples);
	label_table_release(&labels);
}

static void pack_half(void *halves, size_t index)
{
	(index == 0 ? pack_metrics : pack_tree)((struct half *)halves + index);
}

struct buffer pack_profile(const struct view *view, const struct rows *rows,
			   struct painter *painter, const struct graph_options *options)
{
	struct half halves[2], *metrics = &halves[0], *tree = &halves[1];
	struct buffer all = { 0 };

	for (size_t i = 0; i < COUNT_OF(halves); i++)
		halves[i] = (struct half){ .packer = { &halves[i].bytes, view, rows,
						       .painter = painter, .options = options } };
	workers_run(workers_count(options->threads), COUNT_OF(halves), pack_half, halves);
	column_move(&all, &tree->counts);
	column_move(&all, &metrics->counts);
	column_move(&all, &tree->bytes);

	size_t noise_from = all.len + metrics->noise_from;

	column_move(&all, &metrics->bytes);

	struct buffer deflated = column_deflate(buffer_span(&all), noise_from, options->threads);

	buffer_release(&all);
	return deflated;
}

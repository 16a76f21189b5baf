#include "flamegraph/source/annotator.h"

#include "common/base/utf8.h"
#include "flamegraph/source/assembly.h"
#include "flamegraph/source/excerpt.h"

#define MARGIN_LINES 2

#define SKID_REMARK "An interrupt comes late, so a sample may belong to the instruction before."

static void make_room(struct columns *columns, const struct spot *spot)
{
	columns_widen(columns, &(struct function){ .self = spot->self, .total = spot->total });
}

struct annotator annotator_open(const struct view *view, const bool *is_wanted,
				const struct graph_options *options)
{
	struct annotator annotator = {
		.heat = heat_measure(view, is_wanted),
		.finder = { .options = &options->source },
		.columns = columns_open(view, options, options->by == BY_CHANGE),
		.may_skid = !view->profile->facts.has_exact_addresses &&
			    view->unit.dimension != UNIT_BYTES,
	};

	for (size_t i = 0; i < annotator.heat.count; i++) {
		const struct body *body = annotator.heat.bodies[i];

		make_room(&annotator.columns, &body->whole);
		for (size_t at = 0; at < body->lines.count; at++)
			make_room(&annotator.columns, body->lines.items[at]);
		for (size_t at = 0; at < body->instructions.count; at++)
			make_room(&annotator.columns, body->instructions.items[at]);
	}
	return annotator;
}

void annotator_release(struct annotator *annotator)
{
	finder_release(&annotator->finder);
	heat_release(&annotator->heat);
}

static void add_lines(struct sheet *sheet, const struct excerpt *excerpt)
{
	for (size_t i = 0; i < excerpt->count; i++) {
		const struct excerpt_line *line = &excerpt->items[i];

		if (excerpt->path && i && line->number != line[-1].number + 1)
			sheet_end_row(sheet, "  ...", ROW_CODE, NULL);
		buffer_printf(&sheet->text, "%5u  ", line->number);
		excerpt_add_text(&sheet->text, line->text);
		sheet_end_row(sheet, "", ROW_CODE, line->spot);
	}
}

static void add_body(struct annotator *annotator, struct sheet *sheet, const struct body *body)
{
	struct excerpt excerpt = { 0 };
	struct frame frame = body->whole.frame;

	if (body_has_lines(body))
		excerpt = excerpt_choose(&annotator->finder, body, MARGIN_LINES);

	struct span place = excerpt.path   ? span_of(excerpt.path) :
			    frame.file.len ? frame.file :
					     frame.module;

	utf8_add_printable(&sheet->text, body->title);
	buffer_add_string(&sheet->text, place.len ? " in " : "");
	utf8_add_printable(&sheet->text, place);
	sheet_end_row(sheet, "", ROW_TITLE, NULL);
	if (excerpt.trouble) {
		buffer_add_string(&sheet->text, "Only line numbers: ");
		utf8_add_printable(&sheet->text, span_of(excerpt.trouble));
		sheet_end_row(sheet, ".", ROW_REMARK, NULL);
	}
	sheet_end_row(sheet, " line", ROW_HEADINGS, NULL);
	sheet_end_row(sheet, "  all", ROW_WHOLE, &body->whole);
	if (!body->lines.items[0]->frame.line)
		sheet_end_row(sheet, "    ?  (the profile has no line for this)", ROW_CODE,
			      body->lines.items[0]);
	add_lines(sheet, &excerpt);
	if (annotator->finder.options->shows_instructions)
		assembly_add(sheet, &annotator->finder, body);
	sheet_end_row(sheet, "", ROW_REMARK, NULL);
	free(excerpt.items);
}

static bool is_worth_showing(const struct annotator *annotator, const struct body *body)
{
	return body_has_lines(body) ||
	       (annotator->finder.options->shows_instructions && body->instructions.count);
}

/* Only the instruction that was interrupted can be wrong; a caller's is exact. */
static bool may_have_skidded(const struct annotator *annotator, const struct body *body)
{
	for (size_t i = 0; annotator->may_skid && i < body->instructions.count; i++)
		if (body->instructions.items[i]->self.after)
			return true;
	return false;
}

void annotator_add_function(struct annotator *annotator, struct sheet *sheet, uint32_t function)
{
	const struct heat *heat = &annotator->heat;
	bool has_any = false, has_skid = false;

	for (size_t i = 0; i < heat->count; i++)
		has_any |= (function == NO_LOCATION || heat->bodies[i]->function == function) &&
			   is_worth_showing(annotator, heat->bodies[i]);
	for (size_t i = 0; has_any && i < heat->count; i++) {
		if (function != NO_LOCATION && heat->bodies[i]->function != function)
			continue;
		add_body(annotator, sheet, heat->bodies[i]);
		has_skid |= may_have_skidded(annotator, heat->bodies[i]);
	}
	if (has_skid)
		sheet_end_row(sheet, SKID_REMARK, ROW_REMARK, NULL);
	else if (has_any)
		sheet->count--; /* The blank row after the last body. */
}

void annotator_add_row(const struct annotator *annotator, struct buffer *out,
		       const struct sheet_row *row)
{
	const struct function *figures = &row->figures;

	if (row->kind == ROW_HEADINGS)
		columns_add(out, &annotator->columns, NULL);
	else if (figures->total.after || figures->total.before)
		columns_add(out, &annotator->columns, figures);
	else if (row->kind == ROW_CODE)
		buffer_printf(out, "%*s", (int)columns_width(&annotator->columns), "");
	buffer_add(out, figures->name);
}

static bool match_functions(const struct view *view, struct pattern *pattern, bool *matches,
			    struct error *error)
{
	for (uint32_t id = 0; id < view_locations(view); id++)
		if (profile_location(view->profile, id)->function == id &&
		    !pattern_match(pattern, profile_spelling(view->profile, id), &matches[id],
				   error))
			return false;
	return true;
}

static bool write_matches(struct output *out, struct annotator *annotator, struct error *error)
{
	struct sheet sheet = { 0 };

	if (!annotator->heat.count)
		return error_set(error, "--annotate matches no function; --top lists their names, "
					"and --inline adds the inlined ones of a perf.data");
	annotator_add_function(annotator, &sheet, NO_LOCATION);
	for (size_t i = 0; i < sheet.count && !out->failure; i++) {
		annotator_add_row(annotator, &out->pending, &sheet.items[i]);
		output_add_string(out, "\n");
	}

	bool ok =
		sheet.count ||
		error_set(error,
			  "the profile has no lines for '%.*s'. They come with pprof, JFR and V8's "
			  "profiles, and with a perf.data of code that has debug information (-g)",
			  SPAN_ARG(annotator->heat.bodies[0]->title));

	sheet_release(&sheet);
	return ok;
}

bool annotate_write(struct output *out, const struct view *view,
		    const struct graph_options *options, struct error *error)
{
	bool *matches = alloc_zeroed(view_locations(view), sizeof(*matches));
	bool ok = match_functions(view, options->source.annotated, matches, error);

	if (ok) {
		struct annotator annotator = annotator_open(view, matches, options);

		ok = write_matches(out, &annotator, error);
		annotator_release(&annotator);
	}
	free(matches);
	return ok;
}

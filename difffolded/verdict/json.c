/* difffolded(1) describes the members. Scripts read them, so they may only be added to. */
#include <math.h>

#include "common/io/json.h"
#include "difffolded/verdict/writers.h"

static void add_string_or_null(struct buffer *out, struct span text)
{
	if (text.len)
		json_add_string(out, text, false);
	else
		buffer_add_string(out, "null");
}

static const char *truth(bool value)
{
	return value ? "true" : "false";
}

static void add_change(struct buffer *out, const struct verdict *verdict, struct change change)
{
	double size = change_size(change);

	buffer_printf(out, "\"before\": %.10g, \"after\": %.10g, \"change\": %.4f, \"interval\": ",
		      change.before * verdict->whole_before, change.after * verdict->whole_before,
		      100 * size);
	if (verdict->basis == BASIS_NONE)
		buffer_add_string(out, "null");
	else
		buffer_printf(out, "[%.4f, %.4f]", 100 * (size - change.margin),
			      100 * (size + change.margin));
	buffer_printf(out, ", \"fails\": %s", truth(change.fails));
}

static void add_finding(struct buffer *out, const struct verdict *verdict,
			const struct finding *finding)
{
	buffer_add_string(out, "{\"function\": ");
	json_add_string(out, finding->function, false);
	buffer_printf(out, ", \"weight\": \"%s\", ", finding->with_callees ? "total" : "self");
	add_change(out, verdict, finding->change);
	buffer_add_string(out, ", \"part_of\": ");
	add_string_or_null(out, finding->cause);
	buffer_add_string(out, ", \"path\": [");
	for (size_t i = 0; i < finding->path.depth; i++) {
		buffer_add_string(out, i ? ", " : "");
		json_add_string(out,
				profile_title(verdict->runs->view.profile, finding->path.frames[i]),
				false);
	}
	buffer_printf(out, "], \"by_path\": %.1f}", 100 * finding->path_part);
}

static void add_doubts(struct buffer *out, const struct verdict *verdict)
{
	buffer_printf(out,
		      ",\n  \"undecided\": %s,\n  \"could_miss\": ", truth(verdict->undecided));
	if (verdict->basis == BASIS_NONE)
		buffer_add_string(out, "null");
	else
		buffer_printf(out, "%.4f", 100 * verdict->missed);
	buffer_add_string(out, ",\n  \"left_out\": [");
	for (size_t i = 0; i < verdict->runs->left_out.count; i++) {
		buffer_add_string(out, i ? ", " : "");
		json_add_string(out, span_of(verdict->runs->left_out.items[i].path), false);
	}
	buffer_add_byte(out, ']');
}

void verdict_write_json(struct buffer *out, const struct verdict *verdict)
{
	static const char *const bases[] = {
		[BASIS_NONE] = "unknown", [BASIS_SAMPLING] = "sampling", [BASIS_RUNS] = "runs"
	};
	const struct runs *runs = verdict->runs;

	buffer_printf(out, "{\n  \"fails\": %s,\n  \"limit\": ", truth(verdict->fails));
	if (isfinite(verdict->limit))
		buffer_printf(out, "%.10g", 100 * verdict->limit);
	else
		buffer_add_string(out, "null");
	buffer_printf(out, ",\n  \"runs\": {\"before\": %zu, \"after\": %zu},\n",
		      runs->count[BEFORE], runs->count[AFTER]);
	buffer_printf(out, "  \"noise\": \"%s\",\n  \"shares\": %s,\n  \"unit\": ",
		      bases[verdict->basis], truth(runs->of_shares));
	add_string_or_null(out, span_of(runs->unit_before ? runs->unit_before : ""));
	add_doubts(out, verdict);
	buffer_add_string(out, ",\n  \"whole\": {");
	add_change(out, verdict, verdict->whole);
	buffer_printf(out, ", \"changed\": %s},\n  \"changes\": [", truth(verdict->whole.sure));
	for (size_t i = 0; i < verdict->count; i++) {
		buffer_add_string(out, i ? ",\n    " : "\n    ");
		add_finding(out, verdict, &verdict->findings[i]);
	}
	buffer_add_string(out, verdict->count ? "\n  ]\n}\n" : "]\n}\n");
}

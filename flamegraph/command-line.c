#include "flamegraph/command-line.h"

#include <sys/stat.h>
#include <unistd.h>

#include "flamegraph/color/palette.h"
#include "flamegraph/layout.h"
#include "formats/folders.h"

#define LARGEST_FONT 10000
#define LARGEST_FACTOR 1e30

static bool parse_color(const char *text, void *target, struct error *error)
{
	return css_parse_color(span_of(text), target) ||
	       error_set(error, "'%s' is not a colour, such as '#ff8800' or 'orange'", text);
}

static bool parse_color_rule(const char *text, void *target, struct error *error)
{
	struct color_rules *rules = target;
	struct span color;
	struct color_rule rule = { .pattern = pattern_compile_rule(text, &color, error) };

	if (!rule.pattern || !parse_color(color.ptr, &rule.color, error)) {
		pattern_free(rule.pattern);
		return false;
	}
	LIST_ADD(*rules, rule);
	return true;
}

static bool parse_palette(const char *text, void *target, struct error *error)
{
	const struct palette **palette = target;

	*palette = palette_find(text);
	if (!*palette) {
		message("unknown palette '%s'; using 'hot'", text);
		*palette = palette_find("hot");
	}
	return true;
}

static bool parse_min_width(const char *text, void *target, struct error *error)
{
	struct graph_options *options = target;
	struct span number = span_of(text);
	weight_t value;

	options->min_width_is_percent = span_strip_suffix(&number, "%");
	if (!weight_parse(number, &value))
		return error_set(error, "'%s' is neither pixels (0.1) nor a percentage (1%%)",
				 text);
	options->min_width_is_given = true;
	options->min_width = strtod(text, NULL);
	return true;
}

static bool parse_total(const char *text, void *target, struct error *error)
{
	struct span number = span_trim(span_of(text));
	weight_t *total = target;

	/* A script's unset variable gives an empty text, which Perl takes for no total. */
	if (!weight_parse(number.len ? number : SPAN("0"), total))
		return error_set(error, "'%s' is not a count", text);
	return *total <= WEIGHT_MAX || error_set(error, "'%s' is too large", text);
}

static bool parse_sort(const char *text, void *target, struct error *error)
{
	bool *by_width = target;

	*by_width = strcmp(text, "width") == 0;
	return *by_width || strcmp(text, "name") == 0 ||
	       error_set(error, "'%s' is neither 'name' nor 'width'", text);
}

static bool parse_truncate(const char *text, void *target, struct error *error)
{
	enum truncation *truncation = target;

	for (*truncation = TRUNCATE_RIGHT; *truncation <= TRUNCATE_SMART; ++*truncation)
		if (strcmp(text, truncation_names[*truncation]) == 0)
			return true;
	return error_set(error, "'%s' is not 'right', 'left' or 'smart'", text);
}

static bool parse_ranking(const char *text, enum ranking *by, struct error *error)
{
	for (*by = BY_SELF; *by <= BY_CHANGE; ++*by)
		if (strcmp(text, ranking_name(*by)) == 0)
			return true;
	return error_set(error, "'%s' is not self, total or change", text);
}

static bool parse_positive(const char *text, void *target, struct error *error)
{
	return cli_unsigned(text, target, error) &&
	       (*(unsigned *)target > 0 || error_set(error, "'%s' is not above zero", text));
}

static bool parse_output(const char *text, void *target, struct error *error)
{
	return *(const char **)target ? error_set(error, "only one file can be written at a time") :
					cli_string(text, target, error);
}

static bool parse_annotated(const char *text, void *target, struct error *error)
{
	struct pattern **pattern = target;

	return *pattern ? error_set(error, "give one pattern, such as 'read|write'") :
			  (*pattern = pattern_compile(span_of(text), error)) != NULL;
}

/* What the options say of the output. */
struct choice {
	const char *path, *format, *by;
	bool html, tree, terminal;
};

static void parse(struct request *request, struct choice *choice, int argc, char **argv)
{
	struct graph_options *o = &request->graph;
	const char *encoding;
	const struct cli_option table[] = {
		CLI_HEADING("Output (default: an SVG on standard output)"),
		CLI_CUSTOM("output", "FILE", parse_output, &choice->path,
			   "write a .svg, .html, .folded, .pb.gz (pprof) or .speedscope.json",
			   .letter = 'o'),
		CLI_STRING("format", "NAME", &choice->format,
			   "svg, html, folded, pprof or speedscope"),
		CLI_FLAG("html", &choice->html, "a page with every frame, a table and a timeline"),
		CLI_FLAG("terminal", &choice->terminal, "explore the graph here; ? lists the keys"),
		CLI_FLAG("tree", &choice->tree,
			 "print the call tree, or with --reverse the callers"),
		CLI_CUSTOM("top", "N", parse_positive, &o->top,
			   "print the N heaviest functions, or N lines of --tree"),
		CLI_STRING("by", "self|total|change", &choice->by, "their order (default: self)"),
		CLI_CUSTOM("annotate", "RE", parse_annotated, &o->source.annotated,
			   "print the source of the matching functions, with each line's weight"),
		CLI_FLAG("asm", &o->source.shows_instructions, "add their instructions"),
		SOURCE_OPTIONS(&o->source),

		CLI_HEADING("The graph"),
		TITLE_OPTIONS(o),
		CLI_STRING("countname", "TEXT", &o->count_name,
			   "what the counts measure; times convert (default: the input's unit)",
			   .perl = true),
		CLI_FLAG("inverted", &o->inverted, "icicle graph: root at the top", .perl = true),
		CLI_FLAG("reverse", &o->reverse, "merge stacks from the leaf", .perl = true),
		CLI_FLAG("flamechart", &o->flamechart, "keep the input's order", .perl = true),
		CLI_CUSTOM("sort", "name|width", parse_sort, &o->sort_by_width,
			   "order of a frame's children (default: name)"),
		CLI_UNSIGNED("width", "PIXELS", &o->width, "width of the image (default: 1200)",
			     .perl = true),
		CLI_CUSTOM("minwidth", "PIXELS|N%", parse_min_width, o,
			   "leave out narrower frames (default: 0.1)", .perl = true),
		CLI_CUSTOM(
			"colors", "PALETTE", parse_palette, &o->palette,
			"hot (default), mem, io, wakeup, chain, hotcold, java, js, perl, python, "
			"rust, red, green, blue, aqua, yellow, purple or orange",
			.perl = true),
		CLI_FLAG("diff-total", &o->diff_total,
			 "colour a diff by subtree, and show vanished frames"),

		CLI_HEADING("Finer points of the graph", .brief = true),
		CLI_FLAG("dark", &o->dark, "light text on a dark background"),
		CLI_FLAG("fluid", &o->fluid, "be as wide as the browser's window"),
		CLI_CUSTOM("height", "PIXELS", parse_positive, &o->frame_height,
			   "height of a frame (default: 16; in HTML, 18)", .perl = true),
		CLI_CUSTOM("truncate", "right|left|smart", parse_truncate, &o->truncation,
			   "how a label is cut (default: right; in HTML, smart)"),
		CLI_STRING("fonttype", "FONTS", &o->font_type, "the font (default: Verdana)",
			   .perl = true),
		CLI_DOUBLE("fontsize", "PIXELS", &o->font_size, "its size (default: 12)",
			   .perl = true),
		CLI_DOUBLE("fontwidth", "RATIO", &o->font_width,
			   "a character's width over that size (default: 0.59)", .perl = true),
		CLI_CUSTOM("color-rule", "RE=COLOR", parse_color_rule, &o->color_rules,
			   "colour the names that match; may be repeated"),
		CLI_CUSTOM("bgcolors", "COLOR", graph_parse_background, o->background,
			   "yellow, blue, green, grey or #rrggbb", .perl = true),
		CLI_CUSTOM("search-color", "COLOR", parse_color, &o->search_color,
			   "colour of a search's matches"),
		CLI_FLAG("hash", &o->hash, "give similar names similar shades", .perl = true),
		CLI_FLAG("random", &o->random, "choose shades at random", .perl = true),
		CLI_FLAG("cp", &o->consistent_palette, "keep colours in ./palette.map",
			 .perl = true),
		CLI_FLAG("negate", &o->negate, "swap a diff's red and blue", .perl = true),
		CLI_FLAG("human", &o->human, "show counts as 1.25 s or 4.50 MiB"),
		CLI_DOUBLE("factor", "NUMBER", &o->factor, "multiply the counts that are shown",
			   .perl = true),
		CLI_CUSTOM("total", "COUNT", parse_total, &o->total,
			   "the count that the whole width stands for", .perl = true),
		CLI_STRING("nametype", "TEXT", &o->name_type,
			   "what the names are (default: Function:)", .perl = true),
		CLI_STRING("nameattr", "FILE", &o->name_attributes,
			   "links and other attributes by name", .perl = true),
		CLI_STRING("notes", "TEXT", &o->notes, "a comment in the file", .perl = true),
		CLI_STRING("encoding", "NAME", &encoding, "ignored: the output is always UTF-8",
			   .perl = true),

		SHAPE_OPTIONS(&request->shape),
		READ_OPTIONS(&request->read),
		CLI_HEADING("General"),
		THREADS_OPTION(&request->read),
		CLI_END,
	};
	const struct cli_command command = {
		.usage = "[OPTION]... [FILE]...",
		.summary =
			"Draw any profile as a flame graph: folded stacks, perf.data, pprof, JFR, V8's\n"
			"profiles, thread dumps and more. Each is known by its content.\n\n"
			"  flamegraph perf.data -o cpu.html\n"
			"  perf script | collapse-perf | flamegraph > cpu.svg",
		.options = table,
	};

	request->files = cli_files(cli_parse(argc, argv, &command));
}

static void require_range(const char *option, double value, double most)
{
	if (value <= 0 || value > most)
		cli_usage_error("--%s is out of range: it must be above 0, and %g at most", option,
				most);
}

static void check(const struct graph_options *options)
{
	if (options->width <= 2 * LAYOUT_MARGIN)
		cli_usage_error("--width must be more than %d pixels", 2 * LAYOUT_MARGIN);
	require_range("factor", options->factor, LARGEST_FACTOR);
	require_range("fontsize", options->font_size, LARGEST_FONT);
	require_range("fontwidth", options->font_width, LARGEST_FONT);
	if (options->flamechart && options->sort_by_width)
		cli_usage_error("--sort width would undo the order that --flamechart keeps");
}

static const struct format *format_of_file(const char *path)
{
	const struct format *found, *rival;
	struct stat status;
	struct input in;
	enum fit fit;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
	    !input_open(&in, path, &ERROR_INIT))
		return NULL;
	found = format_detect(in.head, &fit, &rival);
	input_close(&in);
	return fit >= FIT_LIKELY ? found : NULL;
}

/* In `-o *.jfr`, the first capture stands where the output's name was forgotten. */
static void check_name_of_svg(const char *path)
{
	const char *name = span_basename(span_of(path)).ptr;
	const struct format *format;

	if (strcasestr(name, ".svg"))
		return;
	format = format_of_file(path);
	if (format && format->read)
		cli_usage_error("--output would replace '%s', which is %s; name a .svg", path,
				format->description);
	if (strchr(name, '.'))
		message("'%s' has no suffix that we know, so it will be an SVG", path);
}

static struct destination choose_output(struct choice choice, const struct graph_options *options)
{
	bool top = options->top && !choice.tree, annotates = options->source.annotated;
	struct destination output =
		destination_for(choice.path, (struct destination){ .rendering = RENDER_SVG });
	struct error error;

	if (choice.html + top + choice.tree + annotates + choice.terminal +
		    (choice.format != NULL) >
	    1)
		cli_usage_error(
			"--html, --top, --tree, --annotate, --terminal and --format each name "
			"a kind of output: choose one");
	if (choice.terminal && choice.path)
		cli_usage_error("--terminal writes no file, so it takes no --output");
	if (choice.by && !top && !choice.terminal)
		cli_usage_error("--by orders the table of --top or --terminal: add one of them");
	if (choice.html || top)
		output.rendering = top ? RENDER_TOP : RENDER_HTML;
	if (choice.tree || choice.terminal)
		output.rendering = choice.tree ? RENDER_TREE : RENDER_TERMINAL;
	if (annotates)
		output.rendering = RENDER_SOURCE;
	if (!choice.format && !destination_check_suffix(output, &error))
		cli_usage_error("%s", error.text);

	if (choice.format && !destination_set_format(&output, choice.format, &error))
		cli_usage_error("--format: %s", error.text);
	return output;
}

/* When the oldest of the files that will be read was written, or 0. */
static time_t oldest_input(const struct request *request)
{
	struct time_range range = request->read.time;
	struct cli_operands files;
	struct arena paths = { 0 };
	struct report unsaid = { 0 }; /* Loading will say it all again. */
	time_t oldest = 0;

	folders_expand(&files, &paths, request->files, &range, &unsaid, &ERROR_INIT);
	for (size_t i = 0; i < files.count; i++) {
		struct period period;
		struct stat status;

		if (period_of_file(files.items[i], &period))
			status.st_mtime = (time_t)(period.end / CLOCK_SECOND);
		else if (stat(files.items[i], &status) != 0)
			continue;
		if (!oldest || status.st_mtime < oldest)
			oldest = status.st_mtime;
	}
	report_drop_remarks(&unsaid);
	arena_release(&paths);
	return oldest;
}

static void settle_source(struct request *request)
{
	struct source_options *source = &request->graph.source;
	enum rendering rendering = request->output.rendering;
	bool shows_source = rendering == RENDER_SOURCE || rendering == RENDER_TERMINAL;

	if (source->shows_instructions && !shows_source)
		cli_usage_error("--asm goes with --annotate or --terminal: add one of them");
	if (source->is_in_page && rendering != RENDER_HTML)
		cli_usage_error("--source is for a page: add --html, or print it with --annotate");
	if (source->folders.count && !shows_source && !source->is_in_page)
		cli_usage_error(
			"--source-dir goes with --annotate, --terminal or --source: add one of them");
	source->symfs = request->read.perf.symfs;
	if (shows_source || source->is_in_page)
		source->recorded = oldest_input(request);
}

static void protect_input(const char *output, const char *input)
{
	bool is_stdin = strcmp(input, "-") == 0;
	struct stat from, to;

	if ((is_stdin ? fstat(STDIN_FILENO, &from) : stat(input, &from)) == 0 &&
	    S_ISREG(from.st_mode) && stat(output, &to) == 0 && from.st_dev == to.st_dev &&
	    from.st_ino == to.st_ino)
		cli_usage_error("--output would replace the input '%s'", is_stdin ? output : input);
}

/* No output holds all that its input did, even in the same format. */
static void protect_inputs(const struct request *request)
{
	struct time_range all = { 0 };
	struct cli_operands files;
	struct arena paths = { 0 };
	struct report unsaid = { 0 }; /* Loading will say it all again. */
	struct error error;

	if (!request->output.path)
		return;
	folders_expand(&files, &paths, request->files, &all, &unsaid, &error);
	for (size_t i = 0; i < files.count; i++)
		protect_input(request->output.path, files.items[i]);
	protect_input(request->output.path, request->graph.name_attributes);
	report_drop_remarks(&unsaid);
	arena_release(&paths);
}

struct request request_parse(int argc, char **argv)
{
	struct request request = { .graph = graph_options_default() };
	struct choice choice = { 0 };
	struct error error;

	request.graph.palette = NULL;
	parse(&request, &choice, argc, argv);
	if (!request.graph.palette)
		request.graph.palette = palette_find(request.read.perf.hot_cold ? "hotcold" :
										  "hot");
	if (choice.by && !parse_ranking(choice.by, &request.graph.by, &error))
		cli_usage_error("--by: %s", error.text);
	check(&request.graph);
	perf_options_check(&request.read.perf);
	/* With --factor, --countname names what the counts are only once they are scaled. */
	if (request.graph.factor == 1)
		request.read.choice.count_name = request.graph.count_name;
	request.graph.threads = request.read.threads;
	request.output = choose_output(choice, &request.graph);
	settle_source(&request);
	protect_inputs(&request);
	if (request.output.path && request.output.rendering == RENDER_SVG && !choice.format)
		check_name_of_svg(request.output.path);
	return request;
}

void request_release(struct request *request)
{
	graph_options_release(&request->graph);
	shape_release(&request->shape);
}

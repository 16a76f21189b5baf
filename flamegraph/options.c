#include "flamegraph/options.h"

#include "common/base/alloc.h"
#include "flamegraph/color/palette.h"
#include "flamegraph/number.h"

#define TREE_MIN_PERCENT 0.5

static const struct {
	const char *name;
	const char *stops[2];
} gradients[] = {
	{ "yellow", { "#eeeeee", "#eeeeb0" } },
	{ "blue", { "#eeeeee", "#e0e0ff" } },
	{ "green", { "#eef2ee", "#e0ffe0" } },
	{ "grey", { "#f8f8f8", "#e8e8e8" } },
};

const char *const truncation_names[] = { "", "right", "left", "smart" };

static const char *const dark_gradient[2] = { "#1b1d23", "#262932" };

bool graph_parse_background(const char *text, void *target, struct error *error)
{
	const char **stops = target;
	struct color flat;

	for (size_t i = 0; i < COUNT_OF(gradients); i++) {
		if (strcmp(text, gradients[i].name) == 0) {
			memcpy(stops, gradients[i].stops, sizeof(gradients[i].stops));
			return true;
		}
	}
	if (*text && !(*text == '#' && css_parse_color(span_of(text), &flat)))
		return error_set(error, "'%s' is not yellow, blue, green, grey or '#rrggbb'", text);
	stops[0] = stops[1] = *text ? text : NULL;
	return true;
}

struct graph_options graph_options_default(void)
{
	return (struct graph_options){
		.title = "",
		.subtitle = "",
		.notes = "",
		.name_type = "Function:",
		.name_attributes = "",
		.factor = 1,
		.width = 1200,
		.min_width = 0.1,
		.font_size = 12,
		.font_width = 0.59,
		.palette = palette_find("hot"),
	};
}

/* A count that --factor has scaled is no longer in the profile's unit. */
static void name_counts(struct graph_options *options, const char *unit)
{
	options->count_name = unit && options->factor == 1 ? unit : "samples";
	options->human |= number_scale(options->count_name).is_named;
}

struct graph_options graph_options_complete(const struct graph_options *given,
					    enum rendering rendering, const char *unit)
{
	struct graph_options options = *given;

	if (!options.count_name)
		name_counts(&options, unit);
	if (!*options.title)
		options.title = options.flamechart ? "Flame Chart" :
				options.inverted   ? "Icicle Graph" :
						     "Flame Graph";
	if (rendering == RENDER_TREE && !options.min_width_is_given) {
		options.min_width = options.top ? 0 : TREE_MIN_PERCENT;
		options.min_width_is_percent = true;
	}
	options.sort_by_width |= rendering == RENDER_TREE && !options.flamechart;
	if (!options.frame_height)
		options.frame_height = rendering == RENDER_HTML ? 18 : 16;
	if (options.truncation == TRUNCATE_USUAL)
		options.truncation = rendering == RENDER_HTML ? TRUNCATE_SMART : TRUNCATE_RIGHT;
	if (rendering == RENDER_HTML)
		return options; /* The page's theme has the rest. */
	if (!options.font_type)
		options.font_type = "Verdana";
	if (!*options.search_color.css)
		options.search_color = (struct color){ "rgb(230,0,230)" };
	if (!options.background[0] && options.dark)
		memcpy(options.background, dark_gradient, sizeof(dark_gradient));
	if (!options.background[0])
		graph_parse_background(options.palette->background, options.background,
				       &ERROR_INIT);
	return options;
}

void graph_options_release(struct graph_options *options)
{
	for (size_t i = 0; i < options->color_rules.count; i++)
		pattern_free(options->color_rules.items[i].pattern);
	free(options->color_rules.items);
	source_options_release(&options->source);
}

#include "flamegraph/color/painter.h"

#include <math.h>
#include <unistd.h>

#include "flamegraph/color/palette-map.h"
#include "flamegraph/color/palette.h"

#define PALETTE_FILE "palette.map"
#define PALEST_CHANGE 210 /* Of 255, so that the least change still differs from none. */

struct painter {
	const struct graph_options *options;
	struct palette_map chosen; /* The palette's colours so far. */
	struct palette_map fixed; /* The separators, and the names that a rule matches. */
	unsigned short random_state[3];
};

static bool apply_rules(struct painter *painter, struct span name, struct error *error)
{
	const struct color_rules *rules = &painter->options->color_rules;
	bool matched = false;

	for (size_t i = 0; i < rules->count && name.len && !matched; i++) {
		if (!pattern_match(rules->items[i].pattern, name, &matched, error))
			return false;
		if (matched)
			palette_map_put(&painter->fixed, name, rules->items[i].color);
	}
	return true;
}

struct painter *painter_new(const struct graph_options *options, const struct view *view,
			    struct error *error)
{
	struct painter *painter = alloc_zeroed(1, sizeof(*painter));
	bool ok = !options->consistent_palette ||
		  palette_map_load(&painter->chosen, PALETTE_FILE, error);

	painter->options = options;
	if (options->random && getentropy(painter->random_state, sizeof(painter->random_state)))
		ok = error_set(error, "--random: the system gives no random numbers");
	palette_map_put(&painter->fixed, SPAN("-"), (struct color){ "rgb(200,200,200)" });
	palette_map_put(&painter->fixed, SPAN("--"), (struct color){ "rgb(160,160,160)" });
	for (uint32_t name = 0; ok && name < view_locations(view); name++)
		ok = profile_location(view->profile, name)->function != name ||
		     apply_rules(painter, profile_spelling(view->profile, name), error);
	if (!ok)
		painter_free(painter);
	return ok ? painter : NULL;
}

void painter_free(struct painter *painter)
{
	if (!painter)
		return;
	palette_map_release(&painter->chosen);
	palette_map_release(&painter->fixed);
	free(painter);
}

bool painter_override(const struct painter *painter, struct span name, struct color *color)
{
	const struct color *fixed = palette_map_get(&painter->fixed, name);

	if (fixed)
		*color = *fixed;
	return fixed;
}

static struct shade shade_of(struct painter *painter, struct span name)
{
	if (painter->options->hash)
		return shade_hashed(name);
	if (!painter->options->random)
		return shade_scattered(name);
	return (struct shade){ erand48(painter->random_state), erand48(painter->random_state) };
}

struct color painter_color(struct painter *painter, struct span name)
{
	const struct graph_options *options = painter->options;
	const struct color *known = palette_map_get(&painter->chosen, name);
	struct color color;

	if (painter_override(painter, name, &color))
		return color;
	if (known)
		return *known;
	color = palette_color(options->palette, name, shade_of(painter, name));
	/* Without --cp, each box of a name gets a random colour of its own. */
	if (options->consistent_palette || !options->random)
		palette_map_put(&painter->chosen, name, color);
	return color;
}

struct color painter_change(const struct painter *painter, struct span name, double change,
			    double largest)
{
	uint8_t channels[3] = { 255, 255, 255 };
	bool red = (change > 0) != painter->options->negate;
	struct color color;

	if (painter_override(painter, name, &color))
		return color;
	if (change != 0) {
		double rest = largest > fabs(change) ? largest - fabs(change) : 0;

		channels[1] = channels[red ? 2 : 0] = (uint8_t)(PALEST_CHANGE * rest / largest);
	}
	return css_rgb(channels);
}

struct span painter_label(const struct painter *painter, struct span name)
{
	struct span bare = name;

	if (frame_strip_mark(&bare) != FRAME_OFF_CPU)
		return bare;
	if (!painter->options->palette->reads_off_cpu)
		return name;

	struct span inner = bare;

	return frame_strip_mark(&inner) == FRAME_OFF_CPU ? bare : inner;
}

bool painter_save(const struct painter *painter, struct error *error)
{
	return !painter->options->consistent_palette ||
	       palette_map_save(&painter->chosen, PALETTE_FILE, error);
}

#include "formats/shared/frame-memo.h"

#include "common/base/scan.h"

#define SURVEY_LINES 8192 /* About twice what a usual chunk holds. */
#define LONGEST_REPEAT ((size_t)64 << 10) /* Bounds the comparison for one repeat. */
#define ADDRESS_END 19 /* In perf's lines and SystemTap's, an address has ended by this column. */
#define SIGHTING_BITS 11
#define NOT_LOOKED_UP (UINT32_MAX - 1)

/* The lines that the scout has been through. One that repeats no other is an original. */
struct survey {
	size_t lines_before, lines, originals;
	uint16_t sightings[1 << SIGHTING_BITS]; /* By a guess: the last line with it, plus one. */
	uint32_t starts[SURVEY_LINES + 1];
	uint16_t original_of[SURVEY_LINES];

	/* By original. */
	struct fingerprint keys[SURVEY_LINES]; /* Zero for a line that is not to be looked up. */
	uint32_t frames[SURVEY_LINES][2];
};

void frame_memo_begin(struct frame_memo *memo, struct lines *lines)
{
	if (!memo->survey)
		memo->survey = alloc_aligned(sizeof(*memo->survey));
	memo->survey->lines_before = memo->survey->lines = 0;
	memo->lines = lines;
}

/* A hash of where frames differ most: the end of an address, and an offset at the line's
 * end. A collision costs only a prediction. */
static size_t guess_of(struct span line)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;
	uint64_t address = 0, offset = 0;

	if (line.len >= sizeof(offset)) {
		size_t last = line.len - sizeof(offset);

		memcpy(&address, line.ptr + lesser(last, ADDRESS_END - sizeof(address)),
		       sizeof(address));
		memcpy(&offset, line.ptr + last, sizeof(offset));
	} else if (line.len) {
		offset = (unsigned char)line.ptr[line.len - 1];
	}
	return (((address + line.len) * odd + offset) * odd) >> (64 - SIGHTING_BITS);
}

/* Adds the lines that repeat those from line `from` on, and returns whether there were any. */
static bool add_repeats(struct survey *survey, struct span text, size_t from)
{
	size_t to = survey->lines, first = to;
	uint32_t source = survey->starts[from], distance = survey->starts[to] - source;
	struct span ahead = span_from(text, survey->starts[to]);

	ahead.len = lesser(ahead.len, LONGEST_REPEAT);
	for (size_t end = source + scan_shared(span_from(text, source), ahead);
	     to < SURVEY_LINES && survey->starts[from + 1] <= end; from++, to++) {
		survey->original_of[to] = survey->original_of[from];
		survey->starts[to + 1] = survey->starts[from + 1] + distance;
	}
	survey->lines = to;
	return to > first;
}

static void add_original(struct frame_memo *memo, struct span line)
{
	struct survey *survey = memo->survey;
	size_t original = survey->originals++;
	struct span part = memo->decisive_part ? memo->decisive_part(line_tidy(line)) :
						 line_tidy(line);
	struct fingerprint key = { 0 };

	if (part.len) {
		key = fingerprint_of(part);
		memo_prefetch(&memo->known, key);
	}
	survey->keys[original] = key;
	survey->frames[original][0] = survey->frames[original][1] = NOT_LOOKED_UP;
	survey->original_of[survey->lines] = (uint16_t)original;
	survey->starts[survey->lines + 1] = survey->starts[survey->lines] + (uint32_t)line.len + 1;
	survey->lines++;
}

/* Surveys the lines from the parser's next one on. */
static void scout(struct frame_memo *memo)
{
	struct survey *survey = memo->survey;
	struct span text = memo->lines->text;

	survey->lines_before = memo->lines->number;
	survey->lines = survey->originals = 0;
	survey->starts[0] = (uint32_t)memo->lines->start;
	memset(survey->sightings, 0, sizeof(survey->sightings));
	while (survey->lines < SURVEY_LINES && survey->starts[survey->lines] < text.len) {
		struct span rest = span_from(text, survey->starts[survey->lines]);
		struct span line = span_before(rest, span_find(rest, '\n'));
		uint16_t *sighting = &survey->sightings[guess_of(line)];
		size_t seen = *sighting;

		*sighting = (uint16_t)(survey->lines + 1);
		if (!seen || !add_repeats(survey, text, seen - 1))
			add_original(memo, line);
	}
}

static bool look_up(struct frame_memo *memo, size_t original, bool variant)
{
	struct survey *survey = memo->survey;
	struct fingerprint key = survey->keys[original];

	/* Where few lines repeat, the entry has left the cache again. */
	if (original + 2 < survey->originals)
		memo_prefetch(&memo->known, survey->keys[original + 2]);
	key.low ^= variant; /* That leaves it where the memo was fetched. */
	memo->missed = key;
	return key.high && memo_get(&memo->known, key, &survey->frames[original][variant]);
}

/* Returns false if it stopped at a line that is not known, and true at the survey's end. */
static bool take_surveyed(struct frame_memo *memo, bool variant, struct path *path)
{
	struct survey *survey = memo->survey;
	size_t first = memo->lines->number - survey->lines_before, line = first;

	ARRAY_RESERVE(path->frames, path->capacity, path->depth + survey->lines - first);
	for (uint32_t *next = path->frames + path->depth; line < survey->lines; line++) {
		size_t original = survey->original_of[line];

		if (survey->frames[original][variant] == NOT_LOOKED_UP &&
		    !look_up(memo, original, variant))
			break;
		*next++ = survey->frames[original][variant];
	}
	path->depth += line - first;
	if (line > first)
		lines_pass(memo->lines, line - first, survey->starts[line - 1],
			   survey->starts[line]);
	return line == survey->lines;
}

size_t frame_memo_take(struct frame_memo *memo, bool variant, struct path *path)
{
	const struct lines *lines = memo->lines;
	size_t before = lines->number;

	while (lines->start < lines->text.len) {
		if (lines->number >= memo->survey->lines_before + memo->survey->lines)
			scout(memo);
		if (!take_surveyed(memo, variant, path))
			break;
	}
	return lines->number - before;
}

void frame_memo_release(struct frame_memo *memo)
{
	memo_release(&memo->known);
	free(memo->survey);
}

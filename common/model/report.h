/* report.h - what reading has to tell, as data. The command decides what of it to say.
 * It starts zeroed, and belongs to one thread at a time. */
#ifndef COMMON_MODEL_REPORT_H
#define COMMON_MODEL_REPORT_H

#include "common/base/buffer.h"
#include "common/io/chunks.h"
#include "common/tables/intern.h"

enum remark_topic {
	REMARK_GENERAL,
	REMARK_ON_NAMES, /* Why the program's frames have none. */
	REMARK_ON_OPTIONS, /* Of use only to one who can read the capture again, in another way. */
};

struct remark {
	enum remark_topic topic;
	const char *option_hint; /* Follows the text, in a command with the readers' options. */
	const char *binary; /* The path of the one that it is about, or NULL. */
	char *text;
};

struct report {
	struct skip skips[SKIP_REASONS];
	struct {
		const char *tracer, *cure; /* NULL if nothing was lost. */
		uint64_t events; /* 0 if the input does not say how many. */
	} lost;
	struct {
		double share; /* Of the frames, by weight. */
		const char *cure;
	} unnamed;
	LIST_OF(struct remark) remarks; /* What only one format has to say. */
	bool damaged; /* The profile is what could be saved: write it, and still exit 1. */
	bool refused; /* The failure is that the input holds no stack that we can read. */
};

/* Gives a remark its text, and adds it unless it was made before. Only the hint is not copied. */
PRINTF_LIKE(3)
void report_add(struct report *report, struct remark remark, const char *format, ...);

#define report_remark_on(report, on, hint, ...) \
	report_add(report, (struct remark){ .topic = (on), .option_hint = (hint) }, __VA_ARGS__)
#define report_remark(report, ...) report_remark_on(report, REMARK_GENERAL, "", __VA_ARGS__)
#define report_damage(report, ...) ((report)->damaged = true, report_remark(report, __VA_ARGS__))

/* Adds `'a', 'b' and more` in the order of their bytes, and returns the list. Uses the names up. */
const char *report_list(struct buffer *list, struct intern *names);

/* Words all of it on stderr, and frees the remarks. */
void report_print(struct report *report);

void report_drop_remarks(struct report *report);

#endif

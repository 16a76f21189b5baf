/* events.h - which of a chunk's events count, for what metric, and with what weight. */
#ifndef FORMATS_JFR_EVENTS_H
#define FORMATS_JFR_EVENTS_H

#include "formats/jfr/allocations.h"
#include "formats/jfr/settings.h"

/* The first that a recording has is its default. */
enum jfr_metric {
	JFR_CPU,
	JFR_CPU_TIME,
	JFR_WALL,
	JFR_ALLOC,
	JFR_LOCK,
	JFR_PARK,
	JFR_OFF_CPU,
	JFR_LIVE,
	JFR_NATIVE_MEMORY,
	JFR_NATIVE_LOCK,
	JFR_METRICS,
};

extern const struct jfr_metric_name {
	const char *name, *unit;
} jfr_metric_names[JFR_METRICS];

/* A kind of event that came as fast as its throttle allows, so that the JVM left some out. */
struct jfr_throttled {
	const char *name; /* NULL if there is none. */
	double per_second;
};

struct jfr_events {
	struct jfr_throttled throttled;
	bool lost; /* The recorder says that it dropped some. */
	bool by_jdk; /* Its samples are only of threads that run Java or native code. */
	const struct jfr_type *states; /* Of threads. */
	struct jfr_chunk *chunk;

	/* Private. */
	const struct jfr_event_kind **kinds; /* By the type's index. */
	struct jfr_event_type {
		uint64_t id;
		const struct jfr_type *type;
		const struct jfr_event_kind *kind; /* NULL for events that we do not read. */
	} latest; /* Events of one type come in runs. */
	const struct jfr_type *classes;
	unsigned char *state_metrics, *class_metrics; /* By index; 0 until worked out. */
	bool has_tlabs, has_settings;
	struct jfr_settings settings;
	struct jfr_allocations allocations;
	struct jfr_rate {
		double allowed; /* In a second; 0 for any number. */
		uint64_t peak;
	} * rates; /* By kind. */
	struct dict seconds; /* How many events of a kind ended in each. */
	struct buffer text;
};

/* Goes over the chunk once, to index its pools and learn how it was recorded. */
void jfr_events_open(struct jfr_events *events, struct jfr_chunk *chunk);
void jfr_events_close(struct jfr_events *events);

/* Call it next, for each chunk in turn. One without settings takes the latest; any other's become
 * the latest. */
void jfr_events_pass_settings(struct jfr_events *events, struct jfr_settings *latest);

/* From then on: the nanoseconds that one of a metric's samples stands for, or 0. */
uint64_t jfr_events_interval(const struct jfr_events *events, enum jfr_metric metric);

struct jfr_sample {
	struct span event; /* All its bytes. */
	struct jfr_record record;
	unsigned metrics; /* A bit for each. */
	uint64_t weight;
	uint64_t length; /* In nanoseconds, or 0 for a moment. */
};

/* Takes the next event that counts. False at the end, or once the chunk has a fault. */
bool jfr_events_next(struct jfr_events *events, struct cursor *cursor, struct jfr_sample *sample);

#endif

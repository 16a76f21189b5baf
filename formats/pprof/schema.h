/* schema.h - the numbers of the fields in pprof's profile.proto. A text is given as an index into
 * the table of strings. Each list ends in the length of an array that has room for those above. */
#ifndef FORMATS_PPROF_SCHEMA_H
#define FORMATS_PPROF_SCHEMA_H

enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE,
	PPROF_MAPPING,
	PPROF_LOCATION,
	PPROF_FUNCTION,
	PPROF_STRING,
	PPROF_DROP_FRAMES,
	PPROF_KEEP_FRAMES,
	PPROF_TIME,
	PPROF_DURATION,
	PPROF_PERIOD_TYPE,
	PPROF_PERIOD,
	PPROF_DEFAULT_TYPE = 14,
	PPROF_FIELDS,
};

enum { TYPE_NAME = 1, TYPE_UNIT, TYPE_FIELDS };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_UNIT, LABEL_FIELDS };

/* The first field of each of the next three. */
enum { PPROF_ID = 1 };

enum {
	MAPPING_START = 2,
	MAPPING_LIMIT,
	MAPPING_OFFSET,
	MAPPING_FILE,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS, /* Then whether it has files, lines and inlined calls. */
	MAPPING_FIELDS = MAPPING_HAS_FUNCTIONS + 4,
};
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE, LOCATION_IS_FOLDED, LOCATION_FIELDS };
enum {
	FUNCTION_NAME = 2,
	FUNCTION_SYSTEM_NAME,
	FUNCTION_FILE,
	FUNCTION_FIRST_LINE,
	FUNCTION_FIELDS
};
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_COLUMN, LINE_FIELDS };

/* pprof's values are whole. We write fractions of a count as so many parts, in a unit such as
 * `count/1000`. */
#define PPROF_MOST_PARTS 1000000000

/* A sample's time since 1970, as other profilers label it too, and for how long it lasts. */
#define PPROF_TIME_LABEL "timestamp_ns"
#define PPROF_LENGTH_LABEL "duration_ns"

/* `pprof -diff_base` negates the samples of the base, and gives them this label. */
#define PPROF_BASE_LABEL "pprof::base"

#endif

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
	PPROF_PERIOD_TYPE = 11,
	PPROF_DEFAULT_TYPE = 14,
	PPROF_FIELDS,
};

enum { TYPE_NAME = 1, TYPE_UNIT, TYPE_FIELDS };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_FIELDS };

/* The first field of each of the next three. */
enum { PPROF_ID = 1 };

enum { MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS, MAPPING_FIELDS };
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE, LOCATION_FIELDS };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_FIELDS };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_FIELDS };

/* `pprof -diff_base` negates the samples of the base, and gives them this label. */
#define PPROF_BASE_LABEL "pprof::base"

#endif

/* settings.h - which of the flight recorder's events serve each mode. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_SETTINGS_H
#define RECORD_SOURCES_RUNTIMES_JAVA_SETTINGS_H

#include "record/request/request.h"

/* The time between two samples. The recorder takes only whole milliseconds. */
unsigned jfr_period_ms(const struct record_options *options);

/* Adds the text of a .jfc file. */
void jfr_add_settings(const struct record_options *options, struct buffer *out);

#endif

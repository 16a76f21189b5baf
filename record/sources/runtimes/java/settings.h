/* settings.h - which of the flight recorder's events serve each mode. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_SETTINGS_H
#define RECORD_SOURCES_RUNTIMES_JAVA_SETTINGS_H

#include "record/request/request.h"

/* Samples a second, and the time between two as nearly as the recorder can keep to that. */
unsigned jfr_frequency(const struct record_options *options);
unsigned jfr_period_ms(const struct record_options *options);

/* Adds the text of a .jfc file. */
void jfr_add_settings(const struct record_options *options, struct buffer *out);

#endif

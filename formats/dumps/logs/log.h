/* log.h - undoes what a log does to the lines of a dump: it escapes them, and quotes them in its
 * records. */
#ifndef FORMATS_DUMPS_LOGS_LOG_H
#define FORMATS_DUMPS_LOGS_LOG_H

#include "common/base/buffer.h"

/* Undoes syslog's `#011` and its kin, and the no-break spaces of a web page. The result may be
 * several lines, and may lie in `plain`. */
struct span log_unescape(struct span line, struct buffer *plain);

/* Takes off a record, in JSON or as key="value", the next of its strings that holds lines. */
bool log_take_message(struct span *record, struct buffer *message);

#endif

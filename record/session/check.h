/* check.h - the report of --check. */
#ifndef RECORD_SESSION_CHECK_H
#define RECORD_SESSION_CHECK_H

#include "common/base/buffer.h"

/* Changes nothing on the machine. Returns whether any mode can be recorded. */
bool check_report(struct buffer *out);

#endif

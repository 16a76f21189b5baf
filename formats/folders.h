/* folders.h - the files that operands stand for, where some may be folders. */
#ifndef FORMATS_FOLDERS_H
#define FORMATS_FOLDERS_H

#include "common/model/shaping/time-range.h"

/* The list and its paths are put in `memory`. A folder stands for its files in the order of their
 * names, but for hidden ones; or, if it holds periods (period.h), for those alone. Where all are
 * periods, their names settle the range, and those outside it are left out. */
bool folders_expand(struct cli_operands *files, struct arena *memory, struct cli_operands operands,
		    struct time_range *range, struct report *report, struct error *error);

#endif

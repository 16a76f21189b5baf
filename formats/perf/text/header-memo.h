/* header-memo.h - spares most headers their parsing. They differ only in their digits, and no
 * column is told from another by the value of a digit. So the first of each shape is parsed, and
 * shows where the others have their numbers. A zeroed memo is empty. It belongs to one thread. */
#ifndef FORMATS_PERF_TEXT_HEADER_MEMO_H
#define FORMATS_PERF_TEXT_HEADER_MEMO_H

#include "common/tables/dict.h"
#include "formats/perf/text/header.h"

struct header_memo {
	struct dict shapes;
};

/* As header_parse(). The columns must be the same in every call. */
struct header header_memo_parse(struct header_memo *memo, struct span line, unsigned columns);

void header_memo_release(struct header_memo *memo);

#endif

/* ledger.h - where a mode puts the stacks that it has weighed. */
#ifndef FORMATS_PERF_MODES_LEDGER_H
#define FORMATS_PERF_MODES_LEDGER_H

#include "common/base/limits.h"
#include "common/model/tally.h"
#include "formats/perf/advice.h"

struct ledger {
	const struct perf_options *options;
	struct profile *profile;
	struct tally *tally;
	uint32_t metric;
	struct findings *findings;
};

/* Two stacks that were joined may be too deep, and then lose their top. */
static inline void ledger_add(const struct ledger *ledger, struct path path, struct sample sample)
{
	path.depth = lesser(path.depth, LIMIT_DEPTH);
	if (sample.weight && !tally_add_sample(ledger->tally, &path, ledger->metric, sample))
		abort();
}

#endif

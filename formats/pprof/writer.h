/* writer.h - writes a profile as pprof's profile.proto, with every metric and place that it has.
 * The bytes depend only on what the profile holds, not on the order in which that was added. */
#ifndef FORMATS_PPROF_WRITER_H
#define FORMATS_PPROF_WRITER_H

#include "common/io/output.h"
#include "common/model/profile.h"

/* Gzips it, as pprof does, unless the file's name ends in .pb. */
bool pprof_write(struct output *out, struct profile *profile, unsigned threads,
		 struct error *error);

#endif

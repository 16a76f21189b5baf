/* writer.h - writes a profile as pprof's profile.proto, with every metric, place and label
 * that it has, and with times if its facts ask for those. The bytes depend only on what the profile
 * holds, not on the order in which that was added. */
#ifndef FORMATS_PPROF_WRITER_H
#define FORMATS_PPROF_WRITER_H

#include "common/io/output.h"
#include "common/model/view/view.h"

/* Gzips it, as pprof does, unless the file's name ends in .pb. */
bool pprof_write(struct output *out, struct view *view, unsigned threads, struct error *error);

#endif

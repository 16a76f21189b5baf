/* reader.h - reads folded files into a profile, on all cores.
 * Lines with no count are noted in the reading, for reading_report(). */
#ifndef FORMATS_FOLDED_READER_H
#define FORMATS_FOLDED_READER_H

#include "common/model/profile.h"
#include "formats/reading.h"

/* Reads all the files, seals the profile and checks its totals. The profile is differential if
 * every line with a count has two, so that a frame named `worker 7` is safe. */
bool folded_read(struct profile *profile, struct reading *reading, struct cli_operands files,
		 struct error *error);

enum folded_side { FOLDED_BEFORE, FOLDED_AFTER };

/* Adds one file's counts to one side of a differential profile, which stays unsealed.
 * *stacks becomes the number of lines that had a count. */
bool folded_read_side(struct profile *profile, struct reading *reading, const char *path,
		      enum folded_side side, uint64_t *stacks, struct error *error);

#endif

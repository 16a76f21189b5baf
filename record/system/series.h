/* series.h - the folder of --repeat, with a file run-N.folded for each recording.
 * It never mixes two series, and shows no run that failed or was cut short. */
#ifndef RECORD_SYSTEM_SERIES_H
#define RECORD_SYSTEM_SERIES_H

#include "common/base/buffer.h"

enum { SERIES_DRAFT = 0 }; /* The number of a hidden file, for the run that is being made. */

/* And any above it. */
bool series_make_folder(const char *path, struct error *error);

/* Makes the folder. The runs of an earlier series go at once, so that they cannot
 * be taken for this one's if it fails. */
bool series_begin(const char *folder, struct error *error);

/* Fills an empty buffer, and returns its text. */
const char *series_path(struct buffer *path, const char *folder, unsigned number);

/* Gives the draft its number. */
bool series_keep(const char *folder, const char *draft, unsigned number, struct error *error);

#endif

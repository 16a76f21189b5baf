/* archive.h - the folder of --every, with a file for each period. One recorder has it at a time,
 * and touches no file there that is not named as a period (period.h). */
#ifndef RECORD_CUTTERS_ARCHIVE_H
#define RECORD_CUTTERS_ARCHIVE_H

#include "common/io/files/period.h"
#include "record/request/request.h"

struct archive {
	const char *folder;
	struct retention retention;
	int lock;
	bool was_pruned;
};

/* Makes the folder if need be. From now on, all that this process creates is private; in a folder
 * that is set-group-ID, the group may read too. Close it even after a failure. */
bool archive_open(struct archive *archive, const char *folder, const char *mode,
		  struct retention retention, struct error *error);
void archive_close(struct archive *archive);

/* Deletes what is past the retention, even if the view cannot be written. */
bool archive_add(struct archive *archive, struct period period, struct view *view,
		 struct error *error);

#endif

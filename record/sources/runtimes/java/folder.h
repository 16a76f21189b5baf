/* folder.h - the folder in a JVM's /tmp where it finds its settings and leaves its recording.
 * The caller has assumed that JVM's user, to whom the folder and all in it belong. */
#ifndef RECORD_SOURCES_RUNTIMES_JAVA_FOLDER_H
#define RECORD_SOURCES_RUNTIMES_JAVA_FOLDER_H

#include "common/base/error.h"
#include "common/base/span.h"

#define JFR_SETTINGS "settings.jfc"

bool jfr_folder_make(int tmp, const char *name, struct span settings, struct error *error);

/* Removes it, after adding its recordings to `capture`, unless that is -1. */
bool jfr_folder_collect(int tmp, const char *name, int capture, struct error *error);

#endif

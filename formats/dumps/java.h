/* java.h - what the JDK's dumps in text and in JSON have in common. */
#ifndef FORMATS_DUMPS_JAVA_H
#define FORMATS_DUMPS_JAVA_H

#include "formats/dumps/dump.h"

/* Adds `java.base/java.lang.Thread.run(Thread.java:840)` or its kin. False if it is none. */
bool java_add_frame(struct dump *dump, struct span text, struct buffer *scratch);

/* Takes the dump's time from `2024-05-01 12:00:00` or `2024-05-01T12:00:00.25Z`, if it is one. */
void java_note_time(struct dump *dump, struct span text);

#endif

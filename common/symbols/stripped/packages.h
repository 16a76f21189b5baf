/* packages.h - which of the system's packages has the symbols that were stripped from a file. */
#ifndef COMMON_SYMBOLS_STRIPPED_PACKAGES_H
#define COMMON_SYMBOLS_STRIPPED_PACKAGES_H

#include "common/base/buffer.h"

/* Adds its name. Fails for a file of no package, and on a system without dpkg. */
bool packages_add_debug_name(struct buffer *name, const char *path);

#endif

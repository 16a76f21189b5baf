/* version.h - the release number. The Makefile reads it from here too. */
#ifndef COMMON_BASE_VERSION_H
#define COMMON_BASE_VERSION_H

#define FLAMEKIT_VERSION "1.2.0"

#endif

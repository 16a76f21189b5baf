/* options.h - reads and checks the command line. */
#ifndef RECORD_OPTIONS_H
#define RECORD_OPTIONS_H

#include "record/request/request.h"

/* Exits by itself on a usage error. */
struct record_options record_options_read(int argc, char **argv);

void record_options_release(struct record_options *options);

#endif

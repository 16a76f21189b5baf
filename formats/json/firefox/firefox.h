/* firefox.h - the JSON of the Firefox Profiler, which samply writes too. */
#ifndef FORMATS_JSON_FIREFOX_FIREFOX_H
#define FORMATS_JSON_FIREFOX_FIREFOX_H

#include "formats/shared/reading.h"

bool firefox_read(struct load *load, struct input *in, struct error *error);

#endif

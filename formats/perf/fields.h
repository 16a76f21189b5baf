/* fields.h - the fields in a tracepoint's text, written `name=value` or `name: value`. */
#ifndef FORMATS_PERF_FIELDS_H
#define FORMATS_PERF_FIELDS_H

#include "common/base/error.h"
#include "common/model/weight.h"

/* The value runs to the next blank or comma. */
bool fields_find(struct span text, struct span name, struct span *value);

/* A formula is `A`, a product `A*B`, or several of those with commas between, of which the first
 * whose fields the text has is used. A field named `order` stands for 2^order pages, in bytes. */
bool fields_check(const char *formula, struct error *error);

/* Fails if the text has no such fields, or none whose value is a number of 0 or more. */
bool fields_weigh(const char *formula, struct span text, weight_t *weight);

#endif

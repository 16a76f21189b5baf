/* stap-array.h - reads what SystemTap prints at its exit for an array that the script has written
 * but never read. A newline within a key may be a real one or `\n`:
 *
 *	hits["shop",812,"sell+0x1c [shop]\nmain+0x23 [shop]"]=0x1f
 *	waits["nap+0x8 [shop]\nmain+0x33 [shop]"] @count=2 @min=3 @max=9 @sum=12 @avg=6 */
#ifndef FORMATS_BLOCKS_STAP_ARRAY_H
#define FORMATS_BLOCKS_STAP_ARRAY_H

#include "formats/shared/reading.h"

/* The name of the first array in a file's first bytes that has a stack in a key; else empty. */
struct span stap_array_in(struct span head);

/* Folds that array. */
bool stap_array_read(struct load *load, struct input *in, struct error *error);

#endif

/* side.h - what an operand stands for: one run, or a folder with a file for each. */
#ifndef DIFFFOLDED_SIDE_H
#define DIFFFOLDED_SIDE_H

#include "common/cli/cli.h"

enum side { BEFORE, AFTER, SIDES };

/* Fills an empty list with the paths of the runs, in the order of their names. Hidden files are
 * left out, and a folder with no others is an error. */
bool side_list(struct cli_operands *files, const char *operand, struct error *error);
void side_release(struct cli_operands *files);

#endif

/* help.h - answers --help and --version on stdout, and exits. */
#ifndef COMMON_CLI_HELP_H
#define COMMON_CLI_HELP_H

#include "common/cli/cli.h"

_Noreturn void help_exit(const struct cli_command *command, bool explains_all);
_Noreturn void help_exit_with_version(void);

#endif

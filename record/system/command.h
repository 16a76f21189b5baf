/* command.h - argument vectors: built, shown and run, with no shell. A zeroed command is empty. */
#ifndef RECORD_SYSTEM_COMMAND_H
#define RECORD_SYSTEM_COMMAND_H

#include "common/base/buffer.h"

struct command_line {
	const char **argv; /* Copies, followed by NULL. */
	size_t count, capacity;
};

#define command_add(command, ...) \
	command_add_all(command, (const char *const[]){ __VA_ARGS__, NULL })
void command_add_all(struct command_line *command, const char *const words[]);
PRINTF_LIKE(2) void command_printf(struct command_line *command, const char *format, ...);

/* Adds the words to the last line of `out`, quoted so that a shell would read them back. */
void command_show(const char *const words[], struct buffer *out);

/* Runs a command with no input, and replaces `said` with its output and its complaints.
 * Returns its exit status, or -1 if it cannot start. */
int command_run(const char *const argv[], struct buffer *said);

/* The program that a name stands for, as PATH has it; NULL if there is none. Free it. */
char *command_find(const char *name);

void command_release(struct command_line *command);

#endif

/* command.h - argument vectors: built, shown and run, with no shell. A zeroed command is empty. */
#ifndef RECORD_SYSTEM_COMMAND_H
#define RECORD_SYSTEM_COMMAND_H

#include "common/base/buffer.h"

struct command_line {
	const char **argv; /* Copies, followed by NULL. */
	size_t count, capacity;
};

/* What a finished command left. A zeroed result is ready for use. */
struct command_result {
	struct buffer out, log;
	int status;
};

#define command_add(command, ...) \
	command_add_all(command, (const char *const[]){ __VA_ARGS__, NULL })
void command_add_all(struct command_line *command, const char *const words[]);
PRINTF_LIKE(2) void command_printf(struct command_line *command, const char *format, ...);

/* Adds the words to the last line of `out`, quoted so that a shell would read them back. */
void command_show(const char *const words[], struct buffer *out);

/* Runs a command to its end, with no input. Fails only if it cannot start. */
bool command_run(const char *const argv[], struct command_result *result, struct error *error);

/* The program that a name stands for, as PATH has it; NULL if there is none. Free it. */
char *command_find(const char *name);

void command_release(struct command_line *command);
void command_result_release(struct command_result *result);

#endif

#include "record/system/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/process.h"
#include "record/system/file.h"

static void take_word(struct command_line *command, char *word)
{
	ARRAY_RESERVE(command->argv, command->capacity, command->count + 2);
	command->argv[command->count++] = word;
	command->argv[command->count] = NULL;
}

void command_add_all(struct command_line *command, const char *const words[])
{
	for (; *words; words++)
		take_word(command, alloc_string(span_of(*words)));
}

void command_printf(struct command_line *command, const char *format, ...)
{
	va_list arguments;
	char *word;

	va_start(arguments, format);
	if (vasprintf(&word, format, arguments) < 0)
		alloc_failed();
	va_end(arguments);
	take_word(command, word);
}

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool is_plain(char c)
{
	return is_word(c) || strchr("%+,-./:=@", c);
}

static void show_word(struct span word, struct buffer *out)
{
	if (span_all(word, is_plain)) {
		buffer_add(out, word);
		return;
	}
	buffer_add_byte(out, '\'');
	for (size_t i = 0; i < word.len; i++) {
		if (word.ptr[i] == '\'')
			buffer_add_string(out, "'\\''");
		else
			buffer_add_byte(out, word.ptr[i]);
	}
	buffer_add_byte(out, '\'');
}

void command_show(const char *const words[], struct buffer *out)
{
	for (size_t i = 0; words[i]; i++) {
		if (out->len && out->ptr[out->len - 1] != '\n')
			buffer_add_byte(out, ' ');
		show_word(span_of(words[i]), out);
	}
}

int command_run(const char *const argv[], struct buffer *said)
{
	int in = file_in_memory(SPAN("")), out = file_in_memory(SPAN("")), status = -1;
	pid_t pid;

	if (process_start(&pid, argv, (struct process_setup){ .in = in, .out = out, .err = out },
			  &ERROR_INIT))
		status = process_wait(pid);
	file_read_back(out, said);
	close(in);
	close(out);
	return status;
}

char *command_find(const char *name)
{
	const char *search = getenv("PATH");

	if (strchr(name, '/'))
		return is_program(name) ? alloc_string(span_of(name)) : NULL;
	for (struct span rest = span_of(search ? search : "/bin:/usr/bin"); rest.len;) {
		struct span folder = span_split(&rest, ':');
		const char *path = PATH_OF("%.*s%s%s", SPAN_ARG(folder), folder.len ? "/" : "./",
					   name);

		if (is_program(path))
			return alloc_string(span_of(path));
	}
	return NULL;
}

void command_release(struct command_line *command)
{
	for (size_t i = 0; i < command->count; i++)
		free((char *)command->argv[i]);
	free(command->argv);
	*command = (struct command_line){ 0 };
}

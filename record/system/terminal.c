#include "record/system/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/files/temporary.h"
#include "record/system/file.h"

bool terminal_is_watching(void)
{
	return isatty(STDERR_FILENO);
}

void terminal_progress(const char *format, ...)
{
	char text[128];
	va_list arguments;

	if (!terminal_is_watching())
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	/* The cursor goes back to the start, so that the command's own output replaces the line. */
	fprintf(stderr, "\r%s\033[K\r", text);
}

void terminal_clear(void)
{
	terminal_progress("%s", "");
}

int terminal_lend(pid_t group, pid_t command)
{
	struct stat out;
	int terminal;

	if (fstat(STDOUT_FILENO, &out) != 0 || !(S_ISFIFO(out.st_mode) || S_ISSOCK(out.st_mode)))
		return -1;
	terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
	if (terminal < 0 || tcgetpgrp(terminal) != getpgrp()) {
		file_close(&terminal);
		return -1;
	}
	/* We go on writing to the terminal, and will take it back, from the background. */
	signal(SIGTTOU, SIG_IGN);
	if (command)
		setpgid(command, group);
	tcsetpgrp(terminal, group);
	return terminal;
}

void terminal_take_back(int terminal)
{
	if (terminal < 0)
		return;
	tcsetpgrp(terminal, getpgrp());
	kill(0, SIGCONT); /* A pager in our pipeline may have stopped at the terminal. */
	close(terminal);
}

static struct {
	int file, originals[STDERR_FILENO + 1];
} held = { .file = -1 };

bool terminal_hold_output(struct error *error)
{
	if ((held.file = temporary_open(error)) < 0)
		return false;

	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	fcntl(held.file, F_SETFL, O_APPEND);
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		held.originals[fd] = isatty(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) :
						  -1;
		if (held.originals[fd] >= 0)
			dup2(fd == STDIN_FILENO ? nothing : held.file, fd);
	}
	file_close(&nothing);
	return true;
}

void terminal_release_output(void)
{
	struct output screen = { .fd = -1 };
	char bytes[4096];
	ssize_t count;

	if (held.file < 0)
		return;
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		if (held.originals[fd] >= 0)
			screen.fd = dup2(held.originals[fd], fd);
		file_close(&held.originals[fd]);
	}
	for (off_t at = 0; (count = pread(held.file, bytes, sizeof(bytes), at)) > 0; at += count)
		output_add(&screen, (struct span){ bytes, (size_t)count });
	output_flush(&screen);
	output_release(&screen);
	file_close(&held.file);
}

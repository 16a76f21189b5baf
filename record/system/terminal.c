#include "record/system/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

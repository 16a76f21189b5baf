#include "record/system/repeated-input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/files/temporary.h"
#include "common/io/process.h"
#include "record/system/file.h"

enum { PIPE_SIZE = 65536, FIRST_PIECE = 4096 };

bool repeated_input_open(struct repeated_input *input, struct error *error)
{
	struct stat status;

	*input = (struct repeated_input){ lseek(STDIN_FILENO, 0, SEEK_CUR), -1, -1, 0 };
	if (fstat(STDIN_FILENO, &status) != 0 ||
	    (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)))
		return true;
	input->stream = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	input->saved = temporary_open(error);
	return input->saved >= 0;
}

void repeated_input_close(struct repeated_input *input)
{
	file_close(&input->stream);
	file_close(&input->saved);
}

static bool await(int fd, short event)
{
	struct pollfd wait = { .fd = fd, .events = event };

	return poll(&wait, 1, -1) == 1 && !(wait.revents & POLLERR);
}

/* Copies what the stream holds next to the pipe, without taking it. */
static ssize_t offer(int stream, int pipe, char *piece, size_t most)
{
	ssize_t count = recv(stream, piece, most, MSG_PEEK);

	if (count < 0 && errno == ENOTSOCK)
		return tee(stream, pipe, most, 0);
	return count > 0 ? write(pipe, piece, (size_t)count) : count;
}

/* The run's end must not come between taking a piece and saving it. */
static bool save(const struct repeated_input *input, char *piece, size_t size, struct error *error)
{
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);

	ssize_t count = read(input->stream, piece, size);

	if (count > 0 && !temporary_add(input->saved, (struct span){ piece, (size_t)count }, error))
		return false;
	sigprocmask(SIG_SETMASK, &before, NULL);
	return true;
}

static bool feed(const struct repeated_input *input, int pipe, struct error *error)
{
	static char piece[PIPE_SIZE];
	off_t sent = 0;
	ssize_t count;

	while (sendfile(pipe, input->saved, &sent, PIPE_SIZE) > 0)
		;
	/* The smallest pipe has room again only once the command has read from it. */
	if (!sent)
		fcntl(pipe, F_SETPIPE_SZ, FIRST_PIECE);
	for (size_t most = FIRST_PIECE;
	     await(input->stream, POLLIN) &&
	     (count = offer(input->stream, pipe, piece, most)) > 0 && await(pipe, POLLOUT);
	     most = PIPE_SIZE) {
		if (!save(input, piece, (size_t)count, error))
			return false;
		fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE);
	}
	return true;
}

bool repeated_input_begin(struct repeated_input *input, struct error *error)
{
	int ends[2];

	if (input->stream < 0) {
		lseek(STDIN_FILENO, input->start, SEEK_SET);
		return true;
	}
	if (pipe2(ends, O_CLOEXEC) != 0 || (input->feeder = fork()) < 0)
		return error_set(error, "cannot start a process: %s", strerror(errno));
	if (input->feeder == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		signal(SIGTERM, SIG_DFL);
		close(ends[0]);
		if (feed(input, ends[1], error))
			_exit(EXIT_SUCCESS);
		error_print(error);
		_exit(EXIT_FAILURE);
	}
	dup2(ends[0], STDIN_FILENO);
	close(ends[0]);
	close(ends[1]);
	return true;
}

bool repeated_input_end(struct repeated_input *input, struct error *error)
{
	if (input->stream < 0)
		return true;
	dup2(input->stream, STDIN_FILENO);
	kill(input->feeder, SIGTERM);
	return process_wait(input->feeder) != EXIT_FAILURE ||
	       error_set(error, "its input was cut short");
}

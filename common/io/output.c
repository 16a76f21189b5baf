#include "common/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/io/files/replacement.h"

static bool write_failed(struct output *out, int cause, struct error *error)
{
	output_release(out);
	return error_set(error, "cannot write %s (%s)", out->name, strerror(cause));
}

bool output_replace(struct output *out, const char *path, struct error *error)
{
	*out = (struct output){ .name = path };
	out->fd = replacement_open(path, &out->replacement);
	return out->fd >= 0 || write_failed(out, errno, error);
}

void output_compress(struct output *out)
{
	if (!out->gzip && !(out->gzip = gzdopen(fcntl(out->fd, F_DUPFD_CLOEXEC, 0), "w")))
		out->failure = errno;
}

static ssize_t write_gzip(struct output *out, struct span bytes)
{
	if (gzfwrite(bytes.ptr, 1, bytes.len, out->gzip) == bytes.len)
		return (ssize_t)bytes.len;
	out->failure = errno; /* zlib cannot go on, whatever the cause. */
	return -1;
}

static void write_all(struct output *out, struct span rest)
{
	while (rest.len && !out->failure) {
		ssize_t count = out->gzip ? write_gzip(out, rest) :
					    write(out->fd, rest.ptr, rest.len);

		if (count >= 0)
			rest = span_from(rest, (size_t)count);
		else if (errno == EAGAIN) /* Whoever shares our stdout may have made it so. */
			poll(&(struct pollfd){ .fd = out->fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			out->failure = errno;
	}
}

void output_flush(struct output *out)
{
	write_all(out, buffer_span(&out->pending));
	out->pending.len = 0;
}

void output_write(struct output *out, struct span text)
{
	if (text.len < OUTPUT_FLUSH_SIZE) {
		output_add(out, text);
		return;
	}
	output_flush(out);
	write_all(out, text);
}

bool output_close(struct output *out, struct error *error)
{
	output_flush(out);
	if (out->gzip && gzclose(out->gzip) != Z_OK && !out->failure)
		out->failure = errno;
	out->gzip = NULL;
	/* `| head` is no error, even under a parent that ignores the signal. */
	if (out->failure == EPIPE && out->fd == STDOUT_FILENO) {
		signal(SIGPIPE, SIG_DFL);
		raise(SIGPIPE);
	}
	if (!out->failure && out->is_durable && fdatasync(out->fd) != 0)
		out->failure = errno;
	if (!out->failure && out->replacement && !replacement_commit(out->replacement, out->fd))
		out->failure = errno;
	/* NFS may report a full disk only now. */
	if (close(out->fd) != 0 && !out->failure)
		out->failure = errno;
	out->fd = -1;
	if (out->failure)
		return write_failed(out, out->failure, error);
	output_release(out);
	return true;
}

void output_release(struct output *out)
{
	if (out->gzip)
		gzclose(out->gzip);
	if (out->fd > STDERR_FILENO || (out->fd >= 0 && out->replacement))
		close(out->fd);
	buffer_release(&out->pending);
	replacement_free(out->replacement);
	*out = (struct output){ .name = out->name, .fd = -1 };
}

bool file_same(const char *a, const char *b)
{
	struct stat one, other;

	return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
	       one.st_ino == other.st_ino;
}

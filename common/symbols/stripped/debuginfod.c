#include "common/symbols/stripped/debuginfod.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "common/base/dynlib.h"

#define PATIENCE 5 /* Seconds until a server's first byte. The library's own limit is 90. */
#define SILENT "no answer in time; DEBUGINFOD_TIMEOUT sets how many seconds to wait"

/* clang-format off */
#define DEBUGINFOD_FUNCTIONS(X) \
	X(debuginfod_begin) X(debuginfod_set_progressfn) X(debuginfod_find_debuginfo) \
	X(debuginfod_find_executable)

static struct { DEBUGINFOD_FUNCTIONS(DYNLIB_POINTER) } library;
/* clang-format on */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards the rest. */
static debuginfod_client *client;
static const char *given_up; /* Why nothing more is asked. */
static time_t asked_at;
static bool announced;

static time_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec;
}

/* The library calls this every second or so, and gives up if it returns true. */
static int on_progress(debuginfod_client *unused, long done, long total)
{
	if (now() - asked_at < PATIENCE)
		return false;
	if (total <= 0 && !getenv("DEBUGINFOD_TIMEOUT"))
		given_up = SILENT;
	else if (!announced)
		message("fetching debug information from the servers in DEBUGINFOD_URLS");
	announced = true;
	return given_up != NULL;
}

static void begin(void)
{
	static const char *const names[] = { DEBUGINFOD_FUNCTIONS(DYNLIB_NAME) NULL };

	if (dynlib_load("libdebuginfod.so.1", names, &library) &&
	    (client = library.debuginfod_begin()))
		library.debuginfod_set_progressfn(client, on_progress);
	else
		given_up = "libdebuginfod is not installed";
}

/* Returns a descriptor, or a negative errno. */
static int ask(const struct build_id *id, enum debuginfod_file file, char **path)
{
	if (!client && !given_up)
		begin();
	if (given_up)
		return -ECANCELED;
	asked_at = now();

	int result = (file == DEBUGINFOD_EXECUTABLE ?
			      library.debuginfod_find_executable :
			      library.debuginfod_find_debuginfo)(client, id->bytes, id->len, path);

	if (result == -ETIME)
		given_up = SILENT;
	return result;
}

bool debuginfod_fetch(const struct build_id *id, enum debuginfod_file file, struct buffer *path,
		      const char **trouble)
{
	char *found = NULL;

	pthread_mutex_lock(&lock);

	int result = ask(id, file, &found);

	*trouble = given_up ? given_up : result < 0 && result != -ENOENT ? strerror(-result) : NULL;
	pthread_mutex_unlock(&lock);
	if (result < 0)
		return false;
	buffer_add_string(path, found);
	free(found);
	close(result);
	return true;
}

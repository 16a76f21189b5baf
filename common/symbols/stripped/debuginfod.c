/* Left alone, the library waits 270 seconds for a silent server. Its progress callback cannot end
 * that: newer versions call it only once data has come, and older ones remember a cancelled file as
 * missing. So a file is first asked for under short limits of the library's own. These also end a
 * download that is slow or large, which is then asked for again without them. */
#include "common/symbols/stripped/debuginfod.h"

#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "common/base/dynlib.h"

#define STALLED 3 /* Seconds without new data. */
#define SILENT "no answer in time; DEBUGINFOD_TIMEOUT sets how many seconds to wait"

/* Only the first covers connecting, and only the second is known before 0.186. */
static const char *const short_limits[] = { "DEBUGINFOD_MAXTIME=5", "DEBUGINFOD_TIMEOUT=5",
					    "DEBUGINFOD_RETRY_LIMIT=0", NULL };

/* clang-format off */
#define DEBUGINFOD_FUNCTIONS(X) \
	X(debuginfod_begin) X(debuginfod_set_progressfn) X(debuginfod_get_url) \
	X(debuginfod_find_debuginfo) X(debuginfod_find_executable)

static struct { DEBUGINFOD_FUNCTIONS(DYNLIB_POINTER) } library;
/* clang-format on */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards the rest. */
static debuginfod_client *client;
static const char *given_up; /* Why nothing more is asked. */
static bool is_patient; /* The user has set limits, or a server has proved slow but alive. */
static long received;
static time_t received_at;

static time_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec;
}

/* Until a server has answered there is no URL, and `done` counts other things than bytes. */
static int note_progress(debuginfod_client *unused, long done, long total)
{
	if (library.debuginfod_get_url(client) && done != received) {
		received = done;
		received_at = now();
	}
	return 0;
}

static void begin(void)
{
	is_patient = getenv("DEBUGINFOD_TIMEOUT") || getenv("DEBUGINFOD_MAXTIME");
	if (DYNLIB_LOAD("libdebuginfod.so.1", DEBUGINFOD_FUNCTIONS, library) &&
	    (client = library.debuginfod_begin()))
		library.debuginfod_set_progressfn(client, note_progress);
	else
		given_up = "libdebuginfod is not installed";
}

/* This and the next two return a descriptor, or a negative errno. */
static int find(const struct build_id *id, enum debuginfod_file file, char **path)
{
	return (file == DEBUGINFOD_EXECUTABLE ?
			library.debuginfod_find_executable :
			library.debuginfod_find_debuginfo)(client, id->bytes, id->len, path);
}

/* The library takes its limits from the environment alone. setenv() would pull that from under the
 * other threads, and pass the limits on to the programs that we start. A lasting copy does not. */
static int find_quickly(const struct build_id *id, enum debuginfod_file file, char **path)
{
	static LIST_OF(const char *) limited;
	char **usual = environ;

	if (!limited.count) {
		for (char **setting = usual; *setting; setting++)
			LIST_ADD(limited, *setting);
		for (size_t i = 0; i < COUNT_OF(short_limits); i++)
			LIST_ADD(limited, short_limits[i]);
	}
	environ = (char **)limited.items;
	received = 0;

	int result = find(id, file, path);

	environ = usual;
	return result;
}

static int ask(const struct build_id *id, enum debuginfod_file file, char **path)
{
	if (!client && !given_up)
		begin();
	if (given_up)
		return -ECANCELED;

	int result = (is_patient ? find : find_quickly)(id, file, path);

	if (result == -ETIME && !is_patient && received && now() - received_at <= STALLED) {
		message("fetching debug information from the servers in DEBUGINFOD_URLS");
		is_patient = true;
		result = find(id, file, path);
	}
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

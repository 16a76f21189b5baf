/* To be preloaded: moves the wall clock by as many seconds as the file $CLOCK_SHIFT holds. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc names them its way */
int clock_gettime(clockid_t clock, struct timespec *time)
{
	int result = (int)syscall(SYS_clock_gettime, clock, time);
	FILE *file = clock == CLOCK_REALTIME ? fopen(getenv("CLOCK_SHIFT"), "re") : NULL;
	char shift[32];

	if (file && fgets(shift, sizeof(shift), file))
		time->tv_sec += strtol(shift, NULL, 10);
	if (file)
		fclose(file);
	return result;
}

/* freeze.c - freeze TID: stops one thread while it waits in poll(), until standard input ends. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int is_polling(pid_t thread)
{
	char text[64];
	FILE *file;
	long call;

	snprintf(text, sizeof(text), "/proc/%d/syscall", thread);
	if (!(file = fopen(text, "r")) || !fgets(text, sizeof(text), file))
		exit(1);
	fclose(file);
	call = strtol(text, NULL, 10);
#ifdef SYS_poll
	return call == SYS_poll;
#else
	return call == SYS_ppoll;
#endif
}

int main(int argc, char **argv)
{
	pid_t thread = argc == 2 ? (pid_t)strtol(argv[1], NULL, 10) : 0;

	for (;; usleep(1000)) {
		if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0 ||
		    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) != 0 ||
		    waitpid(thread, NULL, __WALL) != thread)
			return 1;
		if (is_polling(thread))
			break;
		ptrace(PTRACE_DETACH, thread, NULL, NULL);
	}
	puts("frozen");
	fflush(stdout);
	while (getchar() != EOF)
		;
	return 0;
}

#include "record/system/pids.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "record/system/file.h"

bool pids_has(const struct pids *pids, pid_t pid)
{
	for (size_t i = 0; i < pids->count; i++)
		if (pids->items[i] == pid)
			return true;
	return false;
}

static void append(struct pids *pids, pid_t pid)
{
	ARRAY_RESERVE(pids->items, pids->capacity, pids->count + 1);
	pids->items[pids->count++] = pid;
}

void pids_add(struct pids *pids, pid_t pid)
{
	if (!pids_has(pids, pid))
		append(pids, pid);
}

static struct pids list_folder(const char *path)
{
	struct pids pids = { 0 };
	DIR *folder = opendir(path);
	uint64_t pid;

	if (!folder)
		return pids;
	for (struct dirent *entry; (entry = readdir(folder));)
		if (span_to_decimal(span_of(entry->d_name), &pid))
			append(&pids, (pid_t)pid);
	closedir(folder);
	return pids;
}

struct pids pids_of_machine(void)
{
	return list_folder("/proc");
}

struct pids pids_of_threads(pid_t pid)
{
	return list_folder(PATH_OF("/proc/%d/task", pid));
}

void pids_add_descendants(struct pids *family)
{
	struct pids everyone = pids_of_machine();
	pid_t *parents = alloc_zeroed(everyone.count, sizeof(*parents));

	for (size_t i = 0; i < everyone.count; i++)
		parents[i] = (pid_t)pid_status(everyone.items[i], "PPid");
	for (size_t next = 0; next < family->count; next++) {
		for (size_t i = 0; i < everyone.count; i++) {
			pid_t pid = everyone.items[i];

			/* A process that we may not signal is one that we may not trace. */
			if (parents[i] == family->items[next] && pid != getpid() &&
			    pid_is_alive(pid) && kill(pid, 0) == 0)
				pids_add(family, pid);
		}
	}
	free(parents);
	pids_release(&everyone);
}

void pids_print(const struct pids *pids, struct buffer *out)
{
	for (size_t i = 0; i < pids->count; i++)
		buffer_printf(out, "%s%d", i ? "," : "", pids->items[i]);
}

void pids_release(struct pids *pids)
{
	free(pids->items);
	*pids = (struct pids){ 0 };
}

struct span pid_status_text(pid_t pid, const char *field, struct buffer *status)
{
	file_read(PATH_OF("/proc/%d/status", pid), status);
	for (struct span rest = buffer_span(status); rest.len;) {
		struct span line = span_split(&rest, '\n');

		if (span_is(span_split(&line, ':'), field))
			return span_trim(line);
	}
	return SPAN("");
}

long pid_status(pid_t pid, const char *field)
{
	struct buffer status = { 0 };
	uint64_t value;
	bool found = span_to_decimal(pid_status_text(pid, field, &status), &value);

	buffer_release(&status);
	return found ? (long)value : -1;
}

char pid_state(pid_t pid)
{
	struct buffer status = { 0 };
	struct span word = pid_status_text(pid, "State", &status);
	char state = *(word.len ? word.ptr : "X");

	buffer_release(&status);
	return state;
}

bool pid_is_alive(pid_t pid)
{
	return !strchr("XZ", pid_state(pid)) || pid_status(pid, "Threads") > 1;
}

pid_t pid_living_thread(pid_t pid)
{
	struct pids threads = pid_state(pid) == 'Z' ? pids_of_threads(pid) : (struct pids){ 0 };
	pid_t living = threads.count > 1 ? threads.items[1] : pid;

	pids_release(&threads);
	return living;
}

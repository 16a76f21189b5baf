/* Each marked line causes a known number of page faults. */
#include <sys/mman.h>
#include <unistd.h>

static volatile char *next;
static long page_size;

static inline __attribute__((always_inline)) void touch_inlined(int pages)
{
	while (pages--)
		*(next += page_size) = 1; /* inlined */
}

static __attribute__((noinline)) void touch_called(int pages)
{
	while (pages--)
		*(next += page_size) = 2; /* called */
}

static __attribute__((noinline)) void work(void)
{
	for (int i = 0; i < 100; i++)
		*(next += page_size) = 3; /* own 100 */
	touch_inlined(200);
	touch_called(300);
	*(next += page_size) = 4; /* own 1 */
}

static const char unsampled[] = "a secret";

int main(void)
{
	page_size = sysconf(_SC_PAGESIZE);

	void *area = mmap(0, 700 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	madvise(area, 700 * page_size, MADV_NOHUGEPAGE);
	next = area;
	work();
	return !unsampled[0];
}

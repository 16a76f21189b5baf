/* Needs no C library, so that a build for arm64 is small enough to keep beside its recordings. */
#define KEPT __attribute__((noinline, used))

static volatile unsigned long sink;

static inline void stir(unsigned long i)
{
	sink = sink * 31 + i;
}

/* It makes no frame, so its caller is only in the link register. */
KEPT static void leaf(void)
{
	for (unsigned long i = 0; i < 2000000; i++)
		stir(i);
}

KEPT static void middle(int depth)
{
	volatile char room[100];

	room[depth] = 0;
	if (depth > 0)
		middle(depth - 1);
	else
		leaf();
	for (unsigned long i = 0; i < 1000000; i++)
		sink += room[depth];
}

KEPT static void outer(void)
{
	middle(2);
	leaf();
	sink++;
}

__asm__(".globl _start; .type _start, %function; _start: .cfi_startproc; .cfi_undefined x30;"
	"mov x29, 0; bl outer; mov x0, 0; mov x8, 93; svc 0; .cfi_endproc; .size _start, . - _start");

/* A program of 32 bits that needs no C library. It spins, and sleeps for 0.1 s through the vdso. */
#ifdef __i386__
#define NAMED __attribute__((noinline, used))

enum { AT_SYSINFO = 32, EXIT = 1, NANOSLEEP = 162 };

NAMED void spin(void)
{
	for (volatile int i = 0; i < 100000000; i++)
		continue;
}

NAMED int nap(unsigned vsyscall)
{
	int time[] = { 0, 100000000 }, result = NANOSLEEP;

	__asm__ volatile("call *%1" : "+a"(result) : "S"(vsyscall), "b"(time), "c"(0) : "memory");
	return result;
}

/* The kernel's vector follows the arguments and the environment, each of which ends in 0. */
NAMED void run(const unsigned *words)
{
	for (words += words[0] + 2; *words++;)
		continue;
	while (words[0] != AT_SYSINFO)
		words += 2;
	spin();
	__asm__ volatile("int $0x80" : : "a"(EXIT), "b"(nap(words[1])));
}

__asm__(".globl _start; .type _start, @function; _start: .cfi_startproc; .cfi_undefined eip;"
	"push %esp; call run; hlt; .cfi_endproc; .size _start, . - _start");
#endif

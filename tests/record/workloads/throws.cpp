// throws.cpp - allocates with new and throws through a function, for as many rounds as asked.
#include <cstdlib>
#include <unistd.h>

#define NAMED __attribute__((noinline))

namespace shop
{
char *volatile kept;

NAMED void refuse(int order)
{
	if (order >= 0)
		throw order;
}

NAMED void stock()
{
	kept = new char[4000];
}
} // namespace shop

int main(int argc, char **argv)
{
	int rounds = argc > 1 ? std::atoi(argv[1]) : 1, caught = 0;

	if (std::getenv("ANNOUNCE") && write(STDOUT_FILENO, "runs\n", 5) < 0)
		return 1;
	for (int i = 0; i < rounds; i++) {
		shop::stock();
		try {
			shop::refuse(i);
		} catch (int) {
			caught++;
		}
		usleep(10000);
	}
	return caught == rounds ? 0 : 1;
}

// Leaks through each form of operator new.
#include <new>

#define NAMED static __attribute__((noinline, used))

struct item {
	char bytes[40];
};

struct alignas(128) line {
	char bytes[256];
};

static void *volatile kept;

NAMED void leak_one()
{
	kept = new item;
}

NAMED void leak_array()
{
	kept = new item[100];
}

NAMED void leak_nothrow()
{
	kept = new (std::nothrow) item[20];
}

NAMED void leak_over_aligned()
{
	kept = new line;
}

NAMED void tidy()
{
	kept = new item[7];
	delete[] static_cast<item *>(kept);
	kept = new line;
	delete static_cast<line *>(kept);
}

int main()
{
	leak_one();
	leak_array();
	leak_nothrow();
	leak_over_aligned();
	tidy();
}

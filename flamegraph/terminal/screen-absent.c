#include "flamegraph/terminal/screen.h"

bool screen_check(struct error *error)
{
	return error_set(error, "this build has no --terminal, which needs ncursesw; try --tree");
}

bool screen_open(struct error *error)
{
	return screen_check(error);
}

void screen_close(void)
{
}

bool screen_has_colors(void)
{
	return false;
}

struct screen_size screen_clear(void)
{
	return (struct screen_size){ 0 };
}

void screen_put(int row, int column, int width, struct span text, struct look look)
{
}

int screen_measure(struct span text, int most)
{
	return 0;
}

void screen_set_patience(int milliseconds)
{
}

uint32_t screen_await_key(void)
{
	return PRESS_HANG_UP;
}

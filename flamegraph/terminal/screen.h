/* screen.h - the user's terminal, whatever stdin and stdout are. Only this knows of ncursesw, which
 * is loaded on first use; screen-absent.c stands in for a build without it.
 *
 * While it is open, a fatal signal or die() puts the terminal back as it was. */
#ifndef FLAMEGRAPH_TERMINAL_SCREEN_H
#define FLAMEGRAPH_TERMINAL_SCREEN_H

#include "common/base/error.h"
#include "common/base/span.h"

/* A key is a code point, or one of these. */
enum {
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 0x1B,
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACKSPACE,
	PRESS_OTHER, /* Also when the size has changed. */
	PRESS_HANG_UP,
};

/* A zeroed look is the terminal's own. */
struct look {
	bool filled; /* With the colour nearest to `fill`, and text in black or white. */
	uint8_t fill[3];
	bool bold, reverse, underline;
};

struct screen_size {
	int rows, columns;
};

/* Whether screen_open() can be expected to work. Leaves the terminal alone. */
bool screen_check(struct error *error);

bool screen_open(struct error *error);
void screen_close(void);

bool screen_has_colors(void); /* Heeds NO_COLOR. */

/* Starts a new picture, which the next screen_await_key() shows. */
struct screen_size screen_clear(void);

/* Fills `width` cells with any bytes, cut or padded. No control character gets through. */
void screen_put(int row, int column, int width, struct span text, struct look look);

/* The cells that a text would take, but it stops counting soon after `most`. */
int screen_measure(struct span text, int most);

uint32_t screen_await_key(void);

/* From now on, that gives PRESS_OTHER if no key comes for so long. */
void screen_set_patience(int milliseconds);

#endif

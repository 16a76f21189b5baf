#include "flamegraph/terminal/screen.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS
#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <termcap.h>

#include "common/base/dynlib.h"
#include "common/base/utf8.h"
#include "flamegraph/terminal/rescue.h"

#define ESCAPE_MILLISECONDS 25 /* How long the rest of an arrow key may take to follow its ESC. */
#define CUBE_START 16 /* xterm's 256 colours have a cube of 6 x 6 x 6 from here on. */
#define CUBE_WHITE 231

/* clang-format off */
#define CURSES_FUNCTIONS(X) \
	X(newterm) X(endwin) X(delscreen) X(cbreak) X(noecho) X(curs_set) \
	X(newwin) X(keypad) X(set_escdelay) X(tigetnum) X(tigetstr) X(tputs) X(start_color) \
	X(use_default_colors) X(init_pair) X(getmaxx) X(getmaxy) X(werase) X(clearok) X(wattr_set) \
	X(wtimeout) X(wmove) X(waddnwstr) X(wget_wch)
/* clang-format on */

static struct {
	CURSES_FUNCTIONS(DYNLIB_POINTER)
} curses;

static struct {
	FILE *tty;
	SCREEN *session;
	WINDOW *window;
	int colors; /* 0, 8 or 256. Pair N is filled with colour N - 1. */
	struct buffer farewell; /* What leaves the screen as a shell expects it. */
} screen;

static FILE *open_tty(struct error *error)
{
	FILE *tty = NULL;

	if (!curses.wget_wch && !DYNLIB_LOAD("libncursesw.so.6", CURSES_FUNCTIONS, curses))
		error_set(error, "--terminal needs libncursesw.so.6, which is missing; try --tree");
	else if (!(tty = fopen("/dev/tty", "r+e")))
		error_set(error, "--terminal needs a terminal; use ssh -t, or try --tree");
	return tty;
}

bool screen_check(struct error *error)
{
	FILE *tty = open_tty(error);

	if (tty)
		fclose(tty);
	return tty;
}

static int cube_level(int step)
{
	return step ? 55 + 40 * step : 0;
}

static int cube_step(int level)
{
	return level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40;
}

static bool is_dark(int color)
{
	if (screen.colors == 8)
		return color == COLOR_BLACK || color == COLOR_BLUE || color == COLOR_RED;

	int at = color - CUBE_START;

	return 3 * cube_level(at / 36) + 6 * cube_level(at / 6 % 6) + cube_level(at % 6) < 750;
}

static int color_near(const uint8_t fill[3])
{
	if (screen.colors > 8)
		return CUBE_START + 36 * cube_step(fill[0]) + 6 * cube_step(fill[1]) +
		       cube_step(fill[2]);

	/* Even a pale colour keeps its hue. */
	int most = fill[0] > fill[1] ? fill[0] : fill[1], color = 0;

	most = fill[2] > most ? fill[2] : most;
	for (int channel = 0; channel < 3; channel++)
		color |= (fill[channel] > 100 && fill[channel] > most - 40) << channel;
	return color;
}

static void set_up_colors(void)
{
	const char *no_color = getenv("NO_COLOR");
	int colors = curses.tigetnum("colors");

	/* A terminal with more than 256 takes them as RGB, except for the first eight. */
	screen.colors = (no_color && *no_color) || colors < 8 ? 0 : colors == 256 ? 256 : 8;
	if (!screen.colors)
		return;
	curses.start_color();
	curses.use_default_colors();

	bool cube = screen.colors > 8;
	short black = cube ? CUBE_START : COLOR_BLACK, white = cube ? CUBE_WHITE : COLOR_WHITE;

	for (short color = black; color <= white; color++)
		curses.init_pair((short)(color + 1), is_dark(color) ? white : black, color);
}

static int add_to_farewell(int byte)
{
	buffer_add_byte(&screen.farewell, (char)byte);
	return byte;
}

static bool take_over(void)
{
	static const char *const farewells[] = { "sgr0", "cnorm", "rmkx", "rmcup" };

	/* Where a shell exports these, they would hide every resize. */
	unsetenv("LINES");
	unsetenv("COLUMNS");
	screen.session = curses.newterm(NULL, screen.tty, screen.tty);
	if (!screen.session || !curses.tigetstr("cup"))
		return false;
	for (size_t i = 0; i < COUNT_OF(farewells); i++)
		curses.tputs(curses.tigetstr(farewells[i]), 1, add_to_farewell);
	rescue_set_farewell(buffer_span(&screen.farewell));
	screen.window = curses.newwin(0, 0, 0, 0);
	curses.cbreak();
	curses.noecho();
	curses.curs_set(0);
	curses.keypad(screen.window, TRUE);
	curses.set_escdelay(ESCAPE_MILLISECONDS);
	set_up_colors();
	return screen.window;
}

bool screen_open(struct error *error)
{
	const char *kind = getenv("TERM");

	if (!(screen.tty = open_tty(error)))
		return false;
	setlocale(LC_CTYPE, "");
	rescue_start(fileno(screen.tty));
	if (take_over())
		return true;
	screen_close();
	return error_set(error,
			 "cannot draw on a terminal of the kind '%s'; try TERM=xterm, or --tree",
			 kind ? kind : "");
}

void screen_close(void)
{
	if (screen.session) {
		curses.endwin();
		curses.delscreen(screen.session);
	}
	rescue_end();
	setlocale(LC_CTYPE, "C");
	fclose(screen.tty);
	buffer_release(&screen.farewell);
	screen.session = NULL;
}

bool screen_has_colors(void)
{
	return screen.colors;
}

struct screen_size screen_clear(void)
{
	curses.werase(screen.window);
	return (struct screen_size){ curses.getmaxy(screen.window), curses.getmaxx(screen.window) };
}

/* Takes a character off the text, or a stand-in for one that must not or cannot be shown. */
static wchar_t take_character(struct span *text)
{
	uint32_t code = utf8_take(text);

	if (!utf8_is_control(code) && wcwidth((wchar_t)code) >= 0)
		return (wchar_t)code;
	if (code == L'µ')
		return 'u';
	return wcwidth(UTF8_REPLACEMENT) == 1 ? UTF8_REPLACEMENT : '?';
}

int screen_measure(struct span text, int most)
{
	int width = 0;

	while (text.len && width <= most)
		width += wcwidth(take_character(&text));
	return width;
}

void screen_put(int row, int column, int width, struct span text, struct look look)
{
	attr_t attributes = (look.bold ? A_BOLD : 0) | (look.reverse ? A_REVERSE : 0) |
			    (look.underline ? A_UNDERLINE : 0);
	int pair = look.filled && screen.colors ? color_near(look.fill) + 1 : 0;

	if (curses.wmove(screen.window, row, column) == ERR)
		return;
	curses.wattr_set(screen.window, attributes, (short)pair, NULL);
	while (width > 0) {
		wchar_t character = text.len ? take_character(&text) : ' ';

		if (wcwidth(character) > width)
			character = ' ';
		width -= wcwidth(character);
		curses.waddnwstr(screen.window, &character, 1);
	}
}

static uint32_t special_key(wint_t key)
{
	static const struct {
		wint_t theirs;
		uint32_t ours;
	} keys[] = {
		{ KEY_UP, PRESS_UP },	      { KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },     { KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP }, { KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },     { KEY_END, PRESS_END },
		{ KEY_ENTER, PRESS_ENTER },   { KEY_BACKSPACE, PRESS_BACKSPACE },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].theirs == key)
			return keys[i].ours;
	return PRESS_OTHER;
}

static bool has_hung_up(void)
{
	struct pollfd tty = { .fd = fileno(screen.tty) };

	return errno == EIO || poll(&tty, 1, 0) > 0;
}

void screen_set_patience(int milliseconds)
{
	curses.wtimeout(screen.window, milliseconds);
}

uint32_t screen_await_key(void)
{
	wint_t key;

	errno = 0;

	int kind = curses.wget_wch(screen.window, &key);

	/* A signal fails it too, and so do bytes that are no character in this locale. */
	if (kind == ERR)
		return has_hung_up() ? PRESS_HANG_UP : PRESS_OTHER;
	if (kind == KEY_CODE_YES)
		return special_key(key);
	if (key == ('L' & 0x1F))
		curses.clearok(screen.window, TRUE);
	return key == '\b' || key == 0x7F ? PRESS_BACKSPACE : key;
}

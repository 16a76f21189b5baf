/* monitor.h - an explorer whose profile is replaced again and again, while the user's place in it
 * stays. The caller opens the screen, and waits for the keys. */
#ifndef FLAMEGRAPH_TERMINAL_MONITOR_H
#define FLAMEGRAPH_TERMINAL_MONITOR_H

#include "flamegraph/options.h"

struct monitor *monitor_new(const struct graph_options *options);
void monitor_free(struct monitor *monitor);

/* Takes over the view, which may be empty. All must be of one profile, and hold only names. */
void monitor_replace(struct monitor *monitor, struct view view);

/* The hints take the last line while the explorer has nothing particular to say there. */
void monitor_draw(struct monitor *monitor, const char *heading, const char *hints);

/* As explorer_press(). */
bool monitor_press(struct monitor *monitor, uint32_t key);

/* Whether the user is typing, or reading the help. */
bool monitor_takes_any_key(const struct monitor *monitor);

#endif

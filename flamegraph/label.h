/* label.h - shorter forms of a frame's name, which keep what tells it from its neighbours. */
#ifndef FLAMEGRAPH_LABEL_H
#define FLAMEGRAPH_LABEL_H

#include "common/base/buffer.h"

/* Of `void java.util.HashMap<K, V>.put(K, V)`, these are `HashMap.put` and `put`.
 * A form that would be no shorter than the one before it is empty. */
struct short_labels {
	struct span scoped, bare;
};

/* Takes a name without its marks, and linear time. The results point into `room`. */
struct short_labels label_shorten(struct span name, struct buffer *room);

#endif

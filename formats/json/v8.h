/* v8.h - V8's profiles: .cpuprofile, .heapprofile, and the pieces of one that a trace holds.
 * Members come in any order and refer to one another, so a profile is gathered first, and then
 * added. A zeroed one is empty. */
#ifndef FORMATS_JSON_V8_H
#define FORMATS_JSON_V8_H

#include "formats/json/reader.h"

#define V8_NO_ID UINT32_MAX

struct v8_node {
	uint32_t id;
	weight_t amount; /* Of hits, or of bytes. */
	uint32_t first_line, line_count; /* Among the profile's lines. */
};

/* One of a node's "positionTicks", which are read only under WANTS_SOURCE. */
struct v8_line {
	uint32_t number, ticks, frame, call;
	int64_t credit; /* How far it is behind its share of the samples. */
};

struct v8_link {
	uint32_t parent, child; /* By id. */
};

struct v8_profile {
	struct calls calls;
	LIST_OF(struct v8_node) nodes; /* One for each call. */
	LIST_OF(struct v8_link) links;
	LIST_OF(struct v8_line) lines;
	LIST_OF(uint32_t) samples; /* By id. */
	LIST_OF(int64_t) times;
	decimal_t start, end; /* In microseconds; but seconds where the nodes are nested. */
	bool times_are_deltas, is_nested, is_heap;
	bool may_lack_nodes; /* A trace drops pieces when its buffer is full. */
	/* Optional, and shared by the profiles of one thread, so that its time counts once. */
	int64_t *sampled_until;
};

void v8_read(struct reader *reader, struct v8_profile *profile);

/* Takes the value of a member of the profile, and says so, if the key is one of V8's. */
bool v8_read_member(struct reader *reader, struct v8_profile *profile, struct span key);

/* Moves a later piece to the end of the profile. */
void v8_append(struct v8_profile *profile, struct v8_profile *piece);

/* Adds its samples, once. `tid` is negative if unknown. */
bool v8_add(struct reader *reader, struct v8_profile *profile, struct span thread, int64_t tid);

/* v8-lines.c, in this order: takes the value of "positionTicks"; learns their node's function; and
 * once the samples name calls, moves each node's weight to its lines. */
void v8_read_lines(struct reader *reader, struct v8_profile *profile, uint32_t call);
void v8_name_lines(struct reader *reader, struct v8_profile *profile, uint32_t call,
		   struct function function);
void v8_deal_to_lines(struct reader *reader, struct v8_profile *profile);

void v8_release(struct v8_profile *profile);

#endif

/* tally.h - one thread's way to add stacks to a profile that it shares with others. */
#ifndef COMMON_MODEL_TALLY_H
#define COMMON_MODEL_TALLY_H

#include "common/model/path.h"
#include "common/model/profile.h"

struct tally;

struct tally *tally_open(struct profile *profile);

/* Only now is all that was added in the profile. Threads may close theirs at the same time. */
void tally_close(struct tally *tally);

/* The path has its root first; an empty one becomes PROFILE_NO_STACK. Fails only for a path past
 * LIMIT_DEPTH (limits.h). */
__attribute__((warn_unused_result)) bool tally_add(struct tally *tally, const struct path *path,
						   uint32_t metric, weight_t weight);

/* For input that has both sides of a difference. */
__attribute__((warn_unused_result)) bool tally_add_pair(struct tally *tally,
							const struct path *path, uint32_t metric,
							weight_t before, weight_t weight);

/* For input that tells times or labels. Logs the sample too, if the profile wants that. */
__attribute__((warn_unused_result)) bool tally_add_sample(struct tally *tally,
							  const struct path *path, uint32_t metric,
							  struct sample sample);

/* The stack that was last added to. */
struct stack *tally_latest(struct tally *tally);

/* The two halves of adding a sample to a stack from tally_latest(), at no cost for the depth. The
 * second may do for many of the first at once, but only while no other thread adds to the profile.
 */
void tally_log_repeat(struct tally *tally, struct sample sample);
void tally_weigh_repeats(struct tally *tally, struct stack *stack, weight_t weight);

#endif

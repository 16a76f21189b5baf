/* sieve.h - keeps bystanders out of a recording of wakers.
 *
 * Any process may wake the target, so the kernel tells us of all wakeups, names and mappings. Only
 * the wakeups of the target's threads pass. What is known of a process is withheld until a sample
 * of its own has passed. A sieve belongs to one thread at a time. */
#ifndef RECORD_SOURCES_BUILTIN_SIEVE_H
#define RECORD_SOURCES_BUILTIN_SIEVE_H

#include "record/sources/builtin/event-table.h"

struct sieve *sieve_new(const struct event_table *table);
void sieve_free(struct sieve *sieve); /* Accepts NULL. */

/* For a thread that was blocked at the start. It learns of the others when they first block. */
void sieve_follow(struct sieve *sieve, uint64_t tid);

/* Replaces some whole records by those that may pass now. */
void sieve_sift(struct sieve *sieve, struct buffer *records);

#endif

/* limits.h - how large an input may be. docs/limits.md states the same figures. */
#ifndef COMMON_BASE_LIMITS_H
#define COMMON_BASE_LIMITS_H

#define LIMIT_TEXT_MIB 128 /* One line or key, or a record that a reader must see whole. */
#define LIMIT_TEXT ((size_t)LIMIT_TEXT_MIB << 20)

#define LIMIT_GROWTH 100 /* What a packed byte may unpack to, beyond LIMIT_TEXT in all. */
#define LIMIT_SEARCH ((size_t)64 << 20) /* How far into a log its format is looked for. */

#define LIMIT_DEPTH 1000000
#define LIMIT_DEPTH_MESSAGE "a stack is deeper than the limit of 1,000,000 frames"

#define LIMIT_NESTING 100
#define LIMIT_NESTING_MESSAGE "JSON is nested deeper than the limit of 100 levels"

#define LIMIT_COUNT_MESSAGE "overflow: this count is more than 2^64 - 1, the limit"

#endif

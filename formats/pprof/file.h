/* file.h - one pprof file in memory, with its tables indexed. Its fields may come in any order, so
 * no sample can be understood before the last byte is read.
 *
 * The first failure is kept in `error`, and sets `failed`. A look-up that fails gives an empty or
 * zeroed result, so one check after many will do. */
#ifndef FORMATS_PPROF_FILE_H
#define FORMATS_PPROF_FILE_H

#include "common/io/input.h"
#include "common/tables/id-map.h"
#include "formats/pprof/schema.h"
#include "formats/pprof/wire.h"
#include "formats/shared/allowance.h"

#define PPROF_MOST_TYPES 256

struct pprof_table {
	struct pprof_extent {
		uint32_t start, length;
	} * items;
	size_t count, capacity;
	struct id_map ids; /* Of mappings, locations and functions. */
};

struct pprof_file {
	const char *name;
	struct buffer bytes;
	struct pprof_table tables[PPROF_STRING + 1]; /* By field. That of samples stays empty. */
	uint64_t numbers[PPROF_FIELDS], period_type[TYPE_FIELDS];
	struct allowance allowance;
	struct error *error;
	bool failed;
};

/* Release the file even if this fails. */
bool pprof_file_read(struct pprof_file *file, struct input *in, struct error *error);
void pprof_file_release(struct pprof_file *file);

/* Both return false. The second is for a reference to `what`, which the file lacks. */
bool pprof_corrupt(struct pprof_file *file, const char *why);
bool pprof_lacks(struct pprof_file *file, const char *what);

bool pprof_spend(struct pprof_file *file, uint64_t cost);

static inline struct span pprof_entry(const struct pprof_file *file, unsigned table, size_t index)
{
	struct pprof_extent extent = file->tables[table].items[index];

	return (struct span){ file->bytes.ptr + extent.start, extent.length };
}

struct span pprof_string(struct pprof_file *file, uint64_t index);

/* As wire_read_numbers(), with the failure noted in the file. */
void pprof_numbers(struct pprof_file *file, struct span message, uint64_t *values, size_t count);

#endif

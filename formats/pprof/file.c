#include "formats/pprof/file.h"

#define MOST_BYTES ((size_t)512 << 20)
#define MOST_ENTRIES ((size_t)10000000)
#define READ_SIZE ((size_t)256 << 10)

static bool fail(struct pprof_file *file, const char *state, const char *why)
{
	if (!file->failed)
		error_set(file->error, "%s: the pprof profile is %s: %s", file->name, state, why);
	file->failed = true;
	return false;
}

bool pprof_corrupt(struct pprof_file *file, const char *why)
{
	return fail(file, "corrupt", why);
}

/* A file that was cut between two fields shows it in no other way. */
bool pprof_lacks(struct pprof_file *file, const char *what)
{
	struct error why;

	error_set(&why, "it refers to a %s that it does not hold", what);
	return fail(file, "cut short or corrupt", why.text);
}

bool pprof_spend(struct pprof_file *file, uint64_t cost)
{
	return allowance_spend(&file->allowance, cost) ||
	       fail(file, "too large", ALLOWANCE_MESSAGE);
}

struct span pprof_string(struct pprof_file *file, uint64_t index)
{
	if (index < file->tables[PPROF_STRING].count)
		return pprof_entry(file, PPROF_STRING, index);
	pprof_lacks(file, "string");
	return SPAN("");
}

void pprof_numbers(struct pprof_file *file, struct span message, uint64_t *values, size_t count)
{
	if (!wire_read_numbers(message, values, count))
		pprof_corrupt(file, "a field runs past the end of its message");
}

static bool add_id(struct pprof_file *file, struct pprof_table *table, struct span message)
{
	uint64_t fields[PPROF_ID + 1];

	pprof_numbers(file, message, fields, COUNT_OF(fields));
	if (id_map_add(&table->ids, fields[PPROF_ID]) != table->count - 1)
		pprof_corrupt(
			file,
			"two mappings, locations or functions share an id, as in files joined by cat");
	return !file->failed;
}

static bool index_field(struct pprof_file *file, const struct wire_field *field)
{
	if (field->number < PPROF_FIELDS)
		file->numbers[field->number] = field->value;
	if (field->number == PPROF_PERIOD_TYPE && field->type == WIRE_BYTES)
		pprof_numbers(file, field->bytes, file->period_type, TYPE_FIELDS);
	if (field->number >= COUNT_OF(file->tables))
		return true;
	if (field->type != WIRE_BYTES)
		return pprof_corrupt(file, "a number stands where a message belongs");
	if (field->number == PPROF_SAMPLE)
		return true;

	struct pprof_table *table = &file->tables[field->number];

	if (field->number == PPROF_SAMPLE_TYPE && table->count == PPROF_MOST_TYPES)
		return fail(file, "too large", "it has more than the limit of 256 sample types");
	if (table->count == MOST_ENTRIES)
		return fail(file, "too large",
			    "one of its tables has more than the limit of 10,000,000 entries");
	LIST_ADD(*table, (struct pprof_extent){ (uint32_t)(field->bytes.ptr - file->bytes.ptr),
						(uint32_t)field->bytes.len });
	return field->number == PPROF_SAMPLE_TYPE || field->number == PPROF_STRING ||
	       add_id(file, table, field->bytes);
}

/* Takes the fields that have come in whole, so that nonsense is refused before more is unpacked. */
static bool index_from(struct pprof_file *file, size_t *indexed)
{
	struct cursor cursor = cursor_over(span_from(buffer_span(&file->bytes), *indexed));
	struct wire_field field = { 0 };

	while (wire_next(&cursor, &field) && index_field(file, &field))
		*indexed = file->bytes.len - cursor.rest.len;
	if (field.type == WIRE_INVALID)
		return pprof_corrupt(file, "some of its bytes are not protobuf");
	if (file->bytes.len > MOST_BYTES || (field.type == WIRE_BYTES && field.value > MOST_BYTES))
		return fail(file, "too large, or corrupt",
			    "unpacked, it is past the limit of 512 MiB");
	return !file->failed;
}

bool pprof_file_read(struct pprof_file *file, struct input *in, struct error *error)
{
	size_t indexed = 0;

	*file = (struct pprof_file){ .name = in->name, .error = error };
	for (size_t got = READ_SIZE; got == READ_SIZE;) {
		if (!input_read(in, buffer_reserve(&file->bytes, READ_SIZE), READ_SIZE, &got,
				error))
			return false;
		file->bytes.len += got;
		if (!index_from(file, &indexed) || !input_check_growth(in, error))
			return false;
	}
	file->allowance = allowance_for(file->bytes.len);
	if (indexed < file->bytes.len)
		return fail(file, "cut short", "it ends within a field");
	if (pprof_string(file, 0).len)
		pprof_corrupt(file, "its first string is not the empty one");
	return !file->failed;
}

void pprof_file_release(struct pprof_file *file)
{
	for (size_t i = 0; i < COUNT_OF(file->tables); i++) {
		free(file->tables[i].items);
		id_map_release(&file->tables[i].ids);
	}
	buffer_release(&file->bytes);
}

#include "common/symbols/kallsyms.h"

#include "common/symbols/files.h"

#define PAGE 4096

/* Ends the word in place. The byte after it is a separator, or the buffer's own NUL. */
static const char *terminate(struct kallsyms *list, struct span word)
{
	list->text.ptr[word.ptr + word.len - list->text.ptr] = '\0';
	return word.ptr;
}

static bool is_code_or_data(char type)
{
	char lower = type | 0x20;

	return lower == 't' || lower == 'w' || lower == 'd' || lower == 'b';
}

/* "ADDRESS TYPE NAME", and perhaps a tab and "[MODULE]". */
static void add_line(struct kallsyms *list, struct span line, struct span anchor)
{
	struct span address = span_split(&line, ' ');
	struct kallsym item;

	if (!span_to_hex(address, &item.address) || !item.address || line.len < strlen("T x"))
		return;

	struct span rest = span_from(line, strlen("T "));
	struct span name = span_trim_end(span_split(&rest, '\t')), module = span_trim(rest);

	if (!module.len && span_equal(name, anchor))
		list->anchor_address = item.address;
	if (!is_code_or_data(line.ptr[0]) || !name.len || name.ptr[0] == '$')
		return;
	item.name = terminate(list, name);
	item.module = module.len ? terminate(list, module) : NULL;
	LIST_ADD(*list, item);
}

static int compare(const void *left, const void *right)
{
	const struct kallsym *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return a->name < b->name ? -1 : 1;
}

bool kallsyms_load(struct kallsyms *list, const char *path, const char *anchor)
{
	struct span wanted = span_of(anchor ? anchor : "");
	size_t sorted = 1;

	kallsyms_release(list);
	if (!regular_file_read(path, &list->text))
		return false;
	for (struct span rest = buffer_span(&list->text); rest.len > 0;)
		add_line(list, span_split(&rest, '\n'), wanted);

	/* Only the symbols of modules come in no order. */
	while (sorted < list->count &&
	       list->items[sorted - 1].address <= list->items[sorted].address)
		sorted++;
	if (sorted < list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare);
	return list->count > 0;
}

void kallsyms_release(struct kallsyms *list)
{
	buffer_release(&list->text);
	free(list->items);
	*list = (struct kallsyms){ 0 };
}

/* A symbol runs to the next, so the last of several at one address wins. The last one before or
 * among the modules runs only to the end of the next page. */
const struct kallsym *kallsyms_find(const struct kallsyms *list, uint64_t address)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == 0)
		return NULL;

	const struct kallsym *item = &list->items[low - 1];
	bool last = low == list->count || !item[1].module != !item->module;

	return last && address / PAGE > (item->address + PAGE - 1) / PAGE ? NULL : item;
}

/* types.c - reads metadata, which is a table of strings and then a tree of elements as in XML:
 *
 *	<class id="20" name="java.lang.Thread"> <field name="group" class="21" constantPool="true">
 */
#include "formats/jfr/types.h"

#include "formats/jfr/bytes.h"

#define MOST_BYTES ((size_t)16 << 20)
#define MOST_LEVELS 32
#define LONGEST_NAME 1000

static const struct {
	const char *name;
	enum jfr_role role;
} roles[] = {
	{ "startTime", JFR_START_TIME },
	{ "duration", JFR_DURATION },
	{ "eventThread", JFR_THREAD },
	{ "sampledThread", JFR_THREAD },
	{ "thread", JFR_THREAD },
	{ "stackTrace", JFR_STACK },
	{ "state", JFR_STATE },
	{ "samples", JFR_SAMPLES },
	{ "samplingPeriod", JFR_PERIOD },
	{ "weight", JFR_WEIGHT },
	{ "allocationSize", JFR_SIZE },
	{ "size", JFR_SIZE },
	{ "tlabSize", JFR_TLAB_SIZE },
	{ "parkedClass", JFR_PARKED_CLASS },
	{ "value", JFR_VALUE },
	{ "result", JFR_VALUE },
	{ "id", JFR_ID },
	{ "timeSpan", JFR_TIME_SPAN },
	{ "allocated", JFR_ALLOCATED },
	{ "name", JFR_NAME },
	{ "javaName", JFR_NAME },
	{ "string", JFR_NAME },
	{ "description", JFR_NAME },
	{ "type", JFR_TYPE },
	{ "truncated", JFR_TRUNCATED },
	{ "frames", JFR_FRAMES },
	{ "method", JFR_METHOD },
	{ "lineNumber", JFR_LINE },
	{ "descriptor", JFR_DESCRIPTOR },
	{ "osName", JFR_OS_NAME },
	{ "osThreadId", JFR_OS_THREAD_ID },
};

static const struct {
	const char *name;
	enum jfr_encoding encoding;
} primitives[] = {
	{ "long", JFR_NUMBER }, { "int", JFR_NUMBER },	  { "short", JFR_NUMBER },
	{ "char", JFR_NUMBER }, { "byte", JFR_BYTE },	  { "boolean", JFR_BYTE },
	{ "float", JFR_FLOAT }, { "double", JFR_DOUBLE }, { "java.lang.String", JFR_STRING },
};

struct parser {
	struct cursor cursor;
	struct jfr_types *types;
	struct span *strings;
	size_t string_count;
};

struct element {
	struct span tag, name;
	uint64_t id, class_id;
	bool pooled, is_array;
};

/* Only names matter, so the prose that describes the types is left out where it is long. */
static void read_strings(struct parser *parser)
{
	struct buffer text = { 0 };
	uint64_t key;

	parser->string_count = jfr_take_count(&parser->cursor);
	parser->strings = alloc_resize(NULL, parser->string_count, sizeof(*parser->strings));
	for (size_t i = 0; i < parser->string_count; i++) {
		text.len = 0;
		jfr_take_string(&parser->cursor, &text, &key);
		parser->strings[i] = text.len && text.len <= LONGEST_NAME ?
					     arena_copy(&parser->types->names, buffer_span(&text)) :
					     SPAN("");
	}
	buffer_release(&text);
}

static struct span take_text(struct parser *parser)
{
	uint64_t index = jfr_take_number(&parser->cursor);

	if (index < parser->string_count)
		return parser->strings[index];
	jfr_give_up(&parser->cursor);
	return SPAN("");
}

static struct element take_attributes(struct parser *parser)
{
	struct element element = { .tag = take_text(parser), .name = SPAN("") };

	for (size_t count = jfr_take_count(&parser->cursor); count; count--) {
		struct span key = take_text(parser), value = take_text(parser);

		if (span_is(key, "name"))
			element.name = value;
		else if (span_is(key, "id"))
			span_to_decimal(value, &element.id);
		else if (span_is(key, "class"))
			span_to_decimal(value, &element.class_id);
		else if (span_is(key, "constantPool"))
			element.pooled = !span_is(value, "false");
		else if (span_is(key, "dimension"))
			element.is_array = !span_is(value, "0");
	}
	return element;
}

/* An id that comes again describes its type afresh. */
static uint32_t add_type(struct jfr_types *types, const struct element *element)
{
	size_t known = types->ids.count;
	uint32_t index = id_map_add(&types->ids, element->id);

	ARRAY_RESERVE(types->items, types->capacity, types->ids.count);
	if (index < known)
		free(types->items[index].fields.items);
	types->items[index] = (struct jfr_type){ .name = element->name, .encoding = JFR_STRUCT };
	for (size_t i = 0; i < COUNT_OF(primitives); i++)
		if (span_is(element->name, primitives[i].name))
			types->items[index].encoding = primitives[i].encoding;
	return index;
}

static void add_field(struct jfr_type *type, const struct element *element)
{
	struct jfr_field field = { .encoding = element->pooled ? JFR_KEY : JFR_STRUCT,
				   .is_array = element->is_array,
				   .type_id = element->class_id };

	for (size_t i = 0; i < COUNT_OF(roles) && type->fields.count < UINT16_MAX; i++) {
		if (span_is(element->name, roles[i].name) && !type->field_plus_one[roles[i].role]) {
			field.role = roles[i].role;
			type->field_plus_one[field.role] = (uint16_t)(type->fields.count + 1);
		}
	}
	LIST_ADD(type->fields, field);
}

/* `parent` is the index of the type whose element this is in, plus one, or 0. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_LEVELS bounds it. */
static void read_element(struct parser *parser, uint32_t parent, unsigned level)
{
	struct element element = take_attributes(parser);
	uint32_t self = 0;

	if (level == MOST_LEVELS)
		jfr_give_up(&parser->cursor);
	if (span_is(element.tag, "class"))
		self = 1 + add_type(parser->types, &element);
	else if (span_is(element.tag, "field") && parent)
		add_field(&parser->types->items[parent - 1], &element);
	for (size_t count = jfr_take_count(&parser->cursor); count && !parser->cursor.overrun;
	     count--)
		read_element(parser, self, level + 1);
}

static bool link_fields(struct jfr_types *types, struct jfr_type *type)
{
	type->only_numbers = type->fields.count > 0;
	for (size_t i = 0; i < type->fields.count; i++) {
		struct jfr_field *field = &type->fields.items[i];

		field->type = jfr_type_of(types, field->type_id);
		if (!field->type)
			return false;
		if (field->encoding != JFR_KEY)
			field->encoding = field->type->encoding;
		type->only_numbers &= !field->is_array &&
				      (field->encoding == JFR_NUMBER || field->encoding == JFR_KEY);
	}
	return true;
}

const char *jfr_types_read(struct jfr_types *types, struct span event)
{
	struct parser parser = { cursor_over(event), types, NULL, 0 };

	if (event.len > MOST_BYTES)
		return "its metadata is larger than the limit of 16 MiB";
	for (int i = 0; i < 3; i++) /* Its time, duration and id. */
		jfr_take_number(&parser.cursor);
	read_strings(&parser);
	read_element(&parser, 0, 0);
	free(parser.strings);
	if (parser.cursor.overrun)
		return "its metadata is malformed, or nested deeper than the limit of 32 levels";
	for (size_t i = 0; i < types->ids.count; i++)
		if (!link_fields(types, &types->items[i]))
			return "its metadata has a field of a type that it does not describe";
	return NULL;
}

struct jfr_type *jfr_type_named(const struct jfr_types *types, const char *name)
{
	for (size_t i = 0; i < types->ids.count; i++)
		if (span_is(types->items[i].name, name))
			return &types->items[i];
	return NULL;
}

void jfr_types_release(struct jfr_types *types)
{
	for (size_t i = 0; i < types->ids.count; i++) {
		free(types->items[i].fields.items);
		free(types->items[i].pool.starts);
		id_map_release(&types->items[i].pool.keys);
	}
	free(types->items);
	id_map_release(&types->ids);
	arena_release(&types->names);
	*types = (struct jfr_types){ 0 };
}

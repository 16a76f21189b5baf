#include "common/io/json.h"

#include <yajl/yajl_parse.h>

#include "common/base/alloc.h"
#include "common/base/utf8.h"

struct json {
	yajl_handle parser;
	json_handler *handle;
	void *context;
};

#define CALLBACK(name, token, text, ...)                         \
	static int name(void *self, ##__VA_ARGS__)               \
	{                                                        \
		struct json *json = self;                        \
		return json->handle(json->context, token, text); \
	}
#define BYTES ((struct span){ (const char *)bytes, len })

CALLBACK(on_key, JSON_KEY, BYTES, const unsigned char *bytes, size_t len)
CALLBACK(on_string, JSON_STRING, BYTES, const unsigned char *bytes, size_t len)
CALLBACK(on_number, JSON_NUMBER, BYTES, const char *bytes, size_t len)
CALLBACK(on_boolean, JSON_LITERAL, value ? SPAN("true") : SPAN("false"), int value)
CALLBACK(on_null, JSON_LITERAL, SPAN("null"))
CALLBACK(on_object, JSON_OPEN, SPAN("{"))
CALLBACK(on_object_end, JSON_CLOSE, SPAN("}"))
CALLBACK(on_array, JSON_OPEN, SPAN("["))
CALLBACK(on_array_end, JSON_CLOSE, SPAN("]"))

/* yajl does not check what it allocates. */
static void *resize(void *unused, void *bytes, size_t size)
{
	return alloc_resize(bytes, size, 1);
}

static void *allocate(void *unused, size_t size)
{
	return resize(unused, NULL, size);
}

static void release(void *unused, void *bytes)
{
	free(bytes);
}

struct json *json_new(json_handler *handle, void *context)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_map_key = on_key,
		.yajl_start_map = on_object,
		.yajl_end_map = on_object_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_array_end,
	};
	yajl_alloc_funcs memory = { .malloc = allocate, .realloc = resize, .free = release };
	struct json *json = alloc_zeroed(1, sizeof(*json));

	*json = (struct json){ yajl_alloc(&callbacks, &memory, json), handle, context };
	yajl_config(json->parser, yajl_allow_multiple_values, 1);
	yajl_config(json->parser, yajl_dont_validate_strings, 1);
	return json;
}

void json_free(struct json *json)
{
	if (json)
		yajl_free(json->parser);
	free(json);
}

bool json_feed(struct json *json, struct span text)
{
	return yajl_parse(json->parser, (const unsigned char *)text.ptr, text.len) ==
	       yajl_status_ok;
}

size_t json_stopped_at(const struct json *json)
{
	return yajl_get_bytes_consumed(json->parser);
}

static bool keep_string(void *buffer, enum json_token token, struct span text)
{
	buffer_set(buffer, text);
	return token == JSON_STRING;
}

bool json_unescape(struct span body, struct buffer *text)
{
	struct json *json = json_new(keep_string, text);

	text->len = 0;

	bool ok = json_feed(json, SPAN("\"")) && json_feed(json, body) &&
		  json_feed(json, SPAN("\""));

	json_free(json);
	return ok;
}

void json_add_string(struct buffer *out, struct span text, bool keeps_bytes)
{
	buffer_add_byte(out, '"');
	while (text.len) {
		struct span before = text;
		uint32_t code = utf8_take(&text);
		struct span bytes = span_before(before, before.len - text.len);

		if (code == '"' || code == '\\')
			buffer_printf(out, "\\%c", (char)code);
		else if (code == UTF8_REPLACEMENT && bytes.len == 1 && keeps_bytes)
			buffer_printf(out, "\\udc%02x", (unsigned char)bytes.ptr[0]);
		else if (code == UTF8_REPLACEMENT || utf8_is_control(code))
			buffer_printf(out, "\\u%04x", code);
		else
			buffer_add(out, bytes);
	}
	buffer_add_byte(out, '"');
}

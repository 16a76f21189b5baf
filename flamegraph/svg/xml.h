/* xml.h - makes any bytes safe as XML text, or as an attribute's value in double quotes.
 * What XML cannot hold, such as a control byte or invalid UTF-8, becomes U+FFFD. */
#ifndef FLAMEGRAPH_SVG_XML_H
#define FLAMEGRAPH_SVG_XML_H

#include "common/base/buffer.h"

void xml_add_text(struct buffer *out, struct span text);

/* For what users had to escape for flamegraph.pl: a valid entity, such as &amp;, is kept. */
void xml_add_setting(struct buffer *out, struct span text);

/* As a setting, within a comment. */
void xml_add_comment(struct buffer *out, struct span text);

/* Adds ` name="value"`, with the value as a setting. */
void xml_add_attribute(struct buffer *out, struct span name, struct span value);

#endif

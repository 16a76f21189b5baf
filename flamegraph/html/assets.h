/* assets.h - the viewer's markup, style sheets and scripts, as they go into a page. */
#ifndef FLAMEGRAPH_HTML_ASSETS_H
#define FLAMEGRAPH_HTML_ASSETS_H

#include "common/base/buffer.h"

/* The style, which ends the head, and then the body's markup. */
void assets_add_page(struct buffer *out);

void assets_add_script(struct buffer *out);

#endif

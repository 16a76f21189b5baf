/* java-native.h - the frames of compiled code among Java's, from `jhsdb jstack --mixed`,
 *
 *	0x00007f3000001a4c	* shop.Main.main(java.lang.String[]) bci:4 line:10
 *	0x00007f4000076592	JavaMain + 0xd82
 *
 * and from Android.
 *
 *	kernel: SyS_epoll_wait+0x288/0x364
 *	native: #00 pc 000000000007cd8c  /system/lib64/libc.so (__epoll_pwait+8)
 */
#ifndef FORMATS_DUMPS_JAVA_NATIVE_H
#define FORMATS_DUMPS_JAVA_NATIVE_H

#include "formats/dumps/text.h"

/* Gets a line without its indent. */
enum dump_line java_read_native_line(struct dump_text *text, struct span whole);

#endif

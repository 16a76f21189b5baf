#include "common/symbols/stripped/xz.h"

bool xz_unpack(struct span packed, struct buffer *bytes)
{
	return false;
}

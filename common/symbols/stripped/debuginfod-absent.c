#include "common/symbols/stripped/debuginfod.h"

bool debuginfod_fetch(const struct build_id *id, enum debuginfod_file file, struct buffer *path,
		      const char **trouble)
{
	*trouble = "libdebuginfod was left out of this build";
	return false;
}

#include "common/io/files/period.h"

#include <inttypes.h>
#include <time.h>

#define MILLISECOND UINT64_C(1000000)
#define DATE_FORMAT "%Y%m%dT%H%M%S"
#define SUFFIX "ms.pb.gz"
#define MOST_MILLISECONDS (UINT64_MAX / MILLISECOND / 2)

void period_add_name(struct buffer *path, struct period period)
{
	uint64_t start = period.start / MILLISECOND;
	time_t seconds = (time_t)(start / 1000);
	char date[32];
	struct tm utc;

	strftime(date, sizeof(date), DATE_FORMAT, gmtime_r(&seconds, &utc));
	buffer_printf(path, "%s.%03" PRIu64 "Z-%" PRIu64 SUFFIX, date, start % 1000,
		      (period.end + MILLISECOND - 1) / MILLISECOND - start);
}

bool period_of_file(const char *path, struct period *period)
{
	struct span name = span_basename(span_of(path));
	struct tm utc = { 0 };
	const char *after_date = strptime(name.ptr, DATE_FORMAT ".", &utc);
	uint64_t fraction, length;

	if (!after_date)
		return false;

	struct span rest = span_of(after_date);
	uint64_t start = (uint64_t)timegm(&utc) * 1000;

	if (!span_to_decimal(span_split(&rest, 'Z'), &fraction) || !span_strip_prefix(&rest, "-") ||
	    !span_strip_suffix(&rest, SUFFIX) || !span_to_decimal(rest, &length) ||
	    fraction >= 1000 || start > MOST_MILLISECONDS || length > MOST_MILLISECONDS - start)
		return false;
	period->start = (start + fraction) * MILLISECOND;
	period->end = period->start + length * MILLISECOND;
	return true;
}

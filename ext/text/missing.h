// The ways in which people and programs write that a value is missing. The text has been trimmed.
#ifndef OUTLIER_TEXT_MISSING_H
#define OUTLIER_TEXT_MISSING_H

#include "base/host.h"

// Nothing, or a spelling of NA, NaN or NULL: missing in any column.
INTERNAL bool spells_null(const char *text, const char *end);

// Those, and what means missing among numbers but could be a level of a category, such as "None".
INTERNAL bool spells_missing(const char *text, const char *end);

// One dash, which means missing too, except that accountants write it for zero.
INTERNAL bool is_lone_dash(const char *text, const char *end);

#endif

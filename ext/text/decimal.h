// Between doubles and decimal digits, correctly rounded and under any C locale.
// SQLite's own conversions are neither, in the versions that we support.
#ifndef OUTLIER_TEXT_DECIMAL_H
#define OUTLIER_TEXT_DECIMAL_H

#include "base/host.h"

// The double nearest to digits * 10^exponent.
INTERNAL double decimal_value(uint64_t digits, int exponent);

// The same for any number of digits, given as text in which every other character is skipped.
INTERNAL double decimal_value_of_text(const char *text, const char *end, int64_t exponent);

// Returned by value, so that decimal_text(x).text can be an argument.
typedef struct {
  char text[32];
} DecimalText;

// x in the fewest of 15, 16 or 17 digits that read back as x, less trailing zeros. The spelling is
// valid SQL and JSON: infinity is 9e999 and NaN is null.
INTERNAL DecimalText decimal_text(double x);

// The same with at most `precision` digits, from 1 to 17, for people to read.
INTERNAL DecimalText decimal_text_rounded(double x, int precision);

#endif

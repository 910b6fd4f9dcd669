// Between doubles and decimal digits, correctly rounded and under any C locale.
// SQLite's own conversions are neither, in the versions that we support.
#ifndef OUTLIER_TEXT_DECIMAL_H
#define OUTLIER_TEXT_DECIMAL_H

#include "base/host.h"

// The double nearest to digits * 10^exponent.
INTERNAL double decimal_value(uint64_t digits, int exponent);

// The same for any number of digits, given as text in which every other character is skipped.
INTERNAL double decimal_value_of_text(const char *text, const char *end, int64_t exponent);

// A number's size as digits * 10^last, with no zeros at the end of the digits.
typedef struct {
  uint64_t digits;
  int first, last; // the places of its first and last digit: 2 and -1 in 120.5
} Decimal;

// x, which is finite and not 0, rounded to at most `precision` digits, from 1 to 17.
INTERNAL Decimal decimal_of(double x, int precision);

// The multiple of 10^place that is nearest to x; x itself if a double has no such place.
INTERNAL double decimal_round(double x, int place);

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

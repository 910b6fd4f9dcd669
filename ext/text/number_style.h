// Writing a number as the other cells of its column are written.
#ifndef OUTLIER_TEXT_NUMBER_STYLE_H
#define OUTLIER_TEXT_NUMBER_STYLE_H

#include "text/number.h"

enum { LONGEST_AFFIX = 24 };

// What stands before and after the numeral, such as "($" and ")".
typedef struct {
  char before[LONGEST_AFFIX], after[LONGEST_AFFIX];
} Affixes;

typedef struct {
  Affixes positive, negative;
  int mark;          // under MARK_BOTH, a numeral that reads the same by either is written: 3625e-3
  int32_t separator; // between groups of digits, or 0
  bool in_lakhs;
  int places;               // the fewest; zeros fill up to them
  bool allows_two_readings; // if not, 1,234 gets a digit that settles it: 1,234.0 or 1,2340
} NumberStyle;

typedef struct {
  char text[2 * LONGEST_AFFIX + 96];
} StyledNumber;

// Takes them from text that was parsed as a number. False if they are too long.
INTERNAL bool read_affixes(const char *text, int64_t length, const ParsedNumber *parsed,
                           Affixes *out);

// `plain` is an integer's digits, or what decimal_text() gives.
INTERNAL void style_number(const NumberStyle *style, const char *plain, StyledNumber *out);

#endif

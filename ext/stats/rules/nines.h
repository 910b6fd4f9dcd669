// Numbers written all in nines, or in another repeated digit, which files use as codes for a
// missing value.
#ifndef OUTLIER_STATS_RULES_NINES_H
#define OUTLIER_STATS_RULES_NINES_H

#include "stats/rules/rule.h"

// Past this, a double cannot hold all the nines.
#define NINES_LIMIT 1e15

// 1, 11, 111, ...: as many ones as `size` has digits before the point. It has no loop, since every
// value of a table passes here: the binary exponent times log10(2) is the count, or one less.
static inline int64_t ones_as_long_as(double size) {
  static const int64_t ones[] = {1,
                                 11,
                                 111,
                                 1111,
                                 11111,
                                 111111,
                                 1111111,
                                 11111111,
                                 111111111,
                                 1111111111,
                                 11111111111,
                                 111111111111,
                                 1111111111111,
                                 11111111111111,
                                 111111111111111,
                                 1111111111111111};
  assert(size >= 1 && size < NINES_LIMIT);
  uint64_t bits;
  memcpy(&bits, &size, sizeof bits);
  int index = ((int)(bits >> 52) - 1023) * 1233 >> 12;
  return ones[index + ((int64_t)size > 9 * ones[index])];
}

// True of nines; of -11, -22, ... and 55, 66, ..., with any more of that digit, up to three of them
// after the point; and of 97, 98, 997, 998, ... of either sign. 11 to 44 are too often real.
INTERNAL bool is_spelt_as_code(double x);

// The quick part of that test, which looks only at the digits before the point.
static inline bool may_be_spelt_as_code(double x) {
  double size = min_real(max_real(fabs(x), 1), NINES_LIMIT - 5);
  int64_t whole = (int64_t)size, ones = ones_as_long_as(size);
  int64_t digit = (int64_t)(size / (double)ones);
  bool is_large = (x <= -9) | (x >= 55);
  return is_large & ((whole == digit * ones) | (whole >= 9 * ones - 2));
}

// True of 99, 999, ... and -9, -99, ..., with up to three more nines after the point.
INTERNAL bool is_nines(double x);

// A number, at least x, such that no nines of either sign lie above x and up to it. A search for
// nines can skip there.
INTERNAL double last_before_nines(double x);

// True of prices such as 49, 199 and 4.99.
INTERNAL bool ends_in_nine(double x);
INTERNAL bool ends_in_99_cents(double x);

// True if nines are outside the fences of `auto`, and also of the other sign than the column's
// centre or more than twice its size. So a price of 999 among prices of 1100 is taken as it stands.
static inline bool nines_stand_apart(const Fences *fences, double nines) {
  if (!side_is_outlier(fences_side(fences, nines))) return false;
  double center = fences->anchor_low;
  return (nines < 0) != (center < 0) || fabs(nines) > 2 * fabs(center);
}

#endif

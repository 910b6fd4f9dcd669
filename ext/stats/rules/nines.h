// Numbers written all in nines, or in another repeated digit, which files use as codes for a
// missing value.
#ifndef OUTLIER_STATS_RULES_NINES_H
#define OUTLIER_STATS_RULES_NINES_H

#include "stats/rules/rule.h"

// True of nines; of -11, -22, ... and 55, 66, ..., with any more of that digit, up to three of them
// after the point; and of 97, 98, 997, 998, ... of either sign. 11 to 44 are too often real.
INTERNAL bool is_spelt_as_code(double x);

// A quick way to rule that out, for a pass over a whole table: a bit for the hash of each spelling.
// About one other number in a hundred passes too.
typedef struct {
  uint8_t bits[1 << 13];
} CodeFilter;

INTERNAL void code_filter_begin(CodeFilter *filter);

// Of the size in single precision, so that a code has one hash however it was stored.
static inline uint32_t code_filter_hash(double x) {
  float size = (float)min_real(fabs(x), FLT_MAX);
  uint32_t bits;
  memcpy(&bits, &size, sizeof bits);
  return bits * 2654435761U >> 16;
}

static inline bool code_filter_passes(const CodeFilter *filter, double x) {
  uint32_t hash = code_filter_hash(x);
  return filter->bits[hash / 8] >> hash % 8 & 1;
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

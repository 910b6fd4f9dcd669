// The bulk of a sample: the values from which `auto` learns what is plausible. It leaves out a
// dominant value and zeros that many rows share, which say nothing of the others' spread, and
// values so remote that they would stretch the fences over themselves.
#ifndef OUTLIER_STATS_RULES_BULK_H
#define OUTLIER_STATS_RULES_BULK_H

#include "stats/order/subsample.h"

// A slip of scale is a factor of 10 or more. Half of that parts it from honest variation.
#define SLIP_RATIO 5.0

// Fewer values than this have no tails to speak of.
enum { FEWEST_WITH_TAILS = 5 };

typedef struct {
  Subsample values;       // may be empty
  int64_t nonzero_count;  // of the sample, before anything else was left out
  double dominant;        // the value of more than half of the sample
  int64_t dominant_count; // 0 if there is none
  int64_t zero_count;
  bool zero_is_shared; // by so many rows that it is no accident

  double center;    // the dominant value, or else the median
  double low, high; // the ends: about the 1st and 99th percentiles, stretched to the dominant value
} Bulk;

// `values` is not empty, and has room for four more omissions.
INTERNAL Bulk find_bulk(const Subsample *values);

// How many values lie beyond each end of a bulk of `count`: one in a hundred, and at least one.
static inline int64_t bulk_end_depth(int64_t count) { return max_int(1, count / 100); }

// How much to widen a margin that rests on few values: 7 times for 5 values, and twice for 30.
static inline double few_values_factor(int64_t count) { return 1 + 30 / (double)max_int(count, 2); }

// How near to zero a column of one sign plausibly comes, given its value `end` on the side of zero
// and a value `inner` further from zero. The wider their ratio, the nearer.
INTERNAL double plausible_toward_zero(double end, double inner, int64_t count);

// True if the bulk's ends and centre are whole numbers, as in a count or a code.
INTERNAL bool bulk_is_whole(const Bulk *bulk);

#endif

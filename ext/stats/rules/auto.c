// The fences of `auto`. Each lies beyond one end of the sample's bulk, by the bulk's width and a
// half, or by as much as a long tail can be expected to run on. Where the bulk has one sign, the
// fence on the side of zero is drawn in, to catch slips of sign and values in smaller units.
// Nines that lie outside the fences of the other values take no part in any of this.
#include "stats/rules/auto.h"

#include "stats/rules/bulk.h"
#include "stats/rules/nines.h"

// The least margin beyond the bulk, in its widths. Normal data has its fences at 9 sigma.
#define MARGIN_WIDTHS 1.5

// The least margin in steps of the column's resolution.
#define MARGIN_STEPS 5.0

// A few whole numbers are allowed a margin of up to this many, however close they lie.
#define MARGIN_OF_FEW_COUNTS 10.0

// From this many values on, a column's steps and gaps are no longer chance.
enum { FEWEST_WITH_SHAPE = 20 };

// The counts of values around which a margin must be as large as the values themselves, and a step
// as large as the bulk's width.
#define FEW_FOR_MARGIN 3.0
#define FEW_FOR_STEP 7.0

// Values that differ by less than this share of their size differ by rounding alone.
#define ROUNDING_NOISE 1e-9

// The greatest ratio that a tail is expected to repeat.
#define MAX_TAIL_RATIO 30.0

// How often it may repeat that ratio for each tenfold of rows. At this rate, about one lognormal
// column in twenty has a value past the fence, whatever its length.
#define REPEATS_PER_DECADE 0.6

// A value continues the bulk if the step to it is at most this share of the way from the bulk's
// centre to its end.
#define CONTINUOUS_STEP 0.15

// Values that run on across zero, as temperatures do, may go this many such steps further.
#define STEPS_PAST_ZERO 3.0

// A lone value that is this many times smaller than the next is in other units.
#define UNIT_RATIO 50.0

// Nines that are this many times the size of the next value are codes, not measurements.
#define NEGATIVE_NINES_GAP 1.5
#define POSITIVE_NINES_GAP 2.0
enum { FREQUENT_NINES = 3 };

// The most kinds of nines that one sample is checked for.
enum { MAX_NINES = 4 };

// One side of a bulk, with its signs turned as its tail's are, so that outwards is upwards.
typedef struct {
  const Bulk *bulk;
  Tail tail;
  double end, other_end, center;
  double width; // positive and finite
} BulkSide;

static bool bulk_is_constant(const Bulk *bulk) {
  return !(bulk->high - bulk->low > ROUNDING_NOISE * fabs(bulk->center));
}

// A constant bulk takes its value's size for its width.
static double bulk_width(const Bulk *bulk) {
  if (bulk_is_constant(bulk)) return bulk->center != 0 ? fabs(bulk->center) : 1;
  return min_real(bulk->high - bulk->low, DBL_MAX);
}

static BulkSide side_of_bulk(const Bulk *bulk, double sign) {
  return (BulkSide){.bulk = bulk,
                    .tail = {&bulk->values, sign},
                    .end = sign > 0 ? bulk->high : -bulk->low,
                    .other_end = sign > 0 ? bulk->low : -bulk->high,
                    .center = sign * bulk->center,
                    .width = bulk_width(bulk)};
}

// (few / count)^2: an allowance that matters for about `few` values, and soon fades.
static double allowance_for_few(double few, const Bulk *bulk) {
  double ratio = few / (double)max_int(bulk->nonzero_count, 1);
  return ratio * ratio;
}

// A few values may lie close together by chance, so their margin is wider, and is at least a share
// of their size. Beside a constant, only a slip of scale is out of place.
static double margin_by_width(const BulkSide *side) {
  const Bulk *bulk = side->bulk;
  if (bulk_is_constant(bulk)) return (SLIP_RATIO - 1) * side->width;
  double margin = MARGIN_WIDTHS * side->width * few_values_factor(bulk->values.count);
  double size = max_real(fabs(side->end), fabs(side->other_end));
  return max_real(margin, size * allowance_for_few(FEW_FOR_MARGIN, bulk));
}

// Counts and the readings of a coarse sensor move in steps, and a few steps are never an outlier.
// The step is the distance from the bulk's end, if rows share it, to the next value inwards.
static double margin_by_steps(const BulkSide *side) {
  const Bulk *bulk = side->bulk;
  double by_count = min_real(few_values_factor(bulk->values.count), MARGIN_OF_FEW_COUNTS);
  if (!bulk_is_whole(bulk)) by_count = 0;
  if (bulk->values.count < FEWEST_WITH_SHAPE) return by_count;
  bool shared = side->end == side->center ||
                side->end == tail_at(side->tail, bulk_end_depth(bulk->values.count) + 1);
  if (!shared) return by_count;
  Subsample all = subsample_of(bulk->values.sample);
  double inward = tail_last_within((Tail){&all, side->tail.sign}, next_below(side->end));
  double step = min_real(side->end - inward, side->width);
  return max_real(by_count, MARGIN_STEPS * step);
}

// From about the 90th percentile to the 99th, a long tail grows by some ratio. It is allowed to
// grow by that ratio once more in a sample of up to 100, and more often in a larger one.
static double margin_by_tail(const BulkSide *side) {
  int64_t count = side->tail.values->count;
  if (count < FEWEST_WITH_TAILS) return 0;
  int64_t depth = min_int(10 * (bulk_end_depth(count) + 1), count / 2);
  double origin = side->other_end >= 0 ? 0 : side->center;
  double inner = tail_at(side->tail, depth) - origin;
  double outer = side->end - origin;
  if (!(inner > 0)) return 0;
  double ratio = min_real(outer / inner, MAX_TAIL_RATIO);
  double repeats = 1 + REPEATS_PER_DECADE * log10((double)max_int(count, 100) / 100);
  return outer * (pow(ratio, repeats) - 1);
}

// The last value that can be reached from `edge` by short steps, or one that is near `limit`.
static double follow_tail(Tail tail, double edge, double step, double limit) {
  while (edge + step < limit && task_tick(tail.values->sample->task, 16)) {
    double next = tail_last_within(tail, edge + step);
    if (!(next > edge)) break;
    edge = next;
  }
  return edge;
}

// A zero belongs if many rows share it, or if the bulk is wide for its distance from zero.
static bool zero_belongs(const BulkSide *side) {
  const Bulk *bulk = side->bulk;
  if (bulk->zero_is_shared) return true;
  double reach = 2 * (side->end - side->center) * few_values_factor(bulk->values.count);
  return bulk->zero_count > 0 && side->end + reach > 0;
}

// True if the value nearest to zero is all but zero, while the next is over half of the centre.
// Among a few values, such a gap would otherwise pass for a step. The side faces zero.
static bool ends_in_smaller_unit(const BulkSide *side) {
  if (side->tail.values->count < 3) return false;
  double smallest = -tail_at(side->tail, 0);
  double next = -tail_at(side->tail, 1);
  double center = -side->center;
  bool is_all_but_zero = smallest > 0 && smallest < next / UNIT_RATIO;
  return is_all_but_zero && next > center / 2;
}

// Draws in the fence of a side that faces zero, and whose values are therefore negative. Values
// pass if they are of the bulk's order of magnitude, or if they continue it, across zero too.
static double fence_toward_zero(const BulkSide *side, double fence) {
  const Bulk *bulk = side->bulk;
  double edge = zero_belongs(side) ? 0 : side->end;
  double by_scale = plausible_toward_zero(edge, side->center, bulk->values.count);
  // Among small whole numbers, 0 and 1 are steps like any other.
  if (by_scale > -2 && bulk_is_whole(bulk)) by_scale = 0;
  if (fence <= by_scale) return fence;
  if (edge < 0 && ends_in_smaller_unit(side)) return min_real(by_scale, edge / UNIT_RATIO);

  double step = side->width * max_real(allowance_for_few(FEW_FOR_STEP, bulk), ROUNDING_NOISE);
  if (!bulk->zero_is_shared) step += CONTINUOUS_STEP * (side->end - side->center);
  edge = follow_tail(side->tail, edge, step, fence);
  if (edge > 0) step *= STEPS_PAST_ZERO;
  fence = min_real(fence, max_real(edge + step, by_scale));

  // Amounts and counts that stop at a shared zero get a fence of exactly 0.
  bool stops_at_zero =
      edge == 0 && bulk->zero_is_shared && bulk->nonzero_count >= FEWEST_WITH_SHAPE;
  return stops_at_zero ? 0 : fence;
}

// Among prices such as 49, 199 and 299, a frequent 999 is one more. So is 99.99 beside 9.99, even
// if most rows pay nothing.
static bool bulk_is_prices(const Bulk *bulk) {
  if (ends_in_nine(bulk->low) && ends_in_nine(bulk->center) && ends_in_nine(bulk->high))
    return true;
  const Subsample *paid = &bulk->values;
  return paid->count > 0 && ends_in_99_cents(bulk->high) &&
         ends_in_99_cents(subsample_at(paid, paid->count / 2));
}

// Positive nines are often real, so they must be frequent, and stand out from many other values.
static bool positive_nines_may_be_code(const Bulk *bulk, double nines) {
  if (bulk->values.count < FEWEST_WITH_SHAPE || bulk_is_prices(bulk)) return false;
  return span_size(sample_ranks_between(bulk->values.sample, nines, nines)) >= FREQUENT_NINES;
}

// Draws in a fence so that it excludes nines of two digits or more, if they are the last values
// within it and a clear gap parts them from the next.
static double fence_before_nines(const BulkSide *side, double fence) {
  Subsample all = subsample_of(side->bulk->values.sample);
  Tail tail = {&all, side->tail.sign};
  double gap = tail.sign < 0 ? NEGATIVE_NINES_GAP : POSITIVE_NINES_GAP;
  while (fence >= 99 && task_tick(all.sample->task, 16)) {
    double last = tail_at(tail, 0);
    if (last > fence) last = tail_last_within(tail, fence);
    if (!(last >= 99 && is_nines(tail.sign * last))) break;
    if (tail.sign > 0 && !positive_nines_may_be_code(side->bulk, last)) break;
    double before = tail_last_within(tail, next_below(last));
    if (!(before <= last / gap)) break;
    fence = last / gap;
  }
  return fence;
}

// k scales the margin. Each unit above 1 adds at least a width, so that a large k passes anything.
static double fence_of_side(const Bulk *bulk, double sign, double k) {
  BulkSide side = side_of_bulk(bulk, sign);
  double margin = max_real(margin_by_width(&side), margin_by_steps(&side));
  margin = max_real(margin_by_tail(&side), margin);
  double fence = min_real(side.end + margin, DBL_MAX);
  if (side.end <= 0 && side.other_end < 0) fence = fence_toward_zero(&side, fence);
  fence = fence_before_nines(&side, fence);

  double base = bulk->zero_is_shared ? max_real(side.end, 0) : side.end;
  fence = max_real(fence, base);
  margin = min_real(fence - base, DBL_MAX);
  if (k < 1) fence = min_real(base + k * margin, fence);
  if (k > 1) fence = min_real(fence + (k - 1) * max_real(margin, side.width), DBL_MAX);
  return sign * fence + 0.0; // never -0
}

static Fences fences_of_bulk(const Bulk *bulk, double k) {
  return (Fences){.low = fence_of_side(bulk, -1, k),
                  .high = fence_of_side(bulk, 1, k),
                  .anchor_low = bulk->center,
                  .anchor_high = bulk->center,
                  .spread = bulk_width(bulk)};
}

// Nines that are at an extreme of `values`, or frequent enough to shape its bulk; NaN if none.
static double find_nines(const Subsample *values) {
  int64_t last = values->count - 1;
  int64_t depths[] = {last / 2, last / 6, min_int(bulk_end_depth(values->count), last), 0};
  for (int i = 0; i < COUNT_OF(depths); i++) {
    double low = subsample_at(values, depths[i]);
    if (is_nines(low)) return low;
    double high = subsample_at(values, last - depths[i]);
    if (is_nines(high)) return high;
  }
  return NAN;
}

Bulk bulk_without_sentinels(Sample *sample) {
  double nines[MAX_NINES];
  Span ranks[MAX_NINES];
  int found = 0;
  Subsample rest = subsample_of(sample);
  for (; found < MAX_NINES; found++) {
    nines[found] = find_nines(&rest);
    if (isnan(nines[found])) break;
    ranks[found] = sample_ranks_between(sample, nines[found], nines[found]);
    if (span_size(ranks[found]) == rest.count) break; // nothing would be left to judge them by
    subsample_omit(&rest, ranks[found]);
  }
  Bulk bulk = find_bulk(&rest);
  if (found == 0) return bulk;

  // The nines that belong with the rest after all are put back.
  Fences fences = fences_of_bulk(&bulk, 1);
  Subsample kept = subsample_of(sample);
  for (int i = 0; i < found; i++) {
    bool is_price = nines[i] > 0 && bulk_is_prices(&bulk);
    if (!is_price && nines_stand_apart(&fences, nines[i])) subsample_omit(&kept, ranks[i]);
  }
  return kept.count == rest.count ? bulk : find_bulk(&kept);
}

Fences auto_fences(Sample *sample, double k) {
  Bulk bulk = bulk_without_sentinels(sample);
  return fences_of_bulk(&bulk, k);
}

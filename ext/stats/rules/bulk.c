#include "stats/rules/bulk.h"

// Zeros are shared if there are this many, or if there are two and they fill 1% of the sample.
enum { MANY_ZEROS = 10 };

// Remote values are looked for in samples of this size and more.
enum { FEWEST_WITH_CORE = 8 };

// A value is remote only if it is this many widths of the core beyond it.
#define REMOTE_WIDTHS 4.0

double plausible_toward_zero(double end, double inner, int64_t count) {
  if (end == 0) return 0;
  double ratio = pow(inner / end, 2 * few_values_factor(count));
  return end / max_real(ratio, SLIP_RATIO);
}

static void omit_dominant(Bulk *bulk) {
  Subsample *values = &bulk->values;
  double median = subsample_at(values, values->count / 2);
  Span ties = sample_ranks_between(values->sample, median, median);
  if (span_size(ties) < 2 || 2 * span_size(ties) <= values->count) return;
  bulk->dominant = median;
  bulk->dominant_count = span_size(ties);
  subsample_omit(values, ties);
}

static Span ranks_of_zeros(const Subsample *values) {
  bool spans_zero = subsample_at(values, 0) <= 0 && subsample_at(values, values->count - 1) >= 0;
  return spans_zero ? sample_ranks_between(values->sample, 0, 0) : (Span){0, 0};
}

static void omit_shared_zeros(Bulk *bulk, Span zeros) {
  int64_t count = span_size(zeros);
  if (bulk->dominant_count > 0 && bulk->dominant == 0) {
    bulk->zero_is_shared = true;
  } else if (count >= MANY_ZEROS || (count >= 2 && 100 * count >= bulk->values.count)) {
    bulk->zero_is_shared = true;
    subsample_omit(&bulk->values, zeros);
  }
}

// The value past which a tail is remote from a core that runs from `inner` to `edge`.
static double core_reach(double inner, double edge, bool nears_zero, int64_t count) {
  double size = max_real(fabs(inner), fabs(edge));
  double by_width = REMOTE_WIDTHS * (edge - inner) * few_values_factor(count);
  double reach = edge + max_real(by_width, (SLIP_RATIO - 1) * size);
  return nears_zero ? min_real(reach, plausible_toward_zero(edge, inner, count)) : reach;
}

// Grows a core outwards from the middle of the sample, for as long as values lie within its reach.
// Returns the ranks of those that it never reaches, if they are enough to move the bulk's end.
static Span remote_ranks(Tail tail) {
  const Span none = {0, 0};
  int64_t count = tail.values->count;
  // Up to a sixth of a sample can be remote, or two values. More than that is a second hump.
  int64_t depth = max_int(2, count / 6);
  double inner = tail_at(tail, count - 1 - depth);
  double end = tail_at(tail, bulk_end_depth(count));
  while (task_tick(tail.values->sample->task, 16)) {
    double edge = tail_at(tail, depth);
    if (edge == inner && edge == 0) break; // no scale to judge by
    double reach = core_reach(inner, edge, end < 0, count);
    if (!(end > reach)) break;
    // The new edge stays 1% short of the reach, so that scattered slips cannot lead it on.
    int64_t next_depth = tail_count_beyond(tail, reach) + count / 100;
    if (next_depth >= depth) return tail_ranks_beyond(tail, reach);
    depth = next_depth;
  }
  return none;
}

static void omit_remote(Subsample *values) {
  if (values->count < FEWEST_WITH_CORE) return;
  Span below = remote_ranks((Tail){values, -1});
  Span above = remote_ranks((Tail){values, 1});
  subsample_omit(values, below);
  subsample_omit(values, above);
}

// True if all but one of a handful of values give a scale by which to judge the last.
static bool can_judge_one_of_few(const Bulk *bulk) {
  if (bulk->dominant_count == 0) return bulk->values.count >= 3;
  return bulk->dominant != 0 || bulk->values.count >= 2;
}

// Of a handful of values, only the one furthest from the centre is left beyond the ends.
static void find_ends_of_few(Bulk *bulk) {
  const Subsample *values = &bulk->values;
  int64_t first = 0;
  int64_t last = values->count - 1;
  if (can_judge_one_of_few(bulk)) {
    double below = bulk->center - subsample_at(values, first);
    double above = subsample_at(values, last) - bulk->center;
    if (below > above) first++;
    if (above > below) last--;
  }
  if (first > last) return;
  bulk->low = min_real(subsample_at(values, first), bulk->center);
  bulk->high = max_real(subsample_at(values, last), bulk->center);
}

static void find_ends(Bulk *bulk) {
  const Subsample *values = &bulk->values;
  bulk->center = bulk->dominant; // 0 if there is none
  if (bulk->dominant_count == 0 && values->count > 0) {
    bulk->center = subsample_at(values, values->count / 2);
  }
  bulk->low = bulk->high = bulk->center;
  if (values->count >= FEWEST_WITH_TAILS) {
    int64_t depth = bulk_end_depth(values->count);
    bulk->low = min_real(subsample_at(values, depth), bulk->center);
    bulk->high = max_real(subsample_at(values, values->count - 1 - depth), bulk->center);
  } else if (values->count > 0) {
    find_ends_of_few(bulk);
  }
}

Bulk find_bulk(const Subsample *values) {
  assert(values->count > 0);
  Bulk bulk = {.values = *values};
  omit_dominant(&bulk);
  Span zeros = ranks_of_zeros(values);
  bulk.zero_count = span_size(zeros);
  bulk.nonzero_count = values->count - bulk.zero_count;
  omit_shared_zeros(&bulk, zeros);
  omit_remote(&bulk.values);
  find_ends(&bulk);
  return bulk;
}

static bool is_whole_number(double x) { return x == floor(x); }

bool bulk_is_whole(const Bulk *bulk) {
  return is_whole_number(bulk->low) && is_whole_number(bulk->center) && is_whole_number(bulk->high);
}

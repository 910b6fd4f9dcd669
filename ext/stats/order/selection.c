// Quickselect, with pivots from a sample as in Floyd and Rivest (1975). If partitioning makes too
// little headway, pivots come from the median of medians, which bounds the time as in introselect.
#include "stats/order/selection.h"

enum {
  SHORT_SPAN = 16,     // spans up to this size are sorted outright
  SAMPLED_SPAN = 512,  // spans from this size on take their pivot from a sample
  PASS_BUDGET = 5,     // passes over the values that a selection makes before it plays safe
  MAX_SORT_DEPTH = 48, // levels of partitioning that a sort goes down before it plays safe
};

static void swap_doubles(double *a, double *b) {
  double kept = *a;
  *a = *b;
  *b = kept;
}

// An insertion sort whose branches do not depend on the data.
static void sort_short(double *values, int64_t count) {
  for (int64_t i = 1; i < count; i++) {
    double moving = values[i];
    values[i] = max_real(values[i - 1], moving);
    for (int64_t j = i - 1; j > 0; j--) {
      values[j] = max_real(values[j - 1], min_real(values[j], moving));
    }
    values[0] = min_real(values[0], moving);
  }
}

double array_at_rank(Task *task, double *values, int64_t count, int64_t rank) {
  Selection selection;
  selection_begin(&selection, task, values, count);
  return selection_at(&selection, rank);
}

// Each of the three ways to choose a pivot returns its index.
static int64_t median_of_three(double *values, int64_t count) {
  double *first = &values[count / 4];
  double *middle = &values[count / 2];
  double *last = &values[count - 1 - count / 4];
  double low = min_real(*first, *middle);
  double high = max_real(*first, *middle);
  double third = *last;
  *first = min_real(low, third);
  *middle = max_real(low, min_real(high, third));
  *last = max_real(high, third);
  return count / 2;
}

// Moves `size` values to the front, one from each stretch of the array. A multiplicative hash picks
// the place in each stretch, so that periodic data does not bias them.
static void gather_spread_sample(double *values, int64_t count, int64_t size) {
  int64_t stride = count / size;
  for (int64_t i = 0; i < size; i++) {
    uint32_t hash = ((uint32_t)i * 2654435761U) >> 12;
    int64_t offset = (int64_t)(hash % (uint32_t)stride);
    swap_doubles(&values[i], &values[i * stride + offset]);
  }
}

// Aims two standard errors to the central side of `rank`, which then falls in the smaller part.
static int64_t sampled_pivot(Task *task, double *values, int64_t count, int64_t rank) {
  int64_t size = (int64_t)(2 * sqrt(count));
  gather_spread_sample(values, count, size);
  double share = (double)rank / count;
  double margin = 1 + 2 * sqrt(size * share * (1 - share));
  int64_t middle = size / 2;
  int64_t chosen = (int64_t)(share < 0.5 ? min_real(share * size + margin, middle)
                                         : max_real(share * size - margin, middle));
  array_at_rank(task, values, size, chosen);
  return chosen;
}

// Slow, but at least 30% of the values lie on either side of it.
static int64_t median_of_medians(Task *task, double *values, int64_t count) {
  int64_t groups = count / 5;
  for (int64_t i = 0; i < groups && task_tick(task, 5); i++) {
    double *group = values + 5 * i;
    sort_short(group, 5);
    swap_doubles(&values[i], &group[2]);
  }
  array_at_rank(task, values, groups, groups / 2);
  return groups / 2;
}

// Moves the values below `bound` to the front, without branching, and counts them.
static int64_t gather_below(double *values, int64_t count, double bound) {
  int64_t below = 0;
  for (int64_t i = 0; i < count; i++) {
    double value = values[i];
    values[i] = values[below];
    values[below] = value;
    below += value < bound;
  }
  return below;
}

static int64_t choose_pivot(Task *task, double *values, int64_t count, bool play_safe,
                            int64_t rank) {
  if (play_safe) return median_of_medians(task, values, count);
  if (count < SAMPLED_SPAN) return median_of_three(values, count);
  return sampled_pivot(task, values, count, rank);
}

// Partitions a span that has only lesser or equal values before it, and returns the part that is
// now in its sorted place.
static Span partition_span(Task *task, double *values, Span span, bool play_safe, int64_t rank) {
  double *part = values + span.begin;
  int64_t count = span_size(span);
  int64_t chosen = choose_pivot(task, part, count, play_safe, rank - span.begin);
  double pivot = part[chosen];
  // A pivot equal to the value before the span is the span's least, so all its ties settle at once.
  if (span.begin > 0 && part[-1] == pivot) {
    int64_t ties = pivot == INFINITY ? count : gather_below(part, count, next_above(pivot));
    return (Span){span.begin, span.begin + ties};
  }
  swap_doubles(&part[chosen], &part[count - 1]);
  int64_t below = gather_below(part, count - 1, pivot);
  swap_doubles(&part[below], &part[count - 1]);
  return (Span){span.begin + below, span.begin + below + 1};
}

// Inserts a span in the list at `index`. A full list drops it, which costs only time later.
static bool remember_settled(Selection *selection, int index, Span span) {
  if (selection->settled_count == COUNT_OF(selection->settled)) return false;
  for (int i = selection->settled_count; i > index; i--) {
    selection->settled[i] = selection->settled[i - 1];
  }
  selection->settled_count++;
  selection->settled[index] = span;
  return true;
}

void selection_begin(Selection *selection, Task *task, double *values, int64_t count) {
  selection->task = task;
  selection->values = values;
  selection->count = count;
  selection->settled_count = 0;
}

// The unsettled span that comes just before the settled one at `index`.
static Span open_span_before(const Selection *selection, int index) {
  Span open = {0, selection->count};
  if (index > 0) open.begin = selection->settled[index - 1].end;
  if (index < selection->settled_count) open.end = selection->settled[index].begin;
  return open;
}

double selection_at(Selection *selection, int64_t rank) {
  double *values = selection->values;
  int next = 0; // the first settled span that ends after `rank`
  while (next < selection->settled_count && selection->settled[next].end <= rank) next++;
  Span open = open_span_before(selection, next);
  int64_t budget = PASS_BUDGET * span_size(open);
  while (rank >= open.begin && rank < open.end) {
    int64_t count = span_size(open);
    if (!task_tick(selection->task, count)) break;
    Span settled = open;
    budget -= count;
    if (count <= SHORT_SPAN) {
      sort_short(values + open.begin, count);
    } else {
      settled = partition_span(selection->task, values, open, budget < 0, rank);
    }
    bool remembered = remember_settled(selection, next, settled);
    if (rank < settled.begin) {
      open.end = settled.begin;
    } else {
      open.begin = settled.end;
      if (remembered) next++;
    }
  }
  return values[rank];
}

int64_t selection_count_below(const Selection *selection, double x) {
  const double *values = selection->values;
  Span in_doubt = {0, selection->count};
  for (int i = 0; i < selection->settled_count; i++) {
    Span settled = selection->settled[i];
    if (values[settled.end - 1] < x) {
      in_doubt.begin = settled.end;
    } else {
      in_doubt.end = values[settled.begin] < x ? settled.end : settled.begin;
      break;
    }
  }
  int64_t below = in_doubt.begin;
  for (int64_t i = in_doubt.begin; i < in_doubt.end; i++) below += values[i] < x;
  task_tick(selection->task, in_doubt.end - in_doubt.begin);
  return below;
}

static void sort_span(Task *task, double *values, Span span, int depth) {
  while (span_size(span) > SHORT_SPAN) {
    if (!task_tick(task, span_size(span))) return;
    depth++;
    int64_t middle = span.begin + span_size(span) / 2;
    Span settled = partition_span(task, values, span, depth > MAX_SORT_DEPTH, middle);
    sort_span(task, values, (Span){span.begin, settled.begin}, depth);
    span.begin = settled.end;
  }
  sort_short(values + span.begin, span_size(span));
}

void sort_doubles(Task *task, double *values, int64_t count) {
  sort_span(task, values, (Span){0, count}, 0);
}

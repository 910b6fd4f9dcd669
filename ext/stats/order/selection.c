#include "stats/order/selection.h"

enum { SHORT_SPAN = 16, SAMPLED_SPAN = 512 };

static void swap_doubles(double *a, double *b) {
  double kept = *a;
  *a = *b;
  *b = kept;
}

// An insertion sort whose branches do not depend on the data.
static void sort_short(double *values, int32_t count) {
  for (int32_t i = 1; i < count; i++) {
    double moving = values[i];
    values[i] = max_real(values[i - 1], moving);
    for (int32_t j = i - 1; j > 0; j--) {
      values[j] = max_real(values[j - 1], min_real(values[j], moving));
    }
    values[0] = min_real(values[0], moving);
  }
}

static double select_once(Task *task, double *values, int32_t count, int32_t rank) {
  Selection selection;
  selection_begin(&selection, task, values, count);
  return selection_at(&selection, rank);
}

// Each way of choosing a pivot returns its index.
static int32_t median_of_three(double *values, int32_t count) {
  double *a = &values[count / 4], *b = &values[count / 2], *c = &values[count - 1 - count / 4];
  double low = min_real(*a, *b), high = max_real(*a, *b), last = *c;
  *a = min_real(low, last);
  *b = max_real(low, min_real(high, last));
  *c = max_real(high, last);
  return count / 2;
}

// From a sample, a little to the central side of `rank`, which then falls in the smaller part.
static int32_t sampled_pivot(Task *task, double *values, int32_t count, int32_t rank) {
  int32_t size = (int32_t)(2 * sqrt(count)), stride = count / size;
  for (int32_t i = 0; i < size; i++) {
    uint32_t jitter = ((uint32_t)i * 2654435761U >> 12) % (uint32_t)stride;
    swap_doubles(&values[i], &values[i * stride + (int32_t)jitter]);
  }
  double share = (double)rank / count, margin = 1 + 2 * sqrt(size * share * (1 - share));
  int32_t middle = size / 2;
  int32_t chosen = (int32_t)(share < 0.5 ? min_real(share * size + margin, middle)
                                         : max_real(share * size - margin, middle));
  select_once(task, values, size, chosen);
  return chosen;
}

// Slow, but at least 30% of the values lie on either side of it.
static int32_t median_of_medians(Task *task, double *values, int32_t count) {
  int32_t groups = count / 5;
  for (int32_t i = 0; i < groups && task_tick(task, 5); i++) {
    double *group = values + (ptrdiff_t)5 * i;
    sort_short(group, 5);
    swap_doubles(&values[i], &group[2]);
  }
  select_once(task, values, groups, groups / 2);
  return groups / 2;
}

// Moves the values below `bound` to the front, without branching, and counts them.
static int32_t gather_below(double *values, int32_t count, double bound) {
  ptrdiff_t below = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    double value = values[i];
    values[i] = values[below];
    values[below] = value;
    below += value < bound;
  }
  return (int32_t)below;
}

// Partitions a span that has only lesser or equal values before it, and returns the part that is
// now in its sorted place. A pivot equal to the value before the span settles all its ties at once.
static Span partition_span(Task *task, double *values, Span span, bool guarded, int32_t rank) {
  double *part = values + span.begin;
  int32_t count = span.end - span.begin;
  int32_t chosen = guarded                ? median_of_medians(task, part, count)
                   : count < SAMPLED_SPAN ? median_of_three(part, count)
                                          : sampled_pivot(task, part, count, rank - span.begin);
  double pivot = part[chosen];
  if (span.begin > 0 && part[-1] == pivot) {
    return (Span){span.begin, span.begin + gather_below(part, count, next_above(pivot))};
  }
  swap_doubles(&part[chosen], &part[count - 1]);
  int32_t below = gather_below(part, count - 1, pivot);
  swap_doubles(&part[below], &part[count - 1]);
  return (Span){span.begin + below, span.begin + below + 1};
}

// Forgetting a span when the list is full costs time, not correctness.
static bool remember_settled(Selection *selection, int index, Span span) {
  if (selection->settled_count == COUNT_OF(selection->settled)) return false;
  for (int i = selection->settled_count++; i > index; i--) {
    selection->settled[i] = selection->settled[i - 1];
  }
  selection->settled[index] = span;
  return true;
}

void selection_begin(Selection *selection, Task *task, double *values, int64_t count) {
  selection->task = task;
  selection->values = values;
  selection->count = (int32_t)count;
  selection->settled_count = 0;
}

double selection_at(Selection *selection, int64_t rank) {
  double *values = selection->values;
  int next = 0;
  while (next < selection->settled_count && selection->settled[next].end <= rank) next++;
  Span open = {next > 0 ? selection->settled[next - 1].end : 0,
               next < selection->settled_count ? selection->settled[next].begin : selection->count};
  int64_t allowance = 5 * (int64_t)(open.end - open.begin);
  while (rank >= open.begin && rank < open.end) {
    int32_t count = open.end - open.begin;
    if (!task_tick(selection->task, count)) break;
    Span settled = open;
    allowance -= count;
    if (count <= SHORT_SPAN) {
      sort_short(values + open.begin, count);
    } else {
      settled = partition_span(selection->task, values, open, allowance < 0, (int32_t)rank);
    }
    bool remembered = remember_settled(selection, next, settled);
    if (rank < settled.begin) {
      open.end = settled.begin;
    } else {
      open.begin = settled.end;
      next += remembered;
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
  for (int32_t i = in_doubt.begin; i < in_doubt.end; i++) below += values[i] < x;
  task_tick(selection->task, in_doubt.end - in_doubt.begin);
  return below;
}

static void sort_span(Task *task, double *values, Span span, int depth_left) {
  while (span.end - span.begin > SHORT_SPAN) {
    if (!task_tick(task, span.end - span.begin)) return;
    int32_t middle = span.begin + (span.end - span.begin) / 2;
    Span settled = partition_span(task, values, span, --depth_left < 0, middle);
    sort_span(task, values, (Span){span.begin, settled.begin}, depth_left);
    span.begin = settled.end;
  }
  sort_short(values + span.begin, span.end - span.begin);
}

void sort_doubles(Task *task, double *values, int64_t count) {
  sort_span(task, values, (Span){0, (int32_t)count}, 48);
}

#include "stats/order/weighted.h"

double weighted_at(const WeightedValues *weighted, int64_t rank) {
  assert(rank >= 0 && rank < weighted_total(weighted));
  int64_t low = 0;
  int64_t high = weighted->count - 1;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (weighted->first_rank[middle + 1] <= rank) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return weighted->values[low];
}

// The index of the first value that is not below x.
static int64_t weighted_index_of(const WeightedValues *weighted, double x) {
  int64_t low = 0;
  int64_t high = weighted->count;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (weighted->values[middle] < x) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

int64_t weighted_count_below(const WeightedValues *weighted, double x) {
  return weighted->first_rank[weighted_index_of(weighted, x)];
}

static void add_weighted_values(Moments *moments, const WeightedValues *weighted, Span indexes) {
  for (int64_t i = indexes.begin; i < indexes.end; i++) {
    int64_t weight = weighted->first_rank[i + 1] - weighted->first_rank[i];
    moments_add_copies(moments, weighted->values[i], weight);
  }
}

Moments weighted_moments(const WeightedValues *weighted, double low, double high) {
  Span wanted = {weighted_index_of(weighted, low), weighted->count};
  if (high < DBL_MAX) wanted.end = weighted_index_of(weighted, next_above(high));

  Span inner = weighted->inner;
  Moments moments = moments_begin(0);
  if (wanted.begin < inner.begin && wanted.end > inner.end) {
    moments = weighted->inner_moments;
    add_weighted_values(&moments, weighted, (Span){wanted.begin, inner.begin});
    add_weighted_values(&moments, weighted, (Span){inner.end, wanted.end});
  } else {
    add_weighted_values(&moments, weighted, wanted);
  }
  return moments;
}

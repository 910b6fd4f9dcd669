// A least-significant-digit radix sort on a prefix of each value's key: the leading 33 bits in
// which the keys can differ. The few values that share a prefix are then sorted by comparison.

#include "stats/order/double_key.h"
#include "stats/order/selection.h"

enum {
  RADIX_BITS = 11,
  RADIX = 1 << RADIX_BITS,
  RADIX_DIGITS = 3,
  FEWEST_FOR_RADIX = 2048 // fewer values are sorted sooner by comparison
};

typedef struct {
  uint64_t least_key;
  int dropped_bits;
} KeyPrefix;

static inline uint64_t prefix_of(KeyPrefix prefix, double x) {
  return (key_of_double(x) - prefix.least_key) >> prefix.dropped_bits;
}

static inline int radix_digit(uint64_t prefix, int place) {
  return (int)(prefix >> (place * RADIX_BITS)) & (RADIX - 1);
}

VECTORIZED static KeyPrefix choose_prefix(const double *values, int64_t count) {
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for (int64_t i = 0; i < count; i++) {
    uint64_t key = key_of_double(values[i]);
    least = key < least ? key : least;
    greatest = key > greatest ? key : greatest;
  }
  KeyPrefix prefix = {least, 0};
  while ((greatest - least) >> prefix.dropped_bits >> (RADIX_DIGITS * RADIX_BITS)) {
    prefix.dropped_bits++;
  }
  return prefix;
}

// For each place and digit, how many values have that digit, or where the next of them goes.
typedef int32_t DigitTable[RADIX];

static void count_digits(DigitTable *tables, KeyPrefix prefix, const double *values,
                         int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = prefix_of(prefix, values[i]);
    for (int place = 0; place < RADIX_DIGITS; place++) tables[place][radix_digit(bits, place)]++;
  }
}

static void counts_to_positions(DigitTable table) {
  int32_t position = 0;
  for (int digit = 0; digit < RADIX; digit++) {
    int32_t count = table[digit];
    table[digit] = position;
    position += count;
  }
}

static void sort_by_prefix(DigitTable *tables, KeyPrefix prefix, double *values, double *spare,
                           int64_t count) {
  count_digits(tables, prefix, values, count);
  double *from = values;
  double *to = spare;
  for (int place = 0; place < RADIX_DIGITS; place++) {
    int32_t *table = tables[place];
    // Whole numbers often all have the same low digits.
    if (table[radix_digit(prefix_of(prefix, from[0]), place)] == count) continue;
    counts_to_positions(table);
    for (int64_t i = 0; i < count; i++) {
      int digit = radix_digit(prefix_of(prefix, from[i]), place);
      to[table[digit]++] = from[i];
    }
    double *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != values) memcpy(values, from, (size_t)count * sizeof(double));
}

// The first index after `from` whose value is below the one before it; `count` if there is none.
static int64_t next_descent(const double *values, int64_t count, int64_t from) {
  int64_t index = from + 1;
  while (index < count && values[index] >= values[index - 1]) index++;
  return index;
}

static void sort_within_prefixes(Task *task, KeyPrefix prefix, double *values, int64_t count) {
  int64_t descent = next_descent(values, count, 0);
  while (descent < count && task_ok(task)) {
    uint64_t shared = prefix_of(prefix, values[descent]);
    Span run = {descent, descent};
    while (run.begin > 0 && prefix_of(prefix, values[run.begin - 1]) == shared) run.begin--;
    while (run.end < count && prefix_of(prefix, values[run.end]) == shared) run.end++;
    sort_doubles(task, values + run.begin, span_size(run));
    descent = next_descent(values, count, run.end - 1);
  }
}

void radix_sort_doubles(Task *task, double *values, int64_t count) {
  assert(count <= INT32_MAX);
  if (count < FEWEST_FOR_RADIX) {
    sort_doubles(task, values, count);
    return;
  }
  if (!task_tick(task, 2 * count) || next_descent(values, count, 0) == count) return;
  ArenaMark mark = arena_mark(task);
  DigitTable *tables = arena_alloc_zeroed(task, RADIX_DIGITS, sizeof(DigitTable));
  double *spare = arena_alloc(task, count, sizeof(double));
  if (tables && spare) {
    KeyPrefix prefix = choose_prefix(values, count);
    sort_by_prefix(tables, prefix, values, spare, count);
    sort_within_prefixes(task, prefix, values, count);
  }
  arena_release(task, mark);
}

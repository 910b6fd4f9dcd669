#include "stats/sketch/digest.h"

#include "stats/order/double_key.h"

// What one joined centroid may take.
typedef struct {
  int64_t weight;
  uint64_t keys; // from its first member to its last
} JoinLimit;

static JoinLimit join_limit(int64_t n, int64_t resolution) {
  return (JoinLimit){n / resolution, UINT64_MAX / (uint64_t)resolution};
}

static inline bool may_join(JoinLimit limit, double first, double last, int64_t weight) {
  return weight <= limit.weight && key_of_double(last) - key_of_double(first) <= limit.keys;
}

static inline Centroid joined_centroid(double first, double last, int64_t weight) {
  return (Centroid){double_of_key(roundest_key(key_of_double(first), key_of_double(last))), weight};
}

// A digest of n values with no centroids yet. Its centroids are NULL on failure.
static Digest digest_with_room(Task *task, int64_t n, int64_t room) {
  task_tick(task, 2 * room);
  Centroid *centroids = task_alloc(task, room, sizeof(Centroid));
  return centroids ? (Digest){.n = n, .centroids = centroids} : (Digest){0};
}

static inline void append_centroid(Digest *digest, Centroid centroid) {
  digest->centroids[digest->count++] = centroid;
}

static int64_t count_sorted_distinct(const double *values, int64_t count) {
  int64_t distinct = 1;
  for (int64_t i = 1; i < count; i++) distinct += values[i] != values[i - 1];
  return distinct;
}

// Where the run of equal values that starts `indexes` ends, and where the one that ends it begins.
static inline int64_t end_of_first_run(const double *values, Span indexes) {
  int64_t end = indexes.begin + 1;
  while (end < indexes.end && values[end] == values[indexes.begin]) end++;
  return end;
}

static inline int64_t begin_of_last_run(const double *values, Span indexes) {
  int64_t begin = indexes.end - 1;
  while (begin > indexes.begin && values[begin - 1] == values[indexes.end - 1]) begin--;
  return begin;
}

static Span between_tails(const double *values, int64_t count) {
  Span inner = {0, count};
  for (int i = 0; i < DIGEST_TAIL && span_size(inner) > 0; i++) {
    inner.begin = end_of_first_run(values, inner);
    if (span_size(inner) > 0) inner.end = begin_of_last_run(values, inner);
  }
  return inner;
}

// Where the centroid that starts `indexes` ends. It takes whole runs of equal values.
static inline int64_t end_of_sorted_centroid(const double *values, Span indexes, JoinLimit limit) {
  int64_t first = indexes.begin;
  int64_t end = min_int(first + limit.weight, indexes.end);
  for (; end > first; end--) {
    bool ends_run = end == indexes.end || values[end] != values[end - 1];
    if (ends_run && may_join(limit, values[first], values[end - 1], end - first)) return end;
  }
  return end_of_first_run(values, indexes);
}

static void append_sorted(Digest *digest, const double *values, Span indexes, JoinLimit limit) {
  while (span_size(indexes) > 0) {
    int64_t first = indexes.begin;
    int64_t end = end_of_sorted_centroid(values, indexes, limit);
    append_centroid(digest, joined_centroid(values[first], values[end - 1], end - first));
    indexes.begin = end;
  }
}

Digest digest_of_sorted(Task *task, const double *values, int64_t count, int64_t resolution) {
  assert(count > 0);
  int64_t distinct = count_sorted_distinct(values, count);
  Digest digest = digest_with_room(task, count, distinct);
  if (!digest.centroids) return digest;

  const JoinLimit exact = {0};
  JoinLimit limit = distinct > resolution ? join_limit(count, resolution) : exact;
  Span inner = between_tails(values, count);
  append_sorted(&digest, values, (Span){0, inner.begin}, exact);
  append_sorted(&digest, values, inner, limit);
  append_sorted(&digest, values, (Span){inner.end, count}, exact);
  if (span_size(inner) > 0) {
    digest.inner = moments_of(task, values + inner.begin, span_size(inner), values[inner.begin]);
  }
  return digest;
}

static void append_centroids(Digest *digest, const Digest *from, Span indexes) {
  for (int64_t i = indexes.begin; i < indexes.end; i++) append_centroid(digest, from->centroids[i]);
}

static void merge_centroids(Digest *merged, const Digest *a, const Digest *b) {
  int64_t next_a = 0;
  int64_t next_b = 0;
  while (next_a < a->count && next_b < b->count) {
    Centroid of_a = a->centroids[next_a];
    Centroid of_b = b->centroids[next_b];
    // As numbers, since a branch on which comes first would be mispredicted half of the time.
    int64_t takes_a = of_a.value <= of_b.value;
    int64_t takes_b = of_b.value <= of_a.value;
    int64_t weight = takes_a * of_a.weight + takes_b * of_b.weight;
    append_centroid(merged, (Centroid){min_real(of_a.value, of_b.value), weight});
    next_a += takes_a;
    next_b += takes_b;
  }
  append_centroids(merged, a, (Span){next_a, a->count});
  append_centroids(merged, b, (Span){next_b, b->count});
}

// Adds to the inner moments those of a part's centroids at `indexes` that are not in the new tails.
static void add_former_tail(Digest *merged, const Digest *part, Span indexes) {
  Span inner = digest_inner(merged);
  if (span_size(inner) == 0) return;
  double low = merged->centroids[inner.begin - 1].value;
  double high = merged->centroids[inner.end].value;
  for (int64_t i = indexes.begin; i < indexes.end; i++) {
    Centroid centroid = part->centroids[i];
    if (centroid.value > low && centroid.value < high) {
      moments_add_copies(&merged->inner, centroid.value, centroid.weight);
    }
  }
}

static void add_inner_moments(Digest *merged, const Digest *part) {
  Span inner = digest_inner(part);
  moments_combine(&merged->inner, part->inner);
  add_former_tail(merged, part, (Span){0, inner.begin});
  add_former_tail(merged, part, (Span){inner.end, part->count});
}

Digest digest_merged(Task *task, const Digest *a, const Digest *b) {
  Digest merged = digest_with_room(task, a->n + b->n, a->count + b->count);
  if (!merged.centroids) return merged;
  merge_centroids(&merged, a, b);
  add_inner_moments(&merged, a);
  add_inner_moments(&merged, b);
  return merged;
}

static void append_joined(Digest *digest, const Centroid *from, Span indexes, JoinLimit limit) {
  int64_t next = indexes.begin;
  while (next < indexes.end) {
    Centroid first = from[next++];
    int64_t weight = first.weight;
    while (next < indexes.end &&
           may_join(limit, first.value, from[next].value, weight + from[next].weight)) {
      weight += from[next++].weight;
    }
    append_centroid(digest, joined_centroid(first.value, from[next - 1].value, weight));
  }
}

Digest digest_compressed(Task *task, const Digest *digest, int64_t resolution) {
  Digest compressed = digest_with_room(task, digest->n, digest->count);
  if (!compressed.centroids) return compressed;
  Span inner = digest_inner(digest);
  append_centroids(&compressed, digest, (Span){0, inner.begin});
  append_joined(&compressed, digest->centroids, inner, join_limit(digest->n, resolution));
  append_centroids(&compressed, digest, (Span){inner.end, digest->count});
  compressed.inner = digest->inner;
  return compressed;
}

WeightedValues digest_values(Task *task, const Digest *digest) {
  WeightedValues weighted = {
      .count = digest->count, .inner = digest_inner(digest), .inner_moments = digest->inner};
  weighted.values = task_alloc(task, digest->count, sizeof(double));
  weighted.first_rank = task_alloc(task, digest->count + 1, sizeof(int64_t));
  if (!weighted.values || !weighted.first_rank) return weighted;
  weighted.first_rank[0] = 0;
  for (int64_t i = 0; i < digest->count; i++) {
    weighted.values[i] = digest->centroids[i].value;
    weighted.first_rank[i + 1] = weighted.first_rank[i] + digest->centroids[i].weight;
  }
  return weighted;
}

void digest_values_end(WeightedValues *weighted) {
  sqlite3_free(weighted->values);
  sqlite3_free(weighted->first_rank);
}

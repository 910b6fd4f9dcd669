#include "stats/sketch/digest.h"

#include "stats/order/double_key.h"
#include "stats/rules/nines.h"

// A digest of n values with no centroids yet. Its centroids are NULL on failure.
static Digest digest_with_room(Task *task, int64_t n, int64_t room) {
  task_tick(task, 2 * room);
  Centroid *centroids = task_alloc(task, room, sizeof(Centroid));
  return centroids ? (Digest){.n = n, .centroids = centroids} : (Digest){0};
}

static inline void append_centroid(Digest *digest, Centroid centroid) {
  digest->centroids[digest->count++] = centroid;
}

static int64_t weight_of_centroids(const Digest *digest, Span indexes) {
  int64_t weight = 0;
  for (int64_t i = indexes.begin; i < indexes.end; i++) weight += digest->centroids[i].weight;
  return weight;
}

Span digest_inner_ranks(const Digest *digest) {
  Span inner = digest_inner(digest);
  int64_t below = weight_of_centroids(digest, (Span){0, inner.begin});
  int64_t above = weight_of_centroids(digest, (Span){inner.end, digest->count});
  return (Span){below, digest->n - above};
}

Digest digest_of_sorted(Task *task, const double *values, int64_t count) {
  Digest digest = digest_with_room(task, count, count);
  if (!digest.centroids) return digest;
  int64_t run_begin = 0;
  for (int64_t end = 1; end <= count; end++) {
    if (end < count && values[end] == values[run_begin]) continue;
    append_centroid(&digest, (Centroid){values[run_begin], end - run_begin});
    run_begin = end;
  }
  Span inner = digest_inner_ranks(&digest);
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

// What one joined centroid may take.
typedef struct {
  int64_t weight;
  uint64_t keys;         // from its first member to its last
  double no_nines_below; // from the value last looked at up to this
} JoinLimit;

// is_nines() for values that never descend, most of which it can pass without a look.
static inline bool meets_nines(JoinLimit *limit, double x) {
  if (x < limit->no_nines_below) return false;
  limit->no_nines_below = last_before_nines(x);
  return is_nines(x);
}

// Where the members of the joined centroid that starts `indexes` end. Sets their weight.
static inline int64_t end_of_members(const Centroid *from, Span indexes, JoinLimit *limit,
                                     int64_t *weight) {
  Centroid first = from[indexes.begin];
  int64_t end = indexes.begin + 1;
  *weight = first.weight;
  if (meets_nines(limit, first.value)) return end;
  for (; end < indexes.end; end++) {
    Centroid next = from[end];
    if (*weight + next.weight > limit->weight || meets_nines(limit, next.value)) break;
    if (key_of_double(next.value) - key_of_double(first.value) > limit->keys) break;
    *weight += next.weight;
  }
  return end;
}

// The roundest number from `first` to `last`, unless that would make up nines that no row has.
static inline double joined_value(double first, double last) {
  if (first == last) return first;
  double roundest = double_of_key(roundest_key(key_of_double(first), key_of_double(last)));
  return is_nines(roundest) ? next_above(roundest) : roundest;
}

void digest_compress(Task *task, Digest *digest, int64_t resolution) {
  JoinLimit limit = {digest->n / resolution, UINT64_MAX / (uint64_t)resolution, -INFINITY};
  const Digest before = *digest;
  Span inner = digest_inner(&before);
  task_tick(task, span_size(inner));

  // Joined centroids overwrite those that were read already.
  digest->count = inner.begin;
  while (span_size(inner) > 0) {
    int64_t weight;
    int64_t end = end_of_members(before.centroids, inner, &limit, &weight);
    double value =
        joined_value(before.centroids[inner.begin].value, before.centroids[end - 1].value);
    append_centroid(digest, (Centroid){value, weight});
    inner.begin = end;
  }
  append_centroids(digest, &before, (Span){inner.end, before.count});
}

Digest digest_copy(Task *task, const Digest *digest) {
  Digest copy = digest_with_room(task, digest->n, digest->count);
  if (!copy.centroids) return copy;
  append_centroids(&copy, digest, (Span){0, digest->count});
  copy.inner = digest->inner;
  return copy;
}

WeightedValues digest_values(Task *task, const Digest *digest) {
  WeightedValues weighted = {
      .count = digest->count, .inner = digest_inner(digest), .inner_moments = digest->inner};
  weighted.values = arena_alloc(task, digest->count, sizeof(double));
  weighted.first_rank = arena_alloc(task, digest->count + 1, sizeof(int64_t));
  if (!weighted.values || !weighted.first_rank) return weighted;
  weighted.first_rank[0] = 0;
  for (int64_t i = 0; i < digest->count; i++) {
    weighted.values[i] = digest->centroids[i].value;
    weighted.first_rank[i + 1] = weighted.first_rank[i] + digest->centroids[i].weight;
  }
  return weighted;
}

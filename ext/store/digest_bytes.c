// The stored form of a column's sketch. A centroid's value is the step from the key before it.
// Joined centroids lie at round numbers, so their steps end in many zero bits, which are counted
// and not stored. That lets about 7,000 centroids into the bytes of 2,000 doubles and counts.
#include "stats/order/double_key.h"
#include "stats/sketch/column_sketch.h"
#include "store/sketch_bytes.h"

enum {
  MAX_COLUMN_SKETCH_BYTES = 32000,
  CENTROID_COUNT_BYTES = 2,
  LEAST_CENTROID_BYTES = 3,
  INNER_MOMENTS_BYTES = 6 * DOUBLE_BYTES
};

// A step between two keys, as odd * 2^zeros.
typedef struct {
  int zeros;
  uint64_t odd;
} KeyStep;

static KeyStep step_to_centroid(const Digest *digest, int64_t index) {
  uint64_t before = index > 0 ? key_of_double(digest->centroids[index - 1].value) : 0;
  uint64_t step = key_of_double(digest->centroids[index].value) - before;
  assert(step > 0);
  int zeros = count_trailing_zeros(step);
  return (KeyStep){zeros, step >> zeros};
}

static int64_t digest_bytes(const Digest *digest) {
  int64_t bytes = CENTROID_COUNT_BYTES;
  for (int64_t i = 0; i < digest->count; i++) {
    bytes += 1 + varint_bytes(step_to_centroid(digest, i).odd);
    bytes += varint_bytes((uint64_t)digest->centroids[i].weight);
  }
  return span_size(digest_inner(digest)) > 0 ? bytes + INNER_MOMENTS_BYTES : bytes;
}

static void put_inner_moments(ByteWriter *writer, const Moments *moments) {
  put_double(writer, moments->shift);
  put_double(writer, moments->scale);
  put_double(writer, moments->sum.high);
  put_double(writer, moments->sum.low);
  put_double(writer, moments->squares.high);
  put_double(writer, moments->squares.low);
}

static void put_digest(ByteWriter *writer, const Digest *digest) {
  put_unsigned(writer, (uint64_t)digest->count, CENTROID_COUNT_BYTES);
  for (int64_t i = 0; i < digest->count; i++) {
    KeyStep step = step_to_centroid(digest, i);
    put_unsigned(writer, (uint64_t)step.zeros, 1);
    put_varint(writer, step.odd);
    put_varint(writer, (uint64_t)digest->centroids[i].weight);
  }
  if (span_size(digest_inner(digest)) > 0) put_inner_moments(writer, &digest->inner);
}

// An eighth lower, or as much lower as it takes for a centroid to have room for one more value.
static int64_t lower_resolution(int64_t resolution, int64_t n) {
  int64_t weight_limit = n / resolution;
  return min_int(resolution - resolution / 8, n / max_int(weight_limit + 1, 2));
}

void result_column_sketch(sqlite3_context *context, Task *task, const Digest *digest,
                          int64_t missing) {
  // Each try starts from the whole digest, so that the errors of the tries do not add up.
  Digest compressed = {0};
  const Digest *chosen = digest;
  int64_t resolution = SKETCH_RESOLUTION;
  int64_t bytes = digest_bytes(chosen);
  while (SKETCH_FRAME_BYTES + bytes > MAX_COLUMN_SKETCH_BYTES) {
    resolution = lower_resolution(resolution, digest->n);
    digest_end(&compressed);
    compressed = digest_copy(task, digest);
    digest_compress(task, &compressed, resolution);
    chosen = &compressed;
    bytes = digest_bytes(chosen);
  }
  SketchHeader header = {FIT_COLUMN_SKETCH, 1, digest->n, missing};
  ByteWriter writer = begin_sketch(task, header, bytes);
  put_digest(&writer, chosen);
  result_written_sketch(context, &writer);
  digest_end(&compressed);
}

// The key that follows `before`, which must be that of a finite double.
static uint64_t take_next_key(ByteReader *body, uint64_t before) {
  int zeros = (int)take_count(body, 1, 0, 63);
  uint64_t odd = take_varint(body);
  uint64_t room = key_of_double(DBL_MAX) - before;
  if (!reader_require(body, odd % 2 == 1 && odd <= room >> zeros)) return before;
  uint64_t key = before + (odd << zeros);
  reader_require(body, key >= key_of_double(-DBL_MAX));
  return key;
}

static void take_centroids(ByteReader *body, Digest *digest) {
  uint64_t key = 0;
  uint64_t weight_left = (uint64_t)digest->n;
  for (int64_t i = 0; i < digest->count; i++) {
    key = take_next_key(body, key);
    uint64_t weight = take_varint(body);
    if (!reader_require(body, weight >= 1 && weight <= weight_left)) return;
    weight_left -= weight;
    digest->centroids[i] = (Centroid){double_of_key(key), (int64_t)weight};
  }
  reader_require(body, weight_left == 0);
}

static void take_inner_moments(ByteReader *body, Digest *digest) {
  if (body->failed || span_size(digest_inner(digest)) == 0) return;
  Moments *moments = &digest->inner;
  moments->count = (double)span_size(digest_inner_ranks(digest));
  moments->shift = take_double(body);
  moments->scale = take_double(body);
  reader_require(body, scale_serves(moments->scale, moments->shift));
  moments->sum.high = take_bounded(body, -DBL_MAX, DBL_MAX);
  moments->sum.low = take_bounded(body, -DBL_MAX, DBL_MAX);
  moments->squares.high = take_bounded(body, -DBL_MAX, DBL_MAX);
  moments->squares.low = take_bounded(body, -DBL_MAX, DBL_MAX);
}

Digest read_column_sketch(Task *task, StoredSketch stored) {
  ByteReader *body = &stored.body;
  reader_require(body, body->left <= MAX_COLUMN_SKETCH_BYTES - SKETCH_FRAME_BYTES);
  Digest digest = {.n = stored.header.n};
  digest.count = take_count(body, CENTROID_COUNT_BYTES, 0, body->left / LEAST_CENTROID_BYTES);
  digest.centroids = task_alloc(task, digest.count, sizeof(Centroid));
  if (!digest.centroids) return (Digest){0};
  take_centroids(body, &digest);
  take_inner_moments(body, &digest);
  if (!close_sketch(task, &stored)) digest_end(&digest);
  return digest;
}

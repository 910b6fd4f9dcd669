#include "stats/sketch/column_sketch.h"

#include "stats/order/selection.h"

void column_sketch_end(ColumnSketch *sketch) {
  sqlite3_free(sketch->batch);
  for (int i = 0; i < sketch->part_count; i++) digest_end(&sketch->parts[i]);
}

static void compress_if_large(Task *task, Digest *digest) {
  if (digest->count > (int64_t)2 * SKETCH_RESOLUTION)
    digest_compress(task, digest, SKETCH_RESOLUTION);
}

static void merge_last_parts(Task *task, ColumnSketch *sketch) {
  assert(sketch->part_count >= 2);
  Digest *last = &sketch->parts[--sketch->part_count];
  Digest *before = last - 1;
  Digest merged = digest_merged(task, before, last);
  digest_end(before);
  digest_end(last);
  compress_if_large(task, &merged);
  *before = merged;
}

static bool last_parts_are_alike(const ColumnSketch *sketch) {
  if (sketch->part_count < 2) return false;
  const Digest *last = &sketch->parts[sketch->part_count - 1];
  return last[-1].count <= 2 * last->count;
}

void column_sketch_add_digest(Task *task, ColumnSketch *sketch, Digest digest) {
  if (digest.count == 0 || !task_ok(task)) {
    digest_end(&digest);
    return;
  }
  assert(sketch->part_count < MAX_SKETCH_PARTS);
  sketch->parts[sketch->part_count++] = digest;
  while (last_parts_are_alike(sketch)) merge_last_parts(task, sketch);
}

static void digest_batch(Task *task, ColumnSketch *sketch) {
  int64_t count = sketch->batch_count;
  sketch->batch_count = 0;
  radix_sort_doubles(task, sketch->batch, count);
  if (!task_ok(task)) return;
  Digest digest = digest_of_sorted(task, sketch->batch, count);
  compress_if_large(task, &digest);
  // The digest has room for the whole batch, so a copy is kept instead.
  column_sketch_add_digest(task, sketch, digest_copy(task, &digest));
  digest_end(&digest);
}

bool column_sketch_make_room(Task *task, ColumnSketch *sketch) {
  if (sketch->batch_count == SKETCH_BATCH) {
    digest_batch(task, sketch);
    return task_ok(task);
  }
  int64_t capacity = min_int(max_int(16, 4 * sketch->batch_capacity), SKETCH_BATCH);
  double *batch = task_resize(task, sketch->batch, capacity, sizeof(double));
  if (!batch) return false;
  sketch->batch = batch;
  sketch->batch_capacity = capacity;
  return true;
}

const Digest *column_sketch_digest(Task *task, ColumnSketch *sketch) {
  if (sketch->batch_count > 0) digest_batch(task, sketch);
  while (sketch->part_count > 1) merge_last_parts(task, sketch);
  return task_ok(task) ? &sketch->parts[0] : NULL;
}

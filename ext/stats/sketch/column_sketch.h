// Builds one digest, in bounded memory, from a stream of values or of other digests.
#ifndef OUTLIER_STATS_SKETCH_COLUMN_SKETCH_H
#define OUTLIER_STATS_SKETCH_COLUMN_SKETCH_H

#include "stats/sketch/digest.h"

enum {
  SKETCH_RESOLUTION = 8192, // of the digests in memory
  SKETCH_BATCH = 65536,     // values that are sorted and digested at a time
  MAX_SKETCH_PARTS = 17     // see `parts`; none has as many as 2^15 centroids
};

// Starts zeroed.
typedef struct {
  int64_t missing; // values that are not finite

  double *batch;
  int64_t batch_count, batch_capacity;

  // Each part has over twice the centroids of the next. Parts are merged only with others of about
  // their size, so that many tiny ones do not each cost a pass over a large one.
  Digest parts[MAX_SKETCH_PARTS];
  int part_count;
} ColumnSketch;

INTERNAL void column_sketch_end(ColumnSketch *sketch);

// The slow path of column_sketch_add().
INTERNAL bool column_sketch_make_room(Task *task, ColumnSketch *sketch);

static inline void column_sketch_add(Task *task, ColumnSketch *sketch, double x) {
  if (!isfinite(x)) {
    sketch->missing++;
  } else if (sketch->batch_count < sketch->batch_capacity ||
             column_sketch_make_room(task, sketch)) {
    sketch->batch[sketch->batch_count++] = x;
  }
}

// Takes the digest over, after a failure too.
INTERNAL void column_sketch_add_digest(Task *task, ColumnSketch *sketch, Digest digest);

// The digest of all that was added, which the sketch still owns. NULL on failure.
INTERNAL const Digest *column_sketch_digest(Task *task, ColumnSketch *sketch);

#endif

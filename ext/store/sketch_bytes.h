// Sketches as SQL values. A sketch has the header of a fit, then two counts, then the part that is
// its kind's own, and last a checksum. docs/fit-format.md is the specification.
#ifndef OUTLIER_STORE_SKETCH_BYTES_H
#define OUTLIER_STORE_SKETCH_BYTES_H

#include "stats/sketch/digest.h"
#include "stats/sketch/ols_sketch.h"
#include "store/fit_header.h"

// What all sketches share: sketch_frame.c.

// The most rows, usable or not, that a sketch stands for.
#define MAX_SKETCH_ROWS INT64_C(100000000000000)

enum {
  SKETCH_COUNT_BYTES = 6,
  SKETCH_CHECKSUM_BYTES = 4,
  SKETCH_FRAME_BYTES = FIT_HEADER_BYTES + 2 * SKETCH_COUNT_BYTES + SKETCH_CHECKSUM_BYTES
};

typedef struct {
  FitKind kind; // FIT_COLUMN_SKETCH or FIT_OLS_SKETCH
  int width;    // the values in a row: 1 for a column
  int64_t n, missing;
} SketchHeader;

// A value whose checksum is right. The kind's own part is borrowed from it, and is not yet checked.
typedef struct {
  SketchHeader header;
  ByteReader body;
} StoredSketch;

// False for SQL's NULL, and with a failure for anything but a sketch.
INTERNAL bool open_sketch(Task *task, sqlite3_value *value, StoredSketch *out);

// Fails unless the whole body was read and was sound. Returns task_ok().
INTERNAL bool close_sketch(Task *task, const StoredSketch *stored);

// A writer with room for a kind's own part of the length expected, and how it ends.
INTERNAL ByteWriter begin_sketch(Task *task, SketchHeader header, int64_t body_bytes);
INTERNAL void result_written_sketch(sqlite3_context *context, ByteWriter *writer);

// A column: digest_bytes.c.

// Compresses the digest as far as it must to take at most 32 KB.
INTERNAL void result_column_sketch(sqlite3_context *context, Task *task, const Digest *digest,
                                   int64_t missing);

// The digest is empty on failure.
INTERNAL Digest read_column_sketch(Task *task, StoredSketch stored);

// A regression: factor_bytes.c.

INTERNAL void result_ols_sketch(sqlite3_context *context, Task *task, const OlsSketch *sketch);

// `out` starts zeroed. False on failure.
INTERNAL bool read_ols_sketch(Task *task, StoredSketch stored, OlsSketch *out);

#endif

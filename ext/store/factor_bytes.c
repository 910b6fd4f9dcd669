// The stored form of a regression's sketch: the shifts, the scales and the triangle R of its
// factor.
#include "stats/scale.h"
#include "store/sketch_bytes.h"

static int64_t factor_bytes(int width) {
  int64_t triangle = (int64_t)(width + 1) * (width + 2) / 2;
  return (width + width + triangle) * DOUBLE_BYTES;
}

static void put_factor(ByteWriter *writer, Factor factor) {
  put_doubles(writer, factor.shift, factor.width);
  put_doubles(writer, factor.scale, factor.width);
  for (int row = 0; row <= factor.width; row++) {
    put_doubles(writer, factor_row(factor, row) + row, factor.width + 1 - row);
  }
}

void result_ols_sketch(sqlite3_context *context, Task *task, const OlsSketch *sketch) {
  assert(sketch->block_rows == 0);
  SketchHeader header = {FIT_OLS_SKETCH, sketch->factor.width, sketch->n, sketch->missing};
  ByteWriter writer = begin_sketch(task, header, factor_bytes(header.width));
  if (sketch->n > 0) put_factor(&writer, sketch->factor);
  result_written_sketch(context, &writer);
}

static void take_factor(ByteReader *body, Factor factor) {
  take_doubles(body, factor.shift, factor.width);
  for (int place = 0; place < factor.width; place++) {
    factor.scale[place] = take_double(body);
    reader_require(body, scale_serves(factor.scale[place], factor.shift[place]));
  }
  for (int row = 0; row <= factor.width; row++) {
    double *r = factor_row(factor, row);
    for (int column = 0; column < row; column++) r[column] = 0;
    r[row] = take_bounded(body, 0, DBL_MAX);
    for (int column = row + 1; column <= factor.width; column++) {
      r[column] = take_bounded(body, -DBL_MAX, DBL_MAX);
    }
  }
  reader_require(body, factor.r[0] > 0);
}

bool read_ols_sketch(Task *task, StoredSketch stored, OlsSketch *out) {
  if (!ols_sketch_begin(task, out, stored.header.width)) return false;
  out->n = stored.header.n;
  out->missing = stored.header.missing;
  if (out->n > 0) take_factor(&stored.body, out->factor);
  return close_sketch(task, &stored);
}

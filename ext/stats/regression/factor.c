#include "stats/regression/factor.h"

#include "stats/scale.h"

// A block is held by columns. Sums run in separate lanes, so that they vectorise.
enum { FACTOR_LANES = 4 };

static double *block_column(double *block, int column) {
  return block + (ptrdiff_t)column * FACTOR_BLOCK;
}

static inline double block_dot(const double *a, const double *b, int rows) {
  double sums[FACTOR_LANES] = {0};
  int i = 0;
  for (; i + FACTOR_LANES <= rows; i += FACTOR_LANES) {
    for (int lane = 0; lane < FACTOR_LANES; lane++) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < rows; i++) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// One Householder reflection a column folds the block into R, whose diagonal stays positive.
// R changes by small corrections, so that rounding does not build up over many blocks.
static void absorb_block(Factor factor, double *block, int rows, int first_column) {
  for (int j = first_column; j <= factor.width; j++) {
    double *r = factor_row(factor, j);
    const double *restrict pivot = block_column(block, j);
    double squares = block_dot(pivot, pivot, rows);
    if (squares < 0x1p-900) continue;
    double norm = sqrt(r[j] * r[j] + squares), per_norm = 1 / norm, per_head = 1 / (r[j] + norm);
    double growth = squares * per_head;
    r[j] += growth;
    for (int k = j + 1; k <= factor.width; k++) {
      double *restrict column = block_column(block, k), dot = block_dot(pivot, column, rows);
      double weight = (r[k] + dot * per_head) * per_norm;
      r[k] += (dot - r[k] * growth) * per_norm;
      for (int i = 0; i < rows; i++) column[i] -= weight * pivot[i];
    }
  }
}

void factor_begin(Factor factor, const double *shift_row) {
  memset(factor.shift, 0, (size_t)factor_doubles(factor.width) * sizeof(double));
  for (int place = 0; place < factor.width; place++) {
    factor.shift[place] = shift_row[place];
    factor.scale[place] = scale_for(shift_row[place]);
  }
}

static void rescale_column(Factor factor, int place, double scale) {
  int column = factor_column(factor.width, place);
  double ratio = scale / factor.scale[place];
  for (int row = 0; row <= column; row++) factor_row(factor, row)[column] *= ratio;
  factor.scale[place] = scale;
}

static void load_column(Factor factor, int place, const double *const *rows, int count,
                        double *out) {
  double scale = factor.scale[place], shift = factor.shift[place] * scale;
  for (int i = 0; i < count; i++) {
    double scaled = rows[i][place] * scale;
    if (fabs(scaled) > SCALED_LIMIT) {
      rescale_column(factor, place, scale_for(rows[i][place]));
      load_column(factor, place, rows, count, out);
      return;
    }
    out[i] = scaled - shift;
  }
}

void factor_add_rows(Task *task, Factor factor, const double *rows, int64_t count,
                     double *workspace) {
  int width = factor.width;
  for (const double *end = rows + count * width; rows < end;) {
    const double *complete[FACTOR_BLOCK];
    int size = 0;
    for (; rows < end && size < FACTOR_BLOCK; rows += width) {
      if (!isnan(rows[0])) complete[size++] = rows;
    }
    if (!task_tick(task, (int64_t)size * width * width)) return;
    for (int i = 0; i < size; i++) workspace[i] = 1;
    for (int place = 0; place < width; place++) {
      load_column(factor, place, complete, size,
                  block_column(workspace, factor_column(width, place)));
    }
    absorb_block(factor, workspace, size, 0);
  }
}

void factor_merge(Factor into, Factor other, double *workspace) {
  int size = into.width + 1;
  for (int row = 0; row < size; row++) workspace[row] = factor_row(other, row)[0];
  for (int place = 0; place < into.width; place++) {
    if (other.scale[place] < into.scale[place]) rescale_column(into, place, other.scale[place]);
    int column = factor_column(into.width, place);
    double ratio = into.scale[place] / other.scale[place], *out = block_column(workspace, column);
    for (int row = 0; row < size; row++) out[row] = factor_row(other, row)[column] * ratio;
  }
  absorb_block(into, workspace, size, 0);
}

void factor_drop(Factor factor, int column, double *workspace) {
  double *r = factor_row(factor, column);
  for (int k = column; k <= factor.width; k++) {
    *block_column(workspace, k) = r[k];
    r[k] = 0;
  }
  absorb_block(factor, workspace, 1, column + 1);
}

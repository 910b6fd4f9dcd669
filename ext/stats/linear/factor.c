#include "stats/linear/factor.h"

#include "stats/linear/matrix.h"
#include "stats/scale.h"

// A block's column with a smaller sum of squares counts as zero: its reflection would overflow.
static const double NEGLIGIBLE_SQUARES = 0x1p-900;

// Triangularises R stacked on the block, with one Householder reflection for each column. The
// diagonal stays positive, and R changes by small corrections, so that rounding does not build up
// over many blocks. The block is overwritten.
VECTORIZED static void absorb_block(Factor factor, double *block, int rows, int first_column) {
  assert(rows <= FACTOR_BLOCK);
  for (int j = first_column; j <= factor.width; j++) {
    double *r = factor_row(factor, j);
    const double *restrict pivot = factor_block_column(block, j);
    double squares = dot_product(pivot, pivot, rows);
    if (squares < NEGLIGIBLE_SQUARES) continue;

    double norm = sqrt(r[j] * r[j] + squares);
    double inverse_norm = 1 / norm;
    double inverse_sum = 1 / (r[j] + norm);
    double growth = squares * inverse_sum; // norm - r[j], without cancellation
    r[j] += growth;
    for (int k = j + 1; k <= factor.width; k++) {
      double *restrict column = factor_block_column(block, k);
      double dot = dot_product(pivot, column, rows);
      double multiple = (r[k] + dot * inverse_sum) * inverse_norm;
      r[k] += (dot - r[k] * growth) * inverse_norm;
      add_multiple(column, pivot, -multiple, rows);
    }
  }
}

void factor_add_block(Factor factor, double *block, int rows) {
  absorb_block(factor, block, rows, 0);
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

// A new shift adds a multiple of the intercept's column, of which R has only the first entry.
void factor_reshift(Factor factor, const double *shift_row) {
  double *first_row = factor_row(factor, 0);
  for (int place = 0; place < factor.width; place++) {
    double shift = shift_row[place];
    if (scale_for(shift) < factor.scale[place]) rescale_column(factor, place, scale_for(shift));
    double scale = factor.scale[place];
    double change = factor.shift[place] * scale - shift * scale;
    first_row[factor_column(factor.width, place)] += change * first_row[0];
    factor.shift[place] = shift;
  }
}

// Shifts and scales one value of each row. A value too large for the scale starts it over with a
// smaller one.
static void load_column(Factor factor, int place, const double *const *rows, int count,
                        double *out) {
  double scale = factor.scale[place];
  double shift = factor.shift[place] * scale;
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
  const double *end = rows + count * width;
  while (rows < end) {
    const double *complete[FACTOR_BLOCK];
    int size = 0;
    for (; rows < end && size < FACTOR_BLOCK; rows += width) {
      if (!isnan(rows[0])) complete[size++] = rows;
    }
    if (!task_tick(task, (int64_t)size * width * width)) return;

    double *intercept = factor_block_column(workspace, 0);
    for (int i = 0; i < size; i++) intercept[i] = 1;
    for (int place = 0; place < width; place++) {
      double *column = factor_block_column(workspace, factor_column(width, place));
      load_column(factor, place, complete, size, column);
    }
    absorb_block(factor, workspace, size, 0);
  }
}

// The rows of the other R stand in for the rows that it was made from.
void factor_merge(Factor into, Factor other, double *workspace) {
  assert(into.width == other.width);
  int size = into.width + 1;
  double *intercept = factor_block_column(workspace, 0);
  for (int row = 0; row < size; row++) intercept[row] = factor_row(other, row)[0];
  for (int place = 0; place < into.width; place++) {
    if (other.scale[place] < into.scale[place]) rescale_column(into, place, other.scale[place]);
    int column = factor_column(into.width, place);
    double ratio = into.scale[place] / other.scale[place];
    double *out = factor_block_column(workspace, column);
    for (int row = 0; row < size; row++) out[row] = factor_row(other, row)[column] * ratio;
  }
  absorb_block(into, workspace, size, 0);
}

void factor_drop(Factor factor, int column, double *workspace) {
  double *r = factor_row(factor, column);
  for (int k = column; k <= factor.width; k++) {
    factor_block_column(workspace, k)[0] = r[k];
    r[k] = 0;
  }
  absorb_block(factor, workspace, 1, column + 1);
}

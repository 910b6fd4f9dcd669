// The deviation is the product of two factors: one for the row's level, and one for its time.
#include "stats/series/noise.h"

#include "stats/order/ranking.h"
#include "stats/series/readings.h"

enum { MAX_LEVEL_BANDS = 16, LEVEL_SAMPLE = 8192 };

// The fewest rows in a band of level, and in a block of time.
enum { BAND_ROWS = 128, BLOCK_ROWS = 48 };

// No level, and no time, is taken to be quieter than these shares of the whole series.
#define QUIETEST_LEVEL 0.3
#define QUIETEST_TIME 0.1

// The size of errors in bands of level that hold equally many rows.
typedef struct {
  int count;
  double levels[MAX_LEVEL_BANDS]; // the median of each, ascending
  double sizes[MAX_LEVEL_BANDS];
} LevelBands;

// A level that moves less than the errors do shows only the noise of the rows it was made from.
static bool level_varies(Task *task, const double *errors, const double *levels, int64_t count,
                         double share) {
  if (count / BAND_ROWS < 2) return false;
  return central_range(task, levels, count) > sampled_size_quantile(task, errors, count, share);
}

// Each error is first divided by its scale.
static LevelBands measure_bands(Task *task, const double *errors, const double *scales,
                                const double *levels, int64_t count, double share) {
  LevelBands bands = {.count = 1};
  Ranked *rows = task_alloc(task, min_int(count, LEVEL_SAMPLE), sizeof *rows);
  double *sizes = task_alloc(task, min_int(count, LEVEL_SAMPLE), sizeof *sizes);
  int64_t taken = 0;
  int64_t stride = sampling_stride(count, LEVEL_SAMPLE);
  for (int64_t begin = 0; begin < count && task_ok(task); begin += stride) {
    int64_t row = sampled_row(begin, stride, count);
    if (isnan(errors[row]) || scales[row] <= 1 / LARGEST_READING) continue;
    rows[taken++] = (Ranked){levels[row], (int32_t)row};
  }
  if (level_varies(task, errors, levels, count, share)) {
    bands.count = (int)max_int(1, min_int(taken / BAND_ROWS, MAX_LEVEL_BANDS));
  }
  if (bands.count > 1) sort_ranked(task, rows, taken, NULL, NULL);
  for (int band = 0; band < bands.count && taken > 0; band++) {
    int64_t begin = taken * band / bands.count, end = taken * (band + 1) / bands.count;
    for (int64_t i = begin; i < end; i++) {
      sizes[i] = fabs(errors[rows[i].row]) / scales[rows[i].row];
    }
    bands.levels[band] = rows[(begin + end) / 2].key;
    bands.sizes[band] = quantile_in_place(task, sizes + begin, end - begin, share);
  }
  double least = QUIETEST_LEVEL * quantile_in_place(task, sizes, taken, share);
  for (int band = 0; band < bands.count; band++) {
    bands.sizes[band] = max_real(bands.sizes[band], least);
  }
  sqlite3_free(rows);
  sqlite3_free(sizes);
  return bands;
}

static double size_at_level(const LevelBands *bands, double level) {
  int above = 0;
  for (int band = 0; band < bands->count; band++) above += bands->levels[band] < level;
  if (above == 0) return bands->sizes[0];
  if (above == bands->count) return bands->sizes[above - 1];
  int below = above - 1;
  double share = (level - bands->levels[below]) / (bands->levels[above] - bands->levels[below]);
  return bands->sizes[below] + share * (bands->sizes[above] - bands->sizes[below]);
}

// The quantile of the sizes of errors in a window of two blocks.
static double window_size(Task *task, const double *errors, int64_t count, double share) {
  double sizes[3 * BLOCK_ROWS];
  assert(count <= COUNT_OF(sizes));
  int64_t taken = 0;
  for (int64_t i = 0; i < count; i++) {
    sizes[taken] = fabs(errors[i]);
    taken += !isnan(errors[i]);
  }
  return quantile_in_place(task, sizes, taken, share);
}

// A block takes the noisier of the two windows that it shares with its neighbours, so that the
// first rows of a noisy spell are not judged by the calm before them.
static void sizes_over_time(Task *task, const double *errors, int64_t count, double share,
                            double *sizes) {
  int64_t blocks = count / BLOCK_ROWS;
  if (blocks < 3) {
    for (int64_t i = 0; i < count; i++) sizes[i] = 1;
    return;
  }
  double least = QUIETEST_TIME * sampled_size_quantile(task, errors, count, share);
  double previous = 0;
  for (int64_t block = 0; block < blocks; block++) {
    int64_t begin = count * block / blocks, end = count * (block + 1) / blocks;
    double next = 0;
    if (block + 1 < blocks) {
      next = window_size(task, errors + begin, count * (block + 2) / blocks - begin, share);
    }
    for (int64_t i = begin; i < end; i++) sizes[i] = max_real(max_real(previous, next), least);
    previous = next;
  }
}

void estimate_noise(Task *task, const double *errors, const double *levels, int64_t count,
                    NoiseQuantile quantile, double *deviations) {
  sizes_over_time(task, errors, count, quantile.share, deviations);
  LevelBands bands = measure_bands(task, errors, deviations, levels, count, quantile.share);
  if (!task_tick(task, count)) return;
  for (int64_t i = 0; i < count; i++) {
    deviations[i] *= size_at_level(&bands, levels[i]) / quantile.normal_size;
  }
}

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
  if (count < 2 * BAND_ROWS) return false;
  double range =
      sampled_quantile(task, levels, count, 0.98) - sampled_quantile(task, levels, count, 0.02);
  return range > sampled_size_quantile(task, errors, count, share);
}

static LevelBands measure_bands(Task *task, const double *errors, const double *scales,
                                const double *levels, int64_t count, double share) {
  LevelBands bands = {.count = 1};
  Ranked *rows = task_alloc(task, min_int(count, LEVEL_SAMPLE), sizeof *rows);
  double *sizes = task_alloc(task, min_int(count, LEVEL_SAMPLE), sizeof *sizes);
  int64_t taken = 0;
  int64_t stride = sampling_stride(count, LEVEL_SAMPLE);
  for (int64_t i = 0; i < count && task_ok(task); i += stride) {
    if (!isnan(errors[i]) && scales[i] > 1 / LARGEST_READING)
      rows[taken++] = (Ranked){levels[i], (int32_t)i};
  }
  if (level_varies(task, errors, levels, count, share)) {
    bands.count = (int)max_int(1, min_int(taken / BAND_ROWS, MAX_LEVEL_BANDS));
  }
  if (bands.count > 1) sort_ranked(task, rows, taken, NULL, NULL);
  for (int band = 0; band < bands.count && taken > 0; band++) {
    int64_t begin = taken * band / bands.count, end = taken * (band + 1) / bands.count;
    for (int64_t i = begin; i < end; i++)
      sizes[i] = fabs(errors[rows[i].row]) / scales[rows[i].row];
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

// The greatest of 1, 0.1, 0.01, ... that divides every value, or 0.
static double decimal_resolution(const double *values, int64_t count) {
  double per_unit = 1;
  for (int64_t i = 0; i < count; i++) {
    while (fabs(values[i] * per_unit - rint(values[i] * per_unit)) > 1e-6) {
      per_unit *= 10;
      if (per_unit > 1e6) return 0;
    }
    if (values[i] != 0 && fabs(values[i] * per_unit) < 0.5) return 0;
  }
  return 1 / per_unit;
}

double sensor_resolution(Task *task, const double *values, int64_t count) {
  double *changes = task_alloc(task, count, sizeof *changes);
  if (!changes) return 0;
  int64_t change_count = 0;
  for (int64_t i = 1; i < count; i++) {
    if (values[i] != values[i - 1]) changes[change_count++] = fabs(values[i] - values[i - 1]);
  }
  double small_change = sampled_quantile(task, changes, change_count, 0.1);
  sqlite3_free(changes);
  // In a series that hardly ever changes, the only changes may be the outliers.
  bool is_step = change_count >= 16 + count / 25 ||
                 small_change <= 0.05 * sampled_size_quantile(task, values, count, 0.5);
  return is_step ? small_change : decimal_resolution(values, count);
}

// Each variance is a mean of squared errors, in which outliers have little say. It starts from the
// median error, and is found anew a few times. So a long tail raises it step by step, while gross
// errors, which stand apart from the noise, do not, however many they are.
#include "stats/series/noise.h"

#include "stats/order/sample.h"

// An error counts for at most this many standard deviations. One that is wild, as no long tail of
// the noise would be, counts for fewer still.
#define ERROR_CAP 3.5
#define WILD_SCORE 7
#define WILD_WORTH 2

#define NOISE_ROUNDS 3

// The rows on either side that make a row's stretch, and its spell.
#define STRETCH_REACH 50
#define SPELL_REACH 4

// Each mean is drawn towards that of the wider set, as if it had this many more rows of that size.
#define PRIOR_ROWS 20
#define SPELL_PRIOR 6

// Bands of level hold equally many rows, and at least this many.
#define BAND_ROWS 100
enum { MOST_BANDS = 16 };

// Sums over the rows before each row, so that the sum of any window is a difference.
typedef struct {
  double squares, rows;
} ErrorSums;

typedef struct {
  Predictions predictions;
  bool heeds_spells;
  uint8_t *bands;
  ErrorSums *sums;   // [count + 1]
  double *variances; // of each row
} NoiseFit;

static void assign_bands(Task *task, Predictions predictions, uint8_t *bands, double *scratch) {
  int band_count = (int)min_int(predictions.count / BAND_ROWS, MOST_BANDS);
  memset(bands, 0, (size_t)predictions.count);
  if (band_count < 2) return;
  int64_t taken = 0, stride = sampling_stride(predictions.count, 32 * (int64_t)band_count);
  for (int64_t begin = 0; begin < predictions.count; begin += stride) {
    scratch[taken++] = predictions.levels[sampled_row(begin, stride, predictions.count)];
  }
  sort_doubles(task, scratch, taken);
  double edges[MOST_BANDS];
  for (int b = 0; b < MOST_BANDS; b++) {
    edges[b] = b < band_count ? scratch[taken * b / band_count] : INFINITY;
  }
  for (int64_t i = 0; i < predictions.count; i++) {
    int band = 0;
    for (int half = MOST_BANDS / 2; half > 0; half /= 2) {
      band += half * (predictions.levels[i] > edges[band + half]);
    }
    bands[i] = (uint8_t)band;
  }
}

// Over the rows within `reach` of a row, but for itself.
static inline ErrorSums sums_around(const NoiseFit *fit, int64_t row, int64_t reach) {
  const ErrorSums *first = &fit->sums[max_int(row - reach, 0)], *own = &fit->sums[row];
  const ErrorSums *last = &fit->sums[min_int(row + reach + 1, fit->predictions.count)];
  return (ErrorSums){(own[0].squares - first->squares) + (last->squares - own[1].squares),
                     (own[0].rows - first->rows) + (last->rows - own[1].rows)};
}

static inline double shrunk_mean(ErrorSums sums, double prior, double prior_rows) {
  return (sums.squares + prior_rows * prior) / (sums.rows + prior_rows);
}

static void sum_capped_squares(const NoiseFit *fit) {
  ErrorSums sums = fit->sums[0] = (ErrorSums){0};
  for (int64_t i = 0; i < fit->predictions.count; i++) {
    double error = fit->predictions.errors[i];
    if (!isnan(error)) {
      double square = error * error, variance = fit->variances[i];
      double cap = square > WILD_SCORE * WILD_SCORE * variance ? WILD_WORTH : ERROR_CAP;
      sums.squares += min_real(square, cap * cap * variance);
      sums.rows++;
    }
    fit->sums[i + 1] = sums;
  }
}

// A row's variance is its stretch's, times a factor for its band, or else its spell's. Neither
// lowers it.
static void refit_variances(const NoiseFit *fit, double *ratios) {
  int64_t count = fit->predictions.count;
  const ErrorSums *sums = fit->sums;
  const double *floors = fit->predictions.floors;
  sum_capped_squares(fit);
  double per_other_row = 1 / max_real(sums[count].rows - 1, 1);
  ErrorSums by_band[MOST_BANDS] = {{0}};
  for (int64_t i = 0; i < count; i++) {
    double own = sums[i + 1].squares - sums[i].squares;
    double whole = (sums[count].squares - own) * per_other_row;
    double stretch = shrunk_mean(sums_around(fit, i, STRETCH_REACH), whole, PRIOR_ROWS);
    fit->variances[i] = stretch;
    ratios[i] = own / max_real(stretch, floors[i] * floors[i]);
    by_band[fit->bands[i]].squares += ratios[i];
    by_band[fit->bands[i]].rows += sums[i + 1].rows - sums[i].rows;
  }
  for (int64_t i = 0; i < count; i++) {
    ErrorSums band = by_band[fit->bands[i]];
    double stretch = fit->variances[i];
    double factor =
        shrunk_mean((ErrorSums){band.squares - ratios[i], band.rows - 1}, 1, PRIOR_ROWS);
    double variance = max_real(stretch * max_real(factor, 1), floors[i] * floors[i]);
    if (fit->heeds_spells) {
      variance =
          max_real(variance, shrunk_mean(sums_around(fit, i, SPELL_REACH), stretch, SPELL_PRIOR));
    }
    fit->variances[i] = variance;
  }
}

// From the median error of the whole or of a row's block, whichever is greater.
static void start_variances(Task *task, Predictions predictions, double *variances) {
  int64_t count = predictions.count, blocks = count / STRETCH_REACH + 1;
  double whole = median_deviation(task, predictions.errors, count);
  for (int64_t b = 0; b < blocks; b++) {
    int64_t begin = count * b / blocks, end = count * (b + 1) / blocks;
    double block = max_real(whole, median_deviation(task, predictions.errors + begin, end - begin));
    for (int64_t i = begin; i < end; i++) {
      double deviation = max_real(block, predictions.floors[i]);
      variances[i] = deviation * deviation;
    }
  }
}

void estimate_noise(Task *task, Predictions predictions, bool heeds_spells, double *deviations) {
  int64_t count = predictions.count;
  ArenaMark mark = arena_mark(task);
  NoiseFit fit = {predictions, heeds_spells, .variances = deviations};
  fit.bands = arena_alloc(task, count, sizeof *fit.bands);
  fit.sums = arena_alloc(task, count + 1, sizeof *fit.sums);
  double *scratch = arena_alloc(task, count, sizeof *scratch);
  if (task_tick(task, 16 * count)) {
    assign_bands(task, predictions, fit.bands, scratch);
    start_variances(task, predictions, fit.variances);
    for (int round = 0; round < NOISE_ROUNDS; round++) refit_variances(&fit, scratch);
    for (int64_t i = 0; i < count; i++) deviations[i] = sqrt(fit.variances[i]);
  }
  arena_release(task, mark);
}

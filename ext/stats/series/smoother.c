// The parts add up to the generalised covariance  noise [h = 0] - walk |h| / 2 + sum c exp(-|h| /
// T), in which a rough part adds to c, and a smooth one adds v to the walk and -v T / 2 to c. So
// the transition is diagonal. The recursions are de Jong's, in the notation of Durbin and Koopman.
#include "stats/series/smoother.h"

#include "stats/linear/matrix.h"

// In steps. The first state is the walk, which never fades.
static const double TIME_SCALES[LEVEL_STATES] = {INFINITY, 2, 16};

// Intervals, in steps, are held within these.
#define SHORTEST_INTERVAL 0.05
#define LONGEST_INTERVAL 1e4

// The variance of a level that starts afresh, over that of the change in one step.
#define DIFFUSE_VARIANCE 1e6

// No part falls below this share of the sum, so that each can grow again.
#define LEAST_PART 1e-6

// The fit stops when the log-likelihood rises by less than this.
#define LEAST_RISE 0.2
#define LEAST_RISE_PER_ROW 0.001
#define MOST_UPDATES 20

struct FilterRow {
  double interval, decay[LEVEL_STATES]; // since the row before
  double gain[LEVEL_STATES];            // P 1 / F
  double forecast, precision;           // 1' a and 1 / F
  double step_sum;                      // r[0]
  double step_precisions[LEVEL_STATES]; // N[0]
};

// The terms of the covariance.
typedef struct {
  double noise, walk, fading[LEVEL_STATES]; // fading[0] is 0
  double total;                             // the variance of the change in one step
} CovarianceTerms;

typedef double StateMatrix[LEVEL_STATES][LEVEL_STATES];

enum { NOISE_PART, WALK_PART };

// The covariance of one part, if its change over one step has a variance of 1.
static CovarianceTerms covariance_of_part(int part) {
  CovarianceTerms unit = {
      .noise = part == NOISE_PART ? 0.5 : 0, .walk = part == WALK_PART, .total = 1};
  int state = part / 2;
  if (state == 0) return unit;
  double faded = 1 - exp(-1 / TIME_SCALES[state]);
  bool is_smooth = part % 2;
  unit.walk = is_smooth ? 1 / (1 - TIME_SCALES[state] * faded) : 0;
  unit.fading[state] = is_smooth ? -unit.walk * TIME_SCALES[state] / 2 : 1 / (2 * faded);
  return unit;
}

static CovarianceTerms covariance_of_model(const Smoother *smoother) {
  CovarianceTerms sum = {0};
  for (int part = 0; part < LEVEL_PARTS; part++) {
    CovarianceTerms unit = covariance_of_part(part);
    double variance = smoother->model->variances[part];
    sum.noise += variance * unit.noise;
    sum.walk += variance * unit.walk;
    add_multiple(sum.fading, unit.fading, variance, LEVEL_STATES);
    sum.total += variance;
  }
  return sum;
}

LevelModel vague_level_model(void) {
  LevelModel model;
  for (int part = 0; part < LEVEL_PARTS; part++) model.variances[part] = 1;
  return model;
}

static double interval_before(Series series, int64_t row) {
  if (row == 0) return LONGEST_INTERVAL;
  double steps = (series.times[row] - series.times[row - 1]) / series.step;
  bool is_regular = series.long_step < (1 + SAME_TIME_STEPS) * series.step;
  if (is_regular && fabs(steps - 1) < SAME_TIME_STEPS) return 1;
  return clamp_real(steps, SHORTEST_INTERVAL, LONGEST_INTERVAL);
}

Smoother smoother_begin(Task *task, Series series, const double *steps, LevelModel *model,
                        double least_noise) {
  Smoother smoother = {
      .series = series, .steps = steps, .model = model, .least_noise = least_noise};
  smoother.expected = arena_alloc(task, series.count, sizeof(double));
  smoother.variances = arena_alloc(task, series.count, sizeof(double));
  FilterRow *rows = smoother.rows = arena_alloc(task, series.count, sizeof *rows);
  for (int64_t i = 0; i < series.count && task_tick(task, 4); i++) {
    double interval = rows[i].interval = interval_before(series, i);
    bool is_as_before = i > 0 && interval == rows[i - 1].interval;
    rows[i].decay[0] = 1;
    for (int j = 1; j < LEVEL_STATES; j++) {
      rows[i].decay[j] = is_as_before ? rows[i - 1].decay[j] : exp(-interval / TIME_SCALES[j]);
    }
  }
  return smoother;
}

static inline double sum_of_states(const double *states) {
  return states[0] + states[1] + states[2];
}

static double first_reading(Series series) {
  for (int64_t i = 0; i < series.count; i++) {
    if (!isnan(series.values[i])) return series.values[i];
  }
  return 0;
}

// Only the upper triangle of a StateMatrix is kept.
static inline double symmetric_at(StateMatrix matrix, int i, int j) {
  return i <= j ? matrix[i][j] : matrix[j][i];
}

static inline double state_product(const double *a, const double *b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// x = T x and M = T M T, for the diagonal transition T, whose first entry is 1.
static inline void fade(const double *decay, double *x, StateMatrix matrix) {
  for (int j = 1; j < LEVEL_STATES; j++) {
    x[j] *= decay[j];
    matrix[0][j] *= decay[j];
    for (int i = 1; i <= j; i++) matrix[i][j] *= decay[i] * decay[j];
  }
}

static void filter_forwards(const Smoother *smoother, CovarianceTerms terms) {
  double diffuse = DIFFUSE_VARIANCE * terms.total;
  double a[LEVEL_STATES] = {first_reading(smoother->series)};
  StateMatrix p = {{diffuse}}; // less the diagonal matrix of terms.fading
  for (int64_t t = 0; t < smoother->series.count; t++) {
    FilterRow *row = &smoother->rows[t];
    fade(row->decay, a, p);
    a[0] += smoother->steps[t];
    p[0][0] += terms.walk * row->interval + (smoother->steps[t] != 0 ? diffuse : 0);
    double m[LEVEL_STATES]; // P 1
    for (int j = 0; j < LEVEL_STATES; j++) {
      m[j] = (terms.fading[j] + symmetric_at(p, 0, j)) +
             (symmetric_at(p, 1, j) + symmetric_at(p, 2, j));
    }
    double forecast = sum_of_states(a), precision = 1 / ((terms.noise + m[0]) + (m[1] + m[2]));
    double innovation = smoother->series.values[t] - forecast;
    row->forecast = forecast;
    row->precision = precision;
    for (int j = 0; j < LEVEL_STATES; j++) row->gain[j] = m[j] * precision;
    if (isnan(innovation)) continue;
    for (int j = 0; j < LEVEL_STATES; j++) {
      a[j] += m[j] * precision * innovation;
      for (int i = 0; i <= j; i++) p[i][j] -= m[i] * m[j] * precision;
    }
  }
}

// Also sums, for each term of the covariance, the two halves of the likelihood's gradient.
static void smooth_backwards(const Smoother *smoother, CovarianceTerms *observed,
                             CovarianceTerms *foreseen) {
  double r[LEVEL_STATES] = {0};
  StateMatrix n = {{0}};
  CovarianceTerms squares = {0}, traces = {0};
  for (int64_t t = smoother->series.count - 1; t >= 0; t--) {
    FilterRow *row = &smoother->rows[t];
    const double *k = row->gain;
    double value = smoother->series.values[t];
    double g[LEVEL_STATES]; // N K
    for (int j = 0; j < LEVEL_STATES; j++) {
      g[j] = symmetric_at(n, 0, j) * k[0] + symmetric_at(n, 1, j) * k[1] +
             symmetric_at(n, 2, j) * k[2];
    }
    double kr = state_product(k, r), kg = state_product(k, g);
    if (isnan(value)) {
      smoother->expected[t] = row->forecast + kr / row->precision;
      smoother->variances[t] = (1 - kg / row->precision) / row->precision;
    } else {
      double u = (value - row->forecast) * row->precision - kr, d = row->precision + kg;
      double variance = smoother->variances[t] = 1 / d;
      smoother->expected[t] = value - u * variance;
      squares.noise += u * u;
      traces.noise += d;
      for (int j = 0; j < LEVEL_STATES; j++) {
        r[j] += u;
        for (int i = 0; i <= j; i++) n[i][j] = (n[i][j] - (g[i] + g[j])) + d;
      }
    }
    row->step_sum = r[0];
    for (int j = 0; j < LEVEL_STATES; j++) row->step_precisions[j] = n[0][j];
    squares.walk += row->interval * r[0] * r[0];
    traces.walk += row->interval * n[0][0];
    for (int j = 1; j < LEVEL_STATES; j++) {
      double renewed = 1 - row->decay[j] * row->decay[j];
      squares.fading[j] += renewed * r[j] * r[j];
      traces.fading[j] += renewed * n[j][j];
    }
    fade(row->decay, r, n);
  }
  *observed = squares;
  *foreseen = traces;
}

static double sum_over_terms(CovarianceTerms unit, CovarianceTerms sums) {
  return unit.noise * sums.noise + unit.walk * sums.walk +
         dot_product(unit.fading, sums.fading, LEVEL_STATES);
}

void smooth(Task *task, Smoother *smoother) {
  task_tick(task, 8 * smoother->series.count);
  CovarianceTerms observed, foreseen;
  filter_forwards(smoother, covariance_of_model(smoother));
  smooth_backwards(smoother, &observed, &foreseen);
  for (int part = 0; part < LEVEL_PARTS; part++) {
    CovarianceTerms unit = covariance_of_part(part);
    smoother->observed.variances[part] = sum_over_terms(unit, observed);
    smoother->foreseen.variances[part] = sum_over_terms(unit, foreseen);
  }
}

// With Q the precision of the rows, u = Q y and K a part's covariance, the likelihood is greatest
// where u' K u = trace(Q K). Each variance is multiplied by their ratio. Returns the rise in the
// log-likelihood that its gradient foretells.
static double update_variances(Smoother *smoother) {
  double *variances = smoother->model->variances;
  double rise = 0, total = 0;
  LevelModel before = *smoother->model;
  for (int part = 0; part < LEVEL_PARTS; part++) {
    double observed = max_real(smoother->observed.variances[part], 0);
    double foreseen = smoother->foreseen.variances[part];
    if (foreseen > 0) variances[part] *= observed / foreseen;
    total += variances[part];
  }
  variances[NOISE_PART] = max_real(variances[NOISE_PART], 2 * smoother->least_noise);
  for (int part = 0; part < LEVEL_PARTS; part++) {
    variances[part] = max_real(variances[part], LEAST_PART * total);
    double gradient = smoother->observed.variances[part] - smoother->foreseen.variances[part];
    rise += gradient * (variances[part] - before.variances[part]) / 2;
  }
  return rise;
}

void refit_level_model(Task *task, Smoother *smoother) {
  smooth(task, smoother);
  for (int i = 0; i < MOST_UPDATES && task_ok(task); i++) {
    double rise = update_variances(smoother);
    smooth(task, smoother);
    if (rise < LEAST_RISE + LEAST_RISE_PER_ROW * (double)smoother->series.count) break;
  }
}

Offset offset_of_step(const Smoother *smoother, int64_t row) {
  return (Offset){smoother->rows[row].step_sum, smoother->rows[row].step_precisions[0]};
}

// A run is a step at its first row, less one after its last. `trace` is what the first of them
// leaves in the filter's errors, from which comes their covariance.
void offsets_of_runs(const Smoother *smoother, int64_t row, int longest, Offset *offsets) {
  assert(row + longest < smoother->series.count);
  Offset in = offset_of_step(smoother, row);
  double trace[LEVEL_STATES] = {1};
  for (int64_t last = row; last < row + longest; last++) {
    const FilterRow *next = &smoother->rows[last + 1];
    double innovation = isnan(smoother->series.values[last]) ? 0 : sum_of_states(trace);
    for (int i = 0; i < LEVEL_STATES; i++) {
      trace[i] = next->decay[i] * (trace[i] - smoother->rows[last].gain[i] * innovation);
    }
    double shared = dot_product(trace, next->step_precisions, LEVEL_STATES);
    Offset out = offset_of_step(smoother, last + 1);
    offsets[last - row] = (Offset){in.sum - out.sum, in.precision + out.precision - 2 * shared};
  }
}

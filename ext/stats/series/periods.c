// The candidates are the calendar's periods and the peaks of the autocorrelation. Each is tried by
// predicting readings from their peers. The second cycle is sought in what the first leaves.
#include "stats/series/periods.h"

#include "stats/series/autocorrelation.h"
#include "stats/series/cycle.h"

enum { MAX_CANDIDATES = 24 };

// A trial uses at most this many rows, and averages a long cycle into this many bins.
enum { TRIAL_ROWS = 6144, TRIAL_BINS_PER_CYCLE = 384 };

// The second cycle is sought within this many of the first: ten years, if that is a day.
enum { SECOND_CYCLE_REACH = 3650 };

// Two cycles, give or take a leap day.
#define FEWEST_CYCLES 1.95

// Periods within this share of each other are taken to be the same.
#define SAME_PERIOD 0.02

// A cycle's predictions must correlate with the readings this well, and this far beyond chance.
#define LEAST_CORRELATION 0.3
#define LEAST_STANDARD_ERRORS 4

// Less evidence will do for a period of the calendar, which was not picked for fitting well.
#define CALENDAR_STANDARD_ERRORS 2.5

// Removing a cycle may make the changes from row to row this much larger, by its own noise. More
// means that its edges come at other times in each cycle, and would be planted where none is.
#define MOST_ROUGHENING 1.5

// Readings are near 1 in size, so a cycle of less variance is made of rounding errors.
#define LEAST_SWING 1e-22

// A year is passed over for a cycle this many times shorter. Beside a day and a week it is slow
// enough to be followed as the trend.
enum { YEAR_YIELDS_TO = 30 };

// A period is preferred to its multiple, if its correlation is this share of the multiple's.
#define DIVISOR_SHARE 0.8

typedef struct {
  double period;
  double least_standard_errors;
  double correlation; // 0 unless the cycle is real
  double swing;       // the variance that it explains
} Candidate;

static bool shows_period(Series series, double period) {
  bool is_resolved = round(period / series.step) >= 2;
  return is_resolved && FEWEST_CYCLES * period <= series_span(series) + series.step;
}

static bool is_same_period(double a, double b) { return fabs(a / b - 1) < SAME_PERIOD; }

Cycles given_cycle(Series series, double period) {
  if (!shows_period(series, period)) return (Cycles){.strongest = NAN};
  return (Cycles){.count = 1, .periods = {period}, .strongest = period};
}

static int add_candidate(Series series, Candidate candidate, Candidate *candidates, int count) {
  double period = candidate.period;
  if (!shows_period(series, period)) return count;
  for (int i = 0; i < count; i++) {
    if (is_same_period(period, candidates[i].period)) return count;
  }
  candidates[count] = candidate;
  return count + 1;
}

static int list_candidate_periods(Task *task, Series series, Candidate *candidates) {
  static const double calendar_seconds[] = {SECONDS_PER_HOUR, SECONDS_PER_DAY, 7 * SECONDS_PER_DAY,
                                            SECONDS_PER_YEAR};
  int count = 0;
  for (int i = 0; i < COUNT_OF(calendar_seconds); i++) {
    Candidate calendar = {calendar_seconds[i] * series.second, CALENDAR_STANDARD_ERRORS, 0, 0};
    count = add_candidate(series, calendar, candidates, count);
  }
  double peaks[MAX_CANDIDATES];
  int peak_count = autocorrelation_peaks(task, series, peaks, MAX_CANDIDATES - count);
  for (int i = 0; i < peak_count; i++) {
    Candidate peak = {peaks[i], LEAST_STANDARD_ERRORS, 0, 0};
    count = add_candidate(series, peak, candidates, count);
  }
  return count;
}

// The middle of the series: as it is, or if the cycle is long, as bins in the two given arrays.
static Series trial_excerpt(Task *task, Series series, double period, double *times,
                            double *means) {
  double width = period / TRIAL_BINS_PER_CYCLE;
  if (series.count <= TRIAL_ROWS || width <= series.step) return series_middle(series, TRIAL_ROWS);
  double centred = series.times[series.count / 2] - width * TRIAL_ROWS / 2;
  series_bin_means(task, series, max_real(series.times[0], centred), width, TRIAL_ROWS, means);
  int64_t count = 0;
  for (int64_t bin = 0; bin < TRIAL_ROWS; bin++) {
    if (isnan(means[bin])) continue;
    times[count] = (double)bin * width;
    means[count++] = means[bin];
  }
  return (Series){times, means, count, width, max_real(width, series.long_step), series.second};
}

// Keeps outliers from deciding a correlation.
static void clip_extremes(Task *task, double *values, int64_t count) {
  double limit = 1.5 * sampled_size_quantile(task, values, count, 0.9);
  if (limit == 0) return;
  for (int64_t i = 0; i < count; i++) values[i] = clamp_real(values[i], -limit, limit);
}

static void score_predictions(Candidate *candidate, const double *actual, const double *predicted,
                              int64_t count) {
  double actual_mean = 0, predicted_mean = 0;
  for (int64_t i = 0; i < count; i++) {
    actual_mean += actual[i] / (double)count;
    predicted_mean += predicted[i] / (double)count;
  }
  double actual_squares = 0, predicted_squares = 0, products = 0;
  Persistence errors = {0};
  for (int64_t i = 0; i < count; i++) {
    double x = actual[i] - actual_mean, y = predicted[i] - predicted_mean;
    actual_squares += x * x;
    predicted_squares += y * y;
    products += x * y;
    persistence_add(&errors, x - y);
  }
  if (products <= LEAST_SWING * (double)count) return;
  double correlation = min_real(1, products / sqrt(actual_squares) / sqrt(predicted_squares));
  // Each pair of peers enters twice, once for either row.
  double pairs = independent_share(&errors) * (double)count / 2;
  double standard_errors = atanh(correlation) * sqrt(pairs);
  if (correlation < LEAST_CORRELATION || standard_errors < candidate->least_standard_errors) return;
  candidate->correlation = correlation;
  candidate->swing = products / (double)count;
}

static bool roughens(const double *actual, const double *predicted, int64_t count) {
  double before = 0, after = 0;
  for (int64_t i = 1; i < count; i++) {
    double change = actual[i] - actual[i - 1];
    before += fabs(change);
    after += fabs(change - (predicted[i] - predicted[i - 1]));
  }
  return after > MOST_ROUGHENING * before;
}

static void try_candidate(Task *task, Series series, Candidate *candidate) {
  int64_t room = min_int(series.count, TRIAL_ROWS);
  double *memory = task_alloc_zeroed(task, 4 * room, sizeof *memory);
  if (!memory) return;
  double *actual = memory, *predicted = memory + room;
  double period = candidate->period;
  Series excerpt = trial_excerpt(task, series, period, memory + 2 * room, memory + 3 * room);
  remove_trend(task, excerpt, period, actual);
  clip_extremes(task, actual, excerpt.count);
  estimate_cycle(task, series_with_values(excerpt, actual), period, MEAN_OF_OTHERS, predicted);
  int64_t count = 0;
  for (int64_t i = 0; i < excerpt.count; i++) {
    if (isnan(predicted[i])) continue;
    actual[count] = actual[i];
    predicted[count++] = predicted[i];
  }
  if (2 * count > excerpt.count && !roughens(actual, predicted, count)) {
    score_predictions(candidate, actual, predicted, count);
  }
  sqlite3_free(memory);
}

static bool divides_period(double part, double whole) {
  double multiple = round(whole / part);
  return multiple >= 2 && is_same_period(multiple * part, whole);
}

static bool year_yields(Series series, double period, Candidate best) {
  if (period != SECONDS_PER_YEAR * series.second) return false;
  return best.correlation > 0 && best.period * YEAR_YIELDS_TO < period;
}

// The best cycle but for the one of period `taken`, which may be 0. Its correlation is 0 if there
// is none.
static Candidate best_cycle(Task *task, Series series, double taken) {
  Candidate candidates[MAX_CANDIDATES];
  int count = list_candidate_periods(task, series, candidates);
  Candidate best = {0};
  for (int i = 0; i < count; i++) {
    double period = candidates[i].period;
    if (is_same_period(taken, period) || year_yields(series, period, best)) continue;
    try_candidate(task, series, &candidates[i]);
    if (candidates[i].correlation > best.correlation) best = candidates[i];
  }
  double enough = DIVISOR_SHARE * best.correlation;
  for (int i = 0; i < count; i++) {
    bool is_divisor = divides_period(candidates[i].period, best.period);
    if (is_divisor && candidates[i].correlation >= enough) best = candidates[i];
  }
  return best;
}

// Takes the first cycle off the values, and searches what is left.
static Candidate second_cycle(Task *task, Series series, double first_period) {
  Candidate second = {0};
  double *rest = task_alloc(task, series.count, sizeof *rest);
  double *cycle = task_alloc(task, series.count, sizeof *cycle);
  remove_trend(task, series, first_period, rest);
  estimate_cycle(task, series_with_values(series, rest), first_period, MEAN_OF_OTHERS, cycle);
  if (task_ok(task)) {
    for (int64_t i = 0; i < series.count; i++) {
      rest[i] = series.values[i] - (isnan(cycle[i]) ? rest[i] : cycle[i]);
    }
    second = best_cycle(task, series_with_values(series, rest), first_period);
  }
  sqlite3_free(rest);
  sqlite3_free(cycle);
  return second;
}

Cycles find_cycles(Task *task, Series series) {
  Candidate first = best_cycle(task, series, 0);
  if (first.correlation == 0) return (Cycles){.strongest = NAN};
  double reach = min_real(SECOND_CYCLE_REACH * first.period / series.step, (double)series.count);
  Series middle = series_middle(series, (int64_t)reach);
  Candidate second = second_cycle(task, middle, first.period);
  if (second.correlation == 0) return given_cycle(series, first.period);
  return (Cycles){
      .count = 2,
      .periods = {min_real(first.period, second.period), max_real(first.period, second.period)},
      .strongest = second.swing > first.swing ? second.period : first.period,
  };
}

#include "stats/series/records.h"

// The recent past is this many blocks of rows, and the rows since the last of them.
enum { PAST_BLOCKS = 32, PAST_BLOCK_ROWS = 64 };

// Nothing is a record until this many rows have passed.
enum { SHORTEST_PAST = 24 };

// A record passes the range of the past by this share of it. A short past has yet to show its
// range, so the share is higher by EARLY_MARGIN over the number of its rows.
#define RECORD_MARGIN 0.04
#define EARLY_MARGIN 40

// It also passes the range by this many standard deviations of the noise, which luck seldom does.
#define NOISE_MARGIN 1.2

// Raises each row's `excess` to how far its statistic passes the recent range, in margins; so a
// record's is above 1. The statistic starts at row `first`.
static void score_records(Task *task, const double *statistic, int64_t first, int64_t count,
                          double least_margin, double *excess) {
  Extent blocks[PAST_BLOCKS];
  for (int block = 0; block < PAST_BLOCKS; block++) blocks[block] = NO_EXTENT;
  for (int64_t begin = first; begin < count; begin += PAST_BLOCK_ROWS) {
    if (!task_tick(task, PAST_BLOCK_ROWS)) return;
    Extent past = NO_EXTENT, latest = NO_EXTENT;
    for (int block = 0; block < PAST_BLOCKS; block++) past = extent_join(past, blocks[block]);
    for (int64_t i = begin; i < min_int(count, begin + PAST_BLOCK_ROWS); i++) {
      double beyond = max_real(statistic[i] - past.high, past.low - statistic[i]);
      if (beyond > 0 && i >= first + SHORTEST_PAST) {
        double share = RECORD_MARGIN + EARLY_MARGIN / (double)(i - first);
        double margin = max_real(share * (past.high - past.low), least_margin);
        excess[i] = max_real(excess[i], beyond / margin);
      }
      past = extent_with(past, statistic[i]);
      latest = extent_with(latest, statistic[i]);
    }
    blocks[(begin - first) / PAST_BLOCK_ROWS % PAST_BLOCKS] = latest;
  }
}

// The change from the row before. Across a long interval, its share for a usual one.
static void measure_steps(Series series, double *steps) {
  for (int64_t i = 1; i < series.count; i++) {
    double intervals = (series.times[i] - series.times[i - 1]) / series.long_step;
    steps[i] = (series.values[i] - series.values[i - 1]) / max_real(1, intervals);
  }
}

// The mean of each row and those just before it. `means` may be `values`.
static void short_means(const double *values, int64_t count, double *means) {
  for (int64_t i = count - 1; i >= SHORT_MEAN_ROWS - 1; i--) {
    double sum = 0;
    for (int lag = 0; lag < SHORT_MEAN_ROWS; lag++) sum += values[i - lag];
    means[i] = sum / SHORT_MEAN_ROWS;
  }
}

static void remove_cycles(const double *values, const SeriesModel *model, double *levels) {
  for (int64_t i = 0; i < model->series.count; i++) {
    levels[i] = transform_back(model->transform,
                               transform_value(model->transform, values[i]) - model->seasonal[i]);
  }
}

// The row of an event whose value lies furthest from the short mean before it.
static int64_t furthest_row(const double *values, int64_t first, int64_t last) {
  double before = 0;
  for (int lag = 1; lag <= SHORT_MEAN_ROWS; lag++) before += values[first - lag] / SHORT_MEAN_ROWS;
  int64_t furthest = first;
  for (int64_t i = first; i <= last; i++) {
    if (fabs(values[i] - before) > fabs(values[furthest] - before)) furthest = i;
  }
  return furthest;
}

static void list_records(Task *task, Series series, const double *excess, EventList *events) {
  for (int64_t first = 0; first < series.count; first++) {
    if (excess[first] <= 1) continue;
    int64_t last = first;
    for (int64_t i = first; i < series.count && i <= last + SHORT_MEAN_ROWS; i++) {
      if (excess[i] > 1) last = i;
    }
    Event record = {.kind = EVENT_RECORD, .first_row = first, .last_row = last};
    record.peak_row = furthest_row(series.values, first, last);
    add_event(task, events, record);
    first = last;
  }
}

// The standard deviation of the readings, were they independent, judged by their steps.
static double noise_of_steps(Task *task, const double *steps, int64_t count) {
  const double normal_upper_quartile = 1.150;
  return sampled_size_quantile(task, steps, count, 0.75) / normal_upper_quartile / sqrt(2);
}

void find_records(Task *task, const Readings *readings, const SeriesModel *model,
                  EventList *events) {
  const double *values = readings->series.values;
  int64_t count = readings->series.count;
  double *excess = task_alloc_zeroed(task, count, sizeof *excess);
  double *statistic = task_alloc(task, count, sizeof *statistic);
  if (task_ok(task)) {
    measure_steps(readings->series, statistic);
    double noise = noise_of_steps(task, statistic + 1, count - 1);
    double margin = max_real(NOISE_MARGIN * noise, 1.5 * readings->resolution);
    score_records(task, values, 0, count, margin, excess);
    score_records(task, statistic, 1, count, margin * sqrt(2), excess);
    double mean_margin = margin / sqrt(SHORT_MEAN_ROWS);
    short_means(values, count, statistic);
    score_records(task, statistic, SHORT_MEAN_ROWS - 1, count, mean_margin, excess);
    if (model->cycles.count > 0) {
      remove_cycles(values, model, statistic);
      short_means(statistic, count, statistic);
      score_records(task, statistic, SHORT_MEAN_ROWS - 1, count, mean_margin, excess);
    }
    list_records(task, readings->series, excess, events);
  }
  sqlite3_free(excess);
  sqlite3_free(statistic);
}

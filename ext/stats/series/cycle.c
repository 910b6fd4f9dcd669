#include "stats/series/cycle.h"

#include "stats/order/selection.h"

// A reading this many steps from a time is taken to be at it, as months of unequal length must be.
#define SAME_TIME_STEPS 0.15

// The median of a period is taken from at most this many of its rows.
enum { TREND_SAMPLE = 255 };

PeerFinder peer_finder(Series series, double period) {
  double bracket = min_real(period / 12, 3 * series.long_step);
  return (PeerFinder){series, period, max_real(bracket, 1.5 * series.step), {0}};
}

// The value at a time, or NaN if no readings are near it. `hint` is where to start looking.
static inline double value_at_time(const PeerFinder *finder, double time, int64_t *hint) {
  const Series *series = &finder->series;
  double slack = SAME_TIME_STEPS * series->step;
  int64_t row = *hint = series_row_near(series, time - slack, *hint);
  if (row == series->count) return NAN;
  if (series->times[row] <= time + slack) return series->values[row];
  if (row == 0) return NAN;
  if (series->times[row] - series->times[row - 1] > finder->widest_bracket) return NAN;
  return series_interpolate(series, time, hint);
}

// The peers that precede one time and those that follow another, of the same phase.
static inline int peers_outside(PeerFinder *finder, double earlier, double later, double *peers) {
  int count = 0;
  for (int k = 0; k < CYCLES_EACH_SIDE; k++) {
    double distance = (k + 1) * finder->period;
    double before = value_at_time(finder, earlier - distance, &finder->rows[k]);
    double after = value_at_time(finder, later + distance, &finder->rows[CYCLES_EACH_SIDE + k]);
    if (!isnan(before)) peers[count++] = before;
    if (!isnan(after)) peers[count++] = after;
  }
  return count;
}

int find_peers(PeerFinder *finder, double time, double peers[MAX_PEERS]) {
  return peers_outside(finder, time, time, peers);
}

typedef struct {
  double time, level;
} Knot;

// The median is of values evenly spaced in time, so that phases with more rows weigh no more.
static Knot median_knot(Task *task, Series series, int64_t begin, int64_t end, double period) {
  double sample[TREND_SAMPLE];
  int64_t points = (int64_t)clamp_real(round(period / series.step), 1, TREND_SAMPLE);
  points = min_int(points, 2 * (end - begin));
  int64_t count = 0, hint = begin;
  for (int64_t i = 0; i < points; i++) {
    double time = series.times[begin] + (double)i * (period / (double)points);
    if (time > series.times[series.count - 1] + series.step / 2) break;
    sample[count] = series_interpolate(&series, time, &hint);
    count += !isnan(sample[count]);
  }
  double middle = series.times[begin] + (series.times[end - 1] - series.times[begin]) / 2;
  return (Knot){middle, count > 0 ? quantile_in_place(task, sample, count, 0.5) : NAN};
}

// One knot for each period. The last reaches back, so that it too covers every phase.
static int64_t place_knots(Task *task, Series series, double period, Knot *knots) {
  double length = period - series.step / 2;
  int64_t count = 0;
  for (int64_t begin = 0, end = 0; end < series.count; begin = end) {
    end = begin + 1;
    while (end < series.count && series.times[end] - series.times[begin] < length) end++;
    while (begin > 0 && series.times[end - 1] - series.times[begin - 1] < length) begin--;
    Knot knot = median_knot(task, series, begin, end, period);
    if (!isnan(knot.level)) knots[count++] = knot;
  }
  return count;
}

// Subtracts the line through consecutive knots, which have no long gap between them. Past the
// first and the last, the line takes the slope of up to two periods.
static void subtract_line(Series series, const Knot *knots, int64_t count, double *detrended) {
  int64_t next = 0;
  for (int64_t i = 0; i < series.count; i++) {
    double time = series.times[i];
    while (next < count && knots[next].time <= time) next++;
    Knot from = knots[max_int(next - 1, 0)];
    Knot to = knots[next == 0      ? min_int(2, count - 1)
                    : next < count ? next
                                   : max_int(count - 3, 0)];
    double share = to.time != from.time ? (time - from.time) / (to.time - from.time) : 0;
    detrended[i] = series.values[i] - (from.level + max_real(share, -1) * (to.level - from.level));
  }
}

void remove_trend(Task *task, Series series, double period, double *detrended) {
  Knot *knots = task_alloc(task, series.count, sizeof *knots);
  for (int64_t begin = 0, end = 0; begin < series.count && task_ok(task); begin = end) {
    end = series_next_gap(series, begin, period);
    Series unbroken = series_slice(series, begin, end);
    int64_t count = place_knots(task, unbroken, period, knots);
    if (count == 0) knots[count++] = (Knot){0, 0}; // every value is NaN, and stays so
    subtract_line(unbroken, knots, count, detrended + begin);
  }
  sqlite3_free(knots);
}

// The mean without the least and the greatest, if that leaves any. NaN if there are no values.
static double mean_without_extremes(const double *values, int count) {
  if (count == 0) return NAN;
  if (count <= 2) return (values[0] + values[count - 1]) / 2;
  double least = min_real(values[0], values[1]), greatest = max_real(values[0], values[1]);
  double sum = 0;
  for (int i = 2; i < count; i++) {
    sum += clamp_real(values[i], least, greatest);
    least = min_real(least, values[i]);
    greatest = max_real(greatest, values[i]);
  }
  return sum / (count - 2);
}

// Where the count is even, of all between the middle two it gives the nearest to `preferred`.
static double median_nearest(Task *task, double *values, int count, double preferred) {
  sort_doubles(task, values, count);
  return clamp_real(preferred, values[(count - 1) / 2], values[count / 2]);
}

void estimate_cycle(Task *task, Series detrended, double period, PeerAverage average,
                    double *cycle) {
  PeerFinder finder = peer_finder(detrended, period);
  for (int64_t i = 0; i < detrended.count && task_tick(task, MAX_PEERS); i++) {
    double peers[MAX_PEERS + 1];
    int count = find_peers(&finder, detrended.times[i], peers);
    if (average == MEAN_OF_OTHERS) {
      cycle[i] = mean_without_extremes(peers, count);
    } else {
      assert(!isnan(detrended.values[i]));
      peers[count++] = detrended.values[i];
      cycle[i] = median_nearest(task, peers, count, i > 0 ? cycle[i - 1] : 0);
    }
  }
}

double cycle_between_rows(PeerFinder *finder, double time) {
  Series series = finder->series;
  int64_t row = series_row_at(series, time);
  double since = row > 0 ? time - series.times[row - 1] : 0;
  double until = row < series.count ? series.times[row] - time : 0;
  double earlier = time - floor(since / finder->period) * finder->period;
  double later = time + floor(until / finder->period) * finder->period;
  double peers[MAX_PEERS];
  int count = peers_outside(finder, earlier, later, peers);
  return count > 0 ? mean_without_extremes(peers, count) : 0;
}

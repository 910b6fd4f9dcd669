#include "stats/series/cycle.h"

#include "stats/series/peers.h"

// The median of a period is taken from at most this many of its rows.
enum { TREND_SAMPLE = 255 };

// The outline of a cycle is a line through this many medians a period, each of at least so many
// rows. The rest is its detail.
enum { OUTLINE_KNOTS = 12, FEWEST_KNOT_ROWS = 5 };

// The share of the detail that recurs is measured on this many batches of rows.
enum { DETAIL_BATCHES = 64 };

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
  for (int64_t begin = 0, end = 0; end < series.count && task_ok(task); begin = end) {
    end = begin + 1;
    while (end < series.count && series.times[end] - series.times[begin] < length) end++;
    while (begin > 0 && series.times[end - 1] - series.times[begin - 1] < length) begin--;
    Knot knot = median_knot(task, series, begin, end, period);
    task_tick(task, end - begin);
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
    int64_t other = next;
    if (next == 0) other = min_int(2, count - 1);
    if (next == count) other = max_int(count - 3, 0);
    Knot to = knots[other];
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
    if (count == 0) knots[count++] = (Knot){0, 0}; // the rows are all, or nearly all, NaN
    subtract_line(unbroken, knots, count, detrended + begin);
  }
  sqlite3_free(knots);
}

// The value of a rank, from 0, among a row's peers and its own value.
static double rank_with_own(const PeerFinder *finder, int member, double own, int rank) {
  return clamp_real(own, peer_of_rank(finder, member, rank - 1),
                    peer_of_rank(finder, member, rank));
}

// Where the count is even, of all between the middle two it gives the nearest to `preferred`.
static double median_with_own(const PeerFinder *finder, int member, double own, double preferred) {
  assert(!isnan(own));
  int count = finder->counts[member] + 1;
  double lower = rank_with_own(finder, member, own, (count - 1) / 2);
  return clamp_real(preferred, lower, rank_with_own(finder, member, own, count / 2));
}

void estimate_cycle(Task *task, Series detrended, double period, PeerAverage average,
                    double *cycle) {
  PeerFinder finder;
  peer_finder_begin(&finder, detrended, period);
  for (int64_t row = 0; row < detrended.count && task_tick(task, 8 * (int64_t)PEER_BATCH);) {
    int members = find_peers_of_rows(&finder, row);
    for (int member = 0; member < members; member++, row++) {
      if (average == MEAN_OF_OTHERS) {
        cycle[row] = trimmed_mean_of_peers(&finder, member);
      } else {
        double previous = row > 0 ? cycle[row - 1] : 0;
        cycle[row] = median_with_own(&finder, member, detrended.values[row], previous);
      }
    }
  }
}

// The least-squares slope of each row's detail on that of its peers, held between 0 and 1.
static double recurring_share(Series detail, double period) {
  PeerFinder finder;
  peer_finder_begin(&finder, detail, period);
  double products = 0, squares = 0;
  int64_t stride = max_int(PEER_BATCH, detail.count / DETAIL_BATCHES);
  for (int64_t first = 0; first < detail.count; first += stride) {
    int members = find_peers_of_rows(&finder, first);
    for (int member = 0; member < members; member++) {
      double own = detail.values[first + member];
      double peers = trimmed_mean_of_peers(&finder, member);
      if (isnan(own) || isnan(peers)) continue;
      products += own * peers;
      squares += peers * peers;
    }
  }
  return squares > 0 ? clamp_real(products / squares, 0, 1) : 1;
}

void shrink_detail(Task *task, Series series, double period, double *detrended, double *scratch) {
  double knot_spacing = period / OUTLINE_KNOTS;
  if (knot_spacing < FEWEST_KNOT_ROWS * series.step) return;
  double *detail = scratch;
  remove_trend(task, series_with_values(series, detrended), knot_spacing, detail);
  if (!task_tick(task, series.count)) return;
  double share = recurring_share(series_with_values(series, detail), period);
  for (int64_t i = 0; i < series.count; i++) detrended[i] -= (1 - share) * detail[i];
}

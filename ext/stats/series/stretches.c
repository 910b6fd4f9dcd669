#include "stats/series/stretches.h"

#include "stats/order/sample.h"

// A stretch is long past this multiple of the length that nineteen in twenty stay within.
#define LONG_MULTIPLE 4.5

// Long stretches are usual, as nights and weekends are, if there are this many of them and they
// fill this share of the series. Then only those past a multiple of their own length are long.
enum { FEWEST_RECURRING = 4 };
#define RECURRING_SHARE 0.15
#define RECURRING_MULTIPLE 1.75

// Gaps with up to this many spacings between them are usual only if most of those are within this
// share of their median. Outages come at any time.
enum { MOST_SPORADIC_SPACINGS = 20 };
#define REGULAR_GAP_SHARE 0.1

// A few equal readings in a row are chance, even where they are the only ones.
enum { SHORTEST_FLAT = 8 };

// Whether the sorted lengths from `first` on are usual. None counts for more than twice their
// median, so that one vast stretch decides nothing.
static bool stretches_recur(const double *lengths, int64_t first, int64_t count) {
  if (count - first < FEWEST_RECURRING) return false;
  double most = 2 * lengths[(first + count) / 2];
  double filled = 0, total = 0;
  for (int64_t i = 0; i < count; i++) {
    total += min_real(lengths[i], most);
    if (i >= first) filled += min_real(lengths[i], most);
  }
  return filled >= RECURRING_SHARE * total;
}

// The longest length that is still usual, without and with the long stretches that recur.
typedef struct {
  double plain, recurring;
} UsualLengths;

// It sorts the lengths.
static UsualLengths longest_usual(Task *task, double *lengths, int64_t count) {
  if (count < 2) return (UsualLengths){INFINITY, INFINITY};
  sort_doubles(task, lengths, count);
  int64_t rank = max_int((count - 1) / 2, min_int(count * 19 / 20, count - FEWEST_RECURRING));
  UsualLengths usual = {LONG_MULTIPLE * lengths[rank], LONG_MULTIPLE * lengths[rank]};
  while (task_tick(task, count)) {
    while (rank < count && lengths[rank] <= usual.recurring) rank++;
    if (!stretches_recur(lengths, rank, count)) break;
    usual.recurring = RECURRING_MULTIPLE * lengths[(rank + count) / 2];
  }
  return usual;
}

// Whether the intervals that are longer than `limit` are few, and come at no regular times.
static bool gaps_are_sporadic(Task *task, Series series, double limit) {
  double spacings[MOST_SPORADIC_SPACINGS];
  int count = 0;
  int64_t previous = series_next_gap(series, 0, limit);
  while (previous < series.count) {
    int64_t row = series_next_gap(series, previous, limit);
    if (row == series.count) break;
    if (count == COUNT_OF(spacings)) return false;
    spacings[count++] = series.times[row - 1] - series.times[previous - 1];
    previous = row;
  }
  double median = array_median(task, spacings, count);
  int regular = 0;
  for (int i = 0; i < count; i++)
    regular += fabs(spacings[i] - median) <= REGULAR_GAP_SHARE * median;
  return 2 * regular <= count;
}

// Local times skip an hour when the clocks go forward: in the small hours of a Sunday, in March or
// April, or south of the equator in September or October.
static bool is_skipped_hour(Series series, int64_t row) {
  double extra = series.times[row] - series.times[row - 1] - series.step;
  if (fabs(extra - HOUR * series.second) > series.step / 2) return false;
  double seconds = series.times[row] / series.second;
  double hour_of_week = fmod(seconds / HOUR + 4 * 24, 7 * 24); // 1970 began on Thursday
  double month_of_half_year = fmod(12 * seconds / MEAN_YEAR, 6);
  return hour_of_week >= 1 && hour_of_week < 4.5 && month_of_half_year >= 2 &&
         month_of_half_year < 4;
}

void find_gaps(Task *task, Series series, bool is_local_time, EventList *events) {
  double *intervals = task_alloc(task, series.count, sizeof *intervals);
  if (!intervals) return;
  int64_t count = 0;
  for (int64_t i = 1; i < series.count; i++) {
    double interval = series.times[i] - series.times[i - 1];
    if (interval > 0) intervals[count++] = interval;
  }
  UsualLengths usual = longest_usual(task, intervals, count);
  sqlite3_free(intervals);
  bool is_sporadic = usual.recurring > usual.plain && gaps_are_sporadic(task, series, usual.plain);
  double limit = is_sporadic ? usual.plain : usual.recurring;
  double clocks_changed = -INFINITY;
  for (int64_t i = 1; i < series.count && task_tick(task, 1); i++) {
    double interval = series.times[i] - series.times[i - 1];
    if (interval <= limit) continue;
    bool is_another_year = series.times[i] - clocks_changed > 10.0 * MEAN_MONTH * series.second;
    if (is_local_time && is_another_year && is_skipped_hour(series, i)) {
      clocks_changed = series.times[i];
      continue;
    }
    Event gap = {.kind = EVENT_GAP, .first_row = i - 1, .last_row = i, .size = interval};
    add_event(task, events, gap);
  }
}

// Whether the runs that are longer than `limit` are few, and mostly of different values. A series
// comes to rest at the same few values, but a sensor sticks at any.
static bool flats_are_sporadic(Series series, double limit) {
  double values[MOST_SPORADIC_SPACINGS];
  int count = 0, repeats = 0;
  for (int64_t begin = 0, end = 0; begin < series.count; begin = end) {
    end = series_next_change(series, begin);
    if ((double)(end - begin) <= limit) continue;
    if (count == COUNT_OF(values)) return false;
    int same = 0;
    while (same < count && values[same] != series.values[begin]) same++;
    repeats += same < count;
    values[count++] = series.values[begin];
  }
  return 2 * repeats < count;
}

void find_flats(Task *task, Series series, EventList *events) {
  double *lengths = task_alloc(task, series.count, sizeof *lengths);
  if (!lengths) return;
  int64_t count = 0;
  for (int64_t begin = 0, end = 0; begin < series.count; begin = end) {
    end = series_next_change(series, begin);
    lengths[count++] = (double)(end - begin);
  }
  UsualLengths usual = longest_usual(task, lengths, count);
  sqlite3_free(lengths);
  bool is_sporadic = usual.recurring > usual.plain && flats_are_sporadic(series, usual.plain);
  double limit = max_real(is_sporadic ? usual.plain : usual.recurring, SHORTEST_FLAT - 1);
  for (int64_t begin = 0, end = 0; begin < series.count && task_tick(task, 1); begin = end) {
    end = series_next_change(series, begin);
    if ((double)(end - begin) <= limit) continue;
    Event flat = {.kind = EVENT_FLAT, .first_row = begin, .last_row = end - 1, .peak_row = begin};
    add_event(task, events, flat);
  }
}

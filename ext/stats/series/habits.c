#include "stats/series/habits.h"

#include "stats/order/sample.h"
#include "stats/series/pulses.h"

// A pulse keeps a schedule if most of the times up to this many turns away have one like it.
enum { SCHEDULE_TURNS = 3 };

// One like it has this many standard deviations, and this share of its size.
#define ECHO_SCORE 2.5
#define ECHO_SHARE 0.2

// A schedule that is not the calendar's may be off by this share of its interval.
#define INTERVAL_SLACK 0.02
enum { WIDEST_VOTE = 64 }; // rows

// A series is switching where it has steps within this many rows on both sides.
#define SWITCHING_ROWS 128

// It goes by degrees if no one change is over this share of the peak.
#define CLIMB_SHARE 0.45

// Bursts are at least this many, and fill this share of the rows.
#define FEWEST_BURSTS 6
#define BURST_SHARE 0.035

// Their height is this quantile of theirs, and a pulse of less than this share of it is no burst.
#define BURST_TOP 0.9
#define LEAST_BURST 0.1

// They differ widely if their upper quartile is this multiple of their lower one.
#define BURST_SPREAD 1.7

// A series rests at a value if this share of its readings are near it: within this share of the
// way to where its bursts would reach.
#define IDLE_SHARE 0.75
#define IDLE_SLACK 0.01

// A turn is either a length of time or a number of months.
typedef struct {
  double length, slack;
  int months;
} Schedule;

static double error_at(const SeriesModel *model, int64_t row) {
  return model->series.values[row] - model->expected[row];
}

// Whether a row is far out on one side.
static bool stands_out(const SeriesModel *model, int64_t row, double sign) {
  return sign * error_at(model, row) > 1.01 * SUSPECT_SCORE * model->deviations[row];
}

static void excuse_row(const SeriesModel *model, int64_t row) {
  model->deviations[row] =
      max_real(fabs(error_at(model, row)) / SUSPECT_SCORE, model->deviations[row]);
}

// The same day and time, some months on; from the last day of a month, the last. NaN for none.
static double add_months(double seconds, int months) {
  Date date;
  if (!date_at(seconds, &date)) return NAN;
  double clock = seconds - date_start(date);
  bool is_last_day = isnan(date_start((Date){date.year, date.month, date.day + 1}));
  int month = 12 * date.year + date.month - 1 + months + is_last_day;
  if (month < 0) return NAN;
  if (is_last_day) return date_start((Date){month / 12, month % 12 + 1, 1}) - DAY + clock;
  return date_start((Date){month / 12, month % 12 + 1, date.day}) + clock;
}

static double excess_over_level(const SeriesModel *model, int64_t row) {
  return error_at(model, row) + model->seasonal[row];
}

// Months are too uneven for a cycle, which foresees their pulses on some dates and not on others.
static bool is_echo(const SeriesModel *model, int64_t pulse, int64_t row, Schedule schedule) {
  double size = error_at(model, pulse), error = error_at(model, row);
  if (error / size > ECHO_SHARE && fabs(error) > ECHO_SCORE * model->deviations[row]) return true;
  double difference = excess_over_level(model, row) - excess_over_level(model, pulse);
  return schedule.months == 1 && fabs(difference) < ECHO_SHARE * fabs(size);
}

// 1 if a reading near a time echoes the pulse, -1 if none does, and 0 if there is none.
static int vote_at_time(const SeriesModel *model, int64_t pulse, Schedule schedule, double time) {
  Series series = model->series;
  int vote = 0;
  int64_t row = series_row_at(series, time - schedule.slack);
  int64_t end = min_int(series.count, row + WIDEST_VOTE);
  for (; row < end && series.times[row] <= time + schedule.slack; row++) {
    if (is_echo(model, pulse, row, schedule)) return 1;
    if (!isnan(series.values[row])) vote = -1;
  }
  return vote;
}

// Two other turns must agree, or one other year if there are no more.
static bool keeps_schedule(const SeriesModel *model, int64_t row, Schedule schedule) {
  Series series = model->series;
  double length = schedule.length + schedule.months * (MEAN_MONTH * series.second);
  if (length < LONGEST_PULSE * series.step || length > series_span(series)) return false;
  int votes = 0;
  for (int turn = -SCHEDULE_TURNS; turn <= SCHEDULE_TURNS; turn++) {
    if (turn == 0) continue;
    double time = series.times[row] + turn * schedule.length;
    if (schedule.months > 0)
      time = add_months(time / series.second, turn * schedule.months) * series.second;
    if (!isnan(time)) votes += vote_at_time(model, row, schedule, time);
  }
  return votes >= (schedule.months == 12 ? 1 : 2);
}

// The median time from the start of one pulse to that of the next; NaN if there are few.
static double usual_interval(Task *task, const SeriesModel *model, double sign, double *intervals) {
  int64_t count = 0;
  double previous = NAN;
  for (int64_t i = 1; i < model->series.count; i++) {
    if (!stands_out(model, i, sign) || stands_out(model, i - 1, sign)) continue;
    if (!isnan(previous)) intervals[count++] = model->series.times[i] - previous;
    previous = model->series.times[i];
  }
  return count + 1 < FEWEST_BURSTS ? NAN : array_median(task, intervals, count);
}

void allow_for_schedules(Task *task, const SeriesModel *model) {
  Series series = model->series;
  ArenaMark mark = arena_mark(task);
  double *scratch = arena_alloc(task, series.count, sizeof *scratch);
  for (int sign = -1; sign <= 1 && task_ok(task); sign += 2) {
    double interval = usual_interval(task, model, sign, scratch), near = series.step / 2;
    Schedule schedules[] = {{DAY * series.second, near, 0},
                            {WEEK * series.second, near, 0},
                            {0, near, 1},
                            {0, near, 12},
                            {interval, max_real(near, INTERVAL_SLACK * interval), 0}};
    int count = COUNT_OF(schedules) - isnan(interval);
    for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
      for (int s = 0; s < count && stands_out(model, i, sign) && task_tick(task, 64); s++) {
        if (!keeps_schedule(model, i, schedules[s])) continue;
        excuse_row(model, i);
      }
    }
  }
  arena_release(task, mark);
}

// Whether a step on one side of a pulse has half its size, and spans its value.
static bool has_switch(const SeriesModel *model, int64_t row, int direction) {
  double size = fabs(error_at(model, row)), value = model->series.values[row];
  for (int64_t distance = 1; distance <= SWITCHING_ROWS; distance++) {
    int64_t step = row + direction * distance;
    if (step < 1 || step >= model->series.count) break;
    if (!(fabs(model->steps[step]) > 0)) continue;
    double from = model->cleaned[step - 1], to = model->cleaned[step];
    double height = fabs(to - from);
    if (height > size / 2 && fabs(value - (from + to) / 2) < height / 2 + size / 4) return true;
  }
  return false;
}

void allow_for_switching(Task *task, const SeriesModel *model) {
  for (int64_t i = 0; i < model->series.count && task_tick(task, 1); i++) {
    if (!isnan(model->steps[i]) || !task_tick(task, SWITCHING_ROWS)) continue;
    if (has_switch(model, i, -1) && has_switch(model, i, 1)) excuse_row(model, i);
  }
}

void allow_for_climbs(Task *task, const SeriesModel *model) {
  int64_t count = model->series.count;
  for (int64_t begin = 0, end = 0; begin < count && task_tick(task, 1); begin = end + 1) {
    Extent errors = {0, 0}, changes = {0, 0};
    double previous = 0;
    for (end = begin; end < count && isnan(model->steps[end]); end++) {
      errors = extent_with(errors, error_at(model, end));
      changes = extent_with(changes, error_at(model, end) - previous);
      previous = error_at(model, end);
    }
    changes = extent_with(changes, -previous);
    double peak = max_real(errors.high, -errors.low);
    if (min_real(changes.high, -changes.low) > CLIMB_SHARE * peak) continue;
    for (int64_t i = begin; i < end; i++) excuse_row(model, i);
  }
}

static bool differ_widely(Task *task, const double *sizes, int64_t count) {
  double lower = sampled_quantile(task, sizes, count, 0.25);
  return sampled_quantile(task, sizes, count, 0.75) >= BURST_SPREAD * lower;
}

// Errors that repeat one value, or one factor, are alike in their heights or in their ratios.
static double height_of_varied_bursts(Task *task, const SeriesModel *model, double sign,
                                      double *heights, double *ratios) {
  Series series = model->series;
  int64_t count = 0, runs = 0;
  for (int64_t i = 0; i < series.count; i++) {
    if (!stands_out(model, i, sign)) continue;
    runs += i == 0 || !stands_out(model, i - 1, sign);
    double expected = transform_back(model->transform, model->expected[i]);
    heights[count] = fabs(transform_back(model->transform, series.values[i]) - expected);
    ratios[count] = heights[count] / max_real(fabs(expected), model->resolution);
    count++;
  }
  if (runs < FEWEST_BURSTS) return 0;
  double least = LEAST_BURST * sampled_quantile(task, heights, count, BURST_TOP);
  int64_t large = 0;
  for (int64_t i = 0; i < count; i++) {
    heights[large] = heights[i];
    ratios[large] = ratios[i];
    large += heights[i] >= least;
  }
  count = large;
  if (count < FEWEST_BURSTS || (double)count < BURST_SHARE * (double)series.count) return 0;
  if (!differ_widely(task, heights, count) || !differ_widely(task, ratios, count)) return 0;
  return sampled_quantile(task, heights, count, BURST_TOP);
}

// A series may mostly rest at one value: rainfall at zero, a processor near it, or visibility at
// its ceiling. The model takes many of its bursts for noise or steps, so all readings count here.
static double height_from_rest(Task *task, const SeriesModel *model, double sign, double *heights) {
  Series series = model->series;
  double rest = sampled_quantile(task, series.values, series.count, 0.5);
  double reach = sampled_quantile(task, series.values, series.count,
                                  sign > 0 ? 1 - BURST_SHARE : BURST_SHARE) -
                 rest;
  double slack = IDLE_SLACK * fabs(reach);
  int64_t count = 0, runs = 0, resting = 0, known = 0;
  for (int64_t i = 0; i < series.count; i++) {
    known += !isnan(series.values[i]);
    resting += fabs(series.values[i] - rest) <= slack;
  }
  if ((double)resting < IDLE_SHARE * (double)known) return 0;
  double least = sign * rest + (rest == 0 ? 0 : LEAST_BURST * fabs(reach));
  for (int64_t i = 0; i < series.count; i++) {
    if (!(sign * series.values[i] > least)) continue;
    runs += i == 0 || !(sign * series.values[i - 1] > least);
    heights[count++] = fabs(transform_back(model->transform, series.values[i]) -
                            transform_back(model->transform, rest));
  }
  if (runs < FEWEST_BURSTS || (rest != 0 && !differ_widely(task, heights, count))) return 0;
  return sampled_quantile(task, heights, count, BURST_TOP);
}

double height_of_bursts(Task *task, const SeriesModel *model, double sign) {
  ArenaMark mark = arena_mark(task);
  double *heights = arena_alloc(task, model->series.count, sizeof *heights);
  double *ratios = arena_alloc(task, model->series.count, sizeof *ratios);
  double height = 0;
  if (task_tick(task, model->series.count)) height = height_from_rest(task, model, sign, heights);
  if (task_ok(task) && height == 0)
    height = height_of_varied_bursts(task, model, sign, heights, ratios);
  arena_release(task, mark);
  return height;
}

#include "stats/series/readings.h"

#include "stats/rules/auto.h"
#include "stats/scale.h"
#include "stats/series/resolution.h"

// Times are held within this, so that their differences and sums stay finite.
#define LARGEST_TIME 1e200

// Changes below this share of the usual value are the rounding errors of arithmetic.
#define ARITHMETIC_NOISE 1e-13

static void scale_readings(Task *task, Readings *readings) {
  int64_t count = readings->series.count;
  double *values = readings->values;
  double usual = sampled_size_quantile(task, values, count, 0.75);
  double scale = usual > 0 ? scale_for(usual) : 1;
  double resolution = sensor_resolution(task, values, count);
  for (int64_t i = 0; i < count; i++) {
    values[i] = clamp_real(values[i] * scale, -LARGEST_READING, LARGEST_READING);
  }
  readings->unit = 1 / scale;
  readings->resolution = clamp_real(resolution * scale, ARITHMETIC_NOISE, LARGEST_READING);
}

// What the rule `auto` makes of the values, which tells their sentinels.
static Fit fit_for_sentinels(Task *task, SeriesRows rows, double *scratch) {
  int64_t count = copy_finite(scratch, rows.values, rows.count);
  if (count == 0) return (Fit){.fences = NO_FENCES};
  Sample sample;
  sample_of_array(&sample, task, scratch, count);
  RuleSetting setting = rule_default(auto_rule());
  return fit_sample(&setting, &sample, 0);
}

Readings gather_readings(Task *task, SeriesRows rows) {
  Readings readings = {
      .times = task_alloc(task, rows.count, sizeof(double)),
      .values = task_alloc(task, rows.count, sizeof(double)),
      .rows = task_alloc(task, rows.count, sizeof(int32_t)),
  };
  if (!task_ok(task)) return readings;
  Fit fit = fit_for_sentinels(task, rows, readings.values);
  int64_t count = 0;
  for (int64_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    assert(isfinite(rows.times[i]) && (i == 0 || rows.times[i - 1] <= rows.times[i]));
    double value = rows.values[i];
    if (!isfinite(value)) continue;
    if (side_is_outlier(fences_side(&fit.fences, value)) && is_sentinel(&fit, value)) continue;
    if (count > 0 && rows_are_same_reading(rows, readings.rows[count - 1], i)) continue;
    readings.times[count] = clamp_real(rows.times[i], -LARGEST_TIME, LARGEST_TIME);
    readings.values[count] = value;
    readings.rows[count++] = (int32_t)i;
  }
  readings.series = (Series){
      .times = readings.times, .values = readings.values, .count = count, .second = rows.second};
  series_measure_steps(task, &readings.series);
  scale_readings(task, &readings);
  return readings;
}

void readings_end(Readings *readings) {
  sqlite3_free(readings->times);
  sqlite3_free(readings->values);
  sqlite3_free(readings->rows);
}

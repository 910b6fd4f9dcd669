#include "stats/series/compass.h"

#define FULL_TURN 360.0

// Directions reach within this many degrees of north from both sides, and seldom pass a full turn.
#define NEAR_NORTH 20.0
#define STRAY_DIRECTIONS 0.01

// They cross north at least this often, and point southwards in this share of the rows.
enum { FEWEST_CROSSINGS = 6 };
#define SOUTHWARD_SHARE 0.1

static bool spans_compass(Task *task, const Readings *readings) {
  Series series = readings->series;
  double high = sampled_quantile(task, series.values, series.count, 1 - STRAY_DIRECTIONS);
  high *= readings->unit;
  if (high < FULL_TURN - NEAR_NORTH || high > FULL_TURN) return false;
  double low = sampled_quantile(task, series.values, series.count, STRAY_DIRECTIONS);
  return low >= 0 && low * readings->unit <= NEAR_NORTH;
}

// A change of nearly a full turn is a small one on a compass, and so is commoner than one of half a
// turn. In other readings of this range it is rarer, unless they only switch on and off.
bool holds_directions(Task *task, const Readings *readings) {
  Series series = readings->series;
  if (!spans_compass(task, readings)) return false;
  double turn = FULL_TURN / readings->unit;
  int64_t crossings = 0, half_turns = 0, southward = 0;
  for (int64_t i = 1; i < series.count && task_tick(task, 1); i++) {
    double turns = fabs(series.values[i] - series.values[i - 1]) / turn;
    crossings += turns > 5 / 6.0;
    half_turns += fabs(turns - 0.5) < 1 / 12.0;
    southward += fabs(series.values[i] / turn - 0.5) < 0.25;
  }
  return crossings >= FEWEST_CROSSINGS && crossings > half_turns &&
         (double)southward >= SOUTHWARD_SHARE * (double)series.count;
}

void unwrap_directions(Task *task, Readings *readings) {
  double turn = FULL_TURN / readings->unit;
  double *values = readings->values;
  values[0] = fmod(values[0], turn);
  for (int64_t i = 1; i < readings->series.count && task_tick(task, 4); i++) {
    values[i] = values[i - 1] + remainder(values[i] - values[i - 1], turn);
  }
}

void wrap_fences(Task *task, const Readings *readings, int64_t count, SeriesFences fences) {
  double step = readings->resolution * readings->unit;
  for (int64_t i = 0; i < count && task_tick(task, 4); i++) {
    fences.expected[i] -= FULL_TURN * floor(fences.expected[i] / FULL_TURN);
    fences.low[i] = -step;
    fences.high[i] = FULL_TURN + step;
  }
}

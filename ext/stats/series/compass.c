#include "stats/series/compass.h"

#define FULL_TURN 360.0

// Directions reach within this many degrees of north from both sides, and seldom pass a full turn.
#define NEAR_NORTH 20.0
#define STRAY_DIRECTIONS 0.01

// They cross north at least this often each way, and point southwards in this share of the rows.
enum { FEWEST_CROSSINGS = 3 };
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
// turn. In other readings of this range it is rarer, unless they only switch on and off. A sawtooth
// makes it in one direction only.
bool holds_directions(Task *task, const Readings *readings) {
  Series series = readings->series;
  if (!spans_compass(task, readings)) return false;
  double turn = FULL_TURN / readings->unit, previous = NAN;
  int64_t veers = 0, backs = 0, half_turns = 0, southward = 0;
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    if (isnan(series.values[i])) continue;
    double turns = (series.values[i] - previous) / turn;
    veers += turns < -5 / 6.0;
    backs += turns > 5 / 6.0;
    half_turns += fabs(fabs(turns) - 0.5) < 1 / 12.0;
    southward += fabs(series.values[i] / turn - 0.5) < 0.25;
    previous = series.values[i];
  }
  return min_int(veers, backs) >= FEWEST_CROSSINGS && veers + backs > half_turns &&
         (double)southward >= SOUTHWARD_SHARE * (double)readings->known;
}

void unwrap_directions(Task *task, Readings *readings) {
  double turn = FULL_TURN / readings->unit, previous = 0;
  double *values = readings->values;
  for (int64_t i = 0; i < readings->series.count && task_tick(task, 4); i++) {
    if (!isnan(values[i])) previous = values[i] = previous + remainder(values[i] - previous, turn);
  }
}

void wrap_fences(Task *task, const Readings *readings, SeriesFences fences) {
  double turn = FULL_TURN / readings->unit, step = readings->resolution;
  for (int64_t i = 0; i < readings->series.count && task_tick(task, 4); i++) {
    fences.expected[i] -= turn * floor(fences.expected[i] / turn);
    fences.low[i] = -step;
    fences.high[i] = turn + step;
  }
}

#include "stats/series/pulses.h"

// A pulse has at most one in this many of the rows.
enum { ROWS_PER_PULSE_ROW = 10 };

// Runs are sought only from rows that differ by this many standard errors from those before.
#define RUN_START_SCORE 2

// A run has more places and lengths to choose from, so its significance counts for this much.
#define RUN_WEIGHT 0.8

// Against a step it counts for more: once the step to a run is taken, so is the step back.
#define RUN_WEIGHT_OVER_STEP 1.2

// A pulse differs by this share of its size from the rows on each side, and by half of that with
// the cycles left in.
#define LEAST_JUMP 0.3

// So it does from most of this many rows on each side, as its neighbour may be the error.
#define WITNESS_ROWS 5

// A step is this many times the change beside it.
#define ABRUPT_STEP 2

// What is taken out changes the predictions of the rows around it. So one pass takes only what is
// the most significant within so many rows, and has at least this share of the greatest.
#define RIVAL_ROWS 4
#define LEAST_SHARE_OF_GREATEST 0.0025
#define MOST_PASSES 10

// An offset that the rows can hardly tell from those already taken has less than this share of the
// precision of one row.
#define LEAST_PRECISION 1e-4

typedef struct {
  Pulse pulse;
  double significance; // the square of the standard errors
} Suspect;

static double significance_of(Offset offset, double deviation) {
  return offset.sum * offset.sum / (offset.precision * deviation * deviation);
}

// A row that joins on to its neighbour is no error, however the model misses it: the cycle has come
// early, say.
static bool jumps_on_side(const PulseSearch *search, int64_t row, int direction, double size) {
  Series series = search->smoother->series;
  const double *kept = series.values;
  int64_t first = series_neighbor(series, row, direction);
  if (first < 0) return true;
  if ((kept[row] - kept[first]) / size < LEAST_JUMP) return false;
  if (fabs((search->readings[row] - search->readings[first]) / size) < LEAST_JUMP / 2) return false;
  int alike = 0, seen = 0;
  for (int64_t other = first; other >= 0 && seen < WITNESS_ROWS; seen++) {
    alike += fabs((kept[row] - kept[other]) / size) < LEAST_JUMP;
    other = series_neighbor(series, other, direction);
  }
  return 2 * alike <= seen;
}

// A series that moves nearly as fast on both sides of a row is on a curve there.
static bool is_abrupt_step(const PulseSearch *search, int64_t row, double size) {
  const double *kept = search->kept;
  double pace = min_real(fabs(kept[row - 1] - kept[row - 2]), fabs(kept[row + 1] - kept[row]));
  return !(fabs(size) < ABRUPT_STEP * pace);
}

static void consider(const PulseSearch *search, Suspect suspect, Suspect *best) {
  if (suspect.significance <= best->significance) return;
  Pulse pulse = suspect.pulse;
  double size = pulse.offset.sum / pulse.offset.precision;
  int64_t last = pulse.first + pulse.length - 1;
  bool jumps = pulse.length == 0 ? is_abrupt_step(search, pulse.first, size)
                                 : jumps_on_side(search, pulse.first, -1, size) &&
                                       jumps_on_side(search, last, 1, size);
  if (jumps) *best = suspect;
}

// The most significant pulse or step that starts at a row. Only a single row can be a pulse at an
// end of the series, where more may be the start of a new level.
static Suspect best_at_row(const PulseSearch *search, int32_t row) {
  const Smoother *smoother = search->smoother;
  int64_t count = smoother->series.count;
  // An error raises the level that its own row is expected at, and with that the deviation.
  double deviation = min_real(search->deviations[row], search->deviations[max_int(row - 1, 0)]);
  double error = search->kept[row] - smoother->expected[row], variance = smoother->variances[row];
  Offset step = offset_of_step(smoother, row);
  double screen = RUN_START_SCORE * RUN_START_SCORE * deviation * deviation;
  Suspect best = {.significance = SUSPECT_SCORE * SUSPECT_SCORE};
  if (error * error <= screen * variance && step.sum * step.sum <= screen * step.precision)
    return best;

  Offset single = {error / variance, 1 / variance};
  consider(search, (Suspect){{row, 1, single}, significance_of(single, deviation)}, &best);
  if (row == 0 || row + 1 == count) return best;
  double least_precision = LEAST_PRECISION * single.precision;
  // Two steps in a row would hide a pulse.
  bool is_beside_step = search->steps[row - 1] != 0 || search->steps[row + 1] != 0;
  if (row >= 2 && !is_beside_step && step.precision > least_precision) {
    consider(search, (Suspect){{row, 0, step}, significance_of(step, deviation)}, &best);
  }
  bool is_step = best.pulse.length == 0 && best.pulse.offset.precision > 0;
  double weight = is_step ? RUN_WEIGHT_OVER_STEP : RUN_WEIGHT;
  Offset runs[LONGEST_PULSE];
  int longest = (int)min_int(min_int(LONGEST_PULSE, count / ROWS_PER_PULSE_ROW), count - 1 - row);
  offsets_of_runs(smoother, row, longest, runs);
  for (int length = 2; length <= longest; length++) {
    Offset run = runs[length - 1];
    if (isnan(search->kept[row + length - 1]) || run.precision < least_precision) continue;
    double significance = weight * significance_of(run, deviation);
    consider(search, (Suspect){{row, length, run}, significance}, &best);
  }
  return best;
}

static bool are_rivals(Pulse earlier, Pulse later) {
  return later.first <= earlier.first + earlier.length + RIVAL_ROWS;
}

static bool beats_its_rivals(const Suspect *suspects, int64_t count, int64_t index) {
  Suspect own = suspects[index];
  for (int64_t i = index + 1; i < count && are_rivals(own.pulse, suspects[i].pulse); i++) {
    if (suspects[i].significance > own.significance) return false;
  }
  for (int64_t i = max_int(0, index - LONGEST_PULSE - RIVAL_ROWS); i < index; i++) {
    bool is_rival = are_rivals(suspects[i].pulse, own.pulse);
    if (is_rival && suspects[i].significance >= own.significance) return false;
  }
  return true;
}

static void take_out(const PulseSearch *search, Pulse pulse) {
  if (pulse.length == 0) search->steps[pulse.first] += pulse.offset.sum / pulse.offset.precision;
  for (int64_t i = pulse.first; i < pulse.first + pulse.length; i++) {
    if (isnan(search->kept[i])) continue;
    search->kept[i] = NAN;
    search->pulses[i] = pulse;
  }
}

void find_pulses(Task *task, const PulseSearch *search) {
  int32_t rows = (int32_t)search->smoother->series.count;
  ArenaMark mark = arena_mark(task);
  Suspect *suspects = arena_alloc(task, rows, sizeof *suspects);
  for (int pass = 0; pass < MOST_PASSES && task_tick(task, rows); pass++) {
    int64_t count = 0;
    double greatest = 0;
    for (int32_t row = 0; row < rows; row++) {
      if (isnan(search->kept[row])) continue;
      Suspect suspect = best_at_row(search, row);
      if (suspect.pulse.offset.precision == 0) continue;
      suspects[count++] = suspect;
      greatest = max_real(greatest, suspect.significance);
    }
    if (count == 0) break;
    for (int64_t i = 0; i < count; i++) {
      if (suspects[i].significance < LEAST_SHARE_OF_GREATEST * greatest) continue;
      if (beats_its_rivals(suspects, count, i)) take_out(search, suspects[i].pulse);
    }
    smooth(task, search->smoother);
  }
  arena_release(task, mark);
}

#include "stats/series/segment.h"

#include "stats/series/noise.h"
#include "stats/series/pulses.h"

// A segment has up to one and a half times this many readings, and sees some more on either side.
enum { SEGMENT_READINGS = 4096, MARGIN_READINGS = 64 };

// Real shocks often last a few rows, so a run must be this many times as far out as a single row.
#define RUN_MARGIN 1.4

// A pulse within this many standard deviations may be real, so it helps to fill gaps.
#define BELIEVABLE_SCORE 5

// At the first look an error spoils its neighbours' predictions, and many errors would spoil all.
// So a row's error is taken to be this many times its distance from the nearer neighbour.
#define NEIGHBOR_ERRORS 1.3

// The white noise has at least this share of the variance of the sensor's rounding.
#define LEAST_NOISE 0.1

// The arrays are by row from `first`.
typedef struct {
  const SeriesModel *model;
  int64_t first, count; // with the margins
  int64_t begin, end;   // without them, and counted from `first`
  double *adjusted;     // the values less the cycles
  Smoother smoother;
  PulseSearch search;
  Predictions predictions; // with each error over the root of the smoother's variance
  double *noise;           // the deviation of those errors
} Segment;

static void forget_pulses(Segment *segment) {
  size_t count = (size_t)segment->count;
  memcpy(segment->search.kept, segment->adjusted, count * sizeof(double));
  memset(segment->search.steps, 0, count * sizeof(double));
  memset(segment->search.pulses, 0, count * sizeof(Pulse));
}

static bool begin_segment(Task *task, const SeriesModel *model, int64_t begin, int64_t end,
                          LevelModel *level, Segment *segment) {
  int64_t first = series_skip(model->series, begin, -MARGIN_READINGS);
  Series series =
      series_slice(model->series, first, series_skip(model->series, end, MARGIN_READINGS));
  *segment = (Segment){model,         first,       series.count,
                       begin - first, end - first, .predictions.count = series.count};
  PulseSearch *search = &segment->search;
  double **arrays[] = {&segment->adjusted,
                       &segment->noise,
                       &search->kept,
                       &search->steps,
                       &segment->predictions.errors,
                       &segment->predictions.levels,
                       &segment->predictions.floors};
  for (int i = 0; i < COUNT_OF(arrays); i++)
    *arrays[i] = arena_alloc(task, series.count, sizeof(double));
  search->pulses = arena_alloc(task, series.count, sizeof(Pulse));
  search->smoother = &segment->smoother;
  search->readings = series.values;
  search->deviations = segment->noise;
  double rounding = rounding_deviation(model, series.values[series_neighbor(series, -1, 1)]);
  segment->smoother = smoother_begin(task, series_with_values(series, search->kept), search->steps,
                                     level, rounding * rounding * LEAST_NOISE);
  if (!task_ok(task)) return false;
  for (int64_t i = 0; i < series.count; i++) {
    segment->adjusted[i] = series.values[i] - model->seasonal[first + i];
  }
  forget_pulses(segment);
  return true;
}

static bool continues_pulse(const Segment *segment, int64_t row) {
  const Pulse *pulse = &segment->search.pulses[row];
  return pulse->length > 0 && pulse->first < row;
}

static double distance_from_neighbors(const Segment *segment, int64_t row) {
  if (row == 0 || row + 1 == segment->count) return NAN;
  const double *values = segment->adjusted;
  return min_real(fabs(values[row] - values[row - 1]), fabs(values[row] - values[row + 1]));
}

typedef enum { FIRST_LOOK, SECOND_LOOK, VERDICT } Stage;

// A run counts as one error, and so does a step.
static void measure_noise(Task *task, Segment *segment, Stage stage) {
  const Smoother *smoother = &segment->smoother;
  Predictions predictions = segment->predictions;
  for (int64_t i = 0; i < segment->count; i++) {
    double per_spread = 1 / sqrt(smoother->variances[i]), step = segment->search.steps[i];
    double error = fabs(step != 0 ? step : segment->adjusted[i] - smoother->expected[i]);
    double distance = stage == FIRST_LOOK ? distance_from_neighbors(segment, i) : NAN;
    if (!isnan(distance)) error = NEIGHBOR_ERRORS * distance;
    predictions.errors[i] = continues_pulse(segment, i) ? NAN : error * per_spread;
    predictions.levels[i] = smoother->expected[i] + segment->model->seasonal[segment->first + i];
    predictions.floors[i] = rounding_deviation(segment->model, predictions.levels[i]) * per_spread;
  }
  estimate_noise(task, predictions, stage == VERDICT, segment->noise);
  for (int64_t i = 0; i < segment->count; i++) {
    if (continues_pulse(segment, i))
      segment->noise[i] = segment->noise[segment->search.pulses[i].first];
  }
}

// A row that is in no pulse is no outlier, however it is missed. A row in a run is judged by the
// jumps to and from the run, if it has at least half of its size.
static double deviation_of_row(const Segment *segment, int64_t row, double noise) {
  double error = segment->adjusted[row] - segment->smoother.expected[row];
  double deviation = noise * sqrt(segment->smoother.variances[row]);
  Pulse pulse = segment->search.pulses[row];
  if (pulse.length == 0) return max_real(fabs(error) / SUSPECT_SCORE, deviation);
  if (pulse.length == 1) return deviation;
  double share = error * pulse.offset.precision / pulse.offset.sum;
  if (share > 0.5) deviation = min_real(deviation, share * noise / sqrt(pulse.offset.precision));
  return RUN_MARGIN * deviation;
}

static void report_row(const Segment *segment, int64_t row) {
  const SeriesModel *model = segment->model;
  int64_t place = segment->first + row;
  model->expected[place] = segment->smoother.expected[row] + model->seasonal[place];
  model->steps[place] = segment->search.pulses[row].length > 0 ? NAN : segment->search.steps[row];
  bool is_kept = !isnan(segment->search.kept[row]);
  model->cleaned[place] = is_kept ? model->series.values[place] : model->expected[place];
}

// A step after a gap may have come anywhere in it, so each row of the gap gets a share.
static void spread_steps(Segment *segment) {
  double *steps = segment->search.steps;
  for (int64_t row = 1; row < segment->count; row++) {
    if (steps[row] == 0) continue;
    int64_t first = row;
    while (first > 1 && isnan(segment->search.kept[first - 1])) first--;
    double share = steps[row] / (double)(row - first + 1);
    for (int64_t i = first; i <= row; i++) steps[i] = share;
  }
}

// Gaps and outliers are predicted once more, with the pulses that may be real. An outlier beside a
// shift stays with its side of that.
static void predict_gaps_and_outliers(Task *task, Segment *segment) {
  const SeriesModel *model = segment->model;
  const double *deviations = model->deviations + segment->first;
  double *kept = segment->search.kept;
  bool is_needed = false;
  for (int64_t i = segment->begin; i < segment->end; i++) {
    double error = segment->adjusted[i] - segment->smoother.expected[i];
    if (fabs(error) <= BELIEVABLE_SCORE * deviations[i]) kept[i] = segment->adjusted[i];
    is_needed |= isnan(kept[i]);
  }
  if (!is_needed) return;
  spread_steps(segment);
  refit_level_model(task, &segment->smoother);
  for (int64_t i = segment->begin; i < segment->end; i++) {
    int64_t place = segment->first + i;
    if (!isnan(kept[i])) continue;
    double value = model->series.values[place],
           expected = segment->smoother.expected[i] + model->seasonal[place];
    double growth = (value - expected) / (value - model->expected[place]);
    if (fabs(growth - 1) > 0.5) continue;
    if (!isnan(growth)) model->deviations[place] *= growth;
    model->cleaned[place] = model->expected[place] = expected;
  }
}

static void screen_segment(Task *task, Segment *segment) {
  smooth(task, &segment->smoother);
  measure_noise(task, segment, FIRST_LOOK);
  find_pulses(task, &segment->search);
  for (int64_t i = segment->begin; i < segment->end; i++) report_row(segment, i);
}

// Takes out what the first look did.
static void recall_pulses(Segment *segment) {
  PulseSearch *search = &segment->search;
  for (int32_t i = 0; i < segment->count; i++) {
    if (!isnan(segment->model->steps[segment->first + i])) {
      search->steps[i] = segment->model->steps[segment->first + i];
      continue;
    }
    search->kept[i] = NAN;
    bool starts = i == 0 || search->pulses[i - 1].length == 0;
    search->pulses[i] = (Pulse){.first = starts ? i : search->pulses[i - 1].first, .length = 1};
  }
}

static void fit_segment(Task *task, Segment *segment) {
  recall_pulses(segment);
  refit_level_model(task, &segment->smoother);
  measure_noise(task, segment, SECOND_LOOK);
  forget_pulses(segment);
  smooth(task, &segment->smoother);
  find_pulses(task, &segment->search);
  measure_noise(task, segment, VERDICT);
  if (!task_ok(task)) return;
  for (int64_t i = segment->begin; i < segment->end; i++) {
    report_row(segment, i);
    segment->model->deviations[segment->first + i] =
        deviation_of_row(segment, i, segment->noise[i]);
  }
  predict_gaps_and_outliers(task, segment);
}

// Each segment's variances start from those of the one before.
static void for_each_segment(Task *task, const SeriesModel *model,
                             void (*look)(Task *, Segment *)) {
  LevelModel level = vague_level_model();
  for (int64_t begin = 0, end = 0; begin < model->series.count && task_ok(task); begin = end) {
    end = series_end_of_part(model->series, begin, SEGMENT_READINGS);
    ArenaMark mark = arena_mark(task);
    Segment segment;
    if (begin_segment(task, model, begin, end, &level, &segment)) look(task, &segment);
    arena_release(task, mark);
  }
}

void screen_segments(Task *task, const SeriesModel *model) {
  for_each_segment(task, model, screen_segment);
}

void fit_segments(Task *task, const SeriesModel *model) {
  for_each_segment(task, model, fit_segment);
}

// Pulses hide the cycles and the variances, and those are needed to find the pulses. So a first
// look, with vague variances, takes out the plainest; all is then fitted to what that leaves.
#include "stats/series/model.h"

#include "stats/series/segment.h"

enum { TRANSFORM_ROWS = 4096 };

// Square roots need this share of the readings to be positive.
#define POSITIVE_SHARE 0.95

// Pulses in this share of the rows may have hidden a cycle, or made one.
#define MANY_PULSES 0.03

// Square roots, if the errors of the first look are likelier with a size that grows as the root of
// the level, under Laplace's distribution.
static Transform choose_transform(Task *task, const SeriesModel *model) {
  Series series = model->series;
  Transform none = {INFINITY};
  double low = sampled_quantile(task, model->cleaned, series.count, 1 - POSITIVE_SHARE);
  if (low <= 0) return none;
  Transform root = {low / 2};
  double plain = 0, rooted = 0, log_jacobian = 0, count = 0;
  int64_t stride = sampling_stride(series.count, TRANSFORM_ROWS);
  for (int64_t begin = 0; begin < series.count; begin += stride) {
    int64_t i = sampled_row(begin, stride, series.count);
    if (model->cleaned[i] != series.values[i]) continue;
    double level = transform_value(root, (model->expected[i] + series.values[i]) / 2);
    double error = fabs(series.values[i] - model->expected[i]),
           slope = transform_slope(root, level);
    plain += error;
    rooted += error * slope;
    log_jacobian += log(slope);
    count++;
  }
  return count * log(plain / rooted) + log_jacobian > 1 ? root : none;
}

static void transform_model(SeriesModel *model, double *values) {
  for (int64_t i = 0; i < model->series.count; i++) {
    values[i] = transform_value(model->transform, values[i]);
    model->cleaned[i] = transform_value(model->transform, model->cleaned[i]);
    model->steps[i] *= transform_slope(model->transform, model->cleaned[i]);
  }
}

static bool has_many_pulses(const SeriesModel *model, int64_t readings) {
  int64_t pulses = 0;
  for (int64_t i = 0; i < model->series.count; i++) pulses += isnan(model->steps[i]);
  return (double)pulses > MANY_PULSES * (double)readings;
}

SeriesModel fit_series_model(Task *task, const Readings *readings, double period) {
  assert(readings->known >= FEWEST_READINGS);
  Series series = readings->series;
  SeriesModel model = {series, .transform = {INFINITY}, .resolution = readings->resolution};
  double *values = NULL;
  double **arrays[] = {&values,           &model.seasonal, &model.expected,
                       &model.deviations, &model.cleaned,  &model.steps};
  for (int i = 0; i < COUNT_OF(arrays); i++)
    *arrays[i] = arena_alloc(task, series.count, sizeof(double));
  if (!task_ok(task)) return model;
  memcpy(values, series.values, (size_t)series.count * sizeof *values);
  memcpy(model.cleaned, series.values, (size_t)series.count * sizeof *values);
  model.series.values = values;
  model.cycles = find_cycles(task, series, period, false, model.cleaned, model.seasonal);
  screen_segments(task, &model);
  // Many pulses leave echoes in the first cycles, so they get one more look.
  if (task_ok(task) && has_many_pulses(&model, readings->known)) {
    model.cycles = find_cycles(task, series, period, false, model.cleaned, model.seasonal);
    screen_segments(task, &model);
  }
  if (task_ok(task)) {
    model.transform = choose_transform(task, &model);
    transform_model(&model, values);
    if (model.cycles.are_partial || has_many_pulses(&model, readings->known)) {
      model.cycles = find_cycles(task, series, period, true, model.cleaned, model.seasonal);
    } else {
      refit_cycles(task, series, &model.cycles, model.cleaned, model.seasonal);
    }
    fit_segments(task, &model);
  }
  return model;
}

#include "stats/impute/linear_model.h"

#include "stats/impute/pursuit.h"

// A row also needs room for the target, and for a few features that are added after a first fit.
enum { MAX_CHOSEN_FEATURES = MAX_ROW_WIDTH - 4 };

// `targets` is NULL where they are to be predicted.
static FeatureRows read_rows(Task *task, const Features *features, RowValues rows,
                             VariableScale scale, const float *targets) {
  FeatureRows out = feature_rows_new(task, rows.count, features->count + 1);
  for (int f = 0; f < features->count && task_tick(task, rows.count); f++) {
    feature_read(features, f, scale, rows, out.values + f, whole_lanes(out.width));
  }
  for (int32_t i = 0; i < out.count; i++) *last_in_row(out, i) = targets ? targets[i] : NAN;
  return out;
}

static LinearRows read_linear_rows(Task *task, const Features *features, RowValues rows) {
  LinearRows out = {.observed = read_rows(task, features, rows, FOREST_SCALE, NULL)};
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    out.completed[scale] = read_rows(task, features, rows, scale, rows.values[scale]);
  }
  out.conditionals = task_alloc(task, rows.count, sizeof *out.conditionals);
  return out;
}

static void complete_linear_rows(const LinearModel *model, Task *task, LinearRows *rows) {
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    FeatureRows completed = rows->completed[scale];
    for (int32_t i = 0; i < completed.count && task_tick(task, 8 * (int64_t)completed.width); i++) {
      rows->conditionals[i][scale] =
          gaussian_predict(&model->gaussians[scale], feature_row(completed, i));
    }
  }
}

LinearRows linear_model_predict(const LinearModel *model, Task *task, RowValues rows) {
  RowValues unknown = {rows.coded, rows.positions, rows.count, .values = {NULL}};
  LinearRows out = read_linear_rows(task, &model->features, unknown);
  complete_linear_rows(model, task, &out);
  return out;
}

bool linear_model_estimate(const LinearModel *model, Task *task, RowValues rows,
                           VariableScale scale, float *predictions) {
  const Gaussian *gaussian = &model->gaussians[scale];
  FeatureRows read = read_rows(task, &model->features, rows, scale, NULL);
  int last = read.width - 1;
  double coefficients[MAX_ROW_WIDTH], intercept = gaussian->mean[last];
  for (int f = 0; f < last; f++) {
    coefficients[f] = gaussian_coefficient(gaussian, f);
    intercept -= coefficients[f] * gaussian->mean[f];
  }
  for (int32_t i = 0; i < read.count; i++) {
    float *row = feature_row(read, i);
    double sum = intercept;
    for (int f = 0; f < last; f++) sum += coefficients[f] * row[f];
    if (isnan(sum)) gaussian_predict(gaussian, row);
    predictions[i] = isnan(sum) ? row[last] : (float)sum;
  }
  sqlite3_free(read.values);
  return task_ok(task);
}

void linear_rows_end(LinearRows *rows) {
  sqlite3_free(rows->observed.values);
  for (int scale = 0; scale < SCALE_COUNT; scale++) sqlite3_free(rows->completed[scale].values);
  sqlite3_free(rows->conditionals);
}

static LinearRows fit_gaussians(LinearModel *model, Task *task, RowValues rows) {
  LinearRows out = read_linear_rows(task, &model->features, rows);
  for (int scale = 0; scale < SCALE_COUNT && task_ok(task); scale++) {
    gaussian_fit(&model->gaussians[scale], task, out.completed[scale]);
  }
  complete_linear_rows(model, task, &out);
  return out;
}

// The target less the part of its prediction that is not due to one feature.
static void partial_residuals(const Gaussian *gaussian, FeatureRows completed, int feature,
                              const float *targets, float *residuals) {
  float coefficient = (float)gaussian_coefficient(gaussian, feature);
  for (int32_t i = 0; i < completed.count; i++) {
    float own_part = coefficient * feature_row(completed, i)[feature];
    residuals[i] = targets[i] - *last_in_row(completed, i) + own_part;
  }
}

// A level's mean target mixes the level's own effect with that of the other features in its rows.
// Its mean partial residual, as a further feature, lets a second fit tell the two apart. Returns
// whether any feature was added.
static bool add_level_residuals(LinearModel *model, Task *task, const LinearRows *fitted,
                                RowValues rows) {
  Features *features = &model->features;
  ArenaMark mark = arena_mark(task);
  float *memory = arena_alloc(task, (int64_t)rows.count * SCALE_COUNT, sizeof(float));
  int old_count = features->count;
  for (int f = 0; f < old_count && features->count < MAX_ROW_WIDTH - 1 && task_ok(task); f++) {
    if (features->items[f].kind != FEATURE_LEVEL_MEAN) continue;
    RowValues residuals = rows;
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
      float *values = memory + (ptrdiff_t)scale * rows.count;
      partial_residuals(&model->gaussians[scale], fitted->completed[scale], f, rows.values[scale],
                        values);
      residuals.values[scale] = values;
    }
    features_add_level_mean(features, task, features->items[f].column, residuals);
  }
  arena_release(task, mark);
  return features->count > old_count;
}

LinearRows linear_model_fit(LinearModel *model, Task *task, const Variables *table, int target,
                            RowValues known, int32_t count) {
  Features *features = &model->features;
  features_begin(features, task, table, target, known);
  keep_useful_features(task, features, known, (int)min_int(MAX_CHOSEN_FEATURES, count / 2));
  if (!task_ok(task) || features->count == 0) return (LinearRows){0};

  known.count = count;
  LinearRows fitted = fit_gaussians(model, task, known);
  if (!add_level_residuals(model, task, &fitted, known)) return fitted;
  linear_rows_end(&fitted);
  return fit_gaussians(model, task, known);
}

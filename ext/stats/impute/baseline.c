#include "stats/impute/baseline.h"

#include "stats/impute/pursuit.h"

// A row also needs room for the target, and for a few features that are added after a first fit.
enum { MAX_CHOSEN_FEATURES = MAX_ROW_WIDTH - 4 };

// The features and the target of some rows, on each scale.
typedef struct {
  FeatureRows on[SCALE_COUNT];
} Design;

static FeatureRows read_rows(Task *task, const Features *features, RowValues rows,
                             VariableScale scale) {
  FeatureRows out = feature_rows_new(task, rows.count, features->count + 1);
  for (int f = 0; f < features->count && task_tick(task, rows.count); f++) {
    feature_read(features, f, scale, rows.positions, rows.count, out.values + f,
                 whole_lanes(out.width));
  }
  for (int32_t i = 0; i < out.count; i++) *last_in_row(out, i) = rows.values[scale][i];
  return out;
}

static Design read_design(Task *task, const Features *features, RowValues rows) {
  Design design;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    design.on[scale] = read_rows(task, features, rows, scale);
  }
  return design;
}

static void design_end(Design *design) {
  for (int scale = 0; scale < SCALE_COUNT; scale++) sqlite3_free(design->on[scale].values);
}

// Fills the design's gaps, and puts predictions in place of its targets. `gap_shares` starts
// zeroed, or is NULL.
static void complete_design(const Baseline *baseline, Task *task, Design *design,
                            float *gap_shares) {
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    FeatureRows rows = design->on[scale];
    for (int32_t i = 0; i < rows.count && task_tick(task, 8 * (int64_t)rows.width); i++) {
      double share = gaussian_predict(&baseline->gaussians[scale], feature_row(rows, i));
      if (gap_shares) gap_shares[i] += (float)(baseline->blend.weights[scale] * share);
    }
  }
}

// A completed row's prediction by each Gaussian, on the plain scale and within the target's range.
static void plain_predictions(const Baseline *baseline, const Design *design, int32_t row,
                              double *predictions) {
  const Variable *target = baseline->target;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    predictions[scale] = *last_in_row(design->on[scale], row);
    if (target->source.is_category) continue;
    double value = variable_restore(target, scale, predictions[scale]);
    predictions[scale] = variable_standardize(target, SCALE_PLAIN, value);
  }
}

// Blends the predictions of a completed design, which it ends.
static BaselineRows rows_of_design(const Baseline *baseline, Task *task, RowValues rows,
                                   Design *design) {
  BaselineRows out = {.observed = read_rows(task, &baseline->features, rows, SCALE_PLAIN),
                      .completed = design->on[SCALE_PLAIN]};
  for (int32_t i = 0; i < rows.count && task_ok(task); i++) {
    double predictions[SCALE_COUNT];
    plain_predictions(baseline, design, i, predictions);
    *last_in_row(out.completed, i) = (float)blend_apply(&baseline->blend, predictions);
  }
  sqlite3_free(design->on[SCALE_LOG].values);
  return out;
}

BaselineRows baseline_predict(const Baseline *baseline, Task *task, RowValues rows) {
  Design design = read_design(task, &baseline->features, rows);
  float *gap_shares = task_alloc_zeroed(task, rows.count, sizeof(float));
  complete_design(baseline, task, &design, gap_shares);
  BaselineRows out = rows_of_design(baseline, task, rows, &design);
  out.gap_shares = gap_shares;
  return out;
}

void baseline_rows_end(BaselineRows *rows) {
  sqlite3_free(rows->observed.values);
  sqlite3_free(rows->completed.values);
  sqlite3_free(rows->gap_shares);
}

// Returns the completed design, in which each row is predicted by a fit without it.
static Design fit_gaussians(Baseline *baseline, Task *task, RowValues rows) {
  Design design = read_design(task, &baseline->features, rows);
  for (int scale = 0; scale < SCALE_COUNT && task_ok(task); scale++) {
    gaussian_fit(&baseline->gaussians[scale], task, design.on[scale]);
  }
  complete_design(baseline, task, &design, NULL);
  return design;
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
static bool add_level_residuals(Baseline *baseline, Task *task, const Design *completed,
                                RowValues rows) {
  Features *features = &baseline->features;
  float *memory = task_alloc(task, (int64_t)rows.count * SCALE_COUNT, sizeof(float));
  int old_count = features->count;
  for (int f = 0; f < old_count && features->count < MAX_ROW_WIDTH - 1 && task_ok(task); f++) {
    if (features->items[f].kind != FEATURE_LEVEL_MEAN) continue;
    RowValues residuals = rows;
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
      float *values = memory + (ptrdiff_t)scale * rows.count;
      partial_residuals(&baseline->gaussians[scale], completed->on[scale], f, rows.values[scale],
                        values);
      residuals.values[scale] = values;
    }
    features_add_level_mean(features, task, features->items[f].variable, residuals);
  }
  sqlite3_free(memory);
  return features->count > old_count;
}

static void blend_scales(Baseline *baseline, const Design *completed, RowValues rows) {
  baseline->blend = (Blend){.count = SCALE_COUNT};
  for (int32_t i = 0; i < rows.count; i++) {
    double predictions[SCALE_COUNT];
    plain_predictions(baseline, completed, i, predictions);
    blend_add(&baseline->blend, predictions, rows.values[SCALE_PLAIN][i]);
  }
  blend_solve(&baseline->blend);
}

BaselineRows baseline_fit(Baseline *baseline, Task *task, const Variables *table,
                          const Variable *target, RowValues known, int32_t count) {
  baseline->target = target;
  Features *features = &baseline->features;
  features_begin(features, task, table, target, known);
  keep_useful_features(task, features, known, (int)min_int(MAX_CHOSEN_FEATURES, count / 2));
  if (!task_ok(task) || features->count == 0) return (BaselineRows){0};

  RowValues fitted = known;
  fitted.count = count;
  Design completed = fit_gaussians(baseline, task, fitted);
  if (add_level_residuals(baseline, task, &completed, fitted)) {
    design_end(&completed);
    completed = fit_gaussians(baseline, task, fitted);
  }
  if (task_ok(task)) blend_scales(baseline, &completed, fitted);
  return rows_of_design(baseline, task, fitted, &completed);
}

void baseline_end(Baseline *baseline) { features_end(&baseline->features); }

#include "stats/impute/column_model.h"

#include "stats/impute/baseline.h"
#include "stats/impute/neighborhood.h"

// With fewer known values than this, a relation cannot be told from chance.
enum { FEWEST_MODEL_ROWS = 5 };

// The training rows are enough for this many trees to have none in common.
enum { TREES_PER_SAMPLE = 4, MAX_TREE_ROWS = MAX_TRAINING_ROWS / TREES_PER_SAMPLE };

// A tree can only predict the levels that it has seen, so it is larger where they are many.
enum { TREE_ROWS_PER_LEVEL = 8 };

// Further rows would add little to the mean of a level.
enum { ROWS_PER_LEVEL_MEAN = 256 };

// The predictions that are blended, and the most rows that their weights are chosen by.
enum { CANDIDATE_COUNT = 5, BLEND_ROWS = 2048 };

// How much the variance among the blended predictions adds to that of their blend's error.
#define DISAGREEMENT_WEIGHT 2.0

struct ColumnModel {
  const Variable *target;
  GroupRows rows;
  uint8_t *fitted; // a bit for each position: whether it is a training row
  Baseline baseline;
  TrainingRows training; // none if there is nothing to draw on
  Forest forest;
  Blend blend;
};

static bool was_fitted(const ColumnModel *model, int32_t position) {
  return (model->fitted[position / 8] >> (position % 8)) & 1;
}

static double stored_value(const ColumnModel *model, int32_t position) {
  return model->target->source.values[group_row(model->rows, position)];
}

// What the baseline is fitted to. A level is scored by its rank in frequency, from 0 to 3, which
// has about unit variance. A number that was hidden since the fit still has its score.
static float target_score(const ColumnModel *model, VariableScale scale, int32_t position) {
  const Variable *target = model->target;
  bool is_shown = variable_has(target, position);
  if (target->source.is_category) {
    return is_shown ? 3 * (float)target->level_at[position] / (float)target->levels.count : NAN;
  }
  if (is_shown) return target->standard[scale][position];
  return (float)variable_standardize(target, scale, stored_value(model, position));
}

// At most TREE_BATCH rows, with their baselines and their neighbours.
typedef struct {
  BaselineRows rows;
  NeighborList *neighbors;
} RowBatch;

// Returns task_ok(). The batch is to be ended either way.
static bool row_batch_begin(RowBatch *batch, Task *task, const ColumnModel *model,
                            const int32_t *positions, int32_t count) {
  assert(count > 0 && count <= TREE_BATCH);
  float scores[SCALE_COUNT][TREE_BATCH];
  bool held_out[TREE_BATCH];
  for (int32_t i = 0; i < count; i++) {
    held_out[i] = !isnan(stored_value(model, positions[i]));
    bool fitted = was_fitted(model, positions[i]);
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
      scores[scale][i] = fitted ? target_score(model, scale, positions[i]) : NAN;
    }
  }
  RowValues asked = {positions, count, {scores[SCALE_PLAIN], scores[SCALE_LOG]}};
  batch->rows = baseline_predict(&model->baseline, task, asked);
  batch->neighbors = task_alloc(task, count, sizeof(NeighborList));
  if (!task_tick(task, (int64_t)count * MAX_NEIGHBORS)) return false;
  forest_find_neighbors(&model->forest, batch->rows.completed, positions, held_out,
                        batch->neighbors);
  return true;
}

static void row_batch_end(RowBatch *batch) {
  baseline_rows_end(&batch->rows);
  sqlite3_free(batch->neighbors);
}

// The predictions of one number, as standard scores.
typedef struct {
  double scores[CANDIDATE_COUNT];
  double variance; // of the baseline's error, in rows like this one
} CandidateScores;

static CandidateScores list_candidates(const ColumnModel *model, const RowBatch *batch,
                                       int32_t row) {
  double baseline = *last_in_row(batch->rows.completed, row);
  Neighborhood around =
      describe_neighbors(&model->training, &model->forest, feature_row(batch->rows.observed, row),
                         &batch->neighbors[row]);
  return (CandidateScores){.scores = {baseline, around.response, around.near_response,
                                      baseline + around.residual, baseline + around.near_residual},
                           .variance =
                               max_real(around.residual_variance, batch->rows.gap_shares[row])};
}

static void blend_candidates(ColumnModel *model, Task *task, const int32_t *positions) {
  model->blend = (Blend){.count = CANDIDATE_COUNT};
  int32_t count = (int32_t)min_int(model->training.observed.count, BLEND_ROWS);
  for (int32_t first = 0; first < count && task_ok(task); first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(count - first, TREE_BATCH);
    RowBatch batch;
    bool ready = row_batch_begin(&batch, task, model, positions + first, size);
    for (int32_t i = 0; ready && i < size; i++) {
      CandidateScores candidates = list_candidates(model, &batch, i);
      blend_add(&model->blend, candidates.scores, *last_in_row(batch.rows.observed, i));
    }
    row_batch_end(&batch);
  }
  blend_solve(&model->blend);
}

static void fit_number_forest(ColumnModel *model, Task *task, RowValues rows, FeatureRows completed,
                              ForestSize size, uint64_t seed) {
  const float *responses = rows.values[SCALE_PLAIN];
  float *residuals = task_alloc(task, rows.count, sizeof *residuals);
  if (!residuals) return;
  for (int32_t i = 0; i < rows.count; i++) residuals[i] = responses[i] - *last_in_row(completed, i);
  model->training.residuals = residuals;
  forest_grow(&model->forest, task, size, seed, completed, rows.positions, responses, NULL);
  blend_candidates(model, task, rows.positions);
}

static void fit_category_forest(ColumnModel *model, Task *task, RowValues rows,
                                FeatureRows completed, ForestSize size, uint64_t seed) {
  int32_t *classes = task_alloc(task, rows.count, sizeof *classes);
  if (!classes) return;
  for (int32_t i = 0; i < rows.count; i++) classes[i] = model->target->level_at[rows.positions[i]];
  model->training.classes = classes;
  forest_grow(&model->forest, task, size, seed, completed, rows.positions, NULL, classes);
}

// Takes the observed rows out of `fitted`, to keep.
static void fit_forest(ColumnModel *model, Task *task, RowValues rows, BaselineRows *fitted,
                       ForestSize size, uint64_t seed) {
  model->training.observed = fitted->observed;
  fitted->observed.values = NULL;
  if (model->target->source.is_category) {
    fit_category_forest(model, task, rows, fitted->completed, size, seed);
  } else {
    fit_number_forest(model, task, rows, fitted->completed, size, seed);
  }
}

// Fits the model to the first of the rows at `positions`, where the target is known.
static void fit_known_rows(ColumnModel *model, Task *task, const Variables *table,
                           const int32_t *positions, int32_t known_count, ForestSize size) {
  int32_t count = (int32_t)min_int(known_count, (int64_t)TREES_PER_SAMPLE * size.tree_rows);
  model->fitted = task_alloc_zeroed(task, table->rows.count / 8 + 1, 1);
  float *scores = task_alloc(task, (int64_t)known_count * SCALE_COUNT, sizeof *scores);
  if (!scores) return;
  for (int32_t i = 0; i < count; i++) model->fitted[positions[i] / 8] |= 1 << (positions[i] % 8);

  RowValues rows = {.positions = positions, .count = known_count};
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    float *values = scores + (ptrdiff_t)scale * known_count;
    for (int32_t i = 0; i < known_count && task_tick(task, 1); i++) {
      values[i] = target_score(model, scale, positions[i]);
    }
    rows.values[scale] = values;
  }
  BaselineRows fitted = baseline_fit(&model->baseline, task, table, model->target, rows, count);
  rows.count = count;
  if (task_ok(task) && model->baseline.features.count > 0) {
    fit_forest(model, task, rows, &fitted, size, hash_mix(table->seed));
  }
  baseline_rows_end(&fitted);
  sqlite3_free(scores);
}

// How many rows with a known target are worth reading: enough for the trees, and for the mean of
// each level of any category.
static int32_t rows_worth_reading(const Variables *table, ForestSize size) {
  int64_t wanted = (int64_t)TREES_PER_SAMPLE * size.tree_rows;
  for (int i = 0; i < table->count; i++) {
    const Variable *variable = &table->variables[i];
    if (!variable->source.is_predictor) continue;
    wanted = max_int(wanted, (int64_t)ROWS_PER_LEVEL_MEAN * variable->levels.count);
  }
  return (int32_t)min_int(wanted, table->rows.count);
}

ColumnModel *column_model_fit(Task *task, const Variables *table, int column, ForestSize size) {
  ColumnModel *model = task_alloc_zeroed(task, 1, sizeof *model);
  if (!model) return NULL;
  model->target = &table->variables[column];
  model->rows = table->rows;
  if (!model->target->varies) return model;
  int64_t rows_for_levels = (int64_t)TREE_ROWS_PER_LEVEL * model->target->levels.count;
  size.tree_rows = (int32_t)min_int(max_int(size.tree_rows, rows_for_levels), MAX_TREE_ROWS);
  int32_t wanted = rows_worth_reading(table, size);
  int32_t *positions = task_alloc(task, wanted, sizeof *positions);
  int32_t known_count = 0;
  for (int32_t i = 0; i < table->rows.count && known_count < wanted && task_tick(task, 2); i++) {
    positions[known_count] = table->shuffled[i];
    known_count += variable_has(model->target, table->shuffled[i]);
  }
  if (known_count >= FEWEST_MODEL_ROWS) {
    fit_known_rows(model, task, table, positions, known_count, size);
  }
  sqlite3_free(positions);
  if (task_ok(task)) return model;
  column_model_free(model);
  return NULL;
}

void column_model_free(ColumnModel *model) {
  if (!model) return;
  sqlite3_free(model->fitted);
  baseline_end(&model->baseline);
  sqlite3_free(model->training.observed.values);
  sqlite3_free(model->training.residuals);
  sqlite3_free(model->training.classes);
  forest_end(&model->forest);
  sqlite3_free(model);
}

bool column_model_draws_on(const ColumnModel *model, const Variable *variable) {
  const Features *features = &model->baseline.features;
  for (int f = 0; f < features->count; f++) {
    if (features->items[f].variable == variable) return true;
  }
  return false;
}

static bool has_any_feature(const RowBatch *batch, int32_t row) {
  const float *features = feature_row(batch->rows.observed, row);
  for (int f = 0; f < batch->rows.observed.width - 1; f++) {
    if (!isnan(features[f])) return true;
  }
  return false;
}

static double predict_level(const ColumnModel *model, const RowBatch *batch, int32_t row) {
  if (!has_any_feature(batch, row)) return model->target->typical;
  int32_t level = vote_of_neighbors(&model->training, &model->forest,
                                    feature_row(batch->rows.observed, row), &batch->neighbors[row]);
  return model->target->levels.values[level];
}

static double predict_number(const ColumnModel *model, const RowBatch *batch, int32_t row,
                             Spread *spread) {
  CandidateScores candidates = list_candidates(model, batch, row);
  double score = blend_apply(&model->blend, candidates.scores);
  if (spread) {
    double disagreement = blend_variance(&model->blend, candidates.scores);
    spread->size = sqrt(candidates.variance + DISAGREEMENT_WEIGHT * disagreement);
    spread->gap_share = batch->rows.gap_shares[row];
  }
  if (!has_any_feature(batch, row)) return model->target->typical;
  return variable_restore(model->target, SCALE_PLAIN, score);
}

void column_model_predict(const ColumnModel *model, Task *task, const int32_t *positions,
                          int32_t count, double *predictions, Spread *spreads) {
  if (model->training.observed.count == 0) {
    for (int32_t i = 0; i < count; i++) {
      predictions[i] = model->target->typical;
      if (spreads) spreads[i] = (Spread){.size = 1};
    }
    return;
  }
  for (int32_t first = 0; first < count && task_ok(task); first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(count - first, TREE_BATCH);
    RowBatch batch;
    bool ready = row_batch_begin(&batch, task, model, positions + first, size);
    for (int32_t i = 0; ready && i < size; i++) {
      if (model->target->source.is_category) {
        predictions[first + i] = predict_level(model, &batch, i);
      } else {
        predictions[first + i] =
            predict_number(model, &batch, i, spreads ? &spreads[first + i] : NULL);
      }
    }
    row_batch_end(&batch);
  }
}

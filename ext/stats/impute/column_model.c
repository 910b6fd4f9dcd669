#include "stats/impute/column_model.h"

#include "stats/impute/blend.h"
#include "stats/impute/linear_model.h"
#include "stats/impute/neighborhood.h"

// With fewer known values than this, a relation cannot be told from chance.
enum { FEWEST_MODEL_ROWS = 5 };

// The training rows are enough for this many trees to have none in common.
enum { TREES_PER_SAMPLE = 4, MAX_TREE_ROWS = MAX_TRAINING_ROWS / TREES_PER_SAMPLE };

// A missing cell is predicted by every tree, so each is grown on most of the rows. A cell that is
// judged is predicted by one tree of each round, so there are many rounds of two folds.
static const ForestSize FOREST_SIZES[] = {
    [MODEL_FILLS] = {.rounds = 6, .folds = 5, .tree_rows = 2048},
    [MODEL_JUDGES] = {.rounds = 16, .folds = 2, .tree_rows = JUDGE_ROWS / TREES_PER_SAMPLE}};

// A tree can only predict the levels that it has seen, so it is larger where they are many.
enum { TREE_ROWS_PER_LEVEL = 8 };

// Further rows would add little to the mean of a level.
enum { ROWS_PER_LEVEL_MEAN = 256 };

// The predictions that are blended on each scale, and the most rows that their weights rest on.
enum { CANDIDATE_COUNT = 5, BLEND_ROWS = 2048 };

// How much the variance among the blended predictions adds to that of their blend's error.
#define DISAGREEMENT_WEIGHT 3.0

// A few neighbours may agree by chance, so their variance gets this share of the usual one.
#define SHARED_VARIANCE 1.0

struct ColumnModel {
  const Variables *table;
  int column;
  const Variable *target;
  ModelPurpose purpose;
  LinearModel linear;
  float (*pulls)[SCALE_COUNT]; // by position in the table; see Conditional
  TrainingRows training;       // none if there is nothing to draw on
  Forest forest;
  Blend blends[SCALE_COUNT];
  double usual_variances[SCALE_COUNT]; // among a row's neighbours
  double log_share;                    // of the logarithmic scale in a predicted value
};

// The predictions of one number on one scale, as standard scores.
typedef struct {
  double scores[CANDIDATE_COUNT];
} Guesses;

static Guesses list_guesses(double linear, const Neighborhood *around, VariableScale scale) {
  const float *mean = around->mean.parts + scale, *near_mean = around->near_mean.parts + scale;
  return (Guesses){{linear, mean[RESPONSE], near_mean[RESPONSE], linear + mean[RESIDUAL],
                    linear + near_mean[RESIDUAL]}};
}

static FeatureRows rows_from(FeatureRows rows, int32_t first, int32_t count) {
  return (FeatureRows){feature_row(rows, first), count, rows.width};
}

// Describes the neighbours of the first `count` training rows, each without itself.
static Neighborhood *describe_training_rows(const ColumnModel *model, Task *task,
                                            const LinearRows *fitted, const int32_t *positions,
                                            int32_t count) {
  Neighborhood *around = arena_alloc(task, count, sizeof *around);
  NeighborList *neighbors = arena_alloc(task, min_int(count, TREE_BATCH), sizeof *neighbors);
  for (int32_t first = 0; first < count; first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(count - first, TREE_BATCH);
    if (!task_tick(task, (int64_t)size * MAX_NEIGHBORS)) break;
    NeighborList *lists[TREE_BATCH];
    bool held_out[TREE_BATCH];
    for (int32_t i = 0; i < size; i++) {
      lists[i] = &neighbors[i];
      held_out[i] = true;
    }
    forest_find_neighbors(&model->forest, rows_from(fitted->completed[FOREST_SCALE], first, size),
                          positions + first, held_out, lists);
    for (int32_t i = 0; i < size; i++) {
      const float *row = feature_row(model->training.observed, first + i);
      around[first + i] = describe_neighbors(&model->training, &model->forest, row, &neighbors[i]);
    }
  }
  return around;
}

// Also writes each row's blended prediction, as a number of the column.
static void blend_scale(ColumnModel *model, Task *task, VariableScale scale, FeatureRows completed,
                        const Neighborhood *around, double *predictions) {
  Blend *blend = &model->blends[scale];
  *blend = (Blend){.count = CANDIDATE_COUNT};
  double *variances = predictions;
  for (int32_t i = 0; i < completed.count; i++) {
    Guesses guesses = list_guesses(*last_in_row(completed, i), &around[i], scale);
    blend_add(blend, guesses.scores, model->training.outcomes[i].parts[RESPONSE + scale]);
    variances[i] = around[i].variance.parts[RESIDUAL + scale];
  }
  blend_solve(blend);
  model->usual_variances[scale] = array_median(task, variances, completed.count);
  for (int32_t i = 0; i < completed.count; i++) {
    Guesses guesses = list_guesses(*last_in_row(completed, i), &around[i], scale);
    predictions[i] = variable_restore(model->target, scale, blend_apply(blend, guesses.scores));
  }
}

static double mix_scales(double plain, double logarithmic, double log_share) {
  return (1 - log_share) * plain + log_share * logarithmic;
}

// The plain scale predicts a mean, which a long tail drags, and the logarithmic one more nearly a
// median. Their mix is the one with the least absolute error, which is least at the median.
static double choose_log_share(const double *plain, const double *logarithmic, const double *truth,
                               int32_t count) {
  enum { STEPS = 4 };
  double best = 0, least_error = INFINITY;
  for (int step = 0; step <= STEPS; step++) {
    double share = (double)step / STEPS, error = 0;
    for (int32_t i = 0; i < count; i++) {
      error += fabs(mix_scales(plain[i], logarithmic[i], share) - truth[i]) / count;
    }
    if (error < least_error) best = share;
    least_error = min_real(error, least_error);
  }
  return best;
}

static void fit_blends(ColumnModel *model, Task *task, const LinearRows *fitted,
                       const int32_t *positions) {
  int32_t count = (int32_t)min_int(model->training.observed.count, BLEND_ROWS);
  ArenaMark mark = arena_mark(task);
  const Neighborhood *around = describe_training_rows(model, task, fitted, positions, count);
  double *predictions[SCALE_COUNT] = {NULL};
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    predictions[scale] = arena_alloc(task, count, sizeof(double));
    if (!predictions[scale]) break;
    FeatureRows completed = rows_from(fitted->completed[scale], 0, count);
    blend_scale(model, task, scale, completed, around, predictions[scale]);
  }
  if (predictions[SCALE_LOG] && task_ok(task)) {
    model->log_share = choose_log_share(predictions[SCALE_PLAIN], predictions[SCALE_LOG],
                                        model->training.values, count);
  }
  arena_release(task, mark);
}

static void fit_number_forest(ColumnModel *model, Task *task, RowValues rows,
                              const LinearRows *fitted, ForestSize size, uint64_t seed) {
  Outcome *outcomes = model->training.outcomes = task_alloc(task, rows.count, sizeof *outcomes);
  model->pulls = task_alloc_zeroed(task, model->table->rows.count, sizeof *model->pulls);
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < rows.count; i++) {
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
      float response = rows.values[scale][i];
      outcomes[i].parts[RESPONSE + scale] = response;
      outcomes[i].parts[RESIDUAL + scale] = response - *last_in_row(fitted->completed[scale], i);
      model->pulls[rows.positions[i]][scale] = (float)fitted->conditionals[i][scale].pull;
    }
  }
  forest_grow(&model->forest, task, size, seed, fitted->completed[FOREST_SCALE], rows.positions,
              rows.values[FOREST_SCALE], NULL);
  if (task_ok(task)) fit_blends(model, task, fitted, rows.positions);
}

static void fit_category_forest(ColumnModel *model, Task *task, RowValues rows,
                                const LinearRows *fitted, ForestSize size, uint64_t seed) {
  ArenaMark mark = arena_mark(task);
  int32_t *classes = arena_alloc(task, rows.count, sizeof *classes);
  const float *ranks = coded_column(rows.coded, model->column, SCALE_PLAIN);
  for (int32_t i = 0; classes && i < rows.count; i++)
    classes[i] = (int32_t)ranks[rows.positions[i]];
  if (classes) {
    forest_grow(&model->forest, task, size, seed, fitted->completed[FOREST_SCALE], rows.positions,
                NULL, classes);
  }
  arena_release(task, mark);
}

// Takes the observed rows out of `fitted`, to keep.
static void fit_forest(ColumnModel *model, Task *task, RowValues rows, LinearRows *fitted,
                       ForestSize size) {
  model->training.observed = fitted->observed;
  fitted->observed.values = NULL;
  double *values = model->training.values = task_alloc(task, rows.count, sizeof *values);
  if (!values) return;
  for (int32_t i = 0; i < rows.count; i++) {
    values[i] = variable_value(model->table, model->column, rows.positions[i]);
  }
  uint64_t seed = hash_mix(model->table->seed);
  if (model->target->source.is_category) {
    fit_category_forest(model, task, rows, fitted, size, seed);
  } else {
    fit_number_forest(model, task, rows, fitted, size, seed);
  }
}

// A sample of the rows in which the column is known: enough for the trees, and for the mean of each
// level of any category. A level is scored by its rank in frequency, from 0 to 3, which has about
// unit variance.
static RowValues known_rows(Task *task, const Variables *table, int column, ForestSize size) {
  int64_t wanted = (int64_t)TREES_PER_SAMPLE * size.tree_rows;
  for (int i = 0; i < table->count; i++) {
    const Variable *variable = &table->variables[i];
    if (!variable->source.is_predictor) continue;
    wanted = max_int(wanted, (int64_t)ROWS_PER_LEVEL_MEAN * variable->levels.count);
  }
  wanted = min_int(wanted, table->rows.count);
  int32_t *positions = arena_alloc(task, wanted, sizeof *positions);
  RowValues known = {.coded = &table->coded, .positions = positions};
  for (int32_t i = 0; i < table->rows.count && known.count < wanted && task_tick(task, 2); i++) {
    positions[known.count] = table->shuffled[i];
    known.count += coded_has(&table->coded, column, table->shuffled[i]);
  }
  const Variable *target = &table->variables[column];
  float factor = target->source.is_category ? 3 / (float)target->levels.count : 1;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    const float *coded = coded_column(&table->coded, column, scale);
    float *scores = arena_alloc(task, known.count, sizeof *scores);
    for (int32_t i = 0; scores && i < known.count; i++) scores[i] = factor * coded[positions[i]];
    known.values[scale] = scores;
  }
  return known;
}

static void fit_model_parts(ColumnModel *model, Task *task) {
  int column = model->column;
  ForestSize size = FOREST_SIZES[model->purpose];
  int64_t rows_for_levels = (int64_t)TREE_ROWS_PER_LEVEL * model->target->levels.count;
  size.tree_rows = (int32_t)min_int(max_int(size.tree_rows, rows_for_levels), MAX_TREE_ROWS);
  ArenaMark mark = arena_mark(task);
  RowValues rows = known_rows(task, model->table, column, size);
  if (task_ok(task) && rows.count >= FEWEST_MODEL_ROWS) {
    int32_t count = (int32_t)min_int(rows.count, (int64_t)TREES_PER_SAMPLE * size.tree_rows);
    LinearRows fitted = linear_model_fit(&model->linear, task, model->table, column, rows, count);
    rows.count = count;
    if (task_ok(task) && model->linear.features.count > 0) {
      fit_forest(model, task, rows, &fitted, size);
    }
    linear_rows_end(&fitted);
  }
  arena_release(task, mark);
}

ColumnModel *column_model_fit(Task *task, const Variables *table, int column,
                              ModelPurpose purpose) {
  ColumnModel *model = task_alloc_zeroed(task, 1, sizeof *model);
  if (!model) return NULL;
  model->table = table;
  model->column = column;
  model->target = &table->variables[column];
  model->purpose = purpose;
  if (model->target->varies) fit_model_parts(model, task);
  if (task_ok(task)) return model;
  column_model_free(model);
  return NULL;
}

void column_model_free(ColumnModel *model) {
  if (!model) return;
  features_end(&model->linear.features);
  sqlite3_free(model->pulls);
  sqlite3_free(model->training.observed.values);
  sqlite3_free(model->training.values);
  sqlite3_free(model->training.outcomes);
  forest_end(&model->forest);
  sqlite3_free(model);
}

bool column_model_has_features(const ColumnModel *model) {
  return model->training.observed.count > 0;
}

static bool has_any_feature(FeatureRows observed, int32_t row) {
  const float *features = feature_row(observed, row);
  for (int f = 0; f < observed.width - 1; f++) {
    if (!isnan(features[f])) return true;
  }
  return false;
}

static void predict_bells(const ColumnModel *model, const LinearRows *rows, int32_t row, int32_t id,
                          Prediction *out) {
  Neighborhood around = describe_neighbors(&model->training, &model->forest,
                                           feature_row(rows->observed, row), &out->neighbors);
  bool was_seen = id < model->table->rows.count;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    double linear = *last_in_row(rows->completed[scale], row);
    if (was_seen) linear -= model->pulls[id][scale];
    Guesses guesses = list_guesses(linear, &around, scale);
    const Blend *blend = &model->blends[scale];
    Conditional conditional = rows->conditionals[row][scale];
    double variance =
        around.variance.parts[RESIDUAL + scale] + SHARED_VARIANCE * model->usual_variances[scale];
    variance = variance * conditional.widening +
               DISAGREEMENT_WEIGHT * blend_variance(blend, guesses.scores);
    out->bells[scale] = (Bell){(float)blend_apply(blend, guesses.scores), (float)sqrt(variance),
                               (float)(conditional.gap_variance * conditional.widening)};
  }
}

static void predict_nothing(Prediction *out) {
  out->is_informed = false;
  for (int scale = 0; scale < SCALE_COUNT; scale++) out->bells[scale] = (Bell){0, 1, 0};
  out->neighbors.count = 0;
}

bool column_model_predict(const ColumnModel *model, Task *task, const CodedRows *rows,
                          const int32_t *positions, int32_t count, Prediction *out) {
  assert(count <= TREE_BATCH);
  if (!column_model_has_features(model)) {
    for (int32_t i = 0; i < count; i++) predict_nothing(&out[i]);
    return task_tick(task, count);
  }
  int32_t ids[TREE_BATCH];
  bool held_out[TREE_BATCH];
  NeighborList *lists[TREE_BATCH];
  for (int32_t i = 0; i < count; i++) {
    ids[i] = coded_id(rows, positions[i]);
    lists[i] = &out[i].neighbors;
    held_out[i] = model->purpose == MODEL_JUDGES || coded_has(rows, model->column, positions[i]);
  }
  RowValues asked = {rows, positions, .count = count};
  LinearRows linear = linear_model_predict(&model->linear, task, asked);
  if (task_tick(task, (int64_t)count * MAX_NEIGHBORS)) {
    forest_find_neighbors(&model->forest, linear.completed[FOREST_SCALE], ids, held_out, lists);
  }
  for (int32_t i = 0; i < count && task_ok(task); i++) {
    out[i].is_informed = has_any_feature(linear.observed, i) && out[i].neighbors.count > 0;
    if (!out[i].is_informed) {
      predict_nothing(&out[i]);
    } else if (model->target->source.is_category) {
      out[i].level = vote_of_neighbors(&model->training, &model->forest,
                                       feature_row(linear.observed, i), &out[i].neighbors);
    } else {
      predict_bells(model, &linear, i, ids[i], &out[i]);
    }
  }
  linear_rows_end(&linear);
  return task_ok(task);
}

void mark_ordinary_cells(const ColumnModel *model, Task *task, const CodedRows *rows, int32_t count,
                         VariableScale scale, double spreads, bool *is_ordinary) {
  assert(count <= TREE_BATCH);
  memset(is_ordinary, 0, (size_t)count * sizeof *is_ordinary);
  if (!column_model_has_features(model)) return;
  int32_t positions[TREE_BATCH];
  for (int32_t i = 0; i < count; i++) positions[i] = i;
  float predictions[TREE_BATCH];
  if (!linear_model_estimate(&model->linear, task, (RowValues){rows, positions, .count = count},
                             scale, predictions))
    return;
  const float *scores = coded_column(rows, model->column, scale);
  double limit = spreads * sqrt(model->usual_variances[scale]);
  for (int32_t i = 0; i < count; i++) is_ordinary[i] = fabsf(scores[i] - predictions[i]) < limit;
}

double predicted_value(const ColumnModel *model, const Prediction *prediction) {
  const Variable *target = model->target;
  if (!prediction->is_informed) return target->typical;
  if (target->source.is_category) return prediction->level;
  return mix_scales(variable_restore(target, SCALE_PLAIN, prediction->bells[SCALE_PLAIN].center),
                    variable_restore(target, SCALE_LOG, prediction->bells[SCALE_LOG].center),
                    model->log_share);
}

double share_of_neighbors(const ColumnModel *model, const Prediction *prediction, double value) {
  const NeighborList *neighbors = &prediction->neighbors;
  int same = 0;
  for (int i = 0; i < neighbors->count; i++)
    same += model->training.values[neighbors->rows[i]] == value;
  return same > 0 ? (double)same / neighbors->count : 0;
}

#include "stats/impute/features.h"

#include "stats/impute/folds.h"

// The commonest levels get an indicator each. A category with more levels gets a level mean too.
enum { MAX_INDICATORS = 8 };

static void add_feature(Features *features, Task *task, Feature feature) {
  Feature *items =
      task_reserve(task, features->items, &features->capacity, features->count + 1, sizeof *items);
  if (!items) {
    sqlite3_free(feature.means);
    return;
  }
  features->items = items;
  items[features->count++] = feature;
}

typedef struct {
  double count, sum;
  double fold_count[CODING_FOLDS], fold_sum[CODING_FOLDS];
} LevelSums;

// How many rows' worth of the overall mean to add to each level: the variance within levels over
// that between them, as a one-way analysis of variance estimates it. Infinite if levels are alike.
static double prior_rows(const LevelSums *levels, int32_t count, double rows, double mean,
                         double total_squares) {
  double filled = 0, between_squares = 0, squared_sizes = 0;
  for (int32_t i = 0; i < count; i++) {
    if (levels[i].count == 0) continue;
    double excess = levels[i].sum - levels[i].count * mean;
    filled++;
    between_squares += excess * excess / levels[i].count;
    squared_sizes += levels[i].count * levels[i].count;
  }
  if (filled < 2 || filled == rows) return INFINITY;
  double within = max_real(total_squares - between_squares, 0) / (rows - filled);
  double between = (between_squares - (filled - 1) * within) / (rows - squared_sizes / rows);
  return between > 0 ? within / between : INFINITY;
}

// Fills in the feature's means on one scale. Returns whether the levels differ.
static bool average_by_level(Task *task, Feature *feature, const Variables *table, RowValues rows,
                             VariableScale scale) {
  const Variable *category = &table->variables[feature->column];
  const float *ranks = coded_column(rows.coded, feature->column, scale);
  LevelSums *levels = task_alloc_zeroed(task, category->levels.count, sizeof *levels);
  if (!levels) return false;
  double count = 0, sum = 0, squares = 0;
  for (int32_t i = 0; i < rows.count && task_tick(task, 2); i++) {
    if (isnan(ranks[rows.positions[i]])) continue;
    int32_t level = (int32_t)ranks[rows.positions[i]];
    double value = rows.values[scale][i];
    int fold = fold_of(table->seed, rows.positions[i], CODING_FOLDS);
    levels[level].count++;
    levels[level].sum += value;
    levels[level].fold_count[fold]++;
    levels[level].fold_sum[fold] += value;
    count++;
    sum += value;
    squares += value * value;
  }
  double mean = sum / max_real(count, 1);
  double prior = prior_rows(levels, category->levels.count, count, mean, squares - sum * mean);
  for (int32_t level = 0; level < category->levels.count; level++) {
    for (int fold = 0; fold < CODING_FOLDS; fold++) {
      double others = levels[level].count - levels[level].fold_count[fold];
      double excess = levels[level].sum - levels[level].fold_sum[fold] - others * mean;
      feature->means[level][fold][scale] = others > 0 ? (float)(excess / (others + prior)) : NAN;
    }
  }
  sqlite3_free(levels);
  return isfinite(prior);
}

void features_add_level_mean(Features *features, Task *task, int category, RowValues rows) {
  Feature feature = {.kind = FEATURE_LEVEL_MEAN, .column = category};
  feature.means =
      task_alloc(task, features->table->variables[category].levels.count, sizeof *feature.means);
  bool levels_differ = false;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    levels_differ |= average_by_level(task, &feature, features->table, rows, scale);
  }
  if (levels_differ) {
    add_feature(features, task, feature);
  } else {
    sqlite3_free(feature.means);
  }
}

static void add_category(Features *features, Task *task, int category, RowValues known) {
  int32_t levels = features->table->variables[category].levels.count;
  int32_t indicators = levels == 2 ? 1 : (int32_t)min_int(levels, MAX_INDICATORS);
  for (int32_t level = 0; level < indicators; level++) {
    add_feature(features, task, (Feature){FEATURE_INDICATOR, category, level, NULL});
  }
  if (levels > MAX_INDICATORS) features_add_level_mean(features, task, category, known);
}

void features_begin(Features *features, Task *task, const Variables *table, int target,
                    RowValues known) {
  *features = (Features){.table = table};
  for (int i = 0; i < table->count && task_ok(task); i++) {
    const Variable *variable = &table->variables[i];
    if (i == target || !variable->source.is_predictor || !variable->varies) continue;
    if (variable->source.is_category) {
      add_category(features, task, i, known);
    } else {
      add_feature(features, task, (Feature){.kind = FEATURE_NUMBER, .column = i});
    }
  }
}

void features_keep(Features *features, const bool *marked) {
  int kept = 0;
  for (int i = 0; i < features->count; i++) {
    if (marked[i]) {
      features->items[kept++] = features->items[i];
    } else {
      sqlite3_free(features->items[i].means);
    }
  }
  features->count = kept;
}

void features_end(Features *features) {
  for (int i = 0; i < features->count; i++) sqlite3_free(features->items[i].means);
  sqlite3_free(features->items);
}

static float coded_level(const Features *features, const Feature *feature, VariableScale scale,
                         float rank, int32_t id) {
  if (isnan(rank)) return NAN;
  if (feature->kind == FEATURE_INDICATOR) return (int32_t)rank == feature->level ? 1 : 0;
  return feature->means[(int32_t)rank][fold_of(features->table->seed, id, CODING_FOLDS)][scale];
}

void feature_read(const Features *features, int index, VariableScale scale, RowValues rows,
                  float *out, ptrdiff_t stride) {
  const Feature *feature = &features->items[index];
  const float *scores = coded_column(rows.coded, feature->column, scale);
  for (int32_t i = 0; i < rows.count; i++) out[i * stride] = scores[rows.positions[i]];
  for (int32_t i = 0; feature->kind != FEATURE_NUMBER && i < rows.count; i++) {
    int32_t id = coded_id(rows.coded, rows.positions[i]);
    out[i * stride] = coded_level(features, feature, scale, out[i * stride], id);
  }
}

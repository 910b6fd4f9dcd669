// outlier_scores(source, columns [, method]): how unusual each row is in all its columns together.
#include "tables/row_scores.h"
#include "tables/tables.h"

static const char *method_name(int index) {
  const Method *method = method_by_number(index);
  return method ? method->name : NULL;
}

static const char *scaling_name(int index) {
  static const char *const names[] = {
      [SCALING_SD] = "sd", [SCALING_NONE] = "none", [SCALING_ROBUST] = "robust"};
  return index < COUNT_OF(names) ? names[index] : NULL;
}

static const Option SCORES_OPTIONS[] = {
    SOURCE_ARGUMENT,
    {.name = "arg_columns"},
    {"arg_method", "the method", .choice = method_name},
    DATASET_OPTIONS,
    {"score_threshold", .number = {NULL, -INFINITY, INFINITY, "a number", .fallback = NAN}},
    RANDOM_STATE_OPTION,
    {"scale_by", .choice = scaling_name, .excludes = "using_fit"},
    {"n_trees",
     .number = {NULL, 1, 10000, "a whole number from 1 to the limit of 10,000", .whole = true},
     .excludes = "using_fit"},
    {"n_neighbors",
     .number = {NULL, 1, 1000, "a whole number from 1 to the limit of 1,000", .whole = true},
     .excludes = "using_fit"},
    {"eps", .number = {NULL, 0, DBL_MAX, "at least 0", .fallback = NAN}},
    {"n_clusters",
     .number = {NULL, 1, 1000, "a whole number from 1 to the limit of 1,000", .whole = true},
     .excludes = "using_fit"},
    {.name = "using_fit"},
};

typedef struct {
  const Method *method;
  MethodSettings settings;
  double threshold; // NaN for the method's own cutoff
} ScoreQuery;

static void check_method_options(Task *task, const Arguments *arguments, const Method *method) {
  const struct {
    const char *name;
    bool is_taken;
  } options[] = {{"score_threshold", method->takes.score_threshold},
                 {"n_trees", method->takes.n_trees},
                 {"n_neighbors", method->takes.n_neighbors},
                 {"eps", method->takes.eps},
                 {"n_clusters", method->takes.n_clusters}};
  for (int i = 0; i < COUNT_OF(options); i++) {
    if (options[i].is_taken || !argument(arguments, options[i].name)) continue;
    task_fail(task, "the method '%s' has no use for %s; leave it out", method->name,
              options[i].name);
  }
}

// A NULL is refused, since it comes of a subquery that found no fit.
static void read_stored_model(Task *task, const Arguments *arguments, RowScores *result) {
  sqlite3_value *value = argument_given(arguments, "using_fit");
  if (!value) return;
  result->stored = task_alloc_zeroed(task, 1, sizeof(ModelFit));
  if (result->stored && !read_model_fit(task, value, "using_fit", result->stored)) {
    task_fail(task, "using_fit is NULL; give a fit from " MODEL_FIT_MAKERS ", or leave it out");
  }
}

static const Method *read_method(Task *task, const Arguments *arguments, const ModelFit *stored) {
  int chosen = argument_choice(task, arguments, "arg_method");
  if (chosen == NO_CHOICE) return stored ? stored->model.method : method_named("trimmed");
  const Method *method = method_by_number(chosen);
  if (stored && method != stored->model.method) {
    task_fail(task, "using_fit is from %s_fit(), so the method cannot be '%s'; leave that out",
              stored->model.method->name, method->name);
  }
  return method;
}

static ScoreQuery read_score_query(Task *task, const Arguments *arguments, const ModelFit *stored) {
  ScoreQuery query = {.method = read_method(task, arguments, stored)};
  check_method_options(task, arguments, query.method);
  query.threshold = argument_number(task, arguments, "score_threshold");
  query.settings = method_defaults(query.method);
  int scaling = argument_choice(task, arguments, "scale_by");
  if (scaling != NO_CHOICE) query.settings.scaling = (Scaling)scaling;
  query.settings.seed = (int64_t)argument_number(task, arguments, "random_state");
  query.settings.trees = (int)argument_number(task, arguments, "n_trees");
  query.settings.clusters = (int)argument_number(task, arguments, "n_clusters");
  query.settings.neighbors = (int)argument_number(task, arguments, "n_neighbors");
  query.settings.eps = argument_number(task, arguments, "eps");
  return query;
}

CompleteRows complete_rows(Task *task, const RowScores *result, int32_t group, int32_t *out) {
  const Dataset *data = &result->listing.data;
  int columns = data->roles[0].count;
  GroupRows rows = dataset_group(data, group);
  int32_t count = 0;
  for (int32_t i = 0; i < rows.count && task_tick(task, columns); i++) {
    int32_t row = group_row(rows, i);
    bool is_complete = true;
    for (int column = 0; column < columns; column++)
      is_complete &= fabs(result->columns[column][row]) <= DBL_MAX;
    out[count] = row;
    count += is_complete;
  }
  if (count < rows.count) rows = (GroupRows){.rows = out, .count = count};
  return (CompleteRows){result->columns, columns, rows};
}

static void keep_scores(Task *task, RowScores *result, const Model *model, double cutoff,
                        GroupRows rows, Scoring scoring) {
  int32_t worst = 0;
  for (int32_t i = 0; i < rows.count && task_tick(task, 2); i++) {
    int32_t row = group_row(rows, i);
    double score = scoring.scores[i];
    result->scores[row] = score;
    result->clusters[row] = scoring.clusters[i];
    if (model->method->flags_noise) {
      result->is_outlier[row] = scoring.clusters[i] == NO_CLUSTER;
      result->is_unusual[row] = result->is_outlier[row];
    } else {
      result->is_outlier[row] = score > cutoff;
      result->is_unusual[row] = score > model->cutoff;
    }
    if (score > scoring.scores[worst]) worst = i;
  }
  // Among few rows even a wild one may stay within the cutoff, and must not pass for usual.
  if (!result->stored) result->is_unusual[group_row(rows, worst)] = true;
}

// `room` and `scoring` have room for the group's rows.
static void score_group(Task *task, RowScores *result, const ScoreQuery *query, int32_t group,
                        int32_t *room, Scoring scoring) {
  CompleteRows data = complete_rows(task, result, group, room);
  if (data.rows.count == 0) return;
  Model fitted;
  const Model *model = result->stored ? &result->stored->model : &fitted;
  bool has_scores = result->stored
                        ? model_score(task, model, data, scoring)
                        : model_fit(task, &fitted, query->method, query->settings, data, scoring);
  if (has_scores) {
    result->cutoffs[group] = isnan(query->threshold) ? model->cutoff : query->threshold;
    keep_scores(task, result, model, result->cutoffs[group], data.rows, scoring);
  }
  if (!result->stored) model_end(&fitted);
}

static void score_groups(Task *task, RowScores *result, const ScoreQuery *query) {
  const Dataset *data = &result->listing.data;
  ArenaMark mark = arena_mark(task);
  result->scores = arena_alloc(task, data->rows, sizeof(double));
  result->clusters = arena_alloc(task, data->rows, sizeof(int32_t));
  result->is_outlier = arena_alloc(task, data->rows, sizeof(bool));
  result->is_unusual = arena_alloc(task, data->rows, sizeof(bool));
  result->cutoffs = arena_alloc(task, data->group_count, sizeof(double));
  arena_keep(task, mark, &result->memory);

  Scoring scoring = scoring_room(task, data->largest_group);
  int32_t *room = arena_alloc(task, data->largest_group, sizeof(int32_t));
  for (int64_t row = 0; room && row < data->rows; row++) result->scores[row] = NAN;
  for (int32_t group = 0; room && group < data->group_count && task_tick(task, 64); group++) {
    score_group(task, result, query, group, room, scoring);
    dataset_name_group(task, data, group);
  }
  arena_release(task, mark);
}

static void compute_scores(Task *task, const Arguments *arguments, TableResult *base) {
  RowScores *result = (RowScores *)base;
  read_stored_model(task, arguments, result);
  if (!task_ok(task)) return;
  ScoreQuery query = read_score_query(task, arguments, result->stored);
  result->seed = query.settings.seed;
  Role role = {"the columns", argument(arguments, "arg_columns"), .is_required = true,
               .is_model = true};
  // A row with a gap has no score, and one with a code must not escape that way.
  DatasetRequest request = {arguments, .roles = {role}, .keeps_codes = true, .needs_key = true,
                            .needs_fixed_order = true};
  if (!listing_read(task, &request, &result->listing)) return;

  const ColumnSet *set = &result->listing.data.roles[0];
  if (result->stored && set->count != result->stored->model.scaler.columns) {
    task_fail(
        task,
        "using_fit has %d column(s), and the call has %d; name the fit's columns, in its order",
        result->stored->model.scaler.columns, set->count);
    return;
  }
  for (int i = 0; i < set->count; i++) result->columns[i] = set->columns[i]->values;
  score_groups(task, result, &query);
}

enum { SCORES_SCORE, SCORES_IS_OUTLIER, SCORES_CLUSTER, SCORES_CUTOFF };

static Cell get_row_score(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task;
  const RowScores *result = (const RowScores *)base;
  if (isnan(result->scores[row])) return NULL_CELL;
  switch (variant) {
  case SCORES_SCORE:
    return real_cell(result->scores[row]);
  case SCORES_IS_OUTLIER:
    return integer_cell(result->is_outlier[row]);
  case SCORES_CLUSTER:
    return result->clusters[row] == NO_CLUSTER ? NULL_CELL : integer_cell(result->clusters[row]);
  default:
    return real_cell(result->cutoffs[dataset_group_of(&result->listing.data, row)]);
  }
}

static const ResultColumn SCORES_COLUMNS[] = {
    ROW_ID_COLUMNS,
    {"score", get_row_score, .variant = SCORES_SCORE},
    {"is_outlier", get_row_score, .variant = SCORES_IS_OUTLIER},
    {"cluster", get_row_score, .variant = SCORES_CLUSTER},
    {"score_cutoff", get_row_score, .variant = SCORES_CUTOFF},
    {"top_column", .get = get_top_column},
    {"top_value", .get = get_top_value},
    {"top_expected", .get = get_top_expected},
    PLAN_COLUMNS,
};

static void release_scores(TableResult *base) {
  RowScores *result = (RowScores *)base;
  if (result->stored) model_end(&result->stored->model);
  sqlite3_free(result->stored);
  kept_memory_end(&result->memory);
  listing_end(&result->listing);
}

void define_outlier_scores(Registry *registry) {
  static const TableFunction function = {.name = "outlier_scores",
                                         .columns = SCORES_COLUMNS,
                                         .column_count = COUNT_OF(SCORES_COLUMNS),
                                         .options = SCORES_OPTIONS,
                                         .option_count = COUNT_OF(SCORES_OPTIONS),
                                         .result_size = sizeof(RowScores),
                                         .compute = compute_scores,
                                         .release = release_scores};
  define_table_function(registry, &function);
}

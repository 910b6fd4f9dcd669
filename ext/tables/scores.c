// outlier_scores(source, columns [, method]): how unusual each row is in all its columns together.
#include "stats/models/method.h"
#include "stats/regression/factor.h"
#include "tables/listing.h"
#include "tables/tables.h"
#include "text/characters.h"

typedef struct {
  const char *name;
  ScoreMethod *score;
  bool minds_scale;
  const char *options[3]; // of METHOD_OPTIONS, those that it takes
} Method;

static const char *const METHOD_OPTIONS[] = {"score_threshold", "n_trees", "n_neighbors", "eps",
                                             "n_clusters"};

static const Method METHODS[] = {
    {"mahalanobis", score_mahalanobis, false, {"score_threshold"}},
    {"mcd", score_mcd, false, {"score_threshold"}},
    {"iforest", score_iforest, false, {"score_threshold", "n_trees"}},
    {"lof", score_lof, true, {"score_threshold", "n_neighbors"}},
    {"dbscan", score_dbscan, true, {"n_neighbors", "eps"}},
    {"kmeans", score_kmeans, true, {"score_threshold", "n_clusters"}},
};

typedef struct {
  const Method *method;
  MethodSettings settings;
  Scaling scaling;
  double threshold; // NaN for the method's own
} ScoreQuery;

typedef struct {
  double score;
  int32_t cluster;
  bool is_outlier;
} RowScore;

typedef struct {
  Listing listing;
  RowScore *rows;
} ScoresResult;

static const char *method_name(int index) {
  return index < COUNT_OF(METHODS) ? METHODS[index].name : NULL;
}
static const char *scaling_name(int index) {
  return index == SCALING_SD ? "sd" : index == SCALING_NONE ? "none" : NULL;
}

static const Option SCORES_OPTIONS[] = {
    SOURCE_ARGUMENT,
    {.name = "arg_columns"},
    {"arg_method", "the method", .choice = method_name},
    DATASET_OPTIONS,
    {"score_threshold", .number = {NULL, -INFINITY, INFINITY, "a number", .fallback = NAN}},
    RANDOM_STATE_OPTION,
    {"scale_by", .choice = scaling_name},
    {"n_trees", .number = {NULL, 1, 10000, "a whole number from 1 to the limit of 10,000", 100,
                           .whole = true}},
    {"n_neighbors",
     .number = {NULL, 1, 1000, "a whole number from 1 to the limit of 1,000", 0, .whole = true}},
    {"eps", .number = {NULL, 0, DBL_MAX, "at least 0", .fallback = NAN}},
    {"n_clusters",
     .number = {NULL, 1, 1000, "a whole number from 1 to the limit of 1,000", 8, .whole = true}},
};

static ScoreQuery read_score_query(Task *task, const Arguments *arguments) {
  ScoreQuery query = {.method =
                          &METHODS[max_int(argument_choice(task, arguments, "arg_method"), 0)]};
  for (int i = 0; i < COUNT_OF(METHOD_OPTIONS); i++) {
    const char *option = METHOD_OPTIONS[i];
    if (argument(arguments, option) &&
        !is_among_words(option, strchr(option, 0), query.method->options)) {
      task_fail(task, "the method '%s' has no use for %s; leave it out", query.method->name,
                option);
    }
  }
  query.scaling = (Scaling)max_int(argument_choice(task, arguments, "scale_by"), SCALING_SD);
  if (!query.method->minds_scale) query.scaling = SCALING_EACH;
  query.threshold = argument_number(task, arguments, "score_threshold");
  query.settings.seed = (int64_t)argument_number(task, arguments, "random_state");
  query.settings.trees = (int)argument_number(task, arguments, "n_trees");
  query.settings.clusters = (int)argument_number(task, arguments, "n_clusters");
  query.settings.neighbors = (int)argument_number(task, arguments, "n_neighbors");
  query.settings.eps = argument_number(task, arguments, "eps");
  return query;
}

static GroupRows complete_rows(Task *task, const ColumnSet *set, GroupRows group, int32_t *out) {
  int32_t count = 0;
  for (int32_t i = 0; i < group.count && task_tick(task, set->count); i++) {
    double row[MAX_MODEL_COLUMNS];
    out[count] = group_row(group, i);
    copy_row(set, out[count], row);
    count += mark_if_incomplete(row, set->count);
  }
  return (GroupRows){out, 0, count};
}

static void score_rows(Task *task, ScoresResult *result, const ScoreQuery *query, GroupRows rows,
                       Scoring scoring) {
  const ColumnSet *set = &result->listing.data.roles[0];
  const double *columns[MAX_MODEL_COLUMNS];
  for (int i = 0; i < set->count; i++) columns[i] = set->columns[i]->values;
  for (int32_t i = 0; i < rows.count; i++) {
    scoring.scores[i] = NAN;
    scoring.clusters[i] = NO_CLUSTER;
  }
  Points points;
  if (points_gather(task, &points, columns, set->count, rows)) {
    points_scale(task, &points, query->scaling);
  }
  if (task_ok(task)) query->method->score(task, &points, &query->settings, &scoring);
  sqlite3_free(points.values);
  double threshold = isnan(query->threshold) ? scoring.threshold : query->threshold;
  for (int32_t i = 0; i < rows.count && task_tick(task, 2); i++) {
    bool is_outlier =
        isnan(threshold) ? scoring.clusters[i] == NO_CLUSTER : scoring.scores[i] > threshold;
    result->rows[group_row(rows, i)] =
        (RowScore){scoring.scores[i], scoring.clusters[i], is_outlier};
  }
}

static void compute_scores(Task *task, const Arguments *arguments, TableResult *base) {
  ScoresResult *result = (ScoresResult *)base;
  const Dataset *data = &result->listing.data;
  ScoreQuery query = read_score_query(task, arguments);
  Role columns = {"the columns", argument(arguments, "arg_columns"), .is_required = true,
                  .is_model = true};
  DatasetRequest request = {arguments, .roles = {columns}, .needs_key = true,
                            .needs_fixed_order = true};
  if (!listing_read(task, &request, &result->listing)) return;
  result->rows = task_alloc(task, data->rows, sizeof(RowScore));
  Scoring scoring = {task_alloc(task, data->largest_group, sizeof(double)),
                     task_alloc(task, data->largest_group, sizeof(int32_t)), NAN};
  int32_t *complete = task_alloc(task, data->largest_group, sizeof(int32_t));
  for (int64_t row = 0; complete && row < data->rows; row++) result->rows[row].score = NAN;
  for (int32_t group = 0; complete && group < data->group_count && task_tick(task, 64); group++) {
    GroupRows rows = complete_rows(task, &data->roles[0], dataset_group(data, group), complete);
    if (rows.count >= 2) score_rows(task, result, &query, rows, scoring);
    dataset_name_group(task, data, group);
  }
  sqlite3_free(scoring.scores);
  sqlite3_free(scoring.clusters);
  sqlite3_free(complete);
}

enum { SCORES_SCORE, SCORES_IS_OUTLIER, SCORES_CLUSTER };

static Cell get_row_score(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task;
  const RowScore *scored = &((const ScoresResult *)base)->rows[row];
  if (isnan(scored->score)) return NULL_CELL;
  if (variant == SCORES_SCORE) return real_cell(scored->score);
  if (variant == SCORES_IS_OUTLIER) return integer_cell(scored->is_outlier);
  return scored->cluster == NO_CLUSTER ? NULL_CELL : integer_cell(scored->cluster);
}

static const ResultColumn SCORES_COLUMNS[] = {
    ROW_ID_COLUMNS,
    {"score", get_row_score, .variant = SCORES_SCORE},
    {"is_outlier", get_row_score, .variant = SCORES_IS_OUTLIER},
    {"cluster", get_row_score, .variant = SCORES_CLUSTER},
    PLAN_COLUMNS,
};

static void release_scores(TableResult *base) {
  ScoresResult *result = (ScoresResult *)base;
  sqlite3_free(result->rows);
  listing_end(&result->listing);
}

void define_outlier_scores(Registry *registry) {
  static const TableFunction function = {
      "outlier_scores",         SCORES_COLUMNS,       COUNT_OF(SCORES_COLUMNS), SCORES_OPTIONS,
      COUNT_OF(SCORES_OPTIONS), sizeof(ScoresResult), compute_scores,           release_scores};
  define_table_function(registry, &function);
}

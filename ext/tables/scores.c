// outlier_scores(source, columns [, method]): how unusual each row is in all its columns together.
#include "sql/result.h"
#include "stats/models/method.h"
#include "stats/regression/factor.h"
#include "tables/table_function.h"

enum { SCORES_SCORE = FIRST_OWN_COLUMN, SCORES_IS_OUTLIER, SCORES_CLUSTER, SCORES_COLUMNS };

#define METHOD_OPTIONS OPTION_RANGE(OPTION_SCORE_THRESHOLD, OPTION_N_CLUSTERS)
#define ANY_METHOD (OPTION_BIT(OPTION_RANDOM_STATE) | OPTION_BIT(OPTION_SCALE_BY))
#define THRESHOLDED (ANY_METHOD | OPTION_BIT(OPTION_SCORE_THRESHOLD))

typedef struct {
  const char *name;
  ScoreMethod *score;
  bool minds_scale;
  uint32_t options;
} Method;

static const Method METHODS[] = {
    {"mahalanobis", score_mahalanobis, false, THRESHOLDED},
    {"mcd", score_mcd, false, THRESHOLDED},
    {"iforest", score_iforest, false, THRESHOLDED | OPTION_BIT(OPTION_N_TREES)},
    {"lof", score_lof, true, THRESHOLDED | OPTION_BIT(OPTION_N_NEIGHBORS)},
    {"dbscan", score_dbscan, true,
     ANY_METHOD | OPTION_BIT(OPTION_N_NEIGHBORS) | OPTION_BIT(OPTION_EPS)},
    {"kmeans", score_kmeans, true, THRESHOLDED | OPTION_BIT(OPTION_N_CLUSTERS)},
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
  TableResult base;
  RowScore *rows;
} ScoresResult;

static const char *method_name(int index) {
  return index < COUNT_OF(METHODS) ? METHODS[index].name : NULL;
}
static const char *scaling_name(int index) {
  return index == SCALING_SD ? "sd" : index == SCALING_NONE ? "none" : NULL;
}

static int count_option(Task *task, const Options *options, Option option, int fallback,
                        int limit) {
  char range[48];
  sqlite3_snprintf(sizeof range, range, "a whole number from 1 to the limit of %,d", limit);
  return (int)option_number(task, options, option,
                            (Parameter){NULL, 1, limit, range, fallback, .whole = true});
}

static ScoreQuery read_score_query(Task *task, const Options *options) {
  ScoreQuery query = {
      .method = &METHODS[option_choice(task, options, ARG_METHOD, "the method", method_name)]};
  for (Option option = 0; option < OPTION_COUNT; option++) {
    if (option_is_set(options, option) &&
        OPTION_BIT(option) & METHOD_OPTIONS & ~query.method->options) {
      task_fail(task, "the method '%s' has no use for %s; leave it out", query.method->name,
                option_name(option));
    }
  }
  query.scaling = option_choice(task, options, OPTION_SCALE_BY, "scale_by", scaling_name);
  if (!query.method->minds_scale) query.scaling = SCALING_EACH;
  query.threshold =
      option_number(task, options, OPTION_SCORE_THRESHOLD,
                    (Parameter){NULL, -INFINITY, INFINITY, "a number", .fallback = NAN});
  query.settings.seed = (int64_t)option_number(
      task, options, OPTION_RANDOM_STATE,
      (Parameter){NULL, -0x1p63, 0x1p63 - 1024, "a whole number within 64 bits", .whole = true});
  query.settings.trees = count_option(task, options, OPTION_N_TREES, 100, 10000);
  query.settings.clusters = count_option(task, options, OPTION_N_CLUSTERS, 8, 1000);
  query.settings.neighbors = count_option(task, options, OPTION_N_NEIGHBORS, 0, 1000);
  query.settings.eps = option_number(task, options, OPTION_EPS,
                                     (Parameter){NULL, 0, DBL_MAX, "at least 0", .fallback = NAN});
  return query;
}

static GroupRows complete_rows(Task *task, const Scan *scan, GroupRows group, int32_t *out) {
  int32_t count = 0;
  for (int32_t i = 0; i < group.count && task_tick(task, scan->column_count); i++) {
    double row[MAX_MODEL_COLUMNS];
    scan_copy_row(scan, out[count] = group_row(group, i), row);
    count += mark_if_incomplete(row, scan->column_count);
  }
  return (GroupRows){out, 0, count};
}

static void score_rows(Task *task, ScoresResult *result, const ScoreQuery *query, GroupRows rows,
                       Scoring scoring) {
  const Scan *scan = &result->base.scan;
  const double *columns[MAX_MODEL_COLUMNS];
  for (int i = 0; i < scan->column_count; i++) columns[i] = scan->columns[i].values;
  for (int32_t i = 0; i < rows.count; i++) {
    scoring.scores[i] = NAN;
    scoring.clusters[i] = NO_CLUSTER;
  }
  Points points;
  if (points_gather(task, &points, columns, scan->column_count, rows)) {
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

static void compute_scores(Task *task, const Options *options, TableResult *base) {
  ScoresResult *result = (ScoresResult *)base;
  Scan *scan = &base->scan;
  ScoreQuery query = read_score_query(task, options);
  if (!scan_run(task, scan, options, SCAN_FOR_MODEL)) return;
  result->rows = task_alloc(task, scan->rows, sizeof(RowScore));
  Scoring scoring = {task_alloc(task, scan->largest_group, sizeof(double)),
                     task_alloc(task, scan->largest_group, sizeof(int32_t)), NAN};
  int32_t *complete = task_alloc(task, scan->largest_group, sizeof(int32_t));
  for (int64_t row = 0; complete && row < scan->rows; row++) result->rows[row].score = NAN;
  for (int32_t group = 0; complete && group < scan->group_count && task_tick(task, 64); group++) {
    GroupRows rows = complete_rows(task, scan, scan_group(scan, group), complete);
    if (rows.count >= 2) score_rows(task, result, &query, rows, scoring);
    for (int i = 0; task->message && i < scan->group_by.count; i++) {
      task_amend(task, i ? ", " : "; this is in group ",
                 cell_text(cell_set_tuple(&scan->group_values, group)[i]).text);
    }
  }
  sqlite3_free(scoring.scores);
  sqlite3_free(scoring.clusters);
  sqlite3_free(complete);
  scan_release_values(scan);
  base->count = scan->rows;
}

static void give_scores_column(sqlite3_context *context, Task *task, TableResult *base, int64_t row,
                               int column) {
  (void)task;
  const RowScore *scored = &((const ScoresResult *)base)->rows[row];
  if (isnan(scored->score)) return;
  if (column == SCORES_SCORE) sqlite3_result_double(context, scored->score);
  if (column == SCORES_IS_OUTLIER) sqlite3_result_int(context, scored->is_outlier);
  if (column == SCORES_CLUSTER && scored->cluster != NO_CLUSTER) {
    sqlite3_result_int(context, scored->cluster);
  }
}

static void release_scores(TableResult *base) { sqlite3_free(((ScoresResult *)base)->rows); }

void define_outlier_scores(Registry *registry) {
  static const TableFunction function = {"outlier_scores",
                                         "row_id, grp, score, is_outlier, cluster",
                                         SCORES_COLUMNS,
                                         .has_row_id = true,
                                         .options = OPTION_BIT(ARG_COLUMNS) |
                                                    OPTION_BIT(ARG_METHOD) | METHOD_OPTIONS,
                                         sizeof(ScoresResult),
                                         compute_scores,
                                         give_scores_column,
                                         release_scores};
  define_table_function(registry, &function);
}

#include "stats/models/reasons.h"

#include "stats/impute/impute.h"
#include "stats/linear/matrix.h"

// Fewer usual rows than this are joined by as many that are drawn from a stored model's inliers.
enum { DRAWN_ROWS = 256 };

// Which column is most to blame for a row: the one whose value is the most standard deviations from
// what the others imply, if the inliers are taken to be normal. What they imply is kept within
// the inliers' range.

// Each variance grows by this share, and by RIDGE_PER_RATIO times the columns over the rows. That
// keeps exact relations, and the chance ones among few rows, from deciding everything.
static const double LEAST_BLAME_RIDGE = 1e-3, RIDGE_PER_RATIO = 0.2;

// Fills a row of weights w for each dimension j, such that w . (x - center) is how many standard
// deviations x_j is from its mean given the others. With precision P, they are P_j / sqrt(P_jj).
static void find_blame_weights(const Ellipsoid *inliers, int64_t count, double *weights) {
  int dimensions = inliers->dimensions;
  double ridge = LEAST_BLAME_RIDGE + RIDGE_PER_RATIO * dimensions / (double)count;
  double sds[MAX_MODEL_COLUMNS];
  ellipsoid_correlations(inliers, sds, weights);
  for (int j = 0; j < dimensions; j++) {
    matrix_row(weights, dimensions, j)[j] += sds[j] > 0 ? ridge : 1;
    if (sds[j] == 0) sds[j] = 1;
  }
  invert_positive_definite(weights, dimensions);
  for (int j = 0; j < dimensions; j++) {
    double *row = matrix_row(weights, dimensions, j);
    double root_precision = sqrt(row[j]);
    for (int k = 0; k < dimensions; k++) row[k] = row[k] / root_precision / sds[k];
  }
}

// How many standard deviations a coordinate is from what the others imply. A row that is far out
// can imply, by a slight correlation, a value that no inlier comes near. So the distance counts
// only as far as the end of the inliers' range.
static double surprise_of(const InlierSummary *inliers, const double *weights, const double *point,
                          int dimension) {
  const Ellipsoid *ellipsoid = &inliers->ellipsoid;
  double z = 0;
  for (int d = 0; d < ellipsoid->dimensions; d++) {
    z += weights[d] * (point[d] - ellipsoid->axes[d].center);
  }
  Extent range = inliers->ranges[dimension];
  double room = z > 0 ? point[dimension] - range.low : range.high - point[dimension];
  // A coordinate's own weight is 1 over its conditional standard deviation.
  return min_real(fabs(z), fabs(room) * weights[dimension]);
}

static int most_surprising_dimension(const InlierSummary *inliers, const double *weights,
                                     const double *point) {
  int dimensions = inliers->ellipsoid.dimensions;
  int most = 0;
  double greatest = 0;
  for (int d = 0; d < dimensions; d++, weights += dimensions) {
    double surprise = surprise_of(inliers, weights, point, d);
    if (surprise > greatest) {
      greatest = surprise;
      most = d;
    }
  }
  return most;
}

// `inliers` is in the scaler's coordinates, and stands for about `count` rows. `blamed` is indexed
// as the columns of `data` are. False on failure.
static bool blame_columns(Task *task, const Scaler *scaler, const InlierSummary *inliers,
                          int64_t count, CompleteRows data, uint8_t *blamed) {
  int64_t size = (int64_t)scaler->dimensions * scaler->dimensions;
  double *weights = task_alloc(task, size, sizeof(double));
  if (task_tick(task, size * scaler->dimensions))
    find_blame_weights(&inliers->ellipsoid, count, weights);
  for (int32_t i = 0; weights && i < data.rows.count && task_tick(task, size); i++) {
    int32_t row = group_row(data.rows, i);
    double values[MAX_MODEL_COLUMNS];
    for (int column = 0; column < data.count; column++) values[column] = data.columns[column][row];
    int column = scaler_departure(scaler, values);
    if (column == NO_DEPARTURE) {
      double point[MAX_MODEL_COLUMNS];
      scaler_point(scaler, values, point);
      column = scaler_column(scaler, most_surprising_dimension(inliers, weights, point));
    }
    blamed[row] = (uint8_t)column;
  }
  sqlite3_free(weights);
  return task_ok(task);
}

static int32_t count_usual_rows(const ScoredRows *scored) {
  int32_t count = 0;
  for (int32_t i = 0; i < scored->data.rows.count; i++) {
    count += !scored->is_unusual[group_row(scored->data.rows, i)];
  }
  return count;
}

// The rows that are usual, listed in `out`; or all, if there are none.
static CompleteRows usual_rows(const ScoredRows *scored, int32_t *out) {
  CompleteRows usual = scored->data;
  int32_t count = 0;
  for (int32_t i = 0; i < scored->data.rows.count; i++) {
    int32_t row = group_row(scored->data.rows, i);
    if (!scored->is_unusual[row]) out[count++] = row;
  }
  if (count > 0) usual.rows = (GroupRows){.rows = out, .count = count};
  return usual;
}

bool find_top_columns(Task *task, const ScoredRows *scored, uint8_t *top_columns) {
  if (scored->stored) {
    return blame_columns(task, &scored->stored->scaler, scored->stored_inliers,
                         scored->stored->rows, scored->data, top_columns);
  }
  Scaler scaler;
  ArenaMark mark = arena_mark(task);
  Points points;
  scaler_fit(task, &scaler, SCALING_ROBUST, scored->data, &points);
  arena_release(task, mark); // the scaler is all that is needed
  int32_t *rows = arena_alloc(task, scored->data.rows.count, sizeof(int32_t));
  if (!rows) return false;
  CompleteRows usual = usual_rows(scored, rows);
  InlierSummary inliers = {0};
  if (summarize_inliers(task, &inliers, &scaler, usual)) {
    blame_columns(task, &scaler, &inliers, usual.rows.count, scored->data, top_columns);
  }
  arena_release(task, mark);
  return task_ok(task);
}

// What the predictions are learned from, as points whose coordinates are the plain values: the rows
// without the blamed cell of each unusual one, and then any drawn rows.
static bool make_training_rows(Task *task, const ScoredRows *scored, const uint8_t *top_columns,
                               Points *table) {
  CompleteRows data = scored->data;
  int32_t drawn = scored->stored && count_usual_rows(scored) < DRAWN_ROWS ? DRAWN_ROWS : 0;
  if (!points_begin(task, table, data.rows.count + drawn, data.count)) return false;
  for (int column = 0; column < data.count && task_tick(task, data.rows.count); column++) {
    double *values = points_column(table, column);
    for (int32_t i = 0; i < data.rows.count; i++) {
      int32_t row = group_row(data.rows, i);
      bool is_blamed = scored->is_unusual[row] && top_columns[row] == column;
      values[i] = is_blamed ? NAN : data.columns[column][row];
    }
  }
  Random random = random_begin(scored->seed);
  int64_t work = (int64_t)data.count * data.count;
  for (int32_t i = data.rows.count; i < table->count && task_tick(task, work); i++) {
    double row[MAX_MODEL_COLUMNS];
    draw_inlier(scored->stored_inliers, &scored->stored->scaler, &random, row);
    for (int column = 0; column < data.count; column++)
      points_column(table, column)[i] = row[column];
  }
  return task_ok(task);
}

static void predict_top_cells(Task *task, Imputer *imputer, const ScoredRows *scored,
                              const uint8_t *top_columns, bool of_unusual, double *expected) {
  GroupRows rows = scored->data.rows;
  int32_t *positions = arena_alloc(task, rows.count, sizeof(int32_t));
  double *predictions = arena_alloc(task, rows.count, sizeof(double));
  for (int column = 0; column < scored->data.count && task_tick(task, rows.count); column++) {
    int32_t count = 0;
    for (int32_t i = 0; i < rows.count; i++) {
      int32_t row = group_row(rows, i);
      if (top_columns[row] == column && scored->is_unusual[row] == of_unusual)
        positions[count++] = i;
    }
    if (!imputer_predict(task, imputer, column, positions, count, predictions)) break;
    for (int32_t i = 0; i < count; i++) expected[group_row(rows, positions[i])] = predictions[i];
  }
}

bool find_top_expected(Task *task, const ScoredRows *scored, const uint8_t *top_columns,
                       bool of_unusual, double *expected) {
  ArenaMark mark = arena_mark(task);
  Points training;
  if (make_training_rows(task, scored, top_columns, &training)) {
    DataColumn columns[MAX_MODEL_COLUMNS];
    for (int column = 0; column < training.dimensions; column++) {
      columns[column] =
          (DataColumn){.values = points_column(&training, column), .is_predictor = true};
    }
    DataTable table = {.columns = columns,
                       .column_count = training.dimensions,
                       .rows = {.count = training.count},
                       .seed = scored->seed};
    Imputer *imputer = imputer_new(task, &table);
    if (imputer) predict_top_cells(task, imputer, scored, top_columns, of_unusual, expected);
    imputer_free(imputer);
  }
  arena_release(task, mark);
  return task_ok(task);
}

// The squared distance from the mean, by the sample covariance.
#include "stats/models/mahalanobis.h"

#include "stats/distributions.h"
#include "text/json_members.h"

// This share of normal points stays within the cutoff.
static const double CUTOFF_COVERAGE = 0.999;

Covariance *begin_covariance(Task *task, Model *model) {
  Covariance *covariance = arena_alloc_zeroed(task, 1, sizeof *covariance);
  model->parameters = covariance;
  if (!covariance) return NULL;
  return ellipsoid_begin(task, &covariance->ellipsoid, model->scaler.dimensions) ? covariance
                                                                                 : NULL;
}

double mahalanobis_cutoff(int rank) {
  return rank > 0 ? chi_square_quantile(CUTOFF_COVERAGE, rank) : 0;
}

void finish_covariance(Model *model) {
  Covariance *covariance = model->parameters;
  model->cutoff = mahalanobis_cutoff(covariance->ellipsoid.rank);
  covariance->correction = mcd_reweighted_correction(model->rows, covariance->trimmed_rank);
}

bool mahalanobis_fit(Task *task, Model *model, const Points *points,
                     const MethodSettings *settings) {
  (void)settings;
  Covariance *covariance = begin_covariance(task, model);
  if (!covariance || !ellipsoid_fit_all(task, &covariance->ellipsoid, points)) return false;
  finish_covariance(model);
  return true;
}

void mahalanobis_score_points(Task *task, const Model *model, const Points *points, Scoring out) {
  const Covariance *covariance = model->parameters;
  ellipsoid_distances(task, &covariance->ellipsoid, points, out.scores);
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < points->count; i++) out.scores[i] /= covariance->correction;
}

double mahalanobis_score_point(const Model *model, const double *point) {
  const Covariance *covariance = model->parameters;
  return ellipsoid_distance(&covariance->ellipsoid, point) / covariance->correction;
}

void mahalanobis_encode(const Model *model, ByteWriter *writer) {
  const Covariance *covariance = model->parameters;
  put_unsigned(writer, (uint64_t)covariance->trimmed_rank, 1);
  ellipsoid_encode(&covariance->ellipsoid, writer);
}

void mahalanobis_decode(Task *task, Model *model, ByteReader *reader) {
  Covariance *covariance = arena_alloc_zeroed(task, 1, sizeof *covariance);
  model->parameters = covariance;
  if (!covariance) return;
  int dimensions = model->scaler.dimensions;
  covariance->trimmed_rank = (int)take_count(reader, 1, 0, dimensions);
  ellipsoid_decode(task, &covariance->ellipsoid, dimensions, reader);
  finish_covariance(model);
}

// One row of the covariance matrix in the columns' own units. `axes` has each column's axis, or -1
// if it is constant.
static void covariance_row(const Model *model, const int *axes, int column, double *out) {
  const Covariance *covariance = model->parameters;
  const ColumnScale *scales = model->scaler.scales;
  double unit = scales[column].spread / scales[column].power;
  for (int other = 0; other < model->scaler.columns; other++) {
    out[other] = 0;
    if (axes[column] < 0 || axes[other] < 0) continue;
    double scaled = ellipsoid_covariance(&covariance->ellipsoid, axes[column], axes[other]);
    double other_unit = scales[other].spread / scales[other].power;
    out[other] = scaled * covariance->correction * (unit * other_unit);
  }
}

void mahalanobis_describe(const Model *model, sqlite3_str *json) {
  const Covariance *covariance = model->parameters;
  const Scaler *scaler = &model->scaler;
  describe_number(json, "rank", covariance->ellipsoid.rank);

  double center[MAX_MODEL_COLUMNS];
  double row[MAX_MODEL_COLUMNS];
  for (int axis = 0; axis < scaler->dimensions; axis++) {
    center[axis] = covariance->ellipsoid.axes[axis].center;
  }
  scaler_row(scaler, center, row);
  describe_numbers(json, "center", row, scaler->columns);

  int axes[MAX_MODEL_COLUMNS];
  int next_axis = 0;
  for (int column = 0; column < scaler->columns; column++) {
    axes[column] = column_is_constant(&scaler->scales[column]) ? -1 : next_axis++;
  }
  json_key(json, "covariance");
  json_open(json, '[');
  for (int column = 0; column < scaler->columns; column++) {
    covariance_row(model, axes, column, row);
    json_numbers(json, row, scaler->columns);
  }
  json_close(json, ']');
}

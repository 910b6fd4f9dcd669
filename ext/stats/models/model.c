#include "stats/models/model.h"

Scoring scoring_room(Task *task, int32_t rows) {
  Scoring scoring;
  scoring.scores = arena_alloc(task, (int64_t)rows + TILE, sizeof(double));
  scoring.clusters = arena_alloc(task, (int64_t)rows + TILE, sizeof(int32_t));
  return scoring;
}

static void clear_clusters(Scoring scoring, int32_t count) {
  for (int32_t i = 0; i < count; i++) scoring.clusters[i] = NO_CLUSTER;
}

// Leaves out the scaler, which is large and is set next.
static void begin_model(Model *model, const Method *method, int64_t rows) {
  model->method = method;
  model->rows = rows;
  model->cutoff = NAN;
  model->parameters = NULL;
  model->memory = (KeptMemory){0};
}

static bool fit_and_score(Task *task, Model *model, const Points *points,
                          const MethodSettings *settings, Scoring out) {
  const Method *method = model->method;
  clear_clusters(out, points->count);
  if (!method_keeps_model(method)) return method->score_among(task, model, points, settings, out);
  ArenaMark mark = arena_mark(task);
  bool fitted = method->fit(task, model, points, settings);
  arena_keep(task, mark, &model->memory);
  if (!fitted) return false;
  method->score_points(task, model, points, out);
  if (method->find_cutoff && task_ok(task)) {
    model->cutoff = method->find_cutoff(task, model, points, out);
  }
  return true;
}

bool model_fit(Task *task, Model *model, const Method *method, MethodSettings settings,
               CompleteRows data, Scoring out) {
  begin_model(model, method, data.rows.count);
  if (data.rows.count < 2) return false;
  Scaling scaling = method->ignores_scale ? method->scaling : settings.scaling;
  ArenaMark mark = arena_mark(task);
  Points points;
  bool fitted = scaler_fit(task, &model->scaler, scaling, data, &points) &&
                fit_and_score(task, model, &points, &settings, out);
  arena_release(task, mark);
  return fitted && task_ok(task);
}

void model_end(Model *model) { kept_memory_end(&model->memory); }

static void score_departures(Task *task, const Model *model, CompleteRows data, Scoring out) {
  for (int column = 0; column < data.count && task_tick(task, data.rows.count); column++) {
    const ColumnScale *scale = &model->scaler.scales[column];
    if (!column_is_constant(scale)) continue;
    for (int32_t i = 0; i < data.rows.count; i++) {
      double x = data.columns[column][group_row(data.rows, i)];
      if (x != scale->center) out.scores[i] = model->method->greatest_score;
    }
  }
}

bool model_score(Task *task, const Model *model, CompleteRows data, Scoring out) {
  ArenaMark mark = arena_mark(task);
  Points points;
  if (scaler_points(task, &model->scaler, data, &points)) {
    clear_clusters(out, points.count);
    model->method->score_points(task, model, &points, out);
    score_departures(task, model, data, out);
  }
  arena_release(task, mark);
  return task_ok(task);
}

double model_score_row(const Model *model, const double *row) {
  if (scaler_departure(&model->scaler, row) != NO_DEPARTURE) return model->method->greatest_score;
  double point[MAX_MODEL_COLUMNS];
  scaler_point(&model->scaler, row, point);
  return model->method->score_point(model, point);
}

void model_encode(const Model *model, ByteWriter *writer) {
  const Method *method = model->method;
  assert(method_keeps_model(method) && model->scaler.scaling == method->scaling);
  put_unsigned(writer, (uint64_t)method_number(method), 1);
  put_unsigned(writer, (uint64_t)model->rows, 4);
  scaler_encode(&model->scaler, writer);
  if (method->find_cutoff) put_double(writer, model->cutoff);
  method->encode(model, writer);
}

bool model_decode(Task *task, Model *model, int columns, ByteReader *reader) {
  const Method *method = method_by_number((int)take_unsigned(reader, 1));
  int64_t rows = take_count(reader, 4, 2, MAX_VALUES);
  begin_model(model, method, rows);
  if (!method || !method_keeps_model(method)) return false;
  if (!scaler_decode(&model->scaler, method->scaling, columns, reader)) return false;
  if (method->find_cutoff) model->cutoff = take_bounded(reader, 0, method->greatest_score);
  ArenaMark mark = arena_mark(task);
  method->decode(task, model, reader);
  arena_keep(task, mark, &model->memory);
  return task_ok(task) && !reader->failed;
}

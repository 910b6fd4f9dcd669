#include "store/model_fit.h"

#include "text/json_members.h"

void result_model_fit(sqlite3_context *context, Task *task, const ModelFit *fit) {
  ByteWriter writer = begin_fit(task, FIT_OF_METHOD, fit->model.scaler.columns, 0);
  put_unsigned(&writer, (uint64_t)fit->missing, 4);
  model_encode(&fit->model, &writer);
  inlier_summary_encode(&fit->inliers, &writer);
  result_written_bytes(context, &writer);
}

static bool decode_model_fit(Task *task, StoredFit stored, ModelFit *fit) {
  if (stored.kind != FIT_OF_METHOD) return false;
  ByteReader *body = &stored.body;
  fit->missing = take_count(body, 4, 0, MAX_VALUES);
  if (!model_decode(task, &fit->model, stored.detail, body)) return false;
  ArenaMark mark = arena_mark(task);
  inlier_summary_decode(task, &fit->inliers, fit->model.scaler.dimensions, body);
  arena_keep(task, mark, &fit->model.memory);
  return task_ok(task) && reader_is_at_end(body);
}

bool read_model_fit(Task *task, sqlite3_value *value, const char *place, ModelFit *fit) {
  if (decode_model_fit(task, open_fit(value), fit)) return true;
  refuse_fit(task, value, place, MODEL_FIT_MAKERS);
  return false;
}

bool describe_model_fit(Task *task, StoredFit stored, sqlite3_str *json) {
  ModelFit fit = {0};
  bool is_whole = decode_model_fit(task, stored, &fit);
  if (is_whole) {
    const Model *model = &fit.model;
    describe_word(json, "method", model->method->name);
    describe_number(json, "columns", model->scaler.columns);
    describe_number(json, "n", (double)model->rows);
    describe_number(json, "missing", (double)fit.missing);
    describe_number(json, "score_cutoff", model->cutoff);
    model->method->describe(model, json);
  }
  model_end(&fit.model);
  return is_whole;
}

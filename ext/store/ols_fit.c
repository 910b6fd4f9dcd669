// The stored form of a regression. The header's detail is the model's width.
#include "store/fit_bytes.h"
#include "text/json_members.h"

enum { STORED_OLS_TOTALS = 5, STORED_OLS_ARRAYS = 4 };

static int64_t stored_whitener_size(int width) { return (int64_t)width * (width - 1) / 2; }

static int64_t ols_fit_bytes(int width) {
  int64_t doubles = STORED_OLS_TOTALS + STORED_OLS_ARRAYS * width + stored_whitener_size(width);
  return doubles * DOUBLE_BYTES;
}

void result_model(sqlite3_context *context, Task *task, const OlsModel *model) {
  int width = model->width;
  ByteWriter writer = begin_fit(task, FIT_OF_OLS, width, ols_fit_bytes(width));
  put_double(&writer, model->totals[OLS_N]);
  put_double(&writer, model->totals[OLS_MISSING]);
  put_double(&writer, model->totals[OLS_RANK]);
  put_double(&writer, model->totals[OLS_RSS]);
  put_double(&writer, model->totals[OLS_TSS]);
  put_doubles(&writer, model->shift, width);
  put_doubles(&writer, model->scale, width);
  put_doubles(&writer, model->mean, width);
  put_doubles(&writer, model->slope, width);
  put_doubles(&writer, model->whitener, stored_whitener_size(width));
  result_written_bytes(context, &writer);
}

static inline bool decode_ols_fit(Task *task, StoredFit stored, DecodedOls *out) {
  int width = stored.detail;
  if (stored.kind != FIT_OF_OLS || width < 1 || width > MAX_MODEL_COLUMNS + 1) return false;
  if (stored.body.left != ols_fit_bytes(width)) return false;

  bool is_small = ols_doubles(width) <= COUNT_OF(out->small);
  double *memory = is_small ? out->small : arena_alloc(task, ols_doubles(width), sizeof(double));
  if (!memory) return false;
  OlsModel model = ols_view(memory, width);
  ByteReader *body = &stored.body;
  model.totals[OLS_N] = take_double(body);
  model.totals[OLS_MISSING] = take_double(body);
  model.totals[OLS_RANK] = take_double(body);
  model.totals[OLS_RSS] = take_double(body);
  model.totals[OLS_TSS] = take_double(body);
  take_doubles(body, model.shift, width);
  take_doubles(body, model.scale, width);
  take_doubles(body, model.mean, width);
  take_doubles(body, model.slope, width);
  take_doubles(body, model.whitener, stored_whitener_size(width));
  assert(reader_is_at_end(body));
  out->model = model;
  return true;
}

bool read_ols_fit(Task *task, sqlite3_value *value, DecodedOls *out) {
  if (decode_ols_fit(task, open_fit(value), out)) return true;
  refuse_fit(task, value, FIRST_ARGUMENT, "ols_fit(y, x1, ...)");
  return false;
}

bool describe_ols_fit(Task *task, StoredFit stored, sqlite3_str *json) {
  DecodedOls decoded;
  if (!decode_ols_fit(task, stored, &decoded)) return false;
  const OlsModel *model = &decoded.model;
  double numbers[MAX_MODEL_COLUMNS + 1];
  describe_number(json, "n", model->totals[OLS_N]);
  describe_number(json, "missing", model->totals[OLS_MISSING]);
  describe_number(json, "rank", model->totals[OLS_RANK]);
  ols_coefficients(model, numbers);
  describe_numbers(json, "coefficients", numbers, model->width);
  ols_std_errors(model, numbers);
  describe_numbers(json, "std_errors", numbers, model->width);
  describe_number(json, "sigma", ols_sigma(model));
  describe_number(json, "r2", ols_r2(model));
  describe_number(json, "leverage_cutoff", ols_cutoff(model, MEASURE_LEVERAGE));
  describe_number(json, "cooks_cutoff", ols_cutoff(model, MEASURE_COOKS_D));
  describe_number(json, "dffits_cutoff", ols_cutoff(model, MEASURE_DFFITS));
  return true;
}

// fit_json(): what a fit of either kind holds, for people and for ->>.
#include "base/decimal.h"
#include "functions/functions.h"
#include "values/fit_bytes.h"
#include "values/result.h"

static void append_member(sqlite3_str *json, const char *name, double value) {
  sqlite3_str_appendf(json, ",\"%s\":%s", name, decimal_text(value).text);
}

static void describe_rule_fit(sqlite3_str *json, FitBytes bytes) {
  Fit fit = decode_fit(bytes);
  sqlite3_str_appendf(json, "{\"rule\":\"%s\"", rule_by_number(bytes.detail)->name);
  const struct {
    const char *name;
    double value;
  } members[] = {{"k", fit.k},
                 {"n", fit.n},
                 {"missing", fit.missing},
                 {"outliers", fit.outliers},
                 {"low", fit.fences.low},
                 {"high", fit.fences.high},
                 {"mean", fit.mean},
                 {"sd", fit.sd},
                 {"median", fit.median},
                 {"q1", fit.q1},
                 {"q3", fit.q3},
                 {"p05", fit.p05},
                 {"p95", fit.p95},
                 {"inlier_mean", fit.inlier_mean}};
  for (int i = 0; i < COUNT_OF(members); i++) {
    append_member(json, members[i].name, members[i].value);
  }
}

static void describe_model(sqlite3_str *json, const Model *model) {
  double numbers[MAX_MODEL_COLUMNS + 1];
  sqlite3_str_appendf(json, "{\"n\":%s", decimal_text(model->totals[MODEL_N]).text);
  append_member(json, "missing", model->totals[MODEL_MISSING]);
  append_member(json, "rank", model->totals[MODEL_RANK]);
  sqlite3_str_appendall(json, ",\"coefficients\":");
  model_coefficients(model, numbers);
  append_json_numbers(json, numbers, model->width);
  sqlite3_str_appendall(json, ",\"std_errors\":");
  model_std_errors(model, numbers);
  append_json_numbers(json, numbers, model->width);
  append_member(json, "sigma", model_sigma(model));
  append_member(json, "r2", model_r2(model));
  append_member(json, "leverage_cutoff", model_cutoff(model, MEASURE_LEVERAGE));
  append_member(json, "cooks_cutoff", model_cutoff(model, MEASURE_COOKS_D));
  append_member(json, "dffits_cutoff", model_cutoff(model, MEASURE_DFFITS));
}

static void fit_json(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  FitBytes bytes = read_fit_bytes(&task, arguments[0], FIT_OF_ANY);
  if (bytes.kind) {
    sqlite3_str *json = sqlite3_str_new(task.db);
    DecodedModel decoded;
    if (bytes.kind == FIT_OF_RULE) {
      describe_rule_fit(json, bytes);
    } else if (decode_model(&task, bytes, &decoded)) {
      describe_model(json, &decoded.model);
      sqlite3_free(decoded.large);
    }
    sqlite3_str_appendall(json, "}");
    result_string(context, &task, json);
  }
  result_end_task(context, &task);
}

void define_fit_json(Registry *registry) {
  define_function(registry, (Definition){"fit_json", 1, 1, .callbacks = {.scalar = fit_json}});
}

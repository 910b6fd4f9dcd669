// fit_json(): what a fit of either kind holds, for people and for ->>.
#include "functions/functions.h"
#include "sql/result.h"
#include "store/fit_bytes.h"
#include "text/json.h"

static void append_member(sqlite3_str *json, const char *name, double value) {
  json_key(json, name);
  json_number(json, value);
}

static void describe_rule_fit(sqlite3_str *json, FitBytes bytes) {
  Fit fit = decode_fit(bytes);
  const char *rule = rule_by_number(bytes.detail)->name;
  json_key(json, "rule");
  json_string(json, rule, (int64_t)strlen(rule));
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

static void describe_model(sqlite3_str *json, const OlsModel *model) {
  double numbers[MAX_MODEL_COLUMNS + 1];
  append_member(json, "n", model->totals[OLS_N]);
  append_member(json, "missing", model->totals[OLS_MISSING]);
  append_member(json, "rank", model->totals[OLS_RANK]);
  json_key(json, "coefficients");
  ols_coefficients(model, numbers);
  json_numbers(json, numbers, model->width);
  json_key(json, "std_errors");
  ols_std_errors(model, numbers);
  json_numbers(json, numbers, model->width);
  append_member(json, "sigma", ols_sigma(model));
  append_member(json, "r2", ols_r2(model));
  append_member(json, "leverage_cutoff", ols_cutoff(model, MEASURE_LEVERAGE));
  append_member(json, "cooks_cutoff", ols_cutoff(model, MEASURE_COOKS_D));
  append_member(json, "dffits_cutoff", ols_cutoff(model, MEASURE_DFFITS));
}

static void fit_json(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  FitBytes bytes = read_fit_bytes(&task, arguments[0], FIT_OF_ANY);
  if (bytes.kind) {
    sqlite3_str *json = sqlite3_str_new(task_db(&task));
    json_open(json, '{');
    DecodedModel decoded;
    if (bytes.kind == FIT_OF_RULE) {
      describe_rule_fit(json, bytes);
    } else if (decode_model(&task, bytes, &decoded)) {
      describe_model(json, &decoded.model);
      sqlite3_free(decoded.large);
    }
    json_close(json, '}');
    result_json(context, &task, json);
  }
  result_end_task(context, &task);
}

void define_fit_json(Registry *registry) {
  define_function(registry, (Definition){"fit_json", 1, 1,
                                         .callbacks = {.scalar = fit_json, .gives_json = true}});
}

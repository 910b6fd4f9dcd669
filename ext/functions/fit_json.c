// fit_json(): what a fit of any kind holds, for people and for ->>.
#include "functions/functions.h"
#include "sql/result.h"
#include "store/fit_bytes.h"
#include "store/model_fit.h"
#include "text/json.h"

static bool describe_fit(Task *task, StoredFit stored, sqlite3_str *json) {
  switch (stored.kind) {
  case FIT_OF_RULE:
    return describe_rule_fit(task, stored, json);
  case FIT_OF_OLS:
    return describe_ols_fit(task, stored, json);
  case FIT_OF_METHOD:
    return describe_model_fit(task, stored, json);
  default:
    return false;
  }
}

static void fit_json(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  sqlite3_str *json = sqlite3_str_new(task_db(&task));
  json_open(json, '{');
  if (describe_fit(&task, open_fit(arguments[0]), json)) {
    json_close(json, '}');
    result_json(context, &task, json);
  } else {
    sqlite3_free(sqlite3_str_finish(json));
    refuse_fit(&task, arguments[0], FIRST_ARGUMENT,
               "a function such as iqr_fit(), knn_fit() or ols_fit()");
  }
  result_end_task(context, &task);
}

void define_fit_json(Registry *registry) {
  define_function(registry, (Definition){"fit_json", 1, 1,
                                         .callbacks = {.scalar = fit_json, .gives_json = true}});
}

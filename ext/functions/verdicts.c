// The scalars that judge a value or a row by a fit, and replace a value by one.
#include "functions/functions.h"
#include "sql/parameters.h"
#include "sql/result.h"
#include "stats/linear/factor.h"
#include "store/fit_bytes.h"
#include "store/model_fit.h"
#include "store/rule_fences.h"

enum { GIVE_VERDICT, GIVE_SCORE };
enum { REPLACE_OUTLIERS, REPLACE_MISSING };

static bool check_judged_values(Task *task, int columns, int values) {
  if (values != columns) {
    task_fail(task, "the fit has %d column(s), so it must be followed by %d value(s), not %d",
              columns, columns, values);
  }
  return task_ok(task);
}

static inline void judge_value(sqlite3_context *context, Task *task, int variant, ByteReader body,
                               sqlite3_value *value) {
  Fences fences;
  take_fences(&body, &fences);
  double x = read_number(task, value);
  Side side = fences_side(&fences, x);
  if (side == SIDE_UNKNOWN) return;
  if (variant == GIVE_VERDICT) {
    sqlite3_result_int(context, side_is_outlier(side));
  } else {
    result_real(context, fences_score(&fences, x));
  }
}

static void judge_row(sqlite3_context *context, Task *task, const Model *model, int count,
                      sqlite3_value **values) {
  if (!check_judged_values(task, model->scaler.columns, count)) return;
  double row[MAX_MODEL_COLUMNS];
  for (int i = 0; i < count; i++) row[i] = read_number(task, values[i]);
  if (!mark_if_incomplete(row, count)) return;
  double score = model_score_row(model, row);
  if (function_of(context)->variant == GIVE_VERDICT) {
    sqlite3_result_int(context, score > model->cutoff);
  } else {
    result_real(context, score);
  }
}

// All but a rule's fit with its one value.
OUT_OF_LINE static void judge_by_other_fit(sqlite3_context *context, Task *task, StoredFit stored,
                                           int count, sqlite3_value **arguments) {
  if (stored.kind == FIT_OF_METHOD) {
    const Model *model = model_cache_get(task, function_of(context)->state, arguments[0]);
    if (model) judge_row(context, task, model, count - 1, arguments + 1);
  } else if (stored_rule(stored)) {
    check_judged_values(task, 1, count - 1);
  } else {
    refuse_fit(task, arguments[0], FIRST_ARGUMENT,
               "a rule or a method, such as iqr_fit(x) or knn_fit(x1, x2)");
    // Without a fit there is no verdict, but a value that cannot be read is still an error.
    for (int i = 1; i < count; i++) read_number(task, arguments[i]);
  }
}

static void judge_by_fit(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  if (count < 2) {
    task_fail(&task, "too few arguments; give a fit, then the value or the row's values");
  } else {
    StoredFit stored = open_fit(arguments[0]);
    if (count == 2 && stored_rule(stored)) {
      judge_value(context, &task, function->variant, stored.body, arguments[1]);
    } else {
      judge_by_other_fit(context, &task, stored, count, arguments);
    }
  }
  result_end_task(context, &task);
}

// SQLite keeps the kind for as long as the argument is constant, which saves looking up its name.
static How how_argument(Task *task, sqlite3_context *context, sqlite3_value **arguments, int index,
                        HowUse use) {
  const HowKind *known = sqlite3_get_auxdata(context, index);
  if (known) return (How){.kind = known};
  How how = read_how(task, arguments[index], index == 2 ? "how" : "how_high", use);
  if (task_ok(task) && how.kind->name) sqlite3_set_auxdata(context, index, (void *)how.kind, NULL);
  return how;
}

static void impute_value(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  bool for_missing = function->variant == REPLACE_MISSING;
  Fences fences = NO_FENCES;
  bool has_fit = read_rule_fences(&task, arguments[0], &fences);
  Cell cell = cell_of(&task, arguments[1]);
  ParsedNumber x = cell_number(cell, MARK_ANY);
  if (x.status > NUMBER_MISSING) fail_unreadable(&task, cell, x.status, "");
  HowUse use = {.for_gaps = for_missing};
  How how = how_argument(&task, context, arguments, 2, use);
  How how_high = count > 3 ? how_argument(&task, context, arguments, 3, use) : how;

  Side side = fences_side(&fences, x.number);
  bool to_replace = for_missing ? isnan(x.number) : side_is_outlier(side);
  Fit fit;
  if (has_fit && to_replace && read_rule_fit(&task, arguments[0], FIRST_ARGUMENT, &fit)) {
    if (side == SIDE_HIGH) how = how_high;
    double replacement = fit_replacement(&fit, how, side);
    if (how.kind->basis == FROM_NOTHING || !isnan(replacement)) {
      x = (ParsedNumber){.number = replacement};
    }
  }
  result_parsed_number(context, x);
  result_end_task(context, &task);
}

static void end_cached_models(void *cache) { model_cache_end(cache); }

void define_verdict_functions(Registry *registry) {
  static const Definition definitions[] = {
      {"is_outlier",
       ANY_ARGUMENTS,
       ANY_ARGUMENTS,
       {.scalar = judge_by_fit, .state_size = sizeof(ModelCache), .end_state = end_cached_models},
       .variant = GIVE_VERDICT},
      {"outlier_score",
       ANY_ARGUMENTS,
       ANY_ARGUMENTS,
       {.scalar = judge_by_fit, .state_size = sizeof(ModelCache), .end_state = end_cached_models},
       .variant = GIVE_SCORE},
      {"impute", 3, 4, {.scalar = impute_value}, .variant = REPLACE_OUTLIERS},
      {"impute_missing", 3, 3, {.scalar = impute_value}, .variant = REPLACE_MISSING},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}

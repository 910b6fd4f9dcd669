// The scalars that judge or replace one value by a rule's fit.
#include "functions/functions.h"
#include "sql/parameters.h"
#include "sql/result.h"
#include "store/fit_bytes.h"
#include "store/rule_fences.h"

enum { GIVE_VERDICT, GIVE_SCORE };
enum { REPLACE_OUTLIERS, REPLACE_MISSING };

static void judge_value(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const Function *function = function_of(context);
  Task task = function_task(function);
  Fences fences;
  bool has_fit = read_rule_fences(&task, arguments[0], &fences);
  double x = read_number(&task, arguments[1]);
  if (has_fit) {
    Side side = fences_side(&fences, x);
    if (side != SIDE_UNKNOWN && function->variant == GIVE_VERDICT) {
      sqlite3_result_int(context, side_is_outlier(side));
    } else if (side != SIDE_UNKNOWN) {
      result_real(context, fences_score(&fences, x));
    }
  }
  result_end_task(context, &task);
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
  How how = read_how(&task, arguments[2], "how", use);
  How how_high = count > 3 ? read_how(&task, arguments[3], "how_high", use) : how;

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

void define_verdict_functions(Registry *registry) {
  static const Definition definitions[] = {
      {"is_outlier", 2, 2, {.scalar = judge_value}, .variant = GIVE_VERDICT},
      {"outlier_score", 2, 2, {.scalar = judge_value}, .variant = GIVE_SCORE},
      {"impute", 3, 4, {.scalar = impute_value}, .variant = REPLACE_OUTLIERS},
      {"impute_missing", 3, 3, {.scalar = impute_value}, .variant = REPLACE_MISSING},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}

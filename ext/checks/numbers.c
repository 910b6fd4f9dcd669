#include "checks/numbers.h"

#include "stats/slips/judge.h"
#include "text/decimal.h"

// See NumberModel.
#define USUAL_ERROR_SHARE 0.01
#define ORDINARY_SPREADS 2.0

// Some measurements, which are judged together, and after them the categories.
typedef struct {
  Inspection *inspection;
  NumberModel model;
  DataColumn *columns;
  int *numbers;       // of those columns in the inspection
  const char **names; // of those columns
  int count;
} NumberCheck;

Cause cause_of_slip(SlipKind kind) {
  static const Cause causes[] = {
      [SLIP_SCALE] = CAUSE_SCALE,   [SLIP_SIGN] = CAUSE_SIGN, [SLIP_UNIT] = CAUSE_UNIT,
      [SLIP_DIGITS] = CAUSE_DIGITS, [SLIP_SWAP] = CAUSE_SWAP, [SLIP_CODE] = CAUSE_MISSING_CODE};
  assert(kind != SLIP_UNKNOWN);
  return causes[kind];
}

static Cause cause_of_verdict(const Verdict *verdict) {
  SlipKind kind = slip_at(verdict->slip)->kind;
  if (kind != SLIP_UNKNOWN) return cause_of_slip(kind);
  if (verdict->relation >= 0 && (!verdict->is_far || !isnan(verdict->value))) return CAUSE_RULE;
  return verdict->is_far ? CAUSE_EXTREME : CAUSE_SURPRISE;
}

static void append_what_happened(sqlite3_str *text, const NumberCheck *check,
                                 const Verdict *verdict, Cause cause, double x) {
  switch (cause) {
  case CAUSE_SWAP:
    sqlite3_str_appendf(text, "Changed places with %s", check->names[verdict->other]);
    break;
  case CAUSE_MISSING_CODE:
    sqlite3_str_appendf(text, "%s %s for a missing value", decimal_text(x).text,
                        verdict->is_sure ? "stands" : "may stand");
    break;
  case CAUSE_RULE:
    sqlite3_str_appendall(text, verdict->is_sure ? "Does not fit the rest of its row"
                                                 : "This or another cell of the row is wrong");
    break;
  case CAUSE_EXTREME:
  case CAUSE_SURPRISE:
    sqlite3_str_appendf(text, "%s %s%s", cause == CAUSE_EXTREME ? "Far too" : "Unusually",
                        x > verdict->expected ? "high" : "low",
                        cause == CAUSE_EXTREME ? "" : " for its row");
    break;
  default:
    sqlite3_str_appendall(text, slip_at(verdict->slip)->words);
  }
}

static void append_evidence(sqlite3_str *text, const NumberCheck *check, const Verdict *verdict) {
  if (verdict->relation >= 0) {
    sqlite3_str_appendall(text, "nearly all rows have ");
    append_relation(text, &check->model.relations.items[verdict->relation], check->names);
    return;
  }
  const Distribution *distribution = &check->model.columns[verdict->column].distribution;
  const Variable *variable = distribution->variable;
  if (verdict->is_informed) {
    double expected =
        decimal_round(verdict->expected, place_of_step(distribution->roundness, verdict->expected));
    sqlite3_str_appendf(text, "rows like this one have about %s",
                        decimal_text_rounded(expected, 3).text);
  } else if (variable->varies) {
    sqlite3_str_appendf(text, "the other values run from %s to %s",
                        decimal_text_rounded(variable->least, 6).text,
                        decimal_text_rounded(variable->greatest, 6).text);
  } else {
    sqlite3_str_appendf(text, "the other values are %s",
                        decimal_text_rounded(variable->typical, 6).text);
  }
}

static void add_number_finding(Task *task, NumberCheck *check, const Verdict *verdict) {
  Inspection *inspection = check->inspection;
  int number = check->numbers[verdict->column];
  const Column *column = inspection->columns.columns[number];
  Finding finding = {group_row(check->model.table->rows, verdict->position),
                     number,
                     cause_of_verdict(verdict),
                     verdict->wrong,
                     verdict->is_sure,
                     .suggestion = real_or_null(verdict->value)};
  if (column_places(column) <= 0) finding.suggestion = cell_as_whole(finding.suggestion);
  sqlite3_str *text = sqlite3_str_new(NULL);
  append_what_happened(text, check, verdict, finding.cause, number_as_written(column, finding.row));
  sqlite3_str_appendall(text, ": ");
  append_evidence(text, check, verdict);
  char *reason = task_finish_text(task, text);
  if (reason) add_finding(task, &inspection->findings, finding, "%s.", reason);
  sqlite3_free(reason);
}

// A code is known to be wrong, so a relation can give its value, unless the row has another error.
static void restore_codes(Task *task, NumberCheck *check, int32_t position,
                          const Verdicts *verdicts) {
  NumberModel *model = &check->model;
  int32_t row = group_row(model->table->rows, position);
  for (int column = 0; column < check->count; column++) {
    const Column *source = check->inspection->columns.columns[check->numbers[column]];
    if (column_state(source, row) != STATE_CODE) continue;
    Verdict verdict = restore_code(model, position, column, verdicts);
    if (verdict.is_sure) add_number_finding(task, check, &verdict);
  }
}

static void add_checked_column(NumberCheck *check, int number) {
  const Column *column = check->inspection->columns.columns[number];
  check->columns[check->count] = (DataColumn){column->values, column->has_levels, true};
  check->names[check->count] = column->name;
  check->numbers[check->count++] = number;
}

static bool is_judged_number(const Inspection *inspection, int number) {
  const Column *column = inspection->columns.columns[number];
  if (column->has_levels) return false;
  if (inspection->columns.is_named) return true;
  // A generated column follows any error in the others, and so would vouch for it.
  if (inspection->data->source.columns[column->index].is_generated) return false;
  return column->kind == KIND_MEASUREMENT && column != inspection->data->time_column;
}

// Takes the measurements from `first` on, up to the most that a model has. Returns where they end.
static int choose_columns(NumberCheck *check, int first) {
  const ColumnSet *columns = &check->inspection->columns;
  check->count = 0;
  int end = first;
  for (; end < columns->count && check->count < MAX_MODEL_COLUMNS; end++) {
    if (is_judged_number(check->inspection, end)) add_checked_column(check, end);
  }
  for (int i = 0; check->count > 0 && i < columns->count && check->count < 2 * MAX_MODEL_COLUMNS;
       i++) {
    if (columns->columns[i]->has_levels && columns->columns[i]->kind == KIND_CATEGORY)
      add_checked_column(check, i);
  }
  return end;
}

static void collect_relations(Task *task, const NumberCheck *check, CellSet *texts) {
  for (int i = 0; i < check->model.relations.count; i++) {
    sqlite3_str *text = sqlite3_str_new(NULL);
    append_relation(text, &check->model.relations.items[i], check->names);
    char *rule = task_finish_text(task, text);
    Cell cell = text_or_null(rule);
    cell_set_add(task, texts, &cell);
    sqlite3_free(rule);
  }
}

void check_numbers_in(Task *task, Inspection *inspection, GroupRows group, const int32_t *positions,
                      int32_t count) {
  DataColumn columns[2 * MAX_MODEL_COLUMNS];
  int numbers[2 * MAX_MODEL_COLUMNS];
  const char *names[2 * MAX_MODEL_COLUMNS];
  for (int first = 0; first < inspection->columns.count && count > 0 && task_tick(task, 256);) {
    NumberCheck check = {
        inspection,
        .model = {.error_share = USUAL_ERROR_SHARE, .ordinary_spreads = ORDINARY_SPREADS},
        .columns = columns, .numbers = numbers, .names = names};
    first = choose_columns(&check, first);
    if (check.count == 0) break;
    DataTable table = {columns, check.count, group, .seed = inspection->seed};
    Verdicts verdicts = {0};
    if (learn_numbers(&check.model, task, &table))
      judge_rows(&check.model, positions, count, &verdicts);
    for (int64_t i = 0; i < verdicts.count && task_ok(task); i++) {
      add_number_finding(task, &check, &verdicts.items[i]);
    }
    for (int32_t i = 0;
         check.model.relations.count > 0 && i < count && task_tick(task, check.count); i++) {
      restore_codes(task, &check, positions ? positions[i] : i, &verdicts);
    }
    sqlite3_free(verdicts.items);
    if (inspection->relations && task_ok(task))
      collect_relations(task, &check, inspection->relations);
    number_model_end(&check.model);
  }
}

void check_numbers(Task *task, Inspection *inspection) {
  for (int32_t group = 0; group < inspection->data->group_count && task_ok(task); group++) {
    GroupRows rows = dataset_group(inspection->data, group);
    check_numbers_in(task, inspection, rows, NULL, rows.count);
  }
}

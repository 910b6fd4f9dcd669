// The option `plan`: a saved plan's rows as findings, whether or not it has been applied.
#include "repair/plan_rows.h"
#include "report/page.h"
#include "sql/cell_tuple.h"
#include "sql/statement.h"

static void index_row_ids(Page *page) {
  const Dataset *data = &page->data;
  page->row_ids.width = 1;
  page->row_of_id = task_alloc(page->task, data->rows, sizeof *page->row_of_id);
  KeyCursor cursor = {0};
  for (int32_t row = 0; row < data->rows && task_tick(page->task, 16); row++) {
    Cell key[MAX_KEY_COLUMNS];
    dataset_key(data, row, &cursor, key);
    char *json = data->key.count > 1 ? tuple_as_json(page->task, key, data->key.count) : NULL;
    Cell row_id = json ? text_cell(json) : key[0];
    int32_t id = cell_set_add(page->task, &page->row_ids, &row_id);
    if (id != NO_ENTRY) page->row_of_id[id] = row;
    sqlite3_free(json);
  }
}

int32_t row_with_id(Page *page, Cell row_id) {
  assert(page->data.key.count > 0);
  if (!page->row_of_id) index_row_ids(page);
  int32_t id = task_ok(page->task) ? cell_set_find(&page->row_ids, &row_id) : NO_ENTRY;
  return id == NO_ENTRY ? NO_ENTRY : page->row_of_id[id];
}

Cell finding_value(Page *page, const Finding *finding) {
  if (finding->row == EVERY_ROW || finding->column == EVERY_COLUMN) return NULL_CELL;
  Cell place[] = {integer_cell(finding->row), integer_cell(finding->column)};
  int32_t applied = page->has_plan ? cell_set_find(&page->applied_cells, place) : NO_ENTRY;
  if (applied != NO_ENTRY) return cell_log_at(&page->applied_values, applied, 0);
  return column_cell(checked_column(page, finding->column), finding->row, &page->cursor);
}

static void require_same_key(Task *task, ColumnList key, const Plan *plan) {
  bool is_same = key.count > 0 && (plan->key.count == 0 || plan->key.count == key.count);
  for (int i = 0; is_same && i < plan->key.count; i++) {
    is_same = plan->key.columns[i] == key.columns[i];
  }
  if (!is_same) task_fail(task, "give the same key_column as the plan was made with");
}

static bool plan_changes_cell(const Plan *plan, Cell row_id, const Column *column) {
  int32_t row = cell_set_find(&plan->row_ids, &row_id);
  GroupRows entries = row == NO_ENTRY ? (GroupRows){0} : plan_entries_of(plan, row);
  for (int32_t i = 0; i < entries.count; i++) {
    if (plan->column_of[group_row(entries, i)] == column->index) return true;
  }
  return false;
}

enum {
  SAVED_ROW_ID,
  SAVED_COL,
  SAVED_VALUE,
  SAVED_REPLACEMENT,
  SAVED_SUGGESTION,
  SAVED_CAUSE,
  SAVED_CONFIDENCE,
  SAVED_REASON
};

// Only a plan from outlier_check has them all.
static sqlite3_stmt *select_plan_fields(Task *task, sqlite3_value *name) {
  static const char *const fields[] = {"row_id",     "col",   "value",      "replacement",
                                       "suggestion", "cause", "confidence", "reason"};
  Source plan;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  if (source_open(task, &plan, name, "plan")) {
    for (int i = 0; i < COUNT_OF(fields); i++) {
      bool is_there = source_declared_column(&plan, fields[i]) != NO_COLUMN;
      sqlite3_str_appendf(sql, "%s %s", i == 0 ? "SELECT" : ",", is_there ? fields[i] : "NULL");
    }
    sqlite3_str_appendf(sql, " FROM %s WHERE row_id NOTNULL AND col NOTNULL", plan.sql);
  }
  source_close(&plan);
  return statement_from_string(task, sql);
}

static Cause cause_named(const char *name, Cell value) {
  for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
    if (strcmp(name, cause_name(cause)) == 0) return cause;
  }
  return cell_is_missing(value) ? CAUSE_MISSING : CAUSE_EXTREME;
}

static void remember_applied_value(Page *page, const Finding *finding, Cell value) {
  Cell place[] = {integer_cell(finding->row), integer_cell(finding->column)};
  int64_t known = page->applied_cells.count;
  if (cell_set_add(page->task, &page->applied_cells, place) == known) {
    cell_log_add(page->task, &page->applied_values, value);
  }
}

static void add_saved_finding(Page *page, const Plan *plan, sqlite3_stmt *fields) {
  Task *task = page->task;
  Cell row_id = statement_cell(task, fields, SAVED_ROW_ID);
  Finding finding = {.row = row_with_id(page, row_id),
                     .column = checked_column_named(page, statement_text(task, fields, SAVED_COL))};
  if (finding.row == NO_ENTRY || finding.column == NO_COLUMN) return;
  const Column *column = checked_column(page, finding.column);
  Cell value = statement_cell(task, fields, SAVED_VALUE);
  finding.is_sure = plan_changes_cell(plan, row_id, column);
  CellCursor cursor = {0};
  if (!cells_identical(value, column_cell(column, finding.row, &cursor))) {
    if (!finding.is_sure) return; // it was edited since, and the checks have seen what it holds now
    remember_applied_value(page, &finding, value);
  }
  int suggested = finding.is_sure ? SAVED_REPLACEMENT : SAVED_SUGGESTION;
  finding.suggestion = statement_cell(task, fields, suggested);
  finding.cause = cause_named(statement_text(task, fields, SAVED_CAUSE), value);
  double confidence = sqlite3_column_double(fields, SAVED_CONFIDENCE);
  finding.confidence = confidence > 0 && confidence <= 1 ? confidence : UNKNOWN_CONFIDENCE;
  const char *reason = statement_text(task, fields, SAVED_REASON);
  add_finding(task, &page->inspection.findings, finding, "%s",
              *reason ? reason : "The plan lists it.");
}

void overlay_plan(Page *page, sqlite3_value *name) {
  page->has_plan = true;
  page->applied_cells.width = 2;
  Findings *findings = &page->inspection.findings;
  for (int64_t i = 0; i < findings->count; i++) findings->items[i].is_sure = false;
  Plan plan;
  if (plan_open(page->task, &plan, &page->data.source, name, PLAN_OF_REPAIRS)) {
    require_same_key(page->task, page->data.key, &plan);
    sqlite3_stmt *fields = select_plan_fields(page->task, name);
    while (statement_step(page->task, fields)) add_saved_finding(page, &plan, fields);
    sqlite3_finalize(fields);
  }
  plan_close(&plan);
}

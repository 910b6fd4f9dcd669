#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "sql/statement.h"

static bool wants_categories(const DatasetRequest *request) {
  for (int i = 0; i < MAX_ROLES; i++) {
    const Role *role = &request->roles[i];
    if (role->named_categories || role->all_has_categories || role->all_is_everything) return true;
    if (role->takes_dates) return true;
  }
  return false;
}

static void scan_source(Task *task, const DatasetRequest *request, bool skips_blank_rows,
                        Dataset *data, Candidates *candidates) {
  if (!source_open(task, &data->source, argument(request->arguments, "arg_source"), "source"))
    return;
  data->snapshot =
      statement_prepare(task, "SELECT 1 FROM \"%w\".sqlite_master", data->source.schema);
  statement_step(task, data->snapshot);
  profile_read(task, argument(request->arguments, "using_profile"), &data->source, &data->profile);
  if (!task_ok(task)) return;
  choose_candidates(task, request, data, candidates);
  for (int i = 0; i < data->column_count; i++) begin_notation(task, request, &data->columns[i]);
  if (task_ok(task)) scan_rows(task, data, skips_blank_rows);
}

// Reads each column by itself, knowing nothing of the others.
static void read_candidates(Task *task, const DatasetRequest *request, Dataset *data,
                            Candidates *candidates) {
  scan_source(task, request, false, data, candidates);
  // Blank rows are rare, and a scan that looks for them is slower; so that one comes second.
  if (task_ok(task) && data->time_column && data->time_column->tally.missing > 0) {
    dataset_end(data);
    candidates_end(candidates);
    scan_source(task, request, true, data, candidates);
  }
  if (task_ok(task)) collect_groups(task, data);
  for (int i = 0; i < data->column_count && task_ok(task); i++) {
    settle_notation(task, data, &data->columns[i]);
    classify_column(task, data, &data->columns[i], wants_categories(request));
  }
}

// The columns that were read may show it. If not, the source's others are read for it.
static int decimal_mark_of_source(Task *task, const DatasetRequest *request, const Dataset *data) {
  int mark = decimal_mark_of_columns(data);
  if (mark != MARK_ANY || data->column_count >= data->source.count) return mark;
  static const Option source_only[] = {SOURCE_ARGUMENT};
  Arguments arguments = {source_only, 1, {argument(request->arguments, "arg_source")}};
  DatasetRequest everything = {&arguments, .roles = {{"the columns", .defaults_to_all = true}}};
  Dataset whole = {0};
  Candidates candidates = {0};
  read_candidates(task, &everything, &whole, &candidates);
  mark = decimal_mark_of_columns(&whole);
  candidates_end(&candidates);
  dataset_end(&whole);
  return mark;
}

static void settle_remaining_marks(Task *task, const DatasetRequest *request, Dataset *data) {
  bool has_asked = false;
  int mark = MARK_ANY;
  for (int i = 0; i < data->column_count && task_ok(task); i++) {
    Column *column = &data->columns[i];
    if (!lacks_decimal_mark(column) || !is_mostly_numbers(task, data, column)) continue;
    if (!has_asked) mark = decimal_mark_of_source(task, request, data);
    has_asked = true;
    settle_decimal_mark(task, data, column, mark);
    if (!column->notation.mark_is_unknown)
      classify_column(task, data, column, wants_categories(request));
  }
}

bool dataset_read(Task *task, const DatasetRequest *request, Dataset *data) {
  assert(!data->columns);
  ArenaMark mark = arena_mark(task);
  Candidates candidates = {0};
  read_candidates(task, request, data, &candidates);
  settle_remaining_marks(task, request, data);
  if (task_ok(task) && !request->keeps_totals) set_totals_aside(task, data);
  if (task_ok(task)) order_rows(task, request, data);
  if (task_ok(task)) fill_roles(task, request, &candidates, data);
  for (int i = 0; i < data->column_count && !request->keeps_codes && task_ok(task); i++) {
    if (holds_quantities(data, &data->columns[i])) set_codes_aside(task, data, &data->columns[i]);
  }
  candidates_end(&candidates);
  arena_release(task, mark);
  return task_ok(task);
}

void dataset_end(Dataset *data) {
  sqlite3_finalize(data->snapshot);
  source_close(&data->source);
  for (int i = 0; i < MAX_ROLES; i++) sqlite3_free((void *)data->roles[i].columns);
  sqlite3_free((void *)data->left_out);
  for (int i = 0; data->keys && i < data->key.count; i++) cell_log_end(&data->keys[i]);
  sqlite3_free(data->keys);
  sqlite3_free(data->key.columns);
  sqlite3_free(data->group_by.columns);
  cell_set_end(&data->group_values);
  sqlite3_free(data->group_of);
  sqlite3_free(data->arranged);
  sqlite3_free(data->group_ends);
  for (int i = 0; i < data->column_count; i++) column_end(&data->columns[i]);
  sqlite3_free(data->columns);
  sqlite3_free(data->owned_times);
  profile_end(&data->profile);
  *data = (Dataset){0};
}

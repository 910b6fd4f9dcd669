#include "repair/row_identity.h"

#include "dataset/column_lists.h"
#include "dataset/row_check.h"
#include "sql/statement.h"
#include "text/times.h"

// False for a row that has no check.
static bool read_check_of(Plan *plan, int32_t row, RowCheck *check) {
  Cell cell = cell_log_at(&plan->row_checks, row, 0);
  if (cell.type == SQLITE_NULL || (cell.type == SQLITE_TEXT && cell.length == 0)) return false;
  if (row_check_read(cell, check)) return true;
  fail_at_row(plan->task, plan->table, plan_row_id(plan, row),
              "has a damaged row_check, %s; make the plan again", cell_text(cell).text);
  return false;
}

static int column_of_check(const RowIdentity *identity, uint32_t name) {
  int32_t entry = hash_index_find(&identity->names, name, same_hash_matches, NULL);
  return entry == NO_ENTRY ? NO_COLUMN : identity->column_named[entry];
}

static void index_column_names(RowIdentity *identity, int count) {
  Task *task = identity->plan->task;
  for (int i = 0; i < count && task_ok(task); i++) {
    uint32_t name = check_of_name(identity->plan->table->columns[i].name);
    int32_t entry = hash_index_add(task, &identity->names, name, same_hash_matches, NULL);
    if (entry != NO_ENTRY) identity->column_named[entry] = i;
    identity->place_of[i] = NO_COLUMN;
  }
}

void row_identity_begin(RowIdentity *identity, Plan *plan) {
  Task *task = plan->task;
  int count = plan->table->count + (plan->table->rowid != NO_COLUMN);
  identity->plan = plan;
  identity->is_suspect = task_alloc_zeroed(task, plan_rows(plan), sizeof(bool));
  identity->column_named = task_alloc(task, count, sizeof(int));
  identity->place_of = task_alloc(task, count, sizeof(int));
  index_column_names(identity, count);
  RowCheck check;
  for (int32_t row = 0; row < plan_rows(plan) && task_tick(task, 64); row++) {
    if (!read_check_of(plan, row, &check)) continue;
    plan->is_from_view |= check.is_of_view;
    for (int i = 0; i < check.count; i++) {
      int column = column_of_check(identity, check.names[i]);
      if (column == NO_COLUMN || identity->place_of[column] != NO_COLUMN ||
          column_list_has(plan->key, column))
        continue;
      identity->place_of[column] = identity->columns.count;
      column_list_add(task, &identity->columns, column);
    }
  }
  if (identity->columns.count > MAX_COMPARED_COLUMNS) {
    task_fail(task,
              "the plan's rows were listed from too many different sets of columns; split it");
  }
}

void fail_as_another_row(const Plan *plan, int32_t row) {
  fail_at_row(plan->task, plan->table, plan_row_id(plan, row),
              "is not the row that the plan was made from, to judge by its other cells; %s; %s, or "
              "set that row's row_check to NULL if you have seen that it is the right one",
              plan->is_from_view ? VIEW_ADVICE
                                 : "VACUUM may have renumbered the rows, its key may have been "
                                   "reused, or the plan may be another table's",
              advice_on_lost_row(plan));
}

// A date, or a whole number that is Unix time from 2001 to 2096 in seconds or milliseconds.
static bool is_timestamp(Cell cell) {
  if (cell.type == SQLITE_TEXT && is_a_time(parse_time(cell.bytes, cell.length))) return true;
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  double seconds = parsed.number < 1e12 ? parsed.number : parsed.number / 1000;
  return seconds >= 1e9 && seconds < 4e9 && parsed.number == floor(parsed.number);
}

// The plan's own cells are checked against their values, and hold the replacements once it is
// applied.
static uint64_t own_cells(const RowIdentity *identity, int32_t row) {
  const Plan *plan = identity->plan;
  GroupRows entries = plan_entries_of(plan, row);
  uint64_t own = 0;
  for (int32_t i = 0; i < entries.count; i++) {
    int place = identity->place_of[plan->column_of[group_row(entries, i)]];
    if (place != NO_COLUMN) own |= UINT64_C(1) << place;
  }
  return own;
}

static void keep_suspect(RowIdentity *identity, SuspectRow suspect, const uint32_t *wanted) {
  Task *task = identity->plan->task;
  int64_t width = identity->columns.count, count = identity->suspect_count;
  SuspectRow *suspects = task_reserve(task, identity->suspects, &identity->suspect_capacity,
                                      count + 1, sizeof suspect);
  if (suspects) identity->suspects = suspects;
  uint32_t *all_wanted = task_reserve(task, identity->wanted, &identity->wanted_capacity,
                                      (count + 1) * width, sizeof *wanted);
  if (all_wanted) identity->wanted = all_wanted;
  if (!suspects || !all_wanted) return;
  suspects[count] = suspect;
  memcpy(all_wanted + count * width, wanted, (size_t)width * sizeof *wanted);
  identity->suspect_count++;
  identity->is_suspect[suspect.row] = true;
}

void compare_row(RowIdentity *identity, int32_t row, sqlite3_stmt *statement) {
  Plan *plan = identity->plan;
  RowCheck check;
  if (!read_check_of(plan, row, &check)) return;
  uint32_t wanted[MAX_COMPARED_COLUMNS]; // what the table holds, until the check says otherwise
  for (int i = 0; i < identity->columns.count; i++)
    wanted[i] = check_of_cell(statement_cell(plan->task, statement, i));

  SuspectRow suspect = {.row = row};
  uint64_t own = own_cells(identity, row);
  int others = 0, differing = 0, absent = 0;
  bool has_other_time = false;
  for (int i = 0; i < check.count; i++) {
    int column = column_of_check(identity, check.names[i]);
    absent += column == NO_COLUMN;
    int place = column == NO_COLUMN ? NO_COLUMN : identity->place_of[column];
    if (place == NO_COLUMN || own >> place & 1) continue;
    others++;
    if (wanted[place] == check.cells[i]) continue;
    wanted[place] = check.cells[i];
    suspect.differing |= UINT64_C(1) << place;
    differing++;
    has_other_time |= is_timestamp(statement_cell(plan->task, statement, place));
  }

  // A view has columns of its own making, and a table's may have been dropped or renamed.
  bool is_other_table = !check.is_of_view && check.source != check_of_name(plan->table->name);
  bool shares_no_column = absent == check.count || (is_other_table && absent > 0 && others == 0);
  if (shares_no_column || (others >= 2 && differing == others)) fail_as_another_row(plan, row);
  // In a log, a row that differs only in its time is more likely a later reading than an edit.
  bool may_be_later_row = has_other_time && plan_rows_can_move(plan);
  if (may_be_later_row) suspect.discounted = own; // a gap or a sentinel may well come again
  suspect.needs_evidence =
      is_other_table || may_be_later_row || 2 * differing > identity->columns.count;
  if (differing > 0) keep_suspect(identity, suspect, wanted);
}

void row_identity_end(RowIdentity *identity) {
  sqlite3_free(identity->columns.columns);
  hash_index_end(&identity->names);
  sqlite3_free(identity->column_named);
  sqlite3_free(identity->place_of);
  sqlite3_free(identity->suspects);
  sqlite3_free(identity->wanted);
  sqlite3_free(identity->is_suspect);
}

// outlier_apply(source, plan) and outlier_undo(source, plan).
#include "dataset/column_lists.h"
#include "repair/dependents.h"
#include "repair/plan_rows.h"
#include "repair/repair.h"
#include "repair/replacement.h"
#include "repair/row_updates.h"
#include "repair/side_effects.h"
#include "sql/statement.h"

enum { APPLY, UNDO };

// For one column, the statements that find the dependents of setting a value, and of setting NULL.
typedef struct {
  bool is_prepared;
  sqlite3_stmt *of_value, *of_null;
} ColumnDependents;

typedef struct {
  Task *task;
  bool undoes;
  Transaction transaction;
  Source table;
  Plan plan;
  RowUpdates updates;
  UpdateCache statements;
  ColumnForm *forms;            // by column; NULL for an undo
  StyledNumber *texts;          // by cell of an update
  ColumnDependents *dependents; // by column; NULL if no foreign key points at the table
} Application;

static void check_before_write(Application *work, int32_t entry, Cell held) {
  Plan *plan = &work->plan;
  Cell value = plan_value(plan, entry), replacement = plan_replacement(plan, entry);
  bool is_original = cells_identical(held, value);
  if (!work->undoes && is_original) return;
  bool is_applied = holds_replacement(held, replacement);
  if (work->undoes && is_applied) return;
  if (work->undoes) {
    work->transaction.may_be_repeat = is_original;
    plan_fail_holding(plan, entry, held, replacement,
                      is_original ? "the plan is not applied, or is undone already"
                                  : "the cell has changed since the plan was applied");
  } else if (has_earlier_entry(&work->updates, entry)) {
    plan_fail_holding(plan, entry, held, value, CELL_TWICE);
  } else if (is_applied) {
    work->transaction.may_be_repeat = true;
    plan_fail_holding(plan, entry, held, value, "the plan is applied already");
  } else {
    plan_expect_value(plan, entry, held);
  }
}

static void check_after_write(Application *work, int32_t entry, Cell held) {
  Cell written =
      cell_log_at(work->undoes ? &work->plan.values : &work->plan.replacements, entry, 0);
  if (!holds_replacement(held, written)) {
    plan_fail_holding(&work->plan, entry, held, written, KEPT_FROM_WRITING);
  }
}

static void check_if_final(Application *work, int32_t entry, Cell held) {
  bool is_overwritten =
      work->undoes ? has_earlier_entry(&work->updates, entry) : work->updates.has_later[entry];
  if (!is_overwritten) check_after_write(work, entry, held);
}

typedef void CellCheck(Application *work, int32_t entry, Cell held);

static void check_cells_of(Application *work, const RowUpdate *update, sqlite3_stmt *reader,
                           CellCheck *check) {
  if (plan_read_row(&work->plan, reader, update->row)) {
    for (int32_t i = 0; i < update->entries.count && task_ok(work->task); i++) {
      check(work, group_row(update->entries, i), statement_cell(work->task, reader, i));
    }
  }
  sqlite3_reset(reader);
}

static void refuse_cell_dependents(Application *work, int32_t entry, Cell cell) {
  int column = work->plan.column_of[entry], row = work->plan.row_of[entry];
  ColumnDependents *known = &work->dependents[column];
  if (!known->is_prepared) {
    *known = (ColumnDependents){true,
                                prepare_dependents(work->task, &work->table, SETTING_VALUE, column),
                                prepare_dependents(work->task, &work->table, SETTING_NULL, column)};
  }
  sqlite3_stmt *dependents = cell.type == SQLITE_NULL ? known->of_null : known->of_value;
  if (!dependents) return;
  plan_bind_address(&work->plan, dependents, row);
  refuse_dependents(work->task, dependents, &work->table, plan_row_id(&work->plan, row));
}

static void write_update(Application *work, const RowUpdate *update) {
  Plan *plan = &work->plan;
  UpdateStatements *statements = statements_for(plan, &work->statements, update);
  if (!statements) return;
  check_cells_of(work, update, statements->reader, check_before_write);
  bool is_first_use = !statements->writer;
  if (is_first_use)
    statements->writer = prepare_cell_writer(plan, &work->statements, &work->transaction);
  int first_value = source_address(&work->table).count + 1;
  for (int32_t i = 0; i < update->entries.count && task_ok(work->task); i++) {
    int32_t entry = group_row(update->entries, i);
    Cell cell = work->undoes ? plan_value(plan, entry)
                             : form_of_replacement(plan, work->forms, entry, &work->texts[i]);
    if (work->dependents) refuse_cell_dependents(work, entry, cell);
    statement_bind(work->task, statements->writer, first_value + i, cell);
  }
  plan_bind_address(plan, statements->writer, update->row);
  write_row(work->task, statements->writer, &work->table, plan_row_id(plan, update->row));
  // An authorizer may have left a column out of the statement.
  if (is_first_use) check_cells_of(work, update, statements->reader, check_after_write);
}

// Each cell must hold what was last written to it.
static void check_all_cells(Application *work) {
  for (int32_t i = 0; i < work->updates.count; i++) {
    const RowUpdate *update = &work->updates.updates[i];
    UpdateStatements *statements = statements_for(&work->plan, &work->statements, update);
    if (!statements) return;
    check_cells_of(work, update, statements->reader, check_if_final);
  }
}

// And each row must still have the key that the plan knows it by.
static void check_all_keys(Application *work) {
  Plan *plan = &work->plan;
  if (!plan->address_of) return;
  sqlite3_stmt *reader =
      prepare_row_reader(work->task, &work->table, plan->key, source_address(&work->table));
  for (int32_t row = 0; row < plan_rows(plan) && task_ok(work->task); row++) {
    if (plan_read_row(plan, reader, row) && plan_find_row(plan, reader, 0) != row) {
      fail_at_row(work->task, &work->table, plan_row_id(plan, row),
                  "would get another key, so that the write could not be undone; choose another "
                  "key_column");
    }
    sqlite3_reset(reader);
  }
  sqlite3_finalize(reader);
}

// Undo runs backwards, so that several rounds on one cell unwind, and constraints hold on the way.
static void write_plan(Application *work) {
  Task *task = work->task;
  int32_t count = work->updates.count;
  TableWatch watch = {0};
  table_watch_begin(task, &watch, &work->table);
  for (int32_t i = 0; i < count && task_ok(task); i++) {
    write_update(work, &work->updates.updates[work->undoes ? count - 1 - i : i]);
  }
  if (saw_side_effects(task, &watch, count) || !work->table.is_stored) {
    refuse_lost_rows(task, &watch, &work->table, 0);
    check_all_cells(work);
  }
  check_all_keys(work);
  table_watch_end(&watch);
}

static void carry_out_plan(Application *work, sqlite3_value *source) {
  Task *task = work->task;
  int columns = work->table.count + 1;
  plan_refuse_key_columns(&work->plan);
  plan_row_updates(&work->plan, &work->updates);
  if (!work->undoes) work->forms = read_column_forms(&work->plan, source);
  work->texts = arena_alloc(task, columns, sizeof(StyledNumber));
  if (has_child_tables(task, &work->table))
    work->dependents = arena_alloc_zeroed(task, columns, sizeof(ColumnDependents));
  const TableNotation *notations =
      work->undoes ? NULL : note_notations(&work->plan, source, work->forms);
  if (task_ok(task)) write_plan(work);
  if (notations) refuse_changed_readings(&work->plan, source, notations);

  for (int i = 0; work->dependents && i < columns; i++) {
    sqlite3_finalize(work->dependents[i].of_value);
    sqlite3_finalize(work->dependents[i].of_null);
  }
  update_cache_end(&work->statements);
}

static void apply_or_undo(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const Function *function = function_of(context);
  Task task = function_task(function);
  Application work = {&task, .undoes = function->variant == UNDO};
  transaction_begin_on(&task, &work.transaction, &work.table, arguments[0]);
  if (plan_open(&task, &work.plan, &work.table, arguments[1],
                work.undoes ? PLAN_TO_UNDO : PLAN_OF_REPAIRS))
    carry_out_plan(&work, arguments[0]);
  transaction_end(&task, &work.transaction, context, work.plan.count);
  plan_close(&work.plan);
  source_close(&work.table);
}

void define_apply_and_undo(Registry *registry) {
  Callbacks callbacks = {.scalar = apply_or_undo, .direct_only = true};
  define_function(registry, (Definition){"outlier_apply", 2, 2, callbacks, .variant = APPLY});
  define_function(registry, (Definition){"outlier_undo", 2, 2, callbacks, .variant = UNDO});
}

// outlier_quarantine(source, plan, into): moves the plan's rows to a new table.
#include "repair/new_table.h"
#include "repair/plan_rows.h"
#include "repair/repair.h"
#include "repair/row_mover.h"
#include "repair/row_updates.h"
#include "sql/statement.h"

// A plan of cells says what they held. Of several rounds on one cell, the first is the one to hold.
static void check_planned_values(Plan *plan) {
  RowUpdates updates = {0};
  UpdateCache cache = {0};
  plan_row_updates(plan, &updates);
  for (int32_t i = 0; i < updates.count && task_ok(plan->task); i++) {
    const RowUpdate *update = &updates.updates[i];
    UpdateStatements *statements = statements_for(plan, &cache, update);
    if (!statements) break;
    bool is_found = plan_read_row(plan, statements->reader, update->row);
    for (int32_t cell = 0; is_found && cell < update->entries.count; cell++) {
      int32_t entry = group_row(update->entries, cell);
      if (!has_earlier_entry(&updates, entry))
        plan_expect_value(plan, entry, statement_cell(plan->task, statements->reader, cell));
    }
    sqlite3_reset(statements->reader);
  }
  update_cache_end(&cache);
}

static void refuse_whole_table(const Plan *plan) {
  sqlite3_stmt *counter =
      statement_prepare(plan->task, "SELECT count(*) FROM (SELECT 1 FROM %s LIMIT %d)",
                        plan->table->sql, plan_rows(plan) + 1);
  if (plan_rows(plan) > 0 && statement_step(plan->task, counter) &&
      sqlite3_column_int(counter, 0) <= plan_rows(plan)) {
    task_fail(plan->task,
              "the plan lists every row of %s; keep only those to move, as with WHERE is_outlier",
              plan->table->name);
  }
  sqlite3_finalize(counter);
}

// The new table has the source's columns and affinities but no constraints, and the rows keep their
// rowids.
static void move_planned_rows(Plan *plan, NewTable *into, const Transaction *transaction) {
  Task *task = plan->task;
  sqlite3_str *sql =
      new_table_definition(task, into, plan->table, types_that_keep_cells(task, plan->table));
  sqlite3_str_appendall(sql, " " QUARANTINE_COMMENT ")");
  statement_run(task, statement_from_string(task, sql));
  if (!new_table_open(task, into)) return;
  RowMover mover = {0};
  row_mover_begin(&mover, task, transaction, plan->table, &into->table);
  for (int32_t row = 0; row < plan_rows(plan) && task_ok(task); row++) {
    Cell address[MAX_KEY_COLUMNS];
    plan_address(plan, row, address);
    move_row(&mover, address, plan_row_id(plan, row), true);
  }
  row_mover_end(&mover);
}

static void quarantine(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  Transaction transaction = {0};
  Source table;
  NewTable into = {0};
  Plan plan;
  transaction_begin_on(&task, &transaction, &table, arguments[0]);
  new_table_name(&task, &into, arguments[2], &table);
  transaction.may_be_repeat = into.was_taken;
  if (plan_open(&task, &plan, &table, arguments[1], PLAN_OF_ROWS)) {
    check_planned_values(&plan);
    refuse_whole_table(&plan);
    move_planned_rows(&plan, &into, &transaction);
  }
  transaction_end(&task, &transaction, context, plan_rows(&plan));
  plan_close(&plan);
  new_table_end(&into);
  source_close(&table);
}

void define_outlier_quarantine(Registry *registry) {
  Callbacks callbacks = {.scalar = quarantine, .direct_only = true};
  define_function(registry, (Definition){"outlier_quarantine", 3, 3, .callbacks = callbacks});
}

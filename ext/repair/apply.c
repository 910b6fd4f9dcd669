// outlier_apply(source, plan) and outlier_undo(source, plan).
#include "repair/dependents.h"
#include "repair/replacement.h"
#include "sql/statement.h"

enum { APPLY, UNDO };

// What is found out about a column of the table when it is first written.
typedef struct {
  sqlite3_stmt *update, *dependents;
  ColumnForm form;
} ColumnWriter;

// OR ABORT overrides the table's conflict clauses, but also those in its triggers, which may rely
// on theirs; so it is used only on a table that may have one.
static sqlite3_stmt *prepare_update(Plan *plan, int column) {
  const SourceColumn *target = &plan->table.columns[column];
  bool is_address = plan->table.rowid == NO_COLUMN ? target->is_primary : target->is_rowid;
  if (column == plan->key || is_address) {
    task_fail(plan->task,
              "%s identifies the rows, so a change to it could not be undone; take it "
              "out of the plan",
              target->name);
  }
  return statement_prepare(plan->task, "UPDATE %s %s SET \"%w\" = ?1 %s",
                           plan->table.may_resolve_conflicts ? "OR ABORT" : "", plan->table.sql,
                           target->name, plan->where);
}

static void write_cell(Plan *plan, ColumnWriter *writer, PlanEntry entry, Cell cell) {
  if (!writer->update) {
    writer->update = prepare_update(plan, entry.column);
    writer->dependents = prepare_dependents(plan, entry.column);
  }
  refuse_dependents(plan, writer->dependents, entry.row);
  statement_bind(plan->task, writer->update, 1, cell);
  plan_change_row(plan, writer->update, entry.row, "was skipped by a trigger, or is several rows");
}

// Undo runs backwards, so that a plan of several rounds on one cell unwinds.
static int64_t entry_at_step(const Plan *plan, int64_t step, bool undo) {
  return undo ? plan->count - 1 - step : step;
}

// Each cell must hold what was last written to it, under the key that the plan knows it by.
static void check_written(Plan *plan, bool undo) {
  static const char advice[] = "a trigger, or the table itself, changed it after the write";
  CellSet checked = {.width = 2};
  for (int64_t step = plan->count - 1; step >= 0 && task_ok(plan->task); step--) {
    int64_t i = entry_at_step(plan, step, undo), before = checked.count;
    PlanEntry entry = plan->entries[i];
    cell_set_add(plan->task, &checked,
                 (Cell[]){integer_cell(entry.row), integer_cell(entry.column)});
    if (checked.count == before) continue;
    plan_expect(plan, entry, cell_log_at(undo ? &plan->values : &plan->replacements, i, 0),
                AS_WRITTEN, advice);
    plan_expect(plan, (PlanEntry){entry.row, plan->key}, *cell_set_tuple(&plan->keys, entry.row),
                AS_WRITTEN, advice);
  }
  cell_set_end(&checked);
}

static void write_plan(Plan *plan, ColumnWriter *writers, bool undo) {
  unsigned changes_before = (unsigned)sqlite3_total_changes(task_db(plan->task));
  for (int64_t step = 0; step < plan->count && task_ok(plan->task); step++) {
    int64_t i = entry_at_step(plan, step, undo);
    PlanEntry entry = plan->entries[i];
    ColumnWriter *writer = &writers[entry.column];
    Cell value = cell_log_at(&plan->values, i, 0),
         replacement = cell_log_at(&plan->replacements, i, 0);
    if (undo) {
      plan_expect(plan, entry, replacement, AS_WRITTEN,
                  "the plan is not applied, or the cell has changed since");
      write_cell(plan, writer, entry, value);
    } else {
      DecimalText digits;
      plan_expect(plan, entry, value, EXACTLY,
                  "the plan is applied already or has this cell twice, or " STALE_PLAN);
      write_cell(
          plan, writer, entry,
          form_of_replacement(plan, &writer->form, entry.column, value, replacement, &digits));
    }
  }
  bool had_side_effects =
      (unsigned)sqlite3_total_changes(task_db(plan->task)) - changes_before != plan->count;
  if (had_side_effects || plan->table.columns[plan->key].is_generated) check_written(plan, undo);
}

static void apply_or_undo(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const Function *function = function_of(context);
  Task task = function_task(function);
  Plan plan = {0};
  plan_open(&task, &plan, arguments, false);
  ColumnWriter *writers = task_alloc_zeroed(&task, plan.table.count + 1, sizeof *writers);
  if (writers) {
    write_plan(&plan, writers, function->variant == UNDO);
    for (int i = 0; i <= plan.table.count; i++) {
      sqlite3_finalize(writers[i].update);
      sqlite3_finalize(writers[i].dependents);
    }
    sqlite3_free(writers);
  }
  plan_close(context, &plan, plan.count);
}

void define_apply_and_undo(Registry *registry) {
  Callbacks callbacks = {.scalar = apply_or_undo, .direct_only = true};
  define_function(registry, (Definition){"outlier_apply", 2, 2, callbacks, .variant = APPLY});
  define_function(registry, (Definition){"outlier_undo", 2, 2, callbacks, .variant = UNDO});
}

// outlier_apply(source, plan) and outlier_undo(source, plan).
#include "base/decimal.h"
#include "tables/plan.h"
#include "values/statement.h"

enum { APPLY, UNDO };

// What is found out about a column of the table when it is first written.
typedef struct {
  sqlite3_stmt *update;
  int mark, type; // of its first cells that show them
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

static int decimal_mark_of_column(Plan *plan, int column) {
  const char *name = plan->table.columns[column].name;
  sqlite3_stmt *cells = statement_prepare(
      plan->task, "SELECT \"%w\" FROM %s WHERE instr(\"%w\", ',') OR instr(\"%w\", '.')", name,
      plan->table.sql, name, name);
  int mark = MARK_ANY;
  while (!mark && statement_step(plan->task, cells)) {
    mark = cell_spelling(statement_cell(plan->task, cells, 0), MARK_ANY).mark;
  }
  sqlite3_finalize(cells);
  return mark ? mark : MARK_POINT;
}

static int type_of_column(Plan *plan, int column) {
  const char *name = plan->table.columns[column].name;
  sqlite3_stmt *cells = statement_prepare(plan->task, "SELECT \"%w\" FROM %s WHERE \"%w\" NOTNULL",
                                          name, plan->table.sql, name);
  int type = statement_step(plan->task, cells) ? sqlite3_column_type(cells, 0) : SQLITE_NULL;
  sqlite3_finalize(cells);
  return type;
}

// 5,505 would have two readings, so it is written 5,5050.
static DecimalText spell_number(Cell number, int mark) {
  DecimalText digits = {""};
  sqlite3_snprintf(sizeof digits.text, digits.text, "%s", cell_text(number).text);
  char *point = strchr(digits.text, '.');
  if (!point || mark == MARK_POINT) return digits;
  *point = ',';
  if (cell_spelling(text_cell(digits.text), MARK_ANY).what == SPELLS_TWO_NUMBERS) point[4] = '0';
  return digits;
}

// A number takes the form of the cell that it replaces, or for a NULL, of its column. Left to a
// TEXT column's affinity, it would lose digits and get a decimal point.
static Cell form_of_replacement(Plan *plan, ColumnWriter *writer, int column, Cell value,
                                Cell replacement, DecimalText *digits) {
  if (replacement.type > SQLITE_FLOAT) return replacement;
  Affinity affinity = plan->table.columns[column].affinity;
  if (value.type == SQLITE_NULL && !writer->type) writer->type = type_of_column(plan, column);
  int type = value.type == SQLITE_NULL ? writer->type : value.type;
  if (affinity == AFFINITY_NUMBER || (affinity == AFFINITY_NONE && type != SQLITE_TEXT)) {
    return type == SQLITE_INTEGER ? cell_as_whole(replacement) : replacement;
  }
  int mark = cell_spelling(value, MARK_ANY).mark;
  if (!mark && !writer->mark) writer->mark = decimal_mark_of_column(plan, column);
  *digits = spell_number(replacement, mark ? mark : writer->mark);
  return text_cell(digits->text);
}

static void write_cell(Plan *plan, ColumnWriter *writer, PlanEntry entry, Cell cell) {
  sqlite3 *db = plan->task->db;
  if (!writer->update) writer->update = prepare_update(plan, entry.column);
  unsigned changes_before = (unsigned)sqlite3_total_changes(db);
  statement_bind(plan->task, writer->update, 1, cell);
  plan_step(plan, writer->update, entry.row);
  sqlite3_reset(writer->update);
  if (sqlite3_changes(db) != 1) {
    plan_fail_at(plan, entry.row, "was skipped by a trigger, or is several rows");
  } else if ((unsigned)sqlite3_total_changes(db) - changes_before != 1) {
    plan_expect(plan, entry, cell, AS_WRITTEN, "a trigger changed what was written");
  }
}

// Undo runs backwards, so that a plan of several rounds on one cell unwinds.
static void write_plan(Plan *plan, ColumnWriter *writers, bool undo) {
  for (int64_t done = 0; done < plan->count && task_ok(plan->task); done++) {
    int64_t i = undo ? plan->count - 1 - done : done;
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
      write_cell(plan, writer, entry,
                 form_of_replacement(plan, writer, entry.column, value, replacement, &digits));
    }
  }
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
    for (int i = 0; i <= plan.table.count; i++) sqlite3_finalize(writers[i].update);
    sqlite3_free(writers);
  }
  plan_close(context, &plan, plan.count);
}

void define_apply_and_undo(Registry *registry) {
  Callbacks callbacks = {.scalar = apply_or_undo, .direct_only = true};
  define_function(registry, (Definition){"outlier_apply", 2, 2, callbacks, .variant = APPLY});
  define_function(registry, (Definition){"outlier_undo", 2, 2, callbacks, .variant = UNDO});
}

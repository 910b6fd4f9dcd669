// outlier_quarantine(source, plan, into): moves the plan's rows to a new table.
#include "repair/dependents.h"
#include "sql/statement.h"

// Without a schema of its own, the new table goes beside the source, and so lasts as long as it.
// It has the source's columns and affinities but no constraints, and the rows keep their rowids.
static sqlite3_stmt *create_quarantine(Task *task, const Plan *plan, sqlite3_value *into) {
  const Source *table = &plan->table;
  char *schema, *name;
  read_table_name(task, into, "new table", &schema, &name);
  bool was_sound = task_ok(task);
  const char *place = schema ? schema : table->schema;
  statement_run(task,
                statement_prepare(task, "CREATE TABLE \"%w\".\"%w\" AS SELECT * FROM %s WHERE 0",
                                  place, name, table->sql));
  if (was_sound && task->rc == SQLITE_ERROR) {
    task_amend(task, "; ", "name a new table for the rows");
  }
  sqlite3_stmt *created = statement_prepare(task, "SELECT * FROM \"%w\".\"%w\"", place, name);
  const char *rowid = table->rowid == NO_COLUMN ? NULL : table->columns[table->rowid].name;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "INSERT INTO \"%w\".\"%w\"(", place, name);
  for (int i = 0; i < sqlite3_column_count(created); i++) {
    sqlite3_str_appendf(sql, "%s\"%w\"", i ? ", " : "",
                        task_require(task, (void *)sqlite3_column_name(created, i)));
  }
  sqlite3_str_appendf(sql, rowid ? ", %s) SELECT *, %s" : ") SELECT *", rowid, rowid);
  sqlite3_str_appendf(sql, " FROM %s %s", table->sql, plan->where);
  sqlite3_finalize(created);
  sqlite3_free(schema);
  sqlite3_free(name);
  return statement_from_string(task, sql);
}

static int64_t rows_in_table(const Plan *plan) {
  sqlite3_stmt *counter = statement_prepare(plan->task, "SELECT count(*) FROM %s", plan->table.sql);
  int64_t count = statement_step(plan->task, counter) ? sqlite3_column_int64(counter, 0) : 0;
  sqlite3_finalize(counter);
  return count;
}

static void move_rows(Plan *plan, sqlite3_value *into) {
  static const char unmoved[] = "was kept or removed by a trigger, or is several rows";
  Task *task = plan->task;
  for (int64_t i = 0; i < plan->count && task_ok(task); i++) {
    PlanEntry entry = plan->entries[i];
    Cell value = entry.column == NO_COLUMN ? NULL_CELL : cell_log_at(&plan->values, i, 0);
    plan_expect(plan, entry, value, EXACTLY, STALE_PLAN);
  }
  int64_t rows_to_remain = rows_in_table(plan) - plan->keys.count;
  sqlite3_stmt *copy = create_quarantine(task, plan, into);
  sqlite3_stmt *dependents = prepare_dependents(plan, NO_COLUMN);
  sqlite3_stmt *removal =
      statement_prepare(task, "DELETE FROM %s %s", plan->table.sql, plan->where);
  for (int32_t row = 0; row < plan->keys.count && task_ok(task); row++) {
    refuse_dependents(plan, dependents, row);
    plan_change_row(plan, copy, row, unmoved);
    plan_change_row(plan, removal, row, unmoved);
  }
  if (rows_in_table(plan) < rows_to_remain) {
    task_fail(task, "a trigger deletes other rows of %s too, which would be lost; drop it first",
              plan->table.name);
  }
  sqlite3_finalize(copy);
  sqlite3_finalize(dependents);
  sqlite3_finalize(removal);
}

static void quarantine(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  Plan plan = {0};
  if (plan_open(&task, &plan, arguments, true)) move_rows(&plan, arguments[2]);
  plan_close(context, &plan, plan.keys.count);
}

void define_outlier_quarantine(Registry *registry) {
  Callbacks callbacks = {.scalar = quarantine, .direct_only = true};
  define_function(registry, (Definition){"outlier_quarantine", 3, 3, .callbacks = callbacks});
}

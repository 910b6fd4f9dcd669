// What a script makes sure of, before it writes and after. Each group of checks is one CASE, with
// "WHEN condition THEN RAISE" for each way to fail. RAISE takes only a fixed message, which so can
// name a column but not a row.
#include "repair/dependents.h"
#include "repair/script.h"

#include <stdarg.h>

#define REMAKE_SCRIPT "the table has changed since this SQL was made, so make it again"

// Compares as the index of the rowid or the primary key does, so that SQLite uses it.
void append_index_term(Script *script, const char *row, int column, const char *holder, char prefix,
                       int position) {
  const SourceColumn *declared = &script->table.columns[column];
  sqlite3_str_appendf(script->sql, "%s\"%w\" IS %s.%c%d", row, declared->name, holder, prefix,
                      position + 1);
  if (declared->key_collation)
    sqlite3_str_appendf(script->sql, " COLLATE \"%w\"", declared->key_collation);
}

void append_is_at_address(Script *script, const char *row, const char *holder) {
  ColumnList address = source_address(&script->table);
  for (int i = 0; i < address.count; i++) {
    if (i > 0) sqlite3_str_appendall(script->sql, " AND ");
    append_index_term(script, row, address.columns[i], holder, 'a', i);
  }
}

// The + takes away the column's affinity, and the left operand gives the collation.
void append_has_planned_key(Script *script) {
  ColumnList key = script->plan.key;
  for (int i = 0; i < key.count; i++) {
    sqlite3_str_appendf(script->sql, "%sr.k%d IS +s.\"%w\"", i ? " AND " : "", i + 1,
                        script->table.columns[key.columns[i]].name);
  }
}

// By the words in the schema where the script runs, which may differ from this one. It errs only
// towards true.
void append_may_have_side_effects(Script *script) {
  sqlite3_str_appendall(script->sql,
                        "EXISTS (SELECT 1 FROM outlier_sql_schema WHERE "
                        "(type = 'table' AND words GLOB '*REFERENCES*UPDATE*') OR "
                        "(type = 'trigger' AND is_of_source AND words GLOB '*UPDATE*')");
  if (!script->table.has_conflict_clause) {
    sqlite3_str_appendall(script->sql,
                          " OR (type = 'table' AND is_of_source AND words GLOB '*ON*CONFLICT*')");
  }
  sqlite3_str_appendall(script->sql, ")");
}

static void begin_case(Script *script) { sqlite3_str_appendall(script->sql, "  SELECT CASE"); }
static void end_case(Script *script) { sqlite3_str_appendall(script->sql, "\n  END;\n"); }
static void begin_condition(Script *script) { sqlite3_str_appendall(script->sql, "\n    WHEN "); }

// Ends a condition with the failure that it stands for.
static void then_fail(Script *script, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *problem = task_require(script->task, sqlite3_vmprintf(format, arguments));
  va_end(arguments);
  sqlite3_str_appendf(script->sql,
                      "\n    THEN RAISE(ABORT, 'outlier_sql: %q; nothing was changed')", problem);
  sqlite3_free(problem);
}

static void check_plan_is_loaded(Script *script) {
  begin_condition(script);
  sqlite3_str_appendf(script->sql,
                      "(SELECT count(*) FROM outlier_sql_rows) <> %d OR "
                      "(SELECT count(*) FROM outlier_sql_cells) <> %lld",
                      plan_rows(&script->plan), (long long)script->plan.count);
  then_fail(script, "a part of this SQL is missing or has failed, so run all of it again");
}

// FAIL ends a statement and keeps what it has written so far, and no trigger can catch that. It is
// looked for as a word that does not start a string or a quoted name.
static void check_nothing_stops_half_way(Script *script) {
  begin_condition(script);
  append_may_have_side_effects(script);
  sqlite3_str_appendall(script->sql,
                        " AND EXISTS (SELECT 1 FROM outlier_sql_schema WHERE type <> 'view' AND "
                        "words GLOB '*[^A-Z0-9_''\"]FAIL[^A-Z0-9_]*')");
  then_fail(script,
            "a trigger or a constraint says FAIL, which could leave %s half written, so make that "
            "ABORT or use outlier_apply",
            script->table.name);
}

// The shared shape sets cells to what they hold, which would fire an UPDATE OF trigger.
static void check_no_trigger_names_columns(Script *script) {
  begin_condition(script);
  sqlite3_str_appendall(script->sql,
                        "EXISTS (SELECT 1 FROM outlier_sql_schema WHERE type = 'trigger' AND "
                        "is_of_source AND words GLOB '*UPDATE*[^A-Z0-9_]OF[^A-Z0-9_]*')");
  then_fail(script,
            "%s has an UPDATE OF trigger, and the plan changes more than %d different sets of "
            "columns, so split the plan by col",
            script->table.name, MOST_SHAPES);
}

void append_checks_of_database(Script *script) {
  begin_case(script);
  check_plan_is_loaded(script);
  begin_condition(script);
  append_encoding_differs(&script->literals);
  then_fail(script, "this SQL was made for a database with another text encoding");
  begin_condition(script);
  sqlite3_str_appendf(script->sql,
                      "(SELECT journal_mode FROM pragma_journal_mode WHERE schema = %Q) = 'off'",
                      script->table.schema);
  then_fail(script, "under journal_mode = OFF, SQLite could not take back a failure half way, so "
                    "choose another mode");
  check_nothing_stops_half_way(script);
  if (script->shares_a_shape) check_no_trigger_names_columns(script);
  end_case(script);
}

// Appends "EXISTS (SELECT 1 FROM ... WHERE ", over the rows of one of the script's tables, each
// beside its row `s` of the user's.
static void begin_exists_beside_row(Script *script, const char *table, const char *alias) {
  sqlite3_str_appendf(script->sql,
                      "EXISTS (SELECT 1 FROM %s AS %s CROSS JOIN outlier_sql_found AS f USING "
                      "(row_no) CROSS JOIN %s AS s ON ",
                      table, alias, script->table.sql);
  append_is_at_address(script, "s.", "f");
  sqlite3_str_appendall(script->sql, "\n      WHERE ");
}

// The same over the plan's cells `w` in one column.
static void begin_exists_cell(Script *script, const char *column) {
  begin_exists_beside_row(script, "outlier_sql_cells", "w");
  sqlite3_str_appendf(script->sql, "w.col = %Q AND ", column);
}

static void check_rows_are_found(Script *script) {
  begin_condition(script);
  sqlite3_str_appendf(script->sql, "(SELECT count(DISTINCT row_no) FROM outlier_sql_found) < %d",
                      plan_rows(&script->plan));
  then_fail(script, "a row of %s is gone; " REMAKE_SCRIPT, script->table.name);
  begin_condition(script);
  sqlite3_str_appendf(script->sql, "(SELECT count(*) FROM outlier_sql_found) > %d",
                      plan_rows(&script->plan));
  then_fail(script, "a key of the plan matches several rows of %s; " REMAKE_SCRIPT,
            script->table.name);
}

// Unlike a plan, a script allows no edit to a recorded cell: it is easily made again, and that
// judges the edited rows by their row_check.
static void check_rows_match_records(Script *script) {
  if (script->recorded.count == 0) return;
  begin_condition(script);
  begin_exists_beside_row(script, "outlier_sql_rows", "r");
  for (int place = 0; place < script->recorded.count; place++) {
    sqlite3_str_appendf(script->sql, "%s(NOT r.planned & (1<<%d) AND r.c%d IS NOT ",
                        place ? "\n      OR " : "", place, place + 1);
    append_recorded_cell(script->sql, &script->table.columns[script->recorded.columns[place]]);
    sqlite3_str_appendall(script->sql, ")");
  }
  sqlite3_str_appendall(script->sql, ")");
  then_fail(script,
            "a row of %s has been edited, or is another row, as after VACUUM; " REMAKE_SCRIPT,
            script->table.name);
}

// The + lets the column's affinity convert the plan's cell, as it does when that is written. A
// value that came from the table must keep its type too.
static void check_cells_are_as_planned(Script *script, const char *column) {
  begin_condition(script);
  begin_exists_cell(script, column);
  sqlite3_str_appendf(script->sql, "w.is_first AND (s.\"%w\" IS NOT +w.held COLLATE BINARY",
                      column);
  if (!script->undoes)
    sqlite3_str_appendf(script->sql, " OR typeof(s.\"%w\") <> typeof(w.held)", column);
  sqlite3_str_appendall(script->sql, "))");
  then_fail(script,
            "%s of %s does not hold what the plan expects; the plan is %s, or a cell has changed",
            column, script->table.name, script->undoes ? "not applied" : "applied already");
}

static void check_no_dependents(Script *script, int column) {
  const Source *table = &script->table;
  begin_condition(script);
  sqlite3_str_appendall(script->sql, "(SELECT * FROM pragma_foreign_keys) AND ");
  begin_exists_cell(script, table->columns[column].name);
  sqlite3_str_appendall(script->sql, "CASE WHEN w.written IS NULL THEN ");
  append_dependent_table(script->task, script->sql, table, SETTING_NULL, column);
  sqlite3_str_appendall(script->sql, " ELSE ");
  append_dependent_table(script->task, script->sql, table, SETTING_VALUE, column);
  sqlite3_str_appendall(script->sql, " END IS NOT NULL)");
  then_fail(script, "a foreign key would change rows that refer to %s of %s, so see to those first",
            table->columns[column].name, table->name);
}

void append_checks_before_writes(Script *script) {
  bool is_parent = is_parent_table(script->task, &script->table);
  begin_case(script);
  check_rows_are_found(script);
  check_rows_match_records(script);
  for (int i = 0; i < script->written.count; i++) {
    int column = script->written.columns[i];
    check_cells_are_as_planned(script, script->table.columns[column].name);
    if (is_parent) check_no_dependents(script, column);
  }
  end_case(script);
}

static void check_no_row_is_lost(Script *script) {
  begin_condition(script);
  sqlite3_str_appendf(script->sql,
                      "EXISTS (SELECT 1 FROM outlier_sql_before AS f WHERE NOT EXISTS (SELECT 1 "
                      "FROM %s AS s WHERE ",
                      script->table.sql);
  append_is_at_address(script, "s.", "f");
  sqlite3_str_appendall(script->sql, "))");
  then_fail(script, "a trigger or a constraint deletes rows of %s, which would be lost",
            script->table.name);
}

static void check_keys_are_kept(Script *script) {
  begin_condition(script);
  begin_exists_beside_row(script, "outlier_sql_rows", "r");
  sqlite3_str_appendall(script->sql, "NOT (");
  append_has_planned_key(script);
  sqlite3_str_appendall(script->sql, "))");
  then_fail(script,
            "a row of %s would get another key, so that the write could not be undone; choose "
            "another key_column",
            script->table.name);
}

static void check_cells_are_written(Script *script, const char *column) {
  begin_condition(script);
  begin_exists_cell(script, column);
  sqlite3_str_appendf(script->sql, "w.is_last AND s.\"%w\" IS NOT +w.written COLLATE BINARY)",
                      column);
  then_fail(script, "%s of %s does not hold its new value; " KEPT_FROM_WRITING, column,
            script->table.name);
}

void append_checks_after_writes(Script *script) {
  begin_case(script);
  check_no_row_is_lost(script);
  check_keys_are_kept(script);
  for (int i = 0; i < script->written.count; i++)
    check_cells_are_written(script, script->table.columns[script->written.columns[i]].name);
  end_case(script);
}

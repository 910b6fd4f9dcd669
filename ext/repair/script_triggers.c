// The triggers by which a script finds its rows and writes them.
#include "dataset/column_lists.h"
#include "repair/script.h"

static void append_schema_view(Script *script) {
  sqlite3_str_appendf(script->sql,
                      "CREATE TEMP VIEW outlier_sql_schema AS SELECT type, upper(sql) AS words, "
                      "tbl_name = %Q COLLATE NOCASE AS is_of_source\n"
                      "FROM (SELECT * FROM \"%w\".sqlite_master UNION ALL SELECT * FROM "
                      "temp.sqlite_master) WHERE tbl_name NOT GLOB 'outlier_sql_*';\n",
                      script->table.name, script->table.schema);
}

static void append_address_table(Script *script, const char *name) {
  int width = source_address(&script->table).count;
  sqlite3_str_appendf(script->sql, "CREATE TEMP TABLE %s(row_no", name);
  append_numbered_names(script->sql, "a", width);
  sqlite3_str_appendall(script->sql, ", PRIMARY KEY (row_no");
  append_numbered_names(script->sql, "a", width);
  sqlite3_str_appendall(script->sql, ")) WITHOUT ROWID;\n");
}

static void append_assignment(Script *script, int column, bool may_be_unplanned) {
#define CELL_OF_STEP "FROM outlier_sql_cells WHERE col = %Q AND step = NEW.outlier_step"
  const char *name = script->table.columns[column].name;
  sqlite3_str_appendf(script->sql, "\n    \"%w\" = ", name);
  if (may_be_unplanned) {
    sqlite3_str_appendf(script->sql,
                        "CASE WHEN NOT EXISTS (SELECT 1 " CELL_OF_STEP ") THEN \"%w\" ELSE ", name,
                        name);
  }
  sqlite3_str_appendf(script->sql, "(SELECT written " CELL_OF_STEP ")", name);
  if (may_be_unplanned) sqlite3_str_appendall(script->sql, " END");
#undef CELL_OF_STEP
}

static int column_of_shape(Cell shape, int position) {
  int column;
  memcpy(&column, shape.bytes + (size_t)position * sizeof column, sizeof column);
  return column;
}

static void append_assignments(Script *script, int shape) {
  bool is_shared = shape == MOST_SHAPES;
  Cell columns = is_shared ? NULL_CELL : *cell_set_tuple(&script->shapes, shape);
  int count = is_shared ? script->written.count : columns.length / (int)sizeof(int);
  for (int i = 0; i < count; i++) {
    if (i > 0) sqlite3_str_appendall(script->sql, ",");
    int column = is_shared ? script->written.columns[i] : column_of_shape(columns, i);
    append_assignment(script, column, is_shared);
  }
}

// A row inserted into outlier_sql_step updates one row of the table. So the updates keep the plan's
// order, on which a UNIQUE constraint may depend.
static void append_step_triggers(Script *script) {
  sqlite3_str *sql = script->sql;
  sqlite3_str_appendall(
      sql, "CREATE TEMP VIEW outlier_sql_step AS SELECT 0 AS outlier_step, 0 AS shape");
  append_numbered_names(sql, "0 AS a", source_address(&script->table).count);
  sqlite3_str_appendall(sql, ";\n");
  int shapes = (int)script->shapes.count + script->shares_a_shape;
  for (int shape = 0; shape < shapes; shape++) {
    sqlite3_str_appendf(sql,
                        "CREATE TEMP TRIGGER outlier_sql_shape_%d INSTEAD OF INSERT ON "
                        "outlier_sql_step WHEN NEW.shape = %d BEGIN\n  UPDATE %s \"%w\" SET",
                        shape, shape, conflict_override(&script->table), script->table.name);
    append_assignments(script, shape);
    sqlite3_str_appendall(sql, "\n  WHERE ");
    append_is_at_address(script, "", "NEW");
    sqlite3_str_appendall(sql, ";\nEND;\n");
  }
}

// Rows are looked up by a key that has an index, and otherwise found in one pass over the table.
static void append_search_for_rows(Script *script) {
  Source *table = &script->table;
  ColumnList key = script->plan.key;
  sqlite3_str_appendall(script->sql, "  INSERT INTO outlier_sql_found SELECT r.row_no");
  append_columns(script->sql, table, source_address(table));
  if (is_unique_key(table, key)) {
    sqlite3_str_appendf(script->sql, " FROM outlier_sql_rows AS r CROSS JOIN %s AS s ON ",
                        table->sql);
    for (int i = 0; i < key.count; i++) {
      append_index_term(script, "s.", key.columns[i], "r", 'k', i);
      sqlite3_str_appendall(script->sql, " AND ");
    }
  } else {
    sqlite3_str_appendf(script->sql, " FROM %s AS s CROSS JOIN outlier_sql_rows AS r ON ",
                        table->sql);
  }
  append_has_planned_key(script);
  sqlite3_str_appendall(script->sql, ";\n");
}

// Lists every row of the table, but only if the writes might delete some.
static void append_rows_before(Script *script) {
  sqlite3_str_appendall(script->sql, "  INSERT INTO outlier_sql_before SELECT 0");
  append_columns(script->sql, &script->table, source_address(&script->table));
  sqlite3_str_appendf(script->sql, " FROM %s AS s LIMIT CASE WHEN ", script->table.sql);
  append_may_have_side_effects(script);
  sqlite3_str_appendall(script->sql, " THEN -1 ELSE 0 END;\n");
}

static void append_steps(Script *script) {
  sqlite3_str_appendall(script->sql, "  INSERT INTO outlier_sql_step SELECT step, shape");
  append_numbered_names(script->sql, "a", source_address(&script->table).count);
  sqlite3_str_appendall(script->sql, " FROM outlier_sql_cells CROSS JOIN outlier_sql_found USING "
                                     "(row_no) GROUP BY step ORDER BY step;\n");
}

void append_script_triggers(Script *script) {
  append_address_table(script, "outlier_sql_found");
  append_address_table(script, "outlier_sql_before");
  append_schema_view(script);
  append_step_triggers(script);
  sqlite3_str_appendall(
      script->sql,
      "CREATE TEMP VIEW outlier_sql_run AS SELECT 1;\n"
      "CREATE TEMP TRIGGER outlier_sql_plan INSTEAD OF INSERT ON outlier_sql_run BEGIN\n");
  append_checks_of_database(script);
  append_search_for_rows(script);
  append_checks_before_writes(script);
  append_rows_before(script);
  append_steps(script);
  append_checks_after_writes(script);
  sqlite3_str_appendall(script->sql, "END;\n");
}

// The tables in which a script holds its plan.
#include "dataset/column_lists.h"
#include "dataset/row_check.h"
#include "repair/replacement.h"
#include "repair/script.h"
#include "sql/statement.h"

// SQLite compares each constant of a statement with all those before it, so an INSERT ends with the
// row that takes it past this many bytes.
enum { INSERT_BYTES = 2000 };

// Of a longer cell, the record has the length and this many bytes.
enum { RECORDED_BYTES = 256 };

typedef struct {
  sqlite3_str *sql;
  const char *table;
  int start; // of the open INSERT in the SQL; 0 if there is none
} Inserts;

static void end_inserts(Inserts *inserts) {
  if (inserts->start > 0) sqlite3_str_appendall(inserts->sql, ";\n");
  inserts->start = 0;
}

// OR REPLACE, for a host that goes on after it could not drop an earlier script's tables.
static void begin_inserted_row(Inserts *inserts) {
  if (sqlite3_str_length(inserts->sql) - inserts->start > INSERT_BYTES) end_inserts(inserts);
  if (inserts->start > 0) {
    sqlite3_str_appendall(inserts->sql, ",\n(");
    return;
  }
  inserts->start = sqlite3_str_length(inserts->sql);
  sqlite3_str_appendf(inserts->sql, "INSERT OR REPLACE INTO temp.%s VALUES\n(", inserts->table);
}

static void append_next_value(Script *script, Cell cell) {
  sqlite3_str_appendall(script->sql, ", ");
  append_literal(&script->literals, cell);
}

static bool script_can_grow(Script *script) {
  return task_tick(script->task, 256) && sqlite3_str_errcode(script->sql) == SQLITE_OK;
}

void append_numbered_names(sqlite3_str *sql, const char *prefix, int count) {
  for (int i = 1; i <= count; i++) sqlite3_str_appendf(sql, ", %s%d", prefix, i);
}

void append_recorded_cell(sqlite3_str *sql, const SourceColumn *column) {
  const char *name = column->name;
  sqlite3_str_appendf(
      sql,
      "CASE WHEN length(CAST(s.\"%w\" AS BLOB)) > %d THEN length(CAST(s.\"%w\" AS BLOB)) || "
      "hex(substr(CAST(s.\"%w\" AS BLOB), 1, %d)) ELSE s.\"%w\" END",
      name, RECORDED_BYTES, name, name, RECORDED_BYTES, name);
}

// Gives a row's key, and then its record.
static sqlite3_stmt *prepare_record_reader(Script *script) {
  Source *table = &script->table;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "SELECT ");
  append_columns(sql, table, script->plan.key);
  for (int i = 0; i < script->recorded.count; i++) {
    sqlite3_str_appendall(sql, ", ");
    append_recorded_cell(sql, &table->columns[script->recorded.columns[i]]);
  }
  sqlite3_str_appendf(sql, " FROM %s AS s WHERE ", table->sql);
  append_key_match(sql, table, source_address(table));
  return statement_from_string(script->task, sql);
}

// A bit for each recorded column in which the plan changes this row. Those cells are left out of
// the record, since outlier_sql_cells says what they hold.
static int64_t planned_cells_of(const Script *script, int32_t row) {
  static_assert(MAX_CHECKED_COLUMNS < 64, "the bits must fit in an INTEGER");
  GroupRows entries = plan_entries_of(&script->plan, row);
  int64_t planned = 0;
  for (int32_t i = 0; i < entries.count; i++) {
    int column = script->plan.column_of[group_row(entries, i)];
    for (int place = 0; place < script->recorded.count; place++) {
      if (script->recorded.columns[place] == column) planned |= INT64_C(1) << place;
    }
  }
  return planned;
}

static void append_row_record(Script *script, int32_t row, sqlite3_stmt *reader) {
  int key_count = script->plan.key.count;
  int64_t planned = planned_cells_of(script, row);
  sqlite3_str_appendf(script->sql, "%d, %lld", row + 1, (long long)planned);
  for (int i = 0; i < key_count; i++)
    append_next_value(script, statement_cell(script->task, reader, i));
  for (int place = 0; place < script->recorded.count; place++) {
    Cell cell = statement_cell(script->task, reader, key_count + place);
    append_next_value(script, planned >> place & 1 ? NULL_CELL : cell);
  }
  sqlite3_str_appendall(script->sql, ")");
}

// No table of a script has a rowid, so that the user's last_insert_rowid() stays.
static void append_rows_table(Script *script) {
  Plan *plan = &script->plan;
  sqlite3_str *sql = script->sql;
  sqlite3_str_appendall(sql, "CREATE TEMP TABLE outlier_sql_rows(row_no PRIMARY KEY, planned");
  append_numbered_names(sql, "k", plan->key.count);
  append_numbered_names(sql, "c", script->recorded.count);
  sqlite3_str_appendall(sql, ", UNIQUE (");
  for (int i = 1; i <= plan->key.count; i++) sqlite3_str_appendf(sql, "k%d, ", i);
  sqlite3_str_appendall(sql, "row_no)) WITHOUT ROWID;\n");

  Inserts inserts = {sql, .table = "outlier_sql_rows"};
  sqlite3_stmt *reader = prepare_record_reader(script);
  for (int32_t row = 0; row < plan_rows(plan) && script_can_grow(script); row++) {
    if (plan_read_row(plan, reader, row)) {
      begin_inserted_row(&inserts);
      append_row_record(script, row, reader);
    }
    sqlite3_reset(reader);
  }
  sqlite3_finalize(reader);
  end_inserts(&inserts);
}

typedef struct {
  Script *script;
  Inserts inserts;
  ColumnForm *forms;
  UpdateCache statements;
  int32_t step; // of the update in hand, in the order of writing
  int32_t shape;
} CellsTable;

static int32_t shape_of_update(CellsTable *cells, const RowUpdate *update) {
  Script *script = cells->script;
  Cell columns = list_updated_columns(&script->plan, update, &cells->statements.columns);
  if (script->shapes.count < MOST_SHAPES)
    return cell_set_add(script->task, &script->shapes, &columns);
  int32_t shape = cell_set_find(&script->shapes, &columns);
  if (shape != NO_ENTRY) return shape;
  script->shares_a_shape = true;
  return MOST_SHAPES;
}

// Each round on a cell must start from what the one before it wrote.
static void check_follows_earlier_round(Script *script, int32_t entry) {
  Plan *plan = &script->plan;
  if (!has_earlier_entry(&script->updates, entry)) return;
  Cell value = plan_value(plan, entry);
  Cell written = plan_replacement(plan, script->updates.earlier[entry]);
  if (!holds_replacement(value, written))
    plan_fail_holding(plan, entry, written, value, CELL_TWICE);
}

// Whether the cell of this last round is repaired. A script may be made before the plan is applied
// or after, but this fails if the cell is in neither state.
static bool is_repaired_already(Script *script, int32_t last, Cell held) {
  Plan *plan = &script->plan;
  int32_t first = last;
  while (has_earlier_entry(&script->updates, first)) first = script->updates.earlier[first];
  if (cells_identical(held, plan_value(plan, first))) return false;
  if (holds_replacement(held, plan_replacement(plan, last))) return true;
  plan_expect_value(plan, first, held);
  return false;
}

static void append_cell_write(CellsTable *cells, int32_t entry, Cell held) {
  Script *script = cells->script;
  Plan *plan = &script->plan;
  bool is_first_round = !has_earlier_entry(&script->updates, entry);
  bool is_last_round = !script->updates.has_later[entry];
  check_follows_earlier_round(script, entry);
  StyledNumber text;
  Cell repaired = is_last_round && is_repaired_already(script, entry, held)
                      ? held
                      : form_of_replacement(plan, cells->forms, entry, &text);
  Cell original = plan_value(plan, entry);
  bool undoes = script->undoes;

  begin_inserted_row(&cells->inserts);
  sqlite3_str_appendf(script->sql, "%d, %d, %d, %d, %d, %Q", cells->step, cells->shape,
                      undoes ? is_last_round : is_first_round,
                      undoes ? is_first_round : is_last_round, plan->row_of[entry] + 1,
                      script->table.columns[plan->column_of[entry]].name);
  append_next_value(script, undoes ? repaired : original);
  append_next_value(script, undoes ? original : repaired);
  sqlite3_str_appendall(script->sql, ")");
}

static void append_update_cells(CellsTable *cells, const RowUpdate *update) {
  Plan *plan = &cells->script->plan;
  UpdateStatements *statements = statements_for(plan, &cells->statements, update);
  if (!statements) return;
  cells->shape = shape_of_update(cells, update);
  if (plan_read_row(plan, statements->reader, update->row)) {
    for (int32_t i = 0; i < update->entries.count; i++) {
      Cell held = statement_cell(plan->task, statements->reader, i);
      append_cell_write(cells, group_row(update->entries, i), held);
    }
  }
  sqlite3_reset(statements->reader);
}

// A script cannot read its columns afterwards, as outlier_apply does. So where the decimal mark is
// at stake, a number that is written must show it.
static void refuse_lost_marks(Plan *plan, const ColumnForm *forms) {
  bool *gets_number = arena_alloc_zeroed(plan->task, plan->table->count + 1, sizeof(bool));
  for (int32_t entry = 0; entry < plan->count && task_tick(plan->task, 8); entry++)
    gets_number[plan->column_of[entry]] |= plan_replacement(plan, entry).type != SQLITE_NULL;
  for (int i = 0; i < plan->table->count && task_ok(plan->task); i++) {
    if (!forms[i].needs_mark || gets_number[i]) continue;
    task_fail(plan->task,
              "after this repair, nothing would show the decimal mark of column %s; " COPY_ADVICE,
              plan->table->columns[i].name);
  }
}

// is_first and is_last tell the first and the last write to a cell. Undo runs backwards.
static void append_cells_table(Script *script, sqlite3_value *source) {
  sqlite3_str_appendall(
      script->sql,
      "CREATE TEMP TABLE outlier_sql_cells(step, shape, is_first, is_last, row_no, col, "
      "held, written, PRIMARY KEY (col, step)) WITHOUT ROWID;\n");
  CellsTable cells = {script, .inserts = {script->sql, .table = "outlier_sql_cells"}};
  cells.forms = read_column_forms(&script->plan, source);
  if (!script->undoes) refuse_lost_marks(&script->plan, cells.forms);
  int32_t count = script->updates.count;
  for (int32_t i = 0; i < count && script_can_grow(script); i++) {
    cells.step = i + 1;
    append_update_cells(&cells, &script->updates.updates[script->undoes ? count - 1 - i : i]);
  }
  end_inserts(&cells.inserts);
  update_cache_end(&cells.statements);
}

void append_script_data(Script *script, sqlite3_value *source) {
  append_rows_table(script);
  append_cells_table(script, source);
}

// outlier_restore(source, quarantined): moves quarantined rows back.
#include "repair/new_table.h"
#include "repair/repair.h"
#include "repair/row_mover.h"
#include "sql/statement.h"

// What tells the quarantined rows from their table.
typedef struct {
  bool has_mark;
  int64_t age_rank; // in its schema; a later table has a higher one
  int64_t rows;
} TableFacts;

static TableFacts read_table_facts(Task *task, const Source *table) {
  sqlite3_stmt *query =
      statement_prepare(task,
                        "SELECT instr(sql, %Q), rowid, (SELECT count(*) FROM %s) FROM "
                        "\"%w\".sqlite_master WHERE type = 'table' AND name = %Q COLLATE NOCASE",
                        QUARANTINE_COMMENT, table->sql, table->schema, table->name);
  TableFacts facts = {0};
  if (statement_step(task, query)) {
    facts = (TableFacts){sqlite3_column_int(query, 0) > 0, sqlite3_column_int64(query, 1),
                         sqlite3_column_int64(query, 2)};
  }
  sqlite3_finalize(query);
  return facts;
}

// Version 0.2 left no mark. Its table has no primary key, was made after the source, and as a rule
// has fewer rows.
static bool are_swapped(Task *task, const Source *quarantined, const Source *table) {
  if (table->primary_key.count > 0) return false;
  TableFacts from = read_table_facts(task, quarantined), to = read_table_facts(task, table);
  if (from.has_mark != to.has_mark) return to.has_mark;
  bool is_later =
      sqlite3_stricmp(quarantined->schema, table->schema) == 0 && from.age_rank > to.age_rank;
  return quarantined->primary_key.count > 0 || (from.rows > to.rows && !is_later);
}

static void check_quarantine(Task *task, const Source *quarantined, const Source *table) {
  if (quarantined->is_view || quarantined->rowid == NO_COLUMN) {
    task_fail(task, "%s is not a table from outlier_quarantine, as it has no rowids",
              quarantined->name);
  }
  if (sqlite3_stricmp(quarantined->sql, table->sql) == 0) {
    task_fail(task, "%s is the source itself; give the table that outlier_quarantine made",
              quarantined->name);
  }
  if (are_swapped(task, quarantined, table)) {
    task_fail(task,
              "%s looks like the quarantined rows, and %s like their source; give the source first",
              table->name, quarantined->name);
  }
  check_can_roll_back(task, quarantined->schema);
}

// Moves the rows that are left, or only those whose rowids are free.
static void restore_rows(RowMover *mover, bool only_free_rowids) {
  Task *task = mover->task;
  const char *rowid = mover->from->columns[mover->from->rowid].name;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "SELECT q.%s FROM %s AS q", rowid, mover->from->sql);
  if (only_free_rowids) {
    sqlite3_str_appendf(sql, " WHERE NOT EXISTS (SELECT 1 FROM %s AS s WHERE s.%s = q.%s)",
                        mover->to->sql, mover->to->columns[mover->to->rowid].name, rowid);
  }
  sqlite3_str_appendall(sql, " ORDER BY 1");
  // They are listed first, since a table should not be read while it is written.
  sqlite3_stmt *rows = statement_from_string(task, sql);
  CellLog rowids = {0};
  int64_t count = 0;
  for (; statement_step(task, rows); count++)
    cell_log_add(task, &rowids, statement_cell(task, rows, 0));
  sqlite3_finalize(rows);
  for (int64_t i = 0; i < count && task_ok(task); i++) {
    Cell address = cell_log_at(&rowids, i, 0);
    move_row(mover, &address, address, only_free_rowids);
  }
  cell_log_end(&rowids);
}

static void restore(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Task task = function_task(function_of(context));
  Transaction transaction = {0};
  Source table, quarantined;
  RowMover mover = {0};
  transaction_begin_on(&task, &transaction, &table, arguments[0]);
  if (source_open(&task, &quarantined, arguments[1], "quarantined rows"))
    check_quarantine(&task, &quarantined, &table);
  if (task_ok(&task)) {
    row_mover_begin(&mover, &task, &transaction, &quarantined, &table);
    // Rows whose rowids are free come first, so that no other takes one of those.
    if (mover.carries_rowid) restore_rows(&mover, true);
    restore_rows(&mover, false);
    row_mover_end(&mover);
  }
  transaction_end(&task, &transaction, context, mover.moved);
  source_close(&quarantined);
  source_close(&table);
}

void define_outlier_restore(Registry *registry) {
  Callbacks callbacks = {.scalar = restore, .direct_only = true};
  define_function(registry, (Definition){"outlier_restore", 2, 2, .callbacks = callbacks});
}

// The virtual table behind every table function: its schema, and the cursor that gives its rows.
#include "sql/result.h"
#include "sql/table_parts.h"

typedef struct {
  sqlite3_vtab base;
  sqlite3 *db;
  const TableFunction *function;
  unsigned plans_made;
  struct CallCursor *just_opened; // if nothing has happened since
} CallTable;

typedef struct CallCursor {
  sqlite3_vtab_cursor base;
  Task task;
  CallCache calls;

  // What xFilter asked for.
  int plan_number;
  uint64_t set_by_equals;            // a bit for each such option
  Combinations combinations;         // used only if an option has a list
  const ResultColumn *lookup_column; // NULL for all rows
  LookupKey key;
  bool has_matched_text_to_number;

  Call *call;
  int64_t row;             // NO_ROW after the call's last
  const RowChains *chains; // in a lookup
} CallCursor;

static CallTable *table_of(const CallCursor *cursor) { return (CallTable *)cursor->base.pVtab; }

// Hands the task's message to SQLite, and starts the task afresh.
static int report_to_table(CallTable *table, Task *task) {
  int rc = task->rc;
  if (task->message) {
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg = task->message;
  }
  arena_release(task, NULL);
  *task = task_on(task_db(task), task->name);
  return rc;
}

// The last three hidden columns catch a query that takes our rowid for the source's.
static char *table_schema(Task *task, const TableFunction *function) {
  assert(function->option_count <= MAX_OPTIONS &&
         function->column_count + function->option_count < 61);
  sqlite3_str *schema = sqlite3_str_new(NULL);
  sqlite3_str_appendall(schema, "CREATE TABLE x(");
  for (int i = 0; i < function->column_count; i++) {
    sqlite3_str_appendf(schema, "%s, ", function->columns[i].name);
  }
  for (int i = 0; i < function->option_count; i++) {
    sqlite3_str_appendf(schema, "%s HIDDEN, ", function->options[i].name);
  }
  sqlite3_str_appendall(schema, "rowid HIDDEN, oid HIDDEN, _rowid_ HIDDEN)");
  return task_finish_text(task, schema);
}

static int connect_table(sqlite3 *db, void *function, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **error) {
  (void)count, (void)arguments, (void)error;
  CallTable table = {.db = db, .function = function};
  Task task = task_on(db, table.function->name);
  char *schema = table_schema(&task, function);
  if (schema) task_check(&task, sqlite3_declare_vtab(db, schema));
  sqlite3_free(schema);
  sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
  *out = task_alloc(&task, 1, sizeof table);
  if (*out) memcpy(*out, &table, sizeof table);
  task_end(&task);
  return task.rc;
}

static int disconnect_table(sqlite3_vtab *table) {
  sqlite3_free(table);
  return SQLITE_OK;
}

static int plan_call(sqlite3_vtab *base, sqlite3_index_info *info) {
  CallTable *table = (CallTable *)base;
  Task task = task_on(table->db, table->function->name);
  table->plans_made++;
  info->idxNum = (int)(table->plans_made & INT32_MAX);
  int rc = plan_table_call(&task, table->function, info);
  report_to_table(table, &task);
  return rc;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
  CallTable *table = (CallTable *)base;
  // Not sqlite3_malloc(), which the SQLite that comes with Tcl does not give to extensions.
  CallCursor *cursor = sqlite3_malloc64(sizeof *cursor);
  table->just_opened = cursor;
  if (!cursor) return SQLITE_NOMEM;
  *cursor = (CallCursor){.task = task_on(table->db, table->function->name)};
  *out = &cursor->base;
  return SQLITE_OK;
}

// For each row of a correlated subquery, older hosts open a new cursor and then close the old one.
// The new one inherits the results; it can only use those of its own plan.
static int close_cursor(sqlite3_vtab_cursor *base) {
  CallCursor *cursor = (CallCursor *)base;
  CallTable *table = table_of(cursor);
  CallCursor *heir = table->just_opened;
  table->just_opened = NULL;
  if (heir && heir != cursor) {
    heir->calls = cursor->calls;
  } else {
    call_cache_end(&cursor->calls);
  }
  combinations_end(&cursor->combinations);
  task_end(&cursor->task);
  sqlite3_free(cursor);
  return SQLITE_OK;
}

static void check_match_with_number(CallCursor *cursor) {
  if (cursor->has_matched_text_to_number) return;
  const ResultColumn *column = cursor->lookup_column;
  Cell found = column->get(&cursor->task, cursor->call->result, cursor->row, column->variant);
  if (found.type != SQLITE_TEXT) return;
  cursor->has_matched_text_to_number = true;
  refuse_row_value_in(&cursor->task, column->name);
}

static void start_call(CallCursor *cursor, const Arguments *arguments) {
  Task *task = &cursor->task;
  Call *call =
      obtain_call(task, &cursor->calls, table_of(cursor)->function, cursor->plan_number, arguments);
  cursor->call = call;
  cursor->chains = NULL;
  cursor->row = call && call->result->count > 0 ? 0 : NO_ROW;
  if (cursor->row == NO_ROW || !cursor->lookup_column) return;
  RowChains *chains = cursor->key.as_number ? &call->by_number : &call->by_text;
  cursor->row = find_first_row(task, chains, call->result, cursor->lookup_column, cursor->key);
  cursor->chains = chains;
  if (cursor->row != NO_ROW && cursor->key.as_number) check_match_with_number(cursor);
}

// Starts the call for the current combination of values or, if that has no rows, for a later one.
static void start_combination(CallCursor *cursor) {
  const TableFunction *function = table_of(cursor)->function;
  Arguments arguments = {function->options, function->option_count, {0}};
  do {
    combinations_fill(&cursor->combinations, &arguments);
    start_call(cursor, &arguments);
  } while (cursor->row == NO_ROW && task_ok(&cursor->task) &&
           combinations_advance(&cursor->combinations));
}

static void check_all_passed(Task *task, const TableFunction *function, PlanTerm last) {
  if (last.use != USE_UNPASSED) return;
  task_fail(task,
            "%s is read but did not reach the call; set it with = or IN, joined by AND (in ON for "
            "the right side of a LEFT JOIN, in a subquery under a RIGHT or FULL JOIN)",
            function->options[last.index].name);
}

static int start_rows(sqlite3_vtab_cursor *base, int plan_number, const char *plan, int count,
                      sqlite3_value **values) {
  CallCursor *cursor = (CallCursor *)base;
  CallTable *table = table_of(cursor);
  const TableFunction *function = table->function;
  Task *task = &cursor->task;
  table->just_opened = NULL;
  cursor->plan_number = plan_number;
  cursor->set_by_equals = 0;
  cursor->lookup_column = NULL;
  cursor->row = NO_ROW;
  combinations_end(&cursor->combinations);
  check_all_passed(task, function, plan_term(plan, count));

  bool has_list = strchr(plan, USE_LIST) != NULL;
  Arguments arguments = {function->options, function->option_count, {0}};
  for (int i = 0; i < count; i++) {
    PlanTerm term = plan_term(plan, i);
    if (term.use == USE_EQUALS) cursor->set_by_equals |= UINT64_C(1) << term.index;
    if (term.use == USE_LOOKUP) {
      cursor->lookup_column = &function->columns[term.index];
      cursor->key = lookup_key(cell_of(task, values[i]));
    } else if (term.use == USE_LIST) {
      const char *name = function->options[term.index].name;
      combinations_add_list(task, &cursor->combinations, term.index, name, values[i]);
    } else if (has_list) {
      combinations_add_value(task, &cursor->combinations, term.index, values[i]);
    } else {
      arguments.values[term.index] = values[i];
    }
  }
  if (task_ok(task) && !has_list) start_call(cursor, &arguments);
  if (task_ok(task) && has_list && !cursor->combinations.is_empty) start_combination(cursor);
  return report_to_table(table, task);
}

static int next_row(sqlite3_vtab_cursor *base) {
  CallCursor *cursor = (CallCursor *)base;
  cursor->row = cursor->chains ? cursor->chains->next[cursor->row] : cursor->row + 1;
  if (cursor->row == cursor->call->result->count) cursor->row = NO_ROW;
  if (cursor->row != NO_ROW || !combinations_advance(&cursor->combinations)) return SQLITE_OK;
  start_combination(cursor);
  return report_to_table(table_of(cursor), &cursor->task);
}

static int past_last_row(sqlite3_vtab_cursor *base) {
  return ((const CallCursor *)base)->row == NO_ROW;
}

// SQLite reads an option back to check it again, as it does through a UNION ALL and past the 16th
// constraint. NULL = NULL would then drop every row, and we cannot tell that from a mere SELECT.
static void echo_option(sqlite3_context *context, CallCursor *cursor, int option) {
  const Arguments *arguments = &cursor->call->arguments;
  sqlite3_value *given = option < arguments->count ? arguments->values[option] : NULL;
  if (!given) return;
  sqlite3_result_value(context, given);
  if (sqlite3_value_type(given) == SQLITE_NULL && cursor->set_by_equals >> option & 1) {
    const char *name = arguments->options[option].name;
    task_fail(&cursor->task,
              "%s = NULL is read back by this query, where it would match no row; leave it out, or "
              "write %s IS NULL",
              name, name);
  }
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int index) {
  CallCursor *cursor = (CallCursor *)base;
  const TableFunction *function = cursor->call->function;
  TableResult *result = cursor->call->result;
  if (index >= function->column_count) {
    echo_option(context, cursor, index - function->column_count);
  } else {
    const ResultColumn *column = &function->columns[index];
    Cell cell = column->get(&cursor->task, result, cursor->row, column->variant);
    if (cell.type == SQLITE_TEXT && cell.bytes == result->text && result->text_is_json) {
      result_json_text(context, cell.bytes);
    } else {
      result_cell(context, cell);
    }
  }
  if (!task_ok(&cursor->task)) result_failure(context, &cursor->task);
  return cursor->task.rc;
}

// OR and FULL JOIN tell rows apart by rowid, so it differs between sets of options.
static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  const CallCursor *cursor = (const CallCursor *)base;
  *rowid = (sqlite3_int64)(cursor->call->hash >> 2) + cursor->row;
  return SQLITE_OK;
}

void define_table_function(Registry *registry, const TableFunction *function) {
  static const sqlite3_module module = {.xConnect = connect_table,
                                        .xBestIndex = plan_call,
                                        .xDisconnect = disconnect_table,
                                        .xOpen = open_cursor,
                                        .xClose = close_cursor,
                                        .xFilter = start_rows,
                                        .xNext = next_row,
                                        .xEof = past_last_row,
                                        .xColumn = give_column,
                                        .xRowid = give_rowid};
  Task *task = &registry->task;
  if (!task_ok(task)) return;
  task_check(task, sqlite3_create_module(task_db(task), function->name, &module, (void *)function));
}

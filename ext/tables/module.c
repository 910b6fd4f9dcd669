// The virtual table behind every table function: passing options in, and rows out.
#include "tables/call.h"

#include "sql/result.h"

// After its own columns and its options, a table has three hidden ones that catch a slip.
#define ROWID_TRAPS ", rowid HIDDEN, oid HIDDEN, _rowid_ HIDDEN"

// xBestIndex tells xFilter what each value is with a letter: FIRST_LETTER + the option, or LOOKUP.
// An option that is read but not passed follows them, after UNPASSED.
enum { FIRST_LETTER = 'a', LOOKUP = '=', UNPASSED = '!' };

typedef struct {
  sqlite3_vtab base;
  sqlite3 *db;
  const TableFunction *function;
  int option_count;
  Option options[OPTION_COUNT]; // by hidden column
  unsigned mentions;
  struct CallCursor *just_opened; // if nothing has happened since
} CallTable;

typedef struct CallCursor {
  sqlite3_vtab_cursor base;
  Task task;
  CallCache calls; // all that this run of the statement has computed
  Call *call;
  int64_t row, count;
  const int32_t *links; // from row to row, in a lookup by key
} CallCursor;

static int report_to_table(CallTable *table, Task *task) {
  int rc = task->rc;
  if (task->message) {
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg = task->message;
  }
  *task = task_on(task_db(task), task->name);
  return rc;
}

static int connect_table(sqlite3 *db, void *data, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **error) {
  (void)count, (void)arguments, (void)error;
  CallTable table = {.db = db, .function = data};
  Task task = task_on(db, table.function->name);
  uint32_t options = table.function->options | OPTION_BIT(ARG_SOURCE) |
                     OPTION_BIT(OPTION_KEY_COLUMN) | OPTION_BIT(OPTION_GROUP_BY);
  sqlite3_str *schema = sqlite3_str_new(NULL);
  sqlite3_str_appendf(schema, "CREATE TABLE x(%s", table.function->columns);
  for (Option option = 0; option < OPTION_COUNT; option++) {
    if (!(options & OPTION_BIT(option))) continue;
    table.options[table.option_count++] = option;
    sqlite3_str_appendf(schema, ", %s HIDDEN", option_name(option));
  }
  sqlite3_str_appendall(schema, ROWID_TRAPS ")");
  char *sql = task_finish_text(&task, schema);
  if (sql) task_check(&task, sqlite3_declare_vtab(db, sql));
  sqlite3_free(sql);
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

enum { NO_CONSTRAINT = -1, NOT_YET_USABLE = -2 };

static int find_equality(const sqlite3_index_info *info, int column) {
  int found = NO_CONSTRAINT;
  for (int i = 0; i < info->nConstraint; i++) {
    const struct sqlite3_index_constraint *term = &info->aConstraint[i];
    bool equality =
        term->op == SQLITE_INDEX_CONSTRAINT_EQ || term->op == SQLITE_INDEX_CONSTRAINT_IS;
    if (term->iColumn != column || !equality) continue;
    if (term->usable) return i;
    found = NOT_YET_USABLE;
  }
  return found;
}

static bool is_built_in_collation(const char *name) {
  return !sqlite3_stricmp(name, "BINARY") || !sqlite3_stricmp(name, "NOCASE") ||
         !sqlite3_stricmp(name, "RTRIM");
}

static int plan_call(sqlite3_vtab *base, sqlite3_index_info *info) {
  CallTable *table = (CallTable *)base;
  const TableFunction *function = table->function;
  if (info->colUsed >> (function->column_count + table->option_count)) {
    Task task = task_on(table->db, function->name);
    task_fail(&task, "rowid is not the source's rowid here; %s",
              function->has_row_id ? "select row_id instead" : "row_id is in outlier_cells");
    return report_to_table(table, &task);
  }
  char letters[OPTION_COUNT + 4] = "";
  int passed = 0, unpassed = 0;
  for (int i = 0; i < table->option_count; i++) {
    int column = function->column_count + i, term = find_equality(info, column);
    if (term == NOT_YET_USABLE) return SQLITE_CONSTRAINT;
    if (term != NO_CONSTRAINT) {
      letters[passed++] = (char)(FIRST_LETTER + table->options[i]);
      info->aConstraintUsage[term] = (struct sqlite3_index_constraint_usage){passed, true};
    } else if (info->colUsed >> column & 1) {
      unpassed = FIRST_LETTER + (int)table->options[i];
    }
  }
  int key = function->has_row_id ? find_equality(info, COLUMN_ROW_ID) : NO_CONSTRAINT;
  bool lookup = key >= 0 && is_built_in_collation(sqlite3_vtab_collation(info, key));
  if (lookup) {
    letters[passed++] = LOOKUP;
    info->aConstraintUsage[key].argvIndex = passed;
  }
  // SQLite also asks about each side of an OR, without the other terms; so an option that is not
  // passed is an error only if no other plan exists, and this one runs.
  if (unpassed) memcpy(letters + passed, (char[]){UNPASSED, (char)unpassed}, 2);
  info->estimatedRows = lookup ? 1 : 10000;
  info->estimatedCost = unpassed ? 1e30 : lookup ? 10 : 1e5;
  info->idxNum = (int)(++table->mentions & INT32_MAX);
  info->idxStr = sqlite3_mprintf("%s", letters);
  info->needToFreeIdxStr = true;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
  CallTable *table = (CallTable *)base;
  CallCursor *cursor = table->just_opened = sqlite3_malloc(sizeof *cursor);
  if (!cursor) return SQLITE_NOMEM;
  *cursor = (CallCursor){.task = task_on(table->db, table->function->name)};
  *out = &cursor->base;
  return SQLITE_OK;
}

// For each row of a correlated subquery, older hosts open a new cursor and then close the old one.
// The new one inherits the results; it can only use those of its own mention.
static int close_cursor(sqlite3_vtab_cursor *base) {
  CallCursor *cursor = (CallCursor *)base;
  CallTable *table = (CallTable *)base->pVtab;
  if (table->just_opened && table->just_opened != cursor) {
    table->just_opened->calls = cursor->calls;
  } else {
    call_cache_end(&cursor->calls);
  }
  table->just_opened = NULL;
  task_end(&cursor->task);
  sqlite3_free(cursor);
  return SQLITE_OK;
}

static int start_rows(sqlite3_vtab_cursor *base, int mention, const char *letters, int count,
                      sqlite3_value **values) {
  CallCursor *cursor = (CallCursor *)base;
  CallTable *table = (CallTable *)base->pVtab;
  Task *task = &cursor->task;
  table->just_opened = NULL;
  cursor->row = cursor->count = 0;
  cursor->links = NULL;
  bool by_key = count > 0 && letters[count - 1] == LOOKUP;
  if (letters[count] == UNPASSED) {
    task_fail(
        task,
        "%s is read but did not reach the call; set it with = or IN, joined by AND (in ON for "
        "the right side of a LEFT JOIN, in a subquery under a RIGHT or FULL JOIN)",
        option_name(letters[count + 1] - FIRST_LETTER));
    return report_to_table(table, task);
  }
  Options options = {{0}};
  for (int i = 0; i < count - by_key; i++) options.given[letters[i] - FIRST_LETTER] = values[i];
  cursor->call = call_obtain(task, &cursor->calls, table->function, mention, &options);
  if (cursor->call) {
    cursor->count = cursor->call->result->count;
    if (by_key) {
      cursor->row = call_first_with_key(task, cursor->call, values[count - 1], &cursor->links);
    }
  }
  return report_to_table(table, task);
}

static int next_row(sqlite3_vtab_cursor *base) {
  CallCursor *cursor = (CallCursor *)base;
  cursor->row = cursor->links ? cursor->links[cursor->row] - 1 : cursor->row + 1;
  return SQLITE_OK;
}

static int past_last_row(sqlite3_vtab_cursor *base) {
  const CallCursor *cursor = (const CallCursor *)base;
  return cursor->row < 0 || cursor->row >= cursor->count;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  CallCursor *cursor = (CallCursor *)base;
  const TableFunction *function = cursor->call->function;
  TableResult *result = cursor->call->result;
  if (column >= function->column_count) {
    const CallTable *table = (const CallTable *)base->pVtab;
    int hidden = column - function->column_count;
    sqlite3_value *given =
        hidden < table->option_count ? cursor->call->options.given[table->options[hidden]] : NULL;
    if (given) sqlite3_result_value(context, given);
  } else if (!function->has_row_id || column >= FIRST_OWN_COLUMN) {
    function->column(context, &cursor->task, result, cursor->row, column);
  } else if (column == COLUMN_ROW_ID) {
    result_cell(context, scan_key(&result->scan, cursor->row));
  } else if (result->scan.group_of) {
    result_group(context, &cursor->task, &result->scan, result->scan.group_of[cursor->row]);
  }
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

#include "sql/table_parts.h"

#include "sql/reachable_sql.h"

#define FIRST_WITH_LISTS 3038000

#if SQLITE_VERSION_NUMBER < FIRST_WITH_LISTS
#define sqlite3_vtab_in(info, constraint, takes) ((void)(info), (void)(constraint), 0)
#define sqlite3_vtab_in_first(list, value) ((void)(list), *(value) = NULL, SQLITE_DONE)
#define sqlite3_vtab_in_next sqlite3_vtab_in_first
#endif

bool is_in_list(sqlite3_index_info *info, int constraint) {
  return sqlite3_libversion_number() >= FIRST_WITH_LISTS && sqlite3_vtab_in(info, constraint, -1);
}

bool take_whole_list(sqlite3_index_info *info, int constraint) {
  return is_in_list(info, constraint) && sqlite3_vtab_in(info, constraint, 1);
}

typedef struct {
  const char *column;
  bool is_found;
} RowValueSearch;

static bool is_row_value_with(const SqlOutline *outline, int open, int close, const char *column) {
  bool has_comma = false, has_column = false;
  for (int at = open + 1; at < close; at++) {
    has_comma |= outline_is_mark(outline, at, ',');
    has_column |= sql_token_is_name(outline_token(outline, at), column);
    if (outline_is_mark(outline, at, '(')) at = (int)max_int(at, outline->tokens[at].partner);
  }
  return has_comma && has_column;
}

static void search_for_row_value_in(void *context, const SqlOutline *outline, SqlOrigin origin) {
  (void)origin;
  RowValueSearch *search = context;
  for (int at = 0; at < outline->count; at++) {
    if (!outline_is_mark(outline, at, ')') || !outline_is_keyword(outline, at + 1, "in")) continue;
    search->is_found |= is_row_value_with(outline, outline->tokens[at].partner, at, search->column);
  }
}

void refuse_row_value_in(Task *task, const char *column) {
  RowValueSearch search = {.column = column};
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(task_db(task), other));) {
    if (!sqlite3_stmt_busy(other) || !sqlite3_sql(other)) continue;
    visit_reachable_sql(task, sqlite3_sql(other), search_for_row_value_in, &search);
  }
  if (!search.is_found) return;
  task_fail(task,
            "%s is text, which SQLite would not match with the numbers in (%s, ...) IN (...); "
            "write a join, or CAST the numbers AS TEXT",
            column, column);
}

void combinations_add_value(Task *task, Combinations *all, int option, sqlite3_value *value) {
  all->count = (int)max_int(all->count, option + 1);
  ValueList *list = &all->lists[option];
  sqlite3_value **values =
      task_reserve(task, list->values, &list->capacity, list->count + 1, sizeof(sqlite3_value *));
  if (!values) return;
  list->values = values;
  values[list->count++] = task_require(task, sqlite3_value_dup(value));
}

void combinations_add_list(Task *task, Combinations *all, int option, const char *name,
                           sqlite3_value *list) {
  sqlite3_value *value = NULL;
  int rc = sqlite3_vtab_in_first(list, &value);
  for (; rc == SQLITE_OK && task_ok(task); rc = sqlite3_vtab_in_next(list, &value)) {
    if (sqlite3_value_type(value) == SQLITE_NULL) {
      task_fail(task,
                "the IN list of %s holds NULL, which IN never matches; write the default out, or "
                "use a call of its own",
                name);
    }
    combinations_add_value(task, all, option, value);
  }
  task_check(task, rc);
  all->is_empty |= all->lists[option].count == 0;
}

bool combinations_advance(Combinations *all) {
  for (int option = all->count - 1; option >= 0; option--) {
    ValueList *list = &all->lists[option];
    list->position++;
    if (list->position < list->count) return true;
    list->position = 0;
  }
  return false;
}

void combinations_fill(const Combinations *all, Arguments *arguments) {
  for (int option = 0; option < all->count; option++) {
    const ValueList *list = &all->lists[option];
    if (list->count > 0) arguments->values[option] = list->values[list->position];
  }
}

void combinations_end(Combinations *all) {
  for (int option = 0; option < all->count; option++) {
    ValueList *list = &all->lists[option];
    for (int64_t i = 0; i < list->count; i++) sqlite3_value_free(list->values[i]);
    sqlite3_free(list->values);
    *list = (ValueList){0};
  }
  all->count = 0;
  all->is_empty = false;
}

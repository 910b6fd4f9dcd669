#include "sql/table_parts.h"

enum { NO_CONSTRAINT = -1, NOT_YET_USABLE = -2 };

static int find_equality(const sqlite3_index_info *info, int column) {
  int found = NO_CONSTRAINT;
  for (int i = 0; i < info->nConstraint; i++) {
    const struct sqlite3_index_constraint *term = &info->aConstraint[i];
    bool equality = term->op == SQLITE_INDEX_CONSTRAINT_EQ ||
                    term->op == SQLITE_INDEX_CONSTRAINT_IS ||
                    term->op == SQLITE_INDEX_CONSTRAINT_ISNULL;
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

static void append_term(sqlite3_str *plan, Use use, int index) {
  sqlite3_str_appendf(plan, "%c%c", use, PLAN_INDEX_ORIGIN + index);
}

static void pass_constraint(sqlite3_index_info *info, int constraint, sqlite3_str *plan, Use use,
                            int index) {
  append_term(plan, use, index);
  info->aConstraintUsage[constraint].argvIndex = sqlite3_str_length(plan) / 2;
  info->aConstraintUsage[constraint].omit = use != USE_LOOKUP;
}

static Use use_of_option(sqlite3_index_info *info, int constraint) {
  if (take_whole_list(info, constraint)) return USE_LIST;
  return info->aConstraint[constraint].op == SQLITE_INDEX_CONSTRAINT_EQ ? USE_EQUALS : USE_IS;
}

// An IN is left to SQLite, which would check our rows against each value without its affinity.
static bool plan_lookup(const TableFunction *function, sqlite3_index_info *info,
                        sqlite3_str *plan) {
  for (int column = 0; column < function->column_count; column++) {
    int constraint =
        function->columns[column].is_join_key ? find_equality(info, column) : NO_CONSTRAINT;
    if (constraint < 0 || is_in_list(info, constraint)) continue;
    if (!is_built_in_collation(sqlite3_vtab_collation(info, constraint))) continue;
    pass_constraint(info, constraint, plan, USE_LOOKUP, column);
    return true;
  }
  return false;
}

int plan_table_call(Task *task, const TableFunction *function, sqlite3_index_info *info) {
  if (info->colUsed >> (function->column_count + function->option_count)) {
    bool has_row_id = strcmp(function->columns[0].name, "row_id") == 0;
    task_fail(task, "rowid is not the source's rowid here; %s",
              has_row_id ? "select row_id instead" : "row_id is in outlier_cells");
    return task->rc;
  }
  int constraints[MAX_OPTIONS];
  for (int option = 0; option < function->option_count; option++) {
    constraints[option] = find_equality(info, function->column_count + option);
    if (constraints[option] == NOT_YET_USABLE) return SQLITE_CONSTRAINT;
  }
  sqlite3_str *plan = sqlite3_str_new(NULL);
  int unpassed = NO_CONSTRAINT;
  for (int option = 0; option < function->option_count; option++) {
    int constraint = constraints[option];
    if (constraint != NO_CONSTRAINT) {
      pass_constraint(info, constraint, plan, use_of_option(info, constraint), option);
    } else if (info->colUsed >> (function->column_count + option) & 1) {
      unpassed = option;
    }
  }
  bool looks_up = plan_lookup(function, info, plan);
  info->estimatedRows = looks_up ? 1 : 10000;
  info->estimatedCost = looks_up ? 10 : 1e5;
  // SQLite also asks about each side of an OR, without the other terms; so an option that is not
  // passed is an error only if no other plan exists, and this one runs.
  if (unpassed != NO_CONSTRAINT) {
    append_term(plan, USE_UNPASSED, unpassed);
    info->estimatedCost = 1e30;
  }
  info->idxStr = task_finish_text(task, plan);
  info->needToFreeIdxStr = true;
  return task->rc;
}

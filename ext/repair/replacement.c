#include "repair/replacement.h"

#include "sql/statement.h"

#include <stdlib.h>

static int marks_of_column(Plan *plan, int column) {
  const char *name = plan->table.columns[column].name;
  int marks = MARK_ANY;
  for (const char *sign = ".,"; *sign; sign++) {
    sqlite3_stmt *cells =
        statement_prepare(plan->task, "SELECT \"%w\" FROM %s WHERE instr(\"%w\", '%c')", name,
                          plan->table.sql, name, *sign);
    int mark = MARK_ANY;
    while (!mark && statement_step(plan->task, cells)) {
      mark = cell_number(statement_cell(plan->task, cells, 0), MARK_ANY).mark;
    }
    sqlite3_finalize(cells);
    marks |= mark;
  }
  return marks;
}

static int type_of_column(Plan *plan, int column) {
  const char *name = plan->table.columns[column].name;
  sqlite3_stmt *cells = statement_prepare(plan->task, "SELECT \"%w\" FROM %s WHERE \"%w\" NOTNULL",
                                          name, plan->table.sql, name);
  int type = statement_step(plan->task, cells) ? sqlite3_column_type(cells, 0) : SQLITE_NULL;
  sqlite3_finalize(cells);
  return type;
}

// Respells digits that have a point, so that they read back beside cells with these marks.
static void use_decimal_mark(DecimalText *digits, int marks) {
  char *point = strchr(digits->text, '.');
  if (marks == MARK_BOTH) { // each group has its own, and 3625e-3 suits them all
    size_t decimals = strspn(point + 1, "0123456789");
    long exponent = point[1 + decimals] ? strtol(point + 2 + decimals, NULL, 10) : 0;
    memmove(point, point + 1, decimals);
    sqlite3_snprintf(8, point + decimals, "e%ld", exponent - (long)decimals);
    return;
  }
  // 5,505 has two readings, and so has 5.505 if it is the only one of its kind; 5,5050 has one.
  if (marks != MARK_POINT && cell_number(text_cell(digits->text), MARK_ANY).may_be_whole) {
    point[4] = '0';
  }
  if (marks == MARK_COMMA) *point = ',';
}

Cell form_of_replacement(Plan *plan, ColumnForm *form, int column, Cell value, Cell replacement,
                         DecimalText *digits) {
  if (replacement.type > SQLITE_FLOAT) return replacement;
  Affinity affinity = plan->table.columns[column].affinity;
  if (value.type == SQLITE_NULL && !form->type) form->type = type_of_column(plan, column);
  int type = value.type == SQLITE_NULL ? form->type : value.type;
  if (affinity == AFFINITY_NUMBER || (affinity == AFFINITY_NONE && type != SQLITE_TEXT)) {
    return type == SQLITE_INTEGER ? cell_as_whole(replacement) : replacement;
  }
  *digits = (DecimalText){""};
  sqlite3_snprintf(sizeof digits->text, digits->text, "%s", cell_text(replacement).text);
  if (strchr(digits->text, '.')) {
    int mark = cell_number(value, MARK_ANY).mark;
    if (!mark && !form->knows_marks) form->marks = marks_of_column(plan, column);
    form->knows_marks |= !mark;
    use_decimal_mark(digits, mark ? mark : form->marks);
  }
  return text_cell(digits->text);
}
